#include "answer/cases/readings.hpp"
#include "search/games/pruned_game.hpp"

namespace pagoda::answer {

Cases read_by_pruning(const model::Claim& claim, const model::InstancePtr& instance,
                      const std::vector<model::State>& starts, const search::Options& options,
                      const Deadline& deadline) {
  const native::Options pruning{options.threads, options.memory_bytes, options.symmetry,
                                options.forced_code.value_or(native::Tuning::from_environment()), {}};
  if ((claim.form != Form::wins && claim.form != Form::value) || claim.strategy || !pruning.tuning.pruning) return {};
  Cases cases{{}, true};
  discover::survives_within(deadline.work_left(), deadline, [&] {
    search::PrunedGame game(instance, starts, pruning, deadline);
    prune::Solver& solver = game.solver();
    for (const model::State& start : starts) {
      std::optional<model::Value> value;
      if (claim.form == Form::value) {
        value = solver.value(start).value();
      } else if (claim.exactly_when) {
        value = model::Value::boolean(solver.can_force({claim.player}, start).value());
      } else if (const std::optional<uint64_t> moves = solver.fastest_win(claim.player, start)) {
        value = static_cast<int64_t>(*moves);
      }
      if (value) cases.list.push_back({instance, start, {*value}});
    }
  });
  return cases.list.size() == starts.size() ? cases : Cases();
}

}  // namespace pagoda::answer
