// Finding fresh pages can take a system seconds, ten times as long as the launch that fills them.
// For a caller who may interrupt, that is done beforehand, a little at a time.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/system/interruption.hpp>

namespace cycle_enum::detail {

struct TouchPages {
  static constexpr std::size_t page_bytes = 4096;
  char* memory;

  KOKKOS_FUNCTION void operator()(std::int64_t page) const { memory[page * page_bytes] = 0; }
};

/// For items that are about to be written. What they held is lost.
template <class Exec, class T>
void touch_pages(const Exec& exec, T* items, std::size_t count) {
  constexpr std::size_t part = std::size_t{32} << 20;
  const std::size_t bytes = count * sizeof(T);
  if (!runs_on_host<Exec> || bytes < part || !Interruptions::present()) return;
  for (std::size_t done = 0; done + part <= bytes; done += part) {
    check_for_interruption();
    Kokkos::parallel_for("cycle_enum::touch_pages",
                         indices_below(exec, part / TouchPages::page_bytes),
                         TouchPages{reinterpret_cast<char*>(items) + done});
  }
}

}  // namespace cycle_enum::detail
