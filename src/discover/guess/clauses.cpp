#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

// The tests of scalars that their domains suggest.
Terms scalar_tests(const model::Spec& spec) {
  Terms tests;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const Term x = variable(spec, index);
    const model::Domain& domain = *spec.variables[index].domain;
    const Terms own = tests_of(spec, x);
    const Term low = domain.low ? Term(domain.low) : 0;
    tests.insert(tests.end(), own.begin(), own.end() - (own.size() == 2 ? 1 : 0));
    tests.insert(tests.end(), {equal(x, low), one_of(x, {low, domain.high}), domain.low ? Term() : less(0, x),
                               equal(x % 2, 0)});
  }
  if (const Term turn = turn_term(spec)) tests.push_back(tests_of(spec, turn).front());
  return tests;
}

Terms compared_with(const Term& term, const Terms& limits, std::initializer_list<Relation> relations) {
  Terms tests;
  for (const Term& limit : limits) {
    for (const Relation relation : relations) tests.push_back(related(term, relation, limit));
  }
  return tests;
}

// Statements about a cell that may hold for all.
Terms cell_tests(const Samples& samples, const Cells& cells) {
  const model::Spec& spec = *samples.spec();
  const Term& x = cells.cell;
  const Terms scalars = number_terms(samples, 0);
  Terms kinds = tests_of(spec, x);
  if (!x.is_bool()) std::ranges::transform(kinds, kinds.begin(), negation);
  Terms numerals;
  for (const int64_t value : spread(samples.numerals(), 5)) {
    if (value > 1) numerals.emplace_back(value);
  }
  Terms tests = merged(
      {kinds,
       compared_with(x, {0}, {Relation::at_least, Relation::greater, Relation::unequal, Relation::at_most}),
       {related(x, Relation::at_most, 1), related(x, Relation::at_least, -1)},
       compared_with(x, merged({parameter_terms(spec), scalars, numerals, cells.indices}),
                     {Relation::at_most, Relation::at_least, Relation::less}),
       {equal(x % 2, 0), equal(x % 2, 1)},
       compared_with(x % 3, {0}, {Relation::equal, Relation::unequal})});
  for (const Term& divisor : parameter_terms(spec)) tests.push_back(equal(x % divisor, 0));
  for (const Term& index : cells.indices) tests.push_back(equal((x - index) % 2, 0));
  if (spec.variables[cells.array].indices.empty()) return tests;
  // Where the cells of each kind may lie.
  Terms places;
  for (const Term& place : merged({cells.indices, {chain(Op::add, cells.indices)}})) {
    places = merged({places,
                     {equal(place % 2, 0), equal(place % 2, 1)},
                     compared_with(place, scalars,
                                   {Relation::less, Relation::at_most, Relation::equal, Relation::at_least,
                                    Relation::greater})});
  }
  for (const Term& kind : x.is_number() ? Terms{negation(equal(x, 0))} : spread(kinds, 4)) {
    for (const Term& place : spread(places, 40)) tests.push_back(implication(kind, place));
  }
  return tests;
}

// A scalar that points at a cell may track what is in it.
Terms pointer_conditions(const Samples& samples, const Cells& cells) {
  const model::Domain& domain = *cells.spec->variables[cells.array].domain;
  const Terms scalars = spread(number_terms(samples, 0), 4);
  const ptrdiff_t rank = std::ssize(cells.indices);
  Terms conditions;
  for (auto first = scalars.begin(); rank > 0 && scalars.end() - first >= rank; ++first) {
    const Term cell = cells.at(Terms(first, first + rank));
    conditions = merged(
        {conditions, tests_of(*cells.spec, cell), {equal(cell, domain.low), equal(cell, domain.high)}});
  }
  return conditions;
}

// A row may be sorted, or free of repeats.
Terms order_conditions(const Cells& row) {
  if (row.indices.size() != 1 || !row.cell.is_number()) return {};
  const Cells later(*row.spec, row.array, Cells::Binding::second);
  Terms tests = compared_with(
      row.cell, {later.cell},
      {Relation::unequal, Relation::less, Relation::at_most, Relation::greater, Relation::at_least});
  for (Term& test : tests)
    test = row.over_pairs(later, Fold::forall, test, less(row.indices[0], later.indices[0]));
  return tests;
}

}  // namespace

Guesses clauses(const Samples& samples, const Subterms& subterms) {
  const std::vector<size_t>& reached = samples.reached();
  Guesses guesses;
  std::vector<std::pair<Term, std::vector<bool>>> literals;
  for (const Term& atom : spread(merged({scalar_tests(*samples.spec()), subterms.conditions}), 30)) {
    std::vector<bool> truths;
    for (const size_t point : reached) {
      const std::optional<model::Number> value = samples.value(atom, point);
      if (!value) break;
      truths.push_back(*value != 0);
    }
    if (truths.size() < reached.size()) continue;
    if (const auto held = std::count(truths.begin(), truths.end(), true);
        held == 0 || held == std::ssize(truths)) {
      guesses.push_back({Guess::Kind::condition, held == 0 ? negation(atom) : atom, 6});
      continue;
    }
    literals.emplace_back(atom, truths);
    truths.flip();
    literals.emplace_back(negation(atom), truths);
  }
  for (size_t i = 0; i < literals.size(); ++i) {
    for (size_t j = (i | 1) + 1; j < literals.size(); ++j) {
      const auto& [one, truths] = literals[i];
      if (std::equal(truths.begin(), truths.end(), literals[j].second.begin(), std::logical_or<>()))
        guesses.push_back({Guess::Kind::either, disjunction({one, literals[j].first}), 8});
    }
  }
  return guesses;
}

Guesses cell_conditions(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  const std::vector<size_t> points = spread(samples.reached(), has_endless_array(spec) ? 12 : 150);
  Guesses guesses;
  for (size_t array = 0; array < spec.variables.size(); ++array) {
    if (!has_cells(spec.variables[array])) continue;
    const Cells cells(spec, array);
    Terms tests = cell_tests(samples, cells);
    for (Term& test : tests) test = cells.over(Fold::forall, test);
    for (const Term& condition :
         merged({tests, pointer_conditions(samples, cells), order_conditions(cells)})) {
      const bool has_zero = condition.contains([](const Term& part) { return part == 0; });
      if (samples.holds_at_all(condition, points))
        guesses.push_back({Guess::Kind::every_cell, condition, has_zero ? 4 : 5});
    }
  }
  return guesses;
}

}  // namespace pagoda::discover
