#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/records.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>

namespace cycle_enum::io {
namespace {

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

struct Ranked {
  std::uint64_t hint;
  std::size_t index;
};

std::vector<Ranked> sort_ids(std::span<const std::string_view> ids, bool numeric) {
  std::string_view prefix = ids[0];
  for (const std::string_view id : ids) {
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, id).in1};
  }
  std::vector<Ranked> order(ids.size());
  const auto less = [&](const Ranked& a, const Ranked& b) {
    return a.hint != b.hint ? a.hint < b.hint : name_less(ids[a.index], ids[b.index], numeric);
  };
  const std::size_t halves = ids.size() < 10'000 ? 1 : 2;
  const std::array<std::size_t, 3> bounds = {0, ids.size() / halves, ids.size()};
  const auto at = [&](std::size_t bound) { return order.begin() + std::ptrdiff_t(bounds[bound]); };
  parallel_for(halves, [&](std::size_t half) {
    for (std::size_t i = bounds[half]; i < bounds[half + 1]; ++i) {
      order[i] = {sort_hint(ids[i], numeric, prefix.size()), i};
    }
    std::sort(at(half), at(half + 1), less);
  });
  std::inplace_merge(at(0), at(1), at(2), less);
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
  // Lookups wait for memory, so each asks early for a later one's slot, and then for its text.
  constexpr std::size_t ahead = 12;
  std::vector<std::uint32_t> hashes(ids.size() + 2 * ahead);
  std::ranges::transform(ids, hashes.begin(), hash_of);
  const auto words = static_cast<std::size_t>(std::max(std::ranges::max(keys), 0)) / 64 + 1;

  const std::scoped_lock lock(mutex_);
  if (small_.size() < words) small_.resize(words);
  std::size_t next = 0;
  for (Key& key : keys) {
    if (key >= 0) {
      small_[static_cast<std::size_t>(key) / 64] |= std::uint64_t{1} << (key % 64);
      continue;
    }
    const std::size_t mask = table_.size() - 1;
    __builtin_prefetch(&table_[hashes[next + 2 * ahead] & mask]);
    if (hashes[next + ahead] % 2 != 0)
      prefetch_text(hashes[next + ahead], ids[next + ahead].text.size());
    key = look_up(ids[next], hashes[next]);
    ++next;
  }
  return keys;
}

void Numbering::prefetch_text(std::uint32_t hash, std::size_t size) const {
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  while (table_[at].key != 0 && table_[at].hash != hash) at = (at + 1) & mask;
  if (table_[at].key == 0) return;
  // Comparing reads a whole vector register's worth, which may reach into the next cache line.
  __builtin_prefetch(table_[at].text);
  __builtin_prefetch(table_[at].text + std::max<std::size_t>(size, 63));
}

std::string_view Numbering::store(std::string_view id) {
  if (ids_.size() >= std::size_t{max_vertices}) {
    throw FileError(fmt::format("the graph has more than {} vertices", max_vertices));
  }
  char* copy = static_cast<char*>(storage_.allocate(id.size() + 1, 1));
  copy[id.copy(copy, id.size())] = '\0';
  return ids_.emplace_back(copy, id.size());
}

Numbering::Key Numbering::look_up(const Id& id, std::uint32_t hash) {
  const auto holds_id = [&](const Slot& slot) {
    if (id.value >= 0) return slot.value == id.value;
    return std::strncmp(slot.text, id.text.data(), id.text.size()) == 0 &&
           slot.text[id.text.size()] == '\0';
  };
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  for (; table_[at].key != 0; at = (at + 1) & mask) {
    if (table_[at].hash == hash && holds_id(table_[at])) return table_[at].key;
  }
  const Key key = ~static_cast<Key>(ids_.size());
  Slot& slot = table_[at];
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
  std::vector<Slot> larger(2 * table_.size());
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : table_) {
    if (slot.key == 0) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].key != 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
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
    for (std::uint64_t bits = small_[word]; bits != 0; bits &= bits - 1) {
      const fmt::format_int id(word * 64 + static_cast<std::size_t>(std::countr_zero(bits)));
      names.push_back({id.data(), id.size()});
    }
  }
  return names;
}

VertexNames Numbering::finish() {
  StringTable small_names = rank_small_keys();
  if (ids_.empty()) return {std::move(small_names), true};

  table_ = std::vector<Slot>();
  const bool numeric = std::ranges::all_of(ids_, is_integer);
  for (Vertex v = 0; v < small_names.size(); ++v) store(small_names[v]);
  StringTable names;
  names.reserve(ids_.size());
  numbers_.resize(ids_.size());
  for (const Ranked& ranked : sort_ids(ids_, numeric)) {
    numbers_[ranked.index] = names.size();
    names.push_back(ids_[ranked.index]);
  }
  return {std::move(names), numeric};
}

}  // namespace cycle_enum::io
