#include "cluster.hpp"

#include <cycle_enum/io/error.hpp>

#ifdef CYCLE_ENUM_HAS_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>

namespace cycle_enum::app {
namespace {

/// Starting MPI takes far longer than a small count, so a lone process does without.
[[maybe_unused]] bool launched_with_others() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) return std::string_view(size) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

std::string bytes_of(std::span<const Cell> cells) {
  return {reinterpret_cast<const char*>(cells.data()), cells.size_bytes()};
}

void append_cells(std::vector<Cell>& cells, const std::string& bytes) {
  if (bytes.empty()) return;
  const std::size_t known = cells.size();
  cells.resize(known + bytes.size() / sizeof(Cell));
  std::memcpy(&cells[known], bytes.data(), bytes.size());
}

/// Sorts them, and makes one of those that have the same index and length.
std::vector<Cell> summed(std::vector<Cell> cells) {
  const auto place = [](const Cell& cell) { return std::pair(cell.index, cell.length); };
  std::ranges::sort(cells, {}, place);
  std::size_t kept = 0;
  for (const Cell& cell : cells) {
    if (kept > 0 && place(cells[kept - 1]) == place(cell))
      cells[kept - 1].cycles = checked_sum(cells[kept - 1].cycles, cell.cycles);
    else
      cells[kept++] = cell;
  }
  cells.resize(kept);
  return cells;
}

}  // namespace

#ifdef CYCLE_ENUM_HAS_MPI

Cluster::Cluster() {
  if (!launched_with_others()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);

  MPI_Comm_size(machine, &local_size_);
  MPI_Comm_free(&machine);
}

Cluster::~Cluster() {
  if (launched_with_others()) MPI_Finalize();
}

bool Cluster::another_failed() const {
  int waiting = 0;
  if (size_ > 1) MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, MPI_STATUS_IGNORE);
  return waiting != 0;
}

std::vector<int> Cluster::share_failures(ExitStatus status) {
  std::vector<int> statuses(static_cast<std::size_t>(size_), status);
  if (size_ == 1) return statuses;
  // An empty message to each rank is what another_failed() sees.
  std::vector<MPI_Request> alarms(status == success ? 0 : statuses.size());
  for (int other = 0; other < std::ssize(alarms); ++other) {
    MPI_Isend(nullptr, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD, alarms.data() + other);
  }
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, statuses.data(), 1, MPI_INT, MPI_COMM_WORLD);
  for (const int other : statuses) {
    if (other != success)
      MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Waitall(static_cast<int>(alarms.size()), alarms.data(), MPI_STATUSES_IGNORE);
  return statuses;
}

std::vector<std::string> Cluster::exchange(const std::string& value) {
  if (size_ == 1) return {value};
  for (const int status : share_failures(success)) {
    if (status != success) throw FailureElsewhere(static_cast<ExitStatus>(status));
  }
  const auto ranks = static_cast<std::size_t>(size_);
  std::vector<int> sizes(ranks, static_cast<int>(value.size()));
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> offsets(ranks + 1);
  std::partial_sum(sizes.begin(), sizes.end(), offsets.begin() + 1);
  std::string all(static_cast<std::size_t>(offsets.back()), '\0');
  MPI_Allgatherv(value.data(), static_cast<int>(value.size()), MPI_BYTE, all.data(), sizes.data(),
                 offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
  std::vector<std::string> values;
  for (std::size_t i = 0; i < ranks; ++i)
    values.emplace_back(all.data() + offsets[i], all.data() + offsets[i + 1]);
  return values;
}

#else

Cluster::Cluster() = default;
Cluster::~Cluster() = default;
bool Cluster::another_failed() const { return false; }
std::vector<int> Cluster::share_failures(ExitStatus status) { return {status}; }
std::vector<std::string> Cluster::exchange(const std::string& value) { return {value}; }

#endif

bool Cluster::fail(ExitStatus status) {
  const std::vector<int> statuses = share_failures(status);
  return std::ranges::find_if(statuses, [](int s) { return s != success; }) - statuses.begin() ==
         rank_;
}

std::optional<std::string> Cluster::dissent(const std::string& value) {
  for (const std::string& other : exchange(value)) {
    if (other != value) return other;
  }
  return std::nullopt;
}

ExitStatus Cluster::worst(ExitStatus status) {
  for (const std::string& other : exchange(std::to_string(status))) {
    status = std::max(status, static_cast<ExitStatus>(std::stoi(other)));
  }
  return status;
}

Histogram Cluster::sum(const Histogram& share) {
  if (size_ == 1) return share;
  // Length 0 marks a share that was cut short, and its index is the last exact length.
  std::vector<Cell> own(share.complete ? 0 : 1, Cell{share.exact_up_to, 0, 0});
  for (const auto& [length, cycles] : share.by_length) own.push_back({0, length, cycles});
  std::vector<Cell> all;
  for (const std::string& bytes : exchange(bytes_of(own))) append_cells(all, bytes);
  Histogram whole;
  for (const Cell& cell : all) {
    whole.add(cell.length, cell.cycles);
    if (cell.length == 0) whole += Histogram{{}, false, cell.index};
  }
  return whole;
}

CreditTable Cluster::sum(CreditTable share) {
  if (size_ == 1) return share;
  CreditTable whole{sum(share.histogram), {}};
  // MPI counts bytes in an int, and every rank holds all that one exchange brings.
  const std::size_t most_cells = (std::size_t{64} << 20) / sizeof(Cell) / size_ + 1;
  std::span<const Cell> left = share.cells;
  for (bool any = true; any;) {
    const std::span<const Cell> sent = left.first(std::min(left.size(), most_cells));
    left = left.subspan(sent.size());
    any = false;
    for (const std::string& bytes : exchange(bytes_of(sent))) {
      any = any || !bytes.empty();
      if (is_first()) append_cells(whole.cells, bytes);
    }
  }
  whole.cells = summed(std::move(whole.cells));
  return whole;
}

}  // namespace cycle_enum::app
