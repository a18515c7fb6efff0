// Memory that the engine keeps from one launch to the next, and copies to and from it.
#pragma once

#include <cycle_enum/parallel/carver.hpp>
#include <cycle_enum/parallel/views.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace cycle_enum::detail {

template <class T, class Space>
using Unmanaged = Kokkos::View<T*, Space, Kokkos::MemoryUnmanaged>;

/// Copies between memory spaces: by default, within that of `exec`.
template <class Exec, class T, class From = typename Exec::memory_space,
          class To = typename Exec::memory_space>
void copy(const Exec& exec, const T* source, T* target, std::size_t count) {
  if (runs_on_host<Exec>) {
    // Most copies are a few words, for which a kernel would cost more.
    exec.fence("cycle_enum::copy");
    std::copy_n(source, count, target);
  } else if (count > 0) {
    Kokkos::deep_copy(exec, Unmanaged<T, To>(target, count),
                      Unmanaged<const T, From>(source, count));
  }
}

/// The host values must last until the next fence.
template <class Exec, class T>
void upload(const Exec& exec, const T* source, T* target, std::size_t count) {
  copy<Exec, T, Kokkos::HostSpace>(exec, source, target, count);
}

/// An array that only grows, and forgets its contents when it does.
template <class T, class Exec>
class Buffer {
 public:
  explicit Buffer(const char* label) : label_(label) {}

  T* reserve(const Exec& exec, std::size_t count) {
    if (count > size()) {
      view_ = {};
      view_ = uninitialized_array<char>(exec, label_, count * sizeof(T));
    }
    return data();
  }

  T* upload(const Exec& exec, const T* values, std::size_t count) {
    if (count > size()) reserve(exec, count + count / 2);
    detail::upload(exec, values, data(), count);
    return data();
  }

  /// Makes room for a Layout, and cuts it from the buffer.
  template <class Layout, class... Sizes>
  Layout carve(const Exec& exec, const Sizes&... sizes) {
    return lay_out<Layout>(reserve(exec, bytes_of<Layout>(sizes...) / sizeof(T)), sizes...);
  }

  void release() { view_ = {}; }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(view_.data()); }
  [[nodiscard]] std::size_t size() const { return bytes() / sizeof(T); }
  [[nodiscard]] std::size_t bytes() const { return view_.size(); }

 private:
  const char* label_;
  ArrayOn<Exec, char> view_;
};

/// Copies to the host and waits for it.
template <class Exec, class T>
void download(const Exec& exec, const T* source, T* target, std::size_t count) {
  copy<Exec, T, typename Exec::memory_space, Kokkos::HostSpace>(exec, source, target, count);
  exec.fence("cycle_enum::download");
}

template <class Exec, class T>
T download(const Exec& exec, const T* source) {
  T value{};
  download(exec, source, &value, 1);
  return value;
}

template <class Exec, class View>
auto to_host(const Exec& exec, const View& view) {
  std::vector<typename View::non_const_value_type> values(view.size());
  download(exec, view.data(), values.data(), values.size());
  return values;
}

template <class Exec, class T>
void zero_fill(const Exec& exec, T* target, std::size_t count) {
  using Bytes = Unmanaged<char, typename Exec::memory_space>;
  Kokkos::deep_copy(exec, Bytes(reinterpret_cast<char*>(target), count * sizeof(T)), char{0});
}

}  // namespace cycle_enum::detail
