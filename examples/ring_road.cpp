// Builds a graph on the device, then counts, lists, searches and updates it.
#include <cycle_enum/bfs.hpp>
#include <cycle_enum/count.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/update.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <iostream>

void run(const Kokkos::DefaultExecutionSpace& exec) {
  // Eight junctions on a one-way ring road. From each, a bypass skips the next.
  constexpr int n = 8;
  const Kokkos::View<int*> row_map("row_map", n + 1);
  const Kokkos::View<int[2 * n]> entries("entries");
  Kokkos::parallel_for(
      "roads", Kokkos::RangePolicy(exec, 0, n), KOKKOS_LAMBDA(int v) {
        row_map(v + 1) = 2 * (v + 1);
        entries(2 * v) = (v + 1) % n;
        entries(2 * v + 1) = (v + 2) % n;
      });
  const cycle_enum::Graph graph(exec, row_map, entries);

  const cycle_enum::Histogram histogram = cycle_enum::count(exec, graph);
  for (const auto& [length, cycles] : histogram.by_length) {
    std::cout << "length " << length << ": " << static_cast<std::uint64_t>(cycles) << '\n';
  }

  // The callback runs on the device, from many threads at once.
  const Kokkos::View<int> from_zero("from_zero");
  cycle_enum::for_each_cycle(
      exec, graph, {.max_length = 5}, KOKKOS_LAMBDA(cycle_enum::Cycle cycle) {
        if (cycle.vertex(0) == 0) Kokkos::atomic_inc(&from_zero());
      });
  int short_trips = 0;
  Kokkos::deep_copy(short_trips, from_zero);
  std::cout << "trips of at most 5 roads from junction 0: " << short_trips << '\n';

  const auto distances = Kokkos::create_mirror_view_and_copy(
      Kokkos::HostSpace(), cycle_enum::bfs(exec, graph, 0).distances);
  std::cout << "roads from junction 0 to 7: " << distances(7) << '\n';

  cycle_enum::Updater<Kokkos::DefaultExecutionSpace> updater(exec, graph, {}, histogram);
  const auto change = updater.apply({.deletions = {{0, 2}}});
  std::cout << "trips lost with the bypass from 0: "
            << static_cast<std::uint64_t>(change.lost.total()) << '\n';
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  run(Kokkos::DefaultExecutionSpace());
}
