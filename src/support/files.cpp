#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/sha.h>
#include <poll.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "support/deadline.hpp"
#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/source.hpp"

namespace pagoda {
namespace {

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

void write_file_atomically(const std::string& path, std::string_view contents) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A rename would replace a device or a pipe, such as /dev/stdout, with a plain file.
  if (fs::is_other(fs::status(path, error))) return write_in_place(path, contents);
  const fs::path folder = fs::absolute(path).parent_path();
  fs::create_directories(folder, error);
  if (error) fail_on_file("write", path, error.value());

  const std::string draft = folder / fmt::format(".pagoda-{}.tmp", ::gettid());
  ::unlink(draft.c_str());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.valid() || !write_all(file.number(), contents) || ::fsync(file.number()) != 0 ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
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
