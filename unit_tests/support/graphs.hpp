// Graphs and queries for tests: seeded random ones, and families whose cycles are known.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/types.hpp>

#include <algorithm>
#include <numeric>
#include <ostream>
#include <random>
#include <string>
#include <vector>

namespace cycle_enum {

inline std::string decimal(Count count) {
  std::string digits;
  do digits.insert(digits.begin(), static_cast<char>('0' + count % 10));
  while ((count /= 10) != 0);
  return digits;
}

inline void PrintTo(const Histogram& histogram, std::ostream* out) {
  *out << (histogram.complete ? "{" : "incomplete {");
  for (const auto& [length, cycles] : histogram.by_length) {
    *out << ' ' << length << ':' << decimal(cycles);
  }
  *out << " }";
}

inline void PrintTo(const Cell& cell, std::ostream* out) {
  *out << cell.index << '/' << cell.length << ':' << decimal(cell.cycles);
}

inline void PrintTo(const Event& event, std::ostream* out) {
  *out << '{' << event.source << ", " << event.target << ", " << event.time << ", " << event.amount
       << ", " << event.kind << '}';
}

}  // namespace cycle_enum

namespace cycle_enum::test {

inline constexpr Mode all_modes[] = {Mode::simple, Mode::time_window, Mode::temporal};

struct Rows {
  Vertex vertex_count = 0;
  std::vector<Event> events = {};
};

/// Gives the same numbers on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  /// From `low` to `high`, both included.
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int n) { return between(1, n) == 1; }
  template <class T, std::size_t size>
  T pick(const T (&choices)[size]) {
    return choices[between(0, size - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Times run from 0 to `times` - 1. There are self-loops, and about one row in eight is a repeat.
inline Rows random_graph(Random& random, Vertex vertices, int events, int times) {
  Rows rows{vertices};
  for (int i = 0; i < events; ++i) {
    const Event fresh{random.between(0, vertices - 1), random.between(0, vertices - 1),
                      random.between(0, times - 1)};
    const Event event = i > 0 && random.one_in(8) ? rows.events[random.between(0, i - 1)] : fresh;
    rows.events.push_back(event);
  }
  return rows;
}

/// Small enough for any brute force, with many tied times, all below 12.
inline Rows small_random_graph(Random& random) {
  const Vertex vertices = random.between(2, 9);
  const int events = random.between(vertices, 6 * vertices);
  return random_graph(random, vertices, events, random.between(1, 12));
}

/// A random window, length bounds, `through` and `distinct`, to suit small_random_graph.
inline Query random_query(Random& random, Mode mode, Vertex vertex_count) {
  Query query{.mode = mode};
  if (mode != Mode::simple && !random.one_in(5)) query.window = random.between(0, 10);
  if (random.one_in(4)) query.min_length = random.between(3, 4);
  if (random.one_in(2)) query.max_length = query.min_length + random.between(0, 5);
  query.through.resize(random.one_in(4) ? random.between(1, 3) : 0);
  for (Vertex& v : query.through) v = random.between(0, vertex_count - 1);
  query.distinct = mode != Mode::simple && random.one_in(4);
  return query;
}

/// The same rows with a few amounts, of which some are exactly 0.8 or 1.25 times another, and with
/// two common kinds and a rare one.
inline Rows with_amounts_and_kinds(Rows rows, Random& random) {
  constexpr double amounts[] = {0, 64, 80, 80, 100, 100, 100, 125, 3490.48, 4363.10};
  for (Event& event : rows.events) {
    event.amount = random.pick(amounts);
    event.kind = random.pick({0, 0, 0, 0, 0, 1, 1, 7});
  }
  return rows;
}

/// Adds any combination of the row filters and, in temporal mode, of the rules between hops.
inline Query with_random_rules(Query query, Random& random, Vertex vertex_count) {
  constexpr Ratio ratios[] = {{0.8, 1}, {1, 1}, {0.5, 2}, {0, 1.25}, {0.8, 100}};
  if (query.mode == Mode::temporal) {
    if (random.one_in(2)) query.max_gap = random.between(0, 5);
    if (random.one_in(2)) query.amount_ratio = random.pick(ratios);
    if (random.one_in(2)) query.ties = Ties::row_order;
  }
  if (random.one_in(4)) query.min_amount = 80;
  query.exclude.resize(random.one_in(4) ? random.between(1, 2) : 0);
  for (Vertex& v : query.exclude) v = random.between(0, vertex_count - 1);
  query.same_kind = random.one_in(3);
  return query;
}

/// Draws a batch, and applies it to `rows`, which have no self-loops, as well. `between` gets the
/// graph after the deletions. `draw(vertex_count)` gives rows to insert.
template <class Draw>
Changes random_batch(Random& random, Mode mode, Rows& rows, Rows& between, const Draw& draw) {
  Changes changes;
  const bool empties = random.one_in(40);
  for (int left = random.between(0, 3); !rows.events.empty() && (empties || left > 0); --left) {
    const Event gone = rows.events[random.between(0, static_cast<int>(rows.events.size()) - 1)];
    changes.deletions.push_back(gone);
    rows.events.erase(std::ranges::find(rows.events, gone));
    std::erase_if(rows.events, [&](Event other) {
      other.time = gone.time;
      return mode == Mode::simple && other == gone;
    });
  }
  between = rows;
  changes.insertions =
      draw(rows.vertex_count + (rows.vertex_count < 8 && random.one_in(10) ? 1 : 0)).events;
  if (!changes.deletions.empty() && random.one_in(3))
    changes.insertions.push_back(changes.deletions[0]);
  for (const Event& event : changes.insertions) {
    rows.vertex_count = std::max({rows.vertex_count, event.source + 1, event.target + 1});
    if (event.source != event.target) rows.events.push_back(event);
  }
  return changes;
}

/// The same graph with its vertices renamed at random. With tied times, time-window counts change.
inline Rows relabelled(Rows rows, Random& random) {
  std::vector<Vertex> name(rows.vertex_count);
  std::iota(name.begin(), name.end(), 0);
  for (Vertex v = 1; v < rows.vertex_count; ++v) std::swap(name[v], name[random.between(0, v)]);
  for (Event& event : rows.events) {
    event.source = name[event.source];
    event.target = name[event.target];
  }
  return rows;
}

/// One vertex cycle. Each hop has `repeats` events, all later than those of the hop before: so
/// there are repeats^n temporal cycles.
inline Rows ring(Vertex n, int repeats = 1) {
  Rows rows{n};
  for (Time time = 0; time < Time{n} * repeats; ++time) {
    const auto v = static_cast<Vertex>(time / repeats);
    rows.events.push_back({v, (v + 1) % n, time});
  }
  return rows;
}

inline Rows complete_graph(Vertex n) {
  Rows rows{n};
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex v = 0; v < n; ++v) {
      if (u != v) rows.events.push_back({u, v, 0});
    }
  }
  return rows;
}

/// The simple cycles of complete_graph(n): n! / ((n - k)! k) of length k.
inline Histogram complete_graph_cycles(int n, int max_length = unbounded_length) {
  Histogram histogram;
  Count sequences = n;
  for (int k = 2; k <= std::min(n, max_length); ++k) {
    sequences *= n - k + 1;
    histogram.add(k, sequences / k);
  }
  return histogram;
}

/// side x side vertices, with every edge both ways.
inline Rows grid(int side) {
  Rows rows{side * side};
  const auto join = [&](Vertex u, Vertex v) {
    rows.events.push_back({u, v, 0});
    rows.events.push_back({v, u, 0});
  };
  for (Vertex v = 0; v < side * side; ++v) {
    if (v % side + 1 < side) join(v, v + 1);
    if (v + side < side * side) join(v, v + side);
  }
  return rows;
}

/// The simple cycles of grid(side), side <= 7: each edge, and each undirected cycle both ways
/// (OEIS A140517).
inline Count grid_cycle_total(int side) {
  constexpr std::uint64_t undirected[] = {0, 0, 1, 13, 213, 9349, 1222363, 487150371};
  return 2 * undirected[side] + static_cast<std::uint64_t>(2 * side * (side - 1));
}

/// The binary de Bruijn graph on 2^order vertices. It has 2^(2^(order - 1) - order) cycles through
/// all of them.
inline Rows de_bruijn(int order) {
  Rows rows{1 << order};
  for (int edge = 0; edge < 2 * rows.vertex_count; ++edge) {
    rows.events.push_back({edge / 2, edge % rows.vertex_count, 0});
  }
  return rows;
}

/// A closed chain of n diamonds with rising times: 2^n cycles of length 2n, in every mode but
/// time-window.
inline Rows diamond_chain(int n) {
  Rows rows{3 * n};
  for (int i = 0; i < n; ++i) {
    for (const Vertex middle : {3 * i + 1, 3 * i + 2}) {
      rows.events.push_back({3 * i, middle, 2 * Time{i}});
      rows.events.push_back({middle, 3 * (i + 1) % (3 * n), 2 * Time{i} + 1});
    }
  }
  return rows;
}

/// A graph on which a published way of blocking loses cycles, under some numbering.
struct Trap {
  Rows rows;
  Query query;
};

inline std::vector<Trap> traps() {
  // A vertex is first met too deep to close a cycle, or while the way home is on the path.
  const Rows shortcut{
      6, {{0, 1, 0}, {1, 2, 1}, {2, 3, 2}, {3, 4, 4}, {1, 3, 3}, {4, 5, 5}, {5, 0, 6}}};
  const Rows hub{6,
                 {{0, 1}, {0, 3}, {1, 2}, {2, 1}, {1, 3}, {3, 1}, {3, 2}, {1, 4}, {4, 5}, {5, 0}}};
  // A vertex on one cycle also leads straight home.
  const Rows branch{4,
                    {{0, 1, 1}, {1, 2, 2}, {2, 3, 3}, {3, 0, 4}, {2, 0, 5}, {0, 3, 6}, {1, 3, 2}}};
  return {{shortcut, {.max_length = 5}},
          {shortcut, {.mode = Mode::time_window, .window = 9, .max_length = 5}},
          {shortcut, {.mode = Mode::temporal, .window = 9, .max_length = 5}},
          {hub, {.max_length = 5}},
          {hub, {.max_length = 6}},
          {branch, {.mode = Mode::time_window, .window = 9}},
          {branch, {.mode = Mode::temporal, .window = 9}}};
}

}  // namespace cycle_enum::test
