#include <doctest/doctest.h>

#include "examples.hpp"
#include "report/sample.hpp"
#include "report/sign_table.hpp"
#include "report/text.hpp"

namespace pagoda::report::examples {
namespace {

using model::Verdict;

model::SpecPtr counter() {
  return elaborate::load_text(
      "game Counter\nvar n: 0.. search 0..9 = 0\nmove up { n += 2 }\nclaim even: always n % 2 == 0");
}

TEST_CASE("a trace is drawn as boards, with the changes marked and the quantity under each") {
  CHECK(has(claims_text(lamps(), {}), R"(
        start             1. light(0, 1)    2. light(2, 0)
        1  .  .  .        1 [#] .  .        1  #  .  .
        0  .  .  .        0  .  .  .        0  .  . [#]
           0  1  2           0  1  2           0  1  2
        glow = 0          glow = 1          glow = 2
)"));
}

TEST_CASE("hexagons are drawn in slanted rows, and sets and tuples as they are written") {
  const auto spec = elaborate::load_text(
      "game Hops\nvar peg[triangle(2)]: bool = false\nvar at: triangle(2) = (0, 0)\nvar s: set of 1..3 = "
      "{1}\n"
      "move hop { at = (0, 1); peg[at] = true; s += 3 }\nclaim low: never peg[0, 1]");
  const std::string text = claims_text(result(spec, Verdict::refuted, play(spec, {"hop"})), {});
  CHECK(has(text, "  1  [●]\n"));
  CHECK(has(text, "0   ·   ·\n"));
  CHECK(has(text, "at = (0, 1), s = {1, 3}"));
}

TEST_CASE("an endless board is drawn round its changes") {
  const auto spec = elaborate::load_text(
      "game Far\nvar on[int, int]: bool = false\nmove light { on[1000, -7] = true }\nclaim dark: never "
      "on[1000, -7]");
  const std::string text = claims_text(result(spec, Verdict::refuted, play(spec, {"light"})), {});
  CHECK(has(text, "[●]"));
  CHECK(has(text, "999 1000 1001"));
}

TEST_CASE("a long trace keeps all its moves and its end") {
  const auto spec = counter();
  const std::string text = claims_text(result(spec, Verdict::refuted, play(spec, Lines(100, "up"))), {});
  CHECK(has(text, "50. up"));
  CHECK(has(text, "n = 200"));
  CHECK_FALSE(has(text, "n = 100"));
}

TEST_CASE("checked does not look like proved") {
  const evidence::SpecResult checked = result(counter(), Verdict::checked);
  CHECK(has(claims_text(checked, {}), "? checked  even  N in 1..3; not proved beyond that; expected proved"));
  CHECK(has(summary_text({checked}, {}), "1 weaker than expected"));
  CHECK(has(claims_text(result(counter(), Verdict::proved), {}), "  proved   even  N in 1..3"));
}

TEST_CASE("a state that breaks induction is not called a counterexample") {
  const auto spec = counter();
  evidence::SpecResult open = result(spec, Verdict::unknown);
  open.claims[0].finding.notes = {{evidence::Note::Kind::not_inductive, "after `up`", play(spec, {"up"})},
                                  {evidence::Note::Kind::hint_failed, "the measure rises"}};
  const std::string text = claims_text(open, {});
  CHECK(has(text, "Not inductive: after `up`"));
  CHECK(has(text, "may be unreachable"));
  CHECK(has(text, "Hint fails: the measure rises"));
  CHECK_FALSE(has(text, "Counterexample"));
}

TEST_CASE("an outside solver is named beside the obligation that it closed") {
  evidence::SpecResult proved = result(counter(), Verdict::proved);
  auto& derivation = proved.claims[0].finding.derivation;
  derivation = {{"induction"},
                {{"start", "", {"smt", {}, {}, "z3"}}, {"move up", "", {"smt", {}, {}, "z3"}}}};
  CHECK_FALSE(has(claims_text(proved, {}), "closed by"));
  derivation->obligations[1].proof.solver = "cvc5";
  CHECK(has(claims_text(proved, {}), "move up: closed by cvc5"));
}

TEST_CASE("no control character reaches the terminal, and colour comes only when asked for") {
  evidence::SpecResult hostile = lamps("#", "a\x1b[2Jb\xff.pgd");
  hostile.claims[0].finding.reason = "bell\a \u202e \u009b";
  hostile.warnings.push_back({hostile.spec->claims[1].span, "\x1b]0;title"});
  const std::string text = claims_text(hostile, {});
  for (const char* raw : {"\x1b", "\a", "\u202e", "\u009b", "\xff"}) CHECK_FALSE(has(text, raw));
  CHECK(has(claims_text(lamps(), {true}), "\x1b[1;36m[#]\x1b[0m"));
}

TEST_CASE("the play of a proved strategy is the winner's") {
  const auto spec = elaborate::load_text(R"(game Last
    players A, B
    var n: 0..1 = 1
    move take when n > 0 { n -= 1 }
    claim first: A wins)");
  evidence::SpecResult proved = result(spec, Verdict::proved);
  model::State start;
  start.cells = {model::Value(1)};
  proved.claims[0].finding.trace = {{}, {{std::nullopt, start}}};
  proved.claims[0].finding.counterplay = {0, {{model::Action{0, {}}, start}}};
  const std::string text = claims_text(proved, {false, 200});
  CHECK(has(text, "How A plays:"));
  CHECK(has(text, "A has an answer whatever is played"));
}

TEST_CASE("weights are drawn only for a sum that is linear in the cells") {
  const auto weights = [](const std::string& quantity) {
    const auto spec =
        elaborate::load_text("game Row\nvar on[0..3]: bool = false\nclaim c: invariant " + quantity);
    const auto weighting = weighting_of(result(spec, Verdict::proved), spec->claims.back());
    std::string row;
    for (size_t i = 0; weighting && i < weighting->grid.squares.size(); ++i)
      row += weighting->grid.squares[i].text;
    return row;
  };
  CHECK(weights("sum(i in 0..3 where on[i]: i + 1) % 3") == "1201");
  CHECK(weights("sum(i in 0..2 where on[i]: i + int(on[i + 1]))").empty());
  CHECK(weights("count(i in 0..3: on[i])").empty());
}

TEST_CASE("the table of signs has y growing upwards, and is left out if positions are missing") {
  const auto spec =
      elaborate::load_text("game Two\nplayers A, B\nvar x: 0..2; var y: 0..1\nmove m when x > 0 { x -= 1 }");
  evidence::Solution solution;
  solution.exploration.states = 6;
  for (int64_t cell = 0; cell < 6; ++cell) {
    const auto outcome = cell == 5 ? model::Outcome::loss : model::Outcome::win;
    solution.positions.push_back({{{cell % 3, cell / 3}, {}, 0}, outcome, {}, {}, {}, true});
  }
  CHECK(has(solved_text({"two.pgd", spec, {solution}}, {}), "    1  + + -\n    0  + + +\n       0 1 2  x\n"));
  solution.positions.pop_back();
  CHECK(sign_tables(*model::instantiate(spec, {}), solution, 9, 9).empty());
}

}  // namespace
}  // namespace pagoda::report::examples
