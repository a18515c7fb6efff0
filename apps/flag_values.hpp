// The kinds of value that flags take. A bad one throws io::UsageError, with the flag and the text.
#pragma once

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/query.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace cycle_enum::app {

/// In decimal only: CLI11 would read 010 as eight.
template <class Integer>
Integer parse_integer(std::string_view flag, std::string_view text, Integer least,
                      Integer most = std::numeric_limits<Integer>::max()) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
    throw io::UsageError(fmt::format("{}: {} is not a whole number from {} to {}", flag,
                                     io::excerpt(text), least, most));
  }
  return value;
}

/// Bytes, or a number of K, M, G or T, each 1024 times the one before.
std::size_t parse_size(std::string_view flag, const std::string& text);

/// Throws unless it is a number that is not negative.
double parse_amount(std::string_view flag, std::string_view text);
/// LOW:HIGH.
Ratio parse_ratio(std::string_view flag, std::string_view text);

/// Values with commas between them, quoted as in CSV.
std::vector<std::string> split_list(std::string_view flag, const std::string& text);

/// A value's spellings, the main one first. The others are CycleEnumeration-GPU's.
template <class Value>
using Choices = std::vector<std::pair<std::vector<std::string>, Value>>;

template <class Value>
std::pair<std::string, Value> choose(std::string_view flag, std::string text,
                                     const Choices<Value>& choices) {
  std::ranges::replace(text, '_', '-');
  std::vector<std::string> names;
  for (const auto& [spellings, value] : choices) {
    if (std::ranges::find(spellings, text) != spellings.end()) return {spellings[0], value};
    names.push_back(spellings[0]);
  }
  throw io::UsageError(
      fmt::format("{}: {} is not one of {}", flag, io::excerpt(text), fmt::join(names, ", ")));
}

}  // namespace cycle_enum::app
