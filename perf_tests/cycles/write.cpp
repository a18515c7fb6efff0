// A generated graph as a file, for other programs.
#include "cases.hpp"

#include <cycle_enum/io/write/graph_writer.hpp>

#include <stdexcept>

namespace cycle_enum::benchmark {

bool run_write(const Settings& settings, const Machine& /*machine*/) {
  const std::optional<Rows> rows = generate(settings.graph);
  if (!rows) throw std::invalid_argument("--graph " + settings.graph + " names no generator");
  const bool are_payments =
      std::ranges::any_of(rows->events, [](const Event& row) { return row.amount > 0; });
  const auto list = to_edge_list(*rows, are_payments, are_payments);
  io::GraphWriter(settings.output, {.times = are_payments, .amount = are_payments ? "amount" : ""})
      .write(list->events(), *list);
  return true;
}

}  // namespace cycle_enum::benchmark
