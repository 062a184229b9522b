#include "replay/replay.hpp"

#include <doctest/doctest.h>

#include "elaborate/load.hpp"
#include "model/describe.hpp"
#include "model/interpreter.hpp"

namespace {

using pagoda::evidence::Question;
using pagoda::evidence::Trace;

const std::string kRules = R"(game G
players A, B
param N in 1..
var n: 0..N
init n != 1
move take(k in 1..2) when k <= n { n -= k }
move wait when n == 5 { }
strategy ones for A { play take(1) }
)";

Question question_of(const std::string& claim) {
  const auto spec = pagoda::elaborate::load_text(kRules + "claim c" + claim);
  return {spec, spec->claims.back()};
}

Trace play_of(const Question& question, int64_t start, const std::vector<std::string>& moves) {
  pagoda::model::Interpreter interpreter(pagoda::model::instantiate(question.spec, {9}));
  Trace trace{{9}, {{std::nullopt, {{start}, {}, 0}}}};
  for (const std::string& text : moves) {
    const auto action = pagoda::model::parse_action(*question.spec, text).value();
    trace.steps.push_back({action, interpreter.play(trace.steps.back().state, action).value()});
  }
  return trace;
}

bool refutes(const std::string& claim, int64_t start, const std::vector<std::string>& moves,
             std::optional<size_t> loops_to = {}) {
  const Question question = question_of(claim);
  Trace trace = play_of(question, start, moves);
  trace.loops_to = loops_to;
  return pagoda::replay::check_counterexample(question, trace).accepted;
}

}  // namespace

TEST_CASE("a damaged play is rejected") {
  const Question question = question_of(": never n == 1");
  const Trace sound = play_of(question, 4, {"take(1)", "take(2)"});
  REQUIRE(pagoda::replay::check_counterexample(question, sound).accepted);
  const std::vector<std::function<void(Trace&)>> damages = {
      [](Trace& t) { t.parameters = {0}; },
      [](Trace& t) { t.parameters = {3}; },
      [](Trace& t) { t.parameters.clear(); },
      [](Trace& t) { t.steps.clear(); },
      [](Trace& t) { t.steps.pop_back(); },
      [](Trace& t) { t.steps.erase(t.steps.begin() + 1); },
      [](Trace& t) {
        t.steps = {{std::nullopt, {{1}, {}, 0}}};
      },
      [](Trace& t) { t.steps[0].state.cells.clear(); },
      [](Trace& t) { t.steps[1].action.reset(); },
      [](Trace& t) {
        t.steps[1].action = {7, {}};
      },
      [](Trace& t) {
        t.steps[1].action = {0, {}};
      },
      [](Trace& t) {
        t.steps[1].action = {0, {2}};
      },
      [](Trace& t) { t.steps[1].state.turn = 0; },
      [](Trace& t) { t.loops_to = 0; },
      [](Trace& t) { t.loops_to = 2; },
  };
  for (size_t i = 0; i < damages.size(); ++i) {
    CAPTURE(i);
    Trace damaged = sound;
    damages[i](damaged);
    CHECK(!pagoda::replay::check_counterexample(question, damaged).accepted);
  }
}

TEST_CASE("a play outside the claim's scope refutes nothing") {
  CHECK(!refutes(" for N < 9: never n == 4", 4, {}));
  CHECK(!refutes(": A wins from n > 3 with ones", 3, {"take(1)", "take(2)"}));
  Question narrowed = question_of(": never n == 4");
  narrowed.settings = {{0, 1, 8}};
  CHECK(!pagoda::replay::check_play(narrowed, play_of(narrowed, 4, {})).accepted);
}

TEST_CASE("a play refutes only what it shows") {
  CHECK(refutes(": decreases n", 5, {"wait"}));
  CHECK(!refutes(": nonincreasing n", 5, {"wait"}));
  CHECK(!refutes(": step after take(k): n' < n", 5, {"wait"}));
  CHECK(!refutes(": initially n == 4", 4, {"take(1)"}));
  CHECK(refutes(": terminates", 5, {"wait"}, 0));
  CHECK(!refutes(": terminates", 5, {"wait"}));
  CHECK(!refutes(": finally n == 0", 5, {"take(1)"}));
  CHECK(refutes(": reachable n == 1 after 2 moves", 3, {"take(2)"}));
  CHECK(!refutes(": reachable n == 1 after 1 moves", 3, {"take(1)", "take(1)"}));
  CHECK(!refutes(": exactly 3 states", 3, {}));
  CHECK(!refutes(": line take(1) from n == 4 ends n == 3", 4, {"take(2)"}));
  CHECK(!refutes(": line take(1) from n == 4 ends n == 3", 4, {}));
  CHECK(refutes(": losing iff n % 2 == 0", 4, {"take(2)"}));
  CHECK(!refutes(": losing iff n % 3 == 0", 4, {"take(2)"}));
  CHECK(!refutes(": losing iff n % 3 == 0", 3, {}));
}

TEST_CASE("a play refutes a strategy only if it follows it") {
  CHECK(refutes(": A wins from n == 2 with ones", 2, {"take(1)", "take(1)"}));
  CHECK(!refutes(": A wins from n == 4 with ones", 4, {"take(2)", "take(2)"}));
  CHECK(!refutes(": A wins from n == 4 with ones", 4, {"take(1)", "take(2)", "take(1)"}));
  CHECK(!refutes(": A wins from n == 4 with ones", 4, {"take(1)", "take(1)"}));
  CHECK(!refutes(": A wins from n == 4", 4, {"take(2)", "take(2)"}));
}

TEST_CASE("a counterplay must answer every move, and answer well") {
  const Question question = question_of(": A wins from n == 3");
  const auto accepts = [&](size_t player, const std::vector<std::pair<int64_t, int64_t>>& takes) {
    pagoda::evidence::Counterplay counterplay{player, {}};
    for (const auto& [heap, taken] : takes)
      counterplay.replies.push_back({{{0, {taken}}}, {{heap}, {}, player}});
    return pagoda::replay::check_counterplay(question, play_of(question, 3, {}), counterplay).accepted;
  };
  CHECK(accepts(1, {{2, 2}, {1, 1}}));
  CHECK(!accepts(1, {{2, 2}}));
  CHECK(!accepts(1, {{2, 1}, {1, 1}}));
  CHECK(!accepts(1, {{2, 2}, {1, 2}}));
  CHECK(!accepts(0, {{3, 1}, {1, 1}}));
}

TEST_CASE("a fault in a parameter's domain counts only if nothing excludes the instance") {
  const auto faults_at_zero = [](const std::string& rest) {
    const auto spec = pagoda::elaborate::load_text("game G param N in 0..2 param M in 0..6 // N " + rest);
    return pagoda::replay::check_counterexample({spec, spec->claims[0]}, {{0}, {}}).accepted;
  };
  CHECK(faults_at_zero(""));
  CHECK(faults_at_zero("param K in 5.. assume K % 3 == 1"));
  CHECK_FALSE(faults_at_zero("assume N % 2 == 1"));
  CHECK_FALSE(faults_at_zero("param K in 1..N"));
  CHECK_FALSE(faults_at_zero("param K in 0..1 assume K + N * N > 1"));
}
