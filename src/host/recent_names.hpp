// Numbers for the names of a stream. Those of forgotten names are used again. Not for users.
#pragma once

#include <cycle_enum/types.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cycle_enum::host {

class RecentNames {
 public:
  Vertex number(std::string_view name) {
    if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
    if (free_.empty()) {
      free_.push_back(bound());
      names_.emplace_back();
    }
    const Vertex fresh = free_.back();
    names_[fresh] = numbers_.emplace(name, fresh).first->first;
    free_.pop_back();
    return fresh;
  }

  [[nodiscard]] std::string_view operator[](Vertex number) const { return names_[number]; }
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  /// No number is as high as this.
  [[nodiscard]] Vertex bound() const { return static_cast<Vertex>(names_.size()); }

  /// By number.
  void keep_only(const std::vector<bool>& is_used) {
    for (auto entry = numbers_.begin(); entry != numbers_.end();) {
      if (!is_used[entry->second]) free_.push_back(entry->second);
      entry = is_used[entry->second] ? std::next(entry) : numbers_.erase(entry);
    }
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, Vertex, Hash, std::equal_to<>> numbers_;
  std::vector<std::string_view> names_;
  std::vector<Vertex> free_;
};

}  // namespace cycle_enum::host
