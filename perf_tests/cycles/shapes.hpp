// Graphs of awkward shapes, at any size, each with a window and a bound that keep the job linear.
#pragma once

#include "machine.hpp"

#include <string>
#include <vector>

namespace cycle_enum::benchmark {

struct Shape {
  std::string name;
  Rows rows;
  Duration window = 1000;
  int max_length = unbounded_length;
};

/// Each has about so many events, and vertices numbered at random.
std::vector<Shape> make_shapes(Index events);

}  // namespace cycle_enum::benchmark
