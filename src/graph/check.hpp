// The checks of a graph's input arrays. Each throws std::invalid_argument and names the cause.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace cycle_enum::detail {

[[noreturn]] inline void reject(const std::string& cause) {
  throw std::invalid_argument("cycle_enum: " + cause);
}

inline void check_sizes(std::int64_t vertex_count, std::size_t row_count) {
  if (vertex_count < 0 || vertex_count > max_vertices) {
    reject("the vertex count is " + std::to_string(vertex_count) + ", not from 0 to " +
           std::to_string(max_vertices));
  }
  if (row_count > max_events) {
    reject("a graph holds at most " + std::to_string(max_events) + " edges or events, not " +
           std::to_string(row_count));
  }
}

inline void check_same_length(const std::string& name, std::size_t length, std::size_t sources) {
  if (length != sources) {
    reject(name + " has " + std::to_string(length) + " elements, but sources has " +
           std::to_string(sources));
  }
}

template <class Predicate>
struct FindFirst {
  Predicate holds;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& least) const {
    if (i < least && holds(i)) least = i;
  }
};

struct IsNoVertex {
  const Vertex* vertices;
  std::int64_t vertex_count;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    return vertices[i] < 0 || vertices[i] >= vertex_count;
  }
};

template <class T>
struct IsNegativeOrNoNumber {
  const T* values;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    return !(values[i] >= 0 && values[i] <= Kokkos::Experimental::finite_max_v<T>);
  }
};

struct BreaksRowMap {
  const Index* row_map;
  std::int64_t size;
  Index entry_count;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    return (i == 0 ? row_map[i] != 0 : row_map[i] < row_map[i - 1]) ||
           (i == size - 1 ? row_map[i] != entry_count : row_map[i] > entry_count);
  }
};

/// The first i below `count` for which holds(i), or `count`.
template <class ExecutionSpace, class Predicate>
std::size_t find_first(const ExecutionSpace& exec, std::size_t count, const Predicate& holds) {
  std::int64_t first = 0;
  Kokkos::parallel_reduce("cycle_enum::graph::check", indices_below(exec, count),
                          FindFirst<Predicate>{holds}, Kokkos::Min<std::int64_t>(first));
  return Kokkos::min(static_cast<std::size_t>(first), count);
}

template <class ExecutionSpace>
void check_vertices(const ExecutionSpace& exec, const std::string& name,
                    const ArrayOn<ExecutionSpace, const Vertex>& vertices,
                    std::int64_t vertex_count) {
  const std::size_t bad =
      find_first(exec, vertices.size(), IsNoVertex{vertices.data(), vertex_count});
  if (bad != vertices.size()) {
    reject(name + "[" + std::to_string(bad) + "] is out of range for a graph of " +
           std::to_string(vertex_count) + " vertices");
  }
}

/// For a column that a graph may lack.
template <class ExecutionSpace, class Column>
void check_optional(const ExecutionSpace& exec, const std::string& name, const Column& column,
                    std::size_t sources) {
  if (column.size() == 0) return;
  check_same_length(name, column.size(), sources);
  const std::size_t bad = find_first(
      exec, sources, IsNegativeOrNoNumber<typename Column::non_const_value_type>{column.data()});
  if (bad != sources)
    reject(name + "[" + std::to_string(bad) + "] is negative, too large or not a number");
}

template <class ExecutionSpace>
void check_row_map(const ExecutionSpace& exec, const ArrayOn<ExecutionSpace, const Index>& row_map,
                   Index entry_count) {
  const auto size = static_cast<std::int64_t>(row_map.size());
  if (size == 0 && entry_count != 0) reject("row_map is empty, but entries is not");
  const std::size_t bad = find_first(exec, size, BreaksRowMap{row_map.data(), size, entry_count});
  if (bad != row_map.size()) {
    reject("row_map[" + std::to_string(bad) +
           "] is wrong: a row map starts at 0, never decreases " +
           "and ends at the number of entries, " + std::to_string(entry_count));
  }
}

}  // namespace cycle_enum::detail
