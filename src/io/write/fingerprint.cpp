#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <fmt/core.h>

namespace cycle_enum::io {
namespace {

/// FNV-1a. Fingerprints are stored, and std::hash may differ from one build to the next.
std::uint64_t hash_of(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001b3;
  return scramble(hash);
}

}  // namespace

Fingerprint::Fingerprint(const VertexNames& names, const TimeFormat* times)
    : names_(&names),
      time_scale_(times != nullptr ? power_of_ten(max_decimal_places - times->places) : 0) {}

std::uint64_t Fingerprint::hash(const Event& event) {
  while (std::ssize(name_hashes_) < names_->size())
    name_hashes_.push_back(hash_of((*names_)[static_cast<Vertex>(name_hashes_.size())]));
  const WideInt time = event.time * time_scale_;
  std::uint64_t hash = 0;
  for (const std::uint64_t part : {name_hashes_[event.source], name_hashes_[event.target],
                                   std::uint64_t(time >> 64), std::uint64_t(time)}) {
    hash = scramble(hash + part);
  }
  return hash;
}

std::string Fingerprint::text() const {
  // One text id, even without an edge, changes how all ids sort, and so how times tie.
  const bool sorts_as_text = time_scale_ != 0 && !names_->numeric();
  return fmt::format("{:016x}", sum_ + (sorts_as_text ? 1 : 0));
}

std::string fingerprint(const EdgeList& list) {
  Fingerprint fingerprint(list.names, list.timed ? &list.time_format : nullptr);
  for (std::size_t i = 0; i < list.sources.size(); ++i)
    fingerprint.insert({list.sources[i], list.targets[i], list.timed ? list.times[i] : 0});
  return fingerprint.text();
}

}  // namespace cycle_enum::io
