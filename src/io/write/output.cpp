#include <cycle_enum/io/write/output.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

namespace cycle_enum::io {
namespace {

namespace fs = std::filesystem;

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

bool is_stream(const std::string& path) {
  std::error_code unknown;
  return is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         fs::is_other(fs::status(path, unknown));
}

}  // namespace

Output::Output(const std::string& path, bool grows)
    : name_(path == "-" ? "standard output" : path) {
  if (is_standard_output(path)) {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (is_stream(path)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (grows) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  } else {
    struct stat earlier {};
    const bool exists = stat(path.c_str(), &earlier) == 0;
    if (exists && S_ISDIR(earlier.st_mode))
      throw FileError("cannot write " + path + ": it is a directory");
    if (exists && access(path.c_str(), W_OK) != 0) throw system_error("write", name_);
    // Through a link, the file behind it is the one to replace.
    destination_ = exists ? fs::canonical(path).string() : path;
    descriptor_ = hidden_.emplace(destination_).create();
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, earlier.st_mode & 0777);
  }
  if (descriptor_ < 0) throw system_error("write", name_);
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Output::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0)
      text.remove_prefix(static_cast<std::size_t>(written));
    else if (errno == EPIPE)
      throw ClosedPipe(system_error("write", name_).what());
    else if (errno != EINTR)
      throw system_error("write", name_);
  }
}

void Output::drain_if_large(std::string& text) {
  if (text.size() < std::size_t{1} << 18) return;
  write(text);
  text.clear();
}

void Output::commit() {
  if ((hidden_ && fsync(descriptor_) != 0) || close(std::exchange(descriptor_, -1)) != 0 ||
      (hidden_ && !hidden_->rename(destination_))) {
    throw system_error("write", name_);
  }
}

void write_file(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.commit();
}

bool would_replace(const std::string& output, const std::string& other) {
  if (output.empty() || other.empty() || is_stream(output)) return false;
  std::error_code error;
  if (fs::exists(output, error)) return fs::equivalent(output, other, error);
  const fs::path future = fs::weakly_canonical(fs::absolute(output), error);
  return !error && future == fs::weakly_canonical(fs::absolute(other), error);
}

void check_writable(const std::string& path) {
  // Opening a pipe twice would end its reader.
  if (!is_stream(path)) const Output probe(path);
}

}  // namespace cycle_enum::io
