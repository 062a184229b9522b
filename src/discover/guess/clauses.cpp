#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "discover/guess/conditions.hpp"

namespace pagoda::discover {
namespace {

// The tests of scalars that their domains suggest.
Texts scalar_tests(const model::Spec& spec) {
  Texts tests;
  for (const model::Variable& variable : spec.variables) {
    if (!variable.indices.empty()) continue;
    const model::Domain& domain = *variable.domain;
    const Texts own = tests_of(spec, domain.type, variable.name);
    tests.insert(tests.end(), own.begin(), own.end() - (own.size() == 2 ? 1 : 0));
    if (!is_numeric(domain.type)) continue;
    const std::string low = domain.low ? text_of(spec, *domain.low) : "0";
    tests.push_back(fmt::format("{} == {}", variable.name, low));
    if (domain.high)
      tests.push_back(fmt::format("{} in {{{}, {}}}", variable.name, low, text_of(spec, *domain.high)));
    if (!domain.low) tests.push_back(variable.name + " > 0");
    if (domain.type.kind == model::Type::Kind::integer) tests.push_back(variable.name + " % 2 == 0");
  }
  if (spec.players && !spec.impartial)
    tests.push_back("turn == " + spec.enumerations[*spec.players].members[0]);
  return tests;
}

struct Literal {
  std::string text;
  std::vector<bool> truth;
};

// Statements about a cell, written `@`, that may hold for all.
Texts cell_tests(const Samples& samples, size_t variable, const CellText& cells) {
  const model::Spec& spec = *samples.spec();
  Texts tests = tests_of(spec, cells.type, "@");
  if (cells.type.kind == model::Type::Kind::enumeration) {
    for (std::string& test : tests) test = replaced(test, "==", "!=");
  }
  Texts limits = merged(parameter_terms(spec), number_terms(samples, 0));
  if (is_numeric(cells.type)) {
    for (const char* test : {"@ >= 0", "@ > 0", "@ <= 1", "@ != 0", "@ <= 0", "@ >= -1"})
      tests.emplace_back(test);
    for (const int64_t numeral : spread(numerals_of(spec), 5)) {
      if (numeral > 1) limits.push_back(std::to_string(numeral));
    }
    for (const std::string& limit : merged(limits, cells.indices)) {
      for (const char* sign : {"<=", ">=", "<"}) tests.push_back(fmt::format("@ {} {}", sign, limit));
    }
  }
  if (cells.type.kind == model::Type::Kind::integer) {
    for (const char* test : {"@ % 2 == 0", "@ % 2 == 1", "@ % 3 == 0", "@ % 3 != 0"})
      tests.emplace_back(test);
    for (const std::string& divisor : parameter_terms(spec))
      tests.push_back(fmt::format("@ % {} == 0", divisor));
    for (const std::string& index : cells.indices) tests.push_back(fmt::format("(@ - {}) % 2 == 0", index));
  }
  if (spec.variables[variable].indices.empty()) return tests;
  // Where the cells of each kind may lie.
  Texts places;
  const std::string diagonal = bracketed(joined(cells.indices, " + "));
  for (const std::string& place : merged(cells.indices, {diagonal})) {
    for (const char* parity : {"0", "1"}) places.push_back(fmt::format("{} % 2 == {}", place, parity));
    for (const std::string& limit : number_terms(samples, 0)) {
      for (const char* sign : {"<", "<=", "==", ">=", ">"})
        places.push_back(fmt::format("{} {} {}", place, sign, limit));
    }
  }
  const Texts kinds = is_numeric(cells.type) ? Texts{"@ != 0"} : tests;
  for (const std::string& kind : spread(kinds, 4)) {
    for (const std::string& place : spread(places, 40)) tests.push_back(fmt::format("{} -> {}", kind, place));
  }
  return tests;
}

// A scalar that points at a cell may track what is in it.
void add_pointer_conditions(const Samples& samples, size_t variable, const CellText& cells,
                            Texts& conditions) {
  const model::Spec& spec = *samples.spec();
  const Texts scalars = spread(number_terms(samples, 0), 4);
  Texts subscripts = cells.indices.size() == 1 ? scalars : Texts{};
  for (size_t i = 0; i + 1 < scalars.size() && cells.indices.size() == 2; ++i)
    subscripts.push_back(scalars[i] + ", " + scalars[i + 1]);
  for (const std::string& subscript : subscripts) {
    const std::string cell = fmt::format("{}[{}]", spec.variables[variable].name, subscript);
    for (const std::string& test : tests_of(spec, cells.type, cell)) conditions.push_back(test);
    const model::Domain& domain = *spec.variables[variable].domain;
    for (const model::ExprPtr& end : {domain.low, domain.high}) {
      if (end) conditions.push_back(fmt::format("{} == {}", cell, text_of(spec, *end)));
    }
  }
}

}  // namespace

Guesses clauses(const Samples& samples, const Mentions& mentions) {
  const Texts atoms = spread(merged(scalar_tests(*samples.spec()), mentions.conditions), 30);
  const std::vector<Probe> probes = Probe::conditions(samples, as_phrases(atoms));
  Guesses guesses;
  std::vector<Literal> literals;
  for (size_t i = 0; i < atoms.size(); ++i) {
    Literal literal{bracketed(atoms[i]), {}};
    for (const size_t point : samples.reached()) {
      if (!probes[i].at(point)) break;
      literal.truth.push_back(probes[i].holds_at(point));
    }
    if (literal.truth.size() < samples.reached().size()) continue;
    Literal opposite{"not " + literal.text, literal.truth};
    opposite.truth.flip();
    const auto held = static_cast<size_t>(std::count(literal.truth.begin(), literal.truth.end(), true));
    if (held == 0 || held == literal.truth.size()) {
      guesses.push_back({Guess::Kind::always, "condition", {held == 0 ? opposite.text : atoms[i]}, 6});
    } else {
      literals.push_back(std::move(literal));
      literals.push_back(std::move(opposite));
    }
  }
  for (size_t i = 0; i < literals.size(); ++i) {
    for (size_t j = (i | 1) + 1; j < literals.size(); ++j) {
      size_t point = 0;
      while (point < literals[i].truth.size() && (literals[i].truth[point] || literals[j].truth[point]))
        ++point;
      if (point < literals[i].truth.size()) continue;
      guesses.push_back({Guess::Kind::always, "either", {literals[i].text + " or " + literals[j].text}, 8});
    }
  }
  return guesses;
}

Guesses cell_conditions(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  Texts conditions;
  for (size_t variable = 0; variable < spec.variables.size(); ++variable) {
    if (!has_cells(spec.variables[variable])) continue;
    const CellText cells = cell_text(spec, variable);
    for (const std::string& test : cell_tests(samples, variable, cells)) {
      conditions.push_back(fmt::format("forall({}: {})", cells.binders, replaced(test, "@", cells.cell)));
    }
    add_pointer_conditions(samples, variable, cells, conditions);
    if (cells.indices.size() != 1 || !is_numeric(cells.type)) continue;
    const CellText other = cell_text(spec, variable, {"j", "k"});
    for (const char* sign : {"!=", "<", "<=", ">", ">="}) {
      conditions.push_back(fmt::format("forall({}, {} where {} < {}: {} {} {})", cells.binders, other.binders,
                                       cells.indices[0], other.indices[0], cells.cell, sign, other.cell));
    }
  }
  const std::vector<Probe> probes = Probe::conditions(samples, as_phrases(conditions));
  const std::vector<size_t> points = spread(samples.reached(), has_endless_array(spec) ? 12 : 150);
  Guesses guesses;
  for (size_t i = 0; i < conditions.size(); ++i) {
    if (probes[i].holds_at_all(points))
      guesses.push_back(
          {Guess::Kind::always, "every_cell", {conditions[i]}, mentions(conditions[i], "0") ? 4 : 5});
  }
  return guesses;
}

}  // namespace pagoda::discover
