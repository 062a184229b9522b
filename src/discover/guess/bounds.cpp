#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "discover/guess/conditions.hpp"

namespace pagoda::discover {
namespace {

// A term, or a small combination of two, with its value at each point reached.
struct Column {
  Integers coefficients;
  Texts terms;
  Row values;
  bool is_integer = true;
  int cost = 0;

  std::string text() const { return combination(coefficients, terms); }
  std::string compared(std::string_view sign, const mpz_class& constant) const {
    Integers all = coefficients;
    Texts names = terms;
    all.emplace_back(-constant);
    names.emplace_back();
    return comparison(all, names, sign);
  }
};

std::vector<Column> columns_of(Quantities& quantities, const Texts& terms) {
  std::vector<Column> columns;
  std::set<Row> seen;
  for (const auto& block : quantities.basis_of(terms).blocks) {
    const Channel& channel = quantities.channel(block.first);
    Column column{{1}, {channel.term}, {}, channel.is_integer, mentions(channel.term, "in") ? 2 : 0};
    for (const size_t point : quantities.samples().reached())
      column.values.push_back(channel.probe.at(point).value_or(0));
    const bool rational = std::all_of(column.values.begin(), column.values.end(),
                                      [](const model::Number& x) { return x.is_rational(); });
    if (rational && !column.values.empty() && (seen.insert(column.values).second || column.cost == 0))
      columns.push_back(std::move(column));
  }
  return columns;
}

Column combined(const Column& a, int64_t factor, const Column& b) {
  Column sum{{1, factor},
             {a.terms[0], b.terms[0]},
             a.values,
             a.is_integer && b.is_integer,
             a.cost + b.cost + 1 + static_cast<int>(std::abs(factor))};
  for (size_t i = 0; i < sum.values.size(); ++i) sum.values[i] = sum.values[i] + b.values[i] * factor;
  return sum;
}

class ColumnFacts {
 public:
  ColumnFacts(const Samples& samples, Guesses& guesses)
      : samples_(samples),
        numerals_(numerals_of(*samples.spec())),
        has_parameters_(!samples.spec()->parameters.empty()),
        guesses_(guesses) {}

  void add_bounds(const Column& column) {
    const auto [least, most] = std::minmax_element(column.values.begin(), column.values.end());
    add_bound(column, 1, *most);
    add_bound(column, -1, -*least);
  }

  void add_residues(const Column& column) {
    if (!column.is_integer) return;
    std::set<int64_t> values;
    for (const model::Number& value : column.values) {
      if (value.is_small()) values.insert(value.small());
    }
    const bool single = column.terms.size() == 1;
    if (single && values.size() <= 4 && values.size() > 1) {
      add("values", membership(column.text(), {values.begin(), values.end()}), column.cost + 4);
    }
    std::map<int64_t, size_t> classes{{1, 1}};  // how many each modulus leaves
    for (int64_t modulus = 2; modulus <= (single ? 16 : 5) && values.size() > 2; ++modulus) {
      std::set<int64_t> residues;
      for (const int64_t value : values) residues.insert((value % modulus + modulus) % modulus);
      const auto implies = [&](const auto& known) {
        return modulus % known.first == 0 &&
               known.second * static_cast<size_t>(modulus / known.first) == residues.size();
      };
      const bool is_new = std::none_of(classes.begin(), classes.end(), implies);
      classes[modulus] = residues.size();
      if (!is_new || values.size() < (residues.size() == 1 ? 3 : 3 * residues.size())) continue;
      add("residues", residue_text(column, modulus, residues),
          column.cost + 5 + static_cast<int>(modulus / 4));
    }
  }

 private:
  void add(const std::string& name, const std::string& text, int cost) {
    guesses_.push_back({Guess::Kind::always, name, {text}, cost});
  }

  static std::string residue_text(const Column& column, int64_t modulus, const std::set<int64_t>& residues) {
    const std::string term = fmt::format("{} % {}", bracketed(column.text()), modulus);
    for (int64_t missing = 0; modulus > 2 && residues.size() + 1 == static_cast<size_t>(modulus); ++missing) {
      if (!residues.contains(missing)) return fmt::format("{} != {}", term, missing);
    }
    return membership(term, {residues.begin(), residues.end()});
  }

  // A bound that only the smallest instances come near says nothing of the others.
  bool is_met_widely(const Column& column, const model::Number& value) const {
    std::set<size_t> meeting;
    for (size_t i = 0; i < column.values.size(); ++i) {
      if (column.values[i] == value) meeting.insert(samples_.point(samples_.reached()[i]).world);
    }
    const auto played = std::count_if(samples_.worlds().begin(), samples_.worlds().end(),
                                      [](const World& world) { return world.played; });
    return 2 * std::ssize(meeting) >= played;
  }

  // side * column is at most `extreme` in the samples. The true bound is small, or near a numeral of the
  // spec.
  void add_bound(const Column& column, int side, const model::Number& extreme) {
    const auto emit = [&](int64_t bound, bool strict, int cost) {
      const char* sign = side > 0 ? (strict ? "<" : "<=") : (strict ? ">" : ">=");
      add("bound", column.compared(sign, side * bound), column.cost + cost);
      guesses_.back().is_loose = column.is_integer && extreme < bound - (strict ? 1 : 0);
    };
    const bool is_simple =
        column.terms.size() == 1 || (column.cost <= 2 && column.terms[1].find('*') == std::string::npos);
    if (!is_simple && !is_met_widely(column, extreme * side)) return;
    if (extreme < 0 && (!column.is_integer || extreme < -1)) emit(0, true, 3);
    if (extreme < 0) emit(0, false, 2);
    const model::Number ceiling = -floor(-extreme);
    if (!ceiling.is_small()) return;
    const int64_t tight = ceiling.small();
    const auto near = [&](int64_t numeral) { return std::abs(std::abs(tight) - numeral) <= 1; };
    if (std::abs(tight) <= 2 || std::any_of(numerals_.begin(), numerals_.end(), near)) {
      emit(tight, false, tight == 0 ? 1 : std::abs(tight) <= 2 ? 3 : 5);
    } else if (!has_parameters_ && std::abs(tight) <= 30 &&
               std::count(column.values.begin(), column.values.end(), extreme * side) > 5) {
      emit(tight, false, 8);
    }
    if (column.terms.size() > 1) return;
    // Walks seldom get as far as a distant threshold, which a last move may overshoot.
    auto numeral = std::upper_bound(numerals_.begin(), numerals_.end(), tight);
    for (int count = 0; count < 2 && numeral != numerals_.end(); ++count, ++numeral) {
      for (const int64_t overshoot : {0, 1, 2, 4, 9})
        emit(*numeral + overshoot, false, 6 + std::min<int>(static_cast<int>(overshoot), 3));
    }
  }

  const Samples& samples_;
  std::vector<int64_t> numerals_;
  bool has_parameters_;
  Guesses& guesses_;
};

// The equations with small coefficients that the terms, the parameters' products and 1 satisfy at the points.
std::vector<std::pair<Integers, Texts>> equations_at(Quantities& quantities, const Texts& terms,
                                                     const std::vector<size_t>& points) {
  const Texts parameters = parameter_terms(*quantities.samples().spec());
  const Basis basis = quantities.basis_of(
      merged(merged(terms, monomials(parameters, parameters.size() <= 2 ? 2 : 1)), {"1"}));
  Subspace span;
  for (const size_t point : spread(points, 250)) {
    const std::optional<Row> row = quantities.values(basis, point);
    if (row && span.rank() < basis.width()) span.insert(rational_part(*row));
  }
  Texts names;
  for (const auto& block : basis.blocks) names.push_back(quantities.channel(block.first).term);
  const size_t state_terms = quantities.basis_of(terms).width();
  names.back().clear();
  std::vector<std::pair<Integers, Texts>> equations;
  for (const Integers& coefficients : span.lattice(basis.width()).kernel()) {
    const auto is_used = [](const mpz_class& coefficient) { return coefficient != 0; };
    const bool reads_state = std::any_of(
        coefficients.begin(), coefficients.begin() + static_cast<std::ptrdiff_t>(state_terms), is_used);
    if (reads_state && std::count_if(coefficients.begin(), coefficients.end(), is_used) <= 8)
      equations.emplace_back(coefficients, names);
  }
  return equations;
}

// A factor for each class of the parameters' residues but one.
Texts residue_factors(const Texts& parameters, int modulus) {
  Texts factors = {""};
  for (const std::string& parameter : parameters) {
    for (size_t i = 0, end = factors.size(); i < end; ++i) {
      for (int residue = 1; residue < modulus; ++residue) {
        const std::string test = modulus == 2
                                     ? fmt::format("({} % 2)", parameter)
                                     : fmt::format("int({} % {} == {})", parameter, modulus, residue);
        factors.push_back(factors[i].empty() ? test : factors[i] + " * " + test);
      }
    }
  }
  return factors;
}

}  // namespace

Guesses bounds_and_residues(Quantities& quantities, const Texts& terms) {
  const model::Spec& spec = *quantities.samples().spec();
  Guesses guesses;
  ColumnFacts facts(quantities.samples(), guesses);
  const std::vector<Column> columns = columns_of(quantities, terms);
  const std::vector<Column> parameters =
      columns_of(quantities, monomials(parameter_terms(spec), spec.parameters.size() <= 2 ? 2 : 1));
  for (size_t i = 0; i < columns.size(); ++i) {
    quantities.samples().deadline().enforce();
    facts.add_bounds(columns[i]);
    facts.add_residues(columns[i]);
    for (const Column& parameter : parameters) {
      const Column excess = combined(columns[i], -1, parameter);
      facts.add_bounds(excess);
      facts.add_residues(excess);
    }
    for (size_t j = i + 1; j < std::min<size_t>(columns.size(), 10); ++j) {
      for (const int64_t factor : {-1, 1}) {
        const Column pair = combined(columns[i], factor, columns[j]);
        facts.add_bounds(pair);
        facts.add_residues(pair);
        for (size_t k = 0; k < parameters.size() && columns.size() <= 5; ++k) {
          Column third = combined(pair, -1, parameters[k]);
          third.coefficients = {1, factor, -1};
          third.terms = {pair.terms[0], pair.terms[1], parameters[k].terms[0]};
          facts.add_bounds(third);
        }
      }
      if (columns.size() > 4) continue;
      facts.add_bounds(combined(columns[i], -2, columns[j]));
      facts.add_bounds(combined(columns[j], -2, columns[i]));
    }
  }
  for (const auto& [coefficients, names] : equations_at(quantities, terms, quantities.samples().reached())) {
    guesses.push_back({Guess::Kind::always, "equation", {comparison(coefficients, names, "==")}, 4});
  }
  return guesses;
}

Guesses ending_conditions(Quantities& quantities, const Texts& terms) {
  const Samples& samples = quantities.samples();
  Guesses guesses;
  if (samples.ends().size() < 3) return guesses;
  Texts equations;
  for (const auto& [coefficients, names] : equations_at(quantities, terms, samples.ends())) {
    equations.push_back(comparison(coefficients, names, "=="));
  }
  const std::vector<Probe> probes = Probe::conditions(samples, as_phrases(equations));
  for (size_t i = 0; i < equations.size(); ++i) {
    const auto holds = [&](const Edge& edge) { return probes[i].holds_at(edge.from); };
    if (!probes[i].holds_at_all(samples.ends()) ||
        std::any_of(samples.moves().begin(), samples.moves().end(), holds))
      continue;
    guesses.push_back({Guess::Kind::always, "ending", {"stuck <-> " + equations[i]}, 6});
  }
  return guesses;
}

std::optional<std::string> starting_value(Quantities& quantities, const Phrase& quantity) {
  const Samples& samples = quantities.samples();
  const Probe probe = Probe::numbers(samples, {quantity}).front();
  std::vector<size_t> starts;
  Rationals values;
  for (const World& world : samples.worlds()) {
    for (const size_t start : spread(world.starts, 4)) {
      if (!probe.at(start) || !probe.at(start)->is_rational()) return std::nullopt;
      starts.push_back(start);
      values.push_back(probe.at(start)->rational());
    }
  }
  const Texts parameters = parameter_terms(*samples.spec());
  for (const auto& [modulus, degree] :
       {std::pair{1, 3}, {2, 0}, {3, 0}, {2, 2}, {4, 0}, {3, 2}, {4, 2}, {6, 1}}) {
    if (modulus > 1 && parameters.size() > (modulus > 3 ? 2 : 3)) continue;
    Texts terms;
    for (const std::string& factor : residue_factors(modulus > 1 ? parameters : Texts{}, modulus)) {
      terms.push_back(factor.empty() ? "1" : factor);
      for (const std::string& power :
           degree > 0 ? monomials(parameters, static_cast<size_t>(degree)) : Texts{}) {
        terms.push_back(factor.empty() ? power : power + " * " + factor);
      }
    }
    if (terms.size() > 60) continue;
    const std::vector<Probe> columns = Probe::numbers(samples, as_phrases(terms));
    std::vector<Rationals> rows(starts.size());
    for (size_t i = 0; i < starts.size(); ++i) {
      for (const Probe& column : columns)
        rows[i].push_back(rational_part({column.at(starts[i]).value_or(0)})[0]);
    }
    std::optional<Rationals> solution = solve_linear(rows, values);
    if (!solution) continue;
    const auto used = static_cast<size_t>(
        std::count_if(solution->begin(), solution->end(), [](const mpq_class& x) { return x != 0; }));
    if (used > 1 && 3 * used > 2 * samples.worlds().size()) continue;
    solution->emplace_back(1);
    Integers whole = clear_denominators(*solution);
    const std::string left =
        whole.back() == 1 ? quantity.text : combination({whole.back()}, {bracketed(quantity.text)});
    whole.pop_back();
    terms.front().clear();
    return fmt::format("{} == {}", left, combination(whole, terms));
  }
  return std::nullopt;
}

}  // namespace pagoda::discover
