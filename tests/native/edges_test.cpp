// Where machine integers and packed fields end. Every state is compared with the interpreter.
#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "native/oracle.hpp"

namespace pagoda::native {
namespace {

Request watched(const std::string& text) {
  Request request = {oracle::game_of(elaborate::load_text("game G\n" + text))};
  request.watches = oracle::watches_of(*request.game.instance->spec);
  return request;
}

Options fully_checked(std::string_view without = "") {
  Options options;
  options.tuning = Tuning::without(without);
  options.tuning.optimising = false;
  options.tuning.force_full_check = true;
  return options;
}

void check_agreement(const std::string& text, std::string_view without = "") {
  CAPTURE(text);
  const Request request = watched(text);
  CHECK(oracle::describe(explore(request, fully_checked(without), {})) ==
        oracle::describe(oracle::explore(request)));
}

}  // namespace

TEST_CASE("a test for a value that a cell's field cannot hold fails") {
  // Only a[0] and a[1] change. a[2] has no bits, and a[3] holds 5 or 6 in one bit.
  const std::string rules = R"(
    var a[i in 0..3]: 0..9 = if i < 3 then 0 else 5
    move grow when a[3] == 5 { a[3] = 6 }
    def clash = )";
  for (const std::string test : {"a[2] == 1", "a[3] == 7", "a[3] == 1"}) {
    check_agreement(rules + "a[0] == 1 and " + test + R"(
      move set(i in 0..1) when a[i] == 0 { a[i] = 1; require not clash })",
                    "inlining");
  }
}

TEST_CASE("a domain beyond the machine integers holds none of them") {
  const std::string rules = R"(
    var high: int = 2^61 - 1; var low: int = 1 - 2^61; var n: 0..3 = 0
    move up when n < 3 { n += 1 }
    def far(x: 10^30..10^31) = x > 0
    claim c: never )";
  for (const std::string test :
       {"high in 10^30..", "high in 2^61..2^62", "high in {10^30}", "high in {0, 10^30}",
        "low in -10^31..-10^30", "low in {-10^30}", "high in 0..10^30", "far(high)"}) {
    check_agreement(rules + test, "inlining");
  }
  CHECK_THROWS_AS(explore(watched("var a[{10^30}]: bool; var n: bool = false; move m { n = true }"), {}, {}),
                  Unsupported);
}

TEST_CASE("starts vary in the right cells whatever the order of an index") {
  check_agreement(R"(
    const Places = [3, 1, 2]
    var a[i in Places]: 0..i
    move clear when a[3] == 3 { a[1] = 0 }
  )");
}

TEST_CASE("`stuck` meets a fault that follows a store outside the windows") {
  check_agreement(R"(
    var n: 0..9 = 0
    def odd = 1 // (n - 7) > 5
    move set(k in 0..9 search 0..2) { n = k; require odd }
    move up when n < 2 { n += 1 }
    claim c: step not stuck
  )",
                  "inlining");
}

TEST_CASE("the interpreter judges a condition wherever generated code cannot") {
  const std::string rules = R"(
    var a: 0..40 = 0; var b: 0..40 = 0
    move right when a < 40 { a += 1 }
    move up when b < 40 { b += 1 }
  )";
  // Each level from the 62nd has states that overflow. Those with b = 30 fault, and come before the others.
  check_agreement(rules + "claim c: reachable 2 ^ (a + b) // (b - 30) > 2 ^ 60 // 1");
  check_agreement(rules + "claim c: step 2 ^ (a' + b') // (b' - 35) != 2 ^ (a + b) * 2");
  // Both weights saturate, so the circuit is symmetric, but the condition is not.
  const std::string lopsided =
      rules + "def t = 2 ^ (a + 61 - a)\n claim c: never t * 4 * a + t * 8 * b == t * 40";
  check_agreement(lopsided, "blocks");
  Options classes = fully_checked();
  classes.symmetry = Symmetry::classes;
  CHECK_THROWS_AS(explore(watched(lopsided), classes, {}), Unsupported);
}

TEST_CASE("a fault is kept apart from a match, and each ends the search only if asked to") {
  Request request = watched(R"(
    var n: 0..20 = 0
    move up when n < 20 { n += 1 }
    claim c: reachable 60 // (n - 5) in 6..12
  )");
  const auto sighting = [&] { return explore(request, fully_checked(), {}).sightings[0]; };
  const Sighting all = sighting();
  CHECK(all.states == 6);
  CHECK(all.fault.value().steps.size() == 6);
  CHECK(all.trace.value().steps.size() == 11);
  request.watches[0].ends_search = true;
  CHECK(sighting().states == 1);
  request.watches[0].fault_ends_search = true;
  CHECK(sighting().fault);
  CHECK_FALSE(sighting().trace);
}

TEST_CASE("a fault counts in a position whose worth a window hides") {
  Request request = watched(R"(
    players A, B
    var n: 0.. search 0..9 = 0
    move up { n += 1 }
    claim c: never 1 // (n - 7) == 5
  )");
  request.watches[0].worths = {Worth::won};
  CHECK(Solved(request, fully_checked(), {}).survey().sightings[0].fault.value().steps.size() == 8);
}

}  // namespace pagoda::native
