#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/time/history.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <algorithm>
#include <limits>

namespace cycle_enum::io {
namespace {

constexpr std::size_t most_samples = 1 << 18;
/// Fewer take no memory to speak of, and shares by start are better balanced.
constexpr std::int64_t fewest_events = 100'000;

constexpr Time earliest = std::numeric_limits<Time>::min();
constexpr Time latest = std::numeric_limits<Time>::max();

}  // namespace

History::History(const std::string& path, const ReadOptions& options,
                 std::span<const std::string> wanted) {
  read_in_pieces(path, options, [&](const EdgeList& piece) { add(piece, wanted); });
  std::ranges::sort(sample_);
}

void History::add(const EdgeList& piece, std::span<const std::string> wanted) {
  legend_.time_format.refine(piece.time_format.places, sample_);
  legend_.time_format = piece.time_format;
  hash_ = scramble(hash_ + std::hash<std::string>()(fingerprint(piece, Ties::row_order)));
  for (const Time time : piece.times) {
    if (events_++ % stride_ != 0) continue;
    sample_.push_back(time);
    if (sample_.size() < most_samples) continue;
    for (std::size_t i = 0; i < most_samples / 2; ++i) sample_[i] = sample_[2 * i];
    sample_.resize(most_samples / 2);
    stride_ *= 2;
  }
  for (const std::string& id : wanted) {
    if (piece.names.find(id)) ids_.insert(id);
  }
  // One id that is no integer changes how all sort, and so how times tie.
  for (Vertex v = 0; !has_text_id_ && !piece.names.numeric(); ++v) {
    has_text_id_ = !is_integer(piece.names[v]);
    if (has_text_id_) ids_.emplace(piece.names[v]);
  }
}

TimeSlice History::cut(Shard shard, Duration window) const {
  const auto last_start_of = [&](std::size_t index) {
    return sample_[(index + 1) * (sample_.size() - 1) / shard.count];
  };
  TimeSlice slice{legend_.time_format.places, earliest, latest, latest};
  if (shard.index > 0) slice.first = last_start_of(shard.index - 1) + 1;
  if (shard.index + 1 < shard.count) slice.last_start = last_start_of(shard.index);
  slice.last = static_cast<Time>(std::min<WideInt>(WideInt{slice.last_start} + window, latest));
  return slice;
}

std::optional<TimeSlice> History::slice(Shard shard, Duration window) const {
  if (events_ < fewest_events || sample_.back() == latest) return std::nullopt;
  for (int index = 0; index < shard.count; ++index) {
    const TimeSlice other = cut({index, shard.count}, window);
    const auto rows = std::ranges::upper_bound(sample_, other.last) -
                      std::ranges::lower_bound(sample_, other.first);
    // The window after a slice is searched three times: twice here, and once by its owner.
    if (2 * rows * shard.count > 3 * std::ssize(sample_)) return std::nullopt;
  }
  TimeSlice own = cut(shard, window);
  own.ids.assign(ids_.begin(), ids_.end());
  return own;
}

}  // namespace cycle_enum::io
