#include <cycle_enum/common/whole_count.hpp>

#include <cycle_enum/common/loops.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

bool is_loop(const Event& event) { return event.source == event.target; }

void check_has_opposites(const std::vector<Event>& events) {
  std::vector<Event> opposites = events;
  for (Event& event : opposites) std::swap(event.source, event.target);
  if (without_times_and_repeats(events) != without_times_and_repeats(std::move(opposites)))
    throw OneWayEdge();
}

}  // namespace

WholeCount::WholeCount(Query query, std::span<const Loop> loops) : query_(std::move(query)) {
  if (query_.min_length > 1) return;
  for_each_interruptibly(loops.size(), [&](std::size_t i) {
    insert({loops[i].vertex, loops[i].vertex, loops[i].time, loops[i].amount, loops[i].kind});
  });
  loop_cycles_ = cycles_among(staged_).size();
  keep_staged_groups();
}

Query WholeCount::directed_query() const {
  Query directed = query_;
  directed.undirected = false;
  directed.min_length = std::max(query_.min_length, query_.undirected ? 3 : 2);
  // Where the bounds leave it no length, it still has to keep the rows.
  directed.max_length = std::max(query_.max_length, directed.min_length);
  return directed;
}

std::optional<Histogram> WholeCount::directed_histogram(std::optional<Histogram> known,
                                                        Vertex vertex_count) const {
  if (known) check_belongs(*known, query_, vertex_count);
  if (!known || directed_query().max_length != query_.max_length) return std::nullopt;
  known->by_length.erase(1);
  if (query_.undirected) *known += Histogram(*known);
  return known;
}

void WholeCount::begin(const Histogram& directed) { histogram_ = folded(directed, loop_cycles_); }

void WholeCount::stage(const Changes& changes) {
  const auto& [deletions, insertions, itemize] = changes;
  if (query_.undirected) {
    check_has_opposites(deletions);
    check_has_opposites(insertions);
  }
  itemizes_ = itemize;
  staged_.clear();
  broken_ = 0;
  created_.clear();
  if (query_.min_length > 1) return;

  for (const std::vector<Event>* events : {&deletions, &insertions}) {
    for (const Event& event : *events) {
      check_ends(event);
      check_amount_and_kind(event);
      if (is_loop(event)) group_of(event);
    }
  }
  const std::size_t before = cycles_among(staged_).size();
  for (std::size_t i = 0; i < deletions.size(); ++i) {
    // In simple mode the first of a pair takes both rows.
    const bool is_second = query_.mode == Mode::simple && query_.paired_rows && i % 2 == 1;
    if (is_loop(deletions[i]) && !erase(deletions[i]) && !is_second) throw AbsentDeletion(i);
  }
  broken_ = before - cycles_among(staged_).size();
  const std::int64_t first_new = arrivals_;
  for (const Event& event : insertions) {
    if (is_loop(event)) insert(event);
  }
  // Of the rows that are one cycle, the oldest stands for it.
  created_ = cycles_among(staged_);
  std::erase_if(created_, [&](const Row& row) { return row.arrival < first_new; });
}

CreatedCycle WholeCount::filtered(CreatedCycle on_created) const {
  if (!on_created) return {};
  return [this, on_created = std::move(on_created)](std::span<const Event> hops) {
    // As Cycle::is_first_way_round has it.
    const bool is_second_way = query_.undirected && hops.front().target > hops.back().source;
    if (std::ssize(hops) <= query_.max_length && !is_second_way) on_created(hops);
  };
}

void WholeCount::list_created_loops(const CreatedCycle& on_created) const {
  for (const Row& row : created_) {
    Event hop = row.event;
    if (query_.mode == Mode::simple)
      hop = {hop.source, hop.target, 0, 0, query_.same_kind ? hop.kind : 0};
    on_created({&hop, 1});
  }
}

HistogramChange WholeCount::keep(const Histogram& directed, const HistogramChange& change) {
  keep_staged_groups();
  const Count created = created_.size();
  loop_cycles_ = loop_cycles_ - broken_ + created;
  histogram_ = folded(directed, loop_cycles_);
  const Count replaced = itemizes_ ? 0 : std::min(broken_, created);
  return {folded(change.lost, broken_ - replaced), folded(change.gained, created - replaced)};
}

std::vector<Event> WholeCount::with_loops(std::vector<Event> events) const {
  std::vector<Row> rows;
  for (const auto& [key, group] : groups_) rows.insert(rows.end(), group.begin(), group.end());
  std::ranges::sort(rows, {}, &Row::arrival);
  std::vector<Event> loops(rows.size());
  std::ranges::transform(rows, loops.begin(), &Row::event);
  if (query_.mode == Mode::simple) loops = without_times_and_repeats(std::move(loops));
  events.insert(events.end(), loops.begin(), loops.end());
  return events;
}

Event WholeCount::stored(Event loop) const {
  if (query_.mode == Mode::simple) loop.time = 0;
  return loop;
}

auto WholeCount::group_of(const Event& loop) -> std::vector<Row>& {
  const std::pair key(loop.source, query_.distinct ? 0 : stored(loop).time);
  const auto [group, is_new] = staged_.try_emplace(key);
  if (const auto settled = groups_.find(key); is_new && settled != groups_.end())
    group->second = settled->second;
  return group->second;
}

bool WholeCount::erase(const Event& loop) {
  std::vector<Row>& group = group_of(loop);
  const auto is_equal = [&](const Row& row) { return row.event == stored(loop); };
  if (query_.mode == Mode::simple) return std::erase_if(group, is_equal) > 0;
  const auto oldest = std::ranges::find_if(group, is_equal);
  if (oldest == group.end()) return false;
  group.erase(oldest);
  return true;
}

void WholeCount::insert(const Event& loop) {
  std::vector<Row>& group = group_of(loop);
  const bool is_repeat =
      query_.mode == Mode::simple && !group.empty() && group.back().event == stored(loop);
  if (!is_repeat) group.push_back({stored(loop), arrivals_++});
}

auto WholeCount::cycles_among(const Groups& groups) const -> std::vector<Row> {
  std::vector<const Row*> rows;
  std::vector<Loop> loops;
  for (const auto& [key, group] : groups) {
    for (Index place = 0; const Row& row : group) {
      const Event& event = row.event;
      rows.push_back(&row);
      // Among the rows of one cycle their places decide, so that the oldest is chosen.
      loops.push_back({event.source, place++, 0, event.amount, event.kind});
    }
  }
  std::vector<Row> cycles;
  if (loops.empty()) return cycles;
  for (const Index i : select_loops(loops, query_)) cycles.push_back(*rows[i]);
  return cycles;
}

void WholeCount::keep_staged_groups() {
  for (const auto& [key, group] : staged_) groups_.erase(key);
  std::erase_if(staged_, [](const auto& entry) { return entry.second.empty(); });
  groups_.merge(staged_);
}

Histogram WholeCount::folded(Histogram directed, Count loops) const {
  std::erase_if(directed.by_length, [&](const auto& row) { return row.first > query_.max_length; });
  if (query_.undirected) directed = halved(std::move(directed));
  directed.add(1, loops);
  return directed;
}

}  // namespace cycle_enum::detail
