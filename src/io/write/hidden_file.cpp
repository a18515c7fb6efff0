#include <cycle_enum/io/write/hidden_file.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <random>

namespace cycle_enum::io {

/// A signal handler can take no lock, so these form a list that only grows, and are never freed.
struct HiddenFile::Name {
  std::string path;
  Name* next = nullptr;
  std::atomic<bool> in_use = true;

  static inline std::atomic<Name*> first = nullptr;
};

HiddenFile::HiddenFile(const std::string& destination)
    : name_(new Name{
          std::filesystem::path(destination)
              .replace_filename(fmt::format(".cycle-enum-{:08x}.tmp", std::random_device()()))}) {
  while (!Name::first.compare_exchange_weak(name_->next, name_)) continue;
}

HiddenFile::~HiddenFile() {
  if (name_->in_use) unlink(name_->path.c_str());
  name_->in_use = false;
}

int HiddenFile::create() const {
  const int descriptor = open(name_->path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  name_->in_use = descriptor >= 0;
  return descriptor;
}

bool HiddenFile::rename(const std::string& destination) const {
  name_->in_use = std::rename(name_->path.c_str(), destination.c_str()) != 0;
  return !name_->in_use;
}

void HiddenFile::remove_all() {
  for (const Name* name = Name::first; name != nullptr; name = name->next) {
    if (name->in_use) unlink(name->path.c_str());
  }
}

}  // namespace cycle_enum::io
