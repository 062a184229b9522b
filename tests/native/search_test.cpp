// Searches too large for the interpreter, whose counts are known, and the limits of a search.
#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "native/oracle.hpp"

namespace pagoda::native {
namespace {

Request request_for(const std::string& text) {
  Request request = {oracle::game_of(elaborate::load_text("game G\n" + text))};
  request.watches = oracle::watches_of(*request.game.instance->spec);
  return request;
}

Request benchmark(const std::string& name, const model::Values& parameters) {
  return {{model::instantiate(elaborate::load_file("bench/specs/" + name + ".pgd"), parameters)}};
}

Survey explore_with(const Request& request, std::string_view without, unsigned threads = 1,
                    Symmetry symmetry = Symmetry::automatic) {
  Options options;
  options.threads = threads;
  options.symmetry = symmetry;
  options.tuning = Tuning::without(without);
  return explore(request, options, {});
}

bool uses(const Survey& survey, std::string_view method) {
  return survey.method.find(method) != std::string::npos;
}

const std::string heaps = R"(
  var heap[0..2]: 0..9 = 9
  move take(i in 0..2, k in 1..heap[i]) { heap[i] -= k }
)";

}  // namespace

TEST_CASE("each way to store states gives the same survey, on any number of threads") {
  Request request = benchmark("lights", {3, 6});
  request.digest = true;
  const Survey blocks = explore_with(request, "");
  CHECK(blocks.states == 1 << 18);
  CHECK(uses(blocks, "blocks"));
  CHECK(oracle::describe(explore_with(request, "blocks", 8)) == oracle::describe(blocks));
  CHECK(oracle::describe(explore_with(request, "bitmap", 2)) == oracle::describe(blocks));

  const Request larger = benchmark("pegs", {5, 5});
  CHECK(oracle::describe(explore_with(larger, "", 8)) ==
        oracle::describe(explore_with(larger, "invariants", 1)));
}

TEST_CASE("a game is solved alike in blocks and in lists, on any number of threads") {
  const Request request = benchmark("cram", {4, 5});
  Options options;
  options.threads = 8;
  const Solved blocks(request, options, {});
  options.tuning.blocks = false;
  const Solved lists(request, options, {});
  CHECK(blocks.tally().lost == lists.tally().lost);
  CHECK(blocks.tally().won == lists.tally().won);
  CHECK(blocks.tally().won + blocks.tally().lost == blocks.survey().states);
  // The cold positions are (floor(k * phi), floor(k * phi) + k) and their mirror images.
  CHECK(Solved(benchmark("wythoff", {99}), options, {}).tally().lost == 77);
}

TEST_CASE("invariants and ranks shrink the index") {
  const Survey chameleons = explore_with(benchmark("chameleons", {100}), "");
  CHECK(uses(chameleons, "bitmap of 92416 bits"));  // 304 * 304
  CHECK(chameleons.states == explore_with(benchmark("chameleons", {100}), "bitmap").states);
  const Survey puzzle = explore_with(benchmark("eight_puzzle", {3, 3}), "blocks", 2);
  CHECK(puzzle.states == 181'440);
  CHECK(uses(puzzle, "ranked bitmap of 362880 bits"));
  const Survey knights = explore_with(benchmark("knights", {6}), "blocks");
  CHECK(knights.states == 58'905);  // C(36, 4)
  CHECK(uses(knights, "ranked"));
}

TEST_CASE("a rank that fits only the first states is given up") {
  const Request request = request_for(R"(
    var token[i in 0..39]: bool = i < 3
    move step(i in 0..38) when token[i] and not token[i + 1] { token[i] = false; token[i + 1] = true }
    move leave when token[37] and token[38] and token[39] { token[39] = false }
  )");
  CHECK(explore_with(request, "blocks").states == 9880 + 3);  // C(40, 3), and two tokens at the end
}

TEST_CASE("old levels are forgotten only where no move leads back") {
  const std::string rules = R"(
    var x[0..2]: 0..1000000 = 0
    move up(i in 0..2) when x[0] + x[1] + x[2] < 100 { x[i] += 1 }
  )";
  const Survey onwards = explore_with(request_for(rules), "symmetry");
  CHECK(uses(onwards, "one level at a time"));
  CHECK(onwards.states == 176'851);  // C(103, 3)
  const Survey back = explore_with(request_for(rules + "move down when x[0] == 99 { x[0] = 0 }"), "symmetry");
  CHECK_FALSE(uses(back, "one level at a time"));
  CHECK(back.states == 176'851);
}

TEST_CASE("symmetry is used only if it respects the starts, the moves and the claim") {
  const auto classes = [](const std::string& text) {
    return explore_with(request_for(text), "", 1, Symmetry::classes).states;
  };
  CHECK(classes(heaps) == 220);
  CHECK(classes(heaps + "claim c: never heap[0] == 10") == 220);
  CHECK(classes(heaps + "claim c: never heap[0] == 3") == 550);
  CHECK(classes(heaps + "move refill when heap[0] < heap[1] { heap[2] = 9 }") == 1000);
  CHECK(classes(
            "var a: 0..9 = 9; var b: 0..9 = 8; move m when a > 0 { a -= 1 } move n when b > 0 { b -= 1 }") ==
        90);
  CHECK(explore_with(benchmark("lights", {3, 3}), "", 1, Symmetry::classes).states == 102);

  const Request request = request_for(heaps + "claim c: never heap[0] + heap[1] + heap[2] == 4");
  const Survey reduced = explore_with(request, "");
  CHECK(uses(reduced, "3 interchangeable cells"));
  CHECK(oracle::describe(reduced) == oracle::describe(oracle::explore(request)));
}

TEST_CASE("a play is found after the old levels were dropped") {
  Request request = request_for(R"(
    var a: 0..400 = 0; var b: 0..300 = 0
    move right when a < 400 { a += 1 }
    move up when b < 300 { b += 1 }
    claim c: reachable a + b == 690
  )");
  request.watches[0].ends_search = true;
  Options options;
  options.memory_bytes = size_t{2} << 20;
  const Survey survey = explore(request, options, {});
  CHECK(survey.end == Survey::End::sighted);
  REQUIRE(survey.sightings[0].trace);
  CHECK(survey.sightings[0].trace->steps.size() == 691);
}

TEST_CASE("limits leave whole levels") {
  const Request whole = benchmark("hanoi", {10});
  const std::vector<uint64_t> all = explore_with(whole, "").by_depth;
  const auto check_part = [&](const Survey& survey, Survey::End end) {
    CHECK(survey.end == end);
    REQUIRE(survey.by_depth.size() < all.size());
    CHECK(survey.by_depth.size() > 3);
    CHECK(std::equal(survey.by_depth.begin(), survey.by_depth.end(), all.begin()));
  };
  Request budgeted = whole;
  budgeted.most_states = 1000;
  check_part(explore_with(budgeted, ""), Survey::End::budget);
  CHECK(explore_with(budgeted, "").states <= 1000);

  Options options;
  options.tuning.bitmap = false;
  options.memory_bytes = size_t{1} << 20;
  check_part(explore(whole, options, {}), Survey::End::memory);

  const Deadline deadline = Deadline().cancellable();
  options.memory_bytes = size_t{4} << 30;
  options.progress = [&](const evidence::Progress& progress) {
    if (progress.states > 0) deadline.cancel();
  };
  const Survey stopped = explore(benchmark("hanoi", {20}), options, deadline);
  CHECK(stopped.end == Survey::End::deadline);
  CHECK(stopped.states > 0);
}

TEST_CASE("what does not fit a machine integer is refused, never wrapped") {
  CHECK_THROWS_AS(explore_with(request_for("var n: 1.. = 1; move double { n = 2 * n }"), ""), Unsupported);
  CHECK_THROWS_AS(
      explore_with(request_for("var n: 0..70 = 0; move up when 2 ^ n > 0 and n < 70 { n += 1 }"), ""),
      Unsupported);
  const Request claimed =
      request_for("var n: 0..70 = 0; move up when n < 70 { n += 1 } claim c: always 2 ^ n > 0");
  CHECK(oracle::describe(explore_with(claimed, "")) == oracle::describe(oracle::explore(claimed)));
  CHECK_THROWS_AS(explore_with(request_for("var x: real = 0; move half { x = x / 2 }"), ""), Unsupported);
  CHECK(explore_with(request_for("var n: 0..70 = 0; move up when 2 ^ n < 2 ^ 50 { n += 1 }"), "").states ==
        51);
}

TEST_CASE("a bag gets more slots as it grows, and a sequence is ranked") {
  const Survey piles = explore_with(request_for(R"(
    var piles: bag of 1.. = {30}
    move split(s from piles, a in 1..s // 2) { piles += {a, s - a} }
  )"),
                                    "");
  CHECK(piles.states == 5604);  // the partitions of 30
  const Survey pancakes = explore_with(benchmark("pancakes", {9}), "");
  CHECK(pancakes.states == 362'880);
  CHECK(uses(pancakes, "ranked bitmap of 362880 bits"));
}

TEST_CASE("a slice or a removal that faults is found, and a loop of conditional stores stays small") {
  const std::string rules = "var s: seq of 0..3 = [1, 2]; var b: bag of 0..3 = {1, 2}; var n: 0..2 = 0\n";
  for (const std::string statement : {"s[n..0] = []", "s += n + 2", "b -= n + 1"}) {
    CAPTURE(statement);
    const Survey survey =
        explore_with(request_for(rules + "move m { " + statement + "; n = min(n + 1, 2) }"), "");
    REQUIRE(survey.fault);
    CHECK(survey.states == 3);
  }
  const Request loop = request_for(R"(
    var b: bag of 1..40 = {i for i in 1..40}; var t: 0..40 = 0
    move m(x from b) when size(b) > 38 { t = 0; for y in b { if y > 2 * t { t = (t + y) % 41 } } }
  )");
  CHECK(explore_with(loop, "").states == 1 + 40 + 780);
}

TEST_CASE("a constant sequence is a domain whatever its order and repeats") {
  const Request request = request_for(R"(
    const Stops = [4, 1, 2, 1]; var at: 1..4 = 1
    move go(to in 1..4) when to in Stops and path(u, v in Stops: v == 2 * u; at, to) { at = to }
  )");
  CHECK(explore_with(request, "").by_depth == std::vector<uint64_t>{1, 2});
}

TEST_CASE("bags and sequences that have no packed form are refused") {
  for (const std::string rules : {"var b: bag of real = {1}", "var s: seq of seq of real = []",
                                  "var s: seq of int = [i for i in 1..129]",
                                  "var s: seq of bool = [true for i in 1..65]; move m { s += s }"}) {
    CAPTURE(rules);
    CHECK_THROWS_AS(explore_with(request_for(rules), ""), Unsupported);
  }
}

TEST_CASE("what outgrows the heap is refused, never guessed") {
  const std::string counter = "var n: 0..3 = 0; var b: bag of int = {1}\n";
  for (const std::string rules :
       {"def f(s: bag of int, k: 0..): int by k = if k == 0 then 0 else f(s, k - 1)\n"
        "move m { n = f(b, 10 ^ 9); b = {2} }",
        "def f(s: seq of int): int by 0 = size(s)\n"
        "move m when f([x for i in 1..300, x in b]) == 300 { n = 1; b = {2} }",
        "def f(s: bag of int): int by 0 = size([i for x in s, i in 1..2000 * x])\n"
        "move m when f(b) == 2000 { n = 1; b = {2} }",
        "def f(s: bag of int): int by 0 = size(s)\n"
        "move m when f(b) == 1 and size([i for x in b, i in 1..2000 * x where i > x - 1]) == 2000 { n = 1; b "
        "= {2} }",
        "def f(s: bag of int): int by 0 = sum(s)\n"
        "move m(i in 1..20000 * f(b)) { n = i % 2; b = {2} }"}) {
    CAPTURE(rules);
    CHECK_THROWS_AS(explore_with(request_for(counter + rules), ""), Unsupported);
  }
}

TEST_CASE("Sprouts has as many positions as the interpreter finds") {
  const Request request = {{model::instantiate(elaborate::load_file("specs/sprouts.pgd"), {4})}};
  CHECK(explore_with(request, "", 2).states == 2648);
}

TEST_CASE("counters need no generated code, and count as it does") {
  const Request request = benchmark("chameleons", {300});
  const Survey survey = explore_with(request, "");
  CHECK(uses(survey, "counters"));
  CHECK(oracle::describe(survey) == oracle::describe(explore_with(request, "masks")));
}

TEST_CASE("an unknown optimisation is named") { CHECK_THROWS_AS(Tuning::without("blocks,warp"), InputError); }

}  // namespace pagoda::native
