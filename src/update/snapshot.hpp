// Counts and lists one Version of a store, or of some of its events, as a graph of its own.
#pragma once

#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/update.hpp>
#include <cycle_enum/update/by_time.hpp>
#include <cycle_enum/update/edge_store.hpp>
#include <cycle_enum/update/ledger.hpp>
#include <cycle_enum/watch/excerpt_graph.hpp>
#include <cycle_enum/watch/sieve.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace cycle_enum::detail {

/// A sink that calls `visit(Cycle)` on the host.
template <class Exec, class Visit>
ListingSink<Exec> visiting_on_host(const Exec& exec, Visit visit) {
  return ListingSink<Exec>([&exec, visit](const auto& batch) {
    const std::vector<Index> words = to_host(exec, batch.words);
    for (const Index position : to_host(exec, batch.positions)) visit(Cycle(&words[position]));
    return true;
  });
}

template <class Exec>
class Snapshots {
 public:
  Snapshots(const Exec& exec, Engine<Exec>& engine, Mode mode, VertexOrder sorts_before)
      : exec_(exec), engine_(engine), mode_(mode), sorts_before_(std::move(sorts_before)) {}

  /// The whole graph.
  Histogram count(const EdgeStore<Exec>& store, Version version, const Query& query) {
    const Vertex vertices = store.vertex_count();
    const auto [sources, targets, times] = store.events(version, ranks(vertices));
    const auto graph = mode_ == Mode::simple
                           ? graph_from_edges(exec_, vertices, sources, targets)
                           : graph_from_events(exec_, vertices, sources, targets, times);
    return count(graph, query);
  }

  Histogram count(std::span<const StoredRow> rows, const Query& query) {
    if (rows.empty()) return {};
    return count(graph_of(rows), query);
  }

  /// The cycles that these timed rows have, and would not have without the changed ones.
  Histogram count_changed(std::vector<StoredRow> rows, const Query& query) {
    const std::vector<Part> parts = parts_in_changed_cycles(rows, query);
    Histogram with = count_parts(rows, parts, query, /*with_changed=*/true);
    if (!with.complete || with.by_length.empty()) return with;
    const Histogram without = count_parts(rows, parts, query, /*with_changed=*/false);
    return {excess(with, without).by_length, without.complete};
  }

  /// Lists the cycles of these timed rows that the insertions create.
  void list_created(std::span<const StoredRow> unsorted, const Query& query,
                    const CreatedCycle& on_created) {
    const auto graph = graph_of(unsorted);
    std::vector<StoredRow> rows;
    for (const Index row : to_host(exec_, graph.timeline().rows)) rows.push_back(unsorted[row]);
    // By event: in time-window mode, the next old event on its edge, which may serve in its place.
    std::vector<const Event*> stand_in(rows.size());
    std::map<std::pair<Vertex, Vertex>, const Event*> next_old;
    for (auto i = std::ssize(rows) - 1; i >= 0 && mode_ == Mode::time_window; --i) {
      const Event*& next = next_old[{rows[i].source, rows[i].target}];
      stand_in[i] = next = rows[i].is_changed ? next : &rows[i];
    }
    std::vector<Event> hops;
    auto sink = visiting_on_host(exec_, [&](const Cycle& cycle) {
      hops.clear();
      bool created = false;
      for (int hop = 0; hop < cycle.length(); ++hop) {
        const StoredRow& row = rows[cycle.event(hop)];
        hops.push_back(row);
        const Event* other = hop > 0 ? stand_in[cycle.event(hop)] : nullptr;
        const bool served =
            other != nullptr && Duration(other->time) - Duration(hops[0].time) <= query.window;
        created = created || (row.is_changed && !served);
      }
      if (created) on_created(hops);
    });
    Inquiry<Exec>(exec_, engine_, graph, query).list(sink);
  }

  /// The numbers from `vertex_count` on may come back as other vertices.
  void forget_from(Vertex vertex_count) {
    if (std::ssize(in_order_) <= vertex_count) return;
    std::erase_if(in_order_, [&](Vertex vertex) { return vertex >= vertex_count; });
  }

 private:
  void spend_on_building(std::size_t arcs) {
    engine_.meter.effort += Pace<Exec>::graph;
    engine_.meter.spend_on_all(exec_, arcs, Pace<Exec>::sorted_arc);
  }

  Histogram count(const GraphOn<Exec>& graph, const Query& query) {
    spend_on_building(graph.edge_count() + std::size_t(graph.event_count()));
    return Inquiry<Exec>(exec_, engine_, graph, query).count();
  }

  /// In temporal mode it puts the rows in the order of time, and sifts them as a watch does.
  std::vector<Part> parts_in_changed_cycles(std::vector<StoredRow>& rows, const Query& query) {
    // Each takes a pass over all rows, and together they would leave little out.
    constexpr std::ptrdiff_t most_pivots = 64;
    const auto changed =
        std::count_if(rows.begin(), rows.end(), std::mem_fn(&StoredRow::is_changed));
    const bool sifts = mode_ == Mode::temporal && changed <= most_pivots;
    std::vector<Part> parts(rows.size(), sifts || changed == 0 ? Part::none : Part::start);
    if (mode_ != Mode::temporal) return parts;
    rows = by_time(rows);
    if (!sifts) return parts;
    const Excerpt all = excerpt_of(rows);
    Sieve sieve(query);
    for (Index pivot = 0; pivot < std::ssize(rows); ++pivot) {
      if (!rows[pivot].is_changed) continue;
      const std::span<const Part> more = sieve.parts_around(all.events, pivot, all.vertex_count);
      for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = std::max(parts[i], more[i]);
    }
    return parts;
  }

  Histogram count_parts(std::span<const StoredRow> rows, std::span<const Part> parts,
                        const Query& query, bool with_changed) {
    std::vector<StoredRow> taken;
    std::vector<Index> starts;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (parts[i] == Part::none || (rows[i].is_changed && !with_changed)) continue;
      if (parts[i] == Part::start) starts.push_back(static_cast<Index>(taken.size()));
      taken.push_back(rows[i]);
    }
    if (starts.empty() || std::ssize(taken) < query.min_length) return {};
    if (mode_ != Mode::temporal) return count(taken, query);
    Excerpt excerpt = excerpt_of(taken);
    excerpt.starts = std::move(starts);
    excerpt_graph_.load(excerpt);
    spend_on_building(2 * taken.size());
    return excerpt_graph_.ask(query, [](auto& inquiry) { return inquiry.count(); });
  }

  /// Each vertex's place in the order of the tie rule, or null where its number serves.
  const Vertex* ranks(Vertex vertex_count) {
    if (mode_ != Mode::time_window || !sorts_before_) return nullptr;
    const auto known = static_cast<Vertex>(in_order_.size());
    in_order_.resize(vertex_count);
    const auto added = in_order_.begin() + known;
    std::iota(added, in_order_.end(), known);
    std::sort(added, in_order_.end(), sorts_before_);
    std::inplace_merge(in_order_.begin(), added, in_order_.end(), sorts_before_);
    std::vector<Vertex> ranks(vertex_count);
    for (Vertex rank = 0; rank < vertex_count; ++rank) ranks[in_order_[rank]] = rank;
    ranks_.upload(exec_, ranks.data(), ranks.size());
    exec_.fence("cycle_enum::update::ranks");
    return ranks_.data();
  }

  GraphOn<Exec> graph_of(std::span<const StoredRow> rows) {
    const Excerpt excerpt = excerpt_of(rows);
    return graph_from_events(exec_, excerpt.vertex_count, std::span<const Event>(excerpt.events));
  }

  /// Numbers only the vertices that occur, in the order of the tie rule where that counts.
  Excerpt excerpt_of(std::span<const StoredRow> rows) {
    std::vector<Vertex> vertices;
    for (const Event& event : rows) {
      for (const Vertex vertex : {event.source, event.target}) {
        if (std::ssize(number_) <= vertex) number_.resize(vertex + 1, -1);
        if (std::exchange(number_[vertex], 0) < 0) vertices.push_back(vertex);
      }
    }
    if (mode_ == Mode::time_window) {
      std::sort(vertices.begin(), vertices.end(),
                sorts_before_ ? sorts_before_ : std::less<Vertex>());
    }
    const auto count = static_cast<Vertex>(vertices.size());
    for (Vertex i = 0; i < count; ++i) number_[vertices[i]] = i;
    std::vector<Event> renumbered(rows.size());
    std::transform(rows.begin(), rows.end(), renumbered.begin(), [&](const Event& event) {
      return Event{number_[event.source], number_[event.target], event.time, event.amount};
    });
    for (const Vertex vertex : vertices) number_[vertex] = -1;
    return {count, std::move(renumbered)};
  }

  Exec exec_;
  Engine<Exec>& engine_;
  ExcerptGraph<Exec> excerpt_graph_{exec_, engine_};
  Mode mode_;
  VertexOrder sorts_before_;
  /// By vertex; -1 between calls.
  std::vector<Vertex> number_;
  std::vector<Vertex> in_order_;
  Buffer<Vertex, Exec> ranks_{"cycle_enum::update::ranks"};
};

}  // namespace cycle_enum::detail
