#include "shapes.hpp"

#include <numeric>
#include <random>
#include <utility>

namespace cycle_enum::benchmark {
namespace {

/// Each event is one step later than the one before.
class Builder {
 public:
  void add(Vertex source, Vertex target) {
    rows_.events.push_back({source, target, std::ssize(rows_.events)});
    rows_.vertex_count = std::max({rows_.vertex_count, source + 1, target + 1});
  }

  Vertex random_below(Vertex limit) { return static_cast<Vertex>(random_() % limit); }

  /// Hands over the events so far.
  Rows take() {
    std::vector<Vertex> name(rows_.vertex_count);
    std::iota(name.begin(), name.end(), 0);
    for (Vertex v = 1; v < rows_.vertex_count; ++v) std::swap(name[v], name[random_below(v + 1)]);
    for (Event& event : rows_.events) event = {name[event.source], name[event.target], event.time};
    return std::exchange(rows_, {});
  }

  Rows uniform(Index events, int degree) {
    for (Index i = 0; i < events; ++i) {
      const Vertex source = random_below(events / degree);
      add(source, random_below(events / degree));
    }
    return take();
  }

 private:
  Rows rows_;
  std::mt19937_64 random_{1};
};

}  // namespace

std::vector<Shape> make_shapes(Index events) {
  std::vector<Shape> shapes;
  Builder builder;

  for (Vertex v = 1; v < events / 2; v += 2) {
    for (const auto& [source, target] : {std::pair{0, v}, {v, 0}, {v, v + 1}, {v + 1, 0}}) {
      builder.add(source, target);
    }
  }
  shapes.push_back({"hub", builder.take()});

  for (Vertex v = 0; v < events; ++v) builder.add(v, (v + 1) % events);
  shapes.push_back({"ring", builder.take(), unbounded_window});

  // One path leads into the core and one out of it, and a third leaves it and returns.
  constexpr Vertex core = 9;
  for (Vertex i = 0; i < core * core; ++i) builder.add(i % core, (i + i / core) % core);
  const Vertex tail = events / 3;
  for (Vertex v = core; v < core + 3 * tail - 1; ++v) {
    if ((v - core + 1) % tail != 0) builder.add(v, v + 1);
  }
  builder.add(core + tail - 1, 0);
  builder.add(1, core + tail);
  builder.add(2, core + 2 * tail);
  builder.add(core + 3 * tail - 1, 3);
  shapes.push_back({"core-with-tails", builder.take(), 40, 12});

  for (Vertex v = 0; v < events / 3 * 3; ++v) builder.add(v, v - v % 3 + (v + 1) % 3);
  shapes.push_back({"tiny-components", builder.take()});

  for (Index i = 0; i < events; ++i) builder.add(i / 4, i / 4 + 1 + builder.random_below(50));
  shapes.push_back({"acyclic", builder.take(), unbounded_window});

  shapes.push_back({"equal-times", builder.uniform(events, 3), 0, 6});
  for (Event& event : shapes.back().rows.events) event.time = 0;

  for (Index i = 0; i < events; ++i) builder.add(i % 2, 1 - i % 2);
  shapes.push_back({"one-pair", builder.take(), unbounded_window});

  // A few accounts that trade all the time, in a window of a fixed number of events.
  shapes.push_back({"busy-edges", builder.uniform(events, events / 4), 1000});

  shapes.push_back({"wide-unions", builder.uniform(events, 3), unbounded_window, 10});
  return shapes;
}

}  // namespace cycle_enum::benchmark
