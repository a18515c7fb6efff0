#include <cycle_enum/kernels/walks/walks.hpp>

#include <cycle_enum/parallel/instantiate.hpp>

#include <cmath>

namespace cycle_enum::detail {
namespace walks {

struct PlaceEvents {
  const Incidence* entries;
  Index* arc_of_event;

  KOKKOS_FUNCTION void operator()(std::int64_t arc) const {
    arc_of_event[entries[arc].event] = Index(arc);
  }
};

struct FindSequels {
  WalkArcs arcs;
  VertexSet through;
  Sequel* sequels;
  bool* repeats;
  Index* returns;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto start = Index(i);
    const Vertex root = arcs.tail_of(start);
    const bool is_wanted = arcs.is_timed() || through.size == 0 || through.has(root);
    returns[start] = is_wanted ? arcs.ways_into(root, arcs.window_of(start)) : 0;
    arcs.for_each_layer(start, [&](int layer, const Sequel& sequel, bool is_repeat) {
      const Index at = layer * arcs.count + arcs.arc_of(start);
      sequels[at] = sequel;
      repeats[at] = is_repeat;
    });
  }
};

/// The next row's weight of an arc, in the unit of the last.
struct Extend {
  WalkArcs arcs;
  const Sequel* sequels;
  /// Null before the first row.
  const std::uint64_t* last;
  const std::uint64_t* last_by_edge;

  KOKKOS_FUNCTION double operator()(int layer, Index arc) const {
    const Index first = layer * arcs.count;
    const Sequel& sequel = sequels[first + arc];
    if (last == nullptr) return arcs.ways_on(arc, sequel);
    return double(Weights{last + first}.of(sequel.arcs) -
                  Weights{last_by_edge + first}.of(sequel.replies));
  }
};

struct WeighArcs {
  Extend extend;
  const bool* repeats;
  double* weights;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto at = Index(i);
    weights[i] = repeats[i] ? 0 : extend(at / extend.arcs.count, at % extend.arcs.count);
  }
};

struct WeighStarts {
  Extend extend;
  const Index* returns;
  double* weights;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto start = Index(i);
    weights[i] = extend(extend.arcs.layer_of(start), extend.arcs.arc_of(start)) * returns[i];
  }
};

struct Total {
  const double* weights;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& total) const { total += weights[i]; }
};

/// Rounding up keeps every walk possible, and moves a sum by less than one part in 10^9.
struct SumUp {
  using value_type = std::uint64_t;
  const double* weights;
  double scale;
  std::uint64_t* sums;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum, bool final) const {
    if (final && i == 0) sums[0] = 0;
    sum += std::uint64_t(std::int64_t(Kokkos::ceil(weights[i] * scale)));
    if (final) sums[i + 1] = sum;
  }
};

struct SumUpByEdge {
  using value_type = std::uint64_t;
  WalkArcs arcs;
  Weights row;
  std::uint64_t* sums;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum, bool final) const {
    const Index place = Index(i) % arcs.count;
    const Index at = Index(i) - place + arcs.arc_at(place);
    if (final && i == 0) sums[0] = 0;
    sum += row.of(Span{at, at + 1});
    if (final) sums[i + 1] = sum;
  }
};

/// Walk i of n has its start in the i-th of n equal parts of the weight. Neighbours then read the
/// same memory.
template <class Exec>
struct Draw {
  using value_type = Moments;
  WalkDrawer<Exec> drawer;
  Weights starts;
  std::int64_t walks;
  std::uint64_t seed;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Moments& moments) const {
    typename WalkDrawer<Exec>::Random random(seed_of(seed, i));
    const Span all{0, drawer.arcs.count};
    const std::uint64_t total = starts.of(all);
    const auto place = std::uint64_t((double(i) + random.drand()) / double(walks) * double(total));
    moments += Moments::of(drawer.draw(starts.at(all, Kokkos::min(place, total - 1)), random));
  }
  KOKKOS_FUNCTION void init(Moments& moments) const { moments = Moments{}; }
  KOKKOS_FUNCTION void join(Moments& moments, const Moments& more) const { moments += more; }
};

}  // namespace walks

template <class Exec>
Walks<Exec>::Walks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                   VertexSet through, std::size_t memory, Meter& meter)
    : exec_(exec),
      meter_(meter),
      arcs_{query.mode, EventLists(graph), FollowRule(graph, query), graph.vertex_count(),
            query.mode == Mode::simple ? graph.edge_count() : graph.event_count()},
      through_(through),
      shortest_(query.min_length) {
  if (arcs_.count == 0) return;
  if (arcs_.is_timed()) {
    const Time* times = graph.timeline().times.data();
    const Duration span =
        Duration(download(exec, times + arcs_.count - 1)) - Duration(download(exec, times));
    constexpr int layers = threshold::periods_per_window + 1;
    arcs_.period = arcs_.follow.window / threshold::periods_per_window + 1;
    if (span / layers >= arcs_.period) arcs_.layers = layers;
  }
  // Each length takes a row and a table of starts, and all else as much as five lengths.
  const std::size_t entries = std::size_t(arcs_.layers) * arcs_.count;
  const std::size_t lengths = memory / sizeof(std::uint64_t) / (entries + arcs_.count);
  if (entries < max_events && lengths > 5)
    longest_ = int(
        std::min<std::size_t>(lengths - 4, std::min(query.max_length, threshold::longest_walk)));
}

template <class Exec>
void Walks<Exec>::find_sequels() {
  const Index entries = arcs_.layers * arcs_.count;
  if (arcs_.is_timed()) {
    arc_of_event_ = uninitialized_array<Index>(exec_, "cycle_enum::walks::arcs", arcs_.count);
    arcs_.arc_of_event = arc_of_event_.data();
    Kokkos::parallel_for("cycle_enum::walks::place_events", indices_below(exec_, arcs_.count),
                         walks::PlaceEvents{arcs_.events.entries[forward], arc_of_event_.data()});
  }
  returns_ = uninitialized_array<Index>(exec_, "cycle_enum::walks::returns", arcs_.count);
  sequels_ = uninitialized_array<Sequel>(exec_, "cycle_enum::walks::sequels", entries);
  repeats_ = uninitialized_array<bool>(exec_, "cycle_enum::walks::repeats", entries);
  weights_ = uninitialized_array<double>(exec_, "cycle_enum::walks::weights", entries);
  by_edge_ = uninitialized_array<std::uint64_t>(exec_, "cycle_enum::walks::sums", entries + 1);
  const std::int64_t each =
      resident_threads(exec_) * by_machine<Exec>(std::int64_t{1} << 17, std::int64_t{1} << 8);
  for (std::int64_t first = 0; first < arcs_.count && meter_.goes_on(); first += each) {
    Kokkos::parallel_for(
        "cycle_enum::walks::find_sequels",
        Kokkos::RangePolicy<Exec>(exec_, first, std::min<std::int64_t>(first + each, arcs_.count)),
        walks::FindSequels{arcs_, through_, sequels_.data(), repeats_.data(), returns_.data()});
  }
}

template <class Exec>
auto Walks<Exec>::sum_up(Index count, double unit) -> Row {
  double total = 0;
  Kokkos::parallel_reduce("cycle_enum::walks::total", indices_below(exec_, count),
                          walks::Total{weights_.data()}, total);
  const double scale = total > 0 ? std::ldexp(1.0, 61 - std::ilogb(total)) : 1;
  const Row row{uninitialized_array<std::uint64_t>(exec_, "cycle_enum::walks::sums", count + 1),
                unit / scale};
  Kokkos::parallel_scan("cycle_enum::walks::sum_up", indices_below(exec_, count),
                        walks::SumUp{weights_.data(), scale, row.sums.data()});
  return row;
}

/// The starts of cycles of length n are weighed like row n - 2, which their walks do not need.
template <class Exec>
void Walks<Exec>::add_row() {
  const Index entries = arcs_.layers * arcs_.count;
  const int length = int(rows_.size()) + 2;
  const Row last = rows_.empty() ? Row{} : rows_.back();
  const walks::Extend extend{arcs_, sequels_.data(), last.sums.data(), by_edge_.data()};
  if (length >= shortest_) {
    Kokkos::parallel_for("cycle_enum::walks::weigh_starts", indices_below(exec_, arcs_.count),
                         walks::WeighStarts{extend, returns_.data(), weights_.data()});
    starts_[length] = sum_up(arcs_.count, last.unit);
  }
  if (length == longest_) return;
  Kokkos::parallel_for("cycle_enum::walks::weigh_arcs", indices_below(exec_, entries),
                       walks::WeighArcs{extend, repeats_.data(), weights_.data()});
  rows_.push_back(sum_up(entries, last.unit));
  Kokkos::parallel_scan("cycle_enum::walks::sum_up", indices_below(exec_, entries),
                        walks::SumUpByEdge{arcs_, {rows_.back().sums.data()}, by_edge_.data()});
}

template <class Exec>
Moments Walks<Exec>::draw(int length, std::int64_t count, std::uint64_t seed) {
  if (sequels_.size() == 0) find_sequels();
  while (!starts_.contains(length) && meter_.goes_on()) add_row();
  if (!meter_.goes_on()) return {};
  const Row& starts = starts_.at(length);
  const auto weight = double(download(exec_, starts.sums.data() + arcs_.count));
  if (weight == 0) return {};
  WalkCounts tables{sequels_.data()};
  for (int i = 0; i < length - 2; ++i) tables.rows[i] = {rows_[i].sums.data()};
  const walks::Draw<Exec> kernel{
      {arcs_, tables, through_, length}, {starts.sums.data()}, count, seed};
  const std::int64_t each =
      resident_threads(exec_) *
      meter_.steps_per_launch(drawn_arc_pace<Exec> * threshold::steps_per_walk_hop * length);
  Moments moments;
  for (std::int64_t first = 0; first < count && meter_.goes_on(); first += each) {
    Moments more;
    Kokkos::parallel_reduce("cycle_enum::walks::draw",
                            Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(
                                exec_, first, std::min(first + each, count)),
                            kernel, more);
    moments += more;
  }
  return moments.times(weight * starts.unit / double(count));
}

#define CYCLE_ENUM_INSTANTIATE(Exec) template class Walks<Exec>;
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
