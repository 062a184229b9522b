#include "native/code/compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <atomic>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <mutex>

#include "native/circuit/circuit.hpp"
#include "native/explore.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/tuning.hpp"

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

constexpr size_t most_loaded = 48;
constexpr size_t most_library_bytes = size_t{64} << 20;
constexpr double patience_seconds = 15;
constexpr double source_bytes_a_second = 10'000;

// What this process has learnt.
struct Memo {
  std::mutex mutex;
  std::deque<std::pair<std::string, std::shared_ptr<const Library>>> loaded;
  std::set<std::string> hanging;  // compilers
};

Memo& memo() {
  static Memo instance;
  return instance;
}

std::vector<std::string> compiler_command(bool optimising) {
  const char* chosen = std::getenv("PAGODA_CC");
  std::vector<std::string> command = {chosen && *chosen ? chosen : "cc",
                                      "-std=gnu11",
                                      optimising ? "-O1" : "-O0",
                                      "-fwrapv",
                                      "-fno-strict-aliasing",
                                      "-w",
                                      "-pipe",
                                      "-fPIC",
                                      "-shared",
                                      "-nostdlib",
                                      "-fno-stack-protector",
                                      "-fno-asynchronous-unwind-tables"};
#ifdef __x86_64__
  // Named one by one, so that the cache's key tells processors apart.
  if (__builtin_cpu_supports("popcnt")) command.emplace_back("-mpopcnt");
  if (__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
    command.insert(command.end(), {"-mbmi", "-mbmi2"});
#endif
  return command;
}

// Generated code has no way to fail, so neither has this. Only the pages that are used take memory.
void* own_heap() {
  thread_local const std::unique_ptr<void, decltype(&std::free)> heap(std::calloc(heap_bytes, 1), std::free);
  if (!heap) std::abort();
  return heap.get();
}

class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    path_ = (std::filesystem::temp_directory_path(error) / "pagoda-XXXXXX").string();
    if (error || !mkdtemp(path_.data())) throw CompilerFailure("there is no temporary folder to compile in");
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string run_compiler(std::vector<std::string> command, const std::string& source,
                         const Deadline& deadline) {
  const std::string compiler = command[0];
  if (const std::lock_guard lock(memo().mutex); memo().hanging.contains(compiler)) {
    throw CompilerFailure(fmt::format("the C compiler `{}` hangs", compiler));
  }
  const ScratchFolder folder;
  const std::string output = folder.path() + "/rules.so";
  command.insert(command.end(), {"-o", output, "-x", "c", "-", "-lgcc"});
  const double patience = patience_seconds + static_cast<double>(source.size()) / source_bytes_a_second;
  const ProcessResult result = run_program(command, source, {deadline.within(patience)});
  deadline.enforce();
  if (result.end == ProcessResult::End::timed_out) {
    const std::lock_guard lock(memo().mutex);
    memo().hanging.insert(compiler);
  }
  if (!is_runnable(compiler))
    throw CompilerFailure(
        fmt::format("the C compiler `{}` is missing; install one, or name it in PAGODA_CC", compiler));
  if (!result.succeeded()) {
    const std::string complaint =
        result.output.substr(0, std::min<size_t>(result.output.find_last_not_of('\n') + 1, 300));
    throw CompilerFailure(fmt::format("the C compiler `{}` failed ({}){}{}", compiler, result.describe_end(),
                                      complaint.empty() ? "" : ": ", complaint));
  }
  try {
    return read_file(output, most_library_bytes);
  } catch (const InputError&) {
    throw CompilerFailure(fmt::format("the C compiler `{}` made no library", compiler));
  }
}

std::shared_ptr<const Library> already_loaded(const std::string& key) {
  const std::lock_guard lock(memo().mutex);
  for (const auto& [known, library] : memo().loaded) {
    if (known == key) return library;
  }
  return nullptr;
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

Library::Library(const std::string& bytes) {
  const Descriptor file(memfd_create("pagoda-rules", MFD_CLOEXEC));
  // The loader knows a library by its path, and descriptors are reused. Under the path of one that is still
  // loaded it would return that one's code, so the path is spelt anew.
  std::string path = fmt::format("/proc/self/fd/{}", file.number());
  while (void* const other = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD)) {
    dlclose(other);
    path.insert(0, "/.");
  }
  if (write_all(file.number(), bytes)) handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle_) throw CompilerFailure("the compiled rules could not be loaded");
  // The number tells a heap whether the results in it are this library's.
  static std::atomic<int64_t> serial = 0;
  if (void* const attach = symbol("attach"))
    reinterpret_cast<void (*)(void* (*)(), int64_t)>(attach)(own_heap, ++serial);
}

Library::~Library() { dlclose(handle_); }

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

std::shared_ptr<const Library> compile(const std::string& source, const Tuning& tuning,
                                       const Deadline& deadline) {
  spend(tuning::kCompilerRun + tuning::kCompiledByte * static_cast<Work>(source.size()));
  const std::vector<std::string> command = compiler_command(tuning.optimising);
  utsname system{};
  uname(&system);
  std::string recipe = system.machine;
  for (const std::string& word : command) recipe += '\n' + word;
  const std::string key = sha256_hex(recipe + '\n' + source);
  std::shared_ptr<const Library> library = already_loaded(key);
  if (library) return library;
  const std::optional<std::string> cached = tuning.cache ? read_cached(key) : std::nullopt;
  const std::string bytes = cached ? *cached : run_compiler(command, source, deadline);
  library = std::make_shared<const Library>(bytes);
  if (tuning.cache && !cached) write_cached(key, bytes);
  const std::lock_guard lock(memo().mutex);
  memo().loaded.emplace_front(key, library);
  if (memo().loaded.size() > most_loaded) memo().loaded.pop_back();
  return library;
}

}  // namespace pagoda::native
