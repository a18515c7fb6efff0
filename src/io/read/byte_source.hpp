// The bytes of a file or a pipe, decompressed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// Everything here throws FileError, also for data that is truncated or corrupt.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Some bytes, valid until the next call. Empty at the end.
  virtual std::string_view next() = 0;
  /// Whether next() has something to return: at once or, given a `stop_descriptor`, before that can
  /// be read. Compressed data always seems to have.
  virtual bool has_arrived(std::optional<int> /*stop_descriptor*/ = {}) { return true; }
  /// After the end: throws if the file holds more than was handed out.
  virtual void check_nothing_follows() {}

  /// For messages. It includes the name of a zip archive's member.
  [[nodiscard]] const std::string& name() const { return name_; }

 protected:
  std::string name_;
};

/// Opens a file that is plain, or packed with gzip, bzip2, xz, zstd or zip.
std::unique_ptr<ByteSource> open_bytes(const std::string& path, bool as_stream = false);

}  // namespace cycle_enum::io
