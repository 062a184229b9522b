#include <doctest/doctest.h>

#include "check/check.hpp"
#include "elaborate/load.hpp"
#include "prove/prover.hpp"

namespace pagoda::check {
namespace {

std::string text_of(const evidence::Finding& finding) {
  std::string text = finding.reason;
  for (const evidence::Note& note : finding.notes) text += "\n" + note.message;
  return text;
}

// All that the prover says of the last claim.
std::string account_of(const std::string& declarations, evidence::Obstacle& obstacle) {
  Options options;
  options.engine = Engine::smt;
  options.discover = false;
  options.timeout = 0;
  const evidence::Finding finding =
      check_spec(elaborate::load_text("game G\n" + declarations), options).claims.back().finding;
  REQUIRE(finding.verdict == model::Verdict::unknown);
  obstacle = finding.obstacle;
  return text_of(finding);
}

bool says(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("advice names the open goal, and only hints that the claim can take") {
  const std::string countdown = "param N in 0.. var n: 0..N = N move down when n > 0 { n -= 1 }\n";
  evidence::Obstacle obstacle;
  CHECK(says(account_of(countdown + "claim c: terminates", obstacle), "`by`"));
  CHECK(obstacle.goal == "play ends");
  const std::string hailstone =
      "param N in 1.. var n: 1.. = N move go { n = if n % 2 == 0 then n // 2 else 3 * n + 1 }\n";
  CHECK(says(account_of(hailstone + "claim c: reachable n == 1", obstacle), "a plan or a strategy (`with`)"));
  CHECK(says(obstacle.goal, "`n == 1`"));
  CHECK(obstacle.kind == evidence::Obstacle::Kind::stuck);
}

TEST_CASE("a true step is not said to fail because it uses a recursive def") {
  // Induction would need a stronger statement. The attempt is quick, since a full one takes long to give up.
  const model::SpecPtr spec = elaborate::load_text(R"(
      game G
      def twice(k: 0.., so_far: int): int by k = if k == 0 then so_far else twice(k - 1, so_far + 2)
      param N in 0..
      var n: 0.. = N
      move double { n = 2 * n }
      claim c: nondecreasing twice(n, 0))");
  prove::Options options;
  options.effort = prove::Options::Effort::quick;
  const evidence::Finding finding = prove::prove({spec, spec->claims.back()}, options, {});
  REQUIRE(finding.verdict == model::Verdict::unknown);
  CHECK_FALSE(says(text_of(finding), "fail"));
  CHECK(says(text_of(finding), "recursive def `twice`"));
  CHECK_FALSE(finding.obstacle.goal_fails);
}

TEST_CASE("a lemma that is named and not proved is blamed first") {
  evidence::Obstacle obstacle;
  const std::string rules = R"(
      param N in 0..
      var n: 0..N = N
      move down when n > 0 { n -= 1 }
      claim low: always n <= N
      claim ends: terminates
  )";
  const std::string account = account_of(rules + "claim c: finally n == 0 using low, ends", obstacle);
  CHECK(account.starts_with("it uses `ends`, which is not proved; could not show"));
  CHECK(account_of(rules + "claim c: finally n == 0 using low", obstacle).starts_with("could not show"));
}

TEST_CASE("a measure that goes below 0 is said to need a bound, and not to be wrong") {
  evidence::Obstacle obstacle;
  const std::string account = account_of(R"(
      var n: 0..
      var t: 0.. = 0
      move down when n > 0 { n -= 1; t += 1 }
      claim c: terminates by -t)",
                                         obstacle);
  CHECK(says(account, "prove a bound for it"));
  CHECK_FALSE(says(account, "fail"));
}

}  // namespace pagoda::check
