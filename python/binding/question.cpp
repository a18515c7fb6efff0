// Each keyword is an attribute of Question, which Python only sets.
#include "question.hpp"

#include "module.hpp"
#include "runtime.hpp"

namespace cycle_enum::python {
namespace {

const Choices<Mode> modes = {{"simple", Mode::simple},
                             {"simple-time-window", Mode::time_window},
                             {"temporal", Mode::temporal}};
const Choices<Ties> ties = {{"strict", Ties::strict}, {"row-order", Ties::row_order}};
const Choices<Algorithm> algorithms = {{"auto", Algorithm::automatic},
                                       {"johnson", Algorithm::johnson},
                                       {"read-tarjan", Algorithm::read_tarjan},
                                       {"brute-force", Algorithm::brute_force}};

Choices<Solver> solvers() {
  Choices<Solver> choices;
  for (const Solver solver :
       {Solver::automatic, Solver::merge, Solver::closing, Solver::enumerate, Solver::running_sums,
        Solver::sweep, Solver::draw_walks, Solver::draw_paths})
    choices.emplace_back(name_of(solver), solver);
  return choices;
}

void explain(const SolverReport& report) {
  const std::string line =
      fmt::format("solver={} problems={} {}={} seconds={:.6f}", name_of(report.solver),
                  report.problems, report.unit, report.work, report.seconds);
  in_python([&] { PySys_WriteStderr("%s\n", line.c_str()); });
}

class Keywords {
 public:
  explicit Keywords(nb::module_& module) : class_(module, "Question") {
    class_.def("__init__", [](Question* question) {
      (new (question) Question())->query.progress = report_progress;
      // Only a time limit leaves a result: Ctrl-C raises.
      question->query.prepares_for_stop = false;
    });
  }

  template <class Set>
  void add(const char* name, const Set& set) {
    const auto unreadable = [](const Question& /*question*/) { return nb::none(); };
    class_.def_prop_rw(name, unreadable, set);
  }

  template <class T>
  void add(const char* name, T Query::*field) {
    add(name, [field](Question& question, T value) { question.query.*field = value; });
  }

  template <class T>
  void add(const char* name, T Query::*field, const Choices<T>& choices) {
    add(name, [=](Question& question, const std::string& text) {
      question.query.*field = choose(name, text, choices);
    });
  }

  void add(const char* name, std::optional<io::SpanOfTime> host::Question::*span) {
    add(name,
        [=](Question& question, const std::string& text) { (question.*span).emplace(name, text); });
  }

  void add(const char* name, std::vector<std::string> host::Question::*names) {
    add(name, [=](Question& question, std::vector<std::string> given) {
      if (given.empty() && names != &host::Question::exclude)
        throw io::UsageError(fmt::format("{} is empty: for all cycles, leave it out", name));
      question.*names = std::move(given);
    });
  }

 private:
  nb::class_<Question> class_;
};

}  // namespace

host::Backend backend_called(const std::string& name) {
  Choices<host::Backend> choices;
  for (const host::Backend backend : {host::Backend::automatic, host::Backend::sequential})
    choices.emplace_back(name_of(backend), backend);
  for (const host::Backend backend : host::kokkos_backends())
    choices.emplace_back(name_of(backend), backend);
  const host::Backend backend = choose("backend", name, choices);
  if (backend == host::Backend::cpu || backend == host::Backend::gpu) {
    if (const auto why = host::why_kokkos_cannot_start()) throw io::UsageError(*why);
  }
  return backend;
}

void bind_questions(nb::module_& module) {
  Keywords keywords(module);
  keywords.add("mode", &Query::mode, modes);
  keywords.add("window", &Question::window);
  keywords.add("min_length", &Query::min_length);
  keywords.add("max_length", &Query::max_length);
  keywords.add("through", &Question::through);
  keywords.add("watchlist", &Question::watchlist);
  keywords.add("distinct", &Query::distinct);
  keywords.add("max_gap", &Question::max_gap);
  keywords.add("amount_ratio", [](Question& question, std::pair<double, double> ratio) {
    question.query.amount_ratio = Ratio{ratio.first, ratio.second};
  });
  keywords.add("ties", &Query::ties, ties);
  keywords.add("min_amount", &Query::min_amount);
  keywords.add("exclude", &Question::exclude);
  keywords.add("same", &Query::same_kind);
  keywords.add("limit", &Query::limit);
  keywords.add("sort", &Query::sorted);
  keywords.add("algorithm", &Query::algorithm, algorithms);
  keywords.add("solver", &Query::solver, solvers());
  keywords.add("shard", [](Question& question, std::pair<int, int> shard) {
    question.query.shard = {shard.first, shard.second};
  });
  keywords.add("memory_limit", &Query::memory_limit);
  keywords.add("time_unit", [](Question& question, const std::string& text) {
    question.time_unit = io::parse_time_unit(text);
    if (!question.time_unit) {
      throw io::UsageError(
          fmt::format("time_unit: {} is not one of ns, us, ms, s, m, h, d, w", io::excerpt(text)));
    }
  });
  keywords.add("explain", [](Question& question, bool wanted) {
    question.query.explain = wanted ? ExplainHook(explain) : ExplainHook();
  });
  keywords.add("time_limit", [](Question& question, double seconds) {
    if (!(seconds >= 0)) throw io::UsageError("time_limit must not be negative");
    question.supervision.time_limit = seconds;
    question.query.prepares_for_stop = true;
  });
  keywords.add("progress", [](Question& question, nb::callable report) {
    question.supervision.progress = std::move(report);
  });
}

}  // namespace cycle_enum::python
