// What Debian unstable's Kokkos takes from a newer glibc and libstdc++ than Debian 12 has. A
// program can bring those libraries along, but an extension runs on the ones that Python has
// loaded.
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>

extern "C" {

/// It differs from strtol only in reading 0b101.
long __isoc23_strtol(const char* text, char** end, int base) {
  return std::strtol(text, end, base);
}

/// std::ios_base_library_init() only has to exist. Including <iostream> here sets the streams up.
void _ZSt21ios_base_library_initv() {}

/// std::string::_M_replace_cold() replaces characters in place, by some of the same string's.
void _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE15_M_replace_coldEPcmPKcmm(
    std::string* /*self*/, char* at, std::size_t removed, const char* added, std::size_t added_size,
    std::size_t tail_size) {
  const std::string copy(added, added_size);
  std::memmove(at + added_size, at + removed, tail_size);
  copy.copy(at, added_size);
}
}
