// Builds each problem's tables (tables.hpp) from its arcs.
#include <cycle_enum/kernels/prepare.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/kernels/tables.hpp>

namespace cycle_enum::detail {
namespace {

template <class Team>
class TableBuilder {
 public:
  KOKKOS_FUNCTION TableBuilder(const Team& team, const Task& task, Problem& problem, Index& counter)
      : team_(team),
        task_(task),
        problem_(problem),
        vertices_(problem.vertices()),
        arcs_(problem.arcs()),
        n_(problem.vertex_count),
        m_(problem.arc_count),
        counter_(counter) {}

  KOKKOS_FUNCTION void build() const {
    if (problem_.solver == Solver::closing) fill(tables_of<ClosingTables>(problem_, task_));
    if (problem_.solver == Solver::enumerate) fill(tables_of<BundleTables>(problem_, task_));
    if (problem_.solver == Solver::merge && task_.ordered) sort_by_tail_and_time();
    with_width(problem_.words, [&](auto words) {
      constexpr int width = decltype(words)::value;
      if (task_.ordered) {
        fill(tables_of<WalkTables<width>>(problem_, task_));
      } else {
        fill(tables_of<PathTables<width>>(problem_, task_));
      }
    });
  }

 private:
  static KOKKOS_FUNCTION Index list_of(const LocalArc& arc) {
    return 2 * arc.tail + (arc.head == local_root ? 1 : 0);
  }

  struct ByListAndTime {
    KOKKOS_FUNCTION bool operator()(const LocalArc& a, const LocalArc& b) const {
      const auto key = [](const LocalArc& arc) {
        return std::int64_t{list_of(arc)} << 32 | arc.event;
      };
      return key(a) < key(b);
    }
  };

  struct ByEndsAndTime {
    KOKKOS_FUNCTION bool operator()(const LocalArc& a, const LocalArc& b) const {
      if (a.tail != b.tail) return a.tail < b.tail;
      return a.head != b.head ? a.head < b.head : a.event < b.event;
    }
  };

  KOKKOS_FUNCTION void sort_by_tail_and_time() const { team_.sort(arcs_, m_, ByListAndTime{}); }

  /// The offsets of `keys` lists over `items` that are sorted by key.
  template <class KeyOf>
  KOKKOS_FUNCTION void delimit(Index items, Index keys, Index* offsets, const KeyOf& key_of) const {
    team_.for_each(items + 1, [&](Index i) {
      const Index last = i < items ? key_of(i) : keys;
      for (Index key = i > 0 ? key_of(i - 1) + 1 : 0; key <= last; ++key) offsets[key] = i;
    });
  }

  /// The reversed problem has the same paths, and fewer states if it begins with fewer choices.
  KOKKOS_FUNCTION void start_at_the_narrower_end() const {
    team_.once([&] { counter_ = 0; });
    team_.for_each(m_, [&](Index i) {
      const Index lead = Index{arcs_[i].tail == local_head} - Index{arcs_[i].head == local_root};
      if (lead != 0) team_.add(counter_, lead);
    });
    if (counter_ <= 0) return;
    const auto mirrored = [](Vertex v) { return v > local_root ? v : local_root - v; };
    team_.for_each(m_, [&](Index i) {
      arcs_[i] = {mirrored(arcs_[i].head), mirrored(arcs_[i].tail), arcs_[i].event};
    });
  }

  template <int Words>
  KOKKOS_FUNCTION void fill(const PathTables<Words>& tables) const {
    const auto add = [&](BitSet<Words>& set, Index bit) {
      team_.set_bits(set.words[bit / word_bits], std::uint64_t{1} << bit % word_bits);
    };
    if (!problem_.is_bounded(task_)) start_at_the_narrower_end();
    const Index head_row = problem_.width;
    team_.for_each(head_row + 1, [&](Index row) {
      tables.rows[row] = {};
      if (row == head_row) *tables.closers = {};
    });
    team_.for_each(m_, [&](Index i) {
      const LocalArc arc = arcs_[i];
      const bool from_head = arc.tail == local_head;
      const Index tail = from_head ? head_row : vertices_[arc.tail].bit;
      if (arc.head == local_root) {
        from_head ? add(tables.rows[head_row].in, 0) : add(*tables.closers, tail);
        return;
      }
      add(tables.rows[tail].out, vertices_[arc.head].bit);
      if (!from_head) add(tables.rows[vertices_[arc.head].bit].in, tail);
    });
    if (!problem_.is_bounded(task_)) return;
    team_.for_each(task_.max_hops, [&](Index hops) {
      BitSet<Words> near;
      for (Vertex v = 0; v < n_; ++v) {
        if (vertices_[v].hops <= hops) near = near | BitSet<Words>::of(vertices_[v].bit);
      }
      tables.within[hops] = near;
    });
  }

  template <int Words>
  KOKKOS_FUNCTION void fill(const WalkTables<Words>& tables) const {
    using Set = BitSet<Words>;
    const Index* offsets = tables.offsets;
    delimit(m_, 2 * n_, tables.offsets, [&](Index i) { return list_of(arcs_[i]); });
    team_.for_each(m_, [&](Index i) {
      tables.future[i] = {};
      if (arcs_[i].head == local_root) return;
      const Index after = task_.after(arcs_[i].event);
      const auto later_in = [&](Index list) {
        const Span all{offsets[list], offsets[list + 1]};
        return Span{bisect(all, [&](Index j) { return arcs_[j].event < after; }), all.end};
      };
      const Vertex head = arcs_[i].head;
      tables.steps[i] = {later_in(2 * head), later_in(2 * head + 1).size(),
                         static_cast<std::int16_t>(vertices_[head].bit),
                         static_cast<std::int16_t>(vertices_[head].hops)};
    });
    // Each pass looks at least one hop further, and most look many.
    for (Index pass = 1; problem_.width > 0 && pass < task_.max_hops; ++pass) {
      team_.once([&] { counter_ = 0; });
      team_.for_each(n_, [&](Vertex v) {
        Set future;
        for (Index i = offsets[2 * v + 1] - 1; i >= offsets[2 * v]; --i) {
          const auto step = tables.steps[i];
          future = future | Set::of(step.bit);
          if (step.next.size() > 0) future = future | tables.future[step.next.begin];
          if (future == tables.future[i]) continue;
          tables.future[i] = future;
          team_.raise(counter_, 1);
        }
      });
      if (counter_ == 0) break;
    }
  }

  KOKKOS_FUNCTION void fill(const ClosingTables& tables) const {
    group_by(
        team_, m_, n_, tables.out_offsets, [&](Index i) { return arcs_[i].tail; },
        [&](Index i, Index at) { tables.heads[at] = arcs_[i].head; });
    group_by(
        team_, m_, n_, tables.in_offsets, [&](Index i) { return arcs_[i].head; },
        [&](Index i, Index at) { tables.tails[at] = arcs_[i].tail; });
    auto* walks = tables.walks;
    team_.for_each(n_, [&](Vertex v) { walks[v] = {-1, 0, 0, vertices_[v].hops}; });
    const Index first_closer = tables.in_offsets[local_root];
    team_.for_each(tables.in_offsets[local_root + 1] - first_closer, [&](Index column) {
      walks[tables.tails[first_closer + column]].column = column;
    });
    team_.for_each(m_, [&](Index i) {
      if (walks[arcs_[i].head].column >= 0) team_.add(walks[arcs_[i].tail].of_two_hops, 1);
    });
    if (problem_.width == 0) return;
    team_.for_each(std::size_t(problem_.width) * n_, [&](std::size_t i) { tables.pairs[i] = 0; });
    team_.for_each(m_, [&](Index i) {
      const auto [tail, head, event] = arcs_[i];
      if (walks[head].of_two_hops > 0)
        team_.add(walks[tail].of_three_hops, walks[head].of_two_hops);
    });
    // In the order of the in-lists, so that one column is filled at a time.
    team_.for_each(m_, [&](Index at) {
      const Vertex head = bisect({0, n_}, [&](Vertex v) { return tables.in_offsets[v + 1] <= at; });
      if (walks[head].column < 0) return;
      std::uint32_t* column = tables.pairs + std::size_t(walks[head].column) * n_;
      const Vertex middle = tables.tails[at];
      team_.add(column[middle], 1U);
      const Index end = tables.in_offsets[middle + 1];
      for (Index i = tables.in_offsets[middle]; i < end; ++i)
        team_.add(column[tables.tails[i]], 2U);
    });
  }

  KOKKOS_FUNCTION void fill(const BundleTables& tables) const {
    team_.sort(arcs_, m_, ByEndsAndTime{});
    const auto share_bundle = [&](Index a, Index b) {
      return a == b || (task_.goal != Goal::cycles && arcs_[a].tail == arcs_[b].tail &&
                        arcs_[a].head == arcs_[b].head);
    };
    const auto begins_bundle = [&](Index i) { return i == 0 || !share_bundle(i - 1, i); };
    auto* bundles = tables.bundles;
    const Index count = team_.scan(m_, begins_bundle, [&](Index i, Index bundle) {
      if (task_.ordered) tables.after[i] = task_.after(arcs_[i].event);
      if (!begins_bundle(i)) return;
      const Index end = gallop({i + 1, m_}, [&](Index j) { return share_bundle(i, j); });
      bundles[bundle] = {arcs_[i].head, vertices_[arcs_[i].head].hops, {i, end}};
    });
    delimit(count, n_, tables.out_offsets,
            [&](Index b) { return arcs_[bundles[b].arcs.begin].tail; });
    group_by(
        team_, count, n_, tables.in_offsets, [&](Index b) { return bundles[b].head; },
        [&](Index b, Index at) { tables.in_bundles[at] = b; });
  }

  const Team& team_;
  const Task& task_;
  Problem& problem_;
  const LocalVertex* vertices_;
  LocalArc* arcs_;
  Index n_;
  Index m_;
  Index& counter_;
};

template <class Exec>
struct PrepareTables {
  Task task;
  Problem** problems;
  Index count;
  Index per_team;

  KOKKOS_FUNCTION void operator()(const Member<Exec>& member) const {
    const Team<Exec> team(member);
    Index& counter = team.template shared<Index>();
    const Index first = team.id() * per_team;
    for (Index i = first; i < Kokkos::min(first + per_team, count); ++i) {
      TableBuilder<Team<Exec>>(team, task, *problems[i], counter).build();
    }
  }
};

}  // namespace

template <class Exec>
void prepare_tables(const Exec& exec, const Task& task, Problem** problems, Index count,
                    int team_size) {
  const Index per_team = 1 + count / (64 * resident_teams(exec, team_size));
  launch_teams("cycle_enum::prepare_tables", exec, (count + per_team - 1) / per_team, team_size,
               PrepareTables<Exec>{task, problems, count, per_team}, sizeof(Index));
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template void prepare_tables(const Exec&, const Task&, Problem**, Index, int);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
