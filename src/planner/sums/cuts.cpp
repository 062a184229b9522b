#include "planner/sums/cuts.hpp"

#include <fmt/core.h>

#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr long largest_cut_modulus = 64;
constexpr size_t most_paired_sums = 4;

std::vector<long> moduli_of(const Terms& formulas) {
  std::vector<long> moduli;
  for (const Term& remainder : logic::collect(formulas, Op::modulo)) {
    const Term& modulus = remainder[1];
    if (modulus.is_constant() && modulus.value() <= largest_cut_modulus)
      add_once(moduli, modulus.value().get_num().get_si());
  }
  return moduli;
}

// The combinations that the goal compares, the differences of its sums, and each alone.
std::vector<Cut> suggested_cuts(const Table& table, const Terms& formulas) {
  Terms totals = mapped(stated_combinations(formulas), &Comparison::total);
  std::reverse(totals.begin(), totals.end());
  Terms stated;
  for (const Column& column : table.columns) {
    if (column.is_stated()) stated.push_back(column.total);
  }
  for (size_t i = 0; i < stated.size() && stated.size() <= most_paired_sums; ++i) {
    for (size_t j = 0; j < i; ++j) totals.push_back(stated[i] - stated[j]);
  }
  append(totals, stated);
  std::vector<Cut> cuts;
  for (const Term& total : totals) {
    logic::Linear parts = logic::Linear::of(total);
    const algebra::Integers weights = mapped(table.columns, [&](const Column& column) {
      auto found = parts.coefficients.extract(total.sort() == Sort::real ? logic::to_real(column.total)
                                                                         : column.total);
      return found ? found.mapped().get_num() : mpz_class(0);
    });
    if (!parts.coefficients.empty()) continue;
    cuts.push_back({weights});
    cuts.push_back({mapped(weights, [](const mpz_class& weight) { return mpz_class(-weight); })});
  }
  return cuts;
}

Column combined(const Table& table, const Cut& cut) {
  return {cut.of(mapped(table.columns, &Column::total)), cut.of(mapped(table.columns, &Column::value))};
}

bool has_nested_sums(const Table& table) {
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    return logic::any_subterm({column.term_at(stand_ins(table.sorts))}, tactics::sums::is_series);
  });
}

Outcome prove_cut(const logic::Goal& goal, const Table& table, const Cut& cut, const Cone::Support& support,
                  const Search& search) {
  Chain chain(goal, search);
  if (!has_nested_sums(table)) {
    drop_hypotheses(
        chain, [](const Term& formula) { return logic::has_fold(formula) && !formula.has(Op::converges); });
  }
  const Term total = combined(table, cut).total;
  if (!total.is_constant()) witness_sums(chain, {total, logic::integer(cut.modulus)}, support.points);
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (cut.weights[i] != 0 && table.columns[i].renumbering)
      chain.apply("fold_rearrange", *table.columns[i].renumbering);
  }
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (cut.weights[i] == 0 || column.renumbering || column.is_stated()) continue;
    const Point name = chain.fresh("total", {column.total.sort()});
    chain.apply("sum_closed_form", Words().witness(name).term(column.total));
  }
  const Ground ground(chain);
  if (!support.needs_products) {
    if (Outcome outcome = ground.prove_linear(); outcome.proved() || !ground.is_nonlinear()) return outcome;
  }
  return ground.prove_nonlinear(tuning::kSideQuery);
}

Terms known_in(const Chain& chain) { return logic::Goal{chain.goal().hypotheses}.denial(); }

bool add_lemma(Chain& chain, const Table& table, const Cut& cut, const Cone::Support& support) {
  const Term holds = logic::logical_not(cut.is_broken_by(combined(table, cut).rest(support.points)));
  const Term lemma = logic::implies(logic::logical_and(support.premises), holds);
  if (is_in(logic::Hypothesis{lemma}, chain.goal().hypotheses)) return false;
  return chain.apply("have", Words().term(lemma), [&](const logic::Goal& goal) {
    return prove_cut(goal, table, cut, support, chain.search());
  });
}

}  // namespace

Cuts::Cuts(Table table, const Terms& formulas, size_t number, bool with_inequalities)
    : table_(std::move(table)), wanted_{with_inequalities, {}, moduli_of(formulas)} {
  if (with_inequalities) {
    wanted_.suggested = suggested_cuts(table_, formulas);
    add_once(wanted_.moduli, 2L);
  }
  const Terms stated = logic::collect(formulas, Op::sum);
  // A model tells the value of a plain term, but of any other only if the goal has a name for it.
  const auto readable = [&](const Term& term) {
    seeds_.push_back(term);
    bool is_plain = true;
    logic::visit({term}, [&](const Term& part) {
      is_plain = is_plain &&
                 (part.is_binder() ? is_in(part, stated) : !logic::is_nonlinear(part) && !part.is(Op::power));
      return !part.is_binder();
    });
    if (is_plain) return term;
    Term name = logic::variable(fmt::format("{}{}.{}", name_stem, number, namings_.size()), term.sort());
    namings_.push_back(logic::equal(name, term));
    return name;
  };
  for (const Column& column : table_.columns) {
    values_.push_back(readable(column.value));
    rests_.push_back(readable(column.rest(table_.points)));
  }
}

// What is known of sums bears on a term only if that has sums in it.
Terms Cuts::premises_in(const Guess& guess) const {
  Terms premises = guess.reasons;
  if (!has_nested_sums(table_)) std::erase_if(premises, logic::has_fold);
  return premises;
}

Cone& Cuts::cone_of(const Table& table, const Terms& premises, const Search& search) {
  return cones_.try_emplace({table.points.size(), premises}, table, premises, search).first->second;
}

void Cuts::add_signs(Chain& chain, const Guess& guess) {
  const Table everywhere = {table_.sorts, table_.columns, {}};
  Terms premises = premises_in(guess);
  std::erase_if(premises, [&](const Term& premise) { return !is_in(premise, known_in(chain)); });
  for (size_t i = 0; i < table_.columns.size() && table_.columns[i].is_stated(); ++i) {
    Cone& cone = cone_of(everywhere, premises, chain.search());
    Cut cut = {algebra::Integers(table_.columns.size())};
    cut.weights[i] = -1;
    if (cone.holds(cut, true)) add_lemma(chain, table_, cut, {{}, table_.points, cone.needs_products()});
  }
}

// A cut that holds at every point and in every case is the more useful.
bool Cuts::add_one(Chain& chain, const Guess& guess) {
  const Terms premises = premises_in(guess);
  Terms known = known_in(chain);
  std::erase_if(known, [&](const Term& fact) { return !is_in(fact, premises); });
  // Terms that were numbered anew seldom fit together at the ends of their ranges.
  const bool has_ends = !table_.points.empty() && table_.columns.back().renumbering;
  if (!has_ends && add_one(chain, guess, {table_.sorts, table_.columns, {}}, values_, known)) return true;
  return (!table_.points.empty() || known.size() < premises.size()) &&
         add_one(chain, guess, table_, rests_, premises);
}

bool Cuts::add_one(Chain& chain, const Guess& guess, const Table& table, const Terms& entries,
                   const Terms& premises) {
  const algebra::Rationals rests =
      mapped(entries, [&](const Term& entry) { return guess.value(entry).value(); });
  Cone& cone = cone_of(table, premises, chain.search());
  const std::optional<Cut> cut = cone.cut_against(rests, wanted_);
  if (!cut) return false;

  const Terms known = known_in(chain);
  const auto is_known = [&](const Term& premise) { return is_in(premise, known); };
  const bool is_general = table.points.empty() && std::ranges::all_of(premises, is_known);
  Cone::Support support = is_general ? Cone::Support{{}, {}, cone.needs_products()} : cone.support(*cut);
  std::erase_if(support.premises, is_known);
  // Each point makes the lemma harder to use, so at first it gets only those that it needs to hold and to
  // bite.
  const Column column = combined(table, *cut);
  const auto is_broken = [&] { return cut->is_broken_by(column.rest(support.points)); };
  if (!table.points.empty() && !add_once(made_, cut->weights)) support.points = table.points;
  for (const Point& point : table.points) {
    const Term there = guess.value(column.term_at(point));
    if (there.is_constant() && !cut->is_broken_by(-there).is_true()) continue;
    if (!guess.value(is_broken()).is_true()) add_once(support.points, point);
  }
  return add_lemma(chain, table, *cut, support);
}

bool add_equation(Chain& chain, const Table& table) {
  const auto size_of = [](const Column& column) { return column.is_stated() ? column.total.size() : 0; };
  algebra::Rationals largest(table.columns.size());
  largest[static_cast<size_t>(std::ranges::max_element(table.columns, {}, size_of) - table.columns.begin())] =
      1;
  Terms premises = known_in(chain);
  std::erase_if(premises, logic::has_fold);
  Cone cone(table, premises, chain.search().limited(chain.search().work_left() / 2));
  const std::optional<Cut> cut = cone.cut_against(largest, {.inequalities = false});
  return cut && add_lemma(chain, table, *cut, {{}, cone.support(*cut).points, false});
}

}  // namespace pagoda::planner::sums
