// Cuts a long history into slices of time, so that each share of a search needs only its own.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/query.hpp>

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// What one pass over a file learns in little memory. It is the same for every share.
class History {
 public:
  /// Notes which of the `wanted` ids occur.
  History(const std::string& path, const ReadOptions& options, std::span<const std::string> wanted);

  /// Its rows' format, without names.
  [[nodiscard]] const Legend& legend() const { return legend_; }
  /// Differs between files with other rows.
  [[nodiscard]] std::size_t hash() const { return hash_; }

  /// The shares have about as many rows each, and one window more. Nothing, for any share, unless
  /// that saves all of them much.
  [[nodiscard]] std::optional<TimeSlice> slice(Shard shard, Duration window) const;

 private:
  void add(const EdgeList& piece, std::span<const std::string> wanted);
  [[nodiscard]] TimeSlice cut(Shard shard, Duration window) const;

  Legend legend_;
  std::size_t hash_ = 0;
  std::int64_t events_ = 0;
  /// The time of every `stride_`-th event. Sorted in the end.
  std::vector<Time> sample_;
  std::int64_t stride_ = 1;
  std::set<std::string> ids_;
  bool has_text_id_ = false;
};

}  // namespace cycle_enum::io
