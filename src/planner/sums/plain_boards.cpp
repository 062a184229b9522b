// A board of a large fixed size has no small case in which a goal could fail. But it mostly fails on a plain
// board: one that is level on each of the regions that the goal names. There the sums have closed forms.
#include "logic/abstraction.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_regions = 16;

// The cells that the goal names, one more, and the regions that its folds set apart.
Terms regions_of(const logic::Function& array, const Terms& cell, Chain& chain) {
  Terms regions = {tactics::sums::same_point(cell, chain.fresh("odd", array.domain))};
  for (const Term& read : logic::collect(chain.formulas(), Op::application)) {
    if (logic::function_of(read) == array)
      add_once(regions, tactics::sums::same_point(cell, read.arguments()));
  }
  for (const Term& fold : folds_of_state(chain.formulas())) {
    if (logic::bound_sorts(fold) != array.domain) continue;
    const logic::Opened opened = logic::open(fold, cell);
    for (const Term& choice : logic::collect({opened.condition, opened.body}, Op::conditional)) {
      if (!choice[0].has(Op::application) && choice.has(Op::application) &&
          logic::contains_any(choice[0], cell))
        add_once(regions, choice[0]);
    }
  }
  return regions;
}

}  // namespace

Outcome fails_on_plain_board(const logic::Goal& goal, const Search& search) {
  Chain names(goal, search);
  Arrays boards;
  for (const Term& fold : folds_of_state(goal.formulas())) {
    for (const Term& read : reads_of(inside(fold))) {
      const logic::Function array = logic::function_of(read);
      if (boards.contains(array)) continue;
      const Terms cell = stand_ins(array.domain);
      const Terms regions = regions_of(array, cell, names);
      const auto reads_cells = [](const Term& region) { return region.has(Op::application); };
      if (regions.size() > most_regions || std::ranges::any_of(regions, reads_cells)) return {};
      Term value = names.fresh("level", {array.range})[0];
      for (auto region = regions.rbegin(); region != regions.rend(); ++region)
        value = logic::conditional(*region, names.fresh("level", {array.range})[0], value);
      boards[array] = {cell, value};
    }
  }
  // These tactics lose nothing, so a countermodel of what they leave is one of the goal.
  Chain chain(with_arrays(goal, boards), search.limited(tuning::kSideQuery));
  chain.apply("sum_updates", Words().number(1));
  for (const Term& sum : logic::collect(chain.formulas(), Op::sum))
    chain.apply("sum_closed_form", Words().witness(chain.fresh("total", {sum.sort()})).term(sum));
  if (boards.empty() || std::ranges::any_of(chain.formulas(), logic::has_opaque)) return {};
  Outcome outcome = chain.search().solve(chain.goal(), tuning::kQuickQuery);
  if (outcome.status != Outcome::Status::countermodel) return {};
  add_arrays(*outcome.model, boards);
  return outcome;
}

}  // namespace pagoda::planner::sums
