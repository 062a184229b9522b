// The general procedure for sums. The solver takes them for any numbers and gives a model; a cut rules it
// out; and so on. When no cut is left, the goal gets further sums to add up, or further points to look at.
#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/cuts.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rows.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr int most_guesses = 48;
constexpr size_t most_new_witnesses = 4;
constexpr size_t most_changes_beside_sums = 2;
constexpr size_t most_changes_alone = 8;

bool is_count(const Term& sum) {
  const Term body = sum.is(Op::sum) ? inside(sum).body : sum;
  return body.is_constant() || (body.is(Op::conditional) && body[1].is_constant() && body[2].is_constant());
}

Terms key_of(const Change& change) { return {change.holds.body, change.low, change.high}; }

class Saturation {
 public:
  enum class Aim {
    identity,  // equations and congruences alone, which a guess cannot dodge
    count,     // any cut, but no widening
    anything,
  };
  Saturation(const logic::Goal& goal, const Search& search, Aim aim, Outlook outlook = {})
      : goal_(goal), chain_(goal, search), aim_(aim), outlook_(std::move(outlook)) {}

  Outcome run() {
    // A lemma on the way replaces the conclusion, so its denial must be a hypothesis.
    const Search& search = chain_.search();
    chain_.apply("cases", Words().term(chain_.goal().conclusion),
                 [&](const logic::Goal& evident) { return search.prove_arithmetic(evident); });
    changes_ = changes_of(chain_.goal().denial());
    seen_changes_ = mapped(changes_, key_of);
    if (!has_folds_ && changes_.empty() && outlook_.maps.empty() && !add_pigeonholes())
      return open_because("the solver could not decide it");
    close_false_cases(chain_);
    prepare();
    take_out_factors(chain_);
    evaluate_folds(chain_);
    peel_products(chain_, chain_.formulas(), false);
    survey();
    for (int made = 0; made < most_guesses && !search.exhausted(); ++made) {
      if (std::optional<Outcome> outcome = refute_a_guess()) return *outcome;
    }
    return out_of_work();
  }

 private:
  using Widening = bool (Saturation::*)(const Guess&);

  void prepare() {
    normalise(chain_);
    chain_.apply("skolemise");
  }

  void survey() {
    subject_ = chain_.formulas();
    subject_.back() = logic::logical_not(subject_.back());
    std::erase_if(subject_, [&](const Term& formula) { return is_in(formula, cuts_) || is_in(formula, change_facts_); });
    tables_.clear();
    for (const Table& table : tables_of(subject_, outlook_)) {
      tables_.emplace_back(table, subject_, tables_.size(), aim_ != Aim::identity);
    }
  }

  // Nothing while there is more to try.
  std::optional<Outcome> refute_a_guess() {
    Terms seeds;
    logic::Goal named = chain_.goal();
    for (const Cuts& cuts : tables_) {
      append(seeds, cuts.seeds());
      for (const Term& naming : cuts.namings()) named.assume(naming);
    }
    Ground ground(Chain(named, chain_.search()), seeds, memory_);
    Outcome outcome = ground.solve_linear(logic::boolean(true));
    memory_ = ground.memory();
    if (outcome.proved()) return conclude(seeds);
    if (!outcome.model) return finish();
    logic::Evaluation evaluate(*outcome.model);
    Terms facts = subject_;
    append(facts, change_facts_);
    const Guess guess = {ground, evaluate, ground.reasons(facts, evaluate)};
    for (Cuts& cuts : tables_) {
      if (!cuts.add_one(chain_, guess)) continue;
      cuts_.push_back(chain_.goal().hypotheses.back().formula);
      return std::nullopt;
    }
    if (ground.is_nonlinear() && add_once(tried_with_products_, chain_.goal())) {
      const Work work = std::max(tuning::kLeastQuery, chain_.search().work_left() / 8);
      if (Outcome exact = Ground(chain_).prove_nonlinear(work); exact.proved()) return exact;
    }
    if (widened_ == 0 && aim_ != Aim::count) {
      if (Outcome small = fails_when_small(goal_, chain_.search()); is_decided(small)) return small;
    }
    if (!widen(guess)) return finish();
    survey();
    return std::nullopt;
  }

  // The instances that a guess rests on are at cells. Quantifiers over plain numbers may need others.
  Outcome finish() const {
    if (!has_folds_ || aim_ != Aim::anything) return open_because("the solver could not decide it");
    Chain chain = chain_;
    relate_powers(chain, 4);
    return chain.conclude(chain.search().limited(chain.search().work_left() / 2).prove_arithmetic(chain.goal()));
  }

  Outcome conclude(const Terms& seeds) const {
    if (Outcome outcome = Ground(chain_, seeds, memory_).prove_linear(); outcome.proved()) return outcome;
    return chain_.conclude(chain_.search().prove_arithmetic(chain_.goal()));
  }

  bool widen(const Guess& guess) {
    using S = Saturation;
    std::vector<Widening> widenings;
    if (aim_ == Aim::identity) widenings = {&S::regroup, &S::renumber};
    if (aim_ == Aim::anything) {
      widenings = {&S::add_changes, &S::regroup,       &S::renumber,    &S::add_witnesses, &S::add_changes,
                   &S::add_maps,    &S::add_witnesses, &S::add_changes, &S::add_changes,   &S::add_witnesses};
    }
    while (widened_ < widenings.size()) {
      if ((this->*widenings[widened_++])(guess)) return true;
    }
    return false;
  }

  bool regroup(const Guess& /*guess*/) {
    const logic::Goal before = chain_.goal();
    flatten_sums(chain_);
    realign_sums(chain_);
    return chain_.goal() != before;
  }

  bool renumber(const Guess& /*guess*/) {
    outlook_.renumbers = true;
    return !renumbered_columns(subject_, outlook_.maps).empty();
  }

  // What is left of a sum, or of the places that a count leaves out, shows in some term.
  bool add_witnesses(const Guess& guess) {
    const logic::Goal before = chain_.goal();
    const size_t most = outlook_.witnesses.size() + most_new_witnesses;
    const auto add = [&](const Column& column, const Table& table) {
      std::vector<Point> points = table.points;
      const auto has_rest = [&] { return !guess.value(column.rest(points)).is_number(0); };
      if (outlook_.witnesses.size() >= most || !has_rest()) return;
      std::erase_if(points, [&](const Point& point) {
        return guess.value(column.term_at(point)).is_number(0);
      });
      outlook_.witnesses.push_back(witness_sums(chain_, {column.total, logic::integer(0)}, points));
    };
    for (const Comparison& comparison : stated_combinations(subject_)) {
      const bool is_scaled = logic::any_subterm({comparison.total}, [](const Term& term) {
        return term.is_closed() && logic::is_nonlinear(term) && term.has(Op::sum);
      });
      const bool has_modulus = !comparison.modulus.is_constant();
      if ((is_scaled || has_modulus || witness_rounds_ > 0) && add_once(compared_, comparison)) outlook_.witnesses.push_back(witness_sums(chain_, comparison));
    }
    for (const Cuts& cuts : tables_) {
      const Table& table = cuts.table();
      for (const Column& column : table.columns) {
        if (!column.is_stated() || !column.total.is(Op::sum)) continue;
        add(column, table);
        const logic::Opened opened = inside(column.total);
        const Term size = logic::fold(Op::sum, opened.variables, range_of(opened), logic::integer(1));
        const auto known = std::ranges::find(table.columns, size, &Column::total);
        if (witness_rounds_ > 0 && is_count(column.total) && known != table.columns.end() && !known->is_stated())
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

  // Those changes that the guess has between two cells that it reads, but at no place that it shows.
  bool add_changes(const Guess& guess) {
    Terms places;
    for (const Term& cell : logic::collect(subject_, Op::application)) {
      for (const Term& index : cell.arguments()) {
        if (index.sort() == Sort::integer) add_once(places, index);
      }
    }
    const auto value = [&](const Term& term) { return guess.value(term); };
    for (const Change& change : changes_of(subject_)) {
      if (add_once(seen_changes_, key_of(change))) changes_.push_back(change);
    }
    size_t room = tables_.empty() ? most_changes_alone : most_changes_beside_sums;
    const size_t before = changes_.size();
    std::erase_if(changes_, [&](const Change& change) {
      if (room == 0 || (widened_ == 1 && change.width > 1)) return false;
      std::map<mpq_class, bool> row;
      for (const Term& place : places) {
        if (value(logic::between(change.low, place, change.high)).is_true())
          row[value(place).value()] = value(change.holds({place})).is_true();
      }
      bool falls = false;
      bool is_shown = false;
      for (auto at = row.begin(); at != row.end() && std::next(at) != row.end(); ++at) {
        if (!at->second || std::next(at)->second) continue;
        falls = true;
        is_shown = is_shown || std::next(at)->first == at->first + 1;
      }
      if (!tables_.empty() && (!falls || is_shown)) return false;
      --room;
      const Point witness = chain_.fresh("change", {Sort::integer});
      outlook_.witnesses.insert(outlook_.witnesses.begin(), witness);
      const Words words = Words().witness(witness).lambda(change.holds).terms({change.low, change.high});
      if (chain_.apply("first_change", words)) change_facts_.push_back(chain_.goal().hypotheses.back().formula);
      return true;
    });
    return changes_.size() < before;
  }

  bool add_maps(const Guess& /*guess*/) { return outlook_.maps.empty() && add_pigeonholes(); }

  // Where there are as many holes as pigeons, it is worth knowing that none is empty.
  bool add_pigeonholes() {
    outlook_.maps = choose_inverses(chain_);
    outlook_.renumbers = outlook_.renumbers || !outlook_.maps.empty();
    for (const Pigeonholes& map : outlook_.maps) {
      const Terms y = stand_ins({Sort::integer});
      const Terms pigeon = {map.pigeon_in(y)};
      const Term is_taken = logic::logical_and({map.is_pigeon(pigeon), logic::equal(map.hole_of(pigeon), y[0])});
      if (map.is_hole(y).is_true()) continue;
      const Term onto = logic::forall(y, logic::implies(map.is_hole(y), is_taken));
      chain_.apply("have", Words().term(onto), [&](const logic::Goal& goal) { return prove_onto(goal, map); });
    }
    return !outlook_.maps.empty();
  }

  Outcome prove_onto(const logic::Goal& goal, const Pigeonholes& map) const {
    const Search search = chain_.search().limited(tuning::kQuery);
    Chain chain(goal, search);
    drop_hypotheses(chain, logic::has_fold);
    chain.apply("skolemise");
    const Outlook outlook = {.renumbers = true, .maps = {map}, .witnesses = {}};
    return chain.conclude(Saturation(chain.goal(), search, Aim::count, outlook).run());
  }

  logic::Goal goal_;
  bool has_folds_ = logic::has_fold(logic::logical_and(goal_.denial()));
  Chain chain_;
  Aim aim_;
  Outlook outlook_;
  Terms cuts_;
  Terms change_facts_;
  Ground::Memory memory_;
  Terms subject_;  // the goal's denial, but for those two
  std::vector<Cuts> tables_;
  std::vector<Terms> seen_changes_;
  std::vector<Change> changes_;
  std::vector<Comparison> compared_;
  std::vector<logic::Goal> tried_with_products_;
  size_t widened_ = 0;
  int witness_rounds_ = 0;
};

}  // namespace

Outcome saturate(const logic::Goal& goal, const Search& search) try {
  const Terms denial = goal.denial();
  const bool is_identity = std::ranges::any_of(denial, [](const Term& fact) {
    return fact.is(Op::logical_not) && logic::is_comparison(fact[0]) && fact.has(Op::sum);
  });
  Outcome outcome;
  if (is_identity) outcome = Saturation(goal, search.limited(search.work_left() / 2), Saturation::Aim::identity).run();
  if (!is_decided(outcome)) outcome = Saturation(goal, search, Saturation::Aim::anything).run();
  return is_decided(outcome) ? outcome : Outcome{.reason = outcome.reason, .wants_work = outcome.wants_work};
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner::sums
