#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/byte_source.hpp>
#include <cycle_enum/system/interruption.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <optional>
#include <utility>

namespace cycle_enum::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 17;

/// Takes what a pipe has, and does not wait for a whole block.
class File {
 public:
  explicit File(const std::string& path)
      : name(display_name(path)),
        // A named pipe waits for its writer where it is read, which can be interrupted.
        descriptor_(path == "-" ? dup(STDIN_FILENO)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) throw system_error("open", name);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  /// Only before next().
  bool begins_with(std::string_view bytes) {
    while (filled_ < bytes.size() && read_more()) continue;
    return std::string_view(block_.data(), filled_).starts_with(bytes);
  }

  /// Empty at the end, and after an error. It cannot throw, because C libraries call it.
  std::string_view next() noexcept {
    if (filled_ == 0) read_more();
    return {block_.data(), std::exchange(filled_, 0)};
  }

  [[nodiscard]] bool has_arrived(std::optional<int> stop_descriptor) const {
    if (filled_ > 0 || ended_) return true;
    std::array<pollfd, 2> awaited = {
        {{descriptor_, POLLIN, 0}, {stop_descriptor.value_or(-1), POLLIN, 0}}};
    while (poll(awaited.data(), awaited.size(), stop_descriptor ? -1 : 0) < 0) {
      if (errno != EINTR) throw system_error("read", name);
    }
    return awaited[0].revents != 0 && awaited[1].revents == 0;
  }

  void throw_any_error() const {
    if (error_) std::rethrow_exception(error_);
  }

  [[noreturn]] void refuse_as_damaged(const char* reason) const {
    throw_any_error();
    throw FileError(
        fmt::format("{}: the compressed data is truncated or corrupt ({}); download or compress it "
                    "again",
                    name, reason != nullptr ? reason : "no more is known"));
  }

  [[noreturn]] void refuse_what_follows() const {
    throw FileError(name + ": other data follows the compressed data; join files before " +
                    "compressing them");
  }

  const std::string name;
  std::int64_t bytes_read = 0;

 private:
  bool read_more() noexcept {
    try {
      while (!ended_) {
        detail::check_for_interruption();
        pollfd awaited{descriptor_, POLLIN, 0};
        if (poll(&awaited, 1, detail::longest_wait.count()) <= 0) continue;
        const ssize_t count = read(descriptor_, &block_[filled_], block_.size() - filled_);
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        if (count < 0) throw system_error("read", name);
        filled_ += static_cast<std::size_t>(count);
        bytes_read += count;
        ended_ = count == 0;
        return !ended_;
      }
    } catch (...) {
      error_ = std::current_exception();
      ended_ = true;
    }
    return false;
  }

  int descriptor_;
  std::array<char, block_bytes> block_;
  std::size_t filled_ = 0;
  bool ended_ = false;
  std::exception_ptr error_;
};

/// Not left to libarchive, which would wait for more of a pipe to be sure of its format.
class Plain : public ByteSource {
 public:
  explicit Plain(std::unique_ptr<File> file) : file_(std::move(file)) { name_ = file_->name; }

  std::string_view next() override {
    const std::string_view bytes = file_->next();
    file_->throw_any_error();
    return bytes;
  }
  bool has_arrived(std::optional<int> stop_descriptor) override {
    return file_->has_arrived(stop_descriptor);
  }

 private:
  std::unique_ptr<File> file_;
};

/// Not left to libarchive, which does not check gzip's checksums.
class Gzip : public ByteSource {
 public:
  static constexpr std::string_view magic = "\x1f\x8b";

  explicit Gzip(std::unique_ptr<File> file) : file_(std::move(file)) {
    name_ = file_->name;
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  std::string_view next() override {
    stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
    stream_.avail_out = block_bytes;
    while (stream_.avail_out == block_bytes) {
      if (stream_.avail_in == 0) {
        const std::string_view packed = file_->next();
        file_->throw_any_error();
        if (packed.empty() && between_members_) break;
        stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
      }
      if (between_members_ && *stream_.next_in != magic[0]) file_->refuse_what_follows();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (between_members_)
        inflateReset(&stream_);
      else if (status != Z_OK)
        file_->refuse_as_damaged(status == Z_BUF_ERROR ? "gzip: it ends too soon" : stream_.msg);
    }
    return {block_.data(), block_bytes - stream_.avail_out};
  }

 private:
  std::unique_ptr<File> file_;
  z_stream stream_{};
  std::array<char, block_bytes> block_;
  bool between_members_ = false;
};

/// libarchive recognises the other kinds, and passes plain bytes on as its "raw" format.
class Archive : public ByteSource {
 public:
  explicit Archive(std::unique_ptr<File> file) : file_(std::move(file)) {
    archive* reader = archive_.get();
    if (reader == nullptr) throw std::bad_alloc();
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_empty(reader);
    archive_read_support_format_raw(reader);
    // libarchive takes this for the mark of a split zip archive. The id PK001 is more likely.
    if (!file_->begins_with("PK00")) archive_read_support_format_zip_streamable(reader);
    const auto supply = [](archive*, void* context, const void** bytes) {
      auto& self = *static_cast<Archive*>(context);
      self.supplied_ = self.file_->next();
      *bytes = self.supplied_.data();
      return static_cast<la_ssize_t>(self.supplied_.size());
    };
    check(archive_read_open(reader, this, nullptr, supply, nullptr));
    const std::optional<std::string> member = next_member();
    has_member_ = member.has_value();
    ended_ = !has_member_;
    name_ = member && is_zip() ? fmt::format("{} ({})", file_->name, *member) : file_->name;
  }

  std::string_view next() override {
    const void* bytes = nullptr;
    std::size_t size = 0;
    while (size == 0 && !ended_) {
      la_int64_t offset = 0;
      ended_ = !check(archive_read_data_block(archive_.get(), &bytes, &size, &offset));
    }
    return {static_cast<const char*>(bytes), ended_ ? 0 : size};
  }

  void check_nothing_follows() override {
    if (is_zip()) return check_end_of_zip();
    if (unconsumed() > 0 || !file_->next().empty()) file_->refuse_what_follows();
    file_->throw_any_error();
  }

 private:
  /// Returns false at the end. Old versions of libarchive call a wrong checksum a warning.
  bool check(int status) const {
    file_->throw_any_error();
    if (status < ARCHIVE_OK) file_->refuse_as_damaged(archive_error_string(archive_.get()));
    return status != ARCHIVE_EOF;
  }

  [[nodiscard]] bool is_zip() const {
    return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
  }

  [[nodiscard]] std::size_t unconsumed() const {
    return static_cast<std::size_t>(file_->bytes_read - archive_filter_bytes(archive_.get(), -1));
  }

  /// The name of the next file, passing over folders and what macOS adds.
  std::optional<std::string> next_member() {
    while (true) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(archive_.get(), &entry);
      // The warning is about a name that the locale cannot spell.
      if (status != ARCHIVE_WARN && !check(status)) return std::nullopt;
      const char* path = archive_entry_pathname(entry);
      const std::string name = path != nullptr ? path : "its file";
      if (archive_entry_filetype(entry) == AE_IFDIR || name.starts_with("__MACOSX/") ||
          name.ends_with(".DS_Store")) {
        continue;
      }
      if (archive_entry_is_encrypted(entry) != 0)
        throw FileError(file_->name + " is encrypted: pipe it in with unzip -p");
      return name;
    }
  }

  void check_end_of_zip() {
    if (const auto other = has_member_ ? next_member() : std::nullopt) {
      throw FileError(fmt::format("{}: the archive also holds {}; pipe one file in with unzip -p",
                                  name_, excerpt(*other)));
    }
    // libarchive stops at the archive's index. That ends with a record of 22 bytes, whose last two
    // give the length of a comment.
    std::string index(
        supplied_.substr(supplied_.size() - std::min(unconsumed(), supplied_.size())));
    for (std::string_view more; !(more = file_->next()).empty();) index += more;
    const std::size_t end = index.find("PK\5\6");
    if (end == std::string::npos || index.size() < end + 22)
      file_->refuse_as_damaged("zip: its index is cut off");
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(index[end + at]); };
    if (index.size() > end + 22 + byte(20) + 256U * byte(21)) file_->refuse_what_follows();
  }

  std::unique_ptr<File> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  /// The block that libarchive got last.
  std::string_view supplied_;
  bool has_member_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> open_bytes(const std::string& path, bool as_stream) {
  auto file = std::make_unique<File>(path);
  if (file->begins_with(Gzip::magic)) return std::make_unique<Gzip>(std::move(file));
  // Of bzip2, xz, zstd, zstd's skippable frames and zip.
  const std::array magics = {"BZh", "\xfd\x37zX", "\x28\xb5\x2f\xfd", "P*M\x18", "PK\3\4"};
  const bool may_be_packed =
      std::ranges::any_of(magics, [&](const char* magic) { return file->begins_with(magic); });
  if (as_stream && !may_be_packed) return std::make_unique<Plain>(std::move(file));
  return std::make_unique<Archive>(std::move(file));
}

}  // namespace cycle_enum::io
