#include <cycle_enum/reference/updater.hpp>

#include <cycle_enum/reference/reference.hpp>
#include <cycle_enum/reference/run.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace cycle_enum::reference {

Updater::Updater(Vertex vertex_count, std::span<const Event> rows, Query query,
                 std::optional<Histogram> known, VertexOrder sorts_before)
    : graph_(vertex_count, rows, std::move(sorts_before)),
      query_(std::move(query)),
      next_row_(std::ssize(rows)) {
  validate(query_, vertex_count, /*graph_has_times=*/true);
  if (query_.shard.count != 1) throw std::invalid_argument("cycle_enum: an update has no shards");
  if (known) detail::check_belongs(*known, query_, vertex_count);
  histogram_ = known ? std::move(*known) : count(graph_, query_);
}

Updater::Rows Updater::rows_to_delete(const std::vector<Event>& deletions) const {
  Rows rows;
  // How many events of each edge, or of each edge at one time, are already taken.
  std::map<const Stamp*, std::size_t> taken;
  for (std::size_t i = 0; i < deletions.size(); ++i) {
    const auto [source, target, time, amount, kind] = deletions[i];
    if (source == target) continue;
    const Edge* edge = graph_.find(source, target);
    if (edge == nullptr) throw AbsentDeletion(i);
    Stamps stamps = edge->stamps;
    const bool timed = query_.mode != Mode::simple;
    if (timed) {
      stamps = {std::ranges::lower_bound(stamps, time, {}, &Stamp::time),
                std::ranges::upper_bound(stamps, time, {}, &Stamp::time)};
    }
    std::size_t& used = taken[stamps.data()];
    if (used >= stamps.size()) throw AbsentDeletion(i);
    for (const Stamp& stamp : timed ? stamps.subspan(used, 1) : stamps) {
      rows.push_back({source, target, stamp});
      ++used;
    }
  }
  return rows;
}

Updater::Rows Updater::rows_to_insert(const std::vector<Event>& insertions) {
  Rows rows;
  for (const auto& [source, target, time, amount, kind] : insertions) {
    if (std::min(source, target) < 0 || std::max(source, target) >= max_vertices) {
      throw std::invalid_argument("cycle_enum: an insertion names a vertex number out of range");
    }
    if (source != target) rows.push_back({source, target, {time, next_row_++}});
  }
  return rows;
}

Histogram Updater::count_through(const Rows& changed) const {
  Run run(graph_, query_);
  Histogram histogram;
  // A cycle belongs to the first changed edge on it, so later ones may not cross that edge.
  std::set<const Edge*> done;
  const auto usable = [&](const Edge& edge) {
    return done.contains(&edge) ? Stamps() : Stamps(edge.stamps);
  };
  for (const Row& row : changed) {
    run.meter().set_done(done.size(), changed.size());
    const Edge* edge = graph_.find(row.source, row.target);
    if (done.insert(edge).second) run.count({edge, row.stamp, usable}, histogram);
  }
  return histogram;
}

Histogram Updater::count_near(const std::vector<Time>& times) const {
  Run run(graph_, query_);
  Histogram histogram;
  run.for_each_start([&](const Start& start) {
    const Time t0 = start.stamp.time;
    const auto next = std::ranges::lower_bound(times, t0);
    const bool in_window =
        next != times.end() &&
        static_cast<Duration>(*next) - static_cast<Duration>(t0) <= query_.window;
    // Under `distinct`, a change can hand a cycle on to any later start.
    if (in_window || (query_.distinct && next != times.begin())) run.count(start, histogram);
  });
  return histogram;
}

HistogramChange Updater::apply(const Changes& changes) {
  if (!histogram_.complete) throw std::logic_error("cycle_enum: the first count was cancelled");
  const Rows deleted = rows_to_delete(changes.deletions);
  const Rows inserted = rows_to_insert(changes.insertions);
  const Vertex old_vertex_count = vertex_count();
  std::vector<Time> times;
  for (const Rows* rows : {&deleted, &inserted}) {
    for (const Row& row : *rows) times.push_back(row.stamp.time);
  }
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
    const Histogram before = simple ? count_through(deleted) : count_near(times);
    for (const Row& row : deleted) {
      graph_.erase(row.source, row.target, row.stamp);
      ++erasures;
    }
    for (const Event& event : changes.insertions) {
      graph_.resize(std::max({vertex_count(), event.source + 1, event.target + 1}));
    }
    Rows new_edges;
    for (const Row& row : inserted) {
      if (graph_.find(row.source, row.target) == nullptr) new_edges.push_back(row);
      graph_.insert(row.source, row.target, row.stamp);
      ++insertions;
    }
    const Histogram after = simple ? count_through(new_edges) : count_near(times);

    Histogram updated = detail::replaced(histogram_, before, after);
    HistogramChange change{.lost = excess(before, after), .gained = excess(after, before)};
    histogram_ = std::move(updated);
    return change;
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
  for (const Row& row : rows) events.push_back({row.source, row.target, row.stamp.time});
  return events;
}

}  // namespace cycle_enum::reference
