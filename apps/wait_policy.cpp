// Shortens the time for which OpenMP's idle threads spin.
//
// GNU OpenMP spins 300,000 times before it sleeps. On a busy machine that keeps a core from the
// very thread that is waited for, at every launch. Never spinning costs a wake-up at every launch
// instead. Spinning for about as long as it takes to wake all threads is never far from the better.
//
// OpenMP has no call for this, and reads the environment as it is loaded, before main() could set a
// variable. So the program has a getenv of its own, which supplies the default.
#include <sched.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace {

/// Set by a stream of one-edge updates on 2 cores, which is nearly all launches. With 30 spins in
/// all it took twice as long on an idle machine, and with 1,000 twice as long on a busy one.
constexpr int spins_for_each_core = 100;

char* default_spin_count() {
  static std::array<char, 16> digits{};
  cpu_set_t cores;
  const int count =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
  std::to_chars(digits.data(), &digits.back(), spins_for_each_core * count);
  return digits.data();
}

}  // namespace

extern "C" char* getenv(const char* name) noexcept {
  char* const value = secure_getenv(name);
  const bool is_left_to_us = value == nullptr && std::string_view(name) == "GOMP_SPINCOUNT" &&
                             secure_getenv("OMP_WAIT_POLICY") == nullptr;
  return is_left_to_us ? default_spin_count() : value;
}
