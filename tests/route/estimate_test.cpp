// Estimates against the exact distances of all states, in seeded puzzles of many kinds.
#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <numeric>
#include <random>

#include "elaborate/load.hpp"
#include "model/cost.hpp"
#include "route/estimate/estimator.hpp"
#include "support/lists.hpp"

namespace pagoda::route {
namespace {

struct Grounded {
  explicit Grounded(const std::string& text)
      : spec(elaborate::load_text("game G " + text)),
        problem{{model::instantiate(spec, {})}, spec->claims.back().subject, true, model::has_costs(*spec)},
        lowered(problem, {}),
        puzzle(lowered) {}

  model::SpecPtr spec;
  Problem problem;
  Lowered lowered;
  Puzzle puzzle;
  native::Budget budget{size_t{1} << 28, false};
};

// Every reachable state, the starts first.
struct Distances {
  static constexpr Cost no_way = UINT32_MAX;

  explicit Distances(const Puzzle& puzzle) {
    std::map<State, size_t> numbers;
    const auto number_of = [&](const State& state) {
      const auto [at, is_new] = numbers.try_emplace(state, states.size());
      if (is_new) states.push_back(state);
      arrivals.resize(states.size());
      return at->second;
    };
    for (const State& start : puzzle.starts) number_of(start);
    std::set<std::pair<Cost, size_t>> open;
    for (size_t from = 0; from < states.size(); ++from) {
      const State state = states[from];
      if (puzzle.at_goal.any(state.data())) open.emplace(0, from);
      puzzle.legal.for_each(state.data(), [&](size_t move) {
        State next = state;
        puzzle.operators[move].apply(state.data(), next.data());
        const size_t to = number_of(next);
        arrivals[to].emplace_back(from, puzzle.operators[move].cost);
      });
    }
    exact.assign(states.size(), no_way);
    while (!open.empty()) {
      const auto [distance, to] = open.extract(open.begin()).value();
      if (exact[to] != no_way) continue;
      exact[to] = distance;
      for (const auto& [from, cost] : arrivals[to]) {
        if (exact[from] == no_way) open.emplace(distance + cost, from);
      }
    }
  }

  // Where it is too high, or falls too fast.
  size_t faults_of(const Estimate& estimate) const {
    const std::vector<Cost> left =
        mapped(states, [&](const State& state) { return estimate.of(state.data()); });
    size_t faults = 0;
    for (size_t to = 0; to < states.size(); ++to) {
      if (left[to] > exact[to]) ++faults;
      for (const auto& [from, cost] : arrivals[to]) {
        if (std::min(left[from], dead_end) > left[to] + cost) ++faults;
      }
    }
    return faults;
  }

  std::vector<State> states;
  std::vector<std::vector<std::pair<size_t, Cost>>> arrivals;
  std::vector<Cost> exact;
};

// S is some order of 0..8, and each `a|b` is a choice.
const std::vector<std::string> kinds_of_puzzle = {
    R"(`|var idle: 0..2 = 1` var p: 0..8 `= 0|= S[8]|`  var got[0..5]: bool = false
       move walk(a, b in 0..8) when p == a and abs(a % 3 - b % 3) + abs(a // 3 - b // 3) == 1 `|cost 2|cost a % 3` { p = b }
       move take(i in 0..5) when p == S[i] `|cost i` { got[i] = true }
       claim c: reachable forall(i in 0..`4|5`: got[i]) `|and p == 4`)",
    R"(type Board = (0..2, 0..2)  var me: Board `= (0, 0)|`  var coin[(x, y) in Board]: bool = S[x + 3 * y] < 6
       move walk(c in neighbours(me, Board)) `|cost 3` { me = c `|; coin[c] = false` }
       move take when coin[me] { coin[me] = false }
       claim c: reachable forall(c in Board: not coin[c]))",
    R"(var b[i in 0..8]: 0..`3|5` = min(S[i], 3)  var got[0..3]: bool = false
       move walk(g, p in 0..8) when b[g] == 0 and abs(g - p) in {1, 3} and b[p] >= `2|3` `|cost b[p]` { b[g], b[p] = b[p], b[g] }
       move take(i in 0..3) when b[2 * i] == 0 { got[i] = true }
       claim c: reachable forall(i in 0..3: got[i]) `|and b[4] == 2`)",
    R"(var t[p in 0..8]: 0..4 = `min(S[p], 4)|(S[p] + 3) // 4|min((S[p] + 1) // 2, 3)`  `|var idle: bool`
       move slide(g, p in 0..8) when t[g] == 0 and abs(p % 3 - g % 3) + abs(p // 3 - g // 3) == 1 `|cost t[p]|cost p % 2` { t[g], t[p] = t[p], t[g] }
       claim c: reachable `forall(p in 0..7: t[p] <= t[p + 1])|t[0] == 1 and t[8] == 2|t[4] == 2 or t[2] == 1 and t[6] == 2`)",
    R"(var at[k in 0..3]: 0..8 = S[k]
       move slide(k in 0..3, p in 0..8) when abs(at[k] - p) in {`1|2`, 3} and forall(j in 0..3: at[j] != p) `|cost k + 1` { at[k] = p }
       claim c: reachable forall(k in `0|1`..3: at[k] == k))",
    R"(var t[p in 0..7]: 0..4 = `min(S[p], 3)|S[p] % 3|min(S[p], 4)`
       move flip(k in 1..7) `|cost k|cost k % 3` { for i in 0..(k - 1) // 2 { t[i], t[k - i] = t[k - i], t[i] } }
       `|move turn { for i in 0..6 { t[i], t[i + 1] = t[i + 1], t[i] } }`
       claim c: reachable `forall(p in 0..6: t[p] <= t[p + 1])|t[0] == 1 and t[3] == 2 and t[7] == 0`)",
    R"(var dial[i in 0..6]: 0..2 = S[i] % 3  `|var idle: 0..1`
       move press(i in 0..6) `|when dial[(i + 3) % 7] != 1` `|cost 1 + i % 2` { for j in {i, (i + `1|2`) % 7} { dial[j] = (dial[j] + 1) % 3 } }
       `|move copy { dial[0] = dial[4] }|move clear { dial[1] = 0; dial[2] = 0 }`
       claim c: reachable forall(i in 0..`5|6`: dial[i] == 0))",
    R"(var p: 0..11 = 11  var box[i in 0..11]: bool = i in {S[0] + 1, S[1] + 1, S[2] + 1}
       move step(d in {1, 11, 4, 8}) when not box[(p + d) % 12] `|cost 0` { p = (p + d) % 12 }
       move push(d in {1, 11`|, 4`}) when box[(p + d) % 12] and not box[(p + 2 * d) % 12] {
         box[(p + 2 * d) % 12] = true; box[(p + d) % 12] = false; p = (p + d) % 12 }
       claim c: reachable box[2] and box[7] `|and box[9]`)",
};

std::string some_puzzle(const std::string& kind, std::minstd_rand& random) {
  std::vector<int> order(9);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  std::string text = fmt::format("const S = {} ", order);
  for (size_t at = 0; at < kind.size(); ++at) {
    if (kind[at] != '`') {
      text += kind[at];
      continue;
    }
    std::vector<std::string> choices(1);
    while (kind[++at] != '`') {
      if (kind[at] == '|') choices.emplace_back();
      if (kind[at] != '|') choices.back() += kind[at];
    }
    text += choices[random() % choices.size()];
  }
  return text;
}

using Tables = std::vector<std::unique_ptr<Table>>;

Bounds sum_of(const Tables& tables) {
  return {.added = mapped(tables, [](const auto& table) -> const Table* { return table.get(); })};
}

// Each group is given the hub, as the estimator does only for large puzzles.
Tables tables_of(Grounded& game, const Pieces& pieces, double group_states, size_t table_states) {
  Tables tables;
  for (const Pattern& pattern : pieces.with_hubs(pieces.grouped(group_states, game.puzzle.variables))) {
    if (auto table = Table::of({game.puzzle, pattern}, &pieces.payers, table_states, game.budget))
      tables.push_back(std::move(table));
  }
  return tables;
}

void check_estimates(Grounded& game, const Distances& distances) {
  for (const bool with_tokens : {false, true}) {
    const Pieces pieces(game.puzzle, with_tokens);
    for (const auto& [group_states, table_states] :
         {std::pair(1., 500U), {40., 20U}, {40., 2000U}, {600., 6000U}}) {
      const Tables tables = tables_of(game, pieces, group_states, table_states);
      CHECK(distances.faults_of({game.puzzle, sum_of(tables), game.budget}) == 0);
    }
  }
  for (const bool both_ends : {false, true}) {
    game.lowered.program.tuning.force_growing_store = true;
    game.lowered.program.tuning.both_ends = both_ends;
    Estimator estimator(game.puzzle, game.lowered, game.budget);
    for (const Work work : {0.1, 3., 30., 500.}) CHECK(distances.faults_of(estimator.grown(work)) == 0);
  }
}

TEST_CASE("no estimate is too high in any state, or falls by more than a move costs") {
  std::minstd_rand random;
  for (const std::string& kind : kinds_of_puzzle) {
    for (int draw = 0; draw < 8; ++draw) {
      const std::string text = some_puzzle(kind, random);
      CAPTURE(text);
      Grounded game(text);
      const Distances distances(game.puzzle);
      check_estimates(game, distances);
      const Cost least = *std::min_element(distances.exact.begin(),
                                           distances.exact.begin() + std::ssize(game.puzzle.starts));
      native::Options options;
      options.tuning.force_growing_store = true;
      options.tuning.both_ends = draw % 2 == 0;
      const std::optional<Route> found = shortest_route(game.problem, std::nullopt, options, {});
      CHECK((found ? found->cost : Distances::no_way) == least);
    }
  }
}

const std::string collector = R"(var p: 0..5 = 0  var got[0..2]: bool = false
    move walk(a, b in 0..5) when p == a and abs(a - b) == 1 { p = b }
    move take(i in 0..2) when p == i + 3 { got[i] = true }
    claim c: reachable forall(i in 0..2: got[i]))";

TEST_CASE("the steps of a walker count in just one of the added tables") {
  Grounded game(collector);
  const Pieces pieces(game.puzzle, false);
  const Tables tables = tables_of(game, pieces, 12, 100);
  REQUIRE(tables.size() == 2);
  CHECK(Estimate(game.puzzle, sum_of(tables), game.budget).of(game.puzzle.starts[0].data()) == 8);
}

TEST_CASE("a table that is charged for the same move as another is not added") {
  Grounded game(collector);
  const auto table = Table::of({game.puzzle, Pieces(game.puzzle, false).all}, nullptr, 100, game.budget);
  const Estimate twice(game.puzzle, {.added = {table.get(), table.get()}}, game.budget);
  CHECK(twice.of(game.puzzle.starts[0].data()) == 8);
}

TEST_CASE("the audit stops an estimate that is too high") {
  Grounded game(collector);
  const Puzzle& puzzle = game.puzzle;
  const Audit audit(puzzle, false);
  Potential potential{Weights(puzzle.variables.facts)};
  potential.pace.cost = 1;
  potential.weights[puzzle.variables.fact(3, 0)] = 1;
  const auto estimate = [&] { return Estimate(puzzle, {.potential = &potential}, game.budget); };
  const std::vector<Packed> last_move = {puzzle.packed(State{5, 1, 1, 0}.data()),
                                         puzzle.packed(State{5, 1, 1, 1}.data())};
  audit.check(estimate());
  audit_play(puzzle, estimate(), last_move);

  potential.pace.cost = 2;
  CHECK_THROWS_WITH_AS(audit.check(estimate()), doctest::Contains("falls by more"), InternalError);
  CHECK_THROWS_AS(audit_play(puzzle, estimate(), last_move), InternalError);

  potential.pace.cost = 1;
  potential.at_goal = -1;
  CHECK_THROWS_WITH_AS(audit.check(estimate()), doctest::Contains("not 0 at the goal"), InternalError);
}

TEST_CASE("like tokens on a board of hundreds of cells have no key by token") {
  Grounded game(R"(var b[c in 0..399]: 0..4 = if c < 5 then min(c + 1, 4) else 0
      move turn { for c in 0..5 { b[c], b[c + 1] = b[c + 1], b[c] } }
      move far(c in 0..399) when b[1] == 1 and b[2] == 1 { b[c], b[0] = b[0], b[c] }
      claim c: reachable b[5] == 4)");
  Pattern tokens = Pieces(game.puzzle, true).all;
  std::erase_if(tokens, [](const Piece& piece) { return piece.count->times > 2; });
  REQUIRE(tokens.size() == 4);
  CHECK_FALSE(Abstraction(game.puzzle, tokens).has_keys());
}

}  // namespace
}  // namespace pagoda::route
