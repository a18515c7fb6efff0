// A batch takes three steps. The rows that its cycles may use become an excerpt: the unions of a
// few rows, or the whole window for many. The searcher counts that excerpt's cycles by closing row.
// Only then, knowing how many there are, does it list those that are wanted.
#include <cycle_enum/watch/basic_watcher.hpp>

#include <cycle_enum/watch/outbox.hpp>
#include <cycle_enum/watch/surroundings.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cycle_enum {

using namespace detail;

namespace {

// Set by generated payments, 7 days and 6 hops, with and without rules.
/// A batch with more than one row for so many of the window's is searched together with all of
/// them.
constexpr Index window_rows_per_row = 2;
/// Likewise if its unions are going to read so many arcs for each row of the window, and these few
/// more. So many rows show how it is going.
constexpr std::int64_t steps_per_window_row = 48;
constexpr std::int64_t free_steps = 1 << 16;
constexpr Index telling_rows = 256;
/// A listing for one row alone takes as long as passing over so many unwanted cycles.
constexpr double cycles_per_listing = 5000;
/// A row's union with more rows than this is listed in parts. Case: a busy ring, with a limit.
constexpr std::size_t largest_whole_union = 256;
constexpr std::size_t first_part_of_union = 48;
constexpr std::size_t growth_of_part = 4;

const Query& checked(const Query& query) {
  if (query.mode != Mode::temporal || query.distinct || query.shard.count != 1) {
    throw std::invalid_argument(
        "cycle_enum: a watch needs Mode::temporal, and has no distinct or shard");
  }
  validate(query, max_vertices, /*graph_has_times=*/true);
  return query;
}

/// What is left of a query for an excerpt.
Query for_excerpts(Query query) {
  query.min_length = std::max(query.min_length, 2);
  query.through.clear();
  query.exclude.clear();
  query.min_amount = 0;
  query.same_kind = query.paired_rows = query.sorted = false;
  query.limit = no_limit;
  return query;
}

/// One listing of an excerpt gives the short cycles of all rows, but also those that are not
/// wanted, and these grow quickly with the length. Returns the length up to which that is the
/// cheaper way.
int longest_to_list_together(const Histogram& all, std::span<const Cell> wanted) {
  std::map<int, double> saved;
  for (const Cell& cell : wanted) saved[cell.length] += cycles_per_listing;
  int best = 0;
  double gain = 0;
  double best_gain = 0;
  for (const auto& [length, cycles] : all.by_length) {
    gain += saved[length] - double(cycles);
    if (gain <= best_gain) continue;
    best = length;
    best_gain = gain;
  }
  return best;
}

}  // namespace

class BasicWatcher::State {
 public:
  State(std::unique_ptr<Searcher> searcher, const Query& query)
      : rows(checked(query)),
        searcher_(std::move(searcher)),
        query_(for_excerpts(query)),
        through_(query.through.begin(), query.through.end()),
        limit_(query.limit),
        events_per_row_(query.paired_rows ? 2 : 1),
        surroundings_(rows, query) {}

  CreditTable feed(std::span<const WatchedRow> batch, const ClosedCycle& on_closed) {
    places_ = rows.append(batch);
    first_new_ = rows.size() - static_cast<Index>(places_.size());
    if (places_.empty()) return {};
    CreditTable all = count();
    CreditTable closed{{{}, all.histogram.complete}, std::move(all.cells)};
    if (on_closed && closed.histogram.complete) {
      Outbox outbox(rows, within_limit(closed.cells), on_closed);
      closed.histogram.complete = list(all.histogram, outbox);
      outbox.flush();
    }
    for (Cell& cell : closed.cells) {
      cell.index = places_[cell.index - first_new_];
      closed.histogram.add(cell.length, cell.cycles);
    }
    return closed;
  }

  RecentRows rows;

 private:
  [[nodiscard]] bool is_loop(Index row) const {
    return rows.events()[row].source == rows.events()[row].target;
  }
  [[nodiscard]] bool is_on_watchlist(Vertex v) const {
    return through_.contains(rows.original_vertex(v));
  }

  /// The histogram of the batch's excerpt, and the cells of the new rows, by their recent numbers.
  CreditTable count() {
    CreditTable table;
    if (query_.max_length >= 2 && load(near_new_rows()))
      table = searcher_->count_per_closing_row(query_);
    for (Cell& cell : table.cells) cell.index = loaded_[cell.index];
    std::erase_if(table.cells, [&](const Cell& cell) { return cell.index < first_new_; });
    const auto others = std::ssize(table.cells);
    for (Index row = first_new_; row < rows.size(); ++row) {
      if (is_loop(row) && (through_.empty() || is_on_watchlist(rows.events()[row].source)))
        table.cells.push_back({row, 1, 1});
    }
    std::inplace_merge(table.cells.begin(), table.cells.begin() + others, table.cells.end(),
                       [](const Cell& a, const Cell& b) { return a.index < b.index; });
    return table;
  }

  /// In order, and each once.
  std::vector<NearRow> near_new_rows() {
    const Index oldest = rows.first_in_reach_of(rows.events()[first_new_].time);
    const UpdateStrategy strategy = query_.tuning.update_strategy;
    const bool is_large =
        rows.size() - first_new_ > (first_new_ - oldest) / window_rows_per_row + 1;
    bool takes_all =
        strategy == UpdateStrategy::automatic ? is_large : strategy == UpdateStrategy::recount;
    const auto most_steps = double(free_steps + steps_per_window_row * (rows.size() - oldest));
    double steps = 0;
    std::vector<NearRow> near;
    for (Index row = first_new_; row < rows.size() && !takes_all; ++row) {
      if (is_loop(row)) continue;
      steps += double(surroundings_.gather(row, near));
      const Index done = row + 1 - first_new_;
      const double foreseen =
          done < telling_rows ? steps : steps * (rows.size() - first_new_) / done;
      takes_all = foreseen > most_steps && strategy == UpdateStrategy::automatic;
      if (std::ssize(near) > 4 * std::int64_t{rows.size()}) drop_repeats(near);
    }
    drop_repeats(near);
    if (!takes_all) return near;
    near.clear();
    for (Index row = oldest; row < rows.size(); ++row) {
      if (!is_loop(row)) near.push_back({row, Part::start});
    }
    return near;
  }

  static void drop_repeats(std::vector<NearRow>& near) {
    std::sort(near.begin(), near.end(), [](NearRow a, NearRow b) {
      return a.row != b.row ? a.row < b.row : a.part > b.part;
    });
    const auto is_same = [](NearRow a, NearRow b) { return a.row == b.row; };
    near.erase(std::unique(near.begin(), near.end(), is_same), near.end());
  }

  /// Gives the searcher these rows, unless they plainly have no cycle that the query wants.
  bool load(std::span<const NearRow> near) {
    Excerpt excerpt;
    loaded_.clear();
    query_.through.clear();
    numbers_.resize(rows.vertex_count(), -1);
    const auto number = [&](Vertex v) {
      if (numbers_[v] >= 0) return numbers_[v];
      if (is_on_watchlist(v)) query_.through.push_back(excerpt.vertex_count);
      return numbers_[v] = excerpt.vertex_count++;
    };
    excerpt.events.reserve(near.size());
    for (const auto [row, part] : near) {
      const Event& event = rows.events()[row];
      if (part == Part::start) excerpt.starts.push_back(static_cast<Index>(loaded_.size()));
      excerpt.events.push_back(
          {number(event.source), number(event.target), event.time, event.amount});
      loaded_.push_back(row);
    }
    for (const Index row : loaded_)
      numbers_[rows.events()[row].source] = numbers_[rows.events()[row].target] = -1;
    if (std::ssize(near) < query_.min_length || query_.through.empty() != through_.empty())
      return false;
    if (excerpt.starts.size() == near.size()) excerpt.starts.clear();
    searcher_->load(excerpt);
    return true;
  }

  /// The shortest cycles of each row.
  [[nodiscard]] std::vector<Cell> within_limit(std::vector<Cell> cells) const {
    const auto row_of = [&](const Cell& cell) {
      return places_[cell.index - first_new_] / events_per_row_;
    };
    std::vector<Cell*> by_row;
    by_row.reserve(cells.size());
    for (Cell& cell : cells) by_row.push_back(&cell);
    std::stable_sort(by_row.begin(), by_row.end(), [&](const Cell* a, const Cell* b) {
      return std::pair(row_of(*a), a->length) < std::pair(row_of(*b), b->length);
    });
    Index row = -1;
    Count left = 0;
    for (Cell* cell : by_row) {
      if (std::exchange(row, row_of(*cell)) != row_of(*cell)) left = limit_;
      left -= cell->cycles = std::min(cell->cycles, left);
    }
    std::erase_if(cells, [](const Cell& cell) { return cell.cycles == 0; });
    return cells;
  }

  /// `all` is of the loaded excerpt. False if the progress hook has cancelled.
  bool list(const Histogram& all, Outbox& outbox) {
    const int longest = longest_to_list_together(all, outbox.wanted());
    Count together = 0;
    for (const Cell& cell : outbox.wanted()) {
      if (cell.length == 1) outbox.offer({&cell.index, 1});
      if (cell.length <= longest) together += cell.cycles;
    }
    if (together > 0 && !list(query_.min_length, longest, together, outbox)) return false;
    for (std::span<const Cell> cells = outbox.wanted(); !cells.empty();) {
      const auto is_of_row = [&](const Cell& cell) { return cell.index == cells[0].index; };
      const auto own = cells.first(std::ranges::find_if_not(cells, is_of_row) - cells.begin());
      if (!list_alone(own, outbox)) return false;
      cells = cells.subspan(own.size());
    }
    return true;
  }

  /// For the outbox's cells of one row. Among busy vertices, the few cycles that are wanted lie in
  /// the latest rows. So ever more of a large union is loaded, and only what is new starts a cycle.
  bool list_alone(std::span<const Cell> cells, Outbox& outbox) {
    const auto is_done = [&] {
      return std::ranges::all_of(cells, [](const Cell& cell) { return cell.cycles == 0; });
    };
    if (is_done()) return true;
    std::vector<NearRow> near;
    surroundings_.gather(cells[0].index, near);
    std::size_t size = near.size() > largest_whole_union ? first_part_of_union : near.size();
    for (std::size_t tried = 0; tried < near.size() && !is_done();
         tried = size, size = std::min(growth_of_part * size, near.size())) {
      const std::span<NearRow> part = std::span(near).last(size);
      for (NearRow& row : part.last(tried)) row.part = Part::hop;
      if (std::ranges::find(part, Part::start, &NearRow::part) == part.end() || !load(part))
        continue;
      for (const Cell& cell : cells) {
        if (cell.cycles > 0 && !list(cell.length, cell.length, cell.cycles, outbox, cell.index))
          return false;
      }
    }
    return true;
  }

  /// Ends as soon as the outbox has taken so many, if need be only those that one row closes.
  bool list(int min_length, int max_length, Count missing, Outbox& outbox, Index closer = -1) {
    Query query = query_;
    query.min_length = min_length;
    query.max_length = max_length;
    std::vector<Index> hops;
    const bool has_listed_all = searcher_->list(query, [&](Cycle cycle) {
      hops.clear();
      for (int hop = 0; hop < cycle.length(); ++hop) hops.push_back(loaded_[cycle.event(hop)]);
      // Another row's cycle would come again in that row's own listing.
      if ((closer < 0 || hops.back() == closer) && outbox.offer(hops)) --missing;
      return missing > 0;
    });
    return has_listed_all || missing == 0;
  }

  std::unique_ptr<Searcher> searcher_;
  /// Its `through` is in the numbers of the loaded excerpt.
  Query query_;
  std::unordered_set<Vertex> through_;
  std::uint64_t limit_;
  Index events_per_row_;
  Surroundings surroundings_;
  /// The batch's rows are the recent ones from here on, and have these places in it.
  Index first_new_ = 0;
  std::vector<Index> places_;
  /// The recent row of each event of the excerpt.
  std::vector<Index> loaded_;
  /// By recent vertex; -1 between calls.
  std::vector<Vertex> numbers_;
};

BasicWatcher::BasicWatcher(std::unique_ptr<Searcher> searcher, const Query& query)
    : state_(std::make_unique<State>(std::move(searcher), query)) {}
BasicWatcher::BasicWatcher(BasicWatcher&&) noexcept = default;
BasicWatcher& BasicWatcher::operator=(BasicWatcher&&) noexcept = default;
BasicWatcher::~BasicWatcher() = default;

CreditTable BasicWatcher::feed(std::span<const WatchedRow> batch, const ClosedCycle& on_closed) {
  return state_->feed(batch, on_closed);
}

void BasicWatcher::remember(std::span<const WatchedRow> batch) { state_->rows.append(batch); }

std::size_t BasicWatcher::row_count() const {
  const RecentRows& rows = state_->rows;
  return rows.size() - rows.first_in_reach_of(rows.latest());
}

std::vector<WatchedRow> BasicWatcher::rows() const {
  const RecentRows& rows = state_->rows;
  std::vector<WatchedRow> originals;
  for (Index row = rows.size() - Index(row_count()); row < rows.size(); ++row) {
    // A loop is on no later cycle, and would break up the pairs.
    const WatchedRow original = rows.original(row);
    if (original.source != original.target) originals.push_back(original);
  }
  return originals;
}

}  // namespace cycle_enum
