#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <fmt/core.h>
#include <zlib.h>

namespace cycle_enum::io {

std::string fingerprint(const EdgeList& list) {
  std::vector<std::uint64_t> hashes;
  for (Vertex v = 0; v < list.names.size(); ++v) {
    const std::string_view name = list.names[v];
    hashes.push_back(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
  }
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < list.sources.size(); ++i) {
    const std::uint64_t ends =
        hashes[std::size_t(list.sources[i])] << 32 | hashes[std::size_t(list.targets[i])];
    sum += scramble(scramble(ends) + (list.timed ? static_cast<std::uint64_t>(list.times[i]) : 0));
  }
  return fmt::format("{:016x}", sum + static_cast<std::uint64_t>(list.time_format.places));
}

}  // namespace cycle_enum::io
