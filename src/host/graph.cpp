#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/io/time/time_unit.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <stdexcept>
#include <utility>

namespace cycle_enum::host {

std::string Graph::fingerprint(Mode mode) const {
  if (mode != Mode::simple) return io::fingerprint(input());
  io::Fingerprint fingerprint(input().names, /*times=*/nullptr);
  const auto [sources, targets] = edges();
  for (std::size_t i = 0; i < sources.size(); ++i) fingerprint.insert({sources[i], targets[i]});
  return fingerprint.text();
}

Query Graph::query(const Question& question) const {
  if (question.time_unit && input().time_format.dates)
    throw io::UsageError("--time-unit is for numeric times, and these are dates: leave it out");
  if (question.window) io::check_time_unit(input(), *question.window, question.time_unit);
  return to_query(question, input().names, input().time_format);
}

Histogram Graph::count_by_spgemm(const Query& /*query*/) const {
  throw std::invalid_argument("cycle_enum: spgemm needs Kokkos Kernels, and a backend of Kokkos");
}

std::unique_ptr<Graph> load(const std::shared_ptr<const io::EdgeList>& input, Backend backend) {
  if (backend == Backend::automatic) backend = fastest_backend(*input);
  if (backend == Backend::sequential) return load_on_reference(input);
  return load_on_kokkos(input, backend);
}

std::unique_ptr<Graph> load(io::EdgeList input, Backend backend) {
  return load(std::make_shared<const io::EdgeList>(std::move(input)), backend);
}

}  // namespace cycle_enum::host
