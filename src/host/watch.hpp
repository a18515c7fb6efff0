// A Watcher for rows with names and decimal times, on a backend that is chosen at run time.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/host/backend.hpp>
#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/write/cycle_writer.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::host {

struct WatchOptions {
  /// A row may be this much earlier than the latest so far. All are held back for as long.
  std::optional<io::SpanOfTime> lateness = {};
  /// Earlier rows are only remembered. A time as the rows have it, or as in "2025-03-01 12:00#3",
  /// which also passes over the first three rows of that very time.
  std::string since = {};
  /// `automatic` is the CPU: most batches are too small for a GPU.
  Backend backend = Backend::automatic;
};

/// A row that came too late, and was left out.
struct LateRow {
  std::int64_t line = 0;
  /// Gives its time, and the latest before it.
  std::string why;
};

struct WatchAnswer {
  /// The rows that have now been dealt with, in the input's order, those left out included.
  std::vector<std::int64_t> lines;
  /// All cycles that they close, whatever the limit. An index is a place in `lines`. The histogram
  /// is incomplete if the progress hook has cancelled; the watch can go on all the same.
  CreditTable closed;
  std::vector<LateRow> late;
};

/// Receives some cycles, and a list of their hops. Both are valid during the call.
using AlertConsumer = std::function<void(const io::EdgeList& hops, const io::CycleBlock& cycles)>;

class Watch {
 public:
  /// As for a Watcher: the question is temporal, and its `limit` holds for each row. Its vertices
  /// need not ever come.
  explicit Watch(Question question, WatchOptions options = {});
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// A batch has times and lines, the columns of the first batch, and names of its own. Lines rise
  /// from one batch to the next. Without `consume`, cycles are only counted. The first batch with a
  /// row throws io::UsageError if the question does not suit it.
  WatchAnswer feed(const io::EdgeList& batch, const AlertConsumer& consume = {});
  /// Answers the rows that `lateness` still holds back. Any earlier row is late from then on.
  WatchAnswer flush(const AlertConsumer& consume = {});

  /// The rows and the names that it remembers.
  [[nodiscard]] std::size_t row_count() const;
  [[nodiscard]] std::size_t name_count() const;
  [[nodiscard]] std::size_t held_count() const;
  /// The `since` with which a new watch goes on after the rows that have been searched, if it is
  /// fed from one window earlier. Empty if there are none.
  [[nodiscard]] std::string resume_point() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cycle_enum::host
