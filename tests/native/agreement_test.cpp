// Generated code against the interpreter, on the games in games/.
#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "native/oracle.hpp"

namespace pagoda::native {
namespace {

Game load_game(const std::string& name) {
  return oracle::game_of(elaborate::load_file("tests/native/games/" + name + ".pgd"));
}

Options options_without(std::string_view optimisations, unsigned threads = 1) {
  Options options;
  options.threads = threads;
  options.tuning = Tuning::without(optimisations);
  return options;
}

void check_solution(const Game& game, const Options& options) {
  Solved solved({game}, options, {});
  std::map<Worth, uint64_t> counts;
  size_t wrong = 0;
  for (const auto& [state, position] : oracle::solve(game)) {
    ++counts[position.worth];
    wrong += solved.distance(state, {}) != position.detail.distance ? 1 : 0;
    const Solved::Detail detail = solved.detail(state, {});
    wrong += solved.worth(state) != position.worth || detail.distance != position.detail.distance ||
                     detail.grundy != position.detail.grundy
                 ? 1
                 : 0;
  }
  CHECK(wrong == 0);
  CHECK(solved.tally().won == counts[Worth::won]);
  CHECK(solved.tally().lost == counts[Worth::lost]);
  CHECK(solved.tally().drawn == counts[Worth::drawn]);
  CHECK(solved.tally().hidden == counts[Worth::hidden]);
}

}  // namespace

TEST_CASE("counts, digests, sightings and plays are the interpreter's") {
  for (const std::string name : {"arithmetic", "statements", "windows", "fault", "unbounded", "pegs", "hanoi",
                                 "wide", "hex", "hidden"}) {
    CAPTURE(name);
    Request request = {load_game(name)};
    request.watches = oracle::watches_of(*request.game.instance->spec);
    request.digest = true;
    const std::string expected = oracle::describe(oracle::explore(request));
    CHECK(oracle::describe(explore(request, options_without("", 2), {})) == expected);
    CHECK(oracle::describe(explore(request, options_without("all"), {})) == expected);
  }
}

TEST_CASE("bags and sequences give the interpreter's counts, digests, sightings and plays") {
  for (const std::string name : {"bags", "words", "stacks", "nested", "recursion", "subsets"}) {
    CAPTURE(name);
    Request request = {load_game(name)};
    request.watches = oracle::watches_of(*request.game.instance->spec);
    request.digest = true;
    CHECK(oracle::describe(explore(request, options_without("", 2), {})) ==
          oracle::describe(oracle::explore(request)));
  }
}

TEST_CASE("paths and counters give the interpreter's counts, sightings and plays, state by state") {
  for (const std::string name : {"paths", "maze", "counters"}) {
    CAPTURE(name);
    Request request = {load_game(name)};
    request.watches = oracle::watches_of(*request.game.instance->spec);
    const std::string expected = oracle::describe(oracle::explore(request));
    Options options = options_without("blocks,optimising");
    options.tuning.force_dense_code = options.tuning.force_full_check = true;
    CHECK(oracle::describe(explore(request, options, {})) == expected);
    CHECK(oracle::describe(explore(request, options_without("all"), {})) == expected);
  }
}

TEST_CASE("no one optimisation changes the result") {
  Request request = {load_game("pegs")};
  request.watches = oracle::watches_of(*request.game.instance->spec);
  const std::string expected = oracle::describe(oracle::explore(request));
  for (const std::string off :
       {"unrolling,binders,inlining", "narrowing", "masks,blocks", "bitmap", "blocks", "invariants",
        "blocks,invariants", "blocks,symmetry", "prefetch,huge_pages"}) {
    CAPTURE(off);
    CHECK(oracle::describe(explore(request, options_without(off), {})) == expected);
  }
}

TEST_CASE("what only a large search does gives a small one the same result, state by state") {
  for (const std::string name : {"statements", "windows", "pegs", "hanoi", "hex", "words"}) {
    CAPTURE(name);
    Request request = {load_game(name)};
    request.watches = oracle::watches_of(*request.game.instance->spec);
    Options options = options_without("blocks,inlining,optimising", 2);
    Tuning& tuning = options.tuning;
    tuning.force_dense_code = tuning.force_growing_store = tuning.force_threads = tuning.force_full_check =
        true;
    CHECK(oracle::describe(explore(request, options, {})) == oracle::describe(oracle::explore(request)));
  }
}

TEST_CASE("a widened window and a depth limit mean what they do to the interpreter") {
  Request request = {load_game("windows")};
  request.game.reach.widening = 1;
  request.depth = 4;
  request.digest = true;
  const Survey survey = explore(request, {}, {});
  CHECK(survey.end == Survey::End::depth);
  CHECK(oracle::describe(survey) == oracle::describe(oracle::explore(request)));
}

TEST_CASE("worths, distances and Grundy values are those of plain retrograde analysis") {
  for (const std::string name : {"hex", "loopy", "ring", "cram", "hidden", "stacks", "nested"}) {
    CAPTURE(name);
    check_solution(load_game(name), options_without("", 2));
    check_solution(load_game(name), options_without("bitmap"));
  }
}

TEST_CASE("a solution's watches see only positions of the worths asked for") {
  const Game game = load_game("cram");
  const Solved solved(
      {game, {{.condition = {}, .worths = {Worth::lost}}, {.condition = {}, .worths = {Worth::drawn}}}}, {},
      {});
  const Sighting& lost = solved.survey().sightings[0];
  CHECK(lost.states == solved.tally().lost);
  REQUIRE(lost.trace);
  CHECK(solved.worth(lost.trace->steps.back().state) == Worth::lost);
  CHECK_FALSE(solved.survey().sightings[1].trace);
}

}  // namespace pagoda::native
