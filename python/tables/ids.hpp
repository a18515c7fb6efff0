// Ids, between a column's values and the library's names. A number's name is its digits, and that
// of binary data is its hexadecimal text. A null has the empty name.
#pragma once

#include "column.hpp"

#include <cycle_enum/io/array.hpp>
#include <cycle_enum/io/numbering.hpp>

#include <limits>
#include <span>

namespace cycle_enum::tables {

/// What a graph's ids came as. For a file's, and before there are any, it is the family `nothing`.
struct IdType {
  Type type = Type();
  bool is_dictionary = false;
};

IdType id_type_of(const Column& column);
/// One that holds the ids of both. Nothing where the two are of different families.
std::optional<IdType> common_type(const IdType& a, const IdType& b);

/// A column of text with the ids that are made of these columns (io/joined_id.hpp).
Column joined(std::span<const Column> parts);

inline constexpr io::Numbering::Key no_key = std::numeric_limits<io::Numbering::Key>::min();

/// Takes note of the column's ids. The empty name is none, and gets `no_key`.
io::Array<io::Numbering::Key> keys_of(const Column& column, io::Numbering& numbering);

/// The ids of all vertices, in one chunk: of `type` if that holds them, or else of a wider one.
Column id_column(const io::VertexNames& names, const Type& type);

}  // namespace cycle_enum::tables
