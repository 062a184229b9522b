#include "search/hunt/hunt.hpp"
#include "fixture.hpp"

using pagoda::model::Verdict;
using pagoda::search::Searcher;
using pagoda::search::test::interpreted;
using pagoda::search::test::moves_in;
using pagoda::search::test::question_of;

TEST_CASE("the hunt widens parameters and states") {
  const auto larger = question_of(
      "param N in 1.. search 1..4\nvar n: 0..N = 0\nmove up when n < N { n += 1 }", "c: always n < 30");
  CHECK(Searcher(interpreted()).hunt(larger, {}).verdict == Verdict::refuted);
  const auto further =
      question_of("var n: 0.. search 0..5 = 0\nmove up { n = (n + 1) % 100 }", "c: terminates");
  CHECK(moves_in(Searcher(interpreted()).hunt(further, {})) == 100);
}

TEST_CASE("a tiling is found cell by cell, and its record can be repeated") {
  const auto question = question_of(R"(param N in {6, 8}
var free[0..N-1, 0..N-1]: bool = true
move across(x in 0..N-2, y in 0..N-1) when free[x, y] and free[x+1, y] { free[x, y] = false; free[x+1, y] = false }
move upright(x in 0..N-1, y in 0..N-2) when free[x, y] and free[x, y+1] { free[x, y] = false; free[x, y+1] = false })",
                                    "c: reachable count(x in 0..N-1, y in 0..N-1: free[x, y]) == 0");
  const auto finding = Searcher(interpreted()).hunt(question, {});
  CHECK(finding.verdict == Verdict::proved);
  CHECK(moves_in(finding) == 32);
  CHECK(Searcher(interpreted()).repeat(question, finding, {}).verdict == Verdict::proved);
}

TEST_CASE("depth-first search follows a comparison to a far goal") {
  const auto question =
      question_of("var a[0..5]: 0..99 = 0\nmove raise(i in 0..5) when a[i] < 99 { a[i] += 1 }",
                  "c: never a[1] == 40 and a[4] + a[5] > 60");
  const auto trace = pagoda::search::find_witness(
      {question, pagoda::model::instantiate(question.spec, {}), true, 0, 100'000});
  CHECK(trace.value().steps.size() == 102);
}

TEST_CASE("a proved monovariant guides the search to the soldiers' fourth row") {
  const auto spec =
      pagoda::elaborate::extend(pagoda::elaborate::load_file("tests/specs/examples/soldiers.pgd"),
                                "claim row_four: reachable peg[0, 4]");
  REQUIRE(spec->claims[2].name == "monovariant");
  const pagoda::evidence::Question question{spec, spec->claims.back(), {}, {{2}}};
  const auto trace =
      pagoda::search::find_witness({question, pagoda::model::instantiate(spec, {}), true, 2, 16'000});
  CHECK(trace.value().steps.size() > 19);
}
