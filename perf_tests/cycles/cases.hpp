// A graph with a query: from a table of cases, from the command line, or built in.
#pragma once

#include "benchmark.hpp"

#include <filesystem>
#include <functional>
#include <optional>

namespace cycle_enum::benchmark {

struct Case {
  std::string name;
  std::shared_ptr<const io::EdgeList> list;
  Query query;
  /// The peer that the table names, if it does.
  std::string peer = {};
  /// From expected/NAME.txt beside the table, if there is one.
  std::optional<Histogram> expected = {};
};

/// Loads the selected cases one at a time. `default_tier` picks among those that are built in.
/// Throws if there is none.
void for_each_case(const Settings& settings, const std::string& default_tier,
                   const std::function<void(const Case&)>& visit);

/// Leaves out self-loops. A vertex's name is its number.
std::shared_ptr<const io::EdgeList> to_edge_list(const Rows& rows, bool timed,
                                                 bool amounts = false);

/// The flags that ask cycle-enum for the query's cycles, of a Scratch's graph.
std::vector<std::string> flags_of(const Query& query);

/// By the name that --algorithm takes.
Algorithm algorithm_named(const std::string& name);

}  // namespace cycle_enum::benchmark
