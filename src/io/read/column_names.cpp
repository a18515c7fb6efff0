#include <cycle_enum/io/read/column_names.hpp>

#include <algorithm>
#include <cctype>
#include <initializer_list>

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
const Words time_words = {"t",        "ts",        "time",     "timestamp", "date",
                          "datetime", "step",      "timestep", "epoch",     "unixts",
                          "unixtime", "createdat", "sentat",   "when"};
const Words time_endings = {"timestamp", "datetime", "time", "date"};
const Words weight_words = {"weight", "w",    "value", "amount",  "rating",
                            "sign",   "cost", "count", "distance"};

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::find(words, word) != words.end();
}

bool names_an_end(std::string_view name, Words ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) {
    return (name.starts_with(end) && is_one_of(name.substr(end.size()), vertex_words)) ||
           (name.ends_with(end) &&
            is_one_of(name.substr(0, name.size() - end.size()), vertex_words));
  });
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
  // A remark such as "time (UTC)" is no part of the name.
  const std::string name = normalized(written.substr(0, written.find_first_of("([")));
  if (names_an_end(name, source_words)) return Role::source;
  if (names_an_end(name, target_words)) return Role::target;
  if (is_one_of(name, time_words) || ends_with_time_word(written)) return Role::time;
  return is_one_of(name, weight_words) ? Role::weight : Role::none;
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

std::vector<std::size_t> columns_named(std::span<const std::string_view> header,
                                       std::string_view name) {
  auto exact = columns_where(header, [&](std::string_view other) { return other == name; });
  if (!exact.empty()) return exact;
  const std::string wanted = normalized(name);
  return columns_where(header, [&](std::string_view other) { return normalized(other) == wanted; });
}

}  // namespace cycle_enum::io
