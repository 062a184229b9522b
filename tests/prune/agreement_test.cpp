// Pruned search against labelling, on seeded games too large for the generated specs, from many of their
// positions.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "elaborate/load.hpp"
#include "native/explore.hpp"
#include "prune/solver.hpp"

namespace pagoda::prune {
namespace {

using Random = std::mt19937_64;

model::InstancePtr game_of(const std::string& rules) {
  return model::instantiate(elaborate::load_text("game G players A, B\n" + rules), {});
}

std::vector<model::State> random_play(const model::InstancePtr& game, Random& random) {
  constexpr size_t longest = 30;
  model::Interpreter interpreter(game);
  std::vector<model::State> play = {game->fixed_start};
  while (play.size() < longest) {
    std::vector<model::State> next;
    interpreter.for_each_move(play.back(), [&](const model::Action&, model::State&& state) {
      next.push_back(std::move(state));
      return true;
    });
    if (next.empty()) break;
    play.push_back(next[random() % next.size()]);
  }
  return play;
}

// Returns the engine that answered.
std::string compare_with_labelling(const std::string& rules, Random& random,
                                   const native::Options& options = {}) {
  CAPTURE(rules);
  const model::InstancePtr game = game_of(rules);
  native::Solved labelled({{game}}, {}, {});
  Solver solver(game, {game->fixed_start}, options, {});
  for (int plays = 0; plays < 12; ++plays) {
    for (const model::State& state : random_play(game, random)) {
      CHECK(static_cast<int>(solver.outcome(state).value()) == static_cast<int>(labelled.worth(state)));
      if (game->spec->payoff)
        CHECK(labelled.value(state, {}).value() == model::Number(solver.value(state).value()));
    }
  }
  return solver.rate().engine;
}

native::Options random_options(Random& random) {
  native::Options options;
  options.tuning.force_threads = random() % 2 == 0;
  options.threads = 1 + random() % 2;
  return options;
}

std::string random_lines(Random& random, int colour) {
  std::string lines = "false";
  for (uint64_t line = 3 + random() % 8; line > 0; --line) {
    lines += " or (true";
    for (uint64_t spot = 2 + random() % 3; spot > 0; --spot)
      lines += fmt::format(" and c[{}, {}] == {}", random() % 4, random() % 3, colour);
    lines += ")";
  }
  return lines;
}

std::string placing(const std::string& needs) {
  return "var c[0..3, 0..2]: 0..2 = 0\nmove m(x in 0..3, y in 0..2) when c[x, y] == 0" + needs +
         " { c[x, y] = if turn == A then 1 else 2 }\n";
}

TEST_CASE("games of lines") {
  Random random(1);
  for (int game = 0; game < 12; ++game) {
    std::string rules = placing(game % 2 == 0 ? "" : " and (y == 0 or c[x, y - 1] != 0)");
    rules += game % 3 == 0 ? "" : "stuck draws\n";
    rules += "win A when " + random_lines(random, 1);
    rules += "\nwin B when " + random_lines(random, 2);
    native::Options options = random_options(random);
    options.tuning.zones = false;
    CHECK(compare_with_labelling(rules, random, options) == "alpha-beta, stones and lines as bits");
  }
}

TEST_CASE("games of lines with symmetries") {
  Random random(2);
  const std::string rules = R"(stuck draws
    def three(s: int) = exists(x in 0..3, y in 0..2, a in 0..1, b in -1..1 where (a != 0 or b != 0) and
        x + 2 * a in 0..3 and y + 2 * b in 0..2: forall(k in 0..2: c[x + k * a, y + k * b] == s))
    win A when three(1)
    win B when three(2))";
  for (const char* needs : {"", " and (y == 0 or c[x, y - 1] != 0)"})
    CHECK(compare_with_labelling(placing(needs) + rules, random) == "alpha-beta, stones and lines as bits");
}

TEST_CASE("games of a maker and a breaker") {
  Random random(3);
  for (int game = 0; game < 4; ++game) {
    const std::string lines = random_lines(random, 1 + game % 2);
    const std::string rules = fmt::format("stuck draws\nwin {} when {}", game % 2 == 0 ? "A" : "B", lines);
    CHECK(compare_with_labelling(placing("") + rules, random) == "zones, generated code");
  }
}

TEST_CASE("a game of connection") {
  Random random(4);
  const std::string rules = R"(
    def joins(s: int, x: 0..3, y: 0..2, i: 0..3, j: 0..2) = c[x, y] == s and
      path(u, v in (0..3, 0..2): c[v] == s and abs(u[0] - v[0]) <= 1 and abs(u[1] - v[1]) <= 1 and
           u[0] - v[0] != u[1] - v[1]; (x, y), (i, j))
    win A when exists(a, b in 0..2: joins(1, 0, a, 3, b))
    win B when exists(a, b in 0..3: joins(2, a, 0, b, 2)))";
  CHECK(compare_with_labelling(placing("") + rules, random) == "zones, generated code");
}

TEST_CASE("games in which moves take moves away") {
  Random random(5);
  for (int game = 0; game < 16; ++game) {
    std::string rules = "var f[0..15]: bool = true\n";
    for (int move = 0; move < 24; ++move) {
      const uint64_t first = random() % 16;
      const uint64_t second = (first + 1 + random() % 3) % 16;
      const char* owner = game % 8 == 7 ? "" : move % 2 == 0 ? "by A" : "by B";
      rules += fmt::format("move m{} {} when f[{}] and f[{}] {{ f[{}] = false; f[{}] = false }}\n", move,
                           owner, first, second, first, game % 2 == 0 ? second : random() % 16);
    }
    rules += game % 5 == 4 ? "stuck wins" : "";
    CHECK(compare_with_labelling(rules, random, random_options(random)) == "alpha-beta, moves as bits");
  }
}

TEST_CASE("a game of clashes with symmetries") {
  Random random(6);
  CHECK(compare_with_labelling(R"(var f[0..3, 0..4]: bool = true
    move u(x in 0..3, y in 0..3) by A when f[x, y] and f[x, y + 1] { f[x, y] = false; f[x, y + 1] = false }
    move l(x in 0..2, y in 0..4) by B when f[x, y] and f[x + 1, y] { f[x, y] = false; f[x + 1, y] = false })",
                               random) == "alpha-beta, moves as bits");
}

TEST_CASE("games with tallies and extra turns") {
  Random random(7);
  for (const char* change : {"+= (i * 7) % 5 - 1", "= (t[turn] + i) % 4"}) {
    const std::string rules = fmt::format(R"(var f[0..9]: bool = true
      var t[Player]: -20..40 = 0
      move m(i in 0..9) when f[i] {{ f[i] = false; t[turn] {}; if i > 0 and not f[i - 1] {{ again }} }}
      payoff 2 * t[A] - t[B])",
                                          change);
    CHECK(compare_with_labelling(rules, random, random_options(random)) == "alpha-beta, generated code");
  }
}

TEST_CASE("in a game with cycles a win is found, and a draw is never taken for one") {
  const model::InstancePtr game = game_of(R"(var n: 0..12 = 12
    move down(k in 1..2) when k <= n { n -= k }
    move up by B when n in 7..10 { n += 2 })");
  native::Solved labelled({{game}}, {}, {});
  Solver solver(game, {game->fixed_start}, {}, {});
  Random random(8);
  std::set<native::Worth> settled;
  for (int plays = 0; plays < 6; ++plays) {
    for (const model::State& state : random_play(game, random)) {
      try {
        CHECK(static_cast<int>(solver.outcome(state).value()) == static_cast<int>(labelled.worth(state)));
        settled.insert(labelled.worth(state));
      } catch (const Unsupported&) {
        CHECK(labelled.detail(state, {}).grundy == std::nullopt);
      }
    }
  }
  CHECK(settled.contains(native::Worth::won));
  CHECK(settled.contains(native::Worth::lost));
}

constexpr const char* larger_game = R"(stuck draws
  var c[0..4, 0..4]: 0..2 = 0
  move m(x, y in 0..4) when c[x, y] == 0 and (y == 0 or c[x, y - 1] != 0) { c[x, y] = if turn == A then 1 else 2 }
  def four(s: int) = exists(x, y in 0..4, a in 0..1, b in -1..1 where (a != 0 or b != 0) and
      x + 3 * a in 0..4 and y + 3 * b in 0..4: forall(k in 0..3: c[x + k * a, y + k * b] == s))
  win A when four(1)
  win B when four(2))";

TEST_CASE("the search is the same on any number of threads, and right in a table that overflows") {
  const model::InstancePtr game = game_of(larger_game);
  const auto search = [&](unsigned threads, size_t memory_bytes) {
    native::Options options;
    options.threads = threads;
    options.memory_bytes = memory_bytes;
    Solver solver(game, {game->fixed_start}, options, {});
    const Work before = spent();
    CHECK(solver.outcome(game->fixed_start) == model::Outcome::draw);
    return std::pair(solver.rate().states, std::round(spent() - before));
  };
  CHECK(search(1, size_t{1} << 30) == search(3, size_t{1} << 30));
  CHECK(search(2, size_t{3} << 20).first != search(2, size_t{1} << 30).first);
}

}  // namespace
}  // namespace pagoda::prune
