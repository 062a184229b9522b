#include "planner/sums/survey.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_fillings = 4;

// The parts of `term` that are multiples of sums, a combination for each kind of range. Each has coprime
// coefficients and a positive first one, unless there is a modulus.
void add_combinations(const Term& term, const Term& modulus, std::vector<Comparison>& found) {
  std::map<std::vector<Sort>, logic::Polynomial> groups;
  const logic::Polynomial polynomial = logic::Polynomial::of(term);
  const auto is_sum = [](const Term& factor) { return factor.is(Op::sum); };
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    if (std::ranges::count_if(monomial, is_sum) != 1) continue;
    if (modulus.is_constant() && modulus.value() != 0 &&
        coefficient.get_num() % modulus.value().get_num() == 0) {
      continue;
    }
    groups[logic::bound_sorts(*std::ranges::find_if(monomial, is_sum))].add(monomial, coefficient);
  }
  for (const auto& [sorts, group] : groups) {
    Term total = group.term(term.sort());
    logic::Linear linear = logic::Linear::of(total);
    mpq_class scale = modulus.is_number(0) ? linear.content() : 1;
    if (linear.coefficients.begin()->second < 0) scale = -scale;
    for (auto& [part, coefficient] : linear.coefficients) coefficient /= scale;
    total = linear.term(term.sort());
    add_once(found, {logic::as_integer(total).value_or(total), modulus});
  }
}

Terms moduli_of_sums(const Terms& formulas) {
  Terms moduli;
  for (const Term& remainder : logic::collect(formulas, Op::modulo)) {
    if (remainder[0].has(Op::sum)) add_once(moduli, remainder[1]);
  }
  return moduli;
}

// What the comparisons and the remainders in the goal speak of.
std::vector<Comparison> subjects(const Terms& formulas) {
  std::vector<Comparison> found;
  const auto is_about_sums = [](const Term& t) { return logic::is_comparison(t) && t.has(Op::sum); };
  for (const Term& atom : logic::collect(formulas, is_about_sums)) {
    add_combinations(atom[0], logic::integer(0), found);
    for (const Term& modulus : moduli_of_sums({atom})) {
      logic::Substitution dividends;
      for (const Term& remainder : logic::collect({atom}, Op::modulo)) {
        if (remainder[1] == modulus) dividends.emplace(remainder, remainder[0]);
      }
      if (atom[0].sort() == Sort::integer)
        add_combinations(logic::substitute(atom[0], dividends), modulus, found);
    }
  }
  return found;
}

size_t count_sums(const Comparison& comparison) {
  return tactics::sums::Combination::of(comparison.total).sums.size();
}

// What a universal formula compares each cell of `array` with, as functions of the cell.
void add_cell_values(const Term& quantifier, const logic::Function& array,
                     std::vector<logic::Lambda>& values) {
  const logic::Opened opened = inside(quantifier);
  for (const Term& read : reads_of(opened)) {
    const Terms& cell = read.arguments();
    const auto is_bound = [&](const Term& index) {
      return std::count(opened.variables.begin(), opened.variables.end(), index) == 1;
    };
    if (logic::function_of(read) != array || !std::ranges::all_of(cell, is_bound)) continue;
    for (const Term& atom : logic::collect({opened.body}, logic::is_comparison)) {
      const Term unknown = logic::variable("?cell", read.sort());
      const Term equation = logic::equal(logic::substitute(atom[0], {read}, {unknown}), atom[1]);
      const std::optional<Term> value = logic::solve_for(unknown, equation);
      if (!value) continue;
      Terms others = opened.variables;
      std::erase_if(others, [&](const Term& v) { return is_in(v, cell); });
      const auto is_same = [&](const logic::Lambda& known) { return known(cell) == *value; };
      if (logic::contains_any(*value, others) || std::ranges::any_of(values, is_same)) continue;
      values.push_back({cell, *value});
    }
  }
}

std::vector<logic::Lambda> cell_values(const logic::Function& array, const Terms& formulas) {
  const Terms cell = stand_ins(array.domain);
  if (array.range == Sort::boolean) return {{cell, logic::boolean(true)}, {cell, logic::boolean(false)}};
  std::vector<logic::Lambda> values;
  for (auto formula = formulas.rbegin(); formula != formulas.rend(); ++formula) {
    for (const Op op : {Op::forall, Op::exists}) {
      for (const Term& quantifier : logic::collect({*formula}, op))
        add_cell_values(quantifier, array, values);
    }
  }
  for (const long constant : {1, 0}) {
    const Term value = logic::number(constant, array.range);
    const auto is_same = [&](const logic::Lambda& known) { return known.body == value; };
    if (std::ranges::none_of(values, is_same)) values.push_back({cell, value});
  }
  return values;
}

}  // namespace

Terms stand_ins(const std::vector<Sort>& sorts, const std::string& stem) {
  Terms variables;
  for (const Sort sort : sorts)
    variables.push_back(logic::variable(stem + std::to_string(variables.size()), sort));
  return variables;
}

logic::Opened inside(const Term& fold) { return logic::open(fold, stand_ins(logic::bound_sorts(fold))); }

Terms closed_binders(const Terms& formulas) {
  return logic::collect(formulas, [](const Term& term) { return term.is_binder() && !term.is(Op::path); });
}

Terms atoms_of(const Terms& formulas) {
  return logic::collect(formulas, [](const Term& term) {
    const bool is_atom =
        logic::is_comparison(term) || (term.is(Op::application) && term.sort() == Sort::boolean);
    return is_atom && term.has(Op::application) && !logic::has_quantifier(term);
  });
}

Terms reads_of(const logic::Opened& opened) {
  Terms reads = logic::collect({opened.condition, opened.body}, Op::application);
  std::erase_if(reads, [&](const Term& read) { return !logic::contains_any(read, opened.variables); });
  return reads;
}

bool reads_state(const Term& fold) {
  return logic::any_subterm({fold},
                            [](const Term& term) { return term.is(Op::application) && !term.is_closed(); });
}

std::vector<Comparison> stated_combinations(const Terms& formulas) {
  std::vector<Comparison> found = subjects(formulas);
  std::erase_if(found, [](const Comparison& comparison) { return count_sums(comparison) < 2; });
  return found;
}

std::vector<std::function<Term(const Term&)>> fillings(const Term& total, const Terms& formulas) {
  std::map<logic::Function, std::vector<logic::Lambda>> choices;
  size_t count = 0;
  logic::visit({total}, [&](const Term& term) {
    if (term.is(Op::application) && !term.is_closed() && !choices.contains(logic::function_of(term))) {
      const logic::Function array = logic::function_of(term);
      count = std::max(count, (choices[array] = cell_values(array, formulas)).size());
    }
    return true;
  });
  std::vector<std::function<Term(const Term&)>> result;
  for (size_t i = 0; i < std::min(count, most_fillings); ++i) {
    result.emplace_back([choices, i](Term term) {
      for (const auto& [array, values] : choices)
        term = logic::substitute(term, array, values[i % values.size()]);
      return term;
    });
  }
  return result;
}

}  // namespace pagoda::planner::sums
