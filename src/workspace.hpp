// Memory that one question leaves for the next.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace cycle_enum {

/// Keeps the Views that a count, a table or a listing has worked in, if its Query names it, so that
/// a like question allocates nothing. It serves one execution space instance and one call at a
/// time, and must be destroyed before Kokkos is finalized.
class Workspace {
 public:
  Workspace() = default;
  Workspace(Workspace&&) = default;
  Workspace& operator=(Workspace&&) = default;

  /// What it holds now.
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const Block& block : blocks_) total += block.bytes;
    return total;
  }
  void clear() { *this = {}; }

  /// For the library: while it lives, this thread's arrays come from a workspace, if there is one.
  class Use {
   public:
    /// `usual_limit()` is asked once, since what the workspace holds is no longer free afterwards.
    template <class Limit>
    Use(Workspace* workspace, std::size_t limit, const Limit& usual_limit)
        : outer_(std::exchange(current(), workspace)) {
      if (workspace == nullptr) return;
      if (limit == 0 && workspace->usual_limit_ == 0) workspace->usual_limit_ = usual_limit();
      workspace->limit_ = limit > 0 ? limit : workspace->usual_limit_;
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { current() = outer_; }

    /// Or 0, without a workspace.
    static std::size_t limit() { return current() == nullptr ? 0 : current()->limit_; }

    /// A View of at least this size with this label that nobody else holds, or else `allocate()`.
    template <class View, class Allocate>
    static View array(const std::string& label, std::size_t size, const Allocate& allocate) {
      return current() == nullptr ? allocate() : current()->array<View>(label, size, allocate);
    }

   private:
    static Workspace*& current() {
      thread_local Workspace* workspace = nullptr;
      return workspace;
    }

    Workspace* outer_;
  };

 private:
  struct Block {
    std::string label;
    std::size_t bytes;
    std::any view;
    bool (*is_free)(const std::any& view);
  };

  template <class View>
  static bool is_free(const std::any& view) {
    return std::any_cast<const View&>(view).use_count() == 1;
  }

  template <class View, class Allocate>
  View array(const std::string& label, std::size_t size, const Allocate& allocate) {
    const std::size_t wanted = size * sizeof(typename View::value_type);
    const auto first = std::ranges::lower_bound(blocks_, wanted, {}, &Block::bytes);
    const auto fit = std::find_if(first, blocks_.end(), [&](const Block& block) {
      return block.label == label && block.view.type() == typeid(View) && block.is_free(block.view);
    });
    if (fit != blocks_.end()) return std::any_cast<View>(fit->view);
    if (bytes() + wanted > limit_)
      std::erase_if(blocks_, [](const Block& block) { return block.is_free(block.view); });
    const View view = allocate();
    blocks_.insert(std::ranges::lower_bound(blocks_, wanted, {}, &Block::bytes),
                   {label, wanted, view, is_free<View>});
    return view;
  }

  /// By size.
  std::vector<Block> blocks_;
  std::size_t limit_ = 0;
  std::size_t usual_limit_ = 0;
};

}  // namespace cycle_enum
