// Generated code against the interpreter, on the games in games/.
#include <doctest/doctest.h>

#include <set>

#include "elaborate/load.hpp"
#include "native/oracle.hpp"
#include "native/stepper.hpp"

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

TEST_CASE("no one optimisation changes the result") {
  Request request = {load_game("pegs")};
  request.watches = oracle::watches_of(*request.game.instance->spec);
  const std::string expected = oracle::describe(oracle::explore(request));
  for (const std::string off : {"unrolling", "narrowing", "masks,blocks", "bitmap", "blocks", "invariants",
                                "blocks,invariants", "blocks,symmetry", "prefetch,huge_pages"}) {
    CAPTURE(off);
    CHECK(oracle::describe(explore(request, options_without(off), {})) == expected);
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
  for (const std::string name : {"hex", "loopy", "ring", "cram", "hidden"}) {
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

  std::vector<uint64_t> depths;
  solved.for_each_position(
      19, [&](const model::State&, uint64_t depth) { return depths.emplace_back(depth) < 9; });
  CHECK(depths.size() == 19);
  CHECK(std::count(depths.begin(), depths.end(), 1) == 17);
}

TEST_CASE("the stepper gives the interpreter's moves, in its order") {
  for (const std::string name : {"arithmetic", "windows", "pegs", "hex", "fault"}) {
    CAPTURE(name);
    const Game game = load_game(name);
    const Stepper stepper(game, {}, {}, {});
    model::Interpreter interpreter(game.instance);
    std::vector<model::State> queue = {stepper.unpack(stepper.starts().data())};
    std::set<model::State> seen;
    std::vector<uint64_t> packed(stepper.words());
    std::vector<uint64_t> next;
    for (size_t at = 0; at < std::min<size_t>(queue.size(), 200); ++at) {
      stepper.pack(queue[at], packed.data());
      REQUIRE(stepper.within_windows(packed.data()) == interpreter.within_windows(queue[at]));
      if (!stepper.within_windows(packed.data())) continue;
      const Stepper::Expansion expansion = stepper.expand(packed.data(), next);
      std::vector<model::State> expected;
      const auto list_moves = [&] {
        return interpreter.for_each_move(queue[at], [&](const model::Action&, const model::State& state) {
          expected.push_back(state);
          return true;
        });
      };
      if (expansion.faults) {
        CHECK_THROWS_AS(list_moves(), model::Fault);
        continue;
      }
      CHECK(expansion.all_moves == (list_moves() == model::Coverage::all));
      REQUIRE(expansion.moves == expected.size());
      for (size_t move = 0; move < expected.size(); ++move) {
        REQUIRE((stepper.unpack(&next[move * stepper.words()]) == expected[move]));
        if (seen.insert(expected[move]).second) queue.push_back(expected[move]);
      }
    }
  }
}

}  // namespace pagoda::native
