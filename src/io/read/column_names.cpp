#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <map>

namespace cycle_enum::io {
namespace {

using Words = std::initializer_list<std::string_view>;

const Words source_words = {"source", "src",   "from",       "sender", "origin",
                            "orig",   "payer", "originator", "caller", "citing"};
const Words target_words = {"target",      "tgt",    "trg",      "dst",       "dest",
                            "destination", "to",     "receiver", "recipient", "payee",
                            "beneficiary", "callee", "cited"};
/// What may stand before or after those. "From Bank" and "source port" name no vertex.
const Words vertex_words = {"",        "id",   "node",    "nodeid",    "vertex", "vertexid",
                            "address", "addr", "account", "accountid", "acct",   "user",
                            "userid",  "name", "ip",      "wallet"};
/// These name an end only in a pair: by themselves they are more often times or positions.
const Words start_words = {"start"};
const Words end_words = {"end"};
const Words time_words = {"t",        "ts",        "time",     "timestamp", "date",
                          "datetime", "step",      "timestep", "epoch",     "unixts",
                          "unixtime", "createdat", "sentat",   "when"};
const Words time_endings = {"timestamp", "datetime", "time", "date"};
const Words weight_words = {"weight",     "w",           "value",  "amount",   "rating",
                            "sign",       "cost",        "count",  "distance", "score",
                            "capacity",   "probability", "length", "wt",       "weights",
                            "edgeweight", "amt",         "dist",   "prob"};

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::find(words, word) != words.end();
}

/// What is left of `name` without one of `ends` before or after it, in each way that there is.
std::vector<std::string_view> remainders(std::string_view name, Words ends) {
  std::vector<std::string_view> found;
  for (const std::string_view end : ends) {
    if (name.starts_with(end)) found.push_back(name.substr(end.size()));
    if (name.ends_with(end)) found.push_back(name.substr(0, name.size() - end.size()));
  }
  return found;
}

bool names_an_end(std::string_view name, Words ends) {
  return std::ranges::any_of(remainders(name, ends),
                             [](std::string_view rest) { return is_one_of(rest, vertex_words); });
}

/// A remark such as "time (UTC)" is no part of the name.
std::string bare_name(std::string_view written) {
  return normalized(written.substr(0, written.find_first_of("([")));
}

/// "block_timestamp" and "bookingDate" do; "candidate" and "runtime" do not.
bool ends_with_time_word(std::string_view name) {
  return std::ranges::any_of(time_endings, [&](std::string_view ending) {
    if (name.size() <= ending.size()) return false;
    const std::size_t at = name.size() - ending.size();
    const auto before = static_cast<unsigned char>(name[at - 1]);
    const bool starts_word =
        std::isalnum(before) == 0 ||
        (std::islower(before) != 0 && std::isupper(static_cast<unsigned char>(name[at])) != 0);
    return starts_word && normalized(name.substr(at)) == ending;
  });
}

Role role_of(std::string_view written) {
  const std::string name = bare_name(written);
  if (names_an_end(name, source_words)) return Role::source;
  if (names_an_end(name, target_words)) return Role::target;
  if (is_one_of(name, time_words) || ends_with_time_word(written)) return Role::time;
  return is_one_of(name, weight_words) ? Role::weight : Role::none;
}

/// The columns by what their names are the source of, or the target of: "forum" for SOURCE_FORUM.
std::multimap<std::string, std::size_t> columns_by_thing(std::span<const std::string_view> header,
                                                         Words ends, Words other_ends) {
  std::multimap<std::string, std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    // The paths src/main.c and dst/main.c are ids, and so are start_1 and end_1.
    if (header[column].find_first_of("/0123456789") != std::string_view::npos) continue;
    const std::string name = bare_name(header[column]);
    for (const Words words : {ends, other_ends}) {
      for (const std::string_view thing : remainders(name, words)) {
        if (thing.size() >= 2 && !is_one_of(thing, time_words)) columns.emplace(thing, column);
      }
    }
  }
  return columns;
}

template <class Predicate>
std::vector<std::size_t> columns_where(std::span<const std::string_view> header, Predicate holds) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (holds(header[column])) columns.push_back(column);
  }
  return columns;
}

}  // namespace

std::string normalized(std::string_view name) {
  std::string plain;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0 || c >= 0x80) plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

std::vector<std::size_t> columns_with_role(std::span<const std::string_view> header, Role role) {
  return columns_where(header, [&](std::string_view name) { return role_of(name) == role; });
}

std::vector<std::pair<std::size_t, std::size_t>> paired_columns(
    std::span<const std::string_view> header) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  const auto targets = columns_by_thing(header, target_words, end_words);
  for (const auto& [thing, source] : columns_by_thing(header, source_words, start_words)) {
    const auto target = targets.find(thing);
    if (target != targets.end()) pairs.emplace_back(source, target->second);
  }
  return pairs;
}

std::vector<std::size_t> columns_named(std::span<const std::string_view> header,
                                       std::string_view name) {
  auto exact = columns_where(header, [&](std::string_view other) { return other == name; });
  if (!exact.empty()) return exact;
  const std::string wanted = normalized(name);
  return columns_where(header, [&](std::string_view other) { return normalized(other) == wanted; });
}

std::vector<std::string> split_at_plus(std::string_view names) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin <= names.size();) {
    const std::size_t end = std::min(names.find('+', begin), names.size());
    parts.emplace_back(trimmed(names.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::vector<std::string> parts_of(std::span<const std::string_view> header,
                                  const std::string& names) {
  const bool is_one = std::ranges::any_of(columns_named(header, names), [&](std::size_t column) {
    return header[column].find('+') != std::string_view::npos;
  });
  return is_one ? std::vector{names} : split_at_plus(names);
}

}  // namespace cycle_enum::io
