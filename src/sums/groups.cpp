#include "sums/groups.hpp"

#include "model/evaluator.hpp"

namespace pagoda::sums {
namespace {

using model::Block, model::Domain, model::ExprPtr, model::Op, model::Spec, model::Statement;

bool reads_no_variable(const Spec& spec, const ExprPtr& expr) {
  return reads_of(spec, expr).variables.empty();
}

// The move is legal in a bag just where it is legal in the bag of one of its items. What it does there, if it
// does not fault, it does in any bag with that item, and leaves the other items alone.
class ItemTest {
 public:
  ItemTest(const Spec& spec, Group::Kind kind) : spec_(spec), counts_(kind == Group::Kind::counts) {}

  bool passes(const model::Move& move) const {
    size_t choices = 0;
    for (const model::Binder& argument : move.arguments) {
      if (is_the_items(*argument.domain)) {
        ++choices;
      } else if (!reads_of(spec_, *argument.domain).variables.empty()) {
        return false;
      }
    }
    for (const ExprPtr& condition : model::conjuncts(move.guard)) {
      if (asks_for_an_item(*condition)) {
        ++choices;
      } else if (!is_blind(condition)) {
        return false;
      }
    }
    return choices == 1 && only_adds_and_removes(move.body);
  }

 private:
  bool is_blind(const ExprPtr& expr) const { return reads_no_variable(spec_, expr); }
  bool are_blind(const std::vector<ExprPtr>& exprs) const {
    return std::ranges::all_of(exprs, [&](const ExprPtr& expr) { return is_blind(expr); });
  }
  bool is_the_items(const Domain& domain) const {
    return !counts_ && domain.kind == Domain::Kind::items && domain.collection->op == Op::variable;
  }

  bool asks_for_an_item(const model::Expr& test) const {
    if (test.op == Op::member) return is_the_items(*test.domain) && are_blind(test.operands);
    if (!counts_ || (test.op != Op::less && test.op != Op::less_equal)) return false;
    const model::Expr& least = *test.operands[0];
    const model::Expr& count = *test.operands[1];
    return least.op == Op::literal && least.value == model::Value(test.op == Op::less ? 0 : 1) &&
           count.op == Op::variable && are_blind(count.operands);
  }

  // The target's old value, with something added or removed.
  bool is_change(const ExprPtr& value, const ExprPtr& target) const {
    const std::vector<ExprPtr>& sides = value->operands;
    if (value->op == Op::variable) return sides == target->operands;
    if (value->op == Op::conditional)
      return is_blind(sides[0]) && is_change(sides[1], target) && is_change(sides[2], target);
    const bool adds = value->op == (counts_ ? Op::add : Op::join);
    if ((!adds && value->op != (counts_ ? Op::subtract : Op::remove)) || sides.size() != 2) return false;
    return (is_change(sides[0], target) && is_blind(sides[1])) ||
           (adds && is_blind(sides[0]) && is_change(sides[1], target));
  }

  bool only_adds_and_removes(const Block& block) const {
    return std::ranges::all_of(block, [&](const Statement& statement) {
      if (statement.kind == Statement::Kind::assign) {
        const ExprPtr& target = statement.targets[0];
        return statement.targets.size() == 1 && are_blind(target->operands) &&
               is_change(statement.values[0], target);
      }
      return is_blind(statement.value) &&
             (!statement.binder.domain || reads_of(spec_, *statement.binder.domain).variables.empty()) &&
             only_adds_and_removes(statement.body) && only_adds_and_removes(statement.otherwise);
    });
  }

  const Spec& spec_;
  bool counts_;
};

std::optional<size_t> row_argument(const Spec& spec, const model::Move& move) {
  for (size_t place = 0; place < move.arguments.size(); ++place) {
    const model::Reads reads = reads_of(spec, *move.arguments[place].domain);
    bool keeps = !reads.state() && reads.free_slots.empty();
    for_each_part(move, [&](const ExprPtr& part) {
      keeps = keeps && keeps_to_row(spec, part, move.arguments[place].slot);
    });
    if (keeps) return place;
  }
  return std::nullopt;
}

void classify(const Spec& spec, Group& group) {
  for (const size_t move : group.moves) {
    if (const std::optional<size_t> place = row_argument(spec, spec.moves[move]))
      group.row_arguments.push_back(*place);
  }
  if (!group.variables.empty() && group.row_arguments.size() == group.moves.size())
    group.kind = Group::Kind::rows;
  if (group.variables.size() != 1) return;
  const model::Variable& variable = spec.variables[group.variables[0]];
  if (group.kind == Group::Kind::rows && variable.indices.size() == 1) return;
  const bool is_array = !variable.indices.empty();
  const Group::Kind kind = is_array ? Group::Kind::counts : Group::Kind::items;
  const auto passes = [&](size_t move) { return ItemTest(spec, kind).passes(spec.moves[move]); };
  if (variable.domain->type.kind == (is_array ? model::Type::Kind::integer : model::Type::Kind::bag) &&
      std::ranges::all_of(group.moves, passes)) {
    group.kind = kind;
  }
}

}  // namespace

void for_each_part(const model::Move& move, const std::function<void(const ExprPtr&)>& visit) {
  for (const model::Binder& argument : move.arguments) for_each_child(*argument.domain, visit);
  if (move.guard) visit(move.guard);
  for_each_child(move.body, visit);
}

bool is_normal_play(const Spec& spec) {
  const auto loses = [](const model::StuckRule& rule) {
    return rule.outcome == model::Outcome::loss && !rule.condition;
  };
  return spec.players && !spec.has_extra_turns && spec.end_rules.empty() && !spec.payoff &&
         std::ranges::all_of(spec.stuck_rules, loses);
}

bool keeps_to_row(const Spec& spec, const ExprPtr& expr, size_t slot) {
  if (reads_no_variable(spec, expr)) return true;
  const auto is_row = [&](const ExprPtr& one) { return one->op == Op::local && one->index == slot; };
  if (expr->op == Op::variable && (expr->operands.empty() || !is_row(expr->operands[0]))) return false;
  bool keeps = true;
  for_each_child(*expr, [&](const ExprPtr& child) { keeps = keeps && keeps_to_row(spec, child, slot); });
  if (!keeps || expr->op != Op::call) return keeps;
  const model::Definition& called = spec.definitions[expr->index];
  for (const model::Binder& argument : called.arguments) {
    if (!reads_of(spec, *argument.domain).variables.empty()) return false;
  }
  if (reads_no_variable(spec, called.body) && reads_no_variable(spec, called.measure)) return true;
  const auto place =
      static_cast<size_t>(std::ranges::find_if(expr->operands, is_row) - expr->operands.begin());
  return !called.measure && place < called.arguments.size() &&
         keeps_to_row(spec, called.body, called.arguments[place].slot);
}

std::vector<Group> groups_of(const Spec& spec) {
  std::vector<Group> groups;
  for (size_t move = 0; move < spec.moves.size(); ++move) {
    std::set<size_t> used;
    for_each_part(spec.moves[move], [&](const ExprPtr& part) { used.merge(reads_of(spec, part).variables); });
    Group joined{.variables = {used.begin(), used.end()}, .moves = {move}};
    std::erase_if(groups, [&](const Group& group) {
      if (std::ranges::none_of(group.variables, [&](size_t one) { return used.contains(one); })) return false;
      append(joined.variables, group.variables);
      append(joined.moves, group.moves);
      return true;
    });
    sort_unique(joined.variables);
    sort_unique(joined.moves);
    groups.push_back(std::move(joined));
  }
  std::ranges::stable_sort(groups, {}, &Group::variables);
  for (Group& group : groups) classify(spec, group);
  return groups;
}

ExprPtr literal_of(const model::Type& type, model::Value value) {
  return std::make_shared<const model::Expr>(model::Expr{.type = type, .value = std::move(value)});
}

model::InstancePtr game_of(const model::InstancePtr& instance, const Group& group,
                           const std::optional<model::Value>& row) {
  auto spec = std::make_shared<Spec>(*instance->spec);
  spec->moves.clear();
  model::Evaluator evaluator(instance);
  for (size_t i = 0; i < group.moves.size(); ++i) {
    model::Move move = instance->spec->moves[group.moves[i]];
    if (row) {
      model::DomainPtr& rows = move.arguments[group.row_arguments[i]].domain;
      if (!evaluator.contains(*rows, *row)) continue;
      rows = std::make_shared<const Domain>(
          Domain{.kind = Domain::Kind::set, .type = rows->type, .members = {literal_of(rows->type, *row)}});
    }
    spec->moves.push_back(std::move(move));
  }
  auto game = std::make_shared<model::Instance>(*instance);
  game->spec = std::move(spec);
  return game;
}

}  // namespace pagoda::sums
