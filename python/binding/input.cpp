// Rows from columns, and graphs from rows or from a file.
#include "graph.hpp"
#include "module.hpp"

#include <cycle_enum/io/read/records.hpp>

namespace cycle_enum::python {
namespace {

using tables::Column;
using tables::Direction;
using tables::Rows;
using Text = const std::string&;

io::DateOrder date_order_named(const std::optional<std::string>& name) {
  if (!name) return io::DateOrder::unknown;
  return choose<io::DateOrder>("date_order", *name,
                               {{"dmy", io::DateOrder::day_first},
                                {"mdy", io::DateOrder::month_first},
                                {"ymd", io::DateOrder::year_first}});
}

Rows read_rows(std::vector<Column> source, std::vector<Column> target, std::optional<Column> amount,
               std::optional<Column> kind, std::optional<Column> vertices) {
  const tables::Input input{std::move(source), std::move(target), std::move(amount),
                            std::move(kind), std::move(vertices)};
  std::optional<Rows> rows;
  until_interrupted([&] { rows.emplace(input); });
  return std::move(*rows);
}

void add_times(Rows& rows, const Column& column, const std::optional<std::string>& date_order) {
  until_interrupted([&] { rows.add_times(column, date_order_named(date_order)); });
}

Graph graph_of_rows(Rows& rows, Direction direction, Text backend) {
  return {[&] {
            return host::load(std::move(rows).into_edge_list(direction), backend_called(backend));
          },
          rows.types()};
}

Graph graph_of_file(const nb::bytes& path, const std::vector<std::string>& columns, bool times,
                    Text amount, Text kind, Direction direction,
                    const std::optional<std::string>& separator, std::int64_t skip_lines,
                    Text encoding, const std::optional<std::string>& date_order, Text backend) {
  if (skip_lines < 0) throw io::UsageError("skip_lines must not be negative");
  const std::string file(path.c_str(), path.size());
  const io::ReadOptions options{
      .times = times,
      .lines = times,
      .undirected = direction == Direction::undirected,
      .both_directions = direction == Direction::both,
      .loops = true,
      .columns = columns,
      .amount = amount,
      .kind = kind,
      .separator = separator ? io::parse_separator("separator", *separator) : "",
      .skip_lines = skip_lines,
      .encoding = encoding,
      .date_order = date_order_named(date_order)};
  return {[&] { return host::load(io::read_edge_list(file, options), backend_called(backend)); },
          {}};
}

}  // namespace

void bind_input(nb::module_& module) {
  nb::enum_<Direction>(module, "Direction")
      .value("directed", Direction::directed)
      .value("undirected", Direction::undirected)
      .value("both", Direction::both);
  nb::class_<Rows>(module, "Rows")
      .def("add_times", add_times, "column"_a, "date_order"_a.none())
      .def_prop_ro("without_an_end", [](const Rows& rows) {
        const io::RowCounts& counts = rows.all().counts;
        return std::pair(counts.without_an_end, counts.first_line_without_an_end);
      });
  module.def("read_rows", read_rows, "source"_a, "target"_a, "amount"_a.none(), "kind"_a.none(),
             "vertices"_a.none());
  module.def("graph_of_rows", graph_of_rows, "rows"_a, "direction"_a, "backend"_a);
  module.def("graph_of_file", graph_of_file, "path"_a, "columns"_a, "times"_a, "amount"_a, "kind"_a,
             "direction"_a, "separator"_a.none(), "skip_lines"_a, "encoding"_a,
             "date_order"_a.none(), "backend"_a);
}

}  // namespace cycle_enum::python
