#include "module.hpp"
#include "question.hpp"
#include "runtime.hpp"

#include <cycle_enum/host/watch.hpp>
#include <cycle_enum/system/interruption.hpp>
#include <tables/alerts.hpp>
#include <tables/answers.hpp>

#include <nanobind/stl/tuple.h>

namespace cycle_enum::python {
namespace {

using tables::Table;
using LateRows = std::vector<std::pair<std::int64_t, std::string>>;
/// The cycles, the counts by closing row, and the rows that were late.
using Answer = std::tuple<Table, Table, LateRows>;

/// Python lets one thread at a time use it.
class Watch {
 public:
  Watch(const Question& question, const std::optional<std::string>& lateness, std::string since,
        tables::Direction direction, const std::string& backend)
      : query_(question.query), direction_(direction) {
    host::WatchOptions options{.since = std::move(since)};
    if (lateness) options.lateness.emplace("lateness", *lateness);
    in_library([&] {
      options.backend = backend_called(backend);
      watch_.reset(new host::Watch(question, options));
    });
  }

  /// Without rows, it flushes. Only the supervision of `question` matters.
  Answer feed(tables::Rows* rows, const Question& question) {
    Answer tables;
    search(question.supervision, [&] { tables = answer(rows); });
    return tables;
  }

  [[nodiscard]] std::string resume_point() const { return watch_->resume_point(); }

 private:
  Answer answer(tables::Rows* rows) {
    const tables::Types types = rows == nullptr ? types_ : rows->types_with(columns_, types_);
    io::EdgeList batch;
    if (rows != nullptr) batch = std::move(*rows).into_edge_list(direction_, fed_);
    const io::Legend columns = batch.counts.rows == 0 && fed_ > 0 ? columns_ : without_names(batch);
    tables::Alerts alerts(columns);
    // A watch takes all of a batch or none, so from here on only its progress hook hears Ctrl-C.
    const Interruptions none({});
    const auto add = [&](const io::EdgeList& hops, const io::CycleBlock& cycles) {
      alerts.add(hops, cycles);
    };
    const host::WatchAnswer found = rows == nullptr ? watch_->flush(add) : watch_->feed(batch, add);
    types_ = types;
    columns_ = columns;
    fed_ += batch.counts.rows;
    LateRows late;
    for (const auto& [line, why] : found.late) late.emplace_back(line, why);
    return {alerts.table(types, std::exchange(listed_, listed_ + alerts.size())),
            tables::row_table(found.closed, found.lines, query_), late};
  }

  static io::Legend without_names(const io::EdgeList& list) {
    io::Legend legend;
    legend.time_format = list.time_format;
    legend.has_amounts = list.has_amounts;
    return legend;
  }

  Owned<host::Watch> watch_;
  Query query_;
  tables::Direction direction_;
  /// Of the rows so far.
  io::Legend columns_;
  tables::Types types_;
  std::int64_t fed_ = 0;
  std::int64_t listed_ = 0;
};

}  // namespace

void bind_watches(nb::module_& module) {
  nb::class_<Watch>(module, "Watch")
      .def(nb::init<const Question&, const std::optional<std::string>&, std::string,
                    tables::Direction, const std::string&>(),
           "question"_a, "lateness"_a.none(), "since"_a, "direction"_a, "backend"_a)
      .def("feed", &Watch::feed, "rows"_a.none(), "question"_a)
      .def("resume_point", &Watch::resume_point);
}

}  // namespace cycle_enum::python
