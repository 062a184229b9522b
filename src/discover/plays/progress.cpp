#include "discover/plays/progress.hpp"

#include <unordered_map>

#include "discover/plays/decisions.hpp"
#include "elaborate/build.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_progress_points = 1500;
constexpr int most_refits = 3;
constexpr size_t most_pieces = 6;
constexpr size_t most_progress_cases = 12;
constexpr size_t points_for_a_piece = 60;
constexpr int64_t largest_offset = 8;
constexpr size_t most_linear_forms = 700;
constexpr size_t most_boundaries = 250;

// The values of something at points that have coordinates, of which the first few are subscripts.
struct Chart {
  Terms coordinates;
  size_t subscripts = 0;
  std::vector<Tuple> columns = std::vector<Tuple>(coordinates.size());
  Tuple values = {};
  Marks is_as_at_start = {};

  void add(Tuple place, const Tuple& rest, int64_t value, bool is_unchanged) {
    append(place, rest);
    for (size_t i = 0; i < place.size(); ++i) columns[i].push_back(place[i]);
    values.push_back(value);
    is_as_at_start.push_back(is_unchanged);
  }

  Tuple values_of(const Tuple& factors) const {
    Tuple sum(values.size());
    for (size_t i = 0; i < factors.size(); ++i) {
      if (factors[i] != 0) sum = combined(1, sum, factors[i], columns[i]);
    }
    return sum;
  }
  Term term_of(const Tuple& factors, int64_t constant) const {
    Integers all(factors.begin(), factors.end());
    all.emplace_back(constant);
    Terms terms = coordinates;
    terms.emplace_back(1);
    return combination(all, terms);
  }
};

// Small factors for the coordinates, the fewest and smallest first.
std::vector<Tuple> small_factors(size_t count) {
  const Tuple sizes = {0, 1, -1, 2, -2, 3, -3, 4, -4};
  std::vector<Tuple> all;
  for (Tuple ranks : tuples_up_to(count, count <= 3 ? 12 : count <= 5 ? 7 : 5)) {
    if (std::ranges::any_of(ranks, [&](int64_t rank) { return rank >= std::ssize(sizes); })) continue;
    for (int64_t& rank : ranks) rank = sizes[static_cast<size_t>(rank)];
    if (all.size() < most_linear_forms) all.push_back(ranks);
  }
  return all;
}

// `number == P`, for a polynomial P.
Term polynomial_law(const Term& number, const Chart& chart, size_t degree) {
  const Terms terms = merged({{1}, monomials(chart.coordinates, degree)});
  std::vector<Rationals> rows;
  for (size_t point = 0; point < chart.values.size(); ++point) {
    const std::function<int64_t(const Term&)> value_of = [&](const Term& term) -> int64_t {
      const auto known = std::ranges::find(chart.coordinates, term);
      if (known != chart.coordinates.end())
        return chart.columns[static_cast<size_t>(known - chart.coordinates.begin())][point];
      return term.is(Op::literal) ? 1 : value_of(term.operand(0)) * value_of(term.operand(1));
    };
    spend(static_cast<Work>(terms.size()));
    rows.push_back(mapped(terms, [&](const Term& term) { return mpq_class(value_of(term)); }));
  }
  const auto solution = solve_linear(rows, Rationals(chart.values.begin(), chart.values.end()));
  if (!solution) return {};
  return equal(numeral(model::Number(algebra::common_denominator(*solution))) * number,
               combination(clear_denominators(*solution), terms));
}

class PieceFinder {
 public:
  PieceFinder(const Chart& chart, const model::Type& type)
      : chart_(chart), type_(type), factors_(small_factors(chart.coordinates.size())) {}

  // A value for each case. Null if that takes too many.
  Term fit(const Term& at_start) {
    const Marks all = ~Marks(chart_.values.size());
    Marks open = all;
    const bool is_int = type_.kind == model::Type::Kind::integer;
    while (open.any() && pieces_.size() < most_pieces) open -= add_piece(open, is_int);
    if (at_start) {
      pieces_.push_back(at_start);
      suits_.push_back(chart_.is_as_at_start);
    }
    const std::vector<Decisions::Rule> rules = tests().rules(suits_, all, most_progress_cases);
    Term value;
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
      value = value ? either(rule->condition, pieces_[rule->option], value) : pieces_[rule->option];
    return value;
  }

 private:
  static Term either(const Term& test, const Term& then, const Term& otherwise) {
    if (then.is_truth(true)) return disjunction({test, otherwise});
    return then.is_truth(false) ? conjunction({negation(test), otherwise}) : choice(test, then, otherwise);
  }

  // The linear function that agrees with the most open points.
  Marks add_piece(const Marks& open, bool may_slope) {
    std::vector<size_t> points;
    for (size_t point = open.find_first(); point != Marks::npos; point = open.find_next(point))
      points.push_back(point);
    points = spread(points, points_for_a_piece);
    size_t most = 0;
    std::pair<Tuple, int64_t> best;
    for (const Tuple& factors : factors_) {
      spend(0.05 * static_cast<Work>(points.size()));
      std::unordered_map<int64_t, size_t> counts;
      for (const size_t point : points) {
        int64_t rest = chart_.values[point];
        for (size_t i = 0; i < factors.size(); ++i) rest -= factors[i] * chart_.columns[i][point];
        if (++counts[rest] > most) std::tie(most, best) = std::pair(counts[rest], std::pair(factors, rest));
      }
      if (!may_slope) break;
    }
    const Tuple gaps = combined(1, chart_.values, -1, chart_.values_of(best.first));
    Marks suits(gaps.size());
    for (size_t point = 0; point < gaps.size(); ++point) suits[point] = gaps[point] == best.second;
    pieces_.push_back(may_slope ? chart_.term_of(best.first, best.second) : literal(type_, best.second));
    return suits_.emplace_back(std::move(suits));
  }

  // The coordinates by themselves and in pairs, with their residues, and then each subscript against the
  // others.
  Decisions tests() const {
    Decisions decisions;
    const size_t count = chart_.coordinates.size();
    const auto add = [&](const Tuple& factors, int64_t largest_modulus) {
      const Term form = chart_.term_of(factors, 0);
      const Tuple values = chart_.values_of(factors);
      decisions.add_comparisons(form, values, largest_offset);
      for (int64_t modulus = 2; modulus <= largest_modulus; ++modulus)
        decisions.add_residues(form, values, modulus);
    };
    for (const Tuple& factors : factors_) {
      const auto lead = std::ranges::find_if(factors, [](int64_t factor) { return factor != 0; });
      const bool is_plain = std::ranges::max(factors) == 1 && std::ranges::min(factors) >= -1;
      const auto used = std::ssize(factors) - std::ranges::count(factors, 0);
      const bool is_place = std::all_of(factors.begin() + static_cast<ptrdiff_t>(chart_.subscripts),
                                        factors.end(), std::logical_not());
      if (is_plain && *lead == 1 && used <= 2)
        add(factors, is_place || used == 1 ? 4 : chart_.subscripts == 1 ? 2 : 1);
    }
    std::vector<Tuple> others = small_factors(count - chart_.subscripts);
    others.resize(std::min(others.size(), most_boundaries));
    for (const Tuple& rest : others) {
      for (size_t axis = 0; axis < chart_.subscripts; ++axis) {
        Tuple factors(chart_.subscripts);
        factors[axis] = 1;
        append(factors, rest);
        add(factors, 1);
      }
    }
    return decisions;
  }

  const Chart& chart_;
  const model::Type& type_;
  std::vector<Tuple> factors_;
  Terms pieces_;
  std::vector<Marks> suits_;
};

class Describer {
 public:
  Describer(const Terms& coordinates, const std::vector<Sighting>& sightings)
      : spec_(sightings.front().maze->rules().spec()), coordinates_(coordinates), sightings_(sightings) {}

  Term law_of(size_t index) {
    const model::Variable& one = spec_.variables[index];
    const Term whole = variable(spec_, index);
    if (!has_cells(one)) return law_of_scalar(whole);
    if (is_endless(one) || (!whole && one.domain->type.is_collection())) return {};
    const Cells cells(spec_, index);
    if (!whole) return law_of_cells(cells);
    const Term size = law_of_scalar(size_of(whole));
    if (!whole.is(model::Type::Kind::bag))
      return size ? conjunction(merged({{size, law_of_cells(cells)}})) : Term();
    return conjunction(
        merged({{size, law_of_scalar(cells.over(Fold::sum, cells.cell)), law_of_members(whole)}}));
  }

  Term law_of_number(const Term& term,
                     const std::function<std::optional<int64_t>(const Sighting&)>& read) const {
    Chart chart{coordinates_};
    for (const Sighting& sighting : spread(sightings_, most_progress_points / 10)) {
      const std::optional<int64_t> value = read(sighting);
      if (!value) return {};
      chart.add({}, sighting.coordinates, *value, false);
    }
    for (size_t degree = 1; term.is_number() && degree <= 3; ++degree) {
      if (const Term law = polynomial_law(term, chart, degree)) return law;
    }
    return is(term, PieceFinder(chart, term->type).fit({}));
  }

 private:
  static Term is(const Term& term, const Term& value) {
    if (!value || !term.is_bool()) return equal(term, value);
    return value.is_truth(true) ? term : value.is_truth(false) ? negation(term) : equivalence(term, value);
  }

  Term law_of_scalar(const Term& term) const {
    if (!term) return {};
    return law_of_number(term, [&](const Sighting& one) { return one.maze->value(term, one.state); });
  }

  // As many of the sightings as leave room for their cells.
  std::vector<Sighting> few_sightings() const {
    size_t cells = 0;
    for (const Sighting& one : sightings_) {
      for (const model::Value& value : one.state.cells)
        cells += value.is_collection() ? value.items().size() + 2 : 1;
    }
    return spread(sightings_,
                  std::max<size_t>(8, sightings_.size() * most_progress_points / std::max<size_t>(cells, 1)));
  }

  Term law_of_cells(const Cells& cells) const {
    if (!std::ranges::all_of(cells.indices, &Term::is_int)) return {};
    const Term first = variable(spec_, cells.array) ? Term() : at_start(cells.cell);
    const Term change = cells.cell.is_bool() ? equivalence(cells.cell, first) : cells.cell - first;
    const Term law = law_of_cells(cells, cells.cell, first);
    return law || !change ? law : law_of_cells(cells, change, {});
  }

  // `subject` is read at each cell, and `first` is what it was at the start. Enough cases fit any data, so
  // the law must hold at the other sightings too, and those at which it fails join the data.
  Term law_of_cells(const Cells& cells, const Term& subject, const Term& first) const {
    Chart chart{merged({cells.indices, coordinates_}), cells.indices.size()};
    std::vector<Sighting> fresh = few_sightings();
    for (int round = 0; round < most_refits; ++round) {
      for (const Sighting& one : fresh) {
        const bool has_values = one.maze->rules().for_each_binding(cells.binders, {&one.state}, [&] {
          const auto read = [&](const Term& term) { return one.maze->value(term, one.state); };
          const std::optional<int64_t> value = read(subject);
          const Tuple place =
              mapped(cells.indices, [&](const Term& index) { return read(index).value_or(0); });
          if (value) chart.add(place, one.coordinates, *value, first && read(first) == value);
          return value.has_value();
        });
        if (!has_values) return {};
      }
      const Term cases = chart.values.empty() ? Term() : PieceFinder(chart, subject->type).fit(first);
      if (!cases) return {};
      const Term law = cells.over(Fold::forall, is(subject, cases));
      fresh = spread(sightings_, most_progress_points / 10);
      std::erase_if(fresh, [&](const Sighting& one) { return holds_at(one, law); });
      if (fresh.empty()) return law;
      fresh = spread(fresh, 8);
    }
    return {};
  }

  bool holds_at(const Sighting& one, const Term& law) const {
    for (size_t i = 0; i < coordinates_.size(); ++i) {
      if (coordinates_[i].is(Op::local))
        one.maze->rules().bind({"", coordinates_[i]->index, {}}, one.coordinates[i]);
    }
    return one.maze->value(law, one.state) == 1;
  }

  // What the bag is sure to hold. The prover makes more of that than of how often it holds each value.
  Term law_of_members(const Term& bag) const {
    const model::Binder name{"v", spec_.slot_count, elaborate::whole_domain(elaborate::int_type, {})};
    Chart chart{merged({{local(name)}, coordinates_}), 1};
    if (*bag->type.element != elaborate::int_type) return {};
    for (const Sighting& one : few_sightings()) {
      const model::Value items = one.maze->rules().evaluate(*bag.expr(), {&one.state});
      for (int64_t value = -2; value <= 2 * std::ranges::max(one.coordinates) + 2; ++value)
        chart.add({value}, one.coordinates, is_in(model::Value(value), items.items()) ? 1 : 0, false);
    }
    const Term held = elaborate::make_member(local(name).expr(), elaborate::items_domain(bag.expr()), {});
    const Term condition = chart.values.empty() ? Term() : PieceFinder(chart, elaborate::bool_type).fit({});
    return fold(Fold::forall, {name}, held, condition);
  }

  const model::Spec& spec_;
  const Terms& coordinates_;
  const std::vector<Sighting>& sightings_;
};

}  // namespace

Term law_of_progress(const Terms& coordinates, const std::vector<Sighting>& sightings, const Term& moves) {
  if (sightings.empty()) return {};
  Describer describer(coordinates, sightings);
  Terms laws;
  for (size_t index = 0; index < sightings.front().maze->rules().spec().variables.size(); ++index)
    laws.push_back(describer.law_of(index));
  if (moves) laws.push_back(describer.law_of_number(moves, [](const Sighting& one) { return one.moves; }));
  const Term all = conjunction(merged({laws}));
  return all.is_truth(true) ? Term() : all;
}

}  // namespace pagoda::discover
