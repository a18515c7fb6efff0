#include "generators.hpp"

#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>
#include <cycle_enum/parallel/views.hpp>

#include <algorithm>

namespace cycle_enum::generators {
namespace {

/// SplitMix64 (Steele, Lea and Flood 2014), started from a hash of the seed and a counter.
class Random {
 public:
  KOKKOS_FUNCTION Random(std::uint64_t seed, std::uint64_t counter)
      : state_(mix(mix(seed) + counter)) {}

  KOKKOS_FUNCTION std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }
  KOKKOS_FUNCTION Vertex below(Vertex limit) {
    return static_cast<Vertex>(((bits() >> 32) * static_cast<std::uint64_t>(limit)) >> 32);
  }
  KOKKOS_FUNCTION bool one_in(int n) { return below(n) == 0; }

 private:
  KOKKOS_FUNCTION static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

/// A permutation of the vertices, so that their numbers give away no structure.
class Scramble {
 public:
  explicit Scramble(Vertex count) : count_(count), bits_(detail::bits_for(count)) {}

  KOKKOS_FUNCTION Vertex operator()(Vertex vertex) const {
    const std::uint32_t mask = (std::uint32_t{1} << bits_) - 1;
    auto x = static_cast<std::uint32_t>(vertex);
    // Each step permutes the numbers of that many bits; repeat until the result is a vertex.
    do {
      x = (x * 0x9e3779b1 + 0x7f4a7c15) & mask;
      x ^= x >> (bits_ / 2 + 1);
      x = (x * 0x85ebca6b) & mask;
      x ^= x >> (bits_ / 2 + 1);
    } while (static_cast<Vertex>(x) >= count_);
    return static_cast<Vertex>(x);
  }

 private:
  Vertex count_;
  int bits_;
};

struct Shape {
  std::int64_t vertices;
  std::int64_t draws;
  bool symmetric = false;
  bool timed = false;
};

Shape shape_of(const Kronecker& model) {
  if (model.scale < 0 || model.scale > 30 || model.edge_factor < 0) {
    detail::reject("a Kronecker graph needs a scale from 0 to 30 and an edge factor of at least 0");
  }
  const std::int64_t vertices = std::int64_t{1} << model.scale;
  return {vertices, vertices * model.edge_factor, model.symmetric};
}

Shape shape_of(const Uniform& model) {
  if (model.edge_factor < 0) detail::reject("a uniform graph needs an edge factor of at least 0");
  return {model.vertices, std::int64_t{model.vertices} * model.edge_factor, model.symmetric};
}

Shape shape_of(const Grid& model) {
  if (model.width < 1 || model.height < 1) detail::reject("a grid needs sides of at least 1");
  const std::int64_t vertices = std::int64_t{model.width} * model.height;
  return {vertices, 2 * vertices - model.width - model.height, true};
}

constexpr Vertex hub_count = 255;
constexpr int windows_per_lifetime = 8;
constexpr int shortest_ring = 3;
constexpr int longest_ring = 8;

/// The accounts that exist at one time. A window sees these and those that replace them.
Vertex live_accounts(const Transactions& model) {
  const auto active = static_cast<std::int64_t>(model.events_per_window / model.density);
  return static_cast<Vertex>(
      std::max<std::int64_t>(2, active * windows_per_lifetime / (windows_per_lifetime + 1)));
}

KOKKOS_FUNCTION std::int64_t retired_accounts(const Transactions& model, Vertex live,
                                              std::int64_t row) {
  return row * live / (std::int64_t{model.events_per_window} * windows_per_lifetime);
}

Shape shape_of(const Transactions& model) {
  if (model.events < 0 || !(model.density >= 1) || model.events_per_window < 1 ||
      model.window < 1 || model.window > max_events) {
    detail::reject(
        "transactions need a density and events_per_window of at least 1, and a window from 1 to "
        "2000000000");
  }
  const Vertex live = live_accounts(model);
  if (model.tick < 1 || model.tick > max_events ||
      (model.rows_per_ring != 0 && std::min(model.rows_per_ring, live) < longest_ring))
    detail::reject(
        "transactions need a tick from 1 to 2000000000, and 8 rows and 8 accounts for a ring");
  return {hub_count + live + retired_accounts(model, live, model.events), model.events, false,
          true};
}

template <class Model>
struct Draw;

template <>
struct Draw<Kronecker> {
  Kronecker model;
  Scramble scramble{Vertex{1} << model.scale};

  KOKKOS_FUNCTION Event operator()(std::int64_t row) const {
    constexpr unsigned a = 65536 * 57 / 100;
    constexpr unsigned b = 65536 * 19 / 100;
    Random random(model.seed, row);
    Vertex source = 0;
    Vertex target = 0;
    std::uint64_t bits = 0;
    for (int level = 0; level < model.scale; ++level, bits >>= 16) {
      if (level % 4 == 0) bits = random.bits();
      const unsigned x = bits & 0xffff;
      const int quadrant = int{x >= a} + int{x >= a + b} + int{x >= a + 2 * b};
      source = 2 * source + quadrant / 2;
      target = 2 * target + quadrant % 2;
    }
    return {scramble(source), scramble(target)};
  }
};

template <>
struct Draw<Uniform> {
  Uniform model;

  KOKKOS_FUNCTION Event operator()(std::int64_t row) const {
    Random random(model.seed, row);
    const Vertex source = random.below(model.vertices);
    return {source, random.below(model.vertices)};
  }
};

template <>
struct Draw<Grid> {
  Grid model;

  KOKKOS_FUNCTION Event operator()(std::int64_t row) const {
    const auto edge = static_cast<Index>(row);
    const Index vertical = model.width * (model.height - 1);
    if (edge < vertical) return {edge, edge + model.width};
    const Vertex left = edge - vertical + (edge - vertical) / (model.width - 1);
    return {left, left + 1};
  }
};

template <>
struct Draw<Transactions> {
  Transactions model;
  Vertex live = live_accounts(model);
  Scramble scramble{static_cast<Vertex>(shape_of(model).vertices)};

  /// Hub r is drawn about as often as 1 / r.
  KOKKOS_FUNCTION static Vertex hub(Random& random) {
    const Vertex octave = Vertex{1} << random.below(8);
    return octave - 1 + random.below(octave);
  }

  /// The clock runs in periods of a quarter of a window, each of which opens with a rush.
  [[nodiscard]] KOKKOS_FUNCTION Time time_of(std::int64_t row) const {
    constexpr std::int64_t unit = 1 << 16;
    const std::int64_t periods = 4 * row * unit / model.events_per_window;
    const std::int64_t phase = periods % unit;
    const auto window = static_cast<Time>(model.window);
    const Time exact = periods / unit / 4 * window +
                       (periods / unit % 4 * unit + phase * phase / unit) * window / (4 * unit);
    return exact - exact % static_cast<Time>(model.tick);
  }

  KOKKOS_FUNCTION Event operator()(std::int64_t row) const {
    if (model.rows_per_ring == 0) return ordinary(row);
    const std::int64_t ring = row / model.rows_per_ring;
    const std::int64_t stride = model.rows_per_ring / longest_ring;
    const std::int64_t place = row % model.rows_per_ring;
    const auto length = static_cast<int>(shortest_ring + ring % (longest_ring - shortest_ring + 1));
    if (place % stride != 0 || place / stride >= length) return ordinary(row);
    return planted(row, ring, static_cast<int>(place / stride), length);
  }

  [[nodiscard]] KOKKOS_FUNCTION Event planted(std::int64_t row, std::int64_t ring, int hop,
                                              int length) const {
    Random random(model.seed ^ 0x72696e67, ring);
    const Vertex first = random.below(live);
    const auto oldest =
        static_cast<Vertex>(hub_count + retired_accounts(model, live, ring * model.rows_per_ring));
    const auto account = [&](int i) {
      return scramble(oldest + (first + i % length * (live / longest_ring)) % live);
    };
    std::int64_t cents = 500'000 + random.below(2'000'000);
    for (int i = 0; i < hop; ++i) cents -= cents * (1 + random.below(10)) / 100;
    return {account(hop), account(hop + 1), time_of(row), static_cast<double>(cents) / 100};
  }

  [[nodiscard]] KOKKOS_FUNCTION Event ordinary(std::int64_t row) const {
    constexpr int burst_length = 8;
    constexpr int circle = 16;
    Random random(model.seed, row);
    Random burst(~model.seed, row / burst_length);
    const Vertex payer = burst.one_in(16) ? burst.below(live) : random.below(live);
    const Vertex step = 1 + random.below(Kokkos::min(circle / 2, live - 1));
    const Vertex near = (payer + (random.one_in(2) ? step : live - step)) % live;
    const Vertex payee = random.one_in(2) ? near : random.below(live);

    const auto oldest = static_cast<Vertex>(hub_count + retired_accounts(model, live, row));
    const Vertex source = random.one_in(50) ? hub(random) : oldest + payer;
    const Vertex target = random.one_in(50) ? hub(random) : oldest + payee;
    const Index octave = Index{128} << random.below(15);
    return {scramble(source), scramble(target), time_of(row),
            (octave + random.below(octave)) / 100.0};
  }
};

}  // namespace

template <class ExecutionSpace, class Model>
Rows<typename ExecutionSpace::memory_space> generate(const ExecutionSpace& exec,
                                                     const Model& model) {
  const Shape shape = shape_of(model);
  const std::size_t size = static_cast<std::size_t>(shape.draws) * (shape.symmetric ? 2 : 1);
  detail::check_sizes(shape.vertices, size);
  const auto sources =
      detail::uninitialized_array<Vertex>(exec, "cycle_enum::generate::sources", size);
  const auto targets =
      detail::uninitialized_array<Vertex>(exec, "cycle_enum::generate::targets", size);
  const auto times = detail::uninitialized_array<Time>(exec, "cycle_enum::generate::times",
                                                       shape.timed ? size : 0);
  const auto amounts =
      detail::uninitialized_array<double>(exec, "cycle_enum::generate::amounts", times.size());
  const Draw<Model> draw{model};
  Kokkos::parallel_for(
      "cycle_enum::generate", detail::indices_below(exec, shape.draws),
      KOKKOS_LAMBDA(std::int64_t row) {
        const Event event = draw(row);
        sources(row) = event.source;
        targets(row) = event.target;
        if (shape.timed) {
          times(row) = event.time;
          amounts(row) = event.amount;
        }
        if (shape.symmetric) {
          sources(shape.draws + row) = event.target;
          targets(shape.draws + row) = event.source;
        }
      });
  return {static_cast<Vertex>(shape.vertices), sources, targets, times, amounts};
}

template <class ExecutionSpace>
std::vector<Event> to_events(const ExecutionSpace& exec,
                             const Rows<typename ExecutionSpace::memory_space>& rows) {
  exec.fence("cycle_enum::generate");
  const auto sources = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, rows.sources);
  const auto targets = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, rows.targets);
  const auto times = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, rows.times);
  const auto amounts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, rows.amounts);
  std::vector<Event> events(sources.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    events[i] = {sources(i), targets(i), times.size() == 0 ? 0 : times(i),
                 amounts.size() == 0 ? 0 : amounts(i)};
  }
  return events;
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                            \
  template Rows<Exec::memory_space> generate(const Exec&, const Kronecker&);    \
  template Rows<Exec::memory_space> generate(const Exec&, const Uniform&);      \
  template Rows<Exec::memory_space> generate(const Exec&, const Grid&);         \
  template Rows<Exec::memory_space> generate(const Exec&, const Transactions&); \
  template std::vector<Event> to_events(const Exec&, const Rows<Exec::memory_space>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::generators
