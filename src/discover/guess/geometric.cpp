#include <algorithm>
#include <set>

#include "discover/guess/templates.hpp"
#include "elaborate/build.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kRootFinding = 300;

// The exponent of a cell's weight: along each axis, its distance from the centre or a multiple of its place.
struct Distance {
  Place centre{};
  Place slope{};  // 0 for the distance
  int cost = 0;

  int64_t at(const Place& place, size_t dimensions) const {
    int64_t total = 0;
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const int64_t offset = place[axis] - centre[axis];
      total += slope[axis] == 0 ? std::abs(offset) : slope[axis] * offset;
    }
    return total;
  }

  Term term(const Terms& indices) const {
    Integers coefficients(1);
    Terms terms = {1};
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      coefficients.emplace_back(slope[axis] == 0 ? 1 : slope[axis]);
      terms.push_back(slope[axis] == 0 ? absolute(indices[axis] - centre[axis]) : indices[axis]);
      coefficients[0] -= slope[axis] * centre[axis];
    }
    return combination(coefficients, terms);
  }
};

using Polynomial = Row;  // from the constant term up

model::Number value_at(const Polynomial& polynomial, const model::Number& x) {
  model::Number total;
  for (size_t i = polynomial.size(); i-- > 0;) total = total * x + polynomial[i];
  return total;
}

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
    collect_centres(goal.expr(), 0);
    Terms seen;
    for (const Distance& distance : distances()) {
      const Term exponent = distance.term(indices_);
      if (!exponent.is_int() || std::ranges::count(seen, exponent) > 0) continue;
      seen.push_back(exponent);
      const std::optional<std::set<Polynomial>> gains = gains_under(distance);
      const std::optional<model::Number> ratio = gains ? least_ratio(*gains) : std::nullopt;
      if (!gains || !ratio) continue;
      const Term sum = board_.sum(raised(ratio_term(*ratio), exponent));
      if (!samples_.value(sum, samples_.reached().front())) continue;
      const bool exact =
          std::ranges::all_of(*gains, [&](const Polynomial& gain) { return value_at(gain, *ratio) == 0; });
      guesses.push_back({Guess::Kind::pagoda, sum, distance.cost,
                         exact ? Form::invariant : Form::nonincreasing, sum, picture(distance), frontier()});
    }
  }

 private:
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

  std::vector<Distance> distances() const {
    std::vector<Distance> result;
    for (const int64_t slope : {1, -1}) result.push_back({{}, {slope, slope, slope}, 8});
    for (const Place& centre : centres_.empty() ? std::vector<Place>{Place{}} : centres_) {
      Distance distance{centre, {}, 9};
      for (size_t axis = 0; axis < layout_.indices.size(); ++axis) {
        const model::Extent& extent = layout_.indices[axis];
        if (extent.low() && *extent.low() >= centre[axis]) distance.slope[axis] = 1;
      }
      result.push_back(distance);
    }
    return result;
  }

  // What each move adds to the sum, as a polynomial in the ratio, without its common power.
  std::optional<std::set<Polynomial>> gains_under(const Distance& distance) {
    std::set<Polynomial> gains;
    for (const Edge& edge : samples_.all_moves()) {
      spend(1);
      std::map<int64_t, model::Number> terms;
      for (const auto& [place, amount] : board_.effect(edge.from, edge.to)) {
        model::Number& term = terms[distance.at(place, indices_.size())];
        term = term + amount;
      }
      std::erase_if(terms, [](const auto& term) { return term.second.sign() == 0; });
      if (terms.empty()) continue;
      const int64_t least = terms.begin()->first;
      if (terms.rbegin()->first - least > 6 || gains.size() > 40) return std::nullopt;
      Polynomial gain(static_cast<size_t>(terms.rbegin()->first - least + 1));
      for (const auto& [exponent, amount] : terms) gain[static_cast<size_t>(exponent - least)] = amount;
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
      const auto gains_nothing = [&](const Polynomial& gain) { return value_at(gain, root) <= 0; };
      if (std::all_of(gains.begin(), gains.end(), gains_nothing)) return root;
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
    const model::State& start = samples_.point(samples_.instances().back().starts.front()).state;
    for (const Place& direction : {Place{1, 1, 1}, Place{0, -1, 0}, Place{0, 1, 0}, Place{-1, 0, 0},
                                   Place{1, 0, 0}, Place{-1, -1, -1}}) {
      std::set<bool> counted;
      for (int attempt = 0; attempt < 80; ++attempt) {
        model::Values cell;
        int64_t along = 0;
        bool inside = true;
        for (size_t axis = 0; axis < indices_.size(); ++axis) {
          cell.emplace_back(samples_.random().between(-300, 300));
          along += direction[axis] * cell.back().number().small();
          inside = inside && layout_.indices[axis].contains(cell.back());
        }
        if (inside && along > 50)
          counted.insert(board_.amount_of(rules_.read(start, cells.array, cell)) == 1);
      }
      // An endless army keeps its far reserves; any other leaves the far cells empty.
      if (counted != std::set<bool>{board_.is_unbounded()}) continue;
      const bool upwards = direction[0] + direction[1] > 0;
      Integers form(indices_.size());
      for (size_t axis = 0; axis < form.size(); ++axis) form[axis] = std::abs(direction[axis]);
      const model::Binder bound{"d", cells.binders.back().slot + 1,
                                elaborate::whole_domain(elaborate::int_type, {})};
      const Term beyond = related(combination(form, indices_),
                                  upwards ? Relation::at_least : Relation::at_most, local(bound));
      return fold(Fold::exists, {bound},
                  cells.over(Fold::forall, board_.is_unbounded() ? test : negation(test), beyond));
    }
    return {};
  }

  std::string picture(const Distance& distance) const {
    Place low{distance.centre[0] - 3, distance.centre[1] - 6, 0};
    for (size_t axis = 0; axis < layout_.indices.size(); ++axis) {
      const auto& edge = layout_.indices[axis].low();
      if (edge && edge->is_small()) low[axis] = std::max(low[axis], edge->small());
    }
    return board_.picture("The exponent in the weight of", low, {7, 7, 1},
                          [&](const Place& place) { return distance.at(place, 2); });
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
    if (!counts_gaps) survives([&] { GeometricSearch(quantities.samples(), board).run(goal, guesses); });
  }
  return guesses;
}

}  // namespace pagoda::discover
