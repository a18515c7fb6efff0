#include <cycle_enum/watch/sieve.hpp>

#include <algorithm>

namespace cycle_enum::detail {
namespace {

/// The end of an event that is nearer to the pivot on a cycle, and the other one.
template <bool Later>
Vertex inner_end(const Event& event) {
  return Later ? event.source : event.target;
}
template <bool Later>
Vertex outer_end(const Event& event) {
  return inner_end<!Later>(event);
}

}  // namespace

Duration reach_of(const Query& query) {
  return static_cast<Duration>(
      std::min(Count{query.window}, Count{query.max_gap} * Count(query.max_length - 1)));
}

Sieve::Sieve(const Query& query)
    : window_(reach_of(query)), most_hops_(std::min(query.max_length, +far) - 1) {}

std::span<const Part> Sieve::parts_around(std::span<const Event> events, Index pivot,
                                          Vertex vertex_count) {
  events_ = events;
  pivot_ = pivot;
  if (std::ssize(labels_) < vertex_count) labels_.resize(vertex_count);
  depths_.assign(events.size(), +far);
  parts_.assign(events.size(), Part::none);
  pass_outward<false>();
  pass_outward<true>();
  pass_inward<false>();
  pass_inward<true>();
  const Event& own = events[pivot];
  if (hops_to_root(/*later=*/true, own.source, own.time) <= most_hops_)
    parts_[pivot] = Part::start;
  else if (*std::max_element(parts_.begin(), parts_.end()) != Part::none)
    parts_[pivot] = Part::hop;
  for (const Event& event : events) labels_[event.source] = labels_[event.target] = {};
  return parts_;
}

template <bool Later>
void Sieve::pass_outward() {
  const Event& own = events_[pivot_];
  labels_[outer_end<Later>(own)][Later] = {0, own.time};
  constexpr Index step = Later ? 1 : -1;
  for (Index i = pivot_ + step; i >= 0 && i < std::ssize(events_); i += step) {
    const Event& event = events_[i];
    if (time_between(event.time, own.time) > window_) break;
    const Index hops = labels_[inner_end<Later>(event)][Later].hops;
    // A cycle leaves and enters each vertex once.
    if (hops >= most_hops_ || event.source == own.source || event.target == own.target) continue;
    depths_[i] = hops + 1;
    Label& label = labels_[outer_end<Later>(event)][Later];
    label = {std::min(label.hops, hops + 1), label.hops == far ? event.time : label.time};
  }
}

template <bool Later>
void Sieve::pass_inward() {
  constexpr Index step = Later ? -1 : 1;
  for (Index i = Later ? Index(events_.size()) - 1 : 0; i != pivot_; i += step) {
    if (depths_[i] == far) continue;
    const Event& event = events_[i];
    const Index as_root = hops_to_root(!Later, outer_end<Later>(event), event.time);
    const Index round = std::min(as_root, labels_[outer_end<Later>(event)][Later].round);
    if (round + depths_[i] > most_hops_) continue;
    parts_[i] = !Later && as_root + depths_[i] <= most_hops_ ? Part::start : Part::hop;
    Index& onward = labels_[inner_end<Later>(event)][Later].round;
    onward = std::min(onward, round + 1);
  }
}

Index Sieve::hops_to_root(bool later, Vertex root, Time time) const {
  const Label& label = labels_[root][later ? 1 : 0];
  return time_between(label.time, time) <= window_ ? label.hops : far;
}

}  // namespace cycle_enum::detail
