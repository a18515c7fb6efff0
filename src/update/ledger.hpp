// Every row of a changing graph, with what a store has no room for: amounts, kinds and the order of
// arrival. Only an updater that needs one of these, or has a row filter, keeps a ledger.
//
// The store then holds just the rows that the query chooses. Under `same_kind` it has a vertex for
// each pair of a vertex and a kind, so no kernel of an update knows of filters.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/update/store_view.hpp>

#include <cstdint>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace cycle_enum::detail {

/// An event between the store's vertices, in one Version.
struct StoredRow : Event {
  /// The staged batch deletes or inserts it.
  bool is_changed;
};

/// Whether the rows that take part are not all rows.
inline bool filters_rows(const Query& query) {
  return query.min_amount > 0 || !query.exclude.empty() || query.same_kind;
}

/// Whether the ends and times of those rows do not tell their cycles.
inline bool reads_ledger(const Query& query) {
  return query.amount_ratio || query.ties == Ties::row_order;
}

inline bool has_amount_or_kind(const Event& event) { return event.amount != 0 || event.kind != 0; }

class Ledger {
 public:
  /// `rows` are in their order, and have no self-loop.
  Ledger(Vertex vertex_count, std::span<const Event> rows, const Query& query);

  /// Returns what the batch is to the store, and holds every Version until `settle`. Throws as
  /// EdgeStore::stage does, after which it must be settled too.
  Changes stage(const Changes& changes);
  void settle(Version version);

  /// All rows, as Updater::events() has them.
  [[nodiscard]] std::vector<Event> events() const;
  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }

  /// The store's rows, in their order: all, or those of some of its events.
  [[nodiscard]] std::vector<StoredRow> stored_rows(Version version) const;
  [[nodiscard]] std::vector<StoredRow> stored_rows(std::span<const Change> events,
                                                   Version version) const;
  [[nodiscard]] Vertex stored_vertex_count() const;
  /// From the store's numbers back to the graph's.
  [[nodiscard]] Vertex original(Vertex stored) const {
    return same_kind_ ? layers_[stored].vertex : stored;
  }
  [[nodiscard]] Event original(Event stored) const;

 private:
  static constexpr Index none = -1;

  enum class Fate : std::uint8_t { stays, leaves, arrives, gone };

  struct Entry {
    Event event;
    /// Its ends in the store, unless it is left out.
    Vertex tail = none;
    Vertex head = none;
    /// The entry before it in its bucket.
    Index older = none;
    Fate fate = Fate::stays;

    [[nodiscard]] bool is_stored_in(Version version) const;
    [[nodiscard]] StoredRow stored() const;
  };

  struct Layer {
    Vertex vertex;
    Index kind;

    [[nodiscard]] std::uint64_t key() const {
      return std::uint64_t(vertex) << 32U | std::uint64_t(kind);
    }
  };

  [[nodiscard]] Event without_unread_time(Event event) const;
  [[nodiscard]] std::size_t bucket_of(const Event& event) const;
  /// Visits the places of the entries with the event's ends and time, the newest first.
  template <class Visit>
  void for_each_like(const Event& event, const Visit& visit) const;
  void link_the_rest();
  /// Drops the entries that are gone, and makes buckets for twice as many as are left.
  void rebuild();
  Vertex stored_vertex(Layer layer);
  void append(const Event& event, Fate fate);
  /// Returns false if there is nothing to take.
  bool take(const Event& deletion, std::vector<Event>& from_store);

  bool timed_;
  double min_amount_;
  std::unordered_set<Vertex> excluded_;
  bool same_kind_;

  std::vector<Entry> entries_;
  /// The newest entry of each bucket. Their number is a power of two.
  std::vector<Index> buckets_;
  /// The entries that are in them: all, unless an interruption came in between.
  std::size_t linked_ = 0;
  std::vector<Index> leaving_;
  std::size_t gone_ = 0;
  Vertex vertex_count_;
  /// Under `same_kind`: the store's vertices, and their numbers.
  std::vector<Layer> layers_;
  std::unordered_map<std::uint64_t, Vertex> layer_numbers_;

  /// The sizes before the staged batch.
  struct {
    std::size_t entries = 0;
    std::size_t layers = 0;
    Vertex vertices = 0;
  } settled_;
};

}  // namespace cycle_enum::detail
