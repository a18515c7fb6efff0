// count_in_cpp FILE MAX_LENGTH REPEATS
// Prints the total, and the least seconds that a count of the built graph took.
#include <cycle_enum/host/graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>

int main(int argc, char** argv) try {
  using namespace cycle_enum;
  using Clock = std::chrono::steady_clock;
  if (argc != 4) throw std::invalid_argument("usage: count_in_cpp FILE MAX_LENGTH REPEATS");
  const host::Session session;
  const auto graph = host::load(io::read_edge_list(argv[1], {}));
  const Query query{.max_length = std::stoi(argv[2])};
  Count total = 0;
  auto least = Clock::duration::max();
  for (int repeat = std::stoi(argv[3]); repeat > 0; --repeat) {
    const Clock::time_point start = Clock::now();
    total = graph->count(query).total();
    least = std::min(least, Clock::now() - start);
  }
  fmt::print("{} {}\n", total, std::chrono::duration<double>(least).count());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
