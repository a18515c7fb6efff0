#include <cycle_enum/estimates.hpp>

#include <algorithm>
#include <limits>

namespace cycle_enum {

double Estimate::error() const {
  if (exact) return 0;
  if (!value || !high) return std::numeric_limits<double>::infinity();
  return std::max(*high - *value, *value - low) / *value;
}

}  // namespace cycle_enum
