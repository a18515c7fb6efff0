// Owns the memory of an Outlet, and carries what kernels put there to the sink.
#pragma once

#include <cycle_enum/kernels/plan/sizes.hpp>
#include <cycle_enum/kernels/sinks/outlet.hpp>
#include <cycle_enum/parallel/buffer.hpp>

namespace cycle_enum::detail {

/// Lists where the records of the chunks begin.
template <class Exec>
struct FindRecords {
  using value_type = Index;
  Chunks<Exec> chunks;
  bool timed;

  KOKKOS_FUNCTION void operator()(std::int64_t chunk, Index& records, bool final) const {
    if (!chunks.begins_records[chunk]) return;
    for (auto at = static_cast<Index>(chunk * chunks.chunk_words);; ++records) {
      const int length = Cycle(&chunks.words[at]).length();
      if (length == 0) return;
      if (final) chunks.positions[records] = at;
      at += Cycle::size_for(length, timed);
    }
  }
};

template <class Exec>
class Collector {
 public:
  Collector(const Exec& exec, const Settings& settings) : exec_(exec), settings_(settings) {}

  void connect(const Task& task, Sink<Exec>& sink) {
    task_ = task;
    outlet_ = {};
    sink_ = &sink;
    usage_ = {};
  }
  void add(int length, Count cycles) { sink_->add(length, cycles); }

  /// An empty outlet for paths of up to `most_hops`, which so many teams fill.
  Outlet<Exec> open(int teams, Index most_hops) {
    outlet_ = {};
    if (sink_->detail() <= Detail::credits) {
      // On the host each team has its own stripe.
      const int stripes = by_machine<Exec>(int(Kokkos::bit_ceil(unsigned(teams))), 128);
      outlet_.bins = memory_.template carve<Bins<Exec>>(exec_, stripes, most_hops);
      zero_fill(exec_, memory_.data(), bytes_of<Bins<Exec>>(stripes, most_hops));
      return outlet_;
    }
    const Index longest = Cycle::size_for(most_hops + 1, task_.is_timed());
    const Index words = std::max(batch_words<Exec>(settings_, teams), longest);
    outlet_.chunks =
        memory_.template carve<Chunks<Exec>>(exec_, words / Chunks<Exec>::chunk_words + 1);
    // Batches begin small, since a sink may want only a few cycles. A GPU fills a large one as
    // soon.
    open_chunks(by_machine<Exec>(teams * (longest / Chunks<Exec>::chunk_words + 1), infinite));
    return outlet_;
  }

  /// Call it after each launch. False if the sink has had enough.
  bool flush() {
    const Chunks<Exec>& chunks = outlet_.chunks;
    if (chunks.count == 0) return true;
    const auto used = std::min(download(exec_, chunks.usage.data()).claimed, usage_.open);
    if (used == 0) return true;
    Index records = 0;
    Kokkos::parallel_scan("cycle_enum::find_records", indices_below(exec_, used),
                          FindRecords<Exec>{chunks, task_.is_timed()}, records);
    open_chunks(4 * used);
    return sink_->take(
        {chunks.positions.data(), records, chunks.words.data(), Index(used) * chunks.chunk_words});
  }

  /// Call it after the last one.
  void close() {
    const Bins<Exec>& bins = outlet_.bins;
    if (!bins.is_open() || sink_->detail() != Detail::totals) return;
    Kokkos::parallel_for("cycle_enum::fold_bins", indices_below(exec_, bins.stripes.size()),
                         FoldStripes<Exec>{bins});
    std::vector<Tally> totals(bins.totals.size());
    download(exec_, bins.totals.data(), totals.data(), totals.size());
    for (auto hops = task_.min_hops; hops < std::ssize(totals); ++hops)
      add(hops + task_.start_hops, totals[hops].exact());
  }

 private:
  void open_chunks(std::int64_t least) {
    usage_.open = std::min<std::int64_t>(std::max(usage_.open, least), outlet_.chunks.count);
    upload(exec_, &usage_, outlet_.chunks.usage.data(), 1);
  }

  Exec exec_;
  Settings settings_;
  Task task_;
  Sink<Exec>* sink_ = nullptr;
  Buffer<std::byte, Exec> memory_{"cycle_enum::outlet"};
  Outlet<Exec> outlet_;
  typename Chunks<Exec>::Usage usage_ = {};
};

}  // namespace cycle_enum::detail
