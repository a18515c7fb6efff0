// Lets the several searches behind one answer report to the query's hooks as one.
#pragma once

#include <cycle_enum/query.hpp>

#include <algorithm>
#include <map>

namespace cycle_enum::detail {

class Relay {
 public:
  explicit Relay(const Query& query) : query_(query) {}

  /// The progress never falls, although a search may be given up.
  bool goes_on(double done = 0) {
    done_ = std::max(done_, done);
    if (!is_cancelled_ && query_.progress) is_cancelled_ = !query_.progress(done_);
    return !is_cancelled_;
  }
  [[nodiscard]] bool is_cancelled() const { return is_cancelled_; }

  /// The query for a search that is this share of the work that is left.
  Query part(double share) {
    Query query = query_;
    query.progress = [this, first = done_, scale = share * (1 - done_)](double done) {
      return goes_on(first + scale * done);
    };
    query.explain = [this](const SolverReport& report) { add(report); };
    return query;
  }

  void add(const SolverReport& report) {
    SolverReport& sum = reports_[report.solver];
    sum = {report.solver, sum.problems + report.problems, sum.work + report.work, report.unit,
           sum.seconds + report.seconds};
  }

  /// Call it at the end.
  void explain() const {
    for (const auto& [solver, report] : reports_) {
      if (query_.explain) query_.explain(report);
    }
  }

 private:
  const Query& query_;
  double done_ = 0;
  bool is_cancelled_ = false;
  std::map<Solver, SolverReport> reports_;
};

}  // namespace cycle_enum::detail
