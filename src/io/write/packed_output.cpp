#include <cycle_enum/io/write/packed_output.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <new>

namespace cycle_enum::io {
namespace {

struct Packing {
  std::string_view extension;
  int filter;
  int format = ARCHIVE_FORMAT_RAW;
};

Packing packing_of(std::string_view path) {
  for (const Packing& packing : {Packing{".gz", ARCHIVE_FILTER_GZIP},
                                 {".bz2", ARCHIVE_FILTER_BZIP2},
                                 {".xz", ARCHIVE_FILTER_XZ},
                                 {".zst", ARCHIVE_FILTER_ZSTD},
                                 {".zip", ARCHIVE_FILTER_NONE, ARCHIVE_FORMAT_ZIP}}) {
    if (path.ends_with(packing.extension)) return packing;
  }
  return {"", ARCHIVE_FILTER_NONE};
}

}  // namespace

std::string_view unpacked_name(std::string_view path) {
  return path.substr(0, path.size() - packing_of(path).extension.size());
}

PackedOutput::PackedOutput(const std::string& path)
    : path_(path), output_(path), archive_(archive_write_new(), archive_write_free) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (!archive_ || !entry) throw std::bad_alloc();
  const std::filesystem::path member = unpacked_name(path);
  archive_entry_set_pathname(entry.get(), member.filename().c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);

  const auto pass_on = [](archive*, void* context, const void* bytes, std::size_t size) {
    auto& self = *static_cast<PackedOutput*>(context);
    try {
      self.output_.write({static_cast<const char*>(bytes), size});
    } catch (...) {
      self.error_ = std::current_exception();
    }
    return self.error_ ? la_ssize_t{-1} : static_cast<la_ssize_t>(size);
  };
  const Packing packing = packing_of(path);
  archive* writer = archive_.get();
  // Blocks, and the zeros that fill the last one, are for tapes.
  check(archive_write_set_bytes_per_block(writer, 0) == ARCHIVE_OK &&
        (packing.format == ARCHIVE_FORMAT_ZIP
             ? archive_write_set_format_zip(writer)
             : archive_write_set_format_raw(writer)) == ARCHIVE_OK &&
        archive_write_add_filter(writer, packing.filter) == ARCHIVE_OK &&
        archive_write_open(writer, this, nullptr, pass_on, nullptr) == ARCHIVE_OK &&
        archive_write_header(writer, entry.get()) >= ARCHIVE_WARN);
}

void PackedOutput::check(bool succeeded) const {
  if (error_) std::rethrow_exception(error_);
  if (succeeded) return;
  const char* why = archive_error_string(archive_.get());
  throw FileError(
      fmt::format("cannot write {}: {}", path_, why != nullptr ? why : "libarchive failed"));
}

void PackedOutput::write(std::string_view bytes) {
  check(archive_write_data(archive_.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void PackedOutput::commit() {
  check(archive_write_close(archive_.get()) == ARCHIVE_OK);
  output_.commit();
}

}  // namespace cycle_enum::io
