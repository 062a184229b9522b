#include "route/route.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <numeric>
#include <random>

#include "elaborate/load.hpp"
#include "model/cost.hpp"

namespace pagoda::route {
namespace {

Problem problem_in(const std::string& text) {
  const model::SpecPtr spec = elaborate::load_text("game G " + text);
  return {{model::instantiate(spec, {})}, spec->claims.back().subject, true, model::has_costs(*spec)};
}

// Dijkstra's search, by the interpreter.
std::optional<uint64_t> least_cost(const Problem& problem) {
  model::Interpreter rules(problem.game.instance);
  std::set<std::pair<uint64_t, model::State>> open;
  rules.for_each_start([&](const model::State& start) { return open.emplace(0, start).second; });
  for (std::set<model::State> done; !open.empty();) {
    const std::pair<uint64_t, model::State> best = open.extract(open.begin()).value();
    if (rules.holds(problem.goal, {&best.second})) return best.first;
    if (!done.insert(best.second).second) continue;
    rules.for_each_move(best.second, [&](const model::Action& action, model::State&& next) {
      open.emplace(best.first + static_cast<uint64_t>(model::cost_of(rules, best.second, action).small()),
                   next);
      return true;
    });
  }
  return std::nullopt;
}

// Each has a table S, which is some order of 0..5.
const std::vector<std::string> scrambled_puzzles = {
    R"(var t[p in 0..5]: 0..5 = S[p]
       move slide(g, p in 0..5) when t[g] == 0 and abs(p % 3 - g % 3) + abs(p // 3 - g // 3) == 1 { t[g], t[p] = t[p], t[g] }
       claim c: reachable forall(p in 0..5: t[p] == p))",
    R"(var at[k in 0..5]: 0..5 = S[k]
       move slide(k in 1..5) when abs(at[k] % 3 - at[0] % 3) + abs(at[k] // 3 - at[0] // 3) == 1 cost k - 1 { at[k], at[0] = at[0], at[k] }
       claim c: reachable forall(k in 1..4: at[k] == k))",
    R"(var t[x in 0..2, y in 0..1]: 0..5 = S[x + 3 * y]
       var x: 0..2 = sum(p in 0..5 where S[p] == 0: p % 3)  var y: 0..1 = sum(p in 0..5 where S[p] == 0: p // 3)
       move slide(u in 0..2, v in 0..1) when abs(u - x) + abs(v - y) == 1 cost t[u, v] { t[x, y] = t[u, v]; t[u, v] = 0; x, y = u, v }
       claim c: reachable t[0, 0] == 1 and t[1, 0] == 2 and t[2, 0] == 3)",
    R"(var s: seq of 0..5 = S
       move flip(k in 2..6) { s[0..k-1] = reverse(s[0..k-1]) }
       claim c: reachable forall(i in 0..4: s[i] < s[i + 1]))",
    R"(var s: seq of 0..3 = [S[i] % 4 for i in 0..5]
       move cut(i in 1..5) { s = s[i..] + s[0..i-1] }
       move swap { s[0..1] = reverse(s[0..1]) }
       claim c: reachable s == sorted(s))",
    R"(var r[i in 0..5]: 0..5 = S[i]
       move turn(i in 0..5) { r[i], r[(i + 2) % 6] = r[(i + 2) % 6], r[i] }
       move swap { r[0], r[1] = r[1], r[0] }
       claim c: reachable forall(i in 0..5: r[(i + 1) % 6] == (r[i] + 1) % 6))",
    R"(var peg[d in 0..4]: 0..3 = S[d] % 4
       move go(d in 0..4, to in 0..3) when to != peg[d] and forall(e in 0..d-1: peg[e] != peg[d] and peg[e] != to) { peg[d] = to }
       claim c: reachable forall(d in 0..4: peg[d] == peg[0]) and peg[4] != S[4] % 4)",
    R"(var dial[i in 0..5]: 0..2 = S[i] % 3
       move press(i in 0..5) { for j in max(i - 1, 0)..min(i + 1, 5) { dial[j] = (dial[j] + 1) % 3 } }
       claim c: reachable forall(i in 0..5: dial[i] == 0))",
    R"(var b[i in 0..7]: 0..2 = if i < 6 then S[i] % 3 else 0  var spare: 0..2
       move hop(i in 0..7, d in {-2, 1, 3}) when i + d in 0..7 and b[i] != 0 and b[i + d] == 0 { b[i + d] = b[i]; b[i] = 0 }
       move paint when b[7] != 0 { b[7] = spare }
       claim c: reachable b[0] == 2 and b[1] == 2 and (b[6] == 1 or count(i in 0..7: b[i] == 2) == 3))",
};

const std::string fifteen = R"(
    const S = [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]
    var t[p in 0..15]: 0..15 = S[p]
    move slide(g, p in 0..15) when t[g] == 0 and abs(p % 4 - g % 4) + abs(p // 4 - g // 4) == 1 { t[g], t[p] = t[p], t[g] }
    claim c: reachable forall(p in 0..15: t[p] == p))";

TEST_CASE("the shortest route costs what the cheapest play does, however small the tables") {
  std::minstd_rand random;
  std::vector<int> order(6);
  std::iota(order.begin(), order.end(), 0);
  for (const std::string& puzzle : scrambled_puzzles) {
    for (int scramble = 0; scramble < 6; ++scramble) {
      std::shuffle(order.begin(), order.end(), random);
      const std::string text = fmt::format("const S = {} {}", order, puzzle);
      CAPTURE(text);
      const Problem problem = problem_in(text);
      const std::optional<uint64_t> least = least_cost(problem);
      for (unsigned switches = 0; switches < 4; ++switches) {
        native::Options options;
        options.tuning.force_growing_store = (switches & 1) != 0;
        options.tuning.both_ends = (switches & 2) != 0;
        const std::optional<Route> found = shortest_route(problem, std::nullopt, options, {});
        CHECK((found ? std::optional(found->cost) : std::nullopt) == least);
        if (least > 0U) CHECK_FALSE(shortest_route(problem, *least - 1, options, {}));
      }
    }
  }
}

TEST_CASE("a shortest route is found in little memory, and for the same work each time") {
  native::Options options;
  options.memory_bytes = 4 << 20;
  const auto work_to_solve = [&] {
    const Work before = spent();
    CHECK(shortest_route(problem_in(fifteen), std::nullopt, options, {}).value().cost == 45);
    return spent() - before;
  };
  CHECK(work_to_solve() == doctest::Approx(work_to_solve()));
}

TEST_CASE("the search ends with its work") {
  CHECK_THROWS_AS(shortest_route(problem_in(fifteen), std::nullopt, {}, Deadline().limited_to(1000)),
                  OutOfTime);
}

TEST_CASE("rules that may fault, or whose values may outgrow their room, are declined") {
  for (const char* rules : {"var n: 0..60 = 0 move up { n += 1 }", "var n: 0.. = 0 move up { n += 1 }",
                            "var n: 0..60 = 0 move set(k in 0..) when k <= 60 { n = k }"}) {
    CHECK_THROWS_AS(shortest_route(problem_in(rules + std::string(" claim c: reachable n == 2")), 2, {}, {}),
                    Unsupported);
  }
}

TEST_CASE("any route ends at the goal, by operators and by generated code") {
  const Problem problem = problem_in("const S = [3, 1, 4, 0, 5, 2] " + scrambled_puzzles[3]);
  for (const bool estimates : {true, false}) {
    native::Options options;
    options.tuning.estimates = estimates;
    const evidence::Trace play = any_route(problem, options, {}).value();
    CHECK(model::Interpreter(problem.game.instance).holds(problem.goal, {&play.steps.back().state}));
  }
}

}  // namespace
}  // namespace pagoda::route
