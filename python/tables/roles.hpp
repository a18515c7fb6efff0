// Which column of a table is what, by the names that the program knows in a file's header.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace cycle_enum::tables {

struct UnknownColumn : std::out_of_range {
  using std::out_of_range::out_of_range;
};

using Positions = std::vector<std::size_t>;

/// Of a column, or of the several in "bank+account". `keyword` is what gave that name.
Positions columns_called(const std::vector<std::string>& header, const std::string& name,
                         const std::string& keyword);

/// The one column with a usual name for the "source", the "target" or the "time", apart from those
/// that are `taken`.
std::size_t usual_column(const std::vector<std::string>& header, const std::string& role,
                         const Positions& taken);

}  // namespace cycle_enum::tables
