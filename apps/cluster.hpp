// The processes that mpirun started, or this one alone.
//
// All ranks make the same calls in the same order, and each call is one exchange among all. A rank
// that fails makes fail() its next exchange, so that none is left waiting.
#pragma once

#include "stop.hpp"

#include <cycle_enum/credit.hpp>
#include <cycle_enum/histogram.hpp>

#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace cycle_enum::app {

/// Another rank has failed, and says why.
struct FailureElsewhere : std::exception {
  explicit FailureElsewhere(ExitStatus its_status) : status(its_status) {}
  ExitStatus status;
};

class Cluster {
 public:
  Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// The ranks on this machine.
  [[nodiscard]] int local_size() const { return local_size_; }
  /// The rank that prints.
  [[nodiscard]] bool is_first() const { return rank_ == 0; }

  /// These throw FailureElsewhere. The first gives another rank's value, if any differs.
  std::optional<std::string> dissent(const std::string& value);
  Histogram sum(const Histogram& share);
  /// Only the first rank gets the cells.
  CreditTable sum(CreditTable share);
  ExitStatus worst(ExitStatus status);

  /// Returns whether this rank is the one to say why.
  bool fail(ExitStatus status);
  /// Does not wait, so a search can ask.
  [[nodiscard]] bool another_failed() const;

 private:
  std::vector<std::string> exchange(const std::string& value);
  std::vector<int> share_failures(ExitStatus status);

  int rank_ = 0;
  int size_ = 1;

  int local_size_ = 1;
};

}  // namespace cycle_enum::app
