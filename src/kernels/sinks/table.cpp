#include <cycle_enum/kernels/sinks/table.hpp>

#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

namespace cycle_enum::detail {
namespace {

template <class Exec>
struct CreditRecords {
  Credits credits;
  Records<Exec> records;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto cycle = records[static_cast<Index>(i)];
    for (int hop = 0; hop < cycle.length(); ++hop) {
      if (!credits.takes(hop + 1 == cycle.length())) continue;
      credits.add(cycle.vertex(hop), cycle.next_vertex(hop), cycle.event(hop), cycle.length(), 1);
    }
  }
};

struct IsUsed {
  const Count* counts;
  KOKKOS_FUNCTION bool operator()(std::int64_t slot) const { return counts[slot] != 0; }
};

struct UsedSlot {
  std::uint64_t cell;
  Index slot;
};

struct ByCell {
  KOKKOS_FUNCTION std::uint64_t operator()(const UsedSlot& used) const { return used.cell; }
};

struct ReadKeys {
  const std::uint64_t* keys;
  const Index* slots;
  UsedSlot* used;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    used[i] = {keys[slots[i]] - 1, slots[i]};
  }
};

/// From the slots of a table that has all cells, or from those of a hash table once they are
/// sorted.
struct ReadCells {
  Credits credits;
  const Index* slots;
  const UsedSlot* sorted;
  Cell* cells;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const UsedSlot used =
        sorted != nullptr ? sorted[i] : UsedSlot{std::uint64_t(slots[i]), slots[i]};
    cells[i] = {Index(used.cell / credits.width),
                credits.columns.lengths[used.cell % credits.width], credits.counts[used.slot]};
  }
};

}  // namespace

template <class Exec>
TableSink<Exec>::TableSink(const Exec& exec, const GraphOn<Exec>& whole, const Origins& origins,
                           Credit credit, const Histogram& histogram, bool listed)
    : exec_(exec),
      listed_(listed),
      indices_(index_count(whole, credit)),
      credits_{credit,
               {},
               Index(histogram.by_length.size()),
               origins,
               EdgeLists(whole),
               whole.timeline().rows.data()} {
  std::vector<Index> lengths;
  double most_used = 0;
  for (const auto& [length, cycles] : histogram.by_length) {
    shorter_.resize(length + std::size_t{1}, Index(lengths.size()));
    lengths.push_back(length);
    most_used += std::min<double>(indices_, double(cycles) * (credits_.takes(false) ? length : 1));
  }
  shorter_.push_back(credits_.width);
  const int longest = lengths.back();
  lengths.insert(lengths.end(), shorter_.begin(), shorter_.end());
  const Index* uploaded = columns_.upload(exec, lengths.data(), lengths.size());
  exec.fence("cycle_enum::credits");
  credits_.columns = {uploaded, uploaded + credits_.width, longest, shorter_.data()};

  // A hash table has two slots for each cell in use, and must be sorted.
  const double all = double(indices_) * credits_.width;
  const bool is_hashed = 6 * most_used < all;
  const double slots = is_hashed ? 2 * most_used : all;
  if (slots > infinite) throw std::bad_alloc();
  credits_.slots = Index(slots);
  const std::size_t bytes =
      credits_.slots * (sizeof(Count) + (is_hashed ? sizeof(std::uint64_t) : 0));
  zero_fill(exec, memory_.reserve(exec, bytes), bytes);
  credits_.counts = reinterpret_cast<Count*>(memory_.data());
  if (is_hashed) credits_.keys = reinterpret_cast<std::uint64_t*>(credits_.counts + credits_.slots);
}

template <class Exec>
bool TableSink<Exec>::take(const Records<Exec>& records) {
  Kokkos::parallel_for("cycle_enum::credit_records", indices_below(exec_, records.count),
                       CreditRecords<Exec>{credits_, records});
  return true;
}

template <class Exec>
ArrayOn<Exec, Cell> TableSink<Exec>::cells() const {
  constexpr const char* label = "cycle_enum::cells";
  const auto slots = positions_where(exec_, label, credits_.slots, IsUsed{credits_.counts});
  const auto all = indices_below(exec_, slots.size());
  ArrayOn<Exec, UsedSlot> sorted;
  if (credits_.keys != nullptr) {
    sorted = uninitialized_array<UsedSlot>(exec_, label, slots.size());
    auto spare = uninitialized_array<UsedSlot>(exec_, label, slots.size());
    Kokkos::parallel_for(label, all, ReadKeys{credits_.keys, slots.data(), sorted.data()});
    radix_sort(exec_, sorted, spare, bits_for(std::int64_t{indices_} * credits_.width), ByCell{});
  }
  const auto cells = uninitialized_array<Cell>(exec_, label, slots.size());
  Kokkos::parallel_for(label, all, ReadCells{credits_, slots.data(), sorted.data(), cells.data()});
  exec_.fence(label);
  return cells;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class TableSink<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
