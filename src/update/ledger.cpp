#include <cycle_enum/update/ledger.hpp>

#include <cycle_enum/system/interruption.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace cycle_enum::detail {

bool Ledger::Entry::is_stored_in(Version version) const {
  return tail != none &&
         (fate == Fate::stays || (fate == Fate::leaves && version == before_batch) ||
          (fate == Fate::arrives && version == after_batch));
}

StoredRow Ledger::Entry::stored() const {
  return {{tail, head, event.time, event.amount, event.kind}, fate != Fate::stays};
}

Ledger::Ledger(Vertex vertex_count, std::span<const Event> rows, const Query& query)
    : timed_(query.mode != Mode::simple),
      min_amount_(query.min_amount),
      excluded_(query.exclude.begin(), query.exclude.end()),
      same_kind_(query.same_kind),
      vertex_count_(vertex_count) {
  entries_.reserve(rows.size() + rows.size() / 8);
  for_each_interruptibly(rows.size(), [&](std::size_t i) { append(rows[i], Fate::stays); });
  rebuild();
  settled_ = {entries_.size(), layers_.size(), vertex_count_};
}

Event Ledger::without_unread_time(Event event) const {
  if (!timed_) event.time = 0;
  return event;
}

std::size_t Ledger::bucket_of(const Event& event) const {
  // Fibonacci hashing, whose best bits are the highest.
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const Time part : {Time{event.source}, Time{event.target}, event.time})
    hash = (std::rotl(hash, 32) ^ std::uint64_t(part)) * golden;
  return hash >> std::countl_zero(std::uint64_t{buckets_.size() - 1});
}

template <class Visit>
void Ledger::for_each_like(const Event& event, const Visit& visit) const {
  for (Index place = buckets_[bucket_of(event)]; place != none; place = entries_[place].older) {
    const Event& held = entries_[place].event;
    if (held.source == event.source && held.target == event.target && held.time == event.time)
      visit(place);
  }
}

void Ledger::link_the_rest() {
  for (; linked_ < entries_.size(); ++linked_) {
    check_for_interruption(linked_);
    Entry& entry = entries_[linked_];
    entry.older = std::exchange(buckets_[bucket_of(entry.event)], static_cast<Index>(linked_));
  }
}

void Ledger::rebuild() {
  buckets_ = std::vector<Index>(std::bit_ceil(2 * (entries_.size() - gone_) + 2), none);
  std::erase_if(entries_, [](const Entry& entry) { return entry.fate == Fate::gone; });
  gone_ = linked_ = 0;
  settled_.entries = entries_.size();
  link_the_rest();
}

Vertex Ledger::stored_vertex(Layer layer) {
  if (!same_kind_) return layer.vertex;
  if (const auto known = layer_numbers_.find(layer.key()); known != layer_numbers_.end())
    return known->second;
  layers_.push_back(layer);
  return layer_numbers_[layer.key()] = static_cast<Vertex>(layers_.size() - 1);
}

void Ledger::append(const Event& event, Fate fate) {
  if (std::ssize(entries_) == max_events)
    throw std::length_error("cycle_enum: the graph is too large to be updated");
  Entry entry{.event = without_unread_time(event), .fate = fate};
  if (event.amount >= min_amount_ && !excluded_.contains(event.source) &&
      !excluded_.contains(event.target)) {
    entry.tail = stored_vertex({event.source, event.kind});
    entry.head = stored_vertex({event.target, event.kind});
  }
  entries_.push_back(entry);
}

bool Ledger::take(const Event& deletion, std::vector<Event>& from_store) {
  const std::size_t first = leaving_.size();
  for_each_like(deletion, [&](Index place) {
    if (entries_[place].fate != Fate::stays || entries_[place].event != deletion) return;
    // With times only the oldest goes, which comes last.
    if (timed_) leaving_.resize(first);
    leaving_.push_back(place);
  });
  if (leaving_.size() == first) return false;
  for (const Index place : std::span(leaving_).subspan(first)) entries_[place].fate = Fate::leaves;

  const Entry& taken = entries_[leaving_.back()];
  // Without times the store has one edge for all its rows, which goes with the last of them.
  bool edge_stays = false;
  for_each_like(deletion, [&](Index place) {
    edge_stays = edge_stays || (!timed_ && entries_[place].fate == Fate::stays &&
                                entries_[place].tail == taken.tail);
  });
  if (taken.tail != none && !edge_stays) from_store.push_back(taken.stored());
  return true;
}

Changes Ledger::stage(const Changes& changes) {
  for (const std::vector<Event>* events : {&changes.deletions, &changes.insertions}) {
    for (const Event& event : *events) {
      check_ends(event);
      check_amount_and_kind(event);
    }
  }
  if (entries_.size() > buckets_.size() || 2 * gone_ > entries_.size()) rebuild();
  link_the_rest();
  Changes stored;
  for (std::size_t i = 0; i < changes.deletions.size(); ++i) {
    check_for_interruption(i);
    const Event deletion = without_unread_time(changes.deletions[i]);
    if (deletion.source != deletion.target && !take(deletion, stored.deletions))
      throw AbsentDeletion(i);
  }
  for (const Event& event : changes.insertions) {
    vertex_count_ = std::max({vertex_count_, event.source + 1, event.target + 1});
    if (event.source == event.target) continue;
    append(event, Fate::arrives);
    link_the_rest();
    if (entries_.back().tail != none) stored.insertions.push_back(entries_.back().stored());
  }
  return stored;
}

void Ledger::settle(Version version) {
  const bool is_kept = version == after_batch;
  for (const Index place : leaving_) entries_[place].fate = is_kept ? Fate::gone : Fate::stays;
  gone_ += is_kept ? leaving_.size() : 0;
  leaving_.clear();
  if (is_kept) {
    for (Entry& entry : std::span(entries_).subspan(settled_.entries)) entry.fate = Fate::stays;
    settled_ = {entries_.size(), layers_.size(), vertex_count_};
    return;
  }
  for (; linked_ > settled_.entries; --linked_)
    buckets_[bucket_of(entries_[linked_ - 1].event)] = entries_[linked_ - 1].older;
  entries_.resize(settled_.entries);
  for (; layers_.size() > settled_.layers; layers_.pop_back())
    layer_numbers_.erase(layers_.back().key());
  vertex_count_ = settled_.vertices;
}

std::vector<Event> Ledger::events() const {
  std::vector<Event> events;
  events.reserve(entries_.size() - gone_);
  for_each_interruptibly(entries_.size(), [&](std::size_t i) {
    if (entries_[i].fate != Fate::gone) events.push_back(entries_[i].event);
  });
  if (timed_) return events;
  return without_times_and_repeats(std::move(events));
}

std::vector<StoredRow> Ledger::stored_rows(Version version) const {
  std::vector<StoredRow> rows;
  rows.reserve(entries_.size() - gone_);
  for_each_interruptibly(entries_.size(), [&](std::size_t i) {
    if (entries_[i].is_stored_in(version)) rows.push_back(entries_[i].stored());
  });
  return rows;
}

std::vector<StoredRow> Ledger::stored_rows(std::span<const Change> events, Version version) const {
  std::vector<Index> places;
  for (const Change& change : events) {
    if (change.copies[version] == 0) continue;
    for_each_like(original(change.event), [&](Index place) {
      if (entries_[place].is_stored_in(version) && entries_[place].tail == change.event.source)
        places.push_back(place);
    });
  }
  std::sort(places.begin(), places.end());
  std::vector<StoredRow> rows;
  rows.reserve(places.size());
  for (const Index place : places) rows.push_back(entries_[place].stored());
  return rows;
}

Vertex Ledger::stored_vertex_count() const {
  return same_kind_ ? static_cast<Vertex>(layers_.size()) : vertex_count_;
}

Event Ledger::original(Event stored) const {
  if (same_kind_) stored.kind = layers_[stored.source].kind;
  stored.source = original(stored.source);
  stored.target = original(stored.target);
  return stored;
}

}  // namespace cycle_enum::detail
