#include "ids.hpp"

#include "build.hpp"
#include "slices.hpp"

#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/parallel.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <deque>

namespace cycle_enum::tables {
namespace {

using io::WideInt;

WideInt whole_number(const Type& type, const Value& value) {
  if (type.family != Family::real) return value.integer();
  // Larger floats stand for several integers, so two vertices may have become one.
  const double exact_below = type.width == 4 ? 0x1p24 : 0x1p53;
  const double real = value.real();
  if (real != std::trunc(real) || std::abs(real) >= exact_below) {
    throw io::BadValue(fmt::format(
        "the id {} is a float that may have been rounded: give integers or text", real));
  }
  return static_cast<WideInt>(real);
}

/// Names that stand in no column are kept in `written`.
io::Id id_of(const Type& type, const std::optional<Value>& value,
             std::deque<std::string>& written) {
  if (!value) return io::Id("");
  if (type.family == Family::text) {
    const std::string_view text = value->bytes();
    if (text.find('\0') != std::string_view::npos) throw io::BadValue("the id has a NUL character");
    return io::Id(text);
  }
  if (type.family == Family::binary) {
    std::string& hex = written.emplace_back();
    for (const unsigned char byte : value->bytes())
      (hex += "0123456789abcdef"[byte / 16]) += "0123456789abcdef"[byte % 16];
    return io::Id(hex);
  }
  const WideInt number = whole_number(type, *value);
  if (number >= 0 && number < 1'000'000'000'000'000'000) return io::Id(std::int64_t(number));
  return io::Id(written.emplace_back(fmt::to_string(number)));
}

void check_holds_ids(const Column& column) {
  const Type& type = column.type;
  if (type.family == Family::other || type.family == Family::time || type.places > 0)
    throw wrong_type(column, "ids must be integers, text or bytes");
}

io::StringTable names_in(const Column& column) {
  check_holds_ids(column);
  io::StringTable names;
  for (const Slice& slice : slices_of(column)) {
    detail::check_for_interruption();
    std::deque<std::string> written;
    slice.for_each([&](std::size_t /*row*/, const std::optional<Value>& value) {
      const io::Id id = id_of(column.type, value, written);
      names.push_back(id.value < 0 ? id.text : fmt::format_int(id.value).c_str());
    });
  }
  return names;
}

/// Nothing unless each name is the only way to write its integer.
std::optional<std::vector<WideInt>> integers_named(const io::VertexNames& names) {
  if (!names.numeric()) return std::nullopt;
  std::vector<WideInt> integers;
  integers.reserve(names.size());
  for (Vertex v = 0; v < names.size(); ++v) {
    detail::check_for_interruption(v);
    if (const auto plain = io::plain_integer(names[v])) {
      integers.push_back(*plain);
      continue;
    }
    const auto number = io::parse_decimal(names[v]);
    if (!number || io::to_string(*number) != names[v]) return std::nullopt;
    integers.push_back(number->digits);
  }
  return integers;
}

bool holds(const Type& type, const std::vector<WideInt>& integers) {
  if (type.family == Family::real || type.width == sizeof(WideInt)) return true;
  if (type.family != Family::integer) return false;
  const WideInt end = WideInt{1} << (8 * type.width - (type.is_signed ? 1 : 0));
  const WideInt begin = type.is_signed ? -end : 0;
  return std::ranges::all_of(integers, [&](WideInt n) { return n >= begin && n < end; });
}

Column number_column(const std::vector<WideInt>& integers, Type type) {
  if (!holds(type, integers)) type = Type("l");
  if (!holds(type, integers)) type = Type("d:38,0");
  const std::size_t size = integers.size();
  const auto integer = [&](std::size_t v) { return integers[v]; };
  if (type.format == "f") return {"", type, {generated<float>(size, integer)}};
  if (type.format == "g") return {"", type, {generated<double>(size, integer)}};
  // The low bytes come first.
  return {"", type, {of_bytes(type, size, [&](std::size_t v) {
            return std::string_view(reinterpret_cast<const char*>(&integers[v]), sizeof(WideInt));
          })}};
}

Column binary_column(const io::VertexNames& names, const Type& type) {
  std::string bytes;
  return {"", type, {of_bytes(type, names.size(), [&](std::size_t v) {
            const std::string_view hex = names[Vertex(v)];
            bytes.resize(hex.size() / 2);
            for (std::size_t i = 0; i < bytes.size(); ++i) {
              unsigned char byte = 0;
              std::from_chars(&hex[2 * i], &hex[2 * i] + 2, byte, 16);
              bytes[i] = static_cast<char>(byte);
            }
            return std::string_view(bytes);
          })}};
}

}  // namespace

IdType id_type_of(const Column& column) {
  check_holds_ids(column);
  const bool has_views = column.type.layout == Layout::views;
  const char* with_offsets = column.type.family == Family::text ? "U" : "Z";
  return {has_views ? Type(with_offsets) : column.type, column.index_type.has_value()};
}

std::optional<IdType> common_type(const IdType& a, const IdType& b) {
  if (a.type.family == Family::nothing) return b;
  if (b.type.family == Family::nothing) return a;
  const bool is_dictionary = a.is_dictionary && b.is_dictionary;
  if (a.type.format == b.type.format) return IdType{a.type, is_dictionary};
  if (a.type.is_number() && b.type.is_number()) return IdType{Type("l"), is_dictionary};
  if (a.type.family != b.type.family) return std::nullopt;
  return IdType{Type(a.type.family == Family::text ? "U" : "Z"), is_dictionary};
}

Column joined(std::span<const Column> parts) {
  std::vector<io::StringTable> names;
  for (const Column& part : parts) names.push_back(names_in(part));
  std::string id;
  const auto id_at = [&](std::size_t row) {
    id.clear();
    for (const io::StringTable& part : names) {
      if (part[Vertex(row)].empty()) return std::string_view();
      io::append_id_part(id, part[Vertex(row)]);
    }
    return std::string_view(id);
  };
  std::string name;
  for (const Column& part : parts) name += (name.empty() ? "" : "+") + part.name;
  return {name, Type("U"), {of_bytes(Type("U"), names[0].size(), id_at)}};
}

io::Array<io::Numbering::Key> keys_of(const Column& column, io::Numbering& numbering) {
  check_holds_ids(column);
  io::Array<io::Numbering::Key> keys(column.length());
  const std::vector<Slice> slices = slices_of(column);
  io::parallel_for(slices.size(), [&](std::size_t s) {
    io::Numbering::Batch batch;
    batch.keys.reserve(slices[s].size);
    std::deque<std::string> written;
    slices[s].for_each([&](std::size_t row, const std::optional<Value>& value) {
      const io::Id id = id_of(column.type, value, written);
      keys[row] = id.value < 0 && id.text.empty() ? no_key : 0;
      if (keys[row] != no_key) batch.push_back(id);
    });
    std::size_t row = slices[s].first_row;
    for (const io::Numbering::Key key : numbering.add(std::move(batch))) {
      while (keys[row] == no_key) ++row;
      keys[row++] = key;
    }
  });
  return keys;
}

Column id_column(const io::VertexNames& names, const Type& type) {
  if (type.family == Family::binary) return binary_column(names, type);
  if (type.family != Family::text) {
    if (const auto integers = integers_named(names)) return number_column(*integers, type);
  }
  const Type text = type.family == Family::text ? type : Type("U");
  return {
      "", text, {of_bytes(text, names.size(), [&](std::size_t v) { return names[Vertex(v)]; })}};
}

}  // namespace cycle_enum::tables
