// Arrays that are cut from one block of memory.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>

namespace cycle_enum::detail {

/// An array inside a block. A sanitizer sees only the block, so debug builds check each index.
template <class T>
class Carved {
 public:
  Carved() = default;
  KOKKOS_FUNCTION Carved(T* data, std::size_t size) : data_(data), size_(size) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::ptrdiff_t i) const {
    KOKKOS_ASSERT(static_cast<std::size_t>(i) < size_)
    return data_[i];
  }
  KOKKOS_FUNCTION T& operator*() const { return (*this)[0]; }
  KOKKOS_FUNCTION T* operator->() const { return &(*this)[0]; }

  [[nodiscard]] KOKKOS_FUNCTION Carved first(std::size_t count) const {
    KOKKOS_ASSERT(count <= size_)
    return {data_, count};
  }
  /// Without the first `skipped` elements.
  [[nodiscard]] KOKKOS_FUNCTION Carved from(std::size_t skipped) const {
    KOKKOS_ASSERT(skipped <= size_)
    return {data_ + skipped, size_ - skipped};
  }
  [[nodiscard]] KOKKOS_FUNCTION T* data() const { return data_; }
  [[nodiscard]] KOKKOS_FUNCTION std::size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Cuts arrays from a block. Without a block it only adds up their sizes, so that one constructor
/// states both a layout and its size.
class Carver {
 public:
  KOKKOS_FUNCTION explicit Carver(void* block = nullptr) : block_(static_cast<std::byte*>(block)) {}

  template <class T>
  KOKKOS_FUNCTION Carved<T> take(std::size_t count) {
    const std::size_t begin = used_;
    used_ += (count * sizeof(T) + alignment - 1) / alignment * alignment;
    return {block_ == nullptr ? nullptr : reinterpret_cast<T*>(block_ + begin), count};
  }

  [[nodiscard]] KOKKOS_FUNCTION std::size_t used() const { return used_; }

 private:
  static constexpr std::size_t alignment = 16;
  std::byte* block_;
  std::size_t used_ = 0;
};

template <class T>
struct TwoArrays {
  Carved<T> first;
  Carved<T> second;

  KOKKOS_FUNCTION TwoArrays(Carver& carver, std::size_t first_size, std::size_t second_size)
      : first(carver.take<T>(first_size)), second(carver.take<T>(second_size)) {}
};

template <class Layout, class... Sizes>
KOKKOS_INLINE_FUNCTION std::size_t bytes_of(const Sizes&... sizes) {
  Carver carver;
  [[maybe_unused]] const Layout layout(carver, sizes...);
  return carver.used();
}

template <class Layout, class... Sizes>
KOKKOS_INLINE_FUNCTION Layout lay_out(void* block, const Sizes&... sizes) {
  Carver carver(block);
  return Layout(carver, sizes...);
}

/// Rounds a team's share of a block up, so that no two teams write to one cache line.
inline std::size_t own_lines(std::size_t bytes) { return (bytes + 127) / 128 * 128; }

}  // namespace cycle_enum::detail
