#include "search/commands.hpp"

#include <sstream>

#include "fixture.hpp"

using pagoda::search::test::interpreted;

namespace {

pagoda::model::SpecPtr spec_of(const std::string& rules) {
  return pagoda::elaborate::load_text("game G\n" + rules);
}

const std::string kWythoff = R"(players A, B
var a: 0.. search 0..7
var b: 0.. search 0..7
move left(k in 1..a) { a -= k }
move right(k in 1..b) { b -= k }
move both(k in 1..min(a, b)) { a -= k; b -= k })";

}  // namespace

TEST_CASE("explore counts by depth, for each instance") {
  const auto spec = spec_of(
      "param N in 1.. search 3..4\nvar lit[1..N]: bool = false\nmove light(i in 1..N) { lit[i] = true }");
  const auto all = pagoda::search::explore(spec, {}, std::nullopt, interpreted(), {});
  REQUIRE(all.size() == 2);
  CHECK(all[1].by_depth == std::vector<uint64_t>{1, 4, 6, 4, 1});
  CHECK(all[1].complete);
  const auto shallow = pagoda::search::explore(spec, {{0, 9, 9}}, 2, interpreted(), {});
  CHECK(shallow.at(0).states == 46);
  CHECK(!shallow[0].complete);
  CHECK(!shallow[0].hit_limit);
}

TEST_CASE("explore reports a fault, endless states, and too many instances") {
  const auto explored = [](const std::string& rules) {
    return pagoda::search::explore(spec_of(rules), {}, std::nullopt, interpreted(), {}).at(0);
  };
  CHECK(explored("var n: 0..3 = 0\nmove up { n += 1 }").fault.has_value());
  CHECK(explored("var n: 0.. = 0\nmove up { n += 1 }").hit_limit);
  CHECK_THROWS_AS(explored("param N in 1..10^9\nvar n: bool"), pagoda::InputError);
}

TEST_CASE("chess has 20, 400 and 5,362 positions after its first plies") {
  const auto spec = pagoda::elaborate::load_file("specs/chess/chess.pgd");
  CHECK(pagoda::search::explore(spec, {}, std::nullopt, {}, {}).at(0).by_depth ==
        std::vector<uint64_t>{1, 20, 400, 5362});
}

TEST_CASE("solve gives outcomes, distances, Grundy values and winning moves") {
  const auto solution = pagoda::search::solve(spec_of(kWythoff), {}, 100, interpreted(), {}).at(0);
  CHECK(solution.won == 57);
  CHECK(solution.lost == 7);
  REQUIRE(solution.positions.size() == 64);
  const auto& seven_and_six = solution.positions[7 * 8 + 6];
  CHECK(seven_and_six.distance == 3);
  CHECK(seven_and_six.winning_moves.size() == 2);
  CHECK(solution.positions[8 + 1].grundy == 2);
  CHECK_THROWS_AS(pagoda::search::solve(spec_of("var n: bool"), {}, 100, interpreted(), {}),
                  pagoda::InputError);
}

TEST_CASE("a graph is written in each format") {
  const auto written = [](pagoda::search::GraphFormat format) {
    std::ostringstream out;
    const auto spec = spec_of("var n: 0..1 = 0\nmove flip(k in {1}) { n = k - n }");
    pagoda::search::write_graph(out, format, spec, {}, std::nullopt, interpreted(), {});
    return out.str();
  };
  using pagoda::search::GraphFormat;
  CHECK(written(GraphFormat::dot).find("1->0 [label=\"flip(1)\"]") != std::string::npos);
  CHECK(written(GraphFormat::graphml).find(">n = 1</data>") != std::string::npos);
  CHECK(written(GraphFormat::json).find(R"x({"from":0,"to":1,"move":"flip(1)"})x") != std::string::npos);
}

TEST_CASE("a graph that does not fit the memory is written in part") {
  auto options = interpreted();
  options.memory_bytes = 1 << 20;
  std::ostringstream out;
  const auto spec = spec_of("var n: 0..5000 = 0\nmove up when n < 5000 { n += 1 }");
  const auto results = pagoda::search::write_graph(out, pagoda::search::GraphFormat::json, spec, {},
                                                   std::nullopt, options, {});
  CHECK(results.at(0).hit_limit);
  CHECK(results[0].remark == "the search reached the memory limit");
  CHECK(results[0].states > 0);
  CHECK(out.view().ends_with("}]}\n"));
}
