#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "algebra/polynomial.hpp"
#include "discover/guess/monovariants.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

// The exponent of a cell's weight: along each axis, its distance from the centre or a multiple of its place.
struct Distance {
  Site centre{};
  Site slope{};  // 0 for the distance
  int cost = 0;

  int64_t at(const Site& site, size_t dimensions) const {
    int64_t total = 0;
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const int64_t offset = site[axis] - centre[axis];
      total += slope[axis] == 0 ? std::abs(offset) : slope[axis] * offset;
    }
    return total;
  }

  std::string text(const Texts& indices) const {
    Integers coefficients;
    Texts terms;
    int64_t constant = 0;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const std::string offset = combination({1, -centre[axis]}, {indices[axis], ""});
      coefficients.emplace_back(slope[axis] == 0 ? 1 : slope[axis]);
      terms.push_back(slope[axis] == 0 ? "abs(" + offset + ")" : indices[axis]);
      constant -= slope[axis] * centre[axis];
    }
    coefficients.emplace_back(constant);
    terms.emplace_back();
    return combination(coefficients, terms);
  }
};

using Polynomial = Row;  // from the constant term up

class GeometricSearch {
 public:
  GeometricSearch(Quantities& quantities, size_t board)
      : quantities_(quantities),
        samples_(quantities.samples()),
        spec_(*samples_.spec()),
        index_(board),
        board_(quantities.channel(board)),
        rules_(*samples_.worlds().back().rules),
        layout_(rules_.instance().layout[board_.variable]) {}

  void run(const model::ExprPtr& goal, Guesses& guesses) {
    collect_centres(goal, 0);
    std::set<std::string> seen;
    for (const Distance& distance : distances()) {
      if (!seen.insert(distance.text(indices())).second) continue;
      const std::optional<std::set<Polynomial>> gains = gains_under(distance);
      if (!gains) continue;
      if (const std::optional<model::Number> ratio = least_ratio(*gains)) {
        if (auto guess = make_guess(distance, *ratio, *gains)) guesses.push_back(std::move(*guess));
      }
    }
  }

 private:
  Texts indices() const {
    return board_.cells.indices.empty() ? Texts{board_.cells.cell} : board_.cells.indices;
  }

  // The cells that the goal names. A subscript that is not constant may be anything, so 0 will do.
  void collect_centres(const model::ExprPtr& expr, int depth) {
    if (!expr || depth > 4 || centres_.size() >= 4) return;
    if (expr->op == model::Op::call) collect_centres(spec_.definitions[expr->index].body, depth + 1);
    if (expr->op == model::Op::variable && expr->index == board_.variable) {
      Site centre{};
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
    for (const Site& centre : centres_.empty() ? std::vector<Site>{Site{}} : centres_) {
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
    for (const std::vector<Edge>* edges : {&samples_.moves(), &samples_.stray_moves()}) {
      for (const Edge& edge : *edges) {
        std::map<int64_t, model::Number> terms;
        for (const auto& [site, amount] : quantities_.effect(index_, edge.from, edge.to)) {
          model::Number& term = terms[distance.at(site, board_.dimensions)];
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
    }
    return gains;
  }

  static std::optional<model::Number> least_ratio(const std::set<Polynomial>& gains) {
    std::set<model::Number> roots;
    for (const Polynomial& gain : gains) {
      for (const model::Number& root : model::Number::real_roots(gain)) {
        if (root > 0 && root < 1) roots.insert(root);
      }
    }
    for (const model::Number& root : roots) {
      const auto gains_nothing = [&](const Polynomial& gain) { return algebra::evaluate(gain, root) <= 0; };
      if (std::all_of(gains.begin(), gains.end(), gains_nothing)) return root;
    }
    return std::nullopt;
  }

  Phrase ratio_phrase(const model::Number& ratio) const {
    for (size_t i = 0; i < spec_.constants.size(); ++i) {
      const bool is_fixed =
          spec_.constants[i].shape.empty() && spec_.constants[i].type.kind == model::Type::Kind::real;
      if (is_fixed && rules_.instance().constants[i].front().number() == ratio)
        return {spec_.constants[i].name};
    }
    if (ratio.is_rational()) return {"(" + ratio.text() + ")"};
    Integers coefficients = ratio.minimal_polynomial();
    Texts powers = monomials({"$"}, coefficients.size() - 1);
    powers.insert(powers.begin(), "");
    std::reverse(coefficients.begin(), coefficients.end());
    std::reverse(powers.begin(), powers.end());
    return {"$", fmt::format("const $: real where {} and 0 < $ < 1", comparison(coefficients, powers, "=="))};
  }

  // Play changes finitely many cells, so far enough out in any direction the board is as it was.
  void add_frontiers(Guess& guess) const {
    const model::State& start = samples_.point(samples_.worlds().back().starts.front()).state;
    const std::string bound = binder_names(spec_, 1, {"d", "far"}).front();
    for (const Site& direction :
         {Site{1, 1, 1}, Site{0, -1, 0}, Site{0, 1, 0}, Site{-1, 0, 0}, Site{1, 0, 0}, Site{-1, -1, -1}}) {
      std::set<bool> counted;
      for (int attempt = 0; attempt < 80; ++attempt) {
        model::Values cell;
        int64_t along = 0;
        bool inside = true;
        for (size_t axis = 0; axis < board_.dimensions; ++axis) {
          cell.emplace_back(samples_.dice().between(-300, 300));
          along += direction[axis] * cell.back().number().small();
          inside = inside && layout_.indices[axis].contains(cell.back());
        }
        if (inside && along > 50)
          counted.insert(rules_.read(start, board_.variable, cell).ordinal() == *board_.counted);
      }
      // An endless army keeps its far reserves; any other leaves the far cells empty.
      if (counted != std::set<bool>{board_.is_endless}) continue;
      const bool upwards = direction[0] + direction[1] > 0;
      Integers form(board_.dimensions);
      for (size_t axis = 0; axis < form.size(); ++axis) form[axis] = std::abs(direction[axis]);
      guess.companions.emplace_back(
          "far_cells_stay",
          fmt::format("always exists({0} in int: forall({1} where {2} {3} {0}: {4}))", bound,
                      board_.cells.binders, combination(form, indices()), upwards ? ">=" : "<=",
                      board_.is_endless ? board_.test : "not " + bracketed(board_.test)));
      return;
    }
  }

  std::optional<Guess> make_guess(const Distance& distance, const model::Number& ratio,
                                  const std::set<Polynomial>& gains) const {
    const bool exact = std::all_of(gains.begin(), gains.end(), [&](const Polynomial& gain) {
      return algebra::evaluate(gain, ratio) == 0;
    });
    Phrase phrase = ratio_phrase(ratio);
    const std::string base = phrase.text;
    phrase.text =
        quantities_.sum_text(index_, fmt::format("{} ^ {}", base, bracketed(distance.text(indices()))));
    if (!Probe::numbers(samples_, {phrase}).front().at(samples_.reached().front())) return std::nullopt;
    if (board_.dimensions == 2) {
      Site low{distance.centre[0] - 3, distance.centre[1] - 6, 0};
      for (size_t axis = 0; axis < 2; ++axis) {
        const auto& edge = layout_.indices[axis].low();
        if (edge && edge->is_small()) low[axis] = std::max(low[axis], edge->small());
      }
      phrase.picture =
          fmt::format("# The power of {} that {} weighs, with {} = {} and {} = {} at the bottom left:\n",
                      base, board_.cells.cell, indices()[0], low[0], indices()[1], low[1]) +
          draw_board(low, {7, 7, 1}, [&](const Site& site) { return std::to_string(distance.at(site, 2)); });
    }
    Guess guess{exact ? Guess::Kind::invariant : Guess::Kind::nonincreasing, "pagoda", phrase, distance.cost,
                phrase.text};
    if (layout_.sparse && board_.counted) add_frontiers(guess);
    return guess;
  }

  Quantities& quantities_;
  Samples& samples_;
  const model::Spec& spec_;
  size_t index_;
  const Channel& board_;
  model::Interpreter& rules_;
  const model::VariableLayout& layout_;
  std::vector<Site> centres_;
};

}  // namespace

Guesses geometric_weights(Quantities& quantities, const model::ExprPtr& goal) {
  Guesses guesses;
  for (const size_t board : quantities.boards()) {
    const Channel& channel = quantities.channel(board);
    if (channel.test.starts_with("not ") && channel.is_endless) continue;
    survives([&] { GeometricSearch(quantities, board).run(goal, guesses); });
  }
  return guesses;
}

}  // namespace pagoda::discover
