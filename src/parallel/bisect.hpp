// Binary searches over ranges of indices, on the host or the device.
#pragma once

#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <limits>

namespace cycle_enum::detail {

inline constexpr Index infinite = std::numeric_limits<Index>::max();

/// The indices from `begin` to just before `end`.
struct Span {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return end - begin; }
};

/// The first index of `span` that is not `before`, which must hold for a prefix.
template <class Before>
KOKKOS_INLINE_FUNCTION Index bisect(Span span, const Before& before) {
  Index first = span.begin;
  Index count = span.size();
  if (count <= 0) return first;
  // Written so that the compiler selects instead of branching.
  while (count > 1) {
    const Index half = count / 2;
    first = before(first + half - 1) ? first + half : first;
    count -= half;
  }
  return first + (before(first) ? 1 : 0);
}

/// As bisect, but faster where the answer is near the beginning.
template <class Before>
KOKKOS_INLINE_FUNCTION Index gallop(Span span, const Before& before) {
  for (std::int64_t step = 1; step < span.size(); step *= 4) {
    const auto probe = static_cast<Index>(span.begin + step - 1);
    if (!before(probe)) return bisect({span.begin, probe}, before);
    span.begin = probe + 1;
  }
  return bisect(span, before);
}

/// As gallop, with no branch to mispredict and no load to wait for if the answer is within 8
/// places.
template <class Before>
KOKKOS_FORCEINLINE_FUNCTION Index count_off(Span span, const Before& before) {
  constexpr Index reach = 8;
  if (span.size() <= 0) return span.begin;
  Index count = 0;
  for (Index i = 0; i < reach; ++i)
    count += before(Kokkos::min(span.begin + i, span.end - 1)) ? 1 : 0;
  if (count < reach) return span.begin + count;
  return before(span.end - 1) ? span.end : gallop({span.begin + reach, span.end}, before);
}

/// Shortens a long span eight ways at a time. A GPU waits for seven loads as long as for one.
template <class Before>
KOKKOS_INLINE_FUNCTION Span narrow(Span span, const Before& before) {
  constexpr Index ways = 8;
  constexpr Index long_span = 512;
  while (span.size() > long_span) {
    const Index step = span.size() / ways;
    Index part = 0;
    for (Index i = 1; i < ways; ++i) part += before(span.begin + i * step - 1) ? 1 : 0;
    span = {span.begin + part * step, part == ways - 1 ? span.end : span.begin + (part + 1) * step};
  }
  return span;
}

/// As bisect, for a span that may be long.
template <class Before>
KOKKOS_INLINE_FUNCTION Index bisect_wide(Span span, const Before& before) {
  KOKKOS_IF_ON_DEVICE((span = narrow(span, before);))
  return bisect(span, before);
}

/// As bisect, but faster where the answer is within a few places of `guess`, which may be anything.
template <class Before>
KOKKOS_INLINE_FUNCTION Index bisect_near(Span span, Index guess, const Before& before) {
  constexpr Index reach = 8;
  if (span.size() > 2 * reach && guess >= span.begin && guess <= span.end) {
    const Index first = Kokkos::clamp(guess - reach, span.begin, span.end - 2 * reach);
    const Index last = first + 2 * reach - 1;
    if (before(last)) return gallop({last + 1, span.end}, before);
    if (first == span.begin || before(first - 1)) {
      // A fixed number of steps, so that no branch is mispredicted.
      Index at = first;
      for (Index step = reach; step > 0; step /= 2) at += before(at + step - 1) ? step : 0;
      return at;
    }
    span.end = first;
  }
  return bisect_wide(span, before);
}

}  // namespace cycle_enum::detail
