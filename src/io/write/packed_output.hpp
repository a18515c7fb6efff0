// An Output that is compressed as its name says: .gz, .bz2, .xz, .zst, .zip, or not at all.
#pragma once

#include <cycle_enum/io/write/output.hpp>

#include <exception>
#include <memory>
#include <string>
#include <string_view>

struct archive;

namespace cycle_enum::io {

/// "g.csv" for "g.csv.gz", and for "g.csv".
std::string_view unpacked_name(std::string_view path);

class PackedOutput {
 public:
  explicit PackedOutput(const std::string& path);

  void write(std::string_view bytes);
  void commit();

 private:
  void check(bool succeeded) const;

  std::string path_;
  Output output_;
  /// What `output_` threw, which cannot pass through a C library.
  std::exception_ptr error_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace cycle_enum::io
