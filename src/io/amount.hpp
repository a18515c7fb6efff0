// Amounts, between their text and the library's doubles.
#pragma once

#include <cycle_enum/io/decimal.hpp>

#include <string>
#include <string_view>

namespace cycle_enum::io {

/// Reads 12, 0.5, 1e21, and 0,5 where the comma cannot separate thousands. Throws BadValue for
/// other text, and for a negative number.
double parse_amount(std::string_view text);
/// The same for a number that has been read.
double to_amount(const Decimal& value);

/// The fewest digits that parse_amount() turns back into it.
void append_amount(std::string& text, double amount);
std::string amount_to_string(double amount);

/// Whether `text`, which gave `amount`, has digits that append_amount() would not write.
bool was_rounded(std::string_view text, double amount);

}  // namespace cycle_enum::io
