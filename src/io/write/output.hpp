// Where results go. A file appears whole or not at all, and every failed write throws.
#pragma once

#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/hidden_file.hpp>

#include <optional>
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
  /// "-" is standard output. Devices and pipes are written in place, and so is a file that is to be
  /// read while it `grows`.
  explicit Output(const std::string& path = "-", bool grows = false);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Without a commit, an earlier file of that name stays as it was.
  ~Output();

  void write(std::string_view text);
  /// Writes and clears `text` once it is worth a system call.
  void drain_if_large(std::string& text);
  /// The file is on the disk before it takes the name, so not even a crash leaves half of it.
  void commit();

 private:
  std::string name_;
  std::string destination_;
  /// None for a stream.
  std::optional<HiddenFile> hidden_;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view text);

/// Whether writing to `output` would replace the file that `other` names, which need not exist yet.
/// `other` can be a stream such as /dev/stdin: what counts is the file behind it.
bool would_replace(const std::string& output, const std::string& other);

/// Throws now what writing to `path` would throw after a long run.
void check_writable(const std::string& path);

}  // namespace cycle_enum::io
