// Tactics that remove quantifiers.

#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

constexpr long most_unrolled_cases = 100000;

bool is_quantifier(const Term& term) { return term.is(Op::forall) || term.is(Op::exists); }

// Rewrites the outermost quantifiers of a formula, knowing of each whether it stands where it is `assumed`
// (making it truer makes the formula truer) or denied. `on_other` gets the atoms that hide quantifiers.
class PolarWalk {
 public:
  using Step = std::function<Term(const Term&, bool assumed)>;
  PolarWalk(Step on_quantifier, Step on_other)
      : on_quantifier_(std::move(on_quantifier)), on_other_(std::move(on_other)) {}

  Term operator()(const Term& formula, bool assumed) {
    if (!logic::has_quantifier(formula)) return formula;
    if (const auto known = done_.find({formula, assumed}); known != done_.end()) return known->second;
    return done_[{formula, assumed}] = walk(formula, assumed);
  }

  Goal operator()(const Goal& goal) {
    Goal result;
    for (const auto& [formula, label] : goal.hypotheses) result.assume((*this)(formula, true), label);
    return result.concluding((*this)(goal.conclusion, false));
  }

 private:
  Term walk(const Term& formula, bool assumed) {
    if (is_quantifier(formula)) return on_quantifier_(formula, assumed);
    if (formula.is(Op::logical_not)) return logic::logical_not((*this)(formula[0], !assumed));
    if (formula.is(Op::conditional)) return choice(formula[0], formula[1], formula[2], assumed);
    if (formula.is(Op::equal) && formula[0].sort() == Sort::boolean) {
      return choice(formula[0], formula[1], logic::logical_not(formula[1]), assumed);
    }
    if (!formula.is(Op::logical_and) && !formula.is(Op::logical_or)) return on_other_(formula, assumed);
    Terms parts = formula.arguments();
    for (Term& part : parts) part = (*this)(part, assumed);
    return logic::rebuild(formula, parts);
  }

  Term choice(const Term& condition, const Term& then, const Term& otherwise, bool assumed) {
    return (*this)(
        logic::logical_and({logic::implies(condition, then), logic::logical_or({condition, otherwise})}),
        assumed);
  }

  Step on_quantifier_;
  Step on_other_;
  std::map<std::pair<Term, bool>, Term> done_;
};

Terms outermost_quantifiers(const Terms& formulas) {
  Terms found;
  logic::visit(formulas, [&](const Term& term) {
    if (is_quantifier(term)) found.push_back(term);
    return !term.is_binder() && logic::has_quantifier(term);
  });
  return found;
}

Terms terms_from(const Arguments& arguments, size_t first) {
  Terms terms;
  for (size_t i = first; i < arguments.size(); ++i) terms.push_back(term_argument(arguments, i));
  return terms;
}

}  // namespace

// An assumed `exists`, or a denied `forall`, that is under no other quantifier has one witness, which gets a
// name.
Goal skolemise(const Goal& goal) {
  if (!goal.has(Op::forall) && !goal.has(Op::exists)) return goal;
  logic::Names names(goal.formulas());
  std::map<Term, Term> flags;  // for the quantifiers inside numbers
  Terms flag_meanings;
  PolarWalk walk(
      [&](const Term& quantifier, bool assumed) {
        return quantifier.is(Op::exists) == assumed ? walk(names.open(quantifier).body, assumed) : quantifier;
      },
      [&](const Term& atom, bool /*assumed*/) {
        for (const Term& quantifier : outermost_quantifiers({atom})) {
          if (flags.contains(quantifier)) continue;
          flags[quantifier] = names.fresh("p", Sort::boolean);
          flag_meanings.push_back(logic::equal(flags[quantifier], quantifier));
        }
        return logic::substitute(atom, flags);
      });
  Goal result = walk(goal);
  for (size_t i = 0; i < flag_meanings.size(); ++i) result.assume(walk(Term(flag_meanings[i]), true));
  return result;
}

Goals name_witnesses(const Goal& goal, const Arguments& /*arguments*/) { return {skolemise(goal)}; }

Terms outer_quantifiers(const Goal& goal) { return outermost_quantifiers(goal.formulas()); }

Goals instantiate(const Goal& goal, const Arguments& arguments) {
  const Term general = term_argument(arguments, 0, Sort::boolean);
  require(general.is(Op::forall), "only a `forall` has instances");
  const Term instance = logic::open(general, terms_from(arguments, 1)).body;
  const Terms known = goal.denial();
  const bool assumed = is_in(general, known);
  return {goal.assuming(assumed ? instance : logic::implies(general, instance))};
}

// What holds of distinct variables of which nothing is known holds of all values.
Goals fix_variables(const Goal& goal, const Arguments& arguments) {
  require(goal.conclusion.is(Op::forall), "only a `forall` has variables to fix");
  const Terms variables = terms_from(arguments, 0);
  require(mapped(variables, &Term::sort) == logic::bound_sorts(goal.conclusion), "the sorts do not fit");
  Terms taken = logic::free_variables(goal.formulas());
  for (const Term& variable : variables)
    require(variable.is(Op::variable) && add_once(taken, variable), "each must be a new variable");
  return {goal.concluding(logic::open(goal.conclusion, variables).body)};
}

Goals give_witness(const Goal& goal, const Arguments& arguments) {
  require(goal.conclusion.is(Op::exists), "only an `exists` has a witness");
  return {goal.concluding(logic::open(goal.conclusion, terms_from(arguments, 0)).body)};
}

// Each argument is (at INDEX VALUE...). A quantifier joined with its own instances means what it did.
Goals add_instances(const Goal& goal, const Arguments& arguments) {
  const Terms quantifiers = outer_quantifiers(goal);
  std::map<Term, Terms> instances;
  for (const Term& choice : terms_from(arguments, 0)) {
    require(choice.is(Op::application) && choice[0].is_constant() && choice[0].value() >= 0 &&
                choice[0].value() < quantifiers.size(),
            "an instance names no quantifier");
    const Term& quantifier = quantifiers[logic::round_down(choice[0].value()).get_ui()];
    const Terms values(choice.arguments().begin() + 1, choice.arguments().end());
    instances[quantifier].push_back(logic::open(quantifier, values).body);
  }
  logic::Substitution joined;
  for (auto& [quantifier, parts] : instances) {
    parts.push_back(quantifier);
    joined[quantifier] = quantifier.is(Op::forall) ? logic::logical_and(parts) : logic::logical_or(parts);
  }
  return {goal.substituted(joined)};
}

Goals drop_quantifiers(const Goal& goal, const Arguments& /*arguments*/) {
  const auto forget = [](const Term& /*quantifier*/, bool assumed) { return logic::boolean(assumed); };
  return {PolarWalk(forget, [](const Term& atom, bool /*assumed*/) { return atom; })(goal)};
}

Goals unroll_binders(const Goal& goal, const Arguments& arguments) {
  const auto limit = static_cast<size_t>(number_argument(arguments, 0, 1, most_unrolled_cases));
  size_t nodes_left = 20 * most_unrolled_cases;
  // Writing out an outer binder can make the bounds of an inner one constant.
  std::function<Term(const Term&)> step = [&](const Term& term) {
    const auto cases = term.is_binder() ? logic::unroll(term, limit) : std::nullopt;
    if (!cases) return term;
    size_t nodes = 0;
    logic::visit({*cases}, [&](const Term& /*part*/) { return ++nodes > 0; });
    require(nodes < nodes_left, "the goal is too large to write out");
    nodes_left -= nodes;
    return logic::has_quantifier(*cases) || logic::has_fold(*cases) ? logic::rewrite(*cases, step) : *cases;
  };
  return {goal.map([&](const Term& formula) {
    return logic::has_quantifier(formula) || logic::has_fold(formula) ? logic::rewrite(formula, step)
                                                                      : formula;
  })};
}

}  // namespace pagoda::tactics
