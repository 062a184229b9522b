#include "native/code/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace pagoda::native {
namespace {

constexpr size_t checksum_length = 64;
constexpr off_t most_cached_bytes = off_t{64} << 20;

// Entries whose keys begin alike replace each other, so the cache never has more than 4,096.
std::string entry_name(const std::string& key) { return key.substr(0, 3) + ".code"; }

std::filesystem::path cache_path() {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value ? value : "");
  };
  if (!setting("PAGODA_CACHE").empty()) return setting("PAGODA_CACHE");
  if (setting("XDG_CACHE_HOME").is_absolute()) return setting("XDG_CACHE_HOME") / "pagoda";
  return setting("HOME").is_absolute() ? setting("HOME") / ".cache" / "pagoda" : "";
}

// The checks are on what is open, so nothing can be swapped in after them.
std::optional<struct stat> status_if_private(const Descriptor& file) {
  struct stat status {};
  if (fstat(file.number(), &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    return std::nullopt;
  return status;
}

Descriptor open_folder(const std::filesystem::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

std::optional<std::string> read_cached(const std::string& key) {
  const Descriptor folder = open_folder(cache_path());
  if (!status_if_private(folder)) return std::nullopt;
  const Descriptor file(
      openat(folder.number(), entry_name(key).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  const std::optional<struct stat> status = status_if_private(file);
  if (!status || !S_ISREG(status->st_mode) || status->st_size > most_cached_bytes) return std::nullopt;
  std::string contents(static_cast<size_t>(status->st_size), '\0');
  if (read(file.number(), contents.data(), contents.size()) != status->st_size ||
      contents.size() < checksum_length)
    return std::nullopt;
  std::string bytes = contents.substr(checksum_length);
  if (!contents.starts_with(sha256_hex(key + bytes))) return std::nullopt;
  return bytes;
}

void write_cached(const std::string& key, const std::string& bytes) {
  const std::filesystem::path path = cache_path();
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  mkdir(path.c_str(), S_IRWXU);
  const Descriptor folder = open_folder(path);
  if (!status_if_private(folder)) return;
  const std::string draft = fmt::format("{}.{}", entry_name(key), gettid());
  const Descriptor file(
      openat(folder.number(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!write_all(file.number(), sha256_hex(key + bytes) + bytes) ||
      renameat(folder.number(), draft.c_str(), folder.number(), entry_name(key).c_str()) != 0) {
    unlinkat(folder.number(), draft.c_str(), 0);
  }
}

}  // namespace pagoda::native
