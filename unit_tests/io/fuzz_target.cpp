// Any bytes, as a graph, a change file or a histogram, give a sound result or a clear error.
//
// fuzz_test.cpp feeds it seeded mutations. For libFuzzer, from the project's root:
//   clang++ -std=c++20 -O1 -g -fopenmp -fsanitize=fuzzer,address,undefined -DFMT_HEADER_ONLY
//     -Ibuild/include -Iunit_tests unit_tests/io/fuzz_target.cpp src/io/{,*/}*.cpp
//     -larchive -lz -o fuzz
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/read/change_file.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>
#include <cycle_enum/io/write/graph_writer.hpp>
#include <cycle_enum/io/write/report.hpp>
#include <support/folder.hpp>

#include <optional>
#include <stdexcept>

namespace cycle_enum::io {
namespace {

template <class Read>
void allow_refusal(const Read& read) {
  try {
    read();
  } catch (const FileError&) {
    return;
  } catch (const UsageError&) {
    return;
  }
}

void check_graph(const EdgeList& list, const ReadOptions& options, const test::Folder& folder) {
  for (Vertex v = 0; v < list.names.size(); ++v) {
    if (list.names.find(list.names[v]) != v) throw std::logic_error("the names are out of order");
  }
  GraphWriter(folder.path("copy"), options).write(list.events(), list);
  const EdgeList copy = read_edge_list(folder.path("copy"), options);
  if (fingerprint(copy) != fingerprint(list)) throw std::logic_error("the copy is another graph");
}

}  // namespace
}  // namespace cycle_enum::io

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cycle_enum::io;
  static cycle_enum::test::Folder folder;
  const std::string path = folder.write("input", {reinterpret_cast<const char*>(data), size});
  for (const ReadOptions& options : {ReadOptions{.chunk_bytes = 64},
                                     ReadOptions{.times = true, .lines = true, .chunk_bytes = 4096},
                                     ReadOptions{.times = true,
                                     .columns = {"2", "1", "3"},
                                     .date_order = DateOrder::day_first,
                                     .chunk_bytes = 4096}}) {
    std::optional<EdgeList> list;
    allow_refusal([&] { list = read_edge_list(path, options); });
    if (list) check_graph(*list, options, folder);
  }
  allow_refusal([&] { read_histogram(path, {.vertices = 10}); });
  allow_refusal([&] {
    TimeFormat times;
    for (ChangeFile changes(path); changes.next(&times);) continue;
  });
  return 0;
}
