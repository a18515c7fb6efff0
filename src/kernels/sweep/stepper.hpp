// The memory of a sweep, and the launches of a step in either direction.
#pragma once

#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/sweep/backward.hpp>
#include <cycle_enum/kernels/sweep/effort.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <bit>

namespace cycle_enum::detail::sweeping {

/// The states between two steps.
template <class Exec>
struct Level {
  Buffer<State, Exec> states{"cycle_enum::sweep::states"};
  Buffer<std::byte, Exec> terms{"cycle_enum::sweep::terms"};
  /// Tells the type of the terms.
  std::size_t term_bytes = sizeof(Word);
  Summary summary = {};

  [[nodiscard]] SweepPlan::Size size() const {
    return {double(summary.states), double(summary.terms)};
  }
  [[nodiscard]] std::size_t bytes_in_use() const {
    return summary.states * sizeof(State) + summary.terms * term_bytes;
  }

  /// Returns `visit(terms)`, with a pointer of their type.
  template <class Visit>
  auto with_terms(const Visit& visit) const {
    if (term_bytes == sizeof(Tally)) return visit(reinterpret_cast<const Tally*>(terms.data()));
    if (term_bytes == sizeof(Count)) return visit(reinterpret_cast<const Count*>(terms.data()));
    return visit(reinterpret_cast<const Word*>(terms.data()));
  }
};

/// Its functions throw std::bad_alloc past the memory limit, and return false if the meter ends
/// them.
template <class Exec>
class Stepper {
 public:
  Stepper(const Exec& exec, const SweepPlan& plan, std::size_t memory, Meter& meter)
      : exec_(exec), plan_(plan), memory_(memory), meter_(meter) {
    upload(exec, plan.distances.data(), provide(distances_, plan.distances.size()),
           plan.distances.size());
    provide(summary_, 1);
  }

  /// Makes it a level with one way to this pattern, of no hops.
  void begin(Level<Exec>& level, Pattern pattern) {
    const State state{pattern, 0, 0, 0};
    const Word one = 1;
    upload(exec_, &state, provide(level.states, 1), 1);
    upload(exec_, &one, provide_terms<Word>(level, 1), 1);
    level.summary = {};
    level.summary.states = level.summary.terms = 1;
    exec_.fence("cycle_enum::sweep");
  }

  bool forward(std::size_t step, const Level<Exec>& parents, Level<Exec>& children) {
    return expand(step, parents) && merge(parents, children);
  }

  /// From the endings after a step to those before it. The cycles with each choice of the step, in
  /// a row of `columns`, go into `by_choice`.
  bool backward(std::size_t step, const Level<Exec>& parents, const Level<Exec>& after,
                Level<Exec>& before, Index columns, std::vector<Count>& by_choice) {
    if (!expand(step, parents)) return false;
    const Word mask = clear_table(after.summary.states);
    Kokkos::parallel_for("cycle_enum::sweep::index", indices_below(exec_, after.summary.states),
                         IndexEndings{after.states.data(), table_.data(), mask});
    const Turn turn{
        shelves(),           parents.states.data(), run_length, (columns - 1) * plan_.period,
        after.states.data(), table_.data(),         mask};
    return launch("cycle_enum::sweep::turn", workers_, {double(arrival_count_), 0}, turn) &&
           multiply(parents, after, {nullptr, 0, plan_.steps[step].choices, columns}, by_choice) &&
           merge(after, before);
  }

  /// A copy that takes no more memory than it needs. It is to be given to `release`.
  Level<Exec> copy_of(const Level<Exec>& level) {
    if (level.bytes_in_use() > bytes_left()) throw std::bad_alloc();
    Level<Exec> copy;
    copy.term_bytes = level.term_bytes;
    copy.summary = level.summary;
    const auto fill = [&](auto& target, const auto& source, std::size_t count) {
      using Bytes = Unmanaged<char, typename Exec::memory_space>;
      target.reserve(exec_, count);
      Kokkos::deep_copy(exec_, Bytes(reinterpret_cast<char*>(target.data()), target.bytes()),
                        Bytes(reinterpret_cast<char*>(source.data()), target.bytes()));
    };
    fill(copy.states, level.states, level.summary.states);
    fill(copy.terms, level.terms, level.summary.terms * level.term_bytes);
    bytes_ += copy.bytes_in_use();
    return copy;
  }

  void release(Level<Exec>& copy) {
    bytes_ -= copy.bytes_in_use();
    copy = Level<Exec>();
  }

  [[nodiscard]] std::size_t bytes_left() const { return memory_ - bytes_; }
  [[nodiscard]] std::uint64_t states_made() const { return states_made_; }

 private:
  using Policy =
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, Kokkos::Schedule<Kokkos::Dynamic>>;

  /// The states of one worker.
  static constexpr Index run_length = by_machine<Exec>(64, 1);

  static std::int64_t runs_of(const Level<Exec>& level) {
    return (level.summary.states + run_length - 1) / run_length;
  }

  /// How many threads, as a power of two, share a state of this level.
  static int lane_bits_for(const Level<Exec>& level) {
    const Word terms = level.summary.terms / std::max<std::int64_t>(level.summary.states, 1);
    return by_machine<Exec, int>(0, int(std::bit_width(terms / 2)));
  }

  /// Leaves room to grow while memory is plentiful, since new memory is slow.
  template <class T>
  T* provide(Buffer<T, Exec>& buffer, std::size_t count) {
    if (count <= buffer.size()) return buffer.data();
    bytes_ -= buffer.bytes();
    const std::size_t left = bytes_left() / sizeof(T);
    if (count > left) throw std::bad_alloc();
    const std::size_t roomy = std::max(4 * count, by_machine<Exec>(1 << 16, 1 << 24) / sizeof(T));
    buffer.reserve(
        exec_, std::clamp(std::min(roomy, left / 32), std::min(count + count / 16, left), left));
    bytes_ += buffer.bytes();
    return buffer.data();
  }

  template <class Term>
  Term* provide_terms(Level<Exec>& level, std::size_t count) {
    level.term_bytes = sizeof(Term);
    return reinterpret_cast<Term*>(provide(level.terms, count * sizeof(Term)));
  }

  [[nodiscard]] Shelves shelves() const { return {arrivals_.data(), sizes_.data(), room_}; }

  /// Calls `launch(begin, end)` for parts of [0, count), between which the progress hook is heard.
  template <class Launch>
  bool in_parts(std::int64_t count, double effort, const Launch& launch_part) {
    const std::int64_t part = count / (1 + static_cast<std::int64_t>(effort / launch_effort)) + 1;
    for (std::int64_t first = 0; first < count; first += part) {
      if (first > 0) exec_.fence("cycle_enum::sweep::progress");
      if (first > 0 && !meter_.goes_on()) return false;
      launch_part(first, std::min(first + part, count));
    }
    return true;
  }

  template <class Kernel>
  bool launch(const char* label, std::int64_t count, SweepPlan::Size size, const Kernel& kernel) {
    return in_parts(count, effort_of_step(exec_, size), [&](std::int64_t begin, std::int64_t end) {
      Kokkos::parallel_for(label, Policy(exec_, begin, end), kernel);
    });
  }

  bool expand(std::size_t step, const Level<Exec>& parents) {
    workers_ = runs_of(parents);
    for (;;) {
      if (workers_ * room_ > max_events) throw std::bad_alloc();
      provide(arrivals_, workers_ * room_);
      provide(sizes_, workers_);
      const Expand<run_length> kernel{plan_.steps[step],
                                      {plan_.is_directed, plan_.max_length},
                                      plan_.distances.empty() ? nullptr : distances_.data() + step,
                                      parents.states.data(),
                                      static_cast<Index>(parents.summary.states),
                                      shelves()};
      Outcome outcome{};
      in_parts(workers_, effort_of_step(exec_, {parents.size().states, 0}),
               [&](std::int64_t begin, std::int64_t end) {
                 Outcome part{};
                 Kokkos::parallel_reduce("cycle_enum::sweep::expand", Policy(exec_, begin, end),
                                         kernel, part);
                 kernel.join(outcome, part);
               });
      arrival_count_ = outcome.arrivals;
      if (!meter_.goes_on()) return false;
      if (outcome.fullest <= room_) return true;
      room_ = outcome.fullest + outcome.fullest / 8;
    }
  }

  /// Returns its mask.
  Word clear_table(std::int64_t entries) {
    const Word size = std::bit_ceil(Word(entries + entries / 2 + 1));
    Kokkos::parallel_for("cycle_enum::sweep::clear", indices_below(exec_, size),
                         ClearTable{provide(table_, size)});
    return size - 1;
  }

  /// Makes a level of the arrivals, whose terms are those of `from`.
  bool merge(const Level<Exec>& from, Level<Exec>& to) {
    to.summary = {};
    if (arrival_count_ == 0) return true;
    const Word mask = clear_table(arrival_count_);
    if (!launch("cycle_enum::sweep::meet", workers_, {double(arrival_count_), 0},
                Meet{shelves(), table_.data(), mask}))
      return false;
    upload(exec_, &to.summary, summary_.data(), 1);
    Kokkos::parallel_scan(
        "cycle_enum::sweep::number", indices_below(exec_, workers_),
        Number{shelves(), workers_, plan_.period, provide(to.states, arrival_count_),
               provide(hosts_, arrival_count_), summary_.data()});
    to.summary = download(exec_, summary_.data());
    states_made_ += to.summary.states;
    meter_.effort += effort_of_step(exec_, to.size());
    if (from.term_bytes == sizeof(Tally)) return gather<Tally, Tally>(from, to);
    if (from.term_bytes == sizeof(Count)) return gather<Count, Count, Tally>(from, to);
    return gather<Word, Word, Count>(from, to);
  }

  /// Sums in the type To or, if that turns out too narrow, in the Wider one.
  template <class From, class To, class... Wider>
  bool gather(const Level<Exec>& from, Level<Exec>& to) {
    const Gather<run_length, From, To> kernel{arrivals_.data(),
                                              to.states.data(),
                                              static_cast<Index>(to.summary.states),
                                              hosts_.data(),
                                              reinterpret_cast<const From*>(from.terms.data()),
                                              provide_terms<To>(to, to.summary.terms),
                                              plan_.period,
                                              lane_bits_for(to),
                                              summary_.data()};
    const bool is_whole =
        launch("cycle_enum::sweep::gather", runs_of(to) << kernel.lane_bits, to.size(), kernel);
    if constexpr (sizeof...(Wider) > 0) {
      if (is_whole && download(exec_, summary_.data()).is_too_narrow != 0)
        return gather<From, Wider...>(from, to);
    }
    return is_whole;
  }

  bool multiply(const Level<Exec>& parents, const Level<Exec>& endings, Products products,
                std::vector<Count>& by_choice) {
    const int lane_bits = lane_bits_for(endings);
    const std::int64_t affordable =
        (bytes_left() / 4 + products_.bytes()) / sizeof(Count) / products.per_slice();
    products.slices = Index(std::clamp<std::int64_t>(
        std::min(workers_, affordable), 1,
        std::clamp(resident_threads(exec_) >> lane_bits, 1, threshold::most_product_slices)));
    products.counts = provide(products_, products.slices * products.per_slice());
    zero_fill(exec_, products.counts, products.slices * products.per_slice());
    const double effort = effort_of_products(
        exec_, parents.size().terms * endings.size().terms / std::max(endings.size().states, 1.0));
    meter_.effort += effort;
    const Terms behind{reinterpret_cast<const Word*>(parents.terms.data()),
                       Index(parents.term_bytes / sizeof(Word))};
    const bool is_whole = in_parts(workers_, effort, [&](std::int64_t begin, std::int64_t end) {
      endings.with_terms([&]<class Term>(const Term* ahead) {
        Kokkos::parallel_for("cycle_enum::sweep::multiply",
                             indices_below(exec_, std::size_t(products.slices) << lane_bits),
                             Multiply<run_length, Term>{shelves(), Span{Index(begin), Index(end)},
                                                        parents.states.data(), behind, ahead,
                                                        plan_.period, products, lane_bits});
      });
    });
    by_choice.resize(products.per_slice());
    Kokkos::parallel_for("cycle_enum::sweep::sum_slices", indices_below(exec_, by_choice.size()),
                         SumSlices{products});
    download(exec_, products.counts, by_choice.data(), by_choice.size());
    return is_whole;
  }

  Exec exec_;
  const SweepPlan& plan_;
  std::size_t memory_;
  Meter& meter_;
  std::size_t bytes_ = 0;
  std::uint64_t states_made_ = 0;

  // Of the present step.
  std::int64_t workers_ = 0;
  std::int64_t arrival_count_ = 0;
  Index room_ = 2 * run_length;

  Buffer<SlotDistances, Exec> distances_{"cycle_enum::sweep::distances"};
  Buffer<Arrival, Exec> arrivals_{"cycle_enum::sweep::arrivals"};
  Buffer<Index, Exec> sizes_{"cycle_enum::sweep::shelf_sizes"};
  Buffer<Index, Exec> table_{"cycle_enum::sweep::table"};
  Buffer<Index, Exec> hosts_{"cycle_enum::sweep::hosts"};
  Buffer<Count, Exec> products_{"cycle_enum::sweep::products"};
  Buffer<Summary, Exec> summary_{"cycle_enum::sweep::summary"};
};

}  // namespace cycle_enum::detail::sweeping
