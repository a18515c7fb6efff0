// What Matrix Market, KONECT and SNAP files declare in the comments at their top.
#pragma once

#include <cycle_enum/io/read/layout.hpp>
#include <cycle_enum/io/read/sample.hpp>

#include <string>

namespace cycle_enum::io {

enum class Banner { none, matrix_market, konect };

Banner find_banner(Lines beginning);

/// Notes in `layout` the symmetry and the sizes that the file declares. Throws FileError for a kind
/// of graph that is no list of edges.
void read_banner(Banner banner, const Sample& top, const std::string& file, Layout& layout);

}  // namespace cycle_enum::io
