// Tells whether a stored histogram is a graph's own, without a count.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/query.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// The sum of a hash of each event's text. So it can follow a changing graph, and depends neither
/// on the events' order, nor on the vertices' numbers or the times' decimal places. Only where rows
/// order the ties is it a chain instead, to which events can be added but from which none can go.
class Fingerprint {
 public:
  /// `legend` must outlive it, and its names may grow.
  Fingerprint(const Legend& legend, bool with_times, Ties ties = Ties::strict);

  void insert(const Event& event);
  [[nodiscard]] bool can_erase() const { return !is_chain_; }
  void erase(const Event& event) { sum_for(event) -= hash(event); }
  std::uint64_t hash(const Event& event);

  /// Sixteen hex digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t& sum_for(const Event& event) {
    return event.source == event.target ? loops_ : sum_;
  }

  const Legend* legend_;
  std::vector<std::uint64_t> name_hashes_;
  std::vector<std::uint64_t> kind_hashes_;
  /// Turns a time into steps of the finest size that any file can have. Zero without times.
  WideInt time_scale_;
  bool is_chain_;
  std::uint64_t sum_ = 0;
  /// Self-loops follow nothing, so they are in no chain.
  std::uint64_t loops_ = 0;
};

/// Of every row of `list`, repeats too.
std::string fingerprint(const EdgeList& list, Ties ties = Ties::strict);

}  // namespace cycle_enum::io
