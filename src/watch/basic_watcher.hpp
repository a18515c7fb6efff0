// All of a Watcher that does not depend on where it searches. Plain C++.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/watch/searcher.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cycle_enum {

struct WatchedRow : Event {
  /// The caller's name for the row, such as a line number. It only comes back.
  std::int64_t label = 0;
};

/// Receives a cycle as its hops, on the host. The last one has closed it.
using ClosedCycle = std::function<void(std::span<const WatchedRow>)>;

/// Remembers one window of a stream, and forgets older rows and their vertices by itself. Vertex
/// numbers need not be dense.
class BasicWatcher {
 public:
  /// The query is temporal, and has no `distinct` or shards. Its `limit` holds for each row.
  BasicWatcher(std::unique_ptr<detail::Searcher> searcher, const Query& query);
  BasicWatcher(BasicWatcher&&) noexcept;
  BasicWatcher& operator=(BasicWatcher&&) noexcept;
  ~BasicWatcher();

  /// Counts the cycles that each row closes, with its place in `batch` as the index, and hands them
  /// to `on_closed`: by closing row and then by length, unless there are millions.
  ///
  /// Times may not fall, within a batch or from one to the next. A batch with such a row, or a bad
  /// one, throws std::invalid_argument and changes nothing. If the progress hook cancels, the
  /// histogram is incomplete, but the rows are remembered.
  CreditTable feed(std::span<const WatchedRow> batch, const ClosedCycle& on_closed = {});
  /// The same without a search: for the window before the first row that is to be reported.
  void remember(std::span<const WatchedRow> batch);

  /// The rows that a later one may still have on a cycle. A new watcher that remembers them goes on
  /// as this one would.
  [[nodiscard]] std::vector<WatchedRow> rows() const;
  [[nodiscard]] std::size_t row_count() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cycle_enum
