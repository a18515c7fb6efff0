// The cycles are listed a band of lengths at a time. A band is held back, sorted and handed on. One
// that turns out to hold too many cycles is given up for its shorter half, and a band of one length
// need not be held back at all unless it is to be sorted.
#include <cycle_enum/common/shortest_first.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/system/host.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

/// Records that are held back.
class Band {
 public:
  explicit Band(bool timed) : timed_(timed) {}

  [[nodiscard]] std::size_t size() const { return begins_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return words_.capacity() * sizeof(Index) + begins_.capacity() * sizeof(std::size_t);
  }
  /// Its length comes first, so records compare as their cycles should.
  [[nodiscard]] std::span<const Index> operator[](std::size_t i) const {
    return record_at(&words_[begins_[i]]);
  }

  void add(HostCycles cycles) {
    for (const Index position : cycles.positions) add(record_at(&cycles.words[position]));
  }

  /// Keeps so many of the first cycles, in order.
  void keep_first(std::uint64_t count) {
    const auto precedes = [&](std::size_t a, std::size_t b) {
      return std::ranges::lexicographical_compare(record_at(&words_[a]), record_at(&words_[b]));
    };
    if (count < size()) {
      std::ranges::nth_element(begins_, begins_.begin() + std::ptrdiff_t(count), precedes);
      Band kept(timed_);
      for (std::size_t i = 0; i < count; ++i) kept.add((*this)[i]);
      *this = std::move(kept);
    }
    std::ranges::sort(begins_, precedes);
  }

 private:
  [[nodiscard]] std::span<const Index> record_at(const Index* words) const {
    return {words, std::size_t(Cycle::size_for(Cycle(words).length(), timed_))};
  }
  void add(std::span<const Index> record) {
    begins_.push_back(words_.size());
    words_.insert(words_.end(), record.begin(), record.end());
  }

  bool timed_;
  std::vector<Index> words_;
  std::vector<std::size_t> begins_;
};

class ShortestFirst {
 public:
  ShortestFirst(const Query& query, const HostListing& list, const HostConsumer& consume)
      : query_(query),
        list_(list),
        consume_(consume),
        relay_(query),
        left_(query.limit),
        memory_((query.memory_limit > 0 ? query.memory_limit : available_host_memory()) / 4) {}

  bool run(Vertex vertex_count, const NextLength& next_length) {
    ceiling_ = std::min(query_.max_length, vertex_count);
    bool goes_on = true;
    for (int shortest = query_.min_length; goes_on && left_ > 0 && shortest <= ceiling_;) {
      int longest = usual_end_of_band(shortest);
      goes_on = longest == shortest && !query_.sorted ? stream(shortest) : hold(shortest, longest);
      shortest = next_length(longest + 1);
      if (shortest > longest + 1) origin_ = shortest;
    }
    relay_.explain();
    return goes_on;
  }

 private:
  /// Each length costs several times the one before, until a search reaches the whole graph. So the
  /// bands are single lengths at first, and later grow ever faster: 12 to 16, 32 to 57, 58 to 139.
  [[nodiscard]] int usual_end_of_band(int shortest) const {
    const std::int64_t sixth = (shortest - origin_) / 6;
    return query_.limit == no_limit
               ? ceiling_
               : int(std::min<std::int64_t>(shortest + sixth * sixth, ceiling_));
  }

  bool list(int shortest, int longest, const HostConsumer& consume) {
    Query band = relay_.part(longest == ceiling_ ? 1 : 0);
    band.min_length = shortest;
    band.max_length = longest;
    band.limit = no_limit;
    band.sorted = false;
    return list_(band, consume);
  }

  bool stream(int length) {
    bool wants_more = true;
    const bool is_whole = list(length, length, [&](HostCycles cycles) {
      cycles.positions = cycles.positions.first(std::min(cycles.positions.size(), left_));
      left_ -= cycles.positions.size();
      wants_more = consume_(cycles);
      return wants_more && left_ > 0;
    });
    return wants_more && (is_whole || left_ == 0);
  }

  /// May lower `longest`.
  bool hold(int shortest, int& longest) {
    // So much is listed sooner than a search is begun again.
    constexpr std::size_t few_bytes = 1 << 22;
    for (;; longest = shortest + (std::min(longest, ceiling_) - shortest) / 2) {
      if (longest == shortest && !query_.sorted) return stream(shortest);
      Band band(query_.mode != Mode::simple);
      const bool is_whole = list(shortest, longest, [&](HostCycles cycles) {
        band.add(cycles);
        const bool has_plenty = band.size() / 2 >= left_ && band.bytes() > few_bytes;
        if (has_plenty) {
          band.keep_first(left_);
          ceiling_ = Cycle(band[left_ - 1].data()).length();
        }
        return shortest == longest || (!has_plenty && band.bytes() <= memory_);
      });
      if (relay_.is_cancelled()) return false;
      if (is_whole) return hand_on(band);
    }
  }

  bool hand_on(Band& band) {
    band.keep_first(left_);
    left_ -= band.size();
    Batcher batcher(consume_);
    for (std::size_t i = 0; i < band.size(); ++i) {
      if (!batcher.add(band[i])) return false;
    }
    return batcher.flush();
  }

  const Query& query_;
  const HostListing& list_;
  const HostConsumer& consume_;
  Relay relay_;
  std::uint64_t left_;
  std::size_t memory_;
  /// No longer cycle is needed.
  int ceiling_ = 0;
  /// The bands begin to grow anew after lengths that were skipped.
  int origin_ = 0;
};

}  // namespace

bool list_shortest_first(const Query& query, Vertex vertex_count, const HostListing& list,
                         const HostConsumer& consume, const NextLength& next_length) {
  return ShortestFirst(query, list, consume).run(vertex_count, next_length);
}

}  // namespace cycle_enum::detail
