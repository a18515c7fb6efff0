#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/vertex_names.hpp>

#include <algorithm>
#include <utility>

namespace cycle_enum::io {
namespace {

/// Orders as an integer's absolute value does.
std::pair<std::size_t, std::string_view> magnitude(std::string_view integer) {
  integer.remove_prefix(std::min(integer.find_first_not_of("+-0"), integer.size()));
  return {integer.size(), integer};
}

}  // namespace

bool is_integer(std::string_view name) {
  if (name.starts_with('-') || name.starts_with('+')) name.remove_prefix(1);
  return !name.empty() && std::ranges::all_of(name, is_digit);
}

bool name_less(std::string_view a, std::string_view b, bool numeric) {
  if (!numeric) return a < b;
  // Most have no sign and no leading zero.
  if (a[0] > '0' && b[0] > '0') return a.size() != b.size() ? a.size() < b.size() : a < b;
  const auto size_a = magnitude(a);
  const auto size_b = magnitude(b);
  const bool negative_a = a[0] == '-' && size_a.first > 0;
  const bool negative_b = b[0] == '-' && size_b.first > 0;
  if (negative_a != negative_b) return negative_a;
  if (size_a == size_b) return a < b;
  return (size_a < size_b) != negative_a;
}

VertexNames::VertexNames(StringTable sorted, bool numeric)
    : names_(std::move(sorted)), sorted_count_(names_.size()), sorted_numerically_(numeric) {}

std::optional<Vertex> VertexNames::find(std::string_view name) const {
  if (!sorted_numerically_ || is_integer(name)) {
    for (Vertex low = 0, high = sorted_count_; low < high;) {
      const Vertex middle = low + (high - low) / 2;
      if (names_[middle] == name) return middle;
      if (name_less(names_[middle], name, sorted_numerically_))
        low = middle + 1;
      else
        high = middle;
    }
  }
  const auto added = added_.find(std::string(name));
  return added == added_.end() ? std::nullopt : std::optional(added->second);
}

Vertex VertexNames::add(std::string_view name) {
  added_.emplace(name, size());
  added_text_ += is_integer(name) ? 0 : 1;
  names_.push_back(name);
  return size() - 1;
}

void VertexNames::forget_since(Vertex size) {
  for (; names_.size() > size; names_.pop_back()) {
    const std::string name(names_[names_.size() - 1]);
    added_.erase(name);
    added_text_ -= is_integer(name) ? 0 : 1;
  }
}

bool VertexNames::sorts_before(Vertex a, Vertex b) const {
  if (std::max(a, b) < sorted_count_) return a < b;
  return name_less(names_[a], names_[b], sorted_numerically_);
}

}  // namespace cycle_enum::io
