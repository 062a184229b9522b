#include "native/code/compiler.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <future>
#include <thread>

#include "forked.hpp"
#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace pagoda::native {
namespace {

// A cache and a temporary folder of the test's own, and a place for stand-ins for the compiler.
class Sandbox {
 public:
  Sandbox() {
    REQUIRE(mkdtemp(folder_.data()));
    std::filesystem::create_directory(scratch());
    setenv("PAGODA_CACHE", cache().c_str(), 1);
    setenv("TMPDIR", scratch().c_str(), 1);
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() {
    unsetenv("PAGODA_CACHE");
    unsetenv("PAGODA_CC");
    setenv("TMPDIR", std::filesystem::path(folder_).parent_path().c_str(), 1);
    chmod(cache().c_str(), S_IRWXU);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string cache() const { return folder_ + "/cache"; }
  std::string scratch() const { return folder_ + "/scratch"; }
  std::string compiler() const { return folder_ + "/cc"; }
  std::string only_entry() const { return std::filesystem::directory_iterator(cache())->path(); }
  void use_compiler(const std::string& script) const {
    write_file_atomically(compiler(), "#!/bin/sh\n" + script + "\n");
    chmod(compiler().c_str(), S_IRWXU);
    setenv("PAGODA_CC", compiler().c_str(), 1);
  }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "pagoda's test $HOME XXXXXX";
};

int answer_of(int number) {
  const auto library = compile("int answer(void) { return " + std::to_string(number) + "; }", {}, {});
  return reinterpret_cast<int (*)()>(library->symbol("answer"))();
}

// A process of its own has only the cache to remember by.
std::string answer_in_a_new_run(int number) {
  return testing::run_forked([&] { return std::to_string(answer_of(number)); }, {}).output;
}

}  // namespace

TEST_CASE("the cache returns only what was stored, whole, in a private place") {
  const Sandbox sandbox;
  const std::string key = sha256_hex("key");
  CHECK_FALSE(read_cached(key));
  write_cached(key, "code");
  CHECK(read_cached(key) == "code");
  CHECK_FALSE(read_cached(key.substr(0, 63) + "x"));

  SUBCASE("damaged") {
    write_file_atomically(sandbox.only_entry(), read_file(sandbox.only_entry(), 100) + "!");
  }
  SUBCASE("cut short") { std::filesystem::resize_file(sandbox.only_entry(), 10); }
  SUBCASE("an entry that others can write") { chmod(sandbox.only_entry().c_str(), 0666); }
  SUBCASE("a folder that the group can write") { chmod(sandbox.cache().c_str(), 0770); }
  SUBCASE("a folder that others can write") { chmod(sandbox.cache().c_str(), 0777); }
  CHECK_FALSE(read_cached(key));
}

TEST_CASE("code compiles where there can be no cache") {
  const Sandbox sandbox;
  SUBCASE("a file in the folder's place") { write_file_atomically(sandbox.cache(), "text"); }
  SUBCASE("a read-only folder") { mkdir(sandbox.cache().c_str(), S_IRUSR | S_IXUSR); }
  CHECK(answer_in_a_new_run(1) == "1");
}

TEST_CASE("nothing is kept in a folder that others can write") {
  const Sandbox sandbox;
  std::filesystem::create_directory(sandbox.cache());
  chmod(sandbox.cache().c_str(), 0777);
  CHECK(answer_in_a_new_run(5) == "5");
  CHECK(std::filesystem::is_empty(sandbox.cache()));
}

TEST_CASE("two runs at once leave one entry, which spares the next the compiler until it is damaged") {
  const Sandbox sandbox;
  sandbox.use_compiler(R"(exec cc "$@")");
  std::future<std::string> other = std::async(std::launch::async, answer_in_a_new_run, 6);
  CHECK(answer_in_a_new_run(6) == "6");
  CHECK(other.get() == "6");
  CHECK(std::distance(std::filesystem::directory_iterator(sandbox.cache()), {}) == 1);

  sandbox.use_compiler("exit 1");
  CHECK(answer_in_a_new_run(6) == "6");
  std::filesystem::resize_file(sandbox.only_entry(), 100);
  CHECK(answer_in_a_new_run(6).starts_with("the C compiler"));
  sandbox.use_compiler(R"(exec cc "$@")");
  CHECK(answer_in_a_new_run(6) == "6");
  CHECK(std::filesystem::file_size(sandbox.only_entry()) > 100);
}

TEST_CASE("two compilations at once each get their own code") {
  const Sandbox sandbox;
  int other = 0;
  std::thread thread([&] { other = answer_of(2); });
  CHECK(answer_of(3) == 3);
  thread.join();
  CHECK(other == 2);
}

TEST_CASE("a forked run gets its own code, not that which its parent has loaded") {
  const Sandbox sandbox;
  CHECK(answer_of(7) == 7);
  CHECK(answer_in_a_new_run(8) == "8");
}

TEST_CASE("a compiler that does not work is reported") {
  const Sandbox sandbox;
  SUBCASE("missing") { setenv("PAGODA_CC", (sandbox.cache() + "/none").c_str(), 1); }
  SUBCASE("failing") { sandbox.use_compiler("echo broken; exit 1"); }
  SUBCASE("killed") { sandbox.use_compiler("kill -9 $$"); }
  SUBCASE("idle") { sandbox.use_compiler("exit 0"); }
  CHECK_THROWS_WITH_AS(answer_of(4), doctest::Contains("the C compiler"), Unsupported);
}

TEST_CASE("a compiler that hangs or is killed leaves no process and no folder behind") {
  const Sandbox sandbox;
  // The pipe hangs up only once every process that has it open has ended.
  const std::string pipe = sandbox.compiler() + ".pipe";
  REQUIRE(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR) == 0);
  const Descriptor reading(open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const auto wait_for = [&](short events) {
    pollfd watched = {reading.number(), events, 0};
    return poll(&watched, 1, 120'000) == 1;
  };
  const std::string starts_a_helper = R"(exec 3> "$0.pipe"; sleep 600 & echo >&3; )";
  SUBCASE("hanging") {
    sandbox.use_compiler(starts_a_helper + "wait");
    const Deadline deadline = Deadline().cancellable();
    const std::jthread canceller([&] {
      wait_for(POLLIN);
      deadline.cancel();
    });
    CHECK_THROWS_AS(compile("int x;", {}, deadline), OutOfTime);
  }
  SUBCASE("killed") {
    sandbox.use_compiler(starts_a_helper + "kill -9 $$");
    CHECK_THROWS_AS(compile("int x;", {}, {}), Unsupported);
  }
  CHECK(wait_for(POLLHUP));
  CHECK(std::filesystem::is_empty(sandbox.scratch()));
}

}  // namespace pagoda::native
