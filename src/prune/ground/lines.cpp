#include "prune/ground/lines.hpp"

namespace pagoda::prune {
namespace {

[[noreturn]] void has_no_lines() { throw Unsupported("the end rules are not about lines of stones"); }

// Each test must ask for one of the winner's stones, or say nothing. It may also ask for the turn to have
// passed, as it has when the winner has just filled the line.
Word line_of(const Case& tests, size_t winner, const Spots& spots) {
  const Ground& ground = spots.ground();
  const Ground::Facts reached = ground.possible({});
  Word line = 0;
  for (const auto& [cell, allowed] : tests) {
    const Choice values = ground.values(reached, cell);
    if ((values & ~allowed) == 0 || Case{{cell, allowed}} == ground.turn_of(1 - winner)) continue;
    size_t spot = 0;
    const auto is_asked = [&, stone = Spots::Stone{cell, allowed & values}](const auto& placing) {
      return placing && placing->stone == stone;
    };
    while (spot < spots.size() && !is_asked(spots.placing(spot, winner))) ++spot;
    if (spot == spots.size()) has_no_lines();
    line |= Word{1} << spot;
  }
  return line;
}

}  // namespace

// A move fills only lines of the mover's, and no line is full before it. So the order of the `win` rules does
// not matter, if they all come before the `draw` rules.
Lines::Lines(const Spots& spots) {
  Ground& ground = spots.ground();
  const native::Program& program = ground.program();
  const std::vector<model::EndRule>& rules = program.interpreter.spec().end_rules;
  Cases::Scope scope;
  for (size_t i = 0; i < rules.size(); ++i) {
    for (const Case& tests : ground.cases().where(program.probe_terms[i].value, true, {}, scope)) {
      if (ground.possible(tests).none()) continue;
      if (rules[i].winner && !is_full_drawn) {
        of[*rules[i].winner].push_back(line_of(tests, *rules[i].winner, spots));
      } else if (!rules[i].winner && spots.pattern_of(tests, {}) == Spots::Pattern{0, spots.all()}) {
        is_full_drawn = true;
      } else {
        has_no_lines();
      }
    }
  }
  for (const size_t player : {size_t{0}, size_t{1}}) {
    sort_unique(of[player]);
    for (const model::State& start : program.starts.listed) {
      const Word held = spots.stones(start, player);
      if (std::ranges::any_of(of[player], [&](Word line) { return (line & ~held) == 0; })) has_no_lines();
    }
  }
}

}  // namespace pagoda::prune
