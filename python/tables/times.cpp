#include "times.hpp"

#include "build.hpp"
#include "slices.hpp"

#include <cycle_enum/io/parallel.hpp>

#include <array>
#include <charconv>

namespace cycle_enum::tables {
namespace {

using io::WideInt;

/// The first time says whether text is dates, as in a file.
bool has_dates(const Column& column, io::DateOrder date_order) {
  if (column.type.family != Family::text) return column.type.family == Family::time;
  for (const Chunk& chunk : column.chunks) {
    for (std::int64_t i = 0; i < chunk.length; ++i) {
      const auto value = value_at(column, chunk, i);
      if (!value || value->bytes().empty()) continue;
      return io::is_date(value->bytes()) &&
             (date_order == io::DateOrder::year_first || !io::parse_decimal(value->bytes()));
    }
  }
  return false;
}

/// A float stands for the shortest decimal that gives it, which is how a file would have it.
io::Decimal decimal_of(const Type& type, const Value& value, const io::TimeFormat& format) {
  if (type.family == Family::text) return format.parse(value.bytes());
  if (type.family == Family::decimal)
    return format.parse(io::to_string({value.integer(), type.places}));
  if (type.family != Family::real) return {value.integer() * type.seconds, type.places};
  std::array<char, 32> text{};
  const auto shortest = [&](auto real) {
    return std::to_chars(text.begin(), text.end(), real).ptr;
  };
  return format.parse(
      {text.data(), type.width == 4 ? shortest(float(value.real())) : shortest(value.real())});
}

template <class Real>
Real nearest(const io::Decimal& value) {
  const std::string text = io::to_string(value);
  Real real = 0;
  std::from_chars(text.data(), text.data() + text.size(), real);
  return real;
}

}  // namespace

void read_times(const Column& column, io::DateOrder date_order, io::EdgeList& rows) {
  const Type& type = column.type;
  if (type.family == Family::other || type.family == Family::binary)
    throw wrong_type(column, "times must be numbers, timestamps, dates, durations or text");
  io::TimeFormat format{.dates = has_dates(column, date_order),
                        .date_order = date_order,
                        .places = type.family == Family::time ? type.places : 0,
                        .settled = column.length() > 0};
  io::Array<Time> times(column.length());
  const std::vector<Slice> slices = slices_of(column);
  std::vector<io::TimeFormat> formats(slices.size(), format);
  std::vector<std::size_t> finest_rows(slices.size());
  io::parallel_for(slices.size(), [&](std::size_t s) {
    io::TimeFormat own = format;
    slices[s].for_each([&](std::size_t row, const std::optional<Value>& value) {
      times[row] = 0;
      if (rows.sources[row] < 0) return;
      if (!value) throw io::BadValue("the time is missing: fill it in, or leave the row out");
      const io::Decimal time = decimal_of(type, *value, own);
      if (time.places > own.places) {
        finest_rows[s] = row;
        own.refine(time.places, {&times[slices[s].first_row], &times[row]});
      }
      times[row] = own.to_time(time);
    });
    formats[s] = own;
  });
  const auto finest = std::ranges::max_element(formats, {}, &io::TimeFormat::places);
  if (finest != formats.end()) format = *finest;
  try {
    for (std::size_t s = 0; s < slices.size(); ++s)
      formats[s].refine(format.places, {&times[slices[s].first_row], slices[s].size});
  } catch (const io::BadValue& error) {
    throw error_at(column, finest_rows[finest - formats.begin()], error.what());
  }
  rows.timed = true;
  rows.times = std::move(times);
  rows.time_format = format;
  rows.time_column = column.name;
}

Type time_type(const io::TimeFormat& format, const Type& came_as) {
  if (came_as.family == Family::text) return came_as.layout == Layout::views ? Type("U") : came_as;
  if (came_as.family == Family::real) return came_as;
  const bool is_exact = came_as.is_number() || came_as.family == Family::time;
  if (is_exact && format.places <= came_as.places && came_as.width <= 16) return came_as;
  if (!format.dates) return Type(format.places == 0 ? "l" : fmt::format("d:38,{}", format.places));
  // With 7 or 8 places a time may be past the year 2262, where nanoseconds end.
  if (format.places > 6 && format.places != 9) return Type("U");
  std::string finer = came_as.format.starts_with("ts") || came_as.format.starts_with("tD")
                          ? came_as.format
                          : "tss:UTC";
  finer[2] = "smun"[(format.places + 2) / 3];
  return Type(finer);
}

Chunk time_chunk(const Type& type, const io::EdgeList& list, std::span<const Index> events) {
  const int places = list.time_format.places;
  const auto time = [&](std::size_t i) { return io::Decimal{list.times[events[i]], places}; };
  const std::size_t size = events.size();
  if (type.format == "f")
    return generated<float>(size, [&](std::size_t i) { return nearest<float>(time(i)); });
  if (type.format == "g")
    return generated<double>(size, [&](std::size_t i) { return nearest<double>(time(i)); });
  if (type.family == Family::text) {
    std::string text;
    return of_bytes(type, size, [&](std::size_t i) {
      return std::string_view(text = list.time_format.to_string(list.times[events[i]]));
    });
  }
  const auto scale = static_cast<Time>(io::power_of_ten(std::min(type.places - places, 18)));
  if (type.width == 8)
    return generated<Time>(size, [&](std::size_t i) { return list.times[events[i]] * scale; });
  WideInt steps = 0;
  return of_bytes(type, size, [&](std::size_t i) {
    steps = time(i).digits * io::power_of_ten(type.places - places) / type.seconds;
    return std::string_view(reinterpret_cast<const char*>(&steps), sizeof(steps));
  });
}

}  // namespace cycle_enum::tables
