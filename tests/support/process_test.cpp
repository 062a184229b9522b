#include "support/process.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <fstream>

#include "forked.hpp"
#include "scratch.hpp"
#include "support/source.hpp"

namespace pagoda {

using End = ProcessResult::End;

TEST_CASE("a program gets its input and its words as they are") {
  const std::string input(1 << 20, 'x');
  CHECK(run_program({"cat"}, input, {}).output == input);
  CHECK(run_program({"true"}, input, {}).succeeded());
  CHECK(run_program({"echo", "$HOME; *"}, "", {}).output == "$HOME; *\n");
  CHECK(run_program({"no such program"}, "", {}).end == End::not_started);
}

TEST_CASE("a child that throws, dies or spins is no success") {
  CHECK(testing::run_forked([] { return "done"; }, {}).output == "done");
  CHECK(!testing::run_forked([]() -> std::string { throw std::runtime_error("no"); }, {}).succeeded());
  CHECK(testing::run_forked([] { return std::to_string(std::raise(SIGKILL)); }, {}).end == End::killed);
  CHECK(run_program({"sh", "-c", "while :; do :; done"}, "", {{}, 0.05}).end == End::timed_out);
  CHECK(run_program({"sleep", "60"}, "", {Deadline::after(0.05)}).end == End::timed_out);
}

TEST_CASE("nothing that a child started outlives it") {
  const ProcessResult result = run_program({"sh", "-c", "sleep 600 & printf $!"}, "", {});
  REQUIRE(result.succeeded());
  const auto is_alive = [&] {
    std::string word;
    std::ifstream("/proc/" + result.output + "/stat") >> word >> word >> word;
    return !word.empty() && word != "Z";
  };
  const Deadline patience = Deadline::after(30);
  while (is_alive() && !patience.expired()) continue;
  CHECK(!is_alive());
}

TEST_CASE("a file is read whole or refused, and a failed write names its cause") {
  const testing::Scratch folder;
  const std::string path = folder.write("new folder/file", "12345");
  CHECK(read_file(path, 5) == "12345");
  CHECK_THROWS_AS(read_file(path, 4), InputError);
  CHECK_THROWS_AS(write_file_atomically(path + "/inside", "x"), InputError);
  CHECK_THROWS_WITH(write_file_atomically("/dev/full", "x"), doctest::Contains("No space left"));
}

TEST_CASE("the caret stands under the fault, whatever comes before it") {
  const auto source = std::make_shared<const Source>(Source{"a.pgd", "game G\r\n\tкуча ≤ x1\r\n"});
  const size_t at = source->text.find("x1");
  CHECK(Diagnostic{{source, at, at + 2}, "unknown", "x"}.render() ==
        "a.pgd:2:9: error: unknown\n   куча ≤ x1\n          ^~\n  help: x\n");
}

}  // namespace pagoda
