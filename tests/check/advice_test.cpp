#include <doctest/doctest.h>

#include "check/check.hpp"
#include "elaborate/load.hpp"

namespace pagoda::check {
namespace {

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
  std::string text = finding.reason;
  for (const evidence::Note& note : finding.notes) text += "\n" + note.message;
  return text;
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
  evidence::Obstacle obstacle;
  const std::string account = account_of(R"(
      def twice(k: 0..): int by k = if k == 0 then 0 else 2 + twice(k - 1)
      param N in 0..
      var n: 0.. = N
      move double { n = 2 * n }
      claim c: nondecreasing twice(n))",
                                         obstacle);
  CHECK_FALSE(says(account, "fail"));
  CHECK(says(account, "`twice`"));
  CHECK_FALSE(obstacle.goal_fails);
}

}  // namespace pagoda::check
