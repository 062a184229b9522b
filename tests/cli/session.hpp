#pragma once

#include <nlohmann/json.hpp>

#include "scratch.hpp"
#include "support/process.hpp"

namespace pagoda::cli {

using Json = nlohmann::json;

// Runs the program in a scratch folder, from a shell in which `pagoda` names it.
class Session {
 public:
  Session() {
    folder.write("heap.pgd", R"(game Heap
players A, B
param Top in 1.. search {7}
var n: 0..Top
move take(k in 1..3) when k <= n { n -= k }
claim cold: losing iff n % 4 == 0 by n
claim by_one: step n' == n - 1 expect refuted
)");
    folder.write("false.pgd",
                 "game False var n: 0..3 = 0 move up when n < 3 { n += 1 } claim low: always n < 3");
    folder.write("bad.pgd", "game Bad\nvar heap: 0..3\nclaim c: always heep > 0\n");
    folder.write("huge.pgd",
                 "game Huge var a[0..59]: bool = false move flip(i in 0..59) { a[i] = not a[i] }");
  }

  int run(const std::string& commands) {
    const std::string script = R"(cd "$1"; PATH=$(dirname "$2"):$PATH; { )" + commands + "; } 2>errors";
    const ProcessResult result =
        run_program({"bash", "-c", script, "-", folder / "", PAGODA_PROGRAM}, "", {Deadline::after(200)});
    output = result.output;
    errors = folder.read("errors");
    return result.end == ProcessResult::End::exited ? result.code : -1;
  }

  Json json() const { return Json::parse(output); }
  bool complains(const std::string& words) const { return errors.find(words) != std::string::npos; }

  testing::Scratch folder;
  std::string output;
  std::string errors;
};

}  // namespace pagoda::cli
