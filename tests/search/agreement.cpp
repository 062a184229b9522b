#include <fmt/core.h>

#include <random>

#include "fixture.hpp"
#include "search/claims/claim_search.hpp"

using pagoda::evidence::Finding;
using pagoda::model::Verdict;
using pagoda::search::test::decide;
using pagoda::search::test::question_of;

namespace {

// A game on a random graph of ten positions, with or without windows.
class RandomGame {
 public:
  explicit RandomGame(unsigned seed) : random_(seed) {
    const bool loops = below(3) == 0;
    std::string table;
    for (int from = 0; from < 10; ++from) {
      const auto target = [&] { return below(4) == 0 ? -1 : loops ? below(10) : from - 1 - below(3); };
      table += fmt::format("{}[{}, ", from == 0 ? "" : ", ", target());
      table += fmt::format("{}, ", target());
      table += fmt::format("{}]", target());
    }
    const std::vector<std::string> endings = {"", "", "stuck wins", "stuck draws when n == 1",
                                              "win A when n == 2"};
    table_ = table;
    ending_ = endings[static_cast<size_t>(below(5))];
    first_start_ = 5 + below(4);
    state_window_ = below(3) == 0 ? "" : fmt::format("search {}..8", below(3));
    argument_window_ = below(3) == 0 ? "search 0..1" : "";
  }

  std::string rules(bool windows) const {
    return fmt::format(
        "players A, B\nconst Next = [{}]\nvar n: 0..9 {}\ninit n in {}..{}\n"
        "move go(k in 0..2 {}) when Next[n, k] >= 0 {{ n = Next[n, k] }}\n{}\n"
        "strategy s for A {{ after go(k) when Next[n, k] >= 0 play go(k) when n % 2 == 0 play any play go(0) "
        "}}",
        table_, windows ? state_window_ : "", first_start_, first_start_ + 1, windows ? argument_window_ : "",
        ending_);
  }

  std::vector<std::string> claims() {
    const int position = below(10);
    const int count = below(5);
    std::vector<std::string> forms = {"never n == {0}",
                                      "decreases n",
                                      "terminates",
                                      "terminates within {1} moves",
                                      "terminates after exactly {1} moves",
                                      "finally n <= {1}",
                                      "reachable n == {0}",
                                      "reachable n == {0} after {1} moves",
                                      "exactly {1} states where n < {0}",
                                      "losing iff n <= {1}",
                                      "A wins",
                                      "B wins",
                                      "A wins within {1} moves",
                                      "B wins within {1} moves",
                                      "A never loses",
                                      "B never loses",
                                      "drawn",
                                      "A wins iff n % 2 == 0",
                                      "A wins with s",
                                      "A wins with s within {1} moves",
                                      "A never loses with s"};
    for (std::string& form : forms) form = fmt::format(fmt::runtime(form), position, count);
    return forms;
  }

 private:
  int below(unsigned bound) { return static_cast<int>(random_() % bound); }

  std::mt19937 random_;
  std::string table_;
  std::string ending_;
  std::string state_window_;
  std::string argument_window_;
  int first_start_ = 0;
};

Finding searched_whole(const pagoda::evidence::Question& question, bool interpret) {
  pagoda::search::Options options;
  options.interpret = interpret;
  options.digests = true;
  pagoda::search::SearchContext context(options);
  pagoda::search::ClaimSearch claim_search(context, question, pagoda::search::instances_of(question.spec));
  for (pagoda::search::InstanceEntry& item : claim_search.entries()) {
    claim_search.attempt(item, {}, {});
    CHECK(item.history.refusal.empty());
  }
  return claim_search.finding();
}

}  // namespace

TEST_CASE("a window never turns a verdict round") {
  int settled_despite_windows = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomGame game(seed);
    for (const std::string& form : game.claims()) {
      CAPTURE(game.rules(true));
      CAPTURE(form);
      const Verdict truth = decide(game.rules(false), form).verdict;
      REQUIRE((truth == Verdict::proved || truth == Verdict::refuted));
      const Verdict windowed = decide(game.rules(true), form).verdict;
      if (windowed == Verdict::checked || windowed == Verdict::unknown) continue;
      CHECK(windowed == truth);
      ++settled_despite_windows;
    }
  }
  CHECK(settled_despite_windows > 300);
}

TEST_CASE("generated code and the interpreter give the same findings") {
  const std::string rules = R"(players A, B
var a: 0.. search 0..6
var b: 0..5
init a + b >= 9
move take(k in 1..2) when k <= a { a -= k }
move trade when b > 0 { b -= 1; a += 1 })";
  for (const char* form :
       {"always a + b <= 11", "never a == 1 and b == 1", "decreases a + 2 * b", "nonincreasing a",
        "reachable a == 0 and turn == B", "exactly 3 states where a == 7", "losing iff a % 3 == 0",
        "A wins from a == 4", "B wins from a == 4"}) {
    CAPTURE(form);
    const auto question = question_of(rules, std::string("c: ") + form);
    const Finding compiled = searched_whole(question, false);
    const Finding interpreted = searched_whole(question, true);
    CHECK(compiled.verdict == interpreted.verdict);
    REQUIRE(compiled.trace.has_value() == interpreted.trace.has_value());
    if (compiled.trace) CHECK(compiled.trace->steps.back().state == interpreted.trace->steps.back().state);
    if (compiled.verdict == Verdict::refuted) continue;
    CHECK(compiled.scope == interpreted.scope);
    REQUIRE(compiled.searched.size() == interpreted.searched.size());
    if (!compiled.searched.empty()) CHECK(compiled.searched[0].digest == interpreted.searched[0].digest);
  }
}
