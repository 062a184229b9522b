#include "planner/sums/saturation.hpp"

#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr int most_guesses = 64;
constexpr size_t most_equation_points = 40;

}  // namespace

Saturation::Saturation(const logic::Goal& goal, const Search& search, bool with_inequalities, Outlook outlook)
    : chain_(goal, search), with_inequalities_(with_inequalities), outlook_(std::move(outlook)) {
  // A lemma on the way replaces the conclusion, so its denial must be a hypothesis.
  chain_.apply("cases", Words().term(goal.conclusion),
               [&](const logic::Goal& evident) { return search.prove_arithmetic(evident); });
  note_changes(goal.denial());
  if (const Terms extremes = extremes_of(goal.denial()); !extremes.empty()) {
    chain_.apply("extrema", Words().terms(extremes));
    chain_.apply("skolemise");
  }
  close_false_cases(chain_);
  prepare();
  take_out_factors(chain_);
  evaluate_folds(chain_);
  peel_products(chain_, chain_.formulas(), false);
  survey();
}

Outcome Saturation::run(const std::vector<Widening>& widenings, const Search& search) {
  chain_.set_search(search);
  auto next = widenings.begin();
  for (int made = 0; made < most_guesses && !search.exhausted(); ++made) {
    Terms seeds;
    logic::Goal named = chain_.goal();
    for (const Cuts& cuts : tables_) {
      append(seeds, cuts.seeds());
      for (const Term& naming : cuts.namings()) named.assume(naming);
    }
    Ground ground(Chain(named, search), seeds, memory_);
    const Outcome outcome = ground.solve_linear(logic::boolean(true));
    memory_ = ground.memory();
    if (outcome.proved()) return conclude(seeds);
    if (!outcome.model) return outcome;
    logic::Evaluation evaluate(*outcome.model);
    Terms facts = subject_;
    append(facts, change_facts_);
    for (const Term& test : tests_)
      facts.push_back(ground.value(test, evaluate).is_true() ? test : logic::logical_not(test));
    const Guess guess = {ground, evaluate, ground.reasons(facts, evaluate)};
    if (cut(guess)) continue;
    if (Outcome exact = prove_with_products(guess); exact.proved()) return exact;
    bool is_wider = false;
    while (!is_wider && next != widenings.end()) is_wider = (this->**next++)(guess);
    if (!is_wider) return open_because("the solver cannot rule out that it fails");
    survey();
  }
  return out_of_work();
}

Outcome Saturation::prove_by_equation() {
  bool has_equation = false;
  for (Table& table : tables_of(subject_, {.renumbers = Outlook::Renumbers::all_but_largest,
                                          .most_points = most_equation_points})) {
    if (!table.columns.back().renumbering || std::ranges::count_if(table.columns, &Column::is_stated) < 2)
      continue;
    // The solver would lean on any point that it is given, and a complicated one is dear afterwards.
    std::erase_if(table.points, [](const Point& point) {
      return std::ranges::any_of(point,
                                 [](const Term& index) { return logic::free_variables({index}).size() > 1; });
    });
    has_equation = add_equation(chain_, table) || has_equation;
  }
  if (!has_equation) return {};
  chain_.set_search(chain_.search().limited(0.7 * chain_.search().work_left()));
  return Ground(chain_).prove_linear();
}

Outcome Saturation::prove_by_arithmetic(const Search& search) const {
  Chain chain = chain_;
  chain.set_search(search);
  relate_powers(chain, 4);
  return chain.conclude(search.prove_arithmetic(chain.goal()));
}

void Saturation::prepare() {
  normalise(chain_);
  chain_.apply("skolemise");
}

void Saturation::survey() {
  subject_ = chain_.formulas();
  subject_.back() = logic::logical_not(subject_.back());
  std::erase_if(subject_,
                [&](const Term& formula) { return is_in(formula, cuts_) || is_in(formula, change_facts_); });
  logic::visit(logic::collect(subject_, Op::sum), [&](const Term& term) {
    if (term.is(Op::conditional) && term[0].is_closed() && !logic::has_quantifier(term[0]))
      add_once(tests_, term[0]);
    return true;
  });
  tables_.clear();
  for (const Table& table : tables_of(subject_, outlook_)) {
    tables_.emplace_back(table, subject_, tables_.size(), with_inequalities_);
  }
}

void Saturation::note_changes(const Terms& formulas) {
  for (const Change& change : changes_of(formulas)) {
    if (add_once(seen_changes_, {change.holds.body, change.low, change.high})) changes_.push_back(change);
  }
}

bool Saturation::cut(const Guess& guess) {
  if (std::ranges::none_of(tables_, [&](Cuts& cuts) { return cuts.add_one(chain_, guess); })) return false;
  cuts_.push_back(chain_.goal().hypotheses.back().formula);
  return true;
}

Outcome Saturation::prove_with_products(const Guess& guess) {
  if (!guess.ground.is_nonlinear() || !add_once(tried_with_products_, chain_.goal())) return {};
  Chain chain = chain_;
  for (Cuts& cuts : tables_) {
    if (witness_rounds_ > 0) cuts.add_signs(chain, guess);
  }
  return Ground(chain).prove_nonlinear(std::max(tuning::kLeastQuery, chain.search().work_left() / 4));
}

Outcome Saturation::conclude(const Terms& seeds) const {
  if (Outcome outcome = Ground(chain_, seeds, memory_).prove_linear(); outcome.proved()) return outcome;
  return chain_.conclude(chain_.search().prove_arithmetic(chain_.goal()));
}

}  // namespace pagoda::planner::sums
