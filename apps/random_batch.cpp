#include "random_batch.hpp"

#include <cycle_enum/io/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>
#include <utility>

namespace cycle_enum::app {
namespace {

/// The standard fixes the engine's numbers, but not those of its distributions or of shuffle.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  template <class Integer>
  Integer between(Integer first, Integer last) {
    const Count choices = Count{std::uint64_t(last) - std::uint64_t(first)} + 1;
    return static_cast<Integer>(std::uint64_t(first) + std::uint64_t(engine_() * choices >> 64));
  }

 private:
  std::mt19937_64 engine_;
};

auto ends_of(const Event& event) { return std::pair(event.source, event.target); }

void require_enough(std::string_view flag, Index wanted, std::int64_t available,
                    const BatchRecipe& recipe) {
  if (wanted <= available) return;
  throw io::UsageError(
      fmt::format("{} {}: only {} are possible in this graph{}", flag, wanted, available,
                  recipe.locality < max_vertices ? " within --batch-locality" : ""));
}

}  // namespace

Changes random_batch(const io::EdgeList& list, const BatchRecipe& recipe) {
  const bool undirected = list.symmetric;
  Dice dice(recipe.seed);
  const Vertex vertices = std::min(recipe.locality, list.names.size());
  const Vertex first = dice.between(0, list.names.size() - vertices);
  const Vertex last = first + vertices - 1;

  std::vector<Event> present = list.events();
  std::erase_if(present, [&](const Event& event) {
    return std::min(event.source, event.target) < first ||
           std::max(event.source, event.target) > last || event.source == event.target ||
           (undirected && event.source > event.target);
  });
  std::ranges::sort(present, {}, detail::fields_of);
  if (!list.timed) present.erase(std::unique(present.begin(), present.end()), present.end());

  const std::int64_t pairs = std::int64_t{vertices} * (vertices - 1) / (undirected ? 2 : 1);
  const std::int64_t any_events = pairs > 0 ? max_events : 0;
  // Without a row there is no kind to give an insertion.
  if (list.has_kinds && list.sources.empty())
    require_enough("--inserts", recipe.insertions, 0, recipe);
  require_enough("--deletes", recipe.deletions, std::ssize(present), recipe);
  require_enough("--inserts", recipe.insertions,
                 list.timed ? any_events : pairs - std::ssize(present), recipe);

  Changes changes;
  const auto [earliest, latest] =
      list.times.empty() ? std::ranges::minmax_result<Time>{} : std::ranges::minmax(list.times);
  std::set<std::pair<Vertex, Vertex>> inserted;
  while (std::ssize(changes.insertions) < recipe.insertions) {
    Event event{dice.between(first, last), dice.between(first, last),
                dice.between(earliest, latest)};
    if (event.source == event.target || (undirected && event.source > event.target)) continue;
    if (list.timed || (!std::ranges::binary_search(present, ends_of(event), {}, ends_of) &&
                       inserted.emplace(event.source, event.target).second)) {
      if ((list.has_amounts || list.has_kinds) && !list.sources.empty()) {
        const Event model = list.event(dice.between(std::size_t{0}, list.sources.size() - 1));
        event.amount = model.amount;
        event.kind = model.kind;
      }
      changes.insertions.push_back(event);
    }
  }
  for (std::size_t i = 0; i < static_cast<std::size_t>(recipe.deletions); ++i) {
    std::swap(present[i], present[dice.between(i, present.size() - 1)]);
    changes.deletions.push_back(present[i]);
  }
  return changes;
}

}  // namespace cycle_enum::app
