#include <cycle_enum/kernels/sweep/sweep.hpp>

#include <cycle_enum/kernels/sweep/kernels.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

#include <array>
#include <bit>

namespace cycle_enum::detail {

using namespace sweeping;

/// The memory of a sweep, and the launches of a step.
template <class Exec>
class Sweep<Exec>::Levels {
 public:
  struct Level {
    Buffer<State, Exec> states{"cycle_enum::sweep::states"};
    Buffer<std::byte, Exec> terms{"cycle_enum::sweep::terms"};
    /// Tells the type of the terms.
    std::size_t term_bytes = sizeof(Word);
    Summary summary = {};
  };

  const SweepPlan& plan;
  /// The first is the present one. The others are for the next, and for side trips.
  std::array<Level, 3> levels;
  std::size_t next_step = 0;
  /// Of the steps from `next_step` on, by the plan.
  SweepPlan::Size planned = {};
  /// The real sizes over the planned ones, lately.
  SweepPlan::Size surprise = {1, 1};
  std::uint64_t states = 0;
  std::size_t bytes = 0;
  Exec exec;

  Levels(const Exec& space, const SweepPlan& its_plan, std::size_t memory, Meter& meter)
      : plan(its_plan),
        exec(space),
        limits_{plan.is_directed, plan.period, plan.max_length},
        memory_(memory),
        meter_(meter) {
    for (const auto [its_states, terms] : plan.sizes)
      planned = {planned.states + its_states, planned.terms + terms};
    State start{};
    if (!plan.needs_mark) start.pattern.mark();
    const Word one = 1;
    upload(exec, &start, provide(levels[0].states, 1), 1);
    upload(exec, &one, provide_terms<Word>(levels[0], 1), 1);
    levels[0].summary = {.states = 1, .terms = 1, .closed = {}, .is_too_narrow = 0};
    upload(exec, plan.distances.data(), provide(distances_, plan.distances.size()),
           plan.distances.size());
    provide(summary_, 1);
    exec.fence("cycle_enum::sweep");
  }

  /// `step` is the plan's step of that number, perhaps with fewer choices.
  bool take_step(const Step& step, std::size_t number, const Level& parents, Level& children) {
    const std::int64_t workers = runs_of(parents);
    const Outcome outcome = expand(step, number, parents, workers);
    if (!meter_.goes_on()) return false;
    children.summary = {};
    if (outcome.arrivals == 0) return true;
    if (!meet(workers, outcome.arrivals)) return false;

    zero_fill(exec, summary_.data(), 1);
    Kokkos::parallel_scan(
        "cycle_enum::sweep::number", indices_below(exec, workers),
        Number{shelves(), workers, plan.period, provide(children.states, outcome.arrivals),
               provide(hosts_, outcome.arrivals), summary_.data()});
    children.summary = download(exec, summary_.data());
    states += children.summary.states;
    meter_.effort += effort_of_step(exec, size_of(children));

    if (parents.term_bytes == sizeof(Tally)) return gather<Tally, Tally>(parents, children);
    if (parents.term_bytes == sizeof(Count)) return gather<Count, Count, Tally>(parents, children);
    return gather<Word, Word, Count>(parents, children);
  }

  [[nodiscard]] Histogram cycles(const Level& level, Index min_length) const {
    if (level.term_bytes == sizeof(Tally)) return read_closed<Tally>(level, min_length);
    if (level.term_bytes == sizeof(Count)) return read_closed<Count>(level, min_length);
    return read_closed<Word>(level, min_length);
  }

  static SweepPlan::Size size_of(const Level& level) {
    return {double(level.summary.states), double(level.summary.terms)};
  }

 private:
  /// The states of one worker.
  static constexpr Index run_length = by_machine<Exec>(64, 1);

  static std::int64_t runs_of(const Level& level) {
    return (level.summary.states + run_length - 1) / run_length;
  }

  /// Leaves room to grow while memory is plentiful, since new memory is slow.
  template <class T>
  T* provide(Buffer<T, Exec>& buffer, std::size_t count) {
    if (count <= buffer.size()) return buffer.data();
    bytes -= buffer.bytes();
    const std::size_t left = (memory_ - bytes) / sizeof(T);
    if (count > left) throw std::bad_alloc();
    const std::size_t roomy = std::max(4 * count, by_machine<Exec>(1 << 16, 1 << 24) / sizeof(T));
    buffer.reserve(
        exec, std::clamp(std::min(roomy, left / 32), std::min(count + count / 16, left), left));
    bytes += buffer.bytes();
    return buffer.data();
  }

  template <class Term>
  Term* provide_terms(Level& level, std::size_t count) {
    level.term_bytes = sizeof(Term);
    return reinterpret_cast<Term*>(provide(level.terms, count * sizeof(Term)));
  }

  template <class Term>
  static const Term* terms_of(const Level& level) {
    return reinterpret_cast<const Term*>(level.terms.data());
  }

  [[nodiscard]] Shelves shelves() const { return {arrivals_.data(), sizes_.data(), room_}; }

  /// Calls `launch(policy)` for slices of [0, count), between which the progress hook is heard.
  template <class Launch>
  bool in_slices(std::int64_t count, SweepPlan::Size size, const Launch& launch) {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>,
                                       Kokkos::Schedule<Kokkos::Dynamic>>;
    const auto slices = 1 + static_cast<std::int64_t>(effort_of_step(exec, size) / launch_effort);
    for (std::int64_t first = 0, slice = count / slices + 1; first < count; first += slice) {
      if (first > 0) exec.fence("cycle_enum::sweep::progress");
      if (first > 0 && !meter_.goes_on()) return false;
      launch(Policy(exec, first, std::min(first + slice, count)));
    }
    return true;
  }

  Outcome expand(const Step& step, std::size_t number, const Level& parents, std::int64_t workers) {
    for (;;) {
      if (workers * room_ > max_events) throw std::bad_alloc();
      provide(arrivals_, workers * room_);
      provide(sizes_, workers);
      const Expand<run_length> kernel{step,
                                      limits_,
                                      plan.distances.empty() ? nullptr : distances_.data() + number,
                                      parents.states.data(),
                                      static_cast<Index>(parents.summary.states),
                                      shelves()};
      Outcome outcome{};
      in_slices(workers, {size_of(parents).states, 0}, [&](const auto& policy) {
        Outcome part{};
        Kokkos::parallel_reduce("cycle_enum::sweep::expand", policy, kernel, part);
        kernel.join(outcome, part);
      });
      if (outcome.fullest <= room_) return outcome;
      room_ = outcome.fullest + outcome.fullest / 8;
    }
  }

  bool meet(std::int64_t workers, std::int64_t arrivals) {
    const Word size = std::bit_ceil(Word(arrivals + arrivals / 2));
    Index* table = provide(table_, size);
    Kokkos::parallel_for("cycle_enum::sweep::clear", indices_below(exec, size), ClearTable{table});
    return in_slices(workers, {double(arrivals), 0}, [&](const auto& policy) {
      Kokkos::parallel_for("cycle_enum::sweep::meet", policy, Meet{shelves(), table, size - 1});
    });
  }

  /// Sums in the type To or, if that turns out too narrow, in the Wider one.
  template <class From, class To, class... Wider>
  bool gather(const Level& parents, Level& children) {
    const auto [count, terms, closed, is_too_narrow] = children.summary;
    const int lane_bits = by_machine<Exec, int>(0, int(std::bit_width(Word(terms / count / 2))));
    const Gather<run_length, From, To> kernel{arrivals_.data(),
                                              children.states.data(),
                                              static_cast<Index>(count),
                                              hosts_.data(),
                                              terms_of<From>(parents),
                                              provide_terms<To>(children, terms),
                                              plan.period,
                                              lane_bits,
                                              summary_.data()};
    const bool is_whole =
        in_slices(runs_of(children) << lane_bits, size_of(children), [&](const auto& policy) {
          Kokkos::parallel_for("cycle_enum::sweep::gather", policy, kernel);
        });
    if constexpr (sizeof...(Wider) > 0) {
      if (is_whole && download(exec, summary_.data()).is_too_narrow != 0)
        return gather<From, Wider...>(parents, children);
    }
    return is_whole;
  }

  template <class Term>
  [[nodiscard]] Histogram read_closed(const Level& level, Index min_length) const {
    const State closed = level.summary.closed;
    std::vector<Term> terms(closed.longest == 0 ? 0 : closed.size(plan.period));
    download(exec, terms_of<Term>(level) + closed.first, terms.data(), terms.size());
    Histogram histogram;
    for (Index i = 0; i < std::ssize(terms); ++i) {
      const Index length = closed.shortest + i * plan.period;
      if (length < min_length) continue;
      if constexpr (std::is_same_v<Term, Tally>) {
        histogram.add(length, terms[i].exact());
      } else {
        histogram.add(length, terms[i]);
      }
    }
    return histogram;
  }

  Limits limits_;
  std::size_t memory_;
  Meter& meter_;
  Index room_ = 2 * run_length;
  Buffer<SlotDistances, Exec> distances_{"cycle_enum::sweep::distances"};
  Buffer<Arrival, Exec> arrivals_{"cycle_enum::sweep::arrivals"};
  Buffer<Index, Exec> sizes_{"cycle_enum::sweep::shelf_sizes"};
  Buffer<Index, Exec> table_{"cycle_enum::sweep::table"};
  Buffer<Index, Exec> hosts_{"cycle_enum::sweep::hosts"};
  Buffer<Summary, Exec> summary_{"cycle_enum::sweep::summary"};
};

template <class Exec>
Sweep<Exec>::Sweep(const Exec& exec, const SweepPlan& plan, std::size_t memory, Meter& meter)
    : levels_(std::make_unique<Levels>(exec, plan, memory, meter)) {}

template <class Exec>
Sweep<Exec>::~Sweep() = default;

template <class Exec>
bool Sweep<Exec>::is_done() const {
  return levels_->next_step == levels_->plan.steps.size();
}

template <class Exec>
bool Sweep<Exec>::advance(Index min_length) {
  Levels& own = *levels_;
  auto& [present, next, spare] = own.levels;
  const std::size_t number = own.next_step;
  if (!own.take_step(own.plan.steps[number], number, present, next)) return false;
  std::swap(present, next);
  ++own.next_step;

  const SweepPlan::Size guess = own.plan.sizes[number];
  const SweepPlan::Size real = Levels::size_of(present);
  own.planned = {own.planned.states - guess.states, own.planned.terms - guess.terms};
  // A step counts for as much as it is wide, next to the average of those ahead.
  const double ahead = own.planned.states / double(own.plan.steps.size() - number);
  const double share = 0.5 * std::sqrt(guess.states / std::max(guess.states, ahead));
  own.surprise.states += share * (real.states / guess.states - own.surprise.states);
  own.surprise.terms += share * (real.terms / guess.terms - own.surprise.terms);

  if (present.term_bytes == sizeof(Tally)) static_cast<void>(cycles(min_length).total());
  return true;
}

template <class Exec>
Histogram Sweep<Exec>::cycles(Index min_length) const {
  return levels_->cycles(levels_->levels[0], min_length);
}

template <class Exec>
bool Sweep<Exec>::share_out(Index min_length, const TakeShare& take) {
  Levels& own = *levels_;
  auto& [present, reached, spare] = own.levels;
  const std::vector<Step>& steps = own.plan.steps;
  for (int i = 0; i < steps[own.next_step].size; ++i) {
    for (int from = 0; from < (own.plan.is_directed ? 2 : 1); ++from) {
      Step step = steps[own.next_step];
      Crossing& crossing = step.crossings[i];
      if (!crossing.ends[from].leaves) continue;
      crossing.is_optional = crossing.ends[1 - from].leaves = false;
      if (!own.take_step(step, own.next_step, present, reached)) return false;
      for (std::size_t number = own.next_step + 1; number < steps.size(); ++number) {
        if (!own.take_step(steps[number], number, reached, spare)) return false;
        std::swap(reached, spare);
      }
      take(crossing.link, from, own.cycles(reached, min_length));
    }
  }
  return true;
}

template <class Exec>
double Sweep<Exec>::forecast() const {
  const Levels& own = *levels_;
  const auto steps = static_cast<double>(own.plan.steps.size() - own.next_step);
  if (steps == 0) return 0;
  return steps * effort_of_step(own.exec, {own.surprise.states * own.planned.states / steps,
                                           own.surprise.terms * own.planned.terms / steps});
}

template <class Exec>
std::size_t Sweep<Exec>::bytes() const {
  return levels_->bytes;
}

template <class Exec>
std::uint64_t Sweep<Exec>::states() const {
  return levels_->states;
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Sweep<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
