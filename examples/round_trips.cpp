// round_trips FILE WINDOW: who is on how many temporal cycles? It uses the host interface, so it is
// plain C++, and runs on the fastest backend that the library has.
#include <cycle_enum/host/graph.hpp>

#include <cstdint>
#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace cycle_enum;
  if (argc != 3) throw std::invalid_argument("usage: round_trips FILE WINDOW");

  const host::Session session;
  const auto graph = host::load(io::read_edge_list(argv[1], {.times = true}));
  const host::Question question{.query = {.mode = Mode::temporal},
                                .window = io::SpanOfTime("WINDOW", argv[2])};
  const io::LocalTable table = graph->count_per_vertex(graph->query(question));

  auto count = table.counts.begin();
  for (const Vertex vertex : table.sources) {
    for (const int length : table.lengths) {
      if (const auto cycles = static_cast<std::uint64_t>(*count++); cycles > 0)
        std::cout << graph->input().names[vertex] << ": " << cycles << " of length " << length
                  << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
