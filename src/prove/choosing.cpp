#include "prove/choosing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rules/landmarks.hpp"

namespace pagoda::prove {
namespace {

constexpr size_t max_constant_arguments = 4;
constexpr size_t max_recipes = 200;

// An argument of a move: `plus` more than one of a binder's names, or than 0.
struct Ingredient {
  std::optional<size_t> name;
  model::Number plus = 0;
};
using Recipe = std::vector<Ingredient>;

// A node that needs a move, with the values that a selection has there, in ascending order.
struct Occasion {
  size_t instance = 0;
  size_t node = 0;
  std::vector<model::Values> selected = {};
};

std::vector<model::Values> selected_in(const SmallPlays& plays, size_t node,
                                       const rules::Selection& selection) {
  const model::Expr& fold = *selection.fold;
  model::Interpreter& rules = *plays.interpreter;
  const model::Moment moment = plays.moment(plays.nodes[node]);
  std::vector<model::Values> found;
  rules.for_each_binding(fold.binders, moment, [&] {
    if (rules.holds(fold.operands[0], moment) && rules.holds(fold.operands[1], moment) == selection.truth) {
      found.push_back(mapped(fold.binders, [&](const model::Binder& binder) {
        return rules.evaluate({.op = model::Op::local, .index = binder.slot});
      }));
    }
    return true;
  });
  return found;
}

class ChoiceFinder {
 public:
  ChoiceFinder(const model::Spec& spec, const std::vector<SmallPlays>& instances, const NeedsMove& needs_move,
               const Advances& advances)
      : spec_(spec), instances_(instances), advances_(advances) {
    for (size_t i = 0; i < instances.size(); ++i) {
      for (size_t node = 0; node < instances[i].nodes.size(); ++node) {
        if (needs_move(i, node)) occasions_.push_back({i, node});
      }
    }
  }

  size_t needed() const { return occasions_.size(); }

  // The occasions on which it has values.
  std::set<size_t> select(const rules::Selection& selection) {
    std::set<size_t> served;
    for (size_t i = 0; i < occasions_.size(); ++i) {
      occasions_[i].selected = selected_in(instances_[occasions_[i].instance], occasions_[i].node, selection);
      if (!occasions_[i].selected.empty()) served.insert(i);
    }
    return served;
  }

  // The words for a move that advances on all those occasions.
  std::optional<std::string> move_for(const model::Expr& fold) const {
    for (const std::string end : {"", ",least", ",greatest"}) {
      for (size_t move = 0; move < spec_.moves.size(); ++move) {
        if (occasions_.empty() && !is_plain_fit(fold, move)) continue;
        for (const Recipe& recipe : recipes(fold, move)) {
          if (std::ranges::all_of(occasions_,
                                  [&](const Occasion& one) { return works(one, end, move, recipe); }))
            return fmt::format("move={}{}{}", move, words_of(recipe), end);
        }
      }
      if (!rules::has_extremes(fold)) break;
    }
    return std::nullopt;
  }

 private:
  // All that there is to go by, where even the smallest instance is large.
  bool is_plain_fit(const model::Expr& fold, size_t move) const {
    return fold.fold != model::Fold::count && fold.binders.size() == spec_.moves[move].arguments.size();
  }

  static std::string words_of(const Recipe& recipe) {
    std::string words;
    for (size_t i = 0; i < recipe.size(); ++i) {
      if (recipe[i].name) words += fmt::format(",name{}={}", i, *recipe[i].name);
      if (recipe[i].plus != 0) words += fmt::format(",plus{}={}", i, recipe[i].plus.text());
    }
    return words;
  }

  std::vector<Ingredient> ingredients(const model::Expr& fold, size_t move, size_t place) const {
    const model::Type& type = spec_.moves[move].arguments[place].domain->type;
    if (type.is_collection()) return {};
    std::vector<Ingredient> found;
    for (const int plus : {0, 1, -1}) {
      for (size_t i = 0; i < fold.binders.size(); ++i) {
        const size_t name = (place + i) % fold.binders.size();
        if (fold.binders[name].domain->type == type) found.push_back({name, plus});
      }
      if (type.kind != model::Type::Kind::integer) break;
    }
    std::set<model::Number> constants;
    for (const Occasion& one : occasions_) {
      for (const SmallPlays::Edge& edge : instances_[one.instance].nodes[one.node].edges) {
        if (edge.action.move == move) constants.insert(edge.action.arguments[place].number());
      }
    }
    if (constants.size() > max_constant_arguments) return found;
    for (const model::Number& constant : constants) found.push_back({std::nullopt, constant});
    return found;
  }

  std::vector<Recipe> recipes(const model::Expr& fold, size_t move) const {
    std::vector<Recipe> all(1);
    for (size_t place = 0; place < spec_.moves[move].arguments.size(); ++place) {
      const std::vector<Ingredient> options = ingredients(fold, move, place);
      for (const Recipe& shorter : std::exchange(all, {})) {
        for (size_t i = 0; i < options.size() && all.size() < max_recipes; ++i)
          all.emplace_back(shorter).push_back(options[i]);
      }
    }
    return all;
  }

  bool works(const Occasion& one, const std::string& end, size_t move, const Recipe& recipe) const {
    const auto& edges = instances_[one.instance].nodes[one.node].edges;
    const auto advances = [&](const model::Values& names) {
      const model::Action action{
          move, mapped(recipe, [&](const Ingredient& part) {
            return model::Value(part.name ? names[*part.name].number() + part.plus : part.plus);
          })};
      const auto edge = std::ranges::find(edges, action, &SmallPlays::Edge::action);
      return edge != edges.end() && advances_(one.instance, one.node, *edge);
    };
    if (end.empty() || one.selected.empty()) return std::ranges::all_of(one.selected, advances);
    return advances(end == ",least" ? one.selected.front() : one.selected.back());
  }

  const model::Spec& spec_;
  const std::vector<SmallPlays>& instances_;
  const Advances& advances_;
  std::vector<Occasion> occasions_;
};

}  // namespace

Way naming(const evidence::Question& question, const model::Claim& source, const std::string& argument) {
  if (&source == &question.claim) return {"", {argument}};
  return {"", {argument + ",of=" + source.name}, {source.name}};
}

std::optional<Ways> choices_for(const evidence::Question& question,
                                const std::vector<const model::Claim*>& sources,
                                const std::vector<SmallPlays>& instances, const NeedsMove& needs_move,
                                const Advances& advances) {
  ChoiceFinder finder(*question.spec, instances, needs_move, advances);
  const auto is_finite = [](const model::Binder& binder) { return model::is_finite(*binder.domain); };
  Ways all;
  std::set<size_t> covered;
  for (const model::Claim* source : sources) {
    const std::vector<rules::Selection> selections = rules::selections_in(*question.spec, *source);
    for (size_t place = 0; place < selections.size(); ++place) {
      if (!std::ranges::all_of(selections[place].fold->binders, is_finite)) continue;
      const std::set<size_t> served = finder.select(selections[place]);
      if (finder.needed() > 0 && std::ranges::includes(covered, served)) continue;
      const std::optional<std::string> move = finder.move_for(*selections[place].fold);
      if (!move) continue;
      all.push_back(naming(question, *source, fmt::format("choice=selection={},{}", place, *move)));
      if (served.size() == finder.needed()) return std::vector{all.back()};
      covered.insert(served.begin(), served.end());
    }
  }
  return !all.empty() && covered.size() == finder.needed() ? std::optional(all) : std::nullopt;
}

}  // namespace pagoda::prove
