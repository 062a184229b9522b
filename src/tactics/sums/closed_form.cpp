// Sums one variable at a time. Its range is cut wherever a comparison changes, and into blocks of one period
// of the residues, until polynomials times powers are left, whose partial sums follow by induction.
#include "tactics/sums/closed_form.hpp"

#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

using logic::Polynomial;

namespace {

constexpr size_t most_steps = 20000;
constexpr size_t most_depth = 200;
constexpr long longest_period = 120;

// The values of one variable that are at least each of `lows` and at most each of `highs`, if `guard` holds.
struct Range {
  Terms lows;
  Terms highs;
  Term guard = logic::boolean(true);

  Range where(const Term& condition) const { return {lows, highs, logic::logical_and({guard, condition})}; }
  Range from(const Term& low) const { return {tightened(lows, low, 1), highs, guard}; }
  Range up_to(const Term& high) const { return {lows, tightened(highs, high, -1), guard}; }

  Term holds(const Term& value) const {
    Terms parts = {guard};
    for (const Term& low : lows) parts.push_back(logic::less_equal(low, value));
    for (const Term& high : highs) parts.push_back(logic::less_equal(value, high));
    return logic::logical_and(parts);
  }

  Term is_inhabited() const {
    Terms parts = {guard};
    for (const Term& low : lows) parts.push_back(Range{{}, highs}.holds(low));
    return logic::logical_and(parts);
  }

 private:
  static Terms tightened(Terms bounds, const Term& bound, int direction) {
    for (Term& known : bounds) {
      const Term gain = bound - known;
      if (!gain.is_constant()) continue;
      if (sgn(gain.value()) == direction) known = bound;
      return bounds;
    }
    bounds.push_back(bound);
    return bounds;
  }
};

// That `bounds[chosen]` is the first of the greatest, or with direction -1 of the least.
Term is_tightest(const Terms& bounds, size_t chosen, int direction) {
  Terms parts;
  for (size_t i = 0; i < bounds.size(); ++i) {
    const Term lead = logic::integer(direction) * (bounds[chosen] - bounds[i]);
    parts.push_back(logic::less_equal(logic::integer(i < chosen ? 1 : 0), lead));
  }
  return logic::logical_and(parts);
}

Term first_subterm(const Term& term, const std::function<bool(const Term&)>& wanted) {
  Term found;
  logic::visit({term}, [&](const Term& part) {
    if (!found && !part.is_binder() && wanted(part)) found = part;
    return !found && !part.is_binder();
  });
  return found;
}

bool divides_by_constant(const Term& term) {
  return (term.is(Op::modulo) || term.is(Op::floor_divide)) && term[1].is_constant() && term[1].value() != 0;
}

// Adds up terms over one variable.
class Summation {
 public:
  Summation(Term variable, size_t& steps) : y_(std::move(variable)), steps_(steps) {}

  void add(const Term& term, const Range& range, size_t depth = 0) {
    require(++steps_ < most_steps && depth < most_depth, "the closed form has too many cases");
    if (term.is_number(0) || range.is_inhabited().is_false()) return;
    const Term choice = first_subterm(term, [&](const Term& t) { return is_outer_choice(t); });
    const Term atom = first_subterm(term, [&](const Term& t) { return is_comparison(t); });
    if ((atom || choice) && term.is(Op::add)) return add_each(term.arguments(), range, depth + 1);
    if (atom && choice != term) return split_on_comparison(term, atom, range, depth + 1);
    if (choice) return split_on_guard(term, choice[0], range, depth + 1);
    for (const Range& interval : intervals(range)) add_over_interval(term, interval, depth + 1);
  }

  const Pieces& pieces() const { return pieces_; }
  Term premise() const { return logic::logical_and(premises_); }

 private:
  bool reads_y(const Term& term) const { return logic::contains(term, y_); }
  Term at(const Term& term, const Term& value) const { return logic::substitute(term, {y_}, {value}); }

  bool is_outer_choice(const Term& term) const {
    return term.is(Op::conditional) && !reads_y(term[0]) && reads_y(term);
  }
  bool is_comparison(const Term& term) const {
    return (term.is(Op::less_equal) || term.is(Op::equal)) && affine_in(y_, term[0]);
  }
  bool is_periodic(const Term& term) const {
    if (!divides_by_constant(term) || !reads_y(term)) return false;
    const std::vector<Polynomial> coefficients = Polynomial::of(term[0]).coefficients_in(y_);
    return std::ranges::none_of(coefficients,
                                [&](const Polynomial& c) { return reads_y(c.term(Sort::integer)); });
  }
  static Term deciding(const Term& term, const Term& condition, bool value) {
    return logic::substitute(term, {condition}, {logic::boolean(value)});
  }

  void add_each(const Terms& terms, const Range& range, size_t depth) {
    for (const Term& term : terms) add(term, range, depth);
  }

  void split_on_guard(const Term& term, const Term& condition, const Range& range, size_t depth) {
    add(deciding(term, condition, true), range.where(condition), depth);
    add(deciding(term, condition, false), range.where(logic::logical_not(condition)), depth);
  }

  // The atom is slope * y + offset <= 0, or == 0.
  void split_on_comparison(const Term& term, const Term& atom, const Range& range, size_t depth) {
    const Affine form = *affine_in(y_, atom[0] - atom[1]);
    const bool rises = form.slope > 0;
    const Term size = logic::integer(abs(form.slope));
    const Term otherwise = deciding(term, atom, false);
    if (atom.is(Op::equal)) {
      const Term point = logic::floor_divide(rises ? -form.offset : form.offset, size);
      emit(logic::logical_and({range.holds(point), at(atom, point)}), at(term, point) - at(otherwise, point));
      return add(otherwise, range, depth);
    }
    const Term one = logic::integer(1);
    const Term edge = logic::floor_divide(-form.offset, size);  // the atom is y <= edge, or -y <= edge
    add(deciding(term, atom, true), rises ? range.up_to(edge) : range.from(-edge), depth);
    add(otherwise, rises ? range.from(edge + one) : range.up_to(-edge - one), depth);
  }

  // Ranges with at most one bound on each side, of which just one has a guard that holds.
  static std::vector<Range> intervals(const Range& range) {
    std::vector<Range> result;
    for (size_t i = 0; i < std::max<size_t>(range.lows.size(), 1); ++i) {
      for (size_t j = 0; j < std::max<size_t>(range.highs.size(), 1); ++j) {
        Range one = {{}, {}, range.guard};
        if (!range.lows.empty()) one = one.from(range.lows[i]).where(is_tightest(range.lows, i, 1));
        if (!range.highs.empty()) one = one.up_to(range.highs[j]).where(is_tightest(range.highs, j, -1));
        if (!one.is_inhabited().is_false()) result.push_back(one);
      }
    }
    return result;
  }

  void add_over_interval(const Term& term, const Range& range, size_t depth) {
    mpz_class period = 0;
    logic::visit({term}, [&](const Term& t) {
      if (!t.is_binder() && is_periodic(t)) period = lcm(period == 0 ? 1 : period, t[1].value().get_num());
      return !t.is_binder();
    });
    require(period <= longest_period, "the period is too long");
    if (period != 0) return add_by_blocks(term, period.get_si(), range, depth);
    for (const Progression& progression : progressions_of(y_, term)) add_progression(progression, range);
  }

  // The terms below t are those of the blocks below t // period, and the first t % period of that block.
  void add_by_blocks(const Term& term, long period, const Range& range, size_t depth) {
    const Term size = logic::integer(period);
    const Term one = logic::integer(1);
    const Term guard = range.is_inhabited();
    Terms block;
    block.reserve(static_cast<size_t>(period));
    for (long residue = 0; residue < period; ++residue) {
      block.push_back(at(term, size * y_ + logic::integer(residue)));
    }
    const auto part_below = [&](const Term& end, long sign) {
      Term index = logic::floor_divide(end, size);
      long residue = 0;
      for (const Term& member : block) {
        const Term is_below = logic::less(logic::integer(residue++), logic::modulo(end, size));
        if (residue == period) break;
        emit(logic::logical_and({guard, is_below}), logic::integer(sign) * at(member, index));
      }
      return index;
    };
    Range blocks = {{}, {}, guard};
    if (!range.lows.empty()) blocks = blocks.from(part_below(range.lows.front(), -1));
    if (!range.highs.empty()) blocks = blocks.up_to(part_below(range.highs.front() + one, 1) - one);
    add(logic::expand(logic::add(block)), blocks, depth);
  }

  void add_progression(const Progression& progression, const Range& range) {
    const Range inhabited = range.where(range.is_inhabited());
    for (const Term& power : progression.powers) demand(inhabited, steps_evenly(power, range));
    const Term is_flat = logic::equal(progression.ratio, logic::real(1));
    add_partial_sums(progression, logic::real(1), inhabited.where(is_flat));
    add_partial_sums(progression, progression.ratio, inhabited.where(logic::logical_not(is_flat)));
  }

  // b^(e + 1) is b * b^e unless b is 0, or an int has a negative exponent.
  Term steps_evenly(const Term& power, const Range& range) const {
    Terms parts = {logic::not_equal(power[0], logic::integer(0))};
    if (power.sort() == Sort::integer) {
      const Terms& least = affine_in(y_, power[1])->slope > 0 ? range.lows : range.highs;
      parts.push_back(least.empty() ? logic::boolean(false)
                                    : logic::less_equal(logic::integer(0), at(power[1], least.front())));
    }
    return logic::logical_and(parts);
  }

  // With F(y) = q(y) * powers(y) the sum is F(high + 1) - F(low). At an open end F tends to 0 if the powers
  // shrink that way, and then the sum converges absolutely.
  void add_partial_sums(const Progression& progression, const Term& ratio, const Range& range) {
    if (range.guard.is_false()) return;
    const Term one = logic::integer(1);
    // The ratio is the constant 1, or is not equal to 1.
    const auto inverse =
        ratio.is_number(1) ? std::nullopt : std::optional(Polynomial::of(logic::divide(one, ratio - one)));
    const auto q = algebra::antidifference(progression.coefficients, Polynomial::of(ratio), inverse);
    const auto powers_at = [&](const Term& value) {
      Polynomial product(1);
      for (const Term& power : progression.powers) product = product * Polynomial::of(at(power, value));
      return product;
    };
    Terms shrinks;
    Polynomial total;
    if (range.highs.empty()) {
      shrinks.push_back(logic::less(logic::absolute(ratio), one));
    } else {
      const Term& high = range.highs.front();
      total = Polynomial::of(ratio) * powers_at(high) * algebra::evaluate(q, Polynomial::of(high + one));
    }
    if (range.lows.empty()) {
      shrinks.push_back(logic::less(one, logic::absolute(ratio)));
    } else {
      total =
          total - powers_at(range.lows.front()) * algebra::evaluate(q, Polynomial::of(range.lows.front()));
    }
    const Terms vanishes = mapped(progression.coefficients, [](const Polynomial& coefficient) {
      return logic::equal(coefficient.term(Sort::real), logic::real(0));
    });
    demand(range, logic::logical_or({logic::logical_and(shrinks), logic::logical_and(vanishes)}));
    emit(range.guard, total);
  }

  void demand(const Range& range, const Term& condition) {
    premises_.push_back(logic::implies(range.guard, condition));
  }
  void emit(const Term& guard, const Term& value) { emit(guard, Polynomial::of(value)); }
  void emit(const Term& guard, const Polynomial& value) {
    if (guard.is_false()) return;
    Polynomial& piece = pieces_[guard];
    piece = piece + value;
    if (piece.is_zero()) pieces_.erase(guard);
  }

  Term y_;
  size_t& steps_;
  Pieces pieces_;
  Terms premises_;
};

// At least the absolute value of `term`, with the same powers and comparisons in it.
Term majorant(const Term& term) {
  Terms parts = term.arguments();
  if (term.is(Op::add) || term.is(Op::multiply) || term.is(Op::to_real)) {
    std::transform(parts.begin(), parts.end(), parts.begin(), majorant);
  } else if (term.is(Op::conditional)) {
    std::transform(parts.begin() + 1, parts.end(), parts.begin() + 1, majorant);
  } else if (term.is(Op::power)) {
    parts[0] = logic::absolute(parts[0]);
  } else {
    return logic::absolute(term);
  }
  return logic::rebuild(term, parts);
}

// The iterated sum, last variable first.
ClosedForm iterated(Terms variables, const Term& condition, const Term& body, size_t& steps) {
  Terms terms = {logic::conditional(condition, body, logic::number(0, body.sort()))};
  ClosedForm result = {{}, logic::boolean(true)};
  while (!variables.empty()) {
    require(variables.back().sort() == Sort::integer, "a closed form needs int variables");
    Summation summation(variables.back(), steps);
    for (const Term& term : terms) summation.add(term, {});
    variables.pop_back();
    const Term premise =
        variables.empty() ? summation.premise() : logic::forall(variables, summation.premise());
    result = {summation.pieces(), logic::logical_and({result.premise, premise})};
    terms.clear();
    for (const auto& [guard, value] : result.value) {
      terms.push_back(logic::conditional(guard, value.term(Sort::real), logic::real(0)));
    }
  }
  return result;
}

// `name == value`, in ints where the value has only int factors.
Term naming(const Term& name, const Pieces& value) {
  mpz_class scale = 1;
  Sort sort = name.sort();
  for (const auto& [guard, polynomial] : value) {
    for (const auto& [monomial, coefficient] : polynomial.monomials()) {
      scale = lcm(scale, coefficient.get_den());
      for (const Term& factor : monomial) sort = factor.sort() == Sort::real ? Sort::real : sort;
    }
  }
  const Term zero = logic::number(0, sort);
  Terms parts = {zero};
  for (const auto& [guard, polynomial] : value) {
    parts.push_back(logic::conditional(guard, (polynomial * Polynomial(scale)).term(sort), zero));
  }
  return logic::equal(logic::integer(scale) * name, logic::add(parts));
}

}  // namespace

// Tonelli and Fubini: if the iterated sum of a majorant converges, the sum converges absolutely, and to its
// own iterated sum.
ClosedForm closed_form(const Term& sum) {
  require(sum.is(Op::sum), "only a sum has a closed form");
  const logic::Placeholders variables(logic::bound_sorts(sum));
  const logic::Opened opened = logic::open(sum, variables.variables());
  const Term condition = logic::rewrite(opened.condition, without_sign_power);
  const Term body = logic::rewrite(opened.body, without_sign_power);
  size_t steps = 0;
  ClosedForm result = iterated(opened.variables, condition, body, steps);
  if (!is_bounded(opened)) {
    require(body.size() < most_steps, "the term is too large");
    const Term converges = iterated(opened.variables, condition, majorant(body), steps).premise;
    result.premise = logic::logical_and({result.premise, converges});
  }
  return result;
}

Term ClosedForm::term() const {
  Terms parts = {logic::integer(0)};
  for (const auto& [guard, polynomial] : value) {
    const Term piece = polynomial.term(Sort::real);
    const Term whole = logic::as_integer(piece).value_or(piece);
    parts.push_back(logic::conditional(guard, whole, logic::zero(whole.sort())));
  }
  return logic::add(parts);
}

Goals sum_closed_form(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point name = reader.witness();
  const Term sum = reader.series();
  require_sorts(name, {sum.sort()});
  require(reader.done(), "too many arguments");
  const ClosedForm form = closed_form(sum);
  logic::Substitution known = {{sum, name.front()}};
  if (const Term has_value = converges(sum); !has_value.is_constant()) {
    known.emplace(has_value, logic::boolean(true));
  }
  const logic::Goal named = goal.map([&](const Term& formula) { return logic::substitute(formula, known); });
  const logic::Goal valued = named.assuming(naming(name.front(), form.value));
  if (form.premise.is_true()) return {valued};
  return {goal.concluding(form.premise), valued};
}

}  // namespace pagoda::tactics::sums
