// The chains of the whole graph are contracted already (chains.hpp), so the depth-first searches
// see only what is left. They are contracted again in each block, where the edges of other blocks
// no longer interrupt them.
#include <cycle_enum/graph/blocks.hpp>

#include <cycle_enum/graph/components.hpp>

#include <algorithm>
#include <numeric>

namespace cycle_enum::detail {
namespace {

constexpr Vertex none = -1;

/// Joins the links that meet at junctions with no third one.
class Contraction {
 public:
  explicit Contraction(const Skeleton& source)
      : source_(source),
        arms_(source),
        numbers_(source.junctions.size(), none),
        is_used_(source.links.size()) {}

  Skeleton run() && {
    // What the first pass leaves is rings, where any junction will do as both ends.
    for (const bool in_rings : {false, true}) {
      for (Vertex junction = 0; junction < source_.junction_count(); ++junction) {
        if (is_inner(junction) != in_rings) continue;
        for (const Arm& arm : arms_.of(junction)) {
          if (!is_used_[arm.link]) follow(junction, arm);
        }
      }
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_inner(Vertex junction) const { return arms_.of(junction).size() == 2; }

  Vertex number(Vertex junction) {
    if (numbers_[junction] == none) {
      numbers_[junction] = result_.junction_count();
      result_.junctions.push_back(source_.junctions[junction]);
    }
    return numbers_[junction];
  }

  void follow(Vertex start, Arm arm) {
    std::vector<Vertex>& inner = result_.inner;
    Link chain{{}, 0, static_cast<Index>(inner.size()), {true, true}};
    for (;;) {
      const Link& link = source_.links[arm.link];
      is_used_[arm.link] = true;
      chain.length += link.length;
      chain.leaves[0] &= link.leaves[arm.end];
      chain.leaves[1] &= link.leaves[1 - arm.end];
      for (Index hops = 1; hops < link.length; ++hops)
        inner.push_back(source_.along(link, arm.end == 0 ? hops : link.length - hops));
      if (arm.neighbor == start || !is_inner(arm.neighbor)) break;
      inner.push_back(source_.junctions[arm.neighbor]);
      const std::span<const Arm> both = arms_.of(arm.neighbor);
      arm = both[both[0].link == arm.link ? 1 : 0];
    }
    if (chain.leaves[0] || chain.leaves[1]) {
      chain.ends = {number(start), number(arm.neighbor)};
      result_.links.push_back(chain);
    } else {
      inner.resize(chain.first_inner);
    }
  }

  const Skeleton& source_;
  Arms arms_;
  std::vector<Vertex> numbers_;
  std::vector<bool> is_used_;
  Skeleton result_;
};

void drop_links_between_components(Skeleton& skeleton, const std::function<bool()>& goes_on) {
  if (skeleton.is_two_way()) return;
  const Arms arms(skeleton);
  std::vector<Index> offsets{0};
  std::vector<Vertex> heads;
  for (Vertex junction = 0; junction < skeleton.junction_count(); ++junction) {
    for (const Arm& arm : arms.of(junction)) {
      if (skeleton.links[arm.link].leaves[arm.end]) heads.push_back(arm.neighbor);
    }
    offsets.push_back(static_cast<Index>(heads.size()));
  }
  const std::vector<Index> labels = strong_components(offsets, heads, goes_on);
  std::erase_if(skeleton.links, [&](const Link& link) {
    return labels.empty() || labels[link.ends[0]] != labels[link.ends[1]];
  });
}

/// Some links of `whole` as a skeleton of their own. `numbers` is all `none`, before and after.
Skeleton extract(const Skeleton& whole, std::span<const Index> links,
                 std::vector<Vertex>& numbers) {
  Skeleton part;
  for (const Index index : links) {
    Link link = whole.links[index];
    const std::span<const Vertex> inside = whole.inside(link);
    link.first_inner = static_cast<Index>(part.inner.size());
    part.inner.insert(part.inner.end(), inside.begin(), inside.end());
    for (Vertex& end : link.ends) {
      if (numbers[end] == none) {
        numbers[end] = part.junction_count();
        part.junctions.push_back(whole.junctions[end]);
      }
      end = numbers[end];
    }
    part.links.push_back(link);
  }
  for (const Index index : links) {
    for (const Vertex end : whole.links[index].ends) numbers[end] = none;
  }
  return part;
}

/// Calls `take` with the links of each block that is more than one link (Hopcroft and Tarjan, CACM
/// 1973). A subtree that has no link to a junction above its parent ends a block.
template <class Take>
void for_each_block(const Skeleton& skeleton, const std::function<bool()>& goes_on,
                    const Take& take) {
  struct Call {
    Vertex junction;
    std::span<const Arm> arms_left;
    /// The least depth that a link from its subtree leads to.
    Index highest;
    /// The place in `open` of the link from its parent.
    std::size_t entry;
  };
  const Arms arms(skeleton);
  std::vector<Index> depths(skeleton.junctions.size(), none);
  std::vector<Index> open;
  std::vector<Call> calls;
  const auto visit = [&](Vertex junction) {
    depths[junction] = static_cast<Index>(calls.size());
    calls.push_back({junction, arms.of(junction), depths[junction], open.size() - 1});
  };
  constexpr std::uint32_t steps_between_asking = 1 << 19;
  std::uint32_t steps = 0;
  for (Vertex first = 0; first < skeleton.junction_count(); ++first) {
    if (depths[first] == none) visit(first);
    while (!calls.empty()) {
      if (++steps % steps_between_asking == 0 && !goes_on()) return;
      Call& call = calls.back();
      const Index depth = depths[call.junction];
      if (!call.arms_left.empty()) {
        const Arm arm = call.arms_left.front();
        call.arms_left = call.arms_left.subspan(1);
        if (depths[arm.neighbor] == none) {
          open.push_back(arm.link);
          visit(arm.neighbor);
        } else if (depths[arm.neighbor] < depth && arm.link != open[call.entry]) {
          open.push_back(arm.link);
          call.highest = std::min(call.highest, depths[arm.neighbor]);
        }
        continue;
      }
      const Call done = call;
      calls.pop_back();
      if (depth == 0) continue;
      calls.back().highest = std::min(calls.back().highest, done.highest);
      if (done.highest < depth - 1) continue;
      if (open.size() - done.entry > 1) take(std::span(open).subspan(done.entry));
      open.resize(done.entry);
    }
  }
}

}  // namespace

bool Skeleton::is_two_way() const { return std::ranges::all_of(links, &Link::is_two_way); }

Arms::Arms(const Skeleton& skeleton)
    : offsets_(skeleton.junctions.size() + 1), arms_(2 * skeleton.links.size()) {
  for (const Link& link : skeleton.links) {
    for (const Vertex end : link.ends) ++offsets_[end];
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  for (Index index = skeleton.link_count(); index-- > 0;) {
    const auto& ends = skeleton.links[index].ends;
    for (const int end : {0, 1}) arms_[--offsets_[ends[end]]] = {index, end, ends[1 - end]};
  }
}

std::vector<Skeleton> find_blocks(Skeleton whole, const std::function<bool()>& goes_on) {
  drop_links_between_components(whole, goes_on);
  std::vector<Skeleton> blocks;
  std::vector<Vertex> numbers(whole.junctions.size(), none);
  for (Index index = 0; index < whole.link_count(); ++index) {
    const auto [first, second] = whole.links[index].ends;
    if (first == second) blocks.push_back(extract(whole, {&index, 1}, numbers));
  }
  for_each_block(whole, goes_on, [&](std::span<const Index> links) {
    blocks.push_back(Contraction(extract(whole, links, numbers)).run());
  });
  return blocks;
}

}  // namespace cycle_enum::detail
