#include "support/resources.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace pagoda {
namespace {

// The folders of the groups that hold this process, from its own up to the root: any of them may set a limit.
// Each line of /proc/self/cgroup is "id:controllers:path", with no controllers in version 2.
std::vector<std::filesystem::path> control_groups() {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    folders.push_back(std::filesystem::path("/sys/fs/cgroup") / controllers);
    for (const auto& name : std::filesystem::path(path).relative_path())
      folders.push_back(folders.back() / name);
  }
  return folders;
}

}  // namespace

unsigned available_cores() {
  cpu_set_t allowed;
  long cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (const auto& group : control_groups()) {
    long quota = 0;
    long period = 0;
    const bool has_quota = std::ifstream(group / "cpu.max") >> quota >> period ||
                           (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                            std::ifstream(group / "cpu.cfs_period_us") >> period);
    if (has_quota && quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<unsigned>(std::max(cores, 1L));
}

size_t default_memory_bytes() {
  size_t bytes =
      static_cast<size_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  for (const auto& group : control_groups()) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (size_t limit = 0; std::ifstream(group / file) >> limit) bytes = std::min(bytes, limit);
    }
  }
  rlimit address_space{};
  if (::getrlimit(RLIMIT_AS, &address_space) == 0) bytes = std::min<size_t>(bytes, address_space.rlim_cur);
  return bytes / 4 * 3;
}

}  // namespace pagoda
