#include <cycle_enum/reference/updater.hpp>

#include <cycle_enum/reference/reference.hpp>
#include <cycle_enum/reference/run.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

namespace cycle_enum::reference {

namespace {

const Query& checked(const Query& query, const Graph& graph) {
  validate(query, graph.vertex_count(), /*graph_has_times=*/true);
  if (query.shard.count != 1) throw std::invalid_argument("cycle_enum: an update has no shards");
  // A run refuses an edge that has no opposite.
  if (query.undirected) [[maybe_unused]]
    const Run run(graph, query);
  return query;
}

}  // namespace

Updater::Updater(Vertex vertex_count, std::span<const Event> rows, const Query& query,
                 std::optional<Histogram> known, VertexOrder sorts_before)
    : graph_(vertex_count, rows, std::move(sorts_before)),
      whole_(checked(query, graph_), graph_.loops()),
      query_(whole_.directed_query()),
      next_row_(std::ssize(rows)) {
  known = whole_.directed_histogram(std::move(known), vertex_count);
  histogram_ = known ? std::move(*known) : count(graph_, query_);
  whole_.begin(histogram_);
}

Updater::Rows Updater::rows_to_delete(const std::vector<Event>& deletions) const {
  const bool timed = query_.mode != Mode::simple;
  Rows rows;
  std::set<const Stamp*> taken;
  for (std::size_t i = 0; i < deletions.size(); ++i) {
    const Event& event = deletions[i];
    if (event.source == event.target) continue;
    const Edge* edge = graph_.find(event.source, event.target);
    if (edge == nullptr) throw AbsentDeletion(i);
    Stamps stamps = edge->stamps;
    if (timed) {
      stamps = {std::ranges::lower_bound(stamps, event.time, {}, &Stamp::time),
                std::ranges::upper_bound(stamps, event.time, {}, &Stamp::time)};
    }
    const std::size_t known = rows.size();
    for (const Stamp& stamp : stamps) {
      if (stamp.amount != event.amount || stamp.kind != event.kind) continue;
      if (taken.insert(&stamp).second) rows.push_back({event.source, event.target, stamp});
      if (timed && rows.size() > known) break;
    }
    if (rows.size() == known) throw AbsentDeletion(i);
  }
  return rows;
}

Updater::Rows Updater::rows_to_insert(const std::vector<Event>& insertions) {
  Rows rows;
  for (const Event& event : insertions) {
    detail::check_ends(event);
    if (event.source != event.target)
      rows.push_back({event.source, event.target, stamp_of(event, next_row_++)});
  }
  return rows;
}

Histogram Updater::count_through(const Rows& changed) const {
  Run run(graph_, query_);
  Histogram histogram;
  // A cycle belongs to the first changed edge on it, so later ones may not cross that edge.
  std::set<const Edge*> done;
  const auto is_open = [&](const Edge& edge) { return !done.contains(&edge); };
  for (const Row& row : changed) {
    run.meter().set_done(done.size(), changed.size());
    const Edge* edge = run.graph().find(row.source, row.target);
    if (edge == nullptr || !done.insert(edge).second) continue;
    run.for_each_start_on(*edge, is_open, [&](const Start& start) { run.count(start, histogram); });
  }
  return histogram;
}

Histogram Updater::count_near(const std::vector<Time>& times) const {
  Run run(graph_, query_);
  Histogram histogram;
  run.for_each_start([&](const Start& start) {
    const Time t0 = start.stamp.time;
    const auto next = std::ranges::lower_bound(times, t0);
    const bool in_window = next != times.end() && time_between(t0, *next) <= query_.window;
    // Under `distinct`, a change can hand a cycle on to any later start.
    if (in_window || (query_.distinct && next != times.begin())) run.count(start, histogram);
  });
  return histogram;
}

HistogramChange Updater::apply(const Changes& changes) {
  if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
  whole_.stage(changes);
  const Rows deleted = rows_to_delete(changes.deletions);
  const Rows inserted = rows_to_insert(changes.insertions);
  const Vertex old_vertex_count = vertex_count();
  Rows changed = deleted;
  changed.insert(changed.end(), inserted.begin(), inserted.end());
  std::vector<Time> times;
  for (const Row& row : changed) times.push_back(row.stamp.time);
  std::ranges::sort(times);

  std::size_t erasures = 0;
  std::size_t insertions = 0;
  const auto roll_back = [&] {
    for (const Row& row : std::span(inserted).first(insertions)) {
      graph_.erase(row.source, row.target, row.stamp);
    }
    for (const Row& row : std::span(deleted).first(erasures)) {
      graph_.insert(row.source, row.target, row.stamp);
    }
    graph_.resize(old_vertex_count);
  };
  try {
    const bool simple = query_.mode == Mode::simple;
    const Histogram before = simple ? count_through(changed) : count_near(times);
    for (const Row& row : deleted) {
      graph_.erase(row.source, row.target, row.stamp);
      ++erasures;
    }
    for (const Event& event : changes.insertions) {
      graph_.resize(std::max({vertex_count(), event.source + 1, event.target + 1}));
    }
    for (const Row& row : inserted) {
      graph_.insert(row.source, row.target, row.stamp);
      ++insertions;
    }
    const Histogram after = simple ? count_through(changed) : count_near(times);

    Histogram updated = detail::replaced(histogram_, before, after);
    histogram_ = std::move(updated);
    return whole_.keep(histogram_, {excess(before, after), excess(after, before)});
  } catch (const Stopped&) {
    roll_back();
    const Histogram unknown{.by_length = {}, .complete = false};
    return {unknown, unknown};
  } catch (...) {
    roll_back();
    throw;
  }
}

std::vector<Event> Updater::events() const {
  Rows rows;
  for (Vertex v = 0; v < vertex_count(); ++v) {
    for (const Edge& edge : graph_.out(v)) {
      for (const Stamp& stamp : edge.stamps) rows.push_back({v, edge.target, stamp});
    }
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return row.stamp.row; });
  std::vector<Event> events;
  events.reserve(rows.size());
  for (const Row& row : rows)
    events.push_back({row.source, row.target, row.stamp.time, row.stamp.amount, row.stamp.kind});
  return whole_.with_loops(std::move(events));
}

}  // namespace cycle_enum::reference
