// Where results go. A file appears whole or not at all, and every failed write throws.
#pragma once

#include <cycle_enum/io/error.hpp>

#include <string>
#include <string_view>

namespace cycle_enum::io {

/// The reader went away, as `head` does.
struct ClosedPipe : FileError {
  using FileError::FileError;
};

/// Unbuffered: write large pieces.
class Output {
 public:
  /// "-" is standard output. Devices and pipes are written in place.
  explicit Output(const std::string& path = "-");
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Without a commit, an earlier file of that name stays as it was.
  ~Output();

  void write(std::string_view text);
  /// Writes and clears `text` once it is worth a system call.
  void drain_if_large(std::string& text);
  void commit();

 private:
  std::string name_;
  std::string destination_;
  std::string temporary_;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view text);

/// Whether both name one regular file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

/// Throws now what writing to `path` would throw after a long run.
void check_writable(const std::string& path);

}  // namespace cycle_enum::io
