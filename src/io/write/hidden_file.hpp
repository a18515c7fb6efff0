// A file that is being written, under a hidden name beside the one that it is meant to have.
#pragma once

#include <string>

namespace cycle_enum::io {

/// The calls that can fail set errno.
class HiddenFile {
 public:
  explicit HiddenFile(const std::string& destination);
  HiddenFile(const HiddenFile&) = delete;
  HiddenFile& operator=(const HiddenFile&) = delete;
  /// Removes the file, unless it was renamed.
  ~HiddenFile();

  /// Returns a descriptor, or -1.
  [[nodiscard]] int create() const;
  [[nodiscard]] bool rename(const std::string& destination) const;

  /// For a signal handler that ends the process, and so runs no destructor.
  static void remove_all();

 private:
  struct Name;
  Name* name_;
};

}  // namespace cycle_enum::io
