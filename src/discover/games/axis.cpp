// The second player's mirror on a circle. Its axis passes through the opponent's first move, so the strategy
// must remember it.
#include "discover/games/recipes.hpp"
#include "discover/games/trial.hpp"
#include "discover/quote.hpp"
#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kAxisSearch = 600e3;
constexpr size_t most_first_moves = 7;

// The axis is told by the image of the lowest place. To fit rules, it is taken for a last argument of each
// move.
class AxisFinder {
 public:
  AxisFinder(Samples& samples, const model::Claim& claim, Cells board)
      : spec_(*samples.spec()),
        board_(std::move(board)),
        low_(board_.low(0)),
        high_(board_.high(0)),
        wider_(spec_),
        trial_(samples, claim) {
    const Term unset = low_ - 1;
    memory_ = {Printer(spec_).fresh_name("axis"),
               {},
               elaborate::range_domain(unset.expr(), high_.expr(), {}),
               unset.expr(),
               {}};
    axis_ = elaborate::make_reference(Op::variable, elaborate::int_type, spec_.variables.size(), {}, {});
    for (model::Move& move : wider_.moves) move.arguments.push_back({memory_.name, 0, memory_.domain});
  }

  std::optional<Recipe> run() {
    for (const Position& start : trial_.starts()) {
      for (const auto& [action, state] : spread(*trial_.moves_from(start), most_first_moves)) {
        if (!answer_first({start.rules, state}, action)) return std::nullopt;
      }
    }
    model::Strategy strategy{"mirror", 1, {}, {}, {memory_}};
    if (!add_rules(firsts_, true, strategy) || !add_rules(laters_, false, strategy)) return std::nullopt;
    const Term untouched = board_.over(Fold::forall, is_untouched(board_.indices[0]));
    return Recipe{
        choice(less(axis_, low_), untouched, reflected(axis_)),
        {},
        strategy,
        "# Cut the circle into two equal arcs, and then answer each move with its image in the other.\n"};
  }

 private:
  Term is_untouched(const Term& place) const {
    const Term cell = board_.at({place});
    const Term first = spec_.variables[board_.array].initial;
    return !cell.is_bool() ? equal(cell, first) : first.is_truth(true) ? cell : negation(cell);
  }

  // The places up to the axis are reflected among themselves, as are the others, and the middle of each is
  // used.
  Term reflected(const Term& axis) const {
    const auto arc = [&](const Term& from, const Term& to, const Term& total) {
      model::Binder place = board_.binders[0];
      place.domain = elaborate::range_domain(from.expr(), to.expr(), {});
      return fold(Fold::forall, {place}, equal(board_.cell, board_.at({total - board_.indices[0]})));
    };
    const Term lower = axis + low_;
    const Term upper = axis + (high_ + 1);
    return conjunction({arc(low_, axis, lower), arc(axis + 1, high_, upper),
                        negation(is_untouched(quotient(lower, 2))),
                        negation(is_untouched(quotient(upper, 2)))});
  }

  static model::Action with_axis(model::Action action, int64_t axis) {
    action.arguments.emplace_back(axis);
    return action;
  }

  bool answer_first(const Position& position, const model::Action& last) {
    const auto end = [&](const Term& bound) {
      return position.rules->evaluate(*bound.expr()).number().small();
    };
    // No reply has this axis, so the rules cannot leave the choice open.
    Occasion first{position, with_axis(last, 0), {}, {with_axis(last, end(low_) - 1)}};
    const auto replies = trial_.moves_from(position);
    for (int64_t axis = end(low_); axis <= end(high_); ++axis) {
      const Term condition = reflected(axis);
      for (const auto& [reply, state] : *replies) {
        std::optional<std::vector<Occasion>> later = trial_.run_from({position.rules, state}, condition);
        if (!later) continue;
        first.good.push_back(with_axis(reply, axis));
        for (Occasion& one : *later) {
          one.last = with_axis(*one.last, axis);
          for (model::Action& good : one.good) good = with_axis(good, axis);
          one.bad = first.bad;
        }
        append(laters_, *later);
      }
    }
    firsts_.push_back(std::move(first));
    return !firsts_.back().good.empty();
  }

  bool add_rules(const std::vector<Occasion>& occasions, bool are_first, model::Strategy& strategy) const {
    const std::optional<model::Strategy> fitted =
        fit_strategy(wider_, occasions, 1, {}, std::pair(low_, high_));
    if (!fitted) return false;
    for (model::StrategyRule rule : fitted->rules) {
      if (!rule.play) continue;
      const Term told = local(rule.after->arguments.back());
      const auto remembered = [&](const model::ExprPtr& part) { return replaced(part, told, axis_).expr(); };
      rule.after->arguments.pop_back();
      rule.condition = remembered(rule.condition);
      rule.play->arguments = mapped(rule.play->arguments, remembered);
      if (are_first) {
        rule.condition =
            conjunction({less(axis_, low_), rule.condition ? rule.condition : truth(true)}).expr();
        rule.stores = {{.targets = {axis_.expr()}, .values = {rule.play->arguments.back()}}};
      }
      rule.play->arguments.pop_back();
      strategy.rules.push_back(std::move(rule));
    }
    return true;
  }

  const model::Spec& spec_;
  Cells board_;
  Term low_;
  Term high_;
  model::Spec wider_;
  MirrorTrial trial_;
  model::Variable memory_;
  Term axis_;
  std::vector<Occasion> firsts_;
  std::vector<Occasion> laters_;
};

}  // namespace

Recipes axis_recipes(LemmaSearch& search, const model::Claim& claim) {
  const model::Spec& spec = *search.samples().spec();
  const std::vector<Cells> boards = boards_of(spec);
  const bool is_row = boards.size() == 1 && boards[0].indices.size() == 1 && boards[0].low(0) &&
                      boards[0].high(0) && Term(spec.variables[boards[0].array].initial).is(Op::literal);
  Recipes recipes;
  survives_within(kAxisSearch, search.samples().limits().deadline, [&] {
    if (!is_row || claim.player != 1) return;
    if (std::optional<Recipe> recipe = AxisFinder(search.samples(), claim, boards[0]).run())
      recipes = {*recipe};
  });
  return recipes;
}

}  // namespace pagoda::discover
