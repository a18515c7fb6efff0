// A file with a vertex's name on each line.
#pragma once

#include <string>
#include <vector>

namespace cycle_enum::io {

/// Names are trimmed, and may be in quotes as in CSV. Blank lines are skipped. `encoding` is as in
/// ReadOptions. Throws FileError.
std::vector<std::string> read_names(const std::string& path, const std::string& encoding = {});

}  // namespace cycle_enum::io
