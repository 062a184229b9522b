#include "search/shortcuts/shortcut.hpp"

#include <algorithm>

#include "search/claims/claim_check.hpp"
#include "search/shortcuts/ranges.hpp"

namespace pagoda::search {

std::span<const Shortcut> shortcuts() {
  static const std::vector<Shortcut> all = {
      // A row for each, in the order in which they win a round.
      {kCellRanges, &native::Tuning::ranges, suits_ranges, decide_by_ranges},
  };
  return all;
}

const Shortcut* shortcut_named(std::string_view name) {
  const auto found = std::ranges::find(shortcuts(), name, &Shortcut::name);
  return found == shortcuts().end() ? nullptr : &*found;
}

bool may_take(const Shortcut& shortcut, const evidence::Question& question, const Options& options) {
  return !options.interpret &&
         options.forced_code.value_or(native::Tuning::from_environment()).*shortcut.is_on &&
         shortcut.suits(*question.spec, question.claim);
}

}  // namespace pagoda::search
