#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/sha.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <deque>
#include <filesystem>

#include "support/deadline.hpp"
#include "support/descriptor.hpp"
#include "support/destination.hpp"
#include "support/errors.hpp"
#include "support/source.hpp"

namespace pagoda {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on_file(std::string_view verb, const std::string& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, path, std::strerror(error)));
}

// A terminal or a pipe may stay silent for ever, and Ctrl-C must still work.
void await_input(const Descriptor& file, const std::string& path) {
  constexpr int kPatienceMilliseconds = 100;
  for (pollfd input{file.number(), POLLIN, 0}; ::poll(&input, 1, kPatienceMilliseconds) <= 0;) {
    if (interrupted()) throw Unsupported(path + " was not read to its end");
  }
}

void write_in_place(const std::string& path, std::string_view contents) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.valid() || !write_all(file.number(), contents)) fail_on_file("write", path, errno);
}

// Only root may give a file away, so a replaced file may change its owner, but never its mode.
bool inherit(const Descriptor& file, const struct stat& old) {
  std::ignore = ::fchown(file.number(), static_cast<uid_t>(-1), old.st_gid);
  std::ignore = ::fchown(file.number(), old.st_uid, static_cast<gid_t>(-1));
  return ::fchmod(file.number(), old.st_mode & ALLPERMS) == 0;
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) fail_on_file("read", path, errno);
  std::string contents;
  std::array<char, 65536> buffer{};
  while (true) {
    await_input(file, path);
    const ssize_t count = ::read(file.number(), buffer.data(), buffer.size());
    if (count == 0) return contents;
    if (count < 0) fail_on_file("read", path, errno);
    contents.append(buffer.data(), static_cast<size_t>(count));
    if (contents.size() > most_bytes) {
      throw InputError(fmt::format("{} is larger than the limit on file size, {} bytes", path, most_bytes));
    }
  }
}

Destination destination_of(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code no_proc;
  const fs::path descriptors = fs::canonical("/proc/self/fd", no_proc);
  const fs::path whole = fs::absolute(path);
  std::deque<fs::path> parts(whole.begin(), whole.end());
  fs::path reached;
  for (int links = 0; !parts.empty();) {
    const fs::path part = std::move(parts.front());
    parts.pop_front();
    if (part.empty() || part == ".") continue;
    const fs::path next = part == ".." ? reached.parent_path() : reached / part;
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(next, not_a_link);
    if (not_a_link) {
      reached = next;
    } else if (reached == descriptors && parts.empty()) {
      return {next, std::stoi(part)};
    } else {
      if (++links > kMostLinks) fail_on_file("write", path, ELOOP);
      parts.insert(parts.begin(), target.begin(), target.end());
    }
  }
  return {reached, std::nullopt};
}

void write_file_atomically(const std::string& path, std::string_view contents) {
  const Destination destination = destination_of(path);
  // Opening it afresh would write over what the shell, or this run, has put there already.
  if (destination.descriptor) {
    if (!write_all(*destination.descriptor, contents)) fail_on_file("write", path, errno);
    return;
  }
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_on_file("write", path, errno);
  // A rename would replace a device or a pipe with a plain file.
  if (exists && !S_ISREG(old.st_mode)) return write_in_place(path, contents);
  const fs::path folder = destination.path.parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_on_file("write", path, error.value());

  const std::string draft = folder / fmt::format(".pagoda-{}.tmp", ::gettid());
  ::unlink(draft.c_str());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  if (!file.valid() || (exists && !inherit(file, old)) || !write_all(file.number(), contents) ||
      ::fsync(file.number()) != 0 || ::rename(draft.c_str(), destination.path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    fail_on_file("write", path, cause);
  }
}

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace pagoda
