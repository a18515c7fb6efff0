// The bytes of a file or a pipe, decompressed.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// Everything here throws FileError, also for data that is truncated or corrupt.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Some bytes, valid until the next call. Empty at the end.
  virtual std::string_view next() = 0;
  /// After the end: throws if the file holds more than was handed out.
  virtual void check_nothing_follows() {}

  /// For messages. It includes the name of a zip archive's member.
  [[nodiscard]] const std::string& name() const { return name_; }

 protected:
  std::string name_;
};

/// Opens a file that is plain, or packed with gzip, bzip2, xz, zstd or zip.
std::unique_ptr<ByteSource> open_bytes(const std::string& path);

}  // namespace cycle_enum::io
