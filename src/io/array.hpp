// A vector for the reader's large arrays.
#pragma once

#include <cycle_enum/system/huge_pages.hpp>

#include <memory>
#include <vector>

namespace cycle_enum::io {

/// Leaves new numbers as they are, so that the threads that fill an array are the first to touch
/// it.
template <class T>
struct ArrayAllocator : std::allocator<T> {
  T* allocate(std::size_t count) {
    T* elements = std::allocator<T>::allocate(count);
    detail::prefer_huge_pages(elements, count * sizeof(T));
    return elements;
  }

  template <class U>
  void construct(U* element) {
    new (element) U;
  }
};

template <class T>
using Array = std::vector<T, ArrayAllocator<T>>;

}  // namespace cycle_enum::io
