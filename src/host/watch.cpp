#include <cycle_enum/host/watch.hpp>

#include <cycle_enum/host/alert_block.hpp>
#include <cycle_enum/host/loaders.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/time/time_unit.hpp>
#include <cycle_enum/watch/sieve.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace cycle_enum::host {
namespace {

constexpr Time earliest = std::numeric_limits<Time>::min();

/// A place in a stream that is in the order of time: after so many rows of one time.
struct Moment {
  Time time = earliest;
  std::int64_t events = 0;

  void pass(Time next) { *this = {next, next == time ? events + 1 : 1}; }
  friend auto operator<=>(const Moment&, const Moment&) = default;
};

struct Since {
  io::Decimal time;
  std::int64_t rows = 0;
};

Since parse_since(std::string_view text, const io::TimeFormat& format) try {
  const std::size_t mark = std::min(text.rfind('#'), text.size());
  const auto rows = mark < text.size() ? io::plain_integer(text.substr(mark + 1)) : 0;
  if (!rows) throw io::BadValue("a number of rows must follow the #");
  return {format.parse(text.substr(0, mark)), *rows};
} catch (const io::BadValue& error) {
  throw io::UsageError(fmt::format("--since: {}", error.what()));
}

/// The rows whose answers wait for those of earlier lines, which are still held back.
class OpenLines {
 public:
  void add(std::span<const std::int64_t> lines) {
    lines_.insert(lines_.end(), lines.begin(), lines.end());
  }
  /// Cells come in order, unless rows came out of order or in pairs.
  void credit(std::int64_t line, int length, Count cycles) {
    const auto place_of = [](const LineCell& cell) { return std::pair(cell.line, cell.length); };
    const std::pair place(line, length);
    if (cells_.empty() || place_of(cells_.back()) < place)
      return cells_.push_back({line, length, cycles});
    Count& sum = strays_[place];
    sum = checked_sum(sum, cycles);
  }

  void settle_before(std::int64_t end, WatchAnswer& answer) {
    const auto last = std::ranges::lower_bound(lines_, end);
    answer.lines.assign(lines_.begin(), last);
    lines_.erase(lines_.begin(), last);
    std::vector<Cell>& settled = answer.closed.cells;
    Index i = 0;
    const auto settle = [&](const LineCell& cell) {
      while (answer.lines[i] < cell.line) ++i;
      if (settled.empty() || settled.back().index != i || settled.back().length != cell.length)
        settled.push_back({i, cell.length, 0});
      settled.back().cycles = checked_sum(settled.back().cycles, cell.cycles);
      answer.closed.histogram.add(cell.length, cell.cycles);
    };
    const auto settle_strays_before = [&](std::pair<std::int64_t, int> place) {
      for (auto stray = strays_.begin(); stray != strays_.end() && stray->first < place;
           stray = strays_.erase(stray))
        settle({stray->first.first, stray->first.second, stray->second});
    };
    for (; !cells_.empty() && cells_.front().line < end; cells_.pop_front()) {
      settle_strays_before({cells_.front().line, cells_.front().length});
      settle(cells_.front());
    }
    settle_strays_before({end, 0});
  }

 private:
  struct LineCell {
    std::int64_t line;
    int length;
    Count cycles;
  };

  std::deque<std::int64_t> lines_;
  std::deque<LineCell> cells_;
  /// Those that came out of order.
  std::map<std::pair<std::int64_t, int>, Count> strays_;
};

}  // namespace

class Watch::State {
 public:
  State(Question question, WatchOptions options)
      : question_(std::move(question)), options_(std::move(options)) {
    if (options_.backend == Backend::automatic)
      options_.backend =
          fastest_backend() == Backend::sequential ? Backend::sequential : Backend::cpu;
    for (const auto* list : {&question_.through, &question_.watchlist}) {
      for (const std::string& name : *list) through_.push_back(names.number(name));
    }
    for (const std::string& name : question_.exclude) exclude_.push_back(names.number(name));
    question_.through = question_.watchlist = question_.exclude = {};
    asked_for_ = names.bound();
    restart({});
  }

  WatchAnswer feed(const io::EdgeList& batch, const AlertConsumer& consume) {
    if (!batch.timed || batch.lines.size() != batch.sources.size())
      throw std::invalid_argument("cycle_enum: a watch needs rows with times and lines");
    WatchAnswer answer;
    if (!batch.sources.empty()) suit(batch);
    std::vector<WatchedRow> rows = admit(batch, answer.late);
    if (lateness_ > 0) {
      for (const WatchedRow& row : rows) hold(row);
      rows = release(/*all=*/false);
    }
    search(rows, consume, answer);
    forget_names();
    return answer;
  }

  WatchAnswer flush(const AlertConsumer& consume) {
    WatchAnswer answer;
    search(release(/*all=*/true), consume, answer);
    return answer;
  }

  [[nodiscard]] std::string resume_point() const {
    const Moment moment = std::max(searched_, since_);
    if (moment.time == earliest) return options_.since;
    return fmt::format("{}#{}", columns_.time_format.to_string(moment.time),
                       moment.events / events_per_row());
  }

  [[nodiscard]] std::size_t held_count() const { return held_.size() / events_per_row(); }

  std::unique_ptr<BasicWatcher> watcher;
  RecentNames names;

 private:
  [[nodiscard]] int events_per_row() const { return columns_.symmetric ? 2 : 1; }

  void restart(std::span<const WatchedRow> remembered) {
    Query query = to_query(question_, columns_);
    query.through = through_;
    query.exclude = exclude_;
    watcher = std::make_unique<BasicWatcher>(options_.backend == Backend::sequential
                                                 ? searcher_on_reference()
                                                 : searcher_on_kokkos(query, options_.backend),
                                             query);
    watcher->remember(remembered);
    const auto unit = question_.time_unit.value_or(std::chrono::seconds(1));
    if (options_.lateness)
      lateness_ = options_.lateness->in_steps(unit, columns_.time_format.places);
  }

  /// The first batch settles the columns, and a later one may have finer times.
  void suit(const io::EdgeList& batch) {
    validate_columns(question_.query, batch.has_amounts, batch.has_kinds);
    if (!has_begun_) return begin(batch);
    if (batch.has_amounts != columns_.has_amounts || batch.has_kinds != columns_.has_kinds ||
        batch.symmetric != columns_.symmetric ||
        batch.time_format.dates != columns_.time_format.dates)
      throw std::invalid_argument("cycle_enum: a batch must have the columns of the first one");
    if (batch.time_format.places > columns_.time_format.places) refine(batch.time_format.places);
  }

  void begin(const io::EdgeList& batch) {
    check_question(question_, batch);
    if (options_.lateness) io::check_time_unit(batch, *options_.lateness, question_.time_unit);
    columns_ = batch;
    columns_.names = columns_.kind_names = {};
    if (!options_.since.empty()) {
      const auto [time, rows] = parse_since(options_.since, batch.time_format);
      columns_.time_format.refine(time.places, {});
      since_ = {columns_.time_format.to_time(time), rows * events_per_row()};
    }
    restart({});
    has_begun_ = true;
  }

  void refine(int places) {
    const io::TimeFormat fine{.places = places};
    const auto scale = [&](Time& time) {
      if (time != earliest) time = fine.to_time({time, columns_.time_format.places});
    };
    std::vector<WatchedRow> remembered = watcher->rows();
    std::vector<WatchedRow> held;
    for (const auto& [time, row] : held_) held.push_back(row);
    for (auto* rows : {&remembered, &held}) {
      for (WatchedRow& row : *rows) scale(row.time);
    }
    for (Time* time : {&latest_, &since_.time, &searched_.time}) scale(*time);
    held_.clear();
    for (const WatchedRow& row : held) held_.emplace(row.time, row);
    columns_.time_format.places = places;
    restart(remembered);
  }

  static std::vector<Vertex> numbers_of(const io::VertexNames& own, RecentNames& recent) {
    std::vector<Vertex> numbers(own.size());
    for (Vertex v = 0; v < own.size(); ++v) numbers[v] = recent.number(own[v]);
    return numbers;
  }

  [[nodiscard]] bool is_late(Time time) const {
    return time < searched_.time ||
           (time < latest_ && detail::time_between(time, latest_) > lateness_);
  }

  /// The rows that are not late, in the watch's own numbers. Opens the lines that are to be
  /// answered.
  std::vector<WatchedRow> admit(const io::EdgeList& batch, std::vector<LateRow>& late) {
    const std::vector<Vertex> vertices = numbers_of(batch.names, names);
    const std::vector<Vertex> kinds = numbers_of(batch.kind_names, kinds_);
    const io::TimeFormat& format = columns_.time_format;
    std::vector<WatchedRow> rows;
    rows.reserve(batch.sources.size());
    std::vector<std::int64_t> lines;
    auto left_out = batch.lines_left_out.begin();
    const auto pass_left_out = [&](std::int64_t end) {
      for (; left_out != batch.lines_left_out.end() && *left_out < end; ++left_out) {
        if (is_reporting_) lines.push_back(*left_out);
      }
    };
    for (std::size_t i = 0; i < batch.sources.size(); ++i) {
      WatchedRow row{batch.event(i), batch.lines[i]};
      row.source = vertices[row.source];
      row.target = vertices[row.target];
      if (batch.has_kinds) row.kind = kinds[row.kind];
      if (batch.time_format.places < format.places)
        row.time = format.to_time({row.time, batch.time_format.places});
      const bool is_first_event = i % events_per_row() == 0;
      pass_left_out(row.label);
      if (is_late(row.time)) {
        if (!is_first_event) continue;
        late.push_back(
            {row.label, fmt::format("the time {} comes after {}", format.to_string(row.time),
                                    format.to_string(latest_))});
        if (is_reporting_) lines.push_back(row.label);
        continue;
      }
      latest_ = std::max(latest_, row.time);
      rows.push_back(row);
      const bool is_reported = row.time > since_.time ||
                               (row.time == since_.time && ++admitted_at_since_ > since_.events);
      is_reporting_ = is_reporting_ || is_reported;
      if (is_reported && is_first_event) lines.push_back(row.label);
    }
    pass_left_out(std::numeric_limits<std::int64_t>::max());
    open_.add(lines);
    return rows;
  }

  void hold(const WatchedRow& row) {
    held_.emplace_hint(held_.end(), row.time, row);
    held_lines_.insert(held_lines_.end(), row.label);
  }

  /// Those that no row can still come before.
  std::vector<WatchedRow> release(bool all) {
    std::vector<WatchedRow> rows;
    for (auto next = held_.begin(); next != held_.end(); next = held_.erase(next)) {
      if (!all && detail::time_between(next->first, latest_) < lateness_) break;
      rows.push_back(next->second);
      held_lines_.erase(next->second.label);
    }
    return rows;
  }

  void search(std::span<const WatchedRow> rows, const AlertConsumer& consume, WatchAnswer& answer) {
    std::size_t unreported = 0;
    for (const WatchedRow& row : rows) {
      searched_.pass(row.time);
      if (searched_ <= since_) ++unreported;
    }
    watcher->remember(rows.first(unreported));
    rows = rows.subspan(unreported);
    AlertBlock block(columns_, names, kinds_, consume);
    const ClosedCycle add = [&](std::span<const WatchedRow> cycle) { block.add(cycle); };
    const CreditTable closed = watcher->feed(rows, consume ? add : nullptr);
    block.flush();
    for (const Cell& cell : closed.cells)
      open_.credit(rows[cell.index].label, cell.length, cell.cycles);
    open_.settle_before(
        held_lines_.empty() ? std::numeric_limits<std::int64_t>::max() : *held_lines_.begin(),
        answer);
    answer.closed.histogram.complete = closed.histogram.complete;
  }

  /// Once so many have come that looking at every remembered row costs little for each of them.
  void forget_names() {
    if (names.size() + kinds_.size() < next_forgetting_) return;
    std::vector<bool> is_used(names.bound());
    std::vector<bool> is_used_kind(kinds_.bound() + 1);
    std::fill_n(is_used.begin(), asked_for_, true);
    const auto use = [&](const WatchedRow& row) {
      is_used[row.source] = is_used[row.target] = is_used_kind[row.kind] = true;
    };
    std::ranges::for_each(watcher->rows(), use);
    for (const auto& [time, row] : held_) use(row);
    names.keep_only(is_used);
    kinds_.keep_only(is_used_kind);
    next_forgetting_ =
        names.size() + kinds_.size() + (watcher->row_count() + held_.size()) / 2 + 64;
  }

  Question question_;
  WatchOptions options_;
  /// The names in the question have the first numbers, for good.
  std::vector<Vertex> through_;
  std::vector<Vertex> exclude_;
  Vertex asked_for_ = 0;
  RecentNames kinds_;
  std::size_t next_forgetting_ = 0;

  bool has_begun_ = false;
  /// Without names.
  io::Legend columns_;
  Duration lateness_ = 0;
  Time latest_ = earliest;
  Moment searched_;
  Moment since_;
  std::int64_t admitted_at_since_ = 0;
  /// A row without a usable time is answered if one before it has been.
  bool is_reporting_ = options_.since.empty();
  std::multimap<Time, WatchedRow> held_;
  std::set<std::int64_t> held_lines_;
  OpenLines open_;
};

Watch::Watch(Question question, WatchOptions options)
    : state_(std::make_unique<State>(std::move(question), std::move(options))) {}
Watch::~Watch() = default;

WatchAnswer Watch::feed(const io::EdgeList& batch, const AlertConsumer& consume) {
  return state_->feed(batch, consume);
}
WatchAnswer Watch::flush(const AlertConsumer& consume) { return state_->flush(consume); }

std::size_t Watch::row_count() const { return state_->watcher->row_count(); }
std::size_t Watch::name_count() const { return state_->names.size(); }
std::size_t Watch::held_count() const { return state_->held_count(); }
std::string Watch::resume_point() const { return state_->resume_point(); }

}  // namespace cycle_enum::host
