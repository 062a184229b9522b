// Runs each move with the cells unknown. Where it comes to need one, it is run once for each value. Every
// value is the interpreter's: this file only follows which cells an evaluation depends on.
#include "sums/ground.hpp"

#include <numeric>
#include <random>

#include "model/describe.hpp"
#include "model/interpreter.hpp"

namespace pagoda::sums {
namespace {

using model::ExprPtr, model::Op, model::Statement, model::Value;

constexpr size_t kMostCells = 1 << 14;
constexpr Work kMostGrounding = 2e6;
constexpr size_t kMostBranches = 1 << 14;  // of one move with its first argument
constexpr Work kTracedCell = 0.3;
constexpr size_t kCheckedPositions = 40;
constexpr Work kMostChecking = 20e3;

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

  size_t choose(size_t count) {
    if (chosen_ == choices_.size()) choices_.push_back({0, count});
    return choices_[chosen_++].taken;
  }

  Effect& effect_on(size_t cell) {
    const auto [entry, is_new] = effects_.try_emplace(cell, rules_.cells[cell].values.size());
    if (is_new) std::iota(entry->second.begin(), entry->second.end(), int8_t{0});
    return entry->second;
  }

  void show(size_t cell, int8_t value) {
    state_.cells[rules_.cells[cell].position] = rules_.cells[cell].values.at(static_cast<size_t>(value));
  }

  void need(size_t cell) {
    Effect& effect = effect_on(cell);
    Effect possible = effect;
    std::erase(possible, kForbidden);
    sort_unique(possible);
    const int8_t now = possible[possible.size() == 1 ? 0 : choose(possible.size())];
    std::ranges::replace_if(
        effect, [&](int8_t value) { return value != now; }, kForbidden);
    show(cell, now);
  }

  bool is_blind(const ExprPtr& expr) { return !expr || reads(expr).variables.empty(); }

  Value value_of(const ExprPtr& expr) {
    trace(expr);
    return evaluate(*expr, {&state_});
  }
  bool is_true(const ExprPtr& condition) { return !condition || value_of(condition).truth(); }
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
    if (!is_true(fold.operands[0])) return true;
    const Value term = value_of(fold.operands[1]);
    const bool is_quantifier = fold.fold == model::Fold::forall || fold.fold == model::Fold::exists;
    return !is_quantifier || term.truth() == (fold.fold == model::Fold::forall);
  }

  // `c = not c`, or the like, needs no branch. So a move may turn over a long run of coins.
  bool stores_own_image(const ExprPtr& target, const ExprPtr& value) {
    if (value->op != Op::logical_not && value->op != Op::subtract && value->op != Op::bitwise_xor)
      return false;
    const size_t cell = cell_of(*target);
    for (const ExprPtr& operand : value->operands) {
      if (!is_blind(operand) && (operand->op != Op::variable || cell_of(*operand) != cell)) return false;
    }
    Effect effect = effect_on(cell);
    for (int8_t& after : effect) {
      if (after == kForbidden) continue;
      show(cell, after);
      if (value->op == Op::bitwise_xor && state_.cells[rules_.cells[cell].position].number() < 0)
        return false;
      const std::optional<size_t> place = rules_.cells[cell].values.position_of(evaluate(*value, {&state_}));
      if (!place) return false;
      after = static_cast<int8_t>(*place);
    }
    effects_[cell] = std::move(effect);
    return true;
  }

  void store(const Statement& statement) {
    if (statement.targets.size() == 1 && stores_own_image(statement.targets[0], statement.values[0])) return;
    const auto cells = mapped(statement.targets, [&](const ExprPtr& target) { return cell_of(*target); });
    const model::Values values = values_of(statement.values);
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::optional<size_t> place = rules_.cells[cells[i]].values.position_of(values[i]);
      if (!place) throw model::Fault("a value is outside its domain", statement.span);
      std::ranges::replace_if(
          effect_on(cells[i]), [](int8_t value) { return value != kForbidden; }, static_cast<int8_t>(*place));
    }
  }

  bool run(const model::Block& block) {
    return std::ranges::all_of(block, [&](const Statement& statement) {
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
  model::Values arguments_;
  std::map<size_t, Effect> effects_;  // of the run so far
};

std::set<std::vector<uint8_t>> successors(const GroundRules& rules, const model::State& state) {
  const std::vector<uint8_t> values = rules.values_in(state);
  std::set<std::vector<uint8_t>> all;
  for (const GroundMove& move : rules.moves) {
    const auto forbids = [&](const auto& one) { return one.second[values[one.first]] == kForbidden; };
    spend(kTracedCell);
    if (move.player != state.turn || std::ranges::any_of(move.effects, forbids)) continue;
    if (move.faults) throw Unsupported("the rules may fault");
    std::vector<uint8_t> next = values;
    for (const auto& [cell, effect] : move.effects) next[cell] = static_cast<uint8_t>(effect[values[cell]]);
    all.insert(std::move(next));
  }
  return all;
}

}  // namespace

std::vector<uint8_t> GroundRules::values_in(const model::State& state) const {
  return mapped(cells, [&](const Cell& cell) {
    const std::optional<size_t> place = cell.values.position_of(state.cells[cell.position]);
    if (!place) throw Unsupported("a cell is outside its domain");
    return static_cast<uint8_t>(*place);
  });
}

std::string GroundRules::name_of(const model::Instance& instance, size_t cell) const {
  const size_t variable = cells[cell].variable;
  return describe_cell(*instance.spec, variable,
                       instance.layout[variable].subscripts_of(cells[cell].position));
}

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

void cross_check(const GroundRules& rules, const model::InstancePtr& game, const model::State& start) {
  model::Interpreter interpreter(game);
  std::minstd_rand random;
  model::State state = start;
  const Work end = spent() + kMostChecking;
  for (size_t step = 0; step < kCheckedPositions && spent() < end; ++step) {
    state.turn = game->spec->impartial ? 0 : step % 2;
    std::set<std::vector<uint8_t>> expected;
    model::State chosen = start;
    size_t count = 0;
    interpreter.for_each_move(state, [&](const model::Action&, model::State&& next) {
      expected.insert(rules.values_in(next));
      if (random() % ++count == 0) chosen = std::move(next);
      return true;
    });
    if (expected != successors(rules, state))
      throw InternalError("the moves of a board, written out for sums, differ from the interpreter's");
    state = std::move(chosen);
  }
}

}  // namespace pagoda::sums
