#include <cycle_enum/io/numbering.hpp>
#include <cycle_enum/io/write/fingerprint.hpp>

#include <fmt/core.h>

#include <bit>

namespace cycle_enum::io {
namespace {

/// FNV-1a. Fingerprints are stored, and std::hash may differ from one build to the next.
std::uint64_t hash_of(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001b3;
  return scramble(hash);
}

void hash_new_names(const VertexNames& names, std::vector<std::uint64_t>& hashes) {
  while (std::ssize(hashes) < names.size())
    hashes.push_back(hash_of(names[static_cast<Vertex>(hashes.size())]));
}

}  // namespace

Fingerprint::Fingerprint(const Legend& legend, bool with_times, Ties ties)
    : legend_(&legend),
      time_scale_(with_times ? power_of_ten(max_decimal_places - legend.time_format.places) : 0),
      is_chain_(ties == Ties::row_order) {}

std::uint64_t Fingerprint::hash(const Event& event) {
  hash_new_names(legend_->names, name_hashes_);
  hash_new_names(legend_->kind_names, kind_hashes_);
  const WideInt time = event.time * time_scale_;
  std::uint64_t hash = 0;
  for (const std::uint64_t part : {name_hashes_[event.source], name_hashes_[event.target],
                                   std::uint64_t(time >> 64), std::uint64_t(time)}) {
    hash = scramble(hash + part);
  }
  if (legend_->has_amounts) hash = scramble(hash + std::bit_cast<std::uint64_t>(event.amount));
  return legend_->has_kinds ? scramble(hash + kind_hashes_[event.kind]) : hash;
}

void Fingerprint::insert(const Event& event) {
  sum_for(event) += hash(event);
  if (is_chain_ && event.source != event.target) sum_ = scramble(sum_);
}

std::string Fingerprint::text() const {
  // One text id, even without an edge, changes how all ids sort, and so how times tie.
  const bool sorts_as_text = time_scale_ != 0 && !legend_->names.numeric();
  return fmt::format("{:016x}", sum_ + loops_ + (sorts_as_text ? 1 : 0));
}

std::string fingerprint(const EdgeList& list, Ties ties) {
  Fingerprint fingerprint(list, list.timed, ties);
  for (std::size_t i = 0; i < list.sources.size(); ++i) fingerprint.insert(list.event(i));
  return fingerprint.text();
}

}  // namespace cycle_enum::io
