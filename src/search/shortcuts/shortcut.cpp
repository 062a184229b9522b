#include "search/shortcuts/shortcut.hpp"

#include <algorithm>

#include "search/claims/claim_check.hpp"
#include "search/shortcuts/pruned.hpp"
#include "search/shortcuts/ranges.hpp"
#include "search/shortcuts/routes.hpp"
#include "search/shortcuts/sums.hpp"

namespace pagoda::search {

std::span<const Shortcut> shortcuts() {
  static const std::vector<Shortcut> all = {
      // A row for each, in the order in which they win a round.
      {kCellRanges, &native::Tuning::ranges, suits_ranges, decide_by_ranges},
      by_sums(),
      by_periods(),
      {"pruned search", &native::Tuning::pruning, suits_pruning, decide_by_pruning, is_worth_pruning},
      {"heuristic search", &native::Tuning::estimates, asks_for_shortest_play, decide_by_shortest_play},
      {kLongPlay, &native::Tuning::best_first, asks_for_any_play, decide_by_long_play},
      {"move invariants", &native::Tuning::invariants, asks_if_puzzle_faults, decide_by_move_invariants},
  };
  return all;
}

const Shortcut* shortcut_named(std::string_view name) {
  const auto found = std::ranges::find(shortcuts(), name, &Shortcut::name);
  return found == shortcuts().end() ? nullptr : &*found;
}

bool may_take(const Shortcut& shortcut, const evidence::Question& question, const Options& options) {
  return !options.interpret && options.for_native().tuning.*shortcut.is_on &&
         shortcut.suits(*question.spec, question.claim);
}

}  // namespace pagoda::search
