// The words that stand for a listed cycle. Free of Kokkos, so that plain code can use them too.
#pragma once

#include <cycle_enum/types.hpp>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define CYCLE_ENUM_ANYWHERE __host__ __device__
#else
#define CYCLE_ENUM_ANYWHERE
#endif

namespace cycle_enum {

/// A record is a cycle's length, its vertices and, in the timed modes, its events. Hop i leads from
/// vertex(i) to the next vertex. A simple cycle begins at its lowest vertex, a timed one with its
/// start event.
template <class Word>
class CycleRecord {
 public:
  CYCLE_ENUM_ANYWHERE explicit CycleRecord(Word* words) : words_(words) {}

  /// The number of words in a record.
  CYCLE_ENUM_ANYWHERE static Index size_for(int length, bool timed) {
    return 1 + (timed ? 2 : 1) * length;
  }

  /// Begins a record in `words`. The caller sets its hops.
  CYCLE_ENUM_ANYWHERE static CycleRecord begin(Word* words, int length) {
    words[0] = length;
    return CycleRecord(words);
  }
  CYCLE_ENUM_ANYWHERE void set_vertex(int i, Vertex vertex) const { words_[1 + i] = vertex; }
  CYCLE_ENUM_ANYWHERE void set_event(int i, Index event) const { words_[1 + length() + i] = event; }

  [[nodiscard]] CYCLE_ENUM_ANYWHERE int length() const { return words_[0]; }
  [[nodiscard]] CYCLE_ENUM_ANYWHERE Vertex vertex(int i) const { return words_[1 + i]; }
  /// Where hop i leads.
  [[nodiscard]] CYCLE_ENUM_ANYWHERE Vertex next_vertex(int i) const {
    return vertex(i + 1 < length() ? i + 1 : 0);
  }
  /// Of the two directions of a simple cycle, the one in which an undirected query lists it.
  [[nodiscard]] CYCLE_ENUM_ANYWHERE bool is_first_way_round() const {
    return next_vertex(0) <= vertex(length() - 1);
  }
  /// Timed modes only: hop i's event, as an index into the Views of graph.timeline(). A self-loop's
  /// is graph.event_count() plus its index in graph.loops().
  [[nodiscard]] CYCLE_ENUM_ANYWHERE Index event(int i) const { return words_[1 + length() + i]; }

 private:
  Word* words_;
};

/// One cycle, valid during the call that receives it.
using Cycle = CycleRecord<const Index>;

}  // namespace cycle_enum
