// Decides how to go about a goal that calls recursive defs, assumes lemmas, or may yield to induction.
#include "logic/text.hpp"
#include "planner/induction/conjectures.hpp"
#include "planner/induction/matching.hpp"
#include "planner/induction/unfolding.hpp"
#include "planner/strategy.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"

namespace pagoda::planner {
namespace induction {
namespace {

constexpr Reach near_reach{};
constexpr Reach middle_reach{.depth = 2, .novelty = 1, .rounds = 2};
constexpr Reach far_reach{.depth = 4, .novelty = 3, .rounds = 2};
constexpr Reach open_reach{.depth = 2, .keeps_quantifiers = true};
constexpr size_t most_bounded_defs = 3;
// Of the work that is left. Most attempts that fail do so at once.
constexpr double share_of_attempt = 0.35;
constexpr double share_of_bound = 0.1;

tactics::Arguments texts_of(Terms first, const Terms& rest) {
  append(first, rest);
  return mapped(first, [](const Term& term) { return logic::print(term); });
}

Term closed_form_of(const Conjecture& conjecture) {
  return logic::forall(conjecture.variables, conjecture.statement);
}

// No call points to the case before, where it is a sum or a power that shrinks.
Outcome prove_step(const Goal& goal, const Conjecture& conjecture, const Reach& reach, const Search& search) {
  const Term& hypothesis = goal.hypotheses.back().formula;
  const Term& variable = conjecture.measure;
  Terms before = conjecture.variables;
  if (!logic::has_opaque(conjecture.statement) || !is_in(variable, before) || !hypothesis.is(Op::forall) ||
      logic::bound_sorts(hypothesis).size() != before.size())
    return prove_by_unfolding(goal, reach, search);
  std::ranges::replace(before, variable, variable - logic::integer(1));
  return search.by("instantiate", texts_of({hypothesis}, before), goal,
                   [&](const Goal& part, size_t /*index*/) { return prove_by_unfolding(part, reach, search); });
}

// The goal concludes the conjecture.
Outcome prove_conjecture(const Goal& goal, const Conjecture& conjecture, const Reach& reach, const Search& search) {
  const auto is_idle = [&](const Term& formula) { return is_in(formula, conjecture.idle); };
  return without(goal, is_idle, search, [&](const Goal& lean) {
    return search.by("fix", texts_of({}, conjecture.variables), lean, [&](const Goal& fixed, size_t /*index*/) {
      return search.by("induct", texts_of({conjecture.measure}, conjecture.variables), fixed,
                       [&](const Goal& step, size_t /*index*/) { return prove_step(step, conjecture, reach, search); });
    });
  });
}

// `have` with both of its goals proved.
Outcome joined_by_have(const Term& statement, Outcome first, Outcome second) {
  if (second.proved())
    second.proof = {"have", {logic::print(statement)}, {std::move(first.proof), std::move(second.proof)}};
  return second;
}

// The attempts on one simplified goal, cheapest first.
class Inducer {
 public:
  Inducer(Goal goal, Terms given, const Search& search)
      : goal_(std::move(goal)), given_(std::move(given)), search_(search), recursions_(goal_) {}

  Outcome with_defs() {
    if (unfolds(near_reach)) return conclude();
    if (add_lower_bounds() && unfolds(near_reach)) return conclude();
    static_cast<void>(unfolds(middle_reach) || inducts(near_reach) || splits() || inducts(middle_reach) ||
                      unfolds(far_reach) || unfolds(open_reach));
    return conclude();
  }

  Outcome with_lemmas() {
    static_cast<void>(unfolds(near_reach) || unfolds(middle_reach) || note(share(0.6).prove(goal_)) ||
                      inducts(near_reach) || unfolds(far_reach));
    return conclude();
  }

  Outcome by_induction_alone() {
    inducts(near_reach);
    return conclude();
  }

 private:
  Search share(double fraction) const { return search_.limited(fraction * search_.work_left()); }

  // The last model that speaks of the goal itself is the most exact.
  bool note(Outcome latest) {
    wants_work_ = wants_work_ || latest.wants_work;
    if (is_decided(latest) || latest.model || !outcome_.model) outcome_ = std::move(latest);
    return is_decided(outcome_);
  }

  bool unfolds(const Reach& reach) { return note(prove_by_unfolding(goal_, reach, share(share_of_attempt))); }

  // Most arguments take it for granted that a count is not negative.
  bool add_lower_bounds() {
    std::vector<logic::Function> tried;
    for (const Term& call : recursions_.calls_in(goal_.formulas())) {
      if (call.sort() == Sort::boolean || tried.size() == most_bounded_defs || !add_once(tried, logic::function_of(call)))
        continue;
      for (const long least : {1, 0}) {
        const Conjecture bound = lower_bound(goal_, call, least, recursions_);
        const Term statement = closed_form_of(bound);
        Outcome outcome = prove_conjecture(goal_.concluding(statement), bound, near_reach, share(share_of_bound));
        if (!outcome.proved()) continue;
        bounds_.emplace_back(statement, std::move(outcome));
        goal_.assume(statement);
        given_.push_back(statement);
        break;
      }
    }
    return !bounds_.empty();
  }

  bool inducts(const Reach& reach) {
    for (const Conjecture& conjecture : generalisations(goal_, given_, recursions_)) {
      const Search search = share(share_of_attempt);
      const Term statement = closed_form_of(conjecture);
      Outcome general = prove_conjecture(goal_.concluding(statement), conjecture, reach, search);
      wants_work_ = wants_work_ || general.wants_work;
      if (!general.proved()) continue;
      Outcome use = search.by("instantiate", texts_of({statement}, conjecture.values), goal_.assuming(statement),
                              [&](const Goal& rest, size_t /*index*/) { return use_instance(rest, search); });
      if (use.proved()) return note(joined_by_have(statement, std::move(general), std::move(use)));
    }
    return false;
  }

  // The instance denies some of the goal's own hypotheses.
  Outcome use_instance(const Goal& goal, const Search& search) const {
    const auto is_spent = [&](const Term& formula) {
      return recursions_.defines(formula) || (is_lemma_like(formula, recursions_) && is_in(formula, given_)) ||
             formula == goal.hypotheses.end()[-2].formula;
    };
    return without(goal, is_spent, search, [&](const Goal& rest) {
      Outcome plain = search.solve(rest, tuning::kLeastQuery);
      return plain.proved() ? plain : search.prove(rest);
    });
  }

  bool splits() {
    if (logic::conjuncts(goal_.conclusion).size() < 2) return false;
    const Search search = share(0.6);
    return note(search.by("split", {}, goal_,
                          [&](const Goal& part, size_t /*index*/) { return prove_with_induction(part, search); }));
  }

  Outcome conclude() {
    for (auto bound = bounds_.rbegin(); bound != bounds_.rend(); ++bound)
      outcome_ = joined_by_have(bound->first, std::move(bound->second), std::move(outcome_));
    outcome_.wants_work = !is_decided(outcome_) && wants_work_;
    return std::move(outcome_);
  }

  Goal goal_;  // with the bounds
  Terms given_;
  const Search& search_;
  Recursions recursions_;
  std::vector<std::pair<Term, Outcome>> bounds_;
  Outcome outcome_;
  bool wants_work_ = false;
};

Outcome attempt(const Goal& goal, const Search& search, Outcome (Inducer::*way)()) {
  return search.by("simplify", {}, goal, [&](const Goal& simple, size_t /*index*/) {
    // A hypothesis that the conclusion's premises have simplified counts as one of those.
    Terms given = goal.concluding(logic::boolean(false)).denial();
    for (const Goal& alone : search.apply("simplify", {}, goal.concluding(logic::boolean(false))))
      append(given, alone.denial());
    return (Inducer(simple, given, search).*way)();
  });
}

}  // namespace
}  // namespace induction

Outcome prove_with_induction(const logic::Goal& goal, const Search& search) try {
  using induction::Inducer;
  using logic::Op;
  const induction::Recursions recursions(goal);
  if (!recursions.empty()) return induction::attempt(goal, search, &Inducer::with_defs);
  if (std::ranges::any_of(goal.hypotheses, [&](const logic::Hypothesis& hypothesis) {
        return hypothesis.formula.is(Op::forall) && induction::is_lemma_like(hypothesis.formula, recursions);
      })) {
    return induction::attempt(goal, search, &Inducer::with_lemmas);
  }
  Outcome plain = search.prove(goal);
  if (is_decided(plain) || goal.has(Op::application) || !logic::has_opaque(goal.conclusion)) return plain;
  Outcome inductive = induction::attempt(goal, search, &Inducer::by_induction_alone);
  return inductive.proved() ? inductive : plain;
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner
