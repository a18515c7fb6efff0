#include <cycle_enum/kernels/sweep/sweep.hpp>

#include <cycle_enum/kernels/sweep/stepper.hpp>
#include <cycle_enum/parallel/instantiate.hpp>

namespace cycle_enum::detail {

using namespace sweeping;

namespace {

Count exact(Count term) { return term; }
Count exact(const Tally& term) { return term.exact(); }

}  // namespace

/// Level n is the one before step n.
template <class Exec>
struct Sweep<Exec>::Levels {
  /// A level that the pass back will need, or begin again from.
  struct Kept {
    std::size_t number;
    Level<Exec> level;
  };

  Exec exec;
  const SweepPlan& plan;
  Stepper<Exec> stepper;
  Level<Exec> present;
  Level<Exec> spare;
  std::size_t next_step = 0;
  /// Of the steps from `next_step` on, by the plan.
  SweepPlan::Size planned = {};
  /// The real sizes over the planned ones, lately.
  SweepPlan::Size surprise = {1, 1};

  /// By ascending number.
  std::vector<Kept> kept;
  /// For each number, the bytes of the levels below it.
  std::vector<std::size_t> bytes_below = {0};
  /// The first levels are kept while they have no more bytes than this together.
  std::size_t bytes_to_keep;

  Levels(const Exec& space, const SweepPlan& its_plan, std::size_t memory, Meter& meter, bool keeps)
      : exec(space),
        plan(its_plan),
        stepper(space, plan, memory, meter),
        bytes_to_keep(keeps ? memory / 4 + 1 : 0) {
    for (const auto [states, terms] : plan.sizes)
      planned = {planned.states + states, planned.terms + terms};
    Pattern empty{};
    if (!plan.needs_mark) empty.mark();
    stepper.begin(present, empty);
  }

  void keep(std::size_t number) { kept.push_back({number, stepper.copy_of(present)}); }

  bool advance() {
    bytes_below.push_back(bytes_below.back() + present.bytes_in_use());
    if (bytes_to_keep > 0 && (next_step == 0 || bytes_below.back() <= bytes_to_keep))
      keep(next_step);
    if (!stepper.forward(next_step, present, spare)) return false;
    std::swap(present, spare);

    const SweepPlan::Size guess = plan.sizes[next_step];
    const SweepPlan::Size real = present.size();
    planned = {planned.states - guess.states, planned.terms - guess.terms};
    // A step counts for as much as it is wide, next to the average of those ahead.
    const double ahead = planned.states / double(plan.steps.size() - next_step++);
    const double share = 0.5 * std::sqrt(guess.states / std::max(guess.states, ahead));
    surprise.states += share * (real.states / guess.states - surprise.states);
    surprise.terms += share * (real.terms / guess.terms - surprise.terms);
    return true;
  }

  /// Makes this level the last that is kept. Those on the way are kept too if there is room, and
  /// otherwise one at each half of the way, so that each is made a logarithmic number of times.
  bool recall(std::size_t wanted) {
    for (; kept.back().number > wanted; kept.pop_back()) stepper.release(kept.back().level);
    for (std::size_t number = kept.back().number; number < wanted;) {
      const bool is_kept = kept.back().number == number;
      if (!stepper.forward(number++, is_kept ? kept.back().level : present, spare)) return false;
      std::swap(present, spare);
      if (2 * number >= kept.back().number + wanted ||
          bytes_below[wanted + 1] - bytes_below[number] <= stepper.bytes_left() / 2)
        keep(number);
    }
    return true;
  }

  void add_choices(const SweepStep& step, std::span<const Count> by_choice, Shares& shares) const {
    const std::size_t columns = by_choice.size() / step.choices;
    for (int choice = 1; choice < step.choices; ++choice) {
      for (const Crossing& crossing : std::span(step.crossings).first(step.size)) {
        const int way = SweepStep::way_of(choice, crossing);
        if (way < 0) continue;
        Count* sum = shares.of(crossing.link, crossing.is_reversed ? 1 - way : way).data();
        for (const int length : shares.lengths())
          *sum++ += by_choice[choice * columns + length / plan.period];
      }
    }
  }
};

template <class Exec>
Sweep<Exec>::Sweep(const Exec& exec, const SweepPlan& plan, std::size_t memory, Meter& meter,
                   bool will_share_out)
    : levels_(std::make_unique<Levels>(exec, plan, memory, meter, will_share_out)) {}

template <class Exec>
Sweep<Exec>::~Sweep() = default;

template <class Exec>
bool Sweep<Exec>::is_done() const {
  return levels_->next_step == levels_->plan.steps.size();
}

template <class Exec>
bool Sweep<Exec>::advance() {
  if (!levels_->advance()) return false;
  if (levels_->present.term_bytes == sizeof(Tally)) static_cast<void>(cycles().total());
  return true;
}

template <class Exec>
Histogram Sweep<Exec>::cycles() const {
  const Levels& own = *levels_;
  const State closed = own.present.summary.closed;
  Histogram histogram;
  if (closed.longest == 0) return histogram;
  own.present.with_terms([&]<class Term>(const Term* all) {
    std::vector<Term> terms(closed.size(own.plan.period));
    download(own.exec, all + closed.first, terms.data(), terms.size());
    for (Index i = 0; i < std::ssize(terms); ++i) {
      const Index length = closed.shortest + i * own.plan.period;
      if (length >= own.plan.min_length) histogram.add(length, exact(terms[i]));
    }
  });
  return histogram;
}

template <class Exec>
std::optional<Shares> Sweep<Exec>::share_out(const std::function<void()>& passed) {
  Levels& own = *levels_;
  const Histogram all = cycles();
  // The products are right only if their sum fits.
  static_cast<void>(all.total());
  Shares shares(own.plan.block_links, all);
  if (shares.lengths().empty()) return shares;
  const Index columns = shares.lengths().back() / own.plan.period + 1;
  Level<Exec> after;
  Level<Exec> before;
  own.stepper.begin(after, Pattern::of_cycle());
  std::vector<Count> by_choice;
  for (std::size_t step = own.plan.steps.size(); step-- > 0; std::swap(after, before)) {
    if (!own.recall(step) ||
        !own.stepper.backward(step, own.kept.back().level, after, before, columns, by_choice))
      return std::nullopt;
    own.add_choices(own.plan.steps[step], by_choice, shares);
    passed();
  }
  return shares;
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
double Sweep<Exec>::forecast_of_next_step() const {
  const Levels& own = *levels_;
  const auto [states, terms] = own.plan.sizes[own.next_step];
  return effort_of_step(own.exec, {own.surprise.states * states, own.surprise.terms * terms});
}

template <class Exec>
std::uint64_t Sweep<Exec>::states() const {
  return levels_->stepper.states_made();
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Sweep<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
