#include <set>

#include "algebra/polynomial.hpp"
#include "discover/guess/templates.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kRootFinding = 300;
constexpr int64_t far_away = 50;

using Polynomial = Row;  // from the constant term up

class GeometricSearch {
 public:
  GeometricSearch(Samples& samples, Board& board)
      : samples_(samples),
        spec_(*samples.spec()),
        board_(board),
        indices_(board.coordinates()),
        rules_(*samples.instances().back().rules),
        layout_(rules_.instance().layout[board.cells().array]) {}

  void run(const Term& goal, Guesses& guesses) {
    for (const int64_t slope : {1, -1})
      try_exponent(combination(Integers(indices_.size(), slope), indices_), {}, 8, guesses);
    collect_centres(goal.expr(), 0);
    for (const Place& centre : centres_.empty() ? std::vector<Place>(1) : centres_)
      try_exponent(distance_from(centre), centre, 9, guesses);
  }

 private:
  void try_exponent(const Term& exponent, const Place& centre, int cost, Guesses& guesses) {
    const std::optional<std::set<Polynomial>> gains = gains_under(exponent);
    const std::optional<model::Number> ratio = gains ? least_ratio(*gains) : std::nullopt;
    if (!gains || !ratio) return;
    const Term sum = board_.sum(raised(ratio_term(*ratio), exponent));
    if (!samples_.value(sum, samples_.reached().front())) return;
    const bool exact = std::ranges::all_of(
        *gains, [&](const Polynomial& gain) { return algebra::evaluate(gain, *ratio) == 0; });
    guesses.push_back({Guess::Kind::pagoda, sum, cost, exact ? Form::invariant : Form::nonincreasing, sum,
                       picture(exponent, centre), frontier()});
  }

  model::Number at(const Term& exponent, const Place& place) const {
    rules_.bind(board_.cells().binders, {place[0], place[1], place[2]});
    return rules_.evaluate(*exponent.expr()).number();
  }

  // The cells that the goal names. A subscript that is not constant may be anything, so 0 will do.
  void collect_centres(const model::ExprPtr& expr, int depth) {
    if (!expr || depth > 4 || centres_.size() >= 4) return;
    if (expr->op == model::Op::call) collect_centres(spec_.definitions[expr->index].body, depth + 1);
    if (expr->op == model::Op::variable && expr->index == board_.cells().array) {
      Place centre{};
      for (size_t axis = 0; axis < expr->operands.size(); ++axis) {
        const model::Reads reads = model::reads_of(spec_, expr->operands[axis]);
        if (reads.state() || !reads.free_slots.empty()) continue;
        survives([&] { centre[axis] = rules_.evaluate(*expr->operands[axis]).number().small(); });
      }
      if (std::count(centres_.begin(), centres_.end(), centre) == 0) centres_.push_back(centre);
    }
    model::for_each_child(*expr, [&](const model::ExprPtr& child) { collect_centres(child, depth); });
  }

  Term distance_from(const Place& centre) const {
    Term sum = 0;
    for (size_t axis = 0; axis < indices_.size(); ++axis) {
      const bool at_edge = axis < layout_.indices.size() && layout_.indices[axis].low() >= centre[axis];
      sum = at_edge ? sum + indices_[axis] - centre[axis] : sum + absolute(indices_[axis] - centre[axis]);
    }
    return sum;
  }

  // What each move adds to the sum, as a polynomial in the ratio, without its common power.
  std::optional<std::set<Polynomial>> gains_under(const Term& exponent) {
    std::set<Polynomial> gains;
    for (const Edge& edge : samples_.all_moves()) {
      spend(1);
      std::map<model::Number, model::Number> terms;
      for (const auto& [place, amount] : board_.effect(edge.from, edge.to)) {
        model::Number& term = terms[at(exponent, place)];
        term = term + amount;
      }
      std::erase_if(terms, [](const auto& term) { return term.second.sign() == 0; });
      if (terms.empty()) continue;
      const model::Number least = terms.begin()->first;
      if (terms.rbegin()->first - least > 6 || gains.size() > 40) return std::nullopt;
      Polynomial gain(static_cast<size_t>((terms.rbegin()->first - least).small() + 1));
      for (const auto& [power, amount] : terms) gain[static_cast<size_t>((power - least).small())] = amount;
      gains.insert(std::move(gain));
    }
    return gains;
  }

  static std::optional<model::Number> least_ratio(const std::set<Polynomial>& gains) {
    std::set<model::Number> roots;
    for (const Polynomial& gain : gains) {
      spend(kRootFinding);
      for (const model::Number& root : model::Number::real_roots(gain)) {
        if (root > 0 && root < 1) roots.insert(root);
      }
    }
    for (const model::Number& root : roots) {
      const auto gains_nothing = [&](const Polynomial& gain) { return algebra::evaluate(gain, root) <= 0; };
      if (std::ranges::all_of(gains, gains_nothing)) return root;
    }
    return std::nullopt;
  }

  // The spec may have a name for it.
  Term ratio_term(const model::Number& ratio) const {
    for (size_t i = 0; i < spec_.constants.size(); ++i) {
      const model::Constant& constant = spec_.constants[i];
      if (constant.shape.empty() && constant.type == elaborate::real_type &&
          rules_.instance().constants[i].front().number() == ratio)
        return elaborate::make_reference(Op::constant, constant.type, i, {}, {});
    }
    return numeral(ratio);
  }

  // Play changes finitely many cells, so far enough out in any direction the board is as it was.
  Term frontier() const {
    const Cells& cells = board_.cells();
    const Term test = board_.test_of(cells.cell);
    if (!layout_.sparse || !test) return {};
    // An endless army keeps its far reserves; any other leaves the far cells empty.
    const Term untouched = board_.is_unbounded() ? test : negation(test);
    const Term diagonal = chain(Op::add, indices_);
    const Term& across = indices_.front();
    const Term& up = indices_[indices_.size() > 1 ? 1 : 0];
    for (const auto& [form, side] :
         {std::pair(diagonal, 1), {up, -1}, {up, 1}, {across, -1}, {across, 1}, {diagonal, -1}}) {
      const auto beyond = [form = form, side = side](const Term& bound) {
        return related(form, side > 0 ? Relation::at_least : Relation::at_most, bound);
      };
      const Term holds_there = conjunction({cells.over(Fold::exists, beyond(side * far_away)),
                                            cells.over(Fold::forall, untouched, beyond(side * far_away))});
      if (samples_.value(holds_there, samples_.instances().back().starts.front()) != 1) continue;
      const model::Binder bound{"d", cells.binders.back().slot + 1,
                                elaborate::whole_domain(elaborate::int_type, {})};
      return fold(Fold::exists, {bound}, cells.over(Fold::forall, untouched, beyond(local(bound))));
    }
    return {};
  }

  std::string picture(const Term& exponent, const Place& centre) const {
    Place low{centre[0] - 3, centre[1] - 6, 0};
    for (size_t axis = 0; axis < layout_.indices.size(); ++axis) {
      const auto& edge = layout_.indices[axis].low();
      if (edge && edge->is_small()) low[axis] = std::max(low[axis], edge->small());
    }
    return board_.picture("The exponent in the weight of", low, {7, 7, 1},
                          [&](const Place& place) { return at(exponent, place); });
  }

  Samples& samples_;
  const model::Spec& spec_;
  Board& board_;
  Terms indices_;
  model::Interpreter& rules_;
  const model::VariableLayout& layout_;
  std::vector<Place> centres_;
};

}  // namespace

Guesses geometric_weights(Quantities& quantities, const Term& goal) {
  Guesses guesses;
  for (Board& board : quantities.boards()) {
    const bool counts_gaps = board.test_of(board.cells().cell).is(Op::logical_not) && board.is_unbounded();
    if (counts_gaps || !std::ranges::all_of(board.coordinates(), &Term::is_int)) continue;
    survives([&] { GeometricSearch(quantities.samples(), board).run(goal, guesses); });
  }
  return guesses;
}

}  // namespace pagoda::discover
