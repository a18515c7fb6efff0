// The depth-first search, on a stack for each team, and how idle teams take over parts of it.
//
// Persistent teams claim problems from a counter. A launch ends after a number of steps, or soon
// after a good part of the teams have run out of work; the stacks stay in memory. Between launches
// each busy stack gives its shallowest untried arcs to idle ones. No team waits for another.
//
// A walker says what the search does at a vertex. It has:
//   Team, Place, Memory     who walks, what it keeps of a vertex on the path, and its other arrays
//   attach(problem, depth)  carries on with a stack of that depth; -1 starts afresh
//   enter(depth, arc)       extends the path, and returns the arcs to try there
//   leave(depth)            undoes that
//   examine(depth, arcs)    deals with one or more of these arcs, and says what to do next
//   steps                   the work done, which it may add to
//   finish()                hands in what it has counted
#pragma once

#include <cycle_enum/kernels/sinks/outlet.hpp>

namespace cycle_enum::detail {

enum class Move {
  stay,
  descend,  ///< Along the arc that was examined last.
  stall     ///< The output is full.
};

template <class Place>
struct alignas(8) Frame {
  Span untried;
  /// The arc that led here.
  Index arc;
  Place place;
};

template <class Place>
struct Stack {
  struct Header {
    /// Or -1 where the team is idle.
    Index problem;
    Index depth;
    /// The frames came from another team, so the walker has yet to enter them.
    bool adopted;
  };

  Carved<Header> header;
  Carved<Frame<Place>> frames;

  KOKKOS_FUNCTION Stack(Carver& carver, Index most_depth)
      : header(carver.take<Header>(1)),
        frames(carver.take<Frame<Place>>(std::size_t(most_depth) + 1)) {}
};

/// The counters of one launch.
struct SearchStatus {
  alignas(64) Index claimed = 0;
  alignas(64) Index idle = 0;
  Index busy = 0;
  Index adopters = 0;
  /// Of all teams together, and of the one that took the most.
  std::int64_t steps = 0;
  std::int64_t most_steps = 0;
};

/// What lasts from one launch to the next.
struct Stacks {
  Carved<SearchStatus> status;
  /// The teams that ended the last launch without work, and from the other end those with work.
  Carved<int> roster;
  Carved<std::byte> memory;
  std::size_t bytes_each;
  Index most_depth;
  int count;

  KOKKOS_FUNCTION Stacks(Carver& carver, int teams, std::size_t bytes, Index depth)
      : status(carver.take<SearchStatus>(1)),
        // In whole cache lines, like the status and each stack.
        roster(carver.take<int>(teams / 32 * 32 + 32)),
        memory(carver.take<std::byte>(teams * bytes)),
        bytes_each(bytes),
        most_depth(depth),
        count(teams) {}

  [[nodiscard]] KOKKOS_FUNCTION Carver of(int team) const {
    return Carver(&memory[team * bytes_each]);
  }
};

template <class Exec, class Walker>
struct Search {
  using Team = typename Walker::Team;
  using Frames = Carved<Frame<typename Walker::Place>>;
  using Header = typename Stack<typename Walker::Place>::Header;

  Task task;
  Problems problems;
  Demand demand;
  Stacks stacks;
  bool first_launch;
  /// The launch may end early once this many teams are idle.
  int impatient;
  std::int64_t least_steps;
  std::int64_t most_steps;
  Outlet<Exec> outlet;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team team(member);
    if (team.id() >= stacks.count) return;
    Carver carver = stacks.of(team.id());
    const Stack<typename Walker::Place> stack(carver, stacks.most_depth);
    Walker walker(team, task, typename Walker::Memory(carver, demand, task), stack.frames, outlet);
    Header at = first_launch ? Header{-1, 0, false} : *stack.header;
    if (at.problem >= 0) resume(team, walker, stack.frames, at);
    for (std::int64_t next_check = least_steps;;) {
      if (at.problem < 0 && !begin_next(team, walker, stack.frames, at)) break;
      if (!walk(team, walker, stack.frames, at, next_check)) break;
      if (walker.steps < next_check) continue;
      if (walker.steps >= most_steps || team.agree([&] { return should_pause(); })) break;
      next_check = walker.steps + least_steps;
    }
    walker.finish();
    team.once([&] {
      *stack.header = {at.problem, at.depth, false};
      SearchStatus& status = *stacks.status;
      const Index place = at.problem < 0
                              ? Kokkos::atomic_fetch_add(&status.idle, 1)
                              : stacks.count - 1 - Kokkos::atomic_fetch_add(&status.busy, 1);
      stacks.roster[place] = team.id();
      if (walker.steps == 0) return;
      Kokkos::atomic_add(&status.steps, walker.steps);
      Kokkos::atomic_max(&status.most_steps, walker.steps);
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION int should_pause() const {
    return peek(stacks.status->idle) >= impatient || outlet.is_full();
  }

  KOKKOS_FUNCTION void resume(const Team& team, Walker& walker, Frames frames,
                              const Header& at) const {
    walker.attach(*problems.items[at.problem], at.adopted ? -1 : at.depth);
    for (Index depth = 0; at.adopted && depth <= at.depth; ++depth) {
      walker.enter(depth, team.read(frames[depth].arc));
    }
  }

  KOKKOS_FUNCTION bool begin_next(const Team& team, Walker& walker, Frames frames,
                                  Header& at) const {
    const Index problem = team.agree([&] {
      Index next = 0;
      do {
        next = Kokkos::atomic_fetch_add(&stacks.status->claimed, 1);
      } while (next < problems.count && problems.items[next]->solver != Walker::solver);
      return next;
    });
    if (problem >= problems.count) return false;
    at = {problem, 0, false};
    walker.attach(*problems.items[problem], -1);
    const Span arcs = walker.enter(0, -1);
    team.once([&] { frames[0].untried = arcs; });
    return true;
  }

  /// Searches until the stack is empty or `until` steps are done. False if the output is full.
  KOKKOS_FUNCTION bool walk(const Team& team, Walker& walker, Frames frames, Header& at,
                            std::int64_t until) const {
    Index depth = at.depth;
    Span arcs = frames[depth].untried;
    Move move = Move::stay;
    for (; move != Move::stall && walker.steps < until; ++walker.steps) {
      if (arcs.size() == 0) {
        walker.leave(depth);
        if (--depth < 0) {
          at.problem = -1;
          return true;
        }
        arcs = frames[depth].untried;
      } else if (move = walker.examine(depth, arcs); move == Move::descend) {
        team.sync();
        if (team.leads()) frames[depth].untried = arcs;
        arcs = walker.enter(++depth, arcs.begin - 1);
      }
    }
    at.depth = depth;
    team.once([&] { frames[depth].untried = arcs; });
    return move != Move::stall;
  }
};

/// Each busy stack gives untried arcs, the shallowest first, to up to `quota` idle teams.
template <class Place>
struct ShareWork {
  using Stack = detail::Stack<Place>;

  Stacks stacks;
  int idle_count;
  int quota;

  [[nodiscard]] KOKKOS_FUNCTION Stack stack_of(int team) const {
    Carver carver = stacks.of(team);
    return Stack(carver, stacks.most_depth);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t busy) const {
    const Stack own = stack_of(stacks.roster[idle_count + busy]);
    const Index top = own.header->depth;
    constexpr std::int64_t most_copied_frames = 1 << 16;
    std::int64_t copied = 0;
    for (Index depth = 0, left = quota; depth <= top && left > 0 && copied < most_copied_frames;
         ++depth) {
      Span& untried = own.frames[depth].untried;
      Index gifts = Kokkos::min(left, untried.size() - (depth == top ? 1 : 0));
      if (gifts <= 0) continue;
      const Index first = Kokkos::atomic_fetch_add(&stacks.status->adopters, gifts);
      gifts = Kokkos::min(gifts, idle_count - first);
      if (gifts <= 0) return;
      const Span all = untried;
      const auto cut = [&](std::int64_t i) {
        return all.begin + Index(all.size() * i / (gifts + 1));
      };
      untried.end = cut(1);
      for (Index i = 0; i < gifts; ++i) {
        give(own, depth, {cut(i + 1), cut(i + 2)}, stack_of(stacks.roster[first + i]));
      }
      left -= gifts;
      copied += std::int64_t{gifts} * depth;
    }
  }

  static KOKKOS_FUNCTION void give(const Stack& from, Index depth, Span arcs, const Stack& to) {
    for (Index i = 0; i <= depth; ++i) {
      to.frames[i].arc = from.frames[i].arc;
      to.frames[i].untried = i == depth ? arcs : Span{};
    }
    *to.header = {from.header->problem, depth, true};
  }
};

}  // namespace cycle_enum::detail
