// Times, between a column's values and the library's integers.
#pragma once

#include "column.hpp"

#include <cycle_enum/io/edge_list.hpp>

#include <span>

namespace cycle_enum::tables {

/// Sets the times of `rows`, and their format. A row whose source is negative needs none.
void read_times(const Column& column, io::DateOrder date_order, io::EdgeList& rows);

/// `came_as` if that can hold all times in `format`, or else a type that can.
Type time_type(const io::TimeFormat& format, const Type& came_as);

/// The times of these events. `type` is from time_type().
Chunk time_chunk(const Type& type, const io::EdgeList& list, std::span<const Index> events);

}  // namespace cycle_enum::tables
