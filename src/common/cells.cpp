#include <cycle_enum/credit.hpp>

#include <algorithm>
#include <numeric>
#include <span>

namespace cycle_enum {
namespace {

/// A counting sort, after which few indices have lengths that are out of order.
std::vector<Cell> sorted(const std::vector<Cell>& cells) {
  std::vector<std::size_t> ends(std::ranges::max(cells, {}, &Cell::index).index + std::size_t{1});
  for (const Cell& cell : cells) ++ends[cell.index];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  std::vector<Cell> result(cells.size());
  for (const Cell& cell : cells) result[ends[cell.index]++] = cell;
  for (std::size_t begin = 0; const std::size_t end : ends) {
    const auto its_cells = std::span(result).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(its_cells, {}, &Cell::length))
      std::ranges::sort(its_cells, {}, &Cell::length);
    begin = end;
  }
  return result;
}

}  // namespace

void put_in_order(std::vector<Cell>& cells) {
  const auto place = [](const Cell& cell) { return std::pair(cell.index, cell.length); };
  if (!std::ranges::is_sorted(cells, {}, place)) cells = sorted(cells);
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
