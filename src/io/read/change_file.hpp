// Reads batches of changes. It never waits past a batch's end, so a pipe can be answered at once.
#pragma once

#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/time_format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::io {

struct Change {
  bool insertion = false;
  std::string source;
  std::string target;
  Decimal time = {};
  double amount = 0;
  std::string kind = {};
  /// For messages.
  std::int64_t line = 0;
  std::string text = {};
};

struct Batch {
  std::vector<Change> changes;
  /// The message for the first line that is no change. Such a batch must not be applied.
  std::optional<std::string> error = {};
};

/// What a change has after its ends and its time, in this order.
struct ChangeFields {
  bool amount = false;
  bool kind = false;
};

class ChangeFile {
 public:
  /// "-" is standard input. As soon as `stop_descriptor` can be read, next() stops waiting, and
  /// drops what has not been committed.
  explicit ChangeFile(const std::string& path, int stop_descriptor = -1);
  ChangeFile(const ChangeFile&) = delete;
  ChangeFile& operator=(const ChangeFile&) = delete;
  ~ChangeFile();

  /// Nothing at the end. Input without any change is one empty batch. Null `times` ignores them.
  std::optional<Batch> next(TimeFormat* times, ChangeFields fields = {});
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  /// With its newline. Returns false at the end.
  bool next_line(std::string& line);
  void read_more();

  std::string name_;
  int descriptor_;
  int stop_descriptor_;
  /// What has been read, of which the first `taken_` bytes have been handed out.
  std::string text_;
  std::size_t taken_ = 0;
  bool after_cr_ = false;
  bool at_end_ = false;
  bool stopped_ = false;
  std::int64_t line_ = 0;
  bool any_batch_ = false;
};

}  // namespace cycle_enum::io
