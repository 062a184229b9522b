#include "prune/rules.hpp"

namespace pagoda::prune {

Rules::Rules(const native::Game& game, const native::Starts& starts,
             const std::vector<model::ExprPtr>& probes, const native::Guess& guess,
             const native::Options& options)
    : program({game, mapped(probes, [](const model::ExprPtr& probe) { return native::Watch{probe}; })},
              starts, {game.reach}, guess, options.tuning, options.memory_bytes),
      packing(program) {
  if (program.within_windows != native::Circuit::yes) throw Unsupported("play may leave the windows");
}

}  // namespace pagoda::prune
