#include <cycle_enum/reductions/direct.hpp>

#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {
namespace {

/// The meter asks its hook just before it compares the effort with the limit.
void make_way_for(const Rival& rival, Meter& meter) {
  meter.most_effort = rival.first_turn;
  meter.hook = [&rival, &meter, hook = meter.hook](double done) {
    if (hook && !hook(done)) return false;
    if (meter.effort >= meter.most_effort) meter.most_effort = rival.take_turn(meter.effort);
    return meter.most_effort > 0;
  };
}

/// Returns `answer(inquiry)`.
template <class Exec, class Answer>
auto inquire(const Exec& exec, const GraphOn<Exec>& graph, const Query& query, const Rival& rival,
             ChainLengths lengths, const Answer& answer) {
  Engine<Exec> engine(exec, query);
  if (rival.take_turn) make_way_for(rival, engine.meter);
  Inquiry<Exec> inquiry(exec, engine, graph, query);
  inquiry.take_lengths(lengths);
  auto result = answer(inquiry);
  engine.explain();
  return result;
}

}  // namespace

template <class Exec>
CountsOn<Exec> count_directly(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                              std::optional<Credit> credit, const Rival& rival,
                              ChainLengths lengths) {
  return inquire(exec, graph, query, rival, lengths, [&](auto& inquiry) {
    return credit ? inquiry.count_per(*credit) : CountsOn<Exec>{inquiry.count(), {}};
  });
}

template <class Exec>
bool list_directly(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                   const ConsumerOn<Exec>& consume, ChainLengths lengths) {
  ListingSink<Exec> sink(consume);
  return inquire(exec, graph, query, {}, lengths,
                 [&](auto& inquiry) { return inquiry.list(sink); });
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                         \
  template CountsOn<Exec> count_directly(const Exec&, const GraphOn<Exec>&, const Query&,    \
                                         std::optional<Credit>, const Rival&, ChainLengths); \
  template bool list_directly(const Exec&, const GraphOn<Exec>&, const Query&,               \
                              const ConsumerOn<Exec>&, ChainLengths);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
