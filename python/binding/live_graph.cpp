#include "graph.hpp"
#include "module.hpp"

#include <cycle_enum/host/live_graph.hpp>

namespace cycle_enum::python {
namespace {

/// Python lets one thread at a time use it.
class LiveGraph {
 public:
  LiveGraph(const Graph& graph, const Question& question) : types_(graph.types()) {
    search(question.supervision, [&] { live_.reset(new host::LiveGraph(*graph, question)); });
  }

  /// Only the supervision of `question` matters.
  void update(const tables::Rows* deletions, const tables::Rows* insertions,
              const Question& question) {
    search(question.supervision, [&] {
      tables::Types types = types_;
      std::vector<io::Change> batch;
      const auto size = [](const tables::Rows* rows) {
        return rows == nullptr ? 0 : rows->all().sources.size();
      };
      batch.reserve(size(deletions) + size(insertions));
      for (const tables::Rows* rows : {deletions, insertions}) {
        if (rows == nullptr) continue;
        types = rows->types_with(live_->legend(), types);
        rows->append_to(batch, /*insertion=*/rows == insertions);
      }
      if (!apply(batch)) return;
      types_ = types;
      // The first times of a graph that had none say whether they are dates.
      io::TimeFormat& format = live_->time_format();
      if (format.settled || insertions == nullptr) return;
      format.dates = insertions->all().time_format.dates;
      format.settled = insertions->all().time_format.settled;
    });
  }

  [[nodiscard]] Histogram histogram() const { return live_->histogram(); }

  [[nodiscard]] Graph current() const {
    return {[&] { return live_->current(); }, types_};
  }

 private:
  bool apply(const std::vector<io::Change>& batch) try {
    return live_->apply(batch);
  } catch (const host::RefusedChange& refused) {
    const io::Change& change = batch[refused.position];
    throw std::invalid_argument(fmt::format("{}, position {}: {}",
                                            change.insertion ? "insert" : "delete", change.line,
                                            refused.what()));
  }

  Owned<host::LiveGraph> live_;
  tables::Types types_;
};

}  // namespace

void bind_live_graphs(nb::module_& module) {
  nb::class_<LiveGraph>(module, "LiveGraph")
      .def(nb::init<const Graph&, const Question&>())
      .def("update", &LiveGraph::update, "deletions"_a.none(), "insertions"_a.none(), "question"_a)
      .def("histogram", &LiveGraph::histogram)
      .def("current", &LiveGraph::current);
}

}  // namespace cycle_enum::python
