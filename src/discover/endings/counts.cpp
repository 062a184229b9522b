// A count of moves is proved by an int that each move lowers, that is positive wherever there is a move, and
// that starts at no more than the count. For an exact count it falls by just 1, from the count to 0.
#include "discover/endings/measures.hpp"
#include "discover/endings/ranking.hpp"
#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover::endings {
namespace {

constexpr size_t kMostCountRefinements = 5;
constexpr size_t kWidestCount = 64;
constexpr int64_t kLargestDivisor = 1000;
constexpr int64_t kLargestDivisorOfSums = 12;
constexpr Work kCounting = 4e6;

bool bounds_by_powers(const model::Spec& spec) {
  bool found = false;
  const auto look = [&](const model::ExprPtr& expr) {
    found = found || (expr && Term(expr).contains([](const Term& part) {
              return part.is(Op::power) && part.operand(1).contains(Op::parameter);
            }));
  };
  for_each_rule(spec, look);
  std::ranges::for_each(spec.assumptions, look);
  for (const model::Variable& variable : spec.variables) {
    look(variable.initial);
    model::for_each_child(*variable.domain, look);
  }
  return found;
}

class CountSearch {
 public:
  CountSearch(Quantities& quantities, const Features& features, const Steps& steps, const model::Claim& claim,
              const AcceptOffer& accept)
      : quantities_(quantities),
        spec_(*quantities.samples().spec()),
        features_(features),
        steps_(steps),
        accept_(accept),
        count_(claim.count),
        is_exact_(claim.count_is_exact) {}

  void run() {
    // No polynomial will do for a count that grows so slowly, though one may fit the samples.
    in_play_ = true;
    if (bounds_by_powers(spec_) && !moves().empty() && each_alone(logarithms())) return;
    for (const bool in_play : {false, true}) {
      in_play_ = in_play;
      if (!moves().empty() && (simple() || weighted())) return;
    }
    for (const bool in_play : {false, true}) {
      in_play_ = in_play;
      if (!moves().empty() && elaborate()) return;
    }
  }

 private:
  const std::vector<Edge>& moves() const { return steps_.moves(in_play_); }

  Space ints(Terms terms) const {
    std::erase_if(terms, [](const Term& term) { return !term.is_int(); });
    return space_of(quantities_, terms, moves());
  }

  // The claim's own count, read in the state at hand. A variable that starts as N stands for N, and so may
  // the gap between N and another number.
  Terms own_counts() const {
    Term now = count_;
    for (size_t index = 0; index < spec_.variables.size(); ++index) {
      const Term first = spec_.variables[index].initial;
      if (first && first.contains(Op::parameter) && variable(spec_, index).is_int() && first.is_int())
        now = replaced(now, first, variable(spec_, index));
    }
    Terms counts = {count_, now};
    // Or the ratio of two numbers, one of which starts as 1.
    for (size_t index = 0; index < spec_.variables.size() && now != count_; ++index) {
      if (Term(spec_.variables[index].initial) == 1 && now.is(Op::variable))
        counts.push_back(quotient(now, variable(spec_, index)));
    }
    for (const Term& gap : features_.plain) {
      if (gap.is_int() && gap.is(Op::subtract) && gap.operand(0).is(Op::parameter))
        append(counts, {replaced(count_, gap.operand(0), gap),
                        choice(less(0, gap), replaced(count_, gap.operand(0), gap), 0)});
    }
    return merged({counts});
  }

  // The exponents of the powers next to each number, up to the count.
  Terms logarithms() const {
    const model::Binder exponent{"i", spec_.slot_count,
                                 elaborate::range_domain(Term(0).expr(), count_.expr(), {})};
    Terms terms;
    for (const int64_t base : {2, 3, 10}) {
      if (!is_in(base, quantities_.samples().numerals()) || model::reads_of(spec_, count_.expr()).state())
        continue;
      const Term power = raised(base, local(exponent));
      for (const Term& number : features_.plain) {
        for (const Relation relation : {Relation::less, Relation::at_most})
          terms.push_back(fold(Fold::minimum, {exponent}, local(exponent), related(number, relation, power)));
        terms.push_back(
            fold(Fold::maximum, {exponent}, local(exponent), related(number, Relation::at_least, power)));
      }
    }
    return merged({terms});
  }

  // `slack` is what rounding down will take off.
  Demands demands(const model::Number& slack) const {
    Demands all;
    const auto at_most = [&](size_t point, const model::Number& most) {
      all.push_back({{{0, point, -1}}, -most - slack});
    };
    for (const Edge& move : moves()) {
      all.push_back({{{0, move.from, 1}, {0, move.to, -1}}, 1});
      all.push_back({{{0, move.from, 1}}, 1});
      if (is_exact_) all.push_back({{{0, move.from, -1}, {0, move.to, 1}}, -1});
    }
    for (const size_t start : steps_.starts()) {
      const std::optional<model::Number>& count = quantities_.column(count_).at(start);
      if (count) at_most(start, *count);
      if (count && is_exact_ && *count > 0) all.push_back({{{0, start, 1}}, *count});
    }
    for (const size_t end : is_exact_ ? steps_.ends(in_play_) : std::vector<size_t>{}) at_most(end, 0);
    return all;
  }

  // Fractions of terms are a quotient, rounded down. The last weight is the constant.
  Term fitted(Fitter& fitter) const {
    const mpq_class budget = mpz_class(1) << 40;
    std::optional<Rationals> weights =
        fitter.solve(demands(1 - model::Number(1) / kLargestDivisor), 1, budget);
    if (!weights) return {};
    if (auto tight = fitter.solve(demands(0), 1, budget)) weights = std::move(tight);
    const mpz_class divisor = algebra::common_denominator({weights->begin(), weights->end() - 1});
    const Term sum = fitter.space().term(
        mapped(*weights, [&](const mpq_class& weight) { return algebra::round_down(weight * divisor); }));
    // Sampled boards are small, and a fine fraction would fit them by chance.
    if (divisor > (sum && sum.contains(Op::fold) ? kLargestDivisorOfSums : kLargestDivisor)) return {};
    const Term left = divisor == 1 ? sum : quotient(sum, numeral(model::Number(divisor)));
    // A start that has no move may be any way past the end.
    const auto is_past = [&](size_t start) { return quantities_.column(left).at(start) < model::Number(0); };
    return left && is_exact_ && std::ranges::any_of(steps_.starts(), is_past) ? binary(Op::maximum, left, 0)
                                                                              : left;
  }

  bool refine(const Space& space) {
    if (space.width() == 0 || space.width() > kWidestCount) return false;
    Fitter fitter(space, quantities_.samples().limits().deadline);
    for (size_t round = 0; round < kMostCountRefinements && spent() < end_; ++round) {
      const Term measure = fitted(fitter);
      const size_t known = steps_.size();
      if (!measure.is_int() || !add_once(offered_, {measure, in_play_})) break;
      const Work before = spent();
      if (accept_({{measure}, in_play_})) return true;
      end_ += spent() - before;
      if (steps_.size() == known) break;
    }
    return spent() > end_;
  }

  bool with_offsets(const Space& space) {
    return space.width() > 0 && refine(space + offsets(quantities_, 2));
  }

  // One term that moves one way, scaled and shifted.
  bool each_alone(const Terms& terms) {
    return std::ranges::any_of(terms, [&](const Term& term) {
      Ranker ranker(quantities_, moves(), false, end_);
      return term.is_int() && (ranker.always_falls({term}) || ranker.always_falls({-term})) &&
             with_offsets(ints({term}));
    });
  }

  Space with_fields(Space sum, size_t degree) const {
    for (const Field& field : features_.fields) {
      if (!field.value.is(model::Type::Kind::real)) sum = sum + polynomial_space(quantities_, field, degree);
    }
    return sum;
  }

  bool simple() {
    return each_alone(merged({own_counts(), features_.plain})) || with_offsets(ints(features_.plain)) ||
           each_alone(merged({features_.bent, features_.summed, features_.shaped}));
  }

  bool weighted() {
    const Space scalars = ints(scalar_terms(spec_));
    for (const int64_t ratio : {2, 3}) {
      Space sum = scalars;
      for (const Field& field : features_.fields) sum = sum + geometric_space(quantities_, field, ratio);
      if (count_.contains(Op::power) && !features_.fields.empty() && with_offsets(sum)) return true;
    }
    if (!features_.fields.empty() &&
        (with_offsets(with_fields(scalars, 1)) || with_offsets(with_fields(scalars, 2))))
      return true;
    const Terms factors = merged({plain_terms(quantities_.samples(), 5), parameter_terms(spec_)});
    Terms products = monomials(factors.size() <= 7 ? factors : Terms{}, 2);
    std::erase_if(products, [](const Term& term) { return !term.contains(Op::variable); });
    return with_offsets(ints(merged({features_.plain, features_.bent}))) ||
           with_offsets(with_fields(ints(products), 1));
  }

  bool elaborate() {
    Terms terms = merged({features_.plain, features_.summed, features_.all_shapes(quantities_)});
    if (each_alone(terms)) return true;
    terms.resize(std::min<size_t>(terms.size(), 40));
    if (with_offsets(ints(terms))) return true;
    const Space piece = ints(plain_terms(quantities_.samples(), 4)) + offsets(quantities_, 1);
    return std::ranges::any_of(features_.splits, [&](const Terms& split) {
      return with_offsets(by_cases(quantities_, piece, split));
    });
  }

  Quantities& quantities_;
  const model::Spec& spec_;
  const Features& features_;
  const Steps& steps_;
  const AcceptOffer& accept_;
  Term count_;
  bool is_exact_;
  bool in_play_ = false;
  Work end_ = spent() + kCounting;
  std::vector<std::pair<Term, bool>> offered_;
};

}  // namespace

void search_counts(Quantities& quantities, const Features& features, const Steps& steps,
                   const model::Claim& claim, const AcceptOffer& accept) {
  CountSearch(quantities, features, steps, claim, accept).run();
}

}  // namespace pagoda::discover::endings
