// Tells whether a stored histogram is a graph's own, without a count.
#pragma once

#include <cycle_enum/io/edge_list.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// The sum of a hash of each event's names and time. So it can follow a changing graph, and depends
/// neither on the events' order, nor on the vertices' numbers or the times' decimal places.
class Fingerprint {
 public:
  /// `names` must outlive it, and may grow. Null `times` leaves them out.
  Fingerprint(const VertexNames& names, const TimeFormat* times);

  void insert(const Event& event) { sum_ += hash(event); }
  void erase(const Event& event) { sum_ -= hash(event); }

  /// Sixteen hex digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t hash(const Event& event);

  const VertexNames* names_;
  std::vector<std::uint64_t> name_hashes_;
  /// Turns a time into steps of the finest size that any file can have. Zero without times.
  WideInt time_scale_;
  std::uint64_t sum_ = 0;
};

/// Of every row of `list`, repeats too.
std::string fingerprint(const EdgeList& list);

}  // namespace cycle_enum::io
