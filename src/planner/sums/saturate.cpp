// The general procedure for sums. The solver takes them for any numbers and gives a model; a cut rules it
// out; and so on. When no cut is left, the goal is widened by further sums to add up, or further points to
// look at.
#include <utility>

#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/cuts.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr int most_guesses = 64;
constexpr size_t most_equation_points = 40;
constexpr size_t most_new_witnesses = 4;
constexpr size_t most_new_changes = 2;

bool is_count(const Term& sum) {
  const Term body = inside(sum).body;
  return body.is_constant() || (body.is(Op::conditional) && body[1].is_constant() && body[2].is_constant());
}

Terms key_of(const Change& change) { return {change.holds.body, change.low, change.high}; }

// Whether the condition turns false between two places that the guess names, but at none that it names.
bool hides_change(const Guess& guess, const Change& change, Terms places) {
  append(places, {change.low, change.high});
  std::map<mpq_class, bool> row;
  for (const Term& place : places) {
    if (guess.value(logic::between(change.low, place, change.high)).is_true())
      row[guess.value(place).value()] = guess.value(change.holds({place})).is_true();
  }
  bool falls = false;
  for (auto at = row.begin(); at != row.end() && std::next(at) != row.end(); ++at) {
    if (!at->second || std::next(at)->second) continue;
    if (std::next(at)->first == at->first + 1) return false;
    falls = true;
  }
  return falls;
}

class Saturation {
 public:
  using Widening = bool (Saturation::*)(const Guess&);
  using Widenings = std::vector<Widening>;

  Saturation(const logic::Goal& goal, const Search& search, bool with_inequalities, Outlook outlook = {})
      : chain_(goal, search), with_inequalities_(with_inequalities), outlook_(std::move(outlook)) {
    // A lemma on the way replaces the conclusion, so its denial must be a hypothesis.
    chain_.apply("cases", Words().term(goal.conclusion),
                 [&](const logic::Goal& evident) { return search.prove_arithmetic(evident); });
    changes_ = changes_of(goal.denial());
    seen_changes_ = mapped(changes_, key_of);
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

  bool has_changes() const { return !changes_.empty(); }

  // Cuts until there is no guess, and widens each time that there is no cut.
  Outcome run(const Widenings& widenings, const Search& search) {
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
      while (!is_wider && next != widenings.end()) {
        is_wider = (this->**next++)(guess);
      }
      if (!is_wider) return open_because("the solver cannot rule out that it fails");
      survey();
    }
    return out_of_work();
  }

  // For a sum that a move has numbered anew.
  Outcome prove_by_equation() {
    bool has_equation = false;
    for (Table& table : tables_of(subject_, {.renumbers = Outlook::Renumbers::all_but_largest,
                                            .most_points = most_equation_points})) {
      if (!table.columns.back().renumbering || std::ranges::count_if(table.columns, &Column::is_stated) < 2)
        continue;
      // The solver would lean on any point that it is given, and a complicated one is dear afterwards.
      std::erase_if(table.points, [](const Point& point) {
        return std::ranges::any_of(
            point, [](const Term& index) { return logic::free_variables({index}).size() > 1; });
      });
      has_equation = add_equation(chain_, table) || has_equation;
    }
    if (!has_equation) return {};
    chain_.set_search(chain_.search().limited(0.7 * chain_.search().work_left()));
    return Ground(chain_).prove_linear();
  }

  // The instances that a guess rests on are at cells. Quantifiers over plain numbers may need others.
  Outcome prove_by_arithmetic(const Search& search) const {
    Chain chain = chain_;
    chain.set_search(search);
    relate_powers(chain, 4);
    return chain.conclude(search.prove_arithmetic(chain.goal()));
  }

  // The widenings. Each gives false if it has nothing to add.

  bool regroup(const Guess& /*guess*/) {
    const logic::Goal before = chain_.goal();
    flatten_sums(chain_);
    realign_sums(chain_);
    return chain_.goal() != before;
  }

  bool renumber(const Guess& /*guess*/) {
    outlook_.renumbers = Outlook::Renumbers::all;
    return !renumbered_columns(subject_, outlook_).empty();
  }

  // What is left of a sum, or of the places that a count leaves out, shows in some term.
  bool add_witnesses(const Guess& guess) {
    const logic::Goal before = chain_.goal();
    const size_t most = outlook_.witnesses.size() + most_new_witnesses;
    const auto add = [&](const Column& column, const Table& table) {
      std::vector<Point> points = table.points;
      const auto has_rest = [&] { return !guess.value(column.rest(points)).is_number(0); };
      if (outlook_.witnesses.size() >= most || !has_rest()) return;
      std::erase_if(points,
                    [&](const Point& point) { return guess.value(column.term_at(point)).is_number(0); });
      outlook_.witnesses.push_back(witness_sums(chain_, {column.total, logic::integer(0)}, points));
    };
    for (const Comparison& comparison : stated_combinations(subject_)) {
      const bool is_scaled = logic::any_subterm({comparison.total}, [](const Term& term) {
        return term.is_closed() && logic::is_nonlinear(term) && term.has(Op::sum);
      });
      const bool has_modulus = !comparison.modulus.is_constant();
      if ((is_scaled || has_modulus || witness_rounds_ > 0) && add_once(compared_, comparison))
        outlook_.witnesses.push_back(witness_sums(chain_, comparison));
    }
    for (const Cuts& cuts : tables_) {
      const Table& table = cuts.table();
      for (const Column& column : table.columns) {
        if (!column.is_stated() || !column.total.is(Op::sum)) continue;
        add(column, table);
        const logic::Opened opened = inside(column.total);
        const Term size = logic::fold(Op::sum, opened.variables, range_of(opened), logic::integer(1));
        const auto known = std::ranges::find(table.columns, size, &Column::total);
        if (witness_rounds_ > 0 && is_count(column.total) && known != table.columns.end() &&
            !known->is_stated())
          add({size - column.total, known->value - column.total}, table);
      }
    }
    if (witness_rounds_++ == 0) {
      peel_products(chain_, subject_, true);
      witness_products_and_xorsums(chain_);
    }
    prepare();
    return chain_.goal() != before;
  }

  bool add_changes(const Guess& guess) {
    Terms places;
    for (const Term& cell : logic::collect(subject_, Op::application)) {
      for (const Term& index : cell.arguments()) {
        if (index.sort() == Sort::integer) add_once(places, index);
      }
    }
    for (const Change& change : changes_of(subject_)) {
      if (add_once(seen_changes_, key_of(change))) changes_.push_back(change);
    }
    size_t room = most_new_changes;
    const size_t before = changes_.size();
    std::erase_if(changes_, [&](const Change& change) {
      if (room == 0 || (change.width > 0 && !hides_change(guess, change, places))) return false;
      --room;
      const Point witness = chain_.fresh("change", {Sort::integer});
      outlook_.witnesses.insert(outlook_.witnesses.begin(), witness);
      const Words words = Words().witness(witness).lambda(change.holds).terms({change.low, change.high});
      if (chain_.apply("first_change", words))
        change_facts_.push_back(chain_.goal().hypotheses.back().formula);
      append(tests_, {logic::less_equal(witness[0], change.low), logic::less_equal(witness[0], change.high)});
      return true;
    });
    return changes_.size() < before;
  }

  // Where there are as many holes as pigeons, it is worth knowing that none is empty.
  bool add_maps(const Guess& /*guess*/) {
    outlook_.maps = choose_inverses(chain_);
    for (const Pigeonholes& map : outlook_.maps) {
      const Terms y = stand_ins({Sort::integer});
      const Terms pigeon = {map.pigeon_in(y)};
      const Term is_taken =
          logic::logical_and({map.is_pigeon(pigeon), logic::equal(map.hole_of(pigeon), y[0])});
      if (map.is_hole(y).is_true() || !chain_.goal().has(Op::sum)) continue;
      const Term onto = logic::forall(y, logic::implies(map.is_hole(y), is_taken));
      chain_.apply("have", Words().term(onto),
                   [&](const logic::Goal& goal) { return prove_onto(goal, map); });
    }
    if (outlook_.maps.empty()) return false;
    // Each point brings its pigeon and its hole, and each two of those an instance.
    outlook_.renumbers = Outlook::Renumbers::all;
    outlook_.most_points = 0;
    return true;
  }

  bool add_points(const Guess& /*guess*/) {
    return std::exchange(outlook_.most_points, Outlook().most_points) == 0;
  }

 private:
  void prepare() {
    normalise(chain_);
    chain_.apply("skolemise");
  }

  void survey() {
    subject_ = chain_.formulas();
    subject_.back() = logic::logical_not(subject_.back());
    std::erase_if(subject_, [&](const Term& formula) {
      return is_in(formula, cuts_) || is_in(formula, change_facts_);
    });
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

  void note_cuts_from(size_t first) {
    const std::vector<logic::Hypothesis>& hypotheses = chain_.goal().hypotheses;
    for (size_t i = first; i < hypotheses.size(); ++i) cuts_.push_back(hypotheses[i].formula);
  }

  bool cut(const Guess& guess) {
    const size_t before = chain_.goal().hypotheses.size();
    const bool has_cut =
        std::ranges::any_of(tables_, [&](Cuts& cuts) { return cuts.add_one(chain_, guess); });
    note_cuts_from(before);
    return has_cut;
  }

  Outcome prove_with_products(const Guess& guess) {
    if (!guess.ground.is_nonlinear() || !add_once(tried_with_products_, chain_.goal())) return {};
    Chain chain = chain_;
    for (Cuts& cuts : tables_) {
      if (witness_rounds_ > 0) cuts.add_signs(chain, guess);
    }
    return Ground(chain).prove_nonlinear(std::max(tuning::kLeastQuery, chain.search().work_left() / 4));
  }

  Outcome conclude(const Terms& seeds) const {
    if (Outcome outcome = Ground(chain_, seeds, memory_).prove_linear(); outcome.proved()) return outcome;
    return chain_.conclude(chain_.search().prove_arithmetic(chain_.goal()));
  }

  Outcome prove_onto(const logic::Goal& goal, const Pigeonholes& map) const {
    const Search search = chain_.search().limited(std::min(tuning::kQuery, chain_.search().work_left() / 2));
    Chain chain(goal, search);
    drop_hypotheses(chain, logic::has_fold);
    chain.apply("skolemise");
    const Terms old = logic::free_variables(goal.formulas());
    Point hole = logic::free_variables({chain.goal().conclusion});
    std::erase_if(hole, [&](const Term& variable) { return is_in(variable, old); });
    const Outlook outlook = {
        .renumbers = Outlook::Renumbers::all, .maps = {map}, .witnesses = {hole}, .most_points = 1};
    return chain.conclude(Saturation(chain.goal(), search, true, outlook).run({}, search));
  }

  Chain chain_;
  bool with_inequalities_;
  Outlook outlook_;
  Terms cuts_;
  Terms change_facts_;
  Terms subject_;  // the goal's denial, but for those two
  Terms tests_;    // conditions that may decide what the terms of a sum can be
  std::vector<Cuts> tables_;
  Ground::Memory memory_;
  std::vector<Change> changes_;  // not yet added
  std::vector<Terms> seen_changes_;
  std::vector<Comparison> compared_;
  std::vector<logic::Goal> tried_with_products_;
  int witness_rounds_ = 0;
};

using S = Saturation;

// Each widening brings cuts that lead nowhere, and makes guesses dearer. So those of different kinds are
// tried apart, from where the plain cuts ran out.
Outcome saturate_in_branches(const logic::Goal& goal, const Search& search) {
  const auto share = [&](double fraction) { return search.limited(fraction * search.work_left()); };
  const bool has_folds = logic::has_fold(logic::logical_and(goal.denial()));
  Saturation plain(goal, search, true);
  Outcome outcome = plain.run({}, share(0.7));
  if (!is_decided(outcome)) outcome = fails_when_small(goal, search);
  if (!is_decided(outcome) && plain.has_changes()) {
    outcome = S(plain).run({&S::add_changes, &S::add_witnesses, &S::add_changes, &S::add_changes,
                            &S::add_witnesses, &S::add_changes},
                           share(0.5));
  }
  if (is_decided(outcome)) return outcome;
  outcome = plain.run({&S::regroup, &S::renumber, &S::add_witnesses, &S::add_maps, &S::add_points,
                       &S::add_changes, &S::add_witnesses, &S::add_changes, &S::add_witnesses},
                      share(has_folds ? 0.9 : 1));
  return is_decided(outcome) || !has_folds ? outcome : plain.prove_by_arithmetic(share(0.5));
}

// Two sums in the conclusion, of which one reads a cell that the other does not.
bool compares_moved_sums(const logic::Goal& goal) {
  std::set<Terms> reads;
  for (const Term& sum : logic::collect({goal.conclusion}, Op::sum)) {
    Terms own = reads_of(inside(sum));
    std::erase_if(own, [](const Term& read) { return read.has(Op::conditional); });
    sort_unique(own);
    reads.insert(own);
  }
  return reads.size() > 1;
}

}  // namespace

Outcome saturate(const logic::Goal& goal, const Search& search) try {
  const Terms denial = goal.denial();
  Chain scratch(goal, search);
  if (!logic::has_fold(logic::logical_and(denial)) && changes_of(denial).empty() &&
      extremes_of(denial).empty() && choose_inverses(scratch).empty())
    return open_because("the solver could not decide it");
  // A guess cannot dodge an equation, so an identity is first sought with those alone.
  const bool is_identity = std::ranges::any_of(denial, [](const Term& fact) {
    return fact.is(Op::logical_not) && logic::is_comparison(fact[0]) && fact.has(Op::sum);
  });
  Outcome outcome;
  if (compares_moved_sums(goal)) outcome = S(goal, search, false).prove_by_equation();
  if (is_identity && !outcome.proved())
    outcome = S(goal, search, false).run({&S::regroup, &S::renumber}, search.limited(search.work_left() / 2));
  if (!outcome.proved()) outcome = saturate_in_branches(goal, search);
  return is_decided(outcome)
             ? outcome
             : Outcome{.reason = outcome.reason, .wants_work = search.exhausted() || outcome.wants_work};
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner::sums
