// A linear program, or a lattice, proposes weights that set the rests apart from the rows seen so far. The
// solver then shows that they do so for all rows, or gives one more.
#include "planner/sums/cone.hpp"

#include "algebra/linear.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

using algebra::Integers;
using algebra::Rationals;

constexpr long largest_rounded_weight = 12;
constexpr long far_out = 1000;
constexpr size_t spare_rows = 12;
constexpr size_t widest_small_cut = 3;
constexpr Work price_of_small_cut = 0.05;

bool is_apart(const Cut& cut, const std::vector<Rationals>& rows, const Rationals& rests) {
  return cut.of(rests) > 0 &&
         std::ranges::all_of(rows, [&](const Rationals& row) { return cut.of(row) <= 0; });
}

// Most arguments add up a few sums, once or twice each. Floating point only makes the search for those quick.
class SmallCuts {
 public:
  SmallCuts(const std::vector<Rationals>& rows, const Rationals& rests)
      : rows_(rows), rests_(rests), weights_(rests.size()) {
    const auto rough = [](const Rationals& row) {
      return mapped(row, [](const mpq_class& x) { return x.get_d(); });
    };
    rough_rests_ = rough(rests);
    rough_rows_ = mapped(rows, rough);
  }

  std::optional<Cut> first() {
    for (size_t width = 1; width <= widest_small_cut; ++width) {
      if (extend(0, width)) return cut();
    }
    return std::nullopt;
  }

 private:
  bool extend(size_t from, size_t more) {
    if (more == 0) return fits();
    for (size_t column = from; column < weights_.size(); ++column) {
      chosen_.push_back(column);
      for (const int weight : {1, -1, 2, -2}) {
        weights_[column] = weight;
        if (extend(column + 1, more - 1)) return true;
      }
      weights_[column] = 0;
      chosen_.pop_back();
      if (more == 1) spend(4 * price_of_small_cut);
    }
    return false;
  }

  double weigh(const std::vector<double>& row) const {
    double total = 0;
    for (const size_t column : chosen_) total += weights_[column] * row[column];
    return total;
  }

  bool fits() const {
    constexpr double slack = 1e-9;
    if (weigh(rough_rests_) <= 0) return false;
    for (const std::vector<double>& row : rough_rows_) {
      if (weigh(row) > slack) return false;
    }
    return is_apart(cut(), rows_, rests_);
  }

  Cut cut() const {
    return {mapped(weights_, [](int weight) { return mpz_class(weight); })};
  }

  const std::vector<Rationals>& rows_;
  const Rationals& rests_;
  std::vector<std::vector<double>> rough_rows_;
  std::vector<double> rough_rests_;
  std::vector<int> weights_;
  std::vector<size_t> chosen_;
};

// A row far along a ray of the cone leaves weights that are only near the small ones which are wanted.
Cut rounded(const Rationals& exact, const std::vector<Rationals>& rows, const Rationals& rests) {
  mpq_class largest;
  for (const mpq_class& weight : exact) largest = std::max(largest, mpq_class(abs(weight)));
  for (long scale = 1; scale <= largest_rounded_weight; ++scale) {
    Cut cut = {mapped(exact, [&](const mpq_class& weight) {
      return algebra::round_down(weight * scale / largest + mpq_class(1, 2));
    })};
    if (is_apart(cut, rows, rests)) return cut;
  }
  return {algebra::clear_denominators(exact)};
}

bool is_rational(const logic::Model& model) {
  return std::ranges::all_of(model.variables, [](const auto& entry) { return entry.second.is_constant(); });
}

size_t width_of(const Cut& cut) {
  return static_cast<size_t>(
      std::ranges::count_if(cut.weights, [](const mpz_class& weight) { return weight != 0; }));
}

}  // namespace

Term Cut::of(const Terms& entries) const {
  Terms parts = {logic::integer(0)};
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) parts.push_back(logic::integer(weights[i]) * entries[i]);
  }
  return logic::add(parts);
}

mpq_class Cut::of(const Rationals& row) const {
  mpq_class total;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) total += weights[i] * row[i];
  }
  return total;
}

Term Cut::is_broken_by(const Term& weight) const {
  const Term zero = logic::integer(0);
  if (kind == Kind::at_most_zero) return logic::less(zero, weight);
  return logic::not_equal(kind == Kind::zero ? weight : logic::modulo(weight, logic::integer(modulus)), zero);
}

Cone::Cone(const Table& table, const Terms& premises, const Search& search)
    : table_(table), premises_(premises), search_(search), at_(stand_ins(table.sorts, "?at")) {
  terms_ = mapped(table.columns, [&](const Column& column) { return column.term_at(at_); });
  entries_ = stand_ins(mapped(terms_, &Term::sort), name_stem);
  logic::Goal goal;
  for (const Term& premise : premises_) goal.assume(premise);
  for (const Point& point : table.points) goal.assume(tactics::sums::outside(at_, {point}));
  for (size_t i = 0; i < terms_.size(); ++i) goal.assume(logic::equal(entries_[i], terms_[i]));
  ground_.emplace(Chain(goal, search));
}

std::optional<Cut> Cone::cut_against(const Rationals& rests, const Wanted& wanted) {
  if (std::ranges::all_of(rests, [](const mpq_class& rest) { return rest == 0; })) return std::nullopt;
  std::optional<Cut> cut = equation_against(rests);
  for (const Cut& one : wanted.suggested) {
    if (cut || one.of(rests) <= 0 || is_in(one.weights, refused_)) continue;
    if (!multiplies(one) && !is_apart(one, rows_, rests)) continue;
    if (holds(one, true)) return one;
    refused_.push_back(one.weights);
  }
  if (!cut && wanted.inequalities) cut = inequality_against(rests);
  for (const long modulus : wanted.moduli) {
    if (!cut) cut = congruence_against(rests, modulus);
  }
  return cut;
}

std::optional<Rationals> Cone::separate(const Rationals& rests, bool is_equation) const {
  std::vector<algebra::Inequality> inequalities = {{rests, 1}};
  for (const Rationals& row : rows_) {
    inequalities.push_back({mapped(row, [](const mpq_class& entry) { return mpq_class(-entry); }), 0});
    if (is_equation) inequalities.push_back({row, 0});
  }
  const Rationals costs =
      mapped(table_.columns, [](const Column& column) { return mpq_class(column.renumbering ? 3 : 2); });
  return algebra::cheapest_solution(inequalities, costs, far_out * far_out,
                                    search_.for_query(tuning::kQuery));
}

std::optional<Cut> Cone::equation_against(const Rationals& rests) {
  while (has_room()) {
    const std::optional<Rationals> weights = separate(rests, true);
    if (!weights) break;
    Cut cut = {algebra::clear_denominators(*weights), Cut::Kind::zero};
    if (holds(cut, false)) return cut;
  }
  return std::nullopt;
}

std::optional<Cut> Cone::inequality_against(const Rationals& rests) {
  for (bool may_be_small = true; has_room();) {
    const std::optional<Rationals> weights = separate(rests, false);
    if (!weights) break;
    std::optional<Cut> cut = may_be_small ? SmallCuts(rows_, rests).first() : std::nullopt;
    may_be_small = cut.has_value();
    if (!cut) cut = rounded(*weights, rows_, rests);
    if (holds(*cut, false)) return cut;
  }
  return std::nullopt;
}

std::optional<Cut> Cone::congruence_against(const Rationals& rests, long modulus) {
  const auto whole = [&](const Rationals& row) {
    Integers entries;
    for (size_t i = 0; i < row.size(); ++i) {
      const bool counts =
          table_.columns[i].value.sort() == Sort::integer && terms_[i].sort() == Sort::integer;
      entries.push_back(counts ? row[i].get_num() : 0);
    }
    return entries;
  };
  for (size_t tries = 0; tries < spare_rows + entries_.size() && !is_lost_ && !search_.exhausted(); ++tries) {
    algebra::Lattice lattice(rests.size(), modulus);
    for (const Rationals& row : rows_) lattice.insert(whole(row));
    const auto obstruction = lattice.obstruction(whole(rests));
    if (!obstruction) break;
    Cut cut = {obstruction->weights, Cut::Kind::multiple, obstruction->modulus};
    for (mpz_class& weight : cut.weights) weight %= cut.modulus;
    if (holds(cut, true)) return cut;
  }
  return std::nullopt;
}

bool Cone::multiplies(const Cut& cut) const {
  return logic::any_subterm(
      {cut.of(terms_)}, [](const Term& term) { return logic::is_nonlinear(term) && !term.is(Op::modulo); });
}

bool Cone::has_room() const {
  return !is_lost_ && rows_.size() < 3 * entries_.size() + spare_rows && !search_.exhausted();
}

// If not, there is one more row, which breaks it. Without products that row may not be a real one.
bool Cone::holds(const Cut& cut, bool with_products) {
  const Term weight = cut.of(entries_);
  const Term wanted = cut.is_broken_by(weight);
  needs_products_ = false;
  Outcome outcome = ground_->solve_linear(wanted);
  if (outcome.proved()) return true;
  if (with_products && multiplies(cut) && products_given_up_ < 2) {
    Outcome exact = ground_->solve_nonlinear(wanted);
    needs_products_ = exact.proved();
    if (needs_products_) return true;
    if (!exact.model) ++products_given_up_;
    if (exact.model && is_rational(*exact.model)) outcome = std::move(exact);
  } else if (cut.kind == Cut::Kind::at_most_zero && width_of(cut) > widest_small_cut) {
    // Rows that break it by little may creep along a ray for ever.
    Outcome far = ground_->solve_linear(logic::less(logic::integer(far_out), weight));
    if (far.model) outcome = std::move(far);
  }
  is_lost_ = !outcome.model;
  if (is_lost_) return false;
  rows_.push_back(
      mapped(entries_, [&](const Term& entry) { return outcome.model->evaluate(entry).value(); }));
  return false;
}

Cone::Support Cone::support(const Cut& cut) {
  Support support = {premises_, table_.points, needs_products_};
  if (needs_products_) return support;
  const auto avoids = [&](const Point& point) { return tactics::sums::outside(at_, {point}); };
  Terms all = premises_;
  append(all, mapped(table_.points, avoids));
  const Terms needed = ground_->needed(all, cut.is_broken_by(cut.of(entries_)));
  std::erase_if(support.premises, [&](const Term& premise) { return !is_in(premise, needed); });
  std::erase_if(support.points, [&](const Point& point) { return !is_in(avoids(point), needed); });
  return support;
}

}  // namespace pagoda::planner::sums
