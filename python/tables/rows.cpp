#include "rows.hpp"

#include "slices.hpp"
#include "times.hpp"

#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <cmath>

namespace cycle_enum::tables {
namespace {

using detail::for_each_interruptibly;

void check_length(const Column& column, std::size_t rows) {
  if (column.length() == std::int64_t(rows)) return;
  throw std::invalid_argument(fmt::format("column {} has {} values, but the source has {}",
                                          io::excerpt(column.name), column.length(), rows));
}

Column one_column(const std::vector<Column>& parts) {
  for (const Column& part : parts) check_length(part, parts[0].length());
  return parts.size() == 1 ? parts[0] : joined(parts);
}

IdType with_ids_of(const Column& column, const IdType& known) {
  if (const auto both = common_type(known, id_type_of(column))) return *both;
  throw wrong_type(column, fmt::format("the other ids have '{}': cast one to the other's type",
                                       known.type.format));
}

/// What is not plainly an amount goes through its text, which has the words for the error.
double amount_of(const Type& type, const std::optional<Value>& value) {
  if (!value) return io::parse_amount("");
  if (type.family == Family::text) return io::parse_amount(value->bytes());
  if (type.family == Family::integer) return io::to_amount({value->integer()});
  if (type.family == Family::decimal)
    return io::parse_amount(io::to_string({value->integer(), type.places}));
  const double real = value->real();
  // The float nearest to 0.8 is not within one part in 10^12 of it, but its shortest text is 0.8.
  if (type.width == 4) return io::parse_amount(fmt::format("{}", float(real)));
  return real > 0 && std::isfinite(real) ? real : io::parse_amount(fmt::format("{}", real));
}

io::Decimal with_fewest_places(io::Decimal value) {
  for (; value.places > 0 && value.digits % 10 == 0; --value.places) value.digits /= 10;
  return value;
}

}  // namespace

Rows::Rows(const Input& input) {
  if (input.source.empty() || input.source.size() != input.target.size())
    throw std::invalid_argument("the source and the target must be made of as many columns");
  all_.id_parts = input.source.size();
  read_ends(one_column(input.source), one_column(input.target), input.vertices);
  if (input.amount) read_amounts(*input.amount);
  if (input.kind) read_kinds(*input.kind);
}

void Rows::read_ends(const Column& source, const Column& target,
                     const std::optional<Column>& vertices) {
  const auto rows = static_cast<std::size_t>(source.length());
  check_length(target, rows);
  if (rows > std::size_t{max_events})
    throw std::invalid_argument(fmt::format("the table has more than {} rows", max_events));
  types_.id = with_ids_of(target, id_type_of(source));
  io::Numbering numbering;
  all_.sources = keys_of(source, numbering);
  all_.targets = keys_of(target, numbering);
  if (vertices) {
    types_.id = with_ids_of(*vertices, types_.id);
    keys_of(*vertices, numbering);
  }
  all_.names = numbering.finish();

  io::RowCounts& counts = all_.counts;
  counts.rows = std::int64_t(rows);
  io::for_each_range(rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      if (all_.sources[row] == no_key || all_.targets[row] == no_key) {
        all_.sources[row] = -1;
      } else {
        all_.sources[row] = numbering.number(all_.sources[row]);
        all_.targets[row] = numbering.number(all_.targets[row]);
      }
    }
  });
  counts.without_an_end = std::ranges::count(all_.sources, -1);
  if (counts.without_an_end > 0)
    counts.first_line_without_an_end = std::ranges::find(all_.sources, -1) - all_.sources.begin();
}

void Rows::add_times(const Column& column, io::DateOrder date_order) {
  check_length(column, all_.sources.size());
  read_times(column, date_order, all_);
  types_.time = column.type;
}

void Rows::read_amounts(const Column& column) {
  const Type& type = column.type;
  if (!type.is_number() && type.family != Family::text && type.family != Family::nothing)
    throw wrong_type(column, "amounts must be numbers or text");
  check_length(column, all_.sources.size());
  all_.has_amounts = true;
  all_.amounts.resize(all_.sources.size());
  const std::vector<Slice> slices = slices_of(column);
  io::parallel_for(slices.size(), [&](std::size_t s) {
    slices[s].for_each([&](std::size_t row, const std::optional<Value>& value) {
      all_.amounts[row] = all_.sources[row] < 0 ? 0 : amount_of(type, value);
    });
  });
}

void Rows::read_kinds(const Column& column) {
  check_length(column, all_.sources.size());
  io::Numbering numbering;
  all_.has_kinds = true;
  all_.kinds = keys_of(column, numbering);
  if (std::ranges::count(all_.kinds, no_key) > 0) {
    // A null is a kind like any other, as an empty field is.
    io::Numbering::Batch empty;
    empty.push_back(io::Id(""));
    std::ranges::replace(all_.kinds, no_key, numbering.add(std::move(empty))[0]);
  }
  all_.kind_names = numbering.finish();
  for_each_interruptibly(all_.kinds.size(), [&](std::size_t row) {
    all_.kinds[row] = numbering.number(all_.kinds[row]);
  });
}

Types Rows::types_with(const io::Legend& legend, const Types& known) const {
  if (all_.sources.empty()) return known;
  const auto id = common_type(known.id, types_.id);
  if (!id) {
    throw std::invalid_argument(
        fmt::format("these ids have the Arrow type '{}', but the graph's have '{}': cast them",
                    types_.id.type.format, known.id.type.format));
  }
  Types both{known.id.type.family == Family::nothing && legend.names.size() > 0 ? known.id : *id};
  if (!all_.timed) return both;
  const io::TimeFormat& format = legend.time_format;
  if (format.settled && format.dates != all_.time_format.dates) {
    throw std::invalid_argument(
        fmt::format("column {} has {}, but the graph's times are {}", io::excerpt(all_.time_column),
                    format.dates ? "numbers" : "dates", format.dates ? "dates" : "numbers"));
  }
  // Only a type with a unit can follow times of another type, by going over to a finer one.
  const bool has_unit = known.time.format.starts_with("ts") || known.time.format.starts_with("tD");
  if (!format.settled) both.time = types_.time;
  if (format.settled && (has_unit || known.time.format == types_.time.format))
    both.time = known.time;
  return both;
}

io::EdgeList Rows::into_edge_list(Direction direction, std::int64_t earlier) && {
  io::EdgeList list = std::move(all_);
  list.symmetric = direction != Direction::directed;
  list.undirected = direction == Direction::undirected;
  list.keeps_loops = true;
  list.lines.reserve(list.sources.size() * list.events_per_row());
  for (std::size_t row = 0; row < list.sources.size(); ++row) {
    detail::check_for_interruption(row);
    const std::int64_t line = earlier + std::int64_t(row);
    if (list.sources[row] < 0) {
      list.lines_left_out.push_back(line);
      continue;
    }
    list.counts.self_loops += list.sources[row] == list.targets[row] ? 1 : 0;
    for (std::size_t copy = 0; copy < list.events_per_row(); ++copy) list.lines.push_back(line);
  }
  if (list.lines.size() > std::size_t{max_events})
    throw std::invalid_argument(fmt::format("the table has more than {} events", max_events));
  if (!list.symmetric && list.lines_left_out.empty()) return list;

  const auto keep_events = [&]<class T>(io::Array<T>& of_rows) {
    io::Array<T> of_events(of_rows.empty() ? 0 : list.lines.size());
    for_each_interruptibly(of_events.size(),
                           [&](std::size_t i) { of_events[i] = of_rows[list.lines[i] - earlier]; });
    of_rows = std::move(of_events);
  };
  keep_events(list.sources);
  keep_events(list.targets);
  keep_events(list.times);
  keep_events(list.amounts);
  keep_events(list.kinds);
  for (std::size_t i = 1; list.symmetric && i < list.sources.size(); i += 2)
    std::swap(list.sources[i], list.targets[i]);
  return list;
}

void Rows::append_to(std::vector<io::Change>& changes, bool insertion) const {
  for (std::size_t row = 0; row < all_.sources.size(); ++row) {
    detail::check_for_interruption(row);
    if (all_.sources[row] < 0) continue;
    const Event event = all_.event(row);
    changes.push_back({.insertion = insertion,
                       .source = std::string(all_.names[event.source]),
                       .target = std::string(all_.names[event.target]),
                       .time = with_fewest_places({event.time, all_.time_format.places}),
                       .amount = event.amount,
                       .kind = std::string(all_.has_kinds ? all_.kind_names[event.kind] : ""),
                       .line = std::int64_t(row)});
  }
}

}  // namespace cycle_enum::tables
