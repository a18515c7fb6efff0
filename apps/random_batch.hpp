// A random batch of changes, the same for a seed on every platform.
#pragma once

#include "options.hpp"

#include <cycle_enum/changes.hpp>
#include <cycle_enum/io/edge_list.hpp>

namespace cycle_enum::app {

/// Deletes edges, or with times events, that `list` has. Inserts edges that it lacks or, with
/// times, any events within its span, each with the amount and the kind of some row. If
/// rows are read both ways, each goes from its lower end. Throws io::UsageError if there are too
/// few.
Changes random_batch(const io::EdgeList& list, const BatchRecipe& recipe);

}  // namespace cycle_enum::app
