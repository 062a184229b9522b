#include <fmt/core.h>

#include <random>

#include "fixture.hpp"
#include "model/interpreter.hpp"
#include "search/scope/instances.hpp"
#include "search/whole_scope.hpp"

namespace {

using pagoda::model::Verdict;

// Conditions on two ints, with every operator that narrowing knows, and many ways to fault.
class RandomConditions {
 public:
  std::string condition(int depth) {
    if (depth == 0)
      return filled({"{} == {}", "{} < {}", "{} <= {}", "{} in {}..3", "{} in {{2, {}}}"}, false, 2);
    return filled({"({} and {})", "({} and {})", "({} or {})", "({} -> {})", "(not {} and {})"}, true,
                  depth - 1);
  }

 private:
  std::string number(int depth) {
    if (depth == 0 || random_() % 3 == 0) return pick({"K", "M", "K", "M", "0", "1", "3", "(-2)", "7"});
    return filled({"({} + {})",
                   "({} - {})",
                   "({} * {})",
                   "({} * {})",
                   "({} // {})",
                   "({} % {})",
                   "({} ^ 2 + {})",
                   "({} ^ 3 - {})",
                   "(2 ^ min({}, {}, 9))",
                   "max(abs({}), {})",
                   "gcd({}, {})",
                   "({} xor {})",
                   "floor({} / {})",
                   "(if {} < 1 then {} else 2)",
                   "sum(i in 1..min({}, 9): i * {})",
                   "product(i in {{1, {}}}: i + {})",
                   "max(i in 0..min({}, 9) where i < {}: i)",
                   "count(i in -3..3: i * {} > {})",
                   "size({{{}, {}}} + 1)",
                   "[{}, 2][{}]"},
                  false, depth - 1);
  }

  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::string filled(const std::vector<std::string>& patterns, bool with_conditions, int depth) {
    const std::string pattern = pick(patterns);
    const std::string left = with_conditions ? condition(depth) : number(depth);
    const std::string right = with_conditions ? condition(depth) : number(depth);
    return fmt::format(fmt::runtime(pattern), left, right);
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc51-cpp)
};

bool is_true_or_faults(const pagoda::evidence::Question& question,
                       const pagoda::model::Values& parameters) try {
  return pagoda::model::Evaluator(pagoda::model::partial_instance(question.spec, parameters))
      .holds(question.claim.restriction);
} catch (const pagoda::model::Fault&) {
  return true;
}

pagoda::evidence::Finding in_whole_scope(const pagoda::evidence::Question& question) {
  pagoda::search::Searcher searcher(pagoda::search::test::interpreted());
  return pagoda::search::search_whole_scope(searcher, question, {});
}

}  // namespace

TEST_CASE("a whole list of instances has each one where `for` is true or faults") {
  RandomConditions random;
  int whole_lists = 0;
  for (int round = 0; round < 150; ++round) {
    const std::string condition = random.condition(round % 3);
    CAPTURE(condition);
    const auto question = pagoda::search::test::question_of(
        fmt::format("param K in {0}\nparam M in {0}\nvar n: bool", round % 2 == 0 ? "-6..6" : "-6.."),
        "c for " + condition + ": always true");
    const pagoda::search::Instances found = pagoda::search::instances_of(question);
    if (!found.whole) continue;
    ++whole_lists;
    std::set<pagoda::model::Values> listed;
    for (const auto& instance : found.list) listed.insert(instance->parameters);
    const int64_t last = round % 2 == 0 ? 6 : 15;
    for (int64_t k = -6; k <= last; ++k) {
      for (int64_t m = -6; m <= last; ++m)
        REQUIRE(listed.contains({k, m}) == is_true_or_faults(question, {k, m}));
    }
  }
  CHECK(whole_lists > 75);
}

TEST_CASE("a search without windows is repeated without them, and only in full") {
  const auto question = pagoda::search::test::question_of(
      "param N in 1.. search 1..2\nvar n: 0.. search 0..1 = 0\nmove up when n < N { n += 1 }",
      "c for N * N - N <= 12: exactly N + 1 states");
  auto finding = in_whole_scope(question);
  REQUIRE(finding.verdict == Verdict::proved);
  CHECK(finding.scope == "N in 1..4, 14 states");
  pagoda::search::Searcher searcher(pagoda::search::test::interpreted());
  CHECK(searcher.repeat(question, finding, {}).verdict == Verdict::proved);
  finding.searched.pop_back();
  CHECK(searcher.repeat(question, finding, {}).verdict == Verdict::checked);
}

TEST_CASE("narrowing hides no fault of an initialiser, and no start") {
  const auto verdict_for = [](const std::string& rules) {
    return in_whole_scope(pagoda::search::test::question_of(rules, "c: initially a <= 3")).verdict;
  };
  CHECK(verdict_for("var a: 0.. search 0..1\nvar b: 0.. = a\ninit a <= 3") == Verdict::proved);
  CHECK(verdict_for("var a: 0.. search 0..1\nvar b: 0..99 = a\ninit a <= 3") != Verdict::proved);
  CHECK(verdict_for("var a: 0.. search 0..1\ninit 1 // (a - 99) < 2 and a <= 3") != Verdict::proved);
  CHECK(verdict_for("var a: 0.. search 0..1\ninit a <= 3 or a == 10 ^ 9") == Verdict::refuted);
}

TEST_CASE("a scope looks like a progression only if it is one") {
  const auto scope_for = [](const std::string& condition) {
    return in_whole_scope(pagoda::search::test::question_of("param N in 1.. search 1..2\nvar n: bool = true",
                                                            "c for " + condition + ": always n"))
        .scope;
  };
  CHECK(scope_for("N < 20 and N % 2 == 1") == "N in {1, 3, 5, ..., 19}, 10 states");
  CHECK(scope_for("N in {7, 9, 11, 13, 15, 17, 32}") == "N in {7, 9, 11, 13, 15, 17, 32}, 7 states");
  CHECK(scope_for("N < 30 and N % 3 != 0") == "20 values of N from 1 to 29, 20 states");
}
