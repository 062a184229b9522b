// The cross-check against wrong kernels: each is compiled for N = 0, and compared with the spec for N = 1.
#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "native/oracle.hpp"

namespace pagoda::native {
namespace {

Request miscompiled(const std::string& rules) {
  const model::SpecPtr spec = elaborate::load_text("game G\nparam N in 0..1\n" + rules);
  Request request = {{model::instantiate(spec, {0})}, oracle::watches_of(*spec)};
  request.reference = model::instantiate(spec, {1});
  return request;
}

// The InternalError's message, if there is one.
std::string complaint(const Request& request, std::string_view without = "", unsigned threads = 1) {
  Options options;
  options.threads = threads;
  options.tuning = Tuning::without(without);
  options.tuning.optimising = false;
  options.tuning.force_threads = threads > 1;
  try {
    if (request.game.instance->spec->players) {
      const Solved solved(request, options, {});
    } else {
      explore(request, options, {});
    }
  } catch (const InternalError& error) {
    return error.what();
  }
  return "";
}

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

const std::string grid = R"(
  var a: 0..299 = 0; var b: 0..299 = 0
  move right when a < 299 { a += 1 }
  move up when b < 299 { b += 1 }
)";
const std::string switches = R"(
  var on[0..17]: bool = false
  move set(i in 0..17) when not on[i] { on[i] = true }
)";

}  // namespace

TEST_CASE("a kernel that is right passes the cross-check") {
  Request request = miscompiled(grid + "move back when N == 1 and a > 0 { a = 0 }");
  CHECK(mentions(complaint(request), "about the moves"));
  request.reference = nullptr;
  CHECK(complaint(request).empty());
}

TEST_CASE("the cross-check reaches the middle and the last layer, in lists and in blocks") {
  CHECK(mentions(complaint(miscompiled(grid + "move back when N == 1 and a + b in 400..450 { a = 0 }")),
                 "about the moves"));
  CHECK(mentions(complaint(miscompiled(grid + "move back when N == 1 and a + b == 598 { a = 0 }")),
                 "about the moves, in the state with N = 1, a = 299, b = 299"));
  const Request last =
      miscompiled(switches + "move clear when N == 1 and forall(i in 0..17: on[i]) { on[0] = false }");
  CHECK(mentions(explore({last.game}, {}, {}).method, "blocks"));
  CHECK(mentions(complaint(last), "about the moves"));
  CHECK(mentions(complaint(last, "blocks"), "true, true]"));
}

TEST_CASE("the cross-check compares starts, windows, faults, claims and ends of play") {
  const std::string strip = "var n: 0.. search 0..40 - 20 * N = 0; move up { n += 1 }";
  const std::string heap = "players A, B; var n: 0..9 = 9; move take when n > 0 { n -= 1 }";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"var n: 0..9 = N; move up when n < 9 { n += 1 }", "about the starts"},
      {strip, "about the windows"},
      {grid + "move bad when N == 1 and a > 200 { a = 300 }", "about a fault of the rules"},
      {grid + "def far = a > 200 + 200 * (1 - N)\n claim c: never far", "about the claim,"},
      {grid + "def odd = 1 // (1 - N * (a // 200)) > 5\n claim c: never odd", "about the claim,"},
      {grid + "def limit = 300 - 100 * N\n claim c: step a' < limit", "about the claim on a move"},
      {heap + "\n stuck wins when N == 1", "about who wins"},
  };
  for (const auto& one : cases) {
    CAPTURE(one.first);
    CHECK(mentions(complaint(miscompiled(one.first)), one.second));
  }
}

TEST_CASE("a match that generated code reports is confirmed, though no sample holds it") {
  const Request request =
      miscompiled(grid + "def goal = a == 123 and b == 200 and N == 0\n claim c: never goal");
  CHECK(mentions(complaint(request), "about the claim, in the state with N = 1, a = 123, b = 200"));
}

TEST_CASE("the sample is the same on any number of threads") {
  const Request request =
      miscompiled(switches + "move clear when N == 1 and count(i in 0..17: on[i]) > 8 { on[0] = false }");
  for (const std::string without : {"", "blocks"}) {
    const std::string alone = complaint(request, without);
    CHECK(mentions(alone, "about the moves"));
    CHECK(complaint(request, without, 3) == alone);
  }
}

}  // namespace pagoda::native
