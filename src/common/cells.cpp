#include <cycle_enum/credit.hpp>

#include <algorithm>

namespace cycle_enum {

void put_in_order(std::vector<Cell>& cells) {
  const auto place = [](const Cell& cell) { return std::pair(cell.index, cell.length); };
  if (!std::ranges::is_sorted(cells, {}, place)) std::ranges::sort(cells, {}, place);
  std::size_t kept = 0;
  for (const Cell cell : cells) {
    if (kept > 0 && place(cells[kept - 1]) == place(cell)) {
      cells[kept - 1].cycles += cell.cycles;
    } else {
      cells[kept++] = cell;
    }
  }
  cells.resize(kept);
}

}  // namespace cycle_enum
