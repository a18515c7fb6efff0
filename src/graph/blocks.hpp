// The biconnected blocks of a graph, with their chains contracted. Every cycle of three or more
// hops lies in exactly one block. All of this is in host memory.
#pragma once

#include <cycle_enum/types.hpp>

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// An edge, in one direction or both, or a chain of them whose inner vertices have no other edge.
struct Link {
  std::array<Vertex, 2> ends;
  /// In hops.
  Index length = 1;
  /// Where its length - 1 inner vertices begin in Skeleton::inner.
  Index first_inner = 0;
  /// Whether it can be travelled from each end.
  std::array<bool, 2> leaves = {};

  [[nodiscard]] bool is_two_way() const { return leaves[0] && leaves[1]; }
};

/// Links between junctions, which are numbered from 0. Two junctions may have several links.
struct Skeleton {
  /// The graph's vertex for each junction.
  std::vector<Vertex> junctions;
  std::vector<Link> links;
  /// The graph's vertices inside the links, each from ends[0] to ends[1].
  std::vector<Vertex> inner;

  [[nodiscard]] Vertex junction_count() const { return static_cast<Vertex>(junctions.size()); }
  [[nodiscard]] Index link_count() const { return static_cast<Index>(links.size()); }
  /// No cycle is longer.
  [[nodiscard]] Vertex vertex_count() const { return Vertex(junctions.size() + inner.size()); }
  /// Each cycle of a block is the symmetric difference of some of so many.
  [[nodiscard]] Index independent_cycles() const { return link_count() - junction_count() + 1; }
  /// A block with one link, from its only junction back to it.
  [[nodiscard]] bool is_ring() const { return links.size() == 1; }
  [[nodiscard]] bool is_two_way() const;
  [[nodiscard]] std::span<const Vertex> inside(const Link& link) const {
    return std::span(inner).subspan(link.first_inner, link.length - 1);
  }
  /// The graph's vertex that is so many hops from the link's ends[0].
  [[nodiscard]] Vertex along(const Link& link, Index hops) const {
    if (hops == 0 || hops == link.length) return junctions[link.ends[hops == 0 ? 0 : 1]];
    return inner[link.first_inner + hops - 1];
  }
};

/// A link as one of its ends sees it.
struct Arm {
  Index link;
  /// Which of the link's ends that is.
  int end;
  Vertex neighbor;
};

/// The arms of each junction.
class Arms {
 public:
  explicit Arms(const Skeleton& skeleton);

  [[nodiscard]] std::span<const Arm> of(Vertex junction) const {
    return {arms_.data() + offsets_[junction], arms_.data() + offsets_[junction + 1]};
  }

 private:
  std::vector<std::size_t> offsets_;
  std::vector<Arm> arms_;
};

/// The blocks of the strongly connected components, but for those that are a single edge. Some are
/// missing if `goes_on` returns false.
std::vector<Skeleton> find_blocks(Skeleton whole, const std::function<bool()>& goes_on);

}  // namespace cycle_enum::detail
