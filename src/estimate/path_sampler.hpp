// Rounds of random paths through cycle unions (kernels/draw/). One path serves all lengths.
#pragma once

#include <cycle_enum/estimate/allot.hpp>
#include <cycle_enum/estimate/sampler.hpp>
#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/kernels/plan/draw_thresholds.hpp>

#include <optional>

namespace cycle_enum::detail {

template <class Exec>
class PathSampler final : public Sampler, private Sink<Exec> {
 public:
  /// No cycle is longer than `longest`.
  PathSampler(const Exec& exec, Inquiry<Exec>& inquiry, int longest)
      : exec_(exec), inquiry_(inquiry), lengths_(std::min(longest, longest_listed) + 1) {}

  [[nodiscard]] bool can_draw(int /*length*/) const override { return !is_barren_; }
  /// It has tried all starts, and none has a union.
  [[nodiscard]] bool is_barren() const { return is_barren_; }

  /// Lengths that are near each other come from like paths. Where some of them show a long tail,
  /// the others have only been lucky, and lack what it holds.
  [[nodiscard]] Estimate estimate(int length) const override {
    const int reach = length / threshold::lengths_per_neighbor;
    for (auto near = pools.lower_bound(length - reach); near != pools.upper_bound(length + reach);
         ++near) {
      if (!near->second.estimate().value) return {};
    }
    return pool(length).estimate();
  }

  [[nodiscard]] double steps_to(double tolerance, std::span<const int> lengths) const override {
    double steps = 0;
    for (const int length : lengths)
      steps = std::max(steps, steps_left(pool(length), steps_taken, tolerance));
    return steps;
  }

  void draw(double steps, double /*tolerance*/, std::span<const int> /*lengths*/,
            std::uint64_t seed) override {
    if (!allotment_) allotment_.emplace(exec_, inquiry_.start_count());
    const auto [lottery, planned] = allotment_->next_round(steps, seed);
    if ((is_barren_ = lottery.visits == nullptr)) return;
    samples_ = {lottery, allotment_->records(), moments_.reserve(exec_, lengths_), lengths_};
    zero_fill(exec_, samples_.moments, lengths_);
    if (!inquiry_.draw(*this)) return;
    std::vector<Moments> round(lengths_);
    download(exec_, samples_.moments, round.data(), round.size());
    // A larger round is also better aimed, since it comes later.
    const double weight = planned * planned;
    for (int length = 0; length < lengths_; ++length) {
      if (round[length].sum > 0 || pools.contains(length))
        pools.try_emplace(length, empty_).first->second.add(round[length], weight);
    }
    empty_.add({}, weight);
    steps_taken += planned;
  }

 private:
  /// Longer cycles count only in the total.
  static constexpr int longest_listed = 1 << 14;

  [[nodiscard]] Detail detail() const override { return Detail::samples; }
  [[nodiscard]] Samples samples() const override { return samples_; }

  Exec exec_;
  Inquiry<Exec>& inquiry_;
  int lengths_;
  std::optional<Allotment<Exec>> allotment_;
  Buffer<Moments, Exec> moments_{"cycle_enum::draw::moments"};
  Samples samples_;
  /// Of a length that no round has found.
  Pool empty_;
  bool is_barren_ = false;
};

}  // namespace cycle_enum::detail
