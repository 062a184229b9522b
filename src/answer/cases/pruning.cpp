#include "answer/cases/readings.hpp"
#include "search/games/pruned_game.hpp"

namespace pagoda::answer {

bool is_read_by_pruning(const model::Claim& claim, const search::Options& options) {
  return (claim.form == Form::wins || claim.form == Form::value) && !claim.strategy && !options.interpret &&
         options.for_native().tuning.pruning;
}

Cases read_by_pruning(const model::Claim& claim, const model::InstancePtr& instance, const StartList& starts,
                      const search::Options& options, const Deadline& deadline) {
  if (starts.states.empty()) return {};
  search::PrunedGame game(instance, starts.states, options.for_native(), deadline);
  prune::Solver& solver = game.solver();
  Cases cases{{}, starts.is_whole};
  for (const model::State& start : starts.states) {
    std::optional<model::Value> value;
    if (claim.form == Form::value) {
      value = solver.value(start).value();
    } else if (claim.exactly_when) {
      value = model::Value::boolean(solver.can_force({claim.player}, start).value());
    } else if (const std::optional<uint64_t> moves = solver.fastest_win(claim.player, start)) {
      value = static_cast<int64_t>(*moves);
    }
    if (!value) return {};
    cases.list.push_back({instance, start, {*value}});
  }
  return cases;
}

}  // namespace pagoda::answer
