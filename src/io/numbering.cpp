#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <mutex>

namespace cycle_enum::io {
namespace {

using detail::check_for_interruption;
using ReadLock = std::shared_lock<std::shared_timed_mutex>;
using WriteLock = std::unique_lock<std::shared_timed_mutex>;

/// A number that never orders two ids wrongly, so that sorting seldom has to read them.
std::uint64_t sort_hint(std::string_view id, bool numeric, std::size_t common_prefix) {
  std::uint64_t hint = 0;
  if (numeric) {
    if (id[0] == '-') return 0;
    const char* digits = id.data() + (id[0] == '+' ? 1 : 0);
    const bool fits = std::from_chars(digits, id.data() + id.size(), hint).ec == std::errc();
    return fits ? hint : std::numeric_limits<std::uint64_t>::max();
  }
  for (std::size_t i = common_prefix; i < common_prefix + sizeof(hint); ++i) {
    hint = hint << 8 | (i < id.size() ? static_cast<unsigned char>(id[i]) : 0U);
  }
  return hint;
}

/// Odd for text and even for integers.
std::uint32_t hash_of(const Id& id) {
  if (id.value < 0) return static_cast<std::uint32_t>(std::hash<std::string_view>()(id.text)) | 1U;
  return static_cast<std::uint32_t>(scramble(static_cast<std::uint64_t>(id.value))) & ~1U;
}

template <class Table>
std::size_t home_of(std::uint32_t hash, const Table& table) {
  return std::rotr(hash, 1) & (table.size() - 1);
}

/// Work that waits for memory asks for it this many items early.
constexpr std::size_t ahead = 16;

/// Inlined, because GCC drops the calls of a function that only prefetches.
template <class Table>
[[gnu::always_inline]] inline void prefetch_slots(const Table& table, std::uint32_t hash) {
  const std::size_t home = home_of(hash, table);
  __builtin_prefetch(&table[home]);
  __builtin_prefetch(&table[std::min(home + 3, table.size() - 1)]);
}

/// The first slot from the hash's own on that is empty or `matches`.
template <class Table, class Matches>
inline auto& probe(Table& table, std::uint32_t hash, const Matches& matches) {
  std::size_t at = home_of(hash, table);
  while (table[at].key != 0 && !matches(table[at])) at = (at + 1) & (table.size() - 1);
  return table[at];
}

struct Ranked {
  std::uint64_t hint;
  std::size_t index;
};

Array<Ranked> sort_ids(std::span<const std::string_view> ids, bool numeric) {
  std::string_view prefix = ids[0];
  for (std::size_t i = 0; i < ids.size() && !prefix.empty(); ++i)
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, ids[i]).in1};
  Array<Ranked> order(ids.size());
  const auto less = [&](const Ranked& a, const Ranked& b) {
    return a.hint != b.hint ? a.hint < b.hint : name_less(ids[a.index], ids[b.index], numeric);
  };
  const std::size_t halves = ids.size() < 10'000 ? 1 : 2;
  const std::array<std::size_t, 3> bounds = {0, ids.size() / halves, ids.size()};
  const auto at = [&](std::size_t bound) { return order.begin() + std::ptrdiff_t(bounds[bound]); };
  parallel_for(halves, [&](std::size_t half) {
    for (std::size_t i = bounds[half]; i < bounds[half + 1]; ++i) {
      check_for_interruption(i);
      order[i] = {sort_hint(ids[i], numeric, prefix.size()), i};
    }
    std::size_t steps = 0;
    std::sort(at(half), at(half + 1), detail::interruptible(less, steps));
  });
  std::size_t steps = 0;
  std::inplace_merge(at(0), at(1), at(2), detail::interruptible(less, steps));
  return order;
}

}  // namespace

std::optional<std::int64_t> plain_integer(std::string_view text) {
  if (text.empty() || text.size() > 18 || (text[0] == '0' && text.size() > 1)) return std::nullopt;
  std::int64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    value = value * 10 + (c - '0');
  }
  return value;
}

std::vector<Numbering::Key> Numbering::add(Batch batch) {
  std::vector<Key> keys = std::move(batch.keys);
  const std::vector<Id>& ids = batch.ids;
  if (keys.empty()) return keys;
  const std::vector<Key> small = new_small_keys(keys);
  std::vector<std::uint32_t> hashes(ids.size() + 2 * ahead);
  std::ranges::transform(ids, hashes.begin(), hash_of);
  std::vector<Key> found = look_up(ids, hashes);
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (found[i] == 0) unknown.push_back(i);
  }
  {
    const auto lock = locked<WriteLock>(mutex_);
    for (const Key key : small) {
      const auto word = static_cast<std::size_t>(key) / 64;
      if (word >= small_.size()) small_.resize(word + 1);
      small_[word] |= std::uint64_t{1} << (key % 64);
    }
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      if (i + ahead < unknown.size()) prefetch_slots(table_, hashes[unknown[i + ahead]]);
      found[unknown[i]] = insert(ids[unknown[i]], hashes[unknown[i]]);
    }
  }
  for (std::size_t i = 0, next = 0; next < found.size(); ++i) {
    if (keys[i] < 0) keys[i] = found[next++];
  }
  return keys;
}

std::vector<Numbering::Key> Numbering::look_up(std::span<const Id> ids,
                                               std::span<const std::uint32_t> hashes) {
  if (ids.empty()) return {};
  std::vector<Key> keys(ids.size());
  const auto lock = locked<ReadLock>(mutex_);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    prefetch_slots(table_, hashes[i + 2 * ahead]);
    if (const char* text = likely_text(hashes[i + ahead])) {
      // Comparing reads a whole vector register's worth, which may reach into the next cache line.
      __builtin_prefetch(text);
      __builtin_prefetch(text + std::max<std::size_t>(ids[i + ahead].text.size(), 63));
    }
    keys[i] = slot_of(ids[i], hashes[i]).key;
  }
  return keys;
}

std::vector<Numbering::Key> Numbering::new_small_keys(std::span<const Key> keys) {
  std::vector<Key> fresh(keys.size());
  std::size_t count = 0;
  const auto lock = locked<ReadLock>(mutex_);
  const std::span<const std::uint64_t> words = small_;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto later = static_cast<std::size_t>(keys[std::min(i + 2 * ahead, keys.size() - 1)]);
    if (later / 64 < words.size()) __builtin_prefetch(&words[later / 64]);
    const Key key = keys[i];
    if (key < 0) continue;
    const auto word = static_cast<std::size_t>(key) / 64;
    fresh[count] = key;
    count += word < words.size() ? ~words[word] >> (key % 64) & 1 : 1;
  }
  fresh.resize(count);
  return fresh;
}

const char* Numbering::likely_text(std::uint32_t hash) {
  if (hash % 2 == 0) return nullptr;
  const Slot& slot = probe(table_, hash, [&](const Slot& held) { return held.hash == hash; });
  return slot.key != 0 ? slot.text : nullptr;
}

Numbering::Slot& Numbering::slot_of(const Id& id, std::uint32_t hash) {
  return probe(table_, hash, [&](const Slot& slot) {
    if (slot.hash != hash) return false;
    if (id.value >= 0) return slot.value == id.value;
    return std::strncmp(slot.text, id.text.data(), id.text.size()) == 0 &&
           slot.text[id.text.size()] == '\0';
  });
}

std::string_view Numbering::store(std::string_view id) {
  if (ids_.size() >= std::size_t{max_vertices}) {
    throw FileError(fmt::format("the graph has more than {} vertices", max_vertices));
  }
  if (storage_.empty() || storage_.back().capacity() - storage_.back().size() <= id.size()) {
    const std::size_t last = storage_.empty() ? 2048 : storage_.back().capacity();
    storage_.emplace_back().reserve(2 * last + id.size());
  }
  Array<char>& block = storage_.back();
  block.resize(block.size() + id.size() + 1);
  char* copy = &block.back() - id.size();
  copy[id.copy(copy, id.size())] = '\0';
  return ids_.emplace_back(copy, id.size());
}

Numbering::Key Numbering::insert(const Id& id, std::uint32_t hash) {
  Slot& slot = slot_of(id, hash);
  if (slot.key != 0) return slot.key;
  const Key key = ~static_cast<Key>(ids_.size());
  slot.hash = hash;
  slot.key = key;
  if (id.value < 0) {
    slot.text = store(id.text).data();
  } else {
    slot.value = id.value;
    store(fmt::format_int(id.value).c_str());
  }
  if (2 * ids_.size() > table_.size()) grow_table();
  return key;
}

void Numbering::grow_table() {
  Array<Slot> larger;
  larger.reserve(2 * table_.size());
  detail::for_each_interruptibly(2 * table_.size(), [&](std::size_t) { larger.emplace_back(); });
  detail::for_each_interruptibly(table_.size(), [&](std::size_t i) {
    const Slot& slot = table_[i];
    if (slot.key != 0) probe(larger, slot.hash, [](const Slot&) { return false; }) = slot;
  });
  table_ = std::move(larger);
}

StringTable Numbering::rank_small_keys() {
  for (const std::uint64_t word : small_) {
    small_ranks_.push_back(static_cast<Vertex>(small_count_));
    small_count_ += static_cast<std::size_t>(std::popcount(word));
  }
  StringTable names;
  names.reserve(small_count_);
  for (std::size_t word = 0; word < small_.size(); ++word) {
    check_for_interruption(word);
    for (std::uint64_t bits = small_[word]; bits != 0; bits &= bits - 1) {
      const fmt::format_int id(word * 64 + static_cast<std::size_t>(std::countr_zero(bits)));
      names.push_back({id.data(), id.size()});
    }
  }
  return names;
}

VertexNames Numbering::finish() {
  StringTable small_names = rank_small_keys();
  if (ids_.empty() && small_count_ > 0) {
    const auto key = [&](Vertex v) { return Key(plain_integer(small_names[v]).value_or(0)); };
    const Vertex last = small_names.size() - 1;
    if (key(last) - key(0) == last) first_of_unbroken_ = key(0);
  }
  if (ids_.empty()) return {std::move(small_names), true};

  table_ = Array<Slot>();
  const bool numeric = std::ranges::all_of(ids_, is_integer);
  for (Vertex v = 0; v < small_names.size(); ++v) {
    check_for_interruption(v);
    store(small_names[v]);
  }
  StringTable names;
  std::size_t bytes = 0;
  for (const Array<char>& block : storage_) bytes += block.size();
  names.reserve(ids_.size(), bytes);
  numbers_.resize(ids_.size());
  const Array<Ranked> order = sort_ids(ids_, numeric);
  for (std::size_t i = 0; i < order.size(); ++i) {
    check_for_interruption(i);
    if (i + 2 * ahead < order.size()) {
      __builtin_prefetch(&ids_[order[i + 2 * ahead].index]);
      __builtin_prefetch(ids_[order[i + ahead].index].data());
    }
    numbers_[order[i].index] = names.size();
    names.push_back(ids_[order[i].index]);
  }
  return {std::move(names), numeric};
}

}  // namespace cycle_enum::io
