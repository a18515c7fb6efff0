// The vertices' ids as they were written, and the order that the time-window tie rule uses.
#pragma once

#include <cycle_enum/types.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cycle_enum::io {

/// An optional sign and any number of digits.
bool is_integer(std::string_view name);

/// By value if `numeric`, when both are integers. Bytewise otherwise, and between 007 and 7.
bool name_less(std::string_view a, std::string_view b, bool numeric);

/// Many short strings in one block of memory.
class StringTable {
 public:
  void push_back(std::string_view text) {
    text_ += text;
    offsets_.push_back(text_.size());
  }
  void pop_back() {
    offsets_.pop_back();
    text_.resize(offsets_.back());
  }
  void reserve(std::size_t count, std::size_t bytes = 0) {
    offsets_.reserve(count + 1);
    text_.reserve(bytes);
  }
  [[nodiscard]] Vertex size() const { return static_cast<Vertex>(offsets_.size() - 1); }
  [[nodiscard]] std::string_view operator[](Vertex v) const {
    const std::size_t* offset = offsets_.data() + v;
    return {text_.data() + offset[0], offset[1] - offset[0]};
  }

 private:
  std::string text_;
  std::vector<std::size_t> offsets_ = {0};
};

class VertexNames {
 public:
  VertexNames() = default;
  /// `sorted` ascends by name_less. `numeric` says that every name is an integer.
  VertexNames(StringTable sorted, bool numeric);

  [[nodiscard]] Vertex size() const { return names_.size(); }
  [[nodiscard]] std::string_view operator[](Vertex v) const { return names_[v]; }
  [[nodiscard]] std::optional<Vertex> find(std::string_view name) const;

  /// Gives a new name the next free number, wherever it sorts.
  Vertex add(std::string_view name);
  /// Forgets the names that were added since size() was `size`.
  void forget_since(Vertex size);

  /// Whether every name, the added ones too, is an integer.
  [[nodiscard]] bool numeric() const { return sorted_numerically_ && added_text_ == 0; }
  /// Extends the order of the first names to the added ones.
  [[nodiscard]] bool sorts_before(Vertex a, Vertex b) const;

 private:
  StringTable names_;
  Vertex sorted_count_ = 0;
  bool sorted_numerically_ = true;
  std::unordered_map<std::string, Vertex> added_;
  Vertex added_text_ = 0;
};

}  // namespace cycle_enum::io
