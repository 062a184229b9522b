// Runs each move with the cells unknown. Where it comes to need one, it is run once for each value. Every
// value is the interpreter's: this file only follows which cells an evaluation depends on.
#include <numeric>

#include "model/interpreter.hpp"
#include "sums/ground.hpp"

namespace pagoda::sums {
namespace {

using model::ExprPtr, model::Op, model::Statement, model::Value;

constexpr size_t kMostCells = 1 << 14;
constexpr Work kMostGrounding = 2e6;
constexpr size_t kMostBranches = 1 << 14;  // of one move with its first argument
constexpr Work kTracedCell = 0.3;

bool is_idle(const Effect& effect) {
  int8_t value = 0;
  return std::ranges::all_of(effect, [&](int8_t after) { return after == value++; });
}

// Joins the branches of one move that differ in one cell alone.
std::set<GroundMove> merged(std::set<GroundMove> branches) {
  std::set<size_t> cells;
  for (const GroundMove& branch : branches) {
    for (const auto& [cell, effect] : branch.effects) cells.insert(cell);
  }
  for (const size_t cell : cells) {
    std::map<GroundMove, Effect> by_rest;
    for (auto branch = branches.begin(); branch != branches.end();) {
      spend(kTracedCell);
      const auto here = branch++;
      if (!here->effects.contains(cell)) continue;
      GroundMove rest = std::move(branches.extract(here).value());
      const Effect effect = std::move(rest.effects.extract(cell).mapped());
      Effect& joined = by_rest.try_emplace(std::move(rest), effect).first->second;
      std::ranges::transform(joined, effect, joined.begin(),
                             [](int8_t a, int8_t b) { return std::max(a, b); });
    }
    while (!by_rest.empty()) {
      auto joined = by_rest.extract(by_rest.begin());
      if (!is_idle(joined.mapped())) joined.key().effects[cell] = std::move(joined.mapped());
      branches.insert(std::move(joined.key()));
    }
  }
  return branches;
}

class Tracer : model::Interpreter {
 public:
  Tracer(const model::InstancePtr& game, GroundRules& rules)
      : Interpreter(game), rules_(rules), state_(blank_state()), cell_at_(game->cell_count) {
    for (size_t cell = 0; cell < rules.cells.size(); ++cell) {
      cell_at_[rules.cells[cell].position] = cell;
      state_.cells[rules.cells[cell].position] = rules.cells[cell].values.at(0);
    }
  }

  // False if there are too many.
  bool add_moves(const model::Move& move, size_t player, Work end) {
    state_.turn = player;
    std::map<model::Values, std::set<GroundMove>> branches;
    size_t tried = 0;
    do {
      if (++tried > kMostBranches || spent() > end) return false;
      const model::Values earlier = std::exchange(arguments_, {});
      effects_.clear();
      chosen_ = 0;
      try {
        if (play(move)) branches[arguments_].insert({player, effects_});
      } catch (const model::Fault&) {
        for (auto& [cell, effect] : effects_) {
          for (size_t value = 0; value < effect.size(); ++value)
            effect[value] = effect[value] == kForbidden ? kForbidden : static_cast<int8_t>(value);
        }
        branches[arguments_].insert({player, effects_, true});
      }
      spend(kTracedCell * static_cast<Work>(1 + effects_.size()));
      if (arguments_ != earlier) tried = 0;
      while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) choices_.pop_back();
    } while (!choices_.empty());
    for (auto& [arguments, own] : branches) {
      for (const GroundMove& one : merged(std::move(own))) rules_.moves.push_back(one);
    }
    return true;
  }

 private:
  struct Choice {
    size_t taken = 0;
    size_t count = 0;
  };

  // A step that is being tried with one value of one cell. It leaves no trace.
  struct Probe {
    std::optional<size_t> cell;
    int8_t value = 0;
    bool has_strayed = false;  // it needs or changes another
  };
  struct Image {
    struct Result {
      bool holds = false;
      int8_t value = 0;
    };
    size_t cell = 0;
    std::map<int8_t, Result> results;
  };

  size_t choose(size_t count) {
    if (chosen_ == choices_.size()) choices_.push_back({0, count});
    return choices_[chosen_++].taken;
  }

  Effect idle_on(size_t cell) const {
    Effect effect(rules_.cells[cell].values.size());
    std::iota(effect.begin(), effect.end(), int8_t{0});
    return effect;
  }
  Effect& effect_on(size_t cell) { return effects_.try_emplace(cell, idle_on(cell)).first->second; }

  void show(size_t cell, int8_t value) {
    state_.cells[rules_.cells[cell].position] = rules_.cells[cell].values.at(static_cast<size_t>(value));
  }

  // What it may hold at this point of the move.
  Effect possible_in(size_t cell) const {
    const auto changed = effects_.find(cell);
    Effect possible = changed != effects_.end() ? changed->second : idle_on(cell);
    std::erase(possible, kForbidden);
    sort_unique(possible);
    return possible;
  }

  void keep_only(size_t cell, const Effect& kept) {
    if (kept != possible_in(cell))
      std::ranges::replace_if(
          effect_on(cell), [&](int8_t value) { return !is_in(value, kept); }, kForbidden);
    show(cell, kept[0]);
  }

  void need(size_t cell) {
    if (probe_ && probe_->cell == cell) return show(cell, probe_->value);
    const Effect possible = possible_in(cell);
    if (possible.size() == 1) return show(cell, possible[0]);
    if (!probe_) return keep_only(cell, {possible[choose(possible.size())]});
    if (probe_->cell) {
      probe_->has_strayed = true;
      return;
    }
    probe_->cell = cell;
    probe_->value = possible[0];
    show(cell, possible[0]);
  }

  // If the step needs one unknown cell and changes no other, this is what it comes to for each value.
  std::optional<Image> image_of(const std::function<bool()>& step) {
    Image image;
    probe_ = Probe{};
    try {
      for (Effect waiting;; probe_->value = waiting[image.results.size()]) {
        const bool holds = step();
        if (!probe_->cell || probe_->has_strayed) break;
        waiting = possible_in(*probe_->cell);
        const int8_t tried = waiting[image.results.size()];
        image.results[tried] = {holds, probe_->value};
        if (image.results.size() == waiting.size()) break;
      }
    } catch (const model::Fault&) {
      probe_->has_strayed = true;
    }
    const Probe done = std::exchange(probe_, {}).value();
    if (!done.cell) return std::nullopt;
    image.cell = *done.cell;
    show(image.cell, possible_in(image.cell)[0]);
    return done.has_strayed ? std::nullopt : std::optional(image);
  }

  // A test of one cell branches only by its outcome, which is often the same for all values.
  bool outcome_of(const std::function<bool()>& test) {
    const std::optional<Image> image = probe_ ? std::nullopt : image_of(test);
    if (!image) return test();
    std::array<Effect, 2> by_outcome;
    for (const auto& [value, result] : image->results) by_outcome[result.holds ? 1 : 0].push_back(value);
    const size_t outcome = by_outcome[0].empty() ? 1 : by_outcome[1].empty() ? 0 : choose(2);
    keep_only(image->cell, by_outcome[outcome]);
    return outcome == 1;
  }

  bool is_blind(const ExprPtr& expr) { return !expr || reads(expr).variables.empty(); }

  Value value_of(const ExprPtr& expr) {
    trace(expr);
    return evaluate(*expr, {&state_});
  }
  bool is_true(const ExprPtr& condition) {
    if (is_blind(condition)) return holds(condition, {&state_});
    return outcome_of([&] { return value_of(condition).truth(); });
  }
  model::Values values_of(const std::vector<ExprPtr>& exprs) {
    return mapped(exprs, [&](const ExprPtr& expr) { return value_of(expr); });
  }

  size_t cell_of(const model::Expr& variable) {
    const model::Values subscripts = values_of(variable.operands);
    require_cell(variable.index, subscripts, variable.span);
    return cell_at_[instance().layout[variable.index].cell_at(subscripts).value()];
  }

  void trace(const model::Domain& domain) {
    for_each_child(domain, [&](const ExprPtr& bound) { trace(bound); });
  }

  // Afterwards the expression has the same value whatever the cells that were not needed hold, or faults.
  void trace(const ExprPtr& expr) {
    if (is_blind(expr)) return;
    const std::vector<ExprPtr>& operands = expr->operands;
    if (expr->op == Op::variable) {
      need(cell_of(*expr));
    } else if (expr->op == Op::logical_and || expr->op == Op::logical_or) {
      for (size_t i = 0; i < operands.size() && is_true(operands[i]) == (expr->op == Op::logical_and);) ++i;
    } else if (expr->op == Op::implies) {
      if (is_true(operands[0])) trace(operands[1]);
    } else if (expr->op == Op::conditional) {
      trace(operands[is_true(operands[0]) ? 1 : 2]);
    } else if (expr->op == Op::fold) {
      trace_terms(*expr, 0);
    } else if (expr->op == Op::path || (expr->op == Op::call && spec().definitions[expr->index].measure)) {
      for (size_t cell = 0; cell < rules_.cells.size(); ++cell) {
        if (reads(expr).variables.contains(rules_.cells[cell].variable)) need(cell);
      }
    } else if (expr->op == Op::call) {
      const model::Definition& called = spec().definitions[expr->index];
      Machine::bind(called.arguments, values_of(operands));
      for (const model::Binder& argument : called.arguments) trace(*argument.domain);
      trace(called.body);
    } else {
      for_each_child(*expr, [&](const ExprPtr& child) { trace(child); });
    }
  }

  bool for_each_value(const model::Binder& binder, const std::function<bool()>& visit) {
    trace(*binder.domain);
    return for_each_binding({binder}, {&state_}, visit);
  }

  // False once a term has settled a quantifier.
  bool trace_terms(const model::Expr& fold, size_t bound) {
    if (bound < fold.binders.size())
      return for_each_value(fold.binders[bound], [&] { return trace_terms(fold, bound + 1); });
    if (fold.fold == model::Fold::forall || fold.fold == model::Fold::exists) {
      return outcome_of([&] {
        return !is_true(fold.operands[0]) || is_true(fold.operands[1]) == (fold.fold == model::Fold::forall);
      });
    }
    if (is_true(fold.operands[0])) trace(fold.operands[1]);
    return true;
  }

  void store(const Statement& statement) {
    const auto cells = mapped(statement.targets, [&](const ExprPtr& target) { return cell_of(*target); });
    const model::Values values = values_of(statement.values);
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::optional<size_t> place = rules_.cells[cells[i]].values.position_of(values[i]);
      if (!place) throw model::Fault("a value is outside its domain", statement.span);
      if (probe_) {
        probe_->has_strayed = probe_->has_strayed || probe_->cell != cells[i];
        probe_->value = probe_->cell == cells[i] ? static_cast<int8_t>(*place) : probe_->value;
        continue;
      }
      std::ranges::replace_if(
          effect_on(cells[i]), [](int8_t value) { return value != kForbidden; }, static_cast<int8_t>(*place));
    }
  }

  bool execute(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::assign: store(statement); break;
      case Statement::Kind::let: Evaluator::bind(statement.binder, value_of(statement.value)); break;
      case Statement::Kind::require: return is_true(statement.value);
      case Statement::Kind::branch:
        return run(is_true(statement.value) ? statement.body : statement.otherwise);
      case Statement::Kind::loop:
        return for_each_value(statement.binder, [&] { return run(statement.body); });
      case Statement::Kind::again: throw InternalError("a sum of games has an extra turn");
    }
    return true;
  }

  // A statement about one cell, such as `c = not c`, needs no branch. So a move may change many cells.
  bool run(const model::Block& block) {
    return std::ranges::all_of(block, [&](const Statement& statement) {
      const bool may_map =
          !probe_ && (statement.kind == Statement::Kind::assign || statement.kind == Statement::Kind::branch);
      const std::optional<Image> image =
          may_map ? image_of([&] { return execute(statement); }) : std::nullopt;
      if (!image) return execute(statement);
      Effect& effect = effect_on(image->cell);
      for (int8_t& value : effect) {
        if (value != kForbidden)
          value = image->results.at(value).holds ? image->results.at(value).value : kForbidden;
      }
      if (!is_idle(effect)) return !possible_in(image->cell).empty();
      effects_.erase(image->cell);
      return true;
    });
  }

  bool play(const model::Move& move) {
    for (const model::Binder& argument : move.arguments) {
      trace(*argument.domain);
      const model::Extent values = extent(*argument.domain, {&state_});
      if (!values.finite()) throw Unsupported("there are infinitely many moves");
      if (values.empty()) return false;
      Evaluator::bind(argument, arguments_.emplace_back(values.at(choose(values.size()))));
    }
    return is_true(move.guard) && run(move.body);
  }

  GroundRules& rules_;
  model::State state_;
  std::vector<size_t> cell_at_;
  std::vector<Choice> choices_;
  size_t chosen_ = 0;
  std::optional<Probe> probe_;
  model::Values arguments_;
  std::map<size_t, Effect> effects_;  // of the run so far
};

}  // namespace

std::optional<GroundRules> ground(const model::InstancePtr& game, const std::vector<size_t>& variables) {
  const model::Spec& spec = *game->spec;
  GroundRules rules;
  model::Evaluator evaluator(game);
  for (const size_t variable : variables) {
    const model::Variable& declared = spec.variables[variable];
    const model::VariableLayout& layout = game->layout[variable];
    if (!is_finite(*declared.domain) || rules.cells.size() + layout.count > kMostCells) return std::nullopt;
    for (size_t position = layout.offset; position < layout.offset + layout.count; ++position) {
      const model::Values subscripts = layout.subscripts_of(position);
      for (size_t i = 0; i < subscripts.size(); ++i) evaluator.bind(declared.indices[i], subscripts[i]);
      const model::Extent values = evaluator.extent(*declared.domain);
      if (values.empty() || values.size() > kMostCellValues) return std::nullopt;
      rules.cells.push_back({variable, position, values});
    }
  }
  Tracer tracer(game, rules);
  const Work end = spent() + kMostGrounding;
  for (size_t player = 0; player < (spec.impartial ? 1 : 2); ++player) {
    for (const model::Move& move : spec.moves) {
      if (move.player.value_or(player) == player && !tracer.add_moves(move, player, end)) return std::nullopt;
    }
  }
  sort_unique(rules.moves);
  return rules;
}

}  // namespace pagoda::sums
