// Gives the vertices numbers in their sort order, while many threads meet their ids.
//
// Each id first becomes a key. A small plain integer is its own key and costs one bit. Any other
// id is looked up in a hash table, and its key is negative. finish() then maps keys to numbers.
#pragma once

#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/types.hpp>

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

class Numbering {
 public:
  using Key = Vertex;
  static constexpr Key small_limit = 100'000'000;

  /// The key of an id that is its own key.
  static std::optional<Key> small_key(std::string_view id);

  /// Takes note of `keys`. Each negative one stands for the next of `ids`, and is replaced by that
  /// id's key. Thread-safe.
  void add(std::span<Key> keys, std::span<const std::string_view> ids);

  /// Ends the adding.
  VertexNames finish();

  /// After finish().
  [[nodiscard]] Vertex number(Key key) const {
    if (key < 0) return numbers_[~key];
    const auto word = static_cast<std::size_t>(key) / 64;
    const std::uint64_t below = (std::uint64_t{1} << (key % 64)) - 1;
    const Vertex rank = small_ranks_[word] + std::popcount(small_[word] & below);
    return ids_.empty() ? rank : numbers_[ids_.size() - small_count_ + std::size_t(rank)];
  }

 private:
  struct Slot {
    const char* id = nullptr;
    std::uint32_t hash = 0;
    Key key = 0;
  };

  Key look_up(std::string_view id, std::uint32_t hash);
  void prefetch_text(std::uint32_t hash, std::size_t size) const;
  void grow_table();
  std::string_view store(std::string_view id);
  StringTable rank_small_keys();

  std::mutex mutex_;
  /// A bit for each small key, and the bits that are set before each word.
  std::vector<std::uint64_t> small_;
  std::vector<Vertex> small_ranks_;
  std::size_t small_count_ = 0;
  /// The other ids, by ~key. To sort them together, finish() appends the small ones.
  std::vector<std::string_view> ids_;
  std::vector<Vertex> numbers_;
  std::vector<Slot> table_ = std::vector<Slot>(1024);
  std::pmr::monotonic_buffer_resource storage_;
};

}  // namespace cycle_enum::io
