// Reads batches of changes. It never reads ahead, so a batch from a pipe can be answered at once.
#pragma once

#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/time_format.hpp>

#include <cstdint>
#include <fstream>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::io {

struct Change {
  bool insertion = false;
  std::string source;
  std::string target;
  Decimal time = {};
  /// For messages.
  std::int64_t line = 0;
  std::string text = {};
};

struct Batch {
  std::vector<Change> changes;
  /// The message for the first line that is no change. Such a batch must not be applied.
  std::optional<std::string> error = {};
};

class ChangeFile {
 public:
  /// "-" is standard input.
  explicit ChangeFile(const std::string& path);

  /// Nothing at the end. Input without any change is one empty batch. Null `times` ignores them.
  std::optional<Batch> next(TimeFormat* times);
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::ifstream file_;
  std::istream& stream_;
  std::int64_t line_ = 0;
  bool any_batch_ = false;
};

}  // namespace cycle_enum::io
