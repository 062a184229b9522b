#include "support/memory.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "support/process.hpp"
#include "support/resources.hpp"

namespace pagoda {
namespace {

constexpr size_t kLeastLimit = size_t{64} << 20;

std::atomic<size_t> chosen_limit{0};

// Children mostly map the same files as this process does, so those pages count only here.
size_t resident_bytes(pid_t process, bool with_files) {
  size_t mapped = 0;
  size_t resident = 0;
  size_t of_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident >> of_files;
  return (resident - (with_files ? 0 : std::min(of_files, resident))) *
         static_cast<size_t>(::sysconf(_SC_PAGESIZE));
}

size_t bytes_of_family(pid_t child) {
  size_t bytes = resident_bytes(child, false);
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", child));
  for (pid_t each = 0; children >> each;) bytes += bytes_of_family(each);
  return bytes;
}

}  // namespace

void limit_memory(size_t bytes) { chosen_limit = std::max(bytes, kLeastLimit); }

size_t memory_limit() {
  if (chosen_limit == 0) limit_memory(default_memory_bytes());
  return chosen_limit;
}

size_t memory_in_use() {
  size_t bytes = resident_bytes(::getpid(), true);
  for (const pid_t child : running_children()) bytes += bytes_of_family(child);
  return bytes;
}

bool has_memory_for(size_t bytes) {
  const auto fits = [&] { return bytes <= memory_limit() && memory_in_use() <= memory_limit() - bytes; };
  return fits() || (::malloc_trim(0) == 1 && fits());
}

bool relieve_memory() {
  if (has_memory_for(0)) return true;
  size_t most = resident_bytes(::getpid(), true) / 2;
  pid_t largest = 0;
  for (const pid_t child : running_children()) {
    if (const size_t bytes = bytes_of_family(child); bytes > most) {
      most = bytes;
      largest = child;
    }
  }
  if (largest != 0) return ::kill(-largest, SIGKILL) == 0;
  stop_for_memory();
  return false;
}

}  // namespace pagoda
