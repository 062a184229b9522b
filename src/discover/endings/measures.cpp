#include "discover/endings/measures.hpp"

#include "discover/endings/ranking.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace endings {
namespace {

constexpr size_t kMostRefinements = 8;  // of one kind of measure
constexpr size_t kMostPhases = 4;
constexpr size_t kWidestSpace = 64;
constexpr size_t kMostCrossedSplits = 5;
constexpr size_t kMostMixedParts = 3;  // of so many terms, a longer list fits any samples
constexpr Work kOneKind = 400e3;
constexpr Work kMeasuresOfRounds = 1e6;

Term reversed(const Term& term) { return term.is(Op::subtract) ? term.operand(1) - term.operand(0) : -term; }

Term plus(const Term& term, int64_t offset) {
  return term.is(Op::negate) ? offset - term.operand(0) : term + offset;
}

// Each term with either sign. With a floor, a term may have to go on falling just below 0, or may rise there.
std::vector<Terms> pool_of(const Terms& terms, bool with_floor) {
  std::vector<Terms> pool;
  for (const Term& term : terms) {
    if (!term.is_number() || (with_floor && term.contains(Op::fold))) {
      pool.push_back({term});
    } else if (!with_floor) {
      append(pool, {{term}, {-term}});
    } else if (term.is(Op::to_int)) {
      append(pool, {{term}, {indicator(negation(term.operand(0)))}});
    } else {
      for (const Term& one : {term, reversed(term)})
        pool.push_back({one, plus(one, 1), plus(one, 2), binary(Op::maximum, one, 0),
                        binary(Op::maximum, plus(one, 1), 0)});
    }
  }
  return pool;
}

class MeasureSearch {
 public:
  MeasureSearch(Quantities& quantities, const Features& features, const Steps& steps, Work work,
                const AcceptOffer& accept)
      : quantities_(quantities), features_(features), steps_(steps), accept_(accept), end_(spent() + work) {}

  // What needs no lemma and no bound comes first: it is the cheapest to prove, and the least likely to fit by
  // chance.
  void run() {
    using M = MeasureSearch;
    using enum Moves;
    using enum Floor;
    using enum State;
    constexpr Stage stages[] = {
        {&M::linear, all, zero, any},
        {&M::totals, all, zero, board},
        {&M::orders, all, zero, board},
        {&M::plain_terms_alone, all, none, board},
        {&M::orders, all, none, board},
        {&M::shapes, all, zero, board},
        {&M::polynomials, all, none, finite_board},
        {&M::polynomials, all, zero, board},
        {&M::totals, all, none, board},
        {&M::shapes, all, none, board},
        {&M::bent, all, zero, any},
        {&M::short_lists, all, zero, board},
        {&M::linear, in_play, zero, any},
        {&M::totals, in_play, zero, board},
        {&M::orders, in_play, zero, board},
        {&M::shapes, in_play, zero, board},
        {&M::mixed, all, zero, board},
        {&M::one_split, all, zero, any},
        {&M::ahead, all, zero, any},
        {&M::short_lists, all, none, board},
        {&M::short_lists, in_play, zero, board},
        {&M::bent, in_play, zero, any},
        {&M::one_split, in_play, zero, any},
        {&M::polynomials, all, zero, scalars},
        {&M::polynomials, in_play, zero, any},
        {&M::linear, in_play, none, any},
        {&M::totals, in_play, none, board},
        {&M::orders, in_play, none, board},
        {&M::shapes, in_play, none, board},
        {&M::mixed, in_play, zero, board},
        {&M::polynomials, in_play, none, board},
        {&M::mixed, in_play, none, board},
        {&M::colourings, all, zero, board},
        {&M::colourings, in_play, zero, board},
        {&M::ahead, in_play, zero, any},
        {&M::two_splits, all, zero, any},
        {&M::two_splits, in_play, zero, any},
    };
    const bool has_strays = steps_.moves(false).size() > steps_.moves(true).size();
    for (const Stage& stage : stages) {
      in_play_ = stage.moves == in_play;
      with_floor_ = stage.floor == zero;
      if (suits(stage.state) && (in_play_ || has_strays) && !moves().empty() && (this->*stage.guess)())
        return;
    }
  }

 private:
  enum class Moves { all, in_play };
  enum class Floor { zero, none };
  enum class State { any, scalars, board, finite_board };
  // Its function is true to end the search.
  struct Stage {
    bool (MeasureSearch::*guess)();
    Moves moves;
    Floor floor;
    State state;
  };

  bool suits(State state) const {
    const std::vector<model::Variable>& variables = quantities_.samples().spec()->variables;
    const auto is_finite = [](const model::Variable& one) {
      return model::is_finite(*one.domain) && !is_endless(one);
    };
    if (state == State::finite_board && !std::ranges::all_of(variables, is_finite)) return false;
    return state == State::any || std::ranges::any_of(variables, has_cells) == (state != State::scalars);
  }

  const std::vector<Edge>& moves() const { return steps_.moves(in_play_); }
  bool is_over() const { return spent() > end_; }
  Space space(const Terms& terms) const { return space_of(quantities_, terms, moves()); }

  // Offers what `guess` makes of the moves, for as long as the prover adds to them.
  bool refine(const std::function<Terms(Ranker&)>& guess) {
    for (size_t round = 0; round < kMostRefinements && !is_over(); ++round) {
      Ranker ranker(quantities_, moves(), with_floor_, std::min(end_, spent() + kOneKind));
      const Terms measure = guess(ranker);
      const size_t known = moves().size();
      if (measure.empty() || is_in(Term(), measure) || !add_once(offered_, {measure, in_play_})) break;
      const Work before = spent();
      if (accept_({measure, in_play_, with_floor_})) return true;
      end_ += spent() - before;
      if (moves().size() == known) break;
    }
    return is_over();
  }

  bool each_alone(const Terms& terms) {
    for (const Term& term : terms) {
      const Term other = !term.is_number() ? Term() : with_floor_ ? reversed(term) : -term;
      const auto guess = [&](Ranker& ranker) {
        return ranker.always_falls({term})             ? Terms{term}
               : other && ranker.always_falls({other}) ? Terms{other}
                                                       : Terms{};
      };
      if (refine(guess)) return true;
    }
    return false;
  }

  // One weighted sum, or else a list of terms and sums.
  bool in_space(const Space& space, const Terms& terms, size_t phases = 1) {
    if (space.width() == 0 || space.width() > kWidestSpace) return is_over();
    Fitter fitter(space, quantities_.samples().limits().deadline);
    const std::vector<Terms> pool = pool_of(terms, with_floor_);
    return refine([&](Ranker& ranker) {
      const Term sum = ranker.weighted(fitter);
      if (sum && is_modest(sum)) return Terms{sum};
      const Terms parts = ranker.lexicographic(pool, terms.empty() || sum ? nullptr : &fitter, phases);
      return std::ranges::all_of(parts, [&](const Term& part) { return is_modest(part); }) ? parts : Terms{};
    });
  }

  // Sampled boards are small, so a large constant gives any sum over them a floor, and the prover is slow to
  // fault it.
  bool is_modest(const Term& sum) const {
    const std::vector<int64_t>& numerals = quantities_.samples().numerals();
    const model::Number root = std::max<int64_t>(numerals.empty() ? 0 : numerals.back(), 1) + 2;
    return !sum.contains(Op::fold) || !sum.contains([&](const Term& part) {
      return part.is(Op::literal) && part.is_number() && abs(part->value.number()) > root * root;
    });
  }

  Space with_offsets(const Space& space, size_t degree = 1) const {
    return with_floor_ ? space + offsets(quantities_, degree) : space;
  }

  // With it first, the last move of a play need not lower the rest.
  Terms with_last_move(const Terms& terms) const { return merged({terms, {indicator(negation(stuck()))}}); }

  bool plain_terms_alone() { return each_alone(features_.plain); }
  bool linear() {
    return plain_terms_alone() ||
           in_space(with_offsets(space(features_.plain)), features_.plain, kMostPhases);
  }
  bool totals() { return each_alone(features_.summed); }
  bool orders() { return each_alone(features_.orders); }
  bool shapes() { return each_alone(features_.shaped) || each_alone(features_.all_shapes(quantities_)); }

  bool bent() {
    const Terms terms = merged({features_.plain, features_.bent});
    return each_alone(features_.bent) || in_space(with_offsets(space(terms)), terms);
  }

  bool ahead() {
    const Terms terms = merged({features_.plain, terms_ahead(quantities_.samples())});
    return in_space(with_offsets(space(terms)), terms);
  }

  // Weights that are polynomials in the place; then also products of the scalars and totals.
  bool polynomials() {
    const Samples& samples = quantities_.samples();
    const Space scalars = space(scalar_terms(*samples.spec()));
    const auto with_fields = [&](Space sum, size_t degree) {
      for (const Field& field : features_.fields) sum = sum + polynomial_space(quantities_, field, degree);
      return with_offsets(sum, 2);
    };
    if (!features_.fields.empty() &&
        (in_space(with_fields(scalars, 1), {}) || in_space(with_fields(scalars, 2), {})))
      return true;
    const Terms factors = merged({plain_terms(samples, 5), parameter_terms(*samples.spec())});
    return factors.size() <= 7 && in_space(with_fields(space(monomials(factors, 2)), 1),
                                           features_.fields.empty() ? features_.plain : Terms{});
  }

  bool lists_of(const Terms& terms) {
    const std::vector<Terms> pool = pool_of(terms, with_floor_);
    return refine([&](Ranker& ranker) {
      const Terms parts = ranker.lexicographic(pool, nullptr, 1);
      return parts.size() <= kMostMixedParts ? parts : Terms{};
    });
  }

  bool short_lists() {
    return lists_of(merged({features_.plain, features_.summed, features_.shaped, features_.orders}));
  }

  // Lists and sums of terms of all kinds.
  bool mixed() {
    Terms numbers = merged({features_.plain, features_.summed, features_.all_shapes(quantities_)});
    if (lists_of(merged({numbers, features_.orders}))) return true;
    numbers.resize(std::min<size_t>(numbers.size(), 40));
    return in_space(with_offsets(space(numbers)), {});
  }

  bool colourings() {
    for (const Family family : {Family::plain, Family::periodic, Family::tabulated}) {
      std::vector<Basis> bases = bases_of(quantities_, family, {});
      // Long periods seldom make a measure.
      bases.resize(std::min<size_t>(bases.size(), 7));
      for (const Basis& basis : bases) {
        if (in_space(with_offsets(space_of(basis), 2), {})) return true;
      }
    }
    return false;
  }

  Space piece() const {
    Terms terms = plain_terms(quantities_.samples(), 4);
    std::erase_if(terms, [](const Term& term) { return !term.is_int() || term.is(Op::to_int); });
    return with_offsets(space(terms));
  }

  bool one_split() {
    const Space linear = piece();
    return std::ranges::any_of(features_.splits, [&](const Terms& split) {
      return in_space(by_cases(quantities_, linear, split), with_last_move(features_.plain));
    });
  }

  bool two_splits() {
    const Space linear = piece();
    const std::vector<Terms>& splits = features_.splits;
    for (size_t i = 1; i < splits.size(); ++i) {
      for (size_t j = 0; j < std::min(i, kMostCrossedSplits); ++j) {
        if (in_space(by_cases(quantities_, by_cases(quantities_, linear, splits[i]), splits[j]),
                     with_last_move(features_.plain)))
          return true;
      }
    }
    return false;
  }

  Quantities& quantities_;
  const Features& features_;
  const Steps& steps_;
  const AcceptOffer& accept_;
  Work end_;
  bool in_play_ = false;
  bool with_floor_ = true;
  std::vector<std::pair<Terms, bool>> offered_;
};

}  // namespace

void search_measures(Quantities& quantities, const Features& features, const Steps& steps, Work work,
                     const AcceptOffer& accept) {
  MeasureSearch(quantities, features, steps, work, accept).run();
}

}  // namespace endings

bool offer_measures(Quantities& quantities, const Subterms& subterms, bool strays,
                    const AcceptMeasure& accept) {
  bool is_accepted = false;
  endings::search_measures(quantities, {quantities.samples(), subterms}, {quantities.samples(), strays},
                           endings::kMeasuresOfRounds, [&](const endings::Offer& offer) {
                             return is_accepted = offer.has_floor &&
                                                  accept(offer.measure, strays && offer.needs_lemmas);
                           });
  return is_accepted;
}

}  // namespace pagoda::discover
