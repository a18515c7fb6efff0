#include "roles.hpp"

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/column_names.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::tables {
namespace {

using Header = std::vector<std::string_view>;

std::string listed(const Header& header) {
  std::vector<std::string> quoted;
  for (const std::string_view name : header) quoted.push_back(io::excerpt(name));
  return fmt::format("the columns are {}", fmt::join(quoted, ", "));
}

/// Like SOURCE_FORUM and TARGET_FORUM. In "From Bank, Account, To Bank, Account" the pair is not
/// the vertices, so it must be all there is besides times and weights.
Positions paired_column(const Header& header, io::Role role, const Positions& taken) {
  const auto pairs = io::paired_columns(header);
  if (pairs.size() != 1) return {};
  for (const std::size_t other : io::columns_with_role(header, io::Role::none)) {
    if (other != pairs[0].first && other != pairs[0].second &&
        std::ranges::count(taken, other) == 0)
      return {};
  }
  return {role == io::Role::source ? pairs[0].first : pairs[0].second};
}

}  // namespace

Positions columns_called(const std::vector<std::string>& header, const std::string& name,
                         const std::string& keyword) {
  const Header names(header.begin(), header.end());
  Positions positions;
  for (const std::string& part : io::parts_of(names, name)) {
    const Positions found = io::columns_named(names, part);
    if (found.size() != 1) {
      throw UnknownColumn(fmt::format("{}: {} called {}; {}", keyword,
                                      found.empty() ? "no column is" : "several columns are",
                                      io::excerpt(part), listed(names)));
    }
    positions.push_back(found[0]);
  }
  return positions;
}

std::size_t usual_column(const std::vector<std::string>& header, const std::string& role,
                         const Positions& taken) {
  using io::Role;
  const Header names(header.begin(), header.end());
  const Role wanted = role == "time" ? Role::time : role == "source" ? Role::source : Role::target;
  Positions found = io::columns_with_role(names, wanted);
  if (found.empty() && wanted != Role::time) found = paired_column(names, wanted, taken);
  std::erase_if(found, [&](std::size_t column) { return std::ranges::count(taken, column) > 0; });
  if (found.size() == 1) return found[0];
  throw UnknownColumn(fmt::format("{} a usual name for the {}: name one with {}=; {}",
                                  found.empty() ? "no column has" : "several columns have", role,
                                  role, listed(names)));
}

}  // namespace cycle_enum::tables
