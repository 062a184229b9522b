#include "native/code/compiler.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "native/code/cache.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace pagoda::native {
namespace {

// A cache of the test's own, and a place for stand-ins for the compiler.
class Sandbox {
 public:
  Sandbox() {
    REQUIRE(mkdtemp(folder_.data()));
    setenv("PAGODA_CACHE", cache().c_str(), 1);
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() {
    unsetenv("PAGODA_CACHE");
    unsetenv("PAGODA_CC");
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string cache() const { return folder_ + "/cache"; }
  std::string only_entry() const { return std::filesystem::directory_iterator(cache())->path(); }
  void use_compiler(const std::string& script) const {
    const std::string path = folder_ + "/cc";
    write_file_atomically(path, "#!/bin/sh\n" + script + "\n");
    chmod(path.c_str(), S_IRWXU);
    setenv("PAGODA_CC", path.c_str(), 1);
  }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "pagoda-test-XXXXXX";
};

int answer_of(int number) {
  const auto library = compile("int answer(void) { return " + std::to_string(number) + "; }", true, {});
  return reinterpret_cast<int (*)()>(library->symbol("answer"))();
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
  SUBCASE("a folder that others can write") { chmod(sandbox.cache().c_str(), 0777); }
  CHECK_FALSE(read_cached(key));
}

TEST_CASE("code compiles where there can be no cache") {
  const Sandbox sandbox;
  write_file_atomically(sandbox.cache(), "a file in the folder's place");
  CHECK(answer_of(1) == 1);
}

TEST_CASE("two compilations at once each get their own code") {
  const Sandbox sandbox;
  int other = 0;
  std::thread thread([&] { other = answer_of(2); });
  CHECK(answer_of(3) == 3);
  thread.join();
  CHECK(other == 2);
}

TEST_CASE("a compiler that does not work is reported") {
  const Sandbox sandbox;
  SUBCASE("missing") { setenv("PAGODA_CC", (sandbox.cache() + "/none").c_str(), 1); }
  SUBCASE("failing") { sandbox.use_compiler("echo broken; exit 1"); }
  SUBCASE("killed") { sandbox.use_compiler("kill -9 $$"); }
  SUBCASE("idle") { sandbox.use_compiler("exit 0"); }
  CHECK_THROWS_WITH_AS(answer_of(4), doctest::Contains("the C compiler"), Unsupported);
}

TEST_CASE("a compiler that hangs ends with the deadline") {
  const Sandbox sandbox;
  sandbox.use_compiler("exec sleep 600");
  CHECK_THROWS_AS(compile("int x;", true, Deadline::after(0.1)), OutOfTime);
}

}  // namespace pagoda::native
