// A host::Graph for Python. Its functions are called with the GIL.
#pragma once

#include "question.hpp"
#include "runtime.hpp"

#include <cycle_enum/host/graph.hpp>
#include <tables/vocabulary.hpp>

namespace cycle_enum::python {

class Graph {
 public:
  /// `load` runs in the library.
  Graph(const std::function<std::unique_ptr<host::Graph>()>& load, tables::Types types);

  const host::Graph& operator*() const { return *graph_; }
  const host::Graph* operator->() const { return graph_.get(); }
  [[nodiscard]] const tables::Types& types() const { return types_; }
  /// Within the library. It is made on the first call, which a count does without.
  const tables::Vocabulary& vocabulary();

 private:
  Owned<host::Graph> graph_;
  tables::Types types_;
  std::optional<tables::Vocabulary> vocabulary_;
};

}  // namespace cycle_enum::python
