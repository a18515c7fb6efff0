// Tables that split into rows like a list of edges, and are something else. Their first two columns
// share ids as sources and targets do, so only their shape gives them away.
#pragma once

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/layout.hpp>

#include <span>
#include <string>

namespace cycle_enum::io {

/// `rows` are from the file's top. Throws FileError if they are a matrix, with or without labels.
void refuse_adjacency_matrix(std::span<const Record> rows, const std::string& file, bool timed);

/// For columns that were taken by position. Throws FileError if the rows are an adjacency list, lie
/// on their side, or have row numbers or signs in one of those columns.
void refuse_other_shapes(Lines beginning, const Layout& layout, const std::string& file);

/// The words of a text, without the punctuation between them, and without
/// the ".0" that a column of floats gives to an integer.
std::vector<std::string_view> bare_words(std::string_view text);

/// "FILE: WHY. ", the flag that insists on the guess, and the columns of `row`.
FileError doubt_of_guess(const std::string& file, std::string_view why, const Record& row,
                         bool timed);

}  // namespace cycle_enum::io
