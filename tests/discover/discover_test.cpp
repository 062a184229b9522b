#include "discover/discover.hpp"

#include <doctest/doctest.h>

#include <map>

#include "discover/candidates.hpp"
#include "elaborate/load.hpp"

namespace pagoda::discover {
namespace {

using model::Verdict;

Outcome assisted(const std::string& text, bool well_formed = false) {
  const model::SpecPtr spec = elaborate::load_text(text);
  const size_t claim = well_formed ? 0 : spec->claims.size() - 1;
  search::Searcher searcher({});
  return assist({spec, spec->claims[claim]}, claim, searcher, {}, {});
}

bool says(const Outcome& outcome, const std::string& text) {
  return (outcome.text.declarations + outcome.text.hints).find(text) != std::string::npos;
}

const char* const chameleons = R"(game Chameleons
  param K in 0.. search 0..5
  var a: 0.. = K   var b: 0.. = K + 2   var c: 0.. = K + 4
  move to_c when a > 0 and b > 0 { a -= 1; b -= 1; c += 2 }
  move to_b when a > 0 and c > 0 { a -= 1; c -= 1; b += 2 }
  move to_a when b > 0 and c > 0 { b -= 1; c -= 1; a += 2 }
)";

}  // namespace

TEST_CASE("an outcome is the spec with its text appended, and lemmas that avoid the spec's names") {
  const std::string text =
      std::string(chameleons) + "claim residue: always a >= 0\nclaim mixed: never a == 0 and b == 0";
  const Outcome outcome = assisted(text);
  REQUIRE(outcome.finding.verdict == Verdict::proved);
  CHECK(says(outcome, "claim residue_2: invariant ("));
  CHECK(says(outcome, ") % 3"));
  const model::SpecPtr again = elaborate::extend(elaborate::load_text(text), outcome.text.declarations);
  CHECK(again->claims.size() == outcome.spec->claims.size());
  for (const Lemma& lemma : outcome.lemmas) {
    CHECK(lemma.finding.derivation);
    CHECK(outcome.text.hints.find(again->claims[lemma.claim].name) != std::string::npos);
  }
  CHECK(assisted(text).text.declarations == outcome.text.declarations);
}

TEST_CASE("the same spec gives the same guesses for the same work") {
  const model::SpecPtr spec = elaborate::load_text(std::string(chameleons) + "var up[0..3]: bool = true");
  const auto run = [&] {
    const Work before = spent();
    Samples samples({spec, {}}, limits_for({}, size_t{1} << 30));
    Quantities quantities(samples);
    const Subterms subterms = subterms_of(*spec, {});
    Candidates candidates(quantities, subterms);
    candidates.grow(Family::plain);
    candidates.grow_conditions(Family::plain);
    return std::pair(conjunction_of(candidates.open([](const Guess&) { return true; })), spent() - before);
  };
  const auto first = run();
  const auto second = run();
  CHECK((first.first == second.first));
  CHECK(first.second == doctest::Approx(second.second).epsilon(1e-9));
}

TEST_CASE("samples of a large board keep within their memory") {
  constexpr size_t bytes = size_t{4} << 20;
  const model::SpecPtr spec = elaborate::load_text(
      "game G var up[0..4999]: bool = true move m(i in 0..4999) when up[i] { up[i] = false }");
  const Samples samples({spec, {}}, {{}, bytes});
  CHECK_FALSE(samples.moves().empty());
  CHECK_FALSE(samples.stray_moves().empty());
  CHECK(samples.reached().size() + 2 * samples.stray_moves().size() <= bytes / (5000 * sizeof(model::Value)));
}

TEST_CASE("a deadline is reported, and a survey keeps what it has proved by then") {
  using Kind = evidence::Obstacle::Kind;
  const model::SpecPtr spec =
      elaborate::load_text(std::string(chameleons) + "claim c: never a == 0 and b == 0");
  search::Searcher searcher({});
  const Work before = spent();
  const Outcome whole = survey(spec, {}, searcher, {}, {});
  CHECK(whole.finding.obstacle.kind != Kind::out_of_budget);

  const Deadline deadline = Deadline().limited_to((spent() - before) * 0.9);
  const Outcome part = survey(spec, {}, searcher, {}, deadline);
  CHECK(part.finding.obstacle.kind == Kind::out_of_budget);
  CHECK(part.finding.reason == deadline.why());
  CHECK(says(part, "invariant a + b + c"));

  const Outcome stopped = assist({spec, spec->claims[1]}, 1, searcher, {}, Deadline().limited_to(100));
  CHECK(stopped.finding.verdict == Verdict::unknown);
  CHECK(stopped.finding.obstacle.kind == Kind::out_of_budget);
}

TEST_CASE("bounds that need each other make the rules well formed") {
  const Outcome outcome = assisted(R"(game G
    var x: int = 1   var y: int = 0   var less: 0.. = 0
    move grow { x, y = x + y, x }
    move note { less = x - 1 })",
                                   true);
  CHECK(outcome.finding.verdict == Verdict::proved);
  CHECK(says(outcome, "x >= 1"));
}

TEST_CASE("measures are weighted or lexicographic as the moves need") {
  const std::string rules = "game G var a: 0.. var b: 0..\nmove spend when b > 0 { b -= 1 }\n";
  CHECK(assisted(rules + "move change when a > 0 { a -= 1; b += 3 } claim c: terminates").text.hints ==
        "by 4 * a + b");
  CHECK(assisted(rules + "move change(k in 0..) when a > 0 { a -= 1; b += k } claim c: terminates")
            .text.hints == "by a, b");
}

TEST_CASE("a survey lists no trivial or implied lemma") {
  search::Searcher searcher({});
  const Outcome outcome = survey(elaborate::load_text(chameleons), {}, searcher, {}, {});
  CHECK(outcome.lemmas.size() == 2);
  CHECK(says(outcome, "invariant a + b + c"));
  CHECK(says(outcome, "% 3"));
}

TEST_CASE("a survey says for which parameters a game is won, or a goal reached") {
  search::Searcher searcher({});
  const auto surveyed = [&](const std::string& text) {
    return survey(elaborate::load_text(text), {}, searcher, {}, {});
  };
  CHECK(says(surveyed(R"(game Race players A, B
    param N in 1.. search 1..20   var total: 0..N = 0
    move add(k in 1..2) when total + k <= N { total += k }
    claim c: A wins expect refuted)"),
             "\nclaim just_when: A wins iff N % 3 != 0"));
  const Outcome hops = surveyed(R"(game Hops
    param N in 1.. search 1..20   var x: 0..N = 0
    move hop when x + 3 <= N { x += 3 }
    claim c: never x == N expect refuted)");
  CHECK(says(hops, "reachable x == N iff N % 3 == 0"));
  CHECK(says(hops, "never x == N using"));
}

TEST_CASE("a survey solves the variants of a game that have no drawn position") {
  search::Searcher searcher({});
  const model::SpecPtr spec = elaborate::load_text(R"(game Variants players A, B
    param Passing in bool   var n: 0.. search 0..20
    move take(k in 1..2) when k <= n { n -= k }
    move wait when Passing and n > 0 { n = n })");
  CHECK(says(survey(spec, {}, searcher, {}, {}), "for Passing == false: losing iff n % 3 == 0"));
}

// Each game keeps a pattern for as far as any sample or window goes, and breaks it after a million moves or
// at a size that is never sampled. The numbers are products, so that no sample is drawn near them.
TEST_CASE("a pattern that fails late is never reported") {
  const std::string late =
      "game G var t: 0.. search 0..9 = 0 move wait { t += 1 }\ndef late = t == 1009 * 1013\n";
  const std::string huge = "game G param N in 1.. search 1..4\nconst huge = N == 2 * 1009 * 1013\n";
  const std::string players = "players A, B\n";
  const std::map<std::string, std::string> games = {
      {"linear",
       late + "var a: int = 0 var b: int = 0 move m { a += 1; b += 1 + int(late) } claim c: never b > a"},
      {"modular", late + "var a: int = 0 move m { a += 3 + int(late) } claim c: never a == 100"},
      {"divisibility",
       huge + "var a: int = 0 move m { a += N + int(huge) } claim c for N > 1: never a == N + 1"},
      {"polynomial", late + "var n: 0.. = 0 var s: 0.. = 0 move m { s += 2 * n + 1 + int(late); n += 1 } "
                            "claim c: never s == n * n + 1"},
      {"colouring",
       huge + "var up[0..2*N]: bool = true move m(i in 0..2*N-1) when up[i] and (up[i + 1] or huge) "
              "{ up[i] = false; up[i + 1] = false } claim c: never forall(i in 0..2*N: not up[i])"},
      {"geometric", late + "var p[i in 0..]: 0.. = int(i == 0) move m(i in 0.. search 0..3) when p[i] > 0 "
                           "{ p[i] -= 1; p[i + 1] += 2 + int(late) } claim c: never p[1] == 3"},
      {"measure",
       "game G var n: 0.. search 0..9 move m when n > 0 { n -= int(n != 1009 * 1013) } claim c: terminates"},
      {"losing positions",
       "game G " + players +
           "var n: 0.. search 0..50 move take(k in 1..3) "
           "when k <= n and (k < 3 or n == 3 * 1009 * 1013) { n -= k } claim c: B wins from n % 3 == 0"},
      {"mirror",
       huge + players +
           "var up[0..2*N-1]: bool = true move m(i in 0..2*N-1) when up[i] and not (huge and i == 0) "
           "{ up[i] = false } claim c: B wins"},
  };
  for (const auto& game : games) {
    INFO(game.first);
    const model::SpecPtr spec = elaborate::load_text(game.second);
    search::Searcher searcher({});
    // The deadline only bounds the search for what is not there.
    const Outcome outcome = assist({spec, spec->claims.back()}, 1, searcher, {}, Deadline().limited_to(1e6));
    CHECK(outcome.finding.verdict != Verdict::proved);
  }
}

}  // namespace pagoda::discover
