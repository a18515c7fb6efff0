// Gives the vertices numbers in their sort order, while many threads meet their ids.
//
// Each id first becomes a key. A small plain integer is its own key and costs one bit. Any other
// id is looked up in a hash table, and its key is negative. finish() then maps keys to numbers.
#pragma once

#include <cycle_enum/io/array.hpp>
#include <cycle_enum/io/vertex_names.hpp>
#include <cycle_enum/types.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <vector>

namespace cycle_enum::io {

/// The finaliser of SplitMix64.
inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// The value of up to 18 digits without a leading zero: such a text and its value name each other.
std::optional<std::int64_t> plain_integer(std::string_view text);

/// An id as a plain integer wherever it is one, which is far cheaper to look up, or else as text.
struct Id {
  explicit Id(std::int64_t plain) : value(plain) {}
  explicit Id(std::string_view id)
      : value(plain_integer(id).value_or(-1)), text(value < 0 ? id : "") {}

  std::int64_t value;
  std::string_view text;

  friend bool operator==(const Id&, const Id&) = default;
};

class Numbering {
 public:
  using Key = Vertex;

  /// Ids on their way to keys, gathered by one thread.
  struct Batch {
    std::vector<Key> keys;
    /// The ids that are not their own keys. Until add(), their keys are all -1.
    std::vector<Id> ids;
    /// The bits of all smaller integers are looked at in the end, which pays only for many ids.
    std::int64_t small_below = 100'000'000;

    [[gnu::always_inline]] void push_back(const Id& id) {
      const bool small = id.value >= 0 && id.value < small_below;
      keys.push_back(small ? static_cast<Key>(id.value) : -1);
      if (small) return;
      if (ids.empty()) ids.reserve(keys.capacity());
      // Field by field: copying all of what was just written would wait for the writes.
      ids.emplace_back(id.value).text = id.text;
    }
  };

  /// Takes note of the batch's ids, and returns their keys. Thread-safe.
  std::vector<Key> add(Batch batch);

  /// Ends the adding.
  VertexNames finish();

  /// After finish().
  [[nodiscard]] Vertex number(Key key) const {
    if (key < 0) return numbers_[~key];
    if (first_of_unbroken_ >= 0) return key - first_of_unbroken_;
    const auto word = static_cast<std::size_t>(key) / 64;
    const std::uint64_t below = (std::uint64_t{1} << (key % 64)) - 1;
    const Vertex rank = small_ranks_[word] + std::popcount(small_[word] & below);
    return ids_.empty() ? rank : numbers_[ids_.size() - small_count_ + std::size_t(rank)];
  }

 private:
  /// Empty while its key is 0. The hash's lowest bit says which of `value` and `text` it has.
  struct Slot {
    union {
      std::int64_t value = 0;
      const char* text;
    };
    std::uint32_t hash = 0;
    Key key = 0;
  };

  /// The keys of the ids that are known, and 0 for the others. Threads do this side by side.
  std::vector<Key> look_up(std::span<const Id> ids, std::span<const std::uint32_t> hashes);
  /// Likewise the small keys that are not known.
  std::vector<Key> new_small_keys(std::span<const Key> keys);
  /// The stored text with this hash, if there is one.
  const char* likely_text(std::uint32_t hash);
  /// The id's slot, or the empty one where it would go.
  Slot& slot_of(const Id& id, std::uint32_t hash);
  Key insert(const Id& id, std::uint32_t hash);
  void grow_table();
  std::string_view store(std::string_view id);
  StringTable rank_small_keys();

  std::shared_timed_mutex mutex_;
  /// A bit for each small key, and the bits that are set before each word.
  std::vector<std::uint64_t> small_;
  std::vector<Vertex> small_ranks_;
  std::size_t small_count_ = 0;
  /// The least id, if all are small and none is missing between them, as in most large files. Their
  /// numbers then need no table, which would not stay in the cache. Otherwise negative.
  Key first_of_unbroken_ = -1;
  /// The other ids, by ~key. To sort them together, finish() appends the small ones.
  Array<std::string_view> ids_;
  Array<Vertex> numbers_;
  Array<Slot> table_ = Array<Slot>(1024);
  /// The ids' texts, in blocks that never move.
  std::vector<Array<char>> storage_;
};

}  // namespace cycle_enum::io
