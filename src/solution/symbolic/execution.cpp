#include "solution/symbolic/execution.hpp"

#include "elaborate/build.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_rounds = 12;
constexpr size_t largest_value = 3000;

// The round of its loops in which a store would reach the cell.
Exprs round_of(const Store& store, const Exprs& subscripts) {
  Substitution found;
  solve(store.subscripts, subscripts, store.over, found);
  if (found.size() < store.over.size()) throw Unsupported("the cells that a loop sets cannot be told");
  return mapped(store.over, [&](const Binder& binder) { return found.at(binder.slot); });
}

ExprPtr cell_at(Algebra& algebra, const Position& position, size_t array, const Exprs& subscripts) {
  if (position.values.contains(array)) return position.values.at(array);
  ExprPtr value = variable(algebra.spec(), array, subscripts);
  if (!position.stores.contains(array)) return value;
  for (const Store& store : position.stores.at(array)) {
    const ExprPtr stored = algebra.substituted(store.value, binding(store.over, round_of(store, subscripts)));
    value = choice(is_stored_by(algebra, store, subscripts), stored, value);
  }
  return value;
}

class Runner {
 public:
  Runner(Algebra& algebra, Position position)
      : algebra_(algebra), effect_{std::move(position), truth(true)} {}

  Effect finish() && {
    effect_.legal = algebra_.simplified(effect_.legal);
    return std::move(effect_);
  }

  void run(const model::Block& block, Substitution locals, const ExprPtr& when) {
    for (const model::Statement& statement : block) {
      using enum model::Statement::Kind;
      const ExprPtr value = statement.value ? read(statement.value, locals) : nullptr;
      switch (statement.kind) {
        case assign: store(statement, locals, when); break;
        case let: locals[statement.binder.slot] = value; break;
        case branch:
          if (!is_false(value)) run(statement.body, locals, all_of({when, value}));
          if (!is_true(value)) run(statement.otherwise, locals, all_of({when, negation(value)}));
          break;
        case loop: repeat(statement, locals, when); break;
        case require: {
          const ExprPtr needed =
              over_.empty() ? implies(when, value) : fold(Fold::forall, over_, when, value);
          effect_.legal = all_of({effect_.legal, needed});
          break;
        }
        case again: throw Unsupported("a move gives another turn");
      }
    }
  }

  // The locals are values already, so they are put in last.
  ExprPtr read(const ExprPtr& expr, const Substitution& locals) {
    const Position& from = over_.empty() ? effect_.next : before_loop_;
    Substitution known = locals;
    std::erase_if(known, [](const auto& each) { return reads_state(each.second); });
    const ExprPtr value = algebra_.simplified(
        algebra_.substituted(value_at(algebra_, from, algebra_.substituted(expr, known)), locals));
    if (size_of(value) > largest_value) throw Unsupported("a move is too long to write out");
    return value;
  }

 private:
  void store(const model::Statement& statement, const Substitution& locals, const ExprPtr& when) {
    const auto here = [&](const ExprPtr& expr) { return read(expr, locals); };
    const Exprs values = mapped(statement.values, here);
    const auto cells =
        mapped(statement.targets, [&](const ExprPtr& target) { return mapped(target->operands, here); });
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t index = statement.targets[i]->index;
      if (!cells[i].empty()) {
        effect_.next.stores[index].push_back({over_, when, cells[i], values[i]});
      } else if (over_.empty()) {
        effect_.next.values[index] = choice(when, values[i], cell_at(algebra_, effect_.next, index, {}));
      } else {
        throw Unsupported("a long loop changes a variable");
      }
    }
  }

  // The rounds of a long loop are taken not to see each other's stores.
  void repeat(const model::Statement& loop, Substitution locals, const ExprPtr& when) {
    const DomainPtr domain = elaborate::with_parts(loop.binder.domain, false,
                                                   [&](const ExprPtr& part) { return read(part, locals); });
    if (const auto values = algebra_.values_of(*domain, most_rounds)) {
      for (const ExprPtr& value : *values) {
        locals[loop.binder.slot] = value;
        run(loop.body, locals, when);
      }
      return;
    }
    if (over_.empty()) before_loop_ = effect_.next;
    over_.push_back(algebra_.fresh(loop.binder.name, domain));
    locals[loop.binder.slot] = local(over_.back());
    run(loop.body, locals, when);
    over_.pop_back();
  }

  Algebra& algebra_;
  Effect effect_;
  Binders over_;  // of the long loops round the statement at hand
  Position before_loop_;
};

}  // namespace

ExprPtr is_stored_by(Algebra& algebra, const Store& store, const Exprs& subscripts) {
  const Exprs round = round_of(store, subscripts);
  const ExprPtr hits = all_of({store.when, all_equal(subscripts, store.subscripts)});
  return algebra.simplified(
      all_of({within(store.over, round), algebra.substituted(hits, binding(store.over, round))}));
}

Effect perform(Algebra& algebra, const Position& position, const model::Block& block,
               const Substitution& locals) {
  Runner runner(algebra, position);
  runner.run(block, locals, truth(true));
  return std::move(runner).finish();
}

Effect play(Algebra& algebra, const Position& position, size_t move, const Exprs& arguments) {
  const model::Move& rule = algebra.spec().moves[move];
  const Substitution given = binding(rule.arguments, arguments);
  Effect effect = perform(algebra, position, rule.body, given);
  const ExprPtr offered = all_of({within(rule.arguments, mapped(rule.arguments, local)), rule.guard});
  effect.legal = all_of({Runner(algebra, position).read(offered, given), effect.legal});
  if (const ExprPtr& turn = position.turn)
    effect.next.turn = algebra.simplified(
        choice(equal(turn, literal(turn->type, 0)), literal(turn->type, 1), literal(turn->type, 0)));
  return effect;
}

ExprPtr value_at(Algebra& algebra, const Position& position, const ExprPtr& expr) {
  const auto here = [&](const ExprPtr& part) { return value_at(algebra, position, part); };
  return algebra.simplified(rewritten(algebra.simplified(expr), [&](const ExprPtr& part) -> ExprPtr {
    if (part->op == Op::start) return part;
    if (part->op == Op::turn) return position.turn;
    if (part->op == Op::stuck) return any_of({is_over(algebra, position), has_no_move(algebra, position)});
    if (part->op == Op::variable)
      return cell_at(algebra, position, part->index, mapped(part->operands, here));
    return is_total(part) || is_fold(part, Fold::xorsum) ? total_at(algebra, position, part) : nullptr;
  }));
}

ExprPtr with_primes_at(Algebra& algebra, const Position& position, const ExprPtr& expr) {
  const auto is_primed = [](const ExprPtr& part) { return part->primed; };
  return algebra.simplified(rewritten(algebra.simplified(expr), [&](const ExprPtr& part) -> ExprPtr {
    if (!contains(part, is_primed)) return part;
    if (same(part, primed(part))) return value_at(algebra, position, primed(part, false));
    return part->op == Op::variable && part->primed ? cell_at(algebra, position, part->index, part->operands)
                                                    : nullptr;
  }));
}

Binders arguments_of(Algebra& algebra, const Position& position, size_t move) {
  Binders binders;
  Substitution given;
  for (const Binder& argument : algebra.spec().moves[move].arguments) {
    const auto here = [&](const ExprPtr& part) { return Runner(algebra, position).read(part, given); };
    binders.push_back(algebra.fresh(argument.name, elaborate::with_parts(argument.domain, true, here)));
    given[argument.slot] = local(binders.back());
  }
  return binders;
}

bool may_make(const model::Move& move, const Position& position) {
  return !move.player || !position.turn || position.turn->op != Op::literal ||
         position.turn->value.ordinal() == *move.player;
}

ExprPtr is_over(Algebra& algebra, const Position& position) {
  return value_at(algebra, position, any_of(mapped(algebra.spec().end_rules, &model::EndRule::condition)));
}

ExprPtr has_no_move(Algebra& algebra, const Position& position) {
  Exprs barred;
  for (size_t move = 0; move < algebra.spec().moves.size(); ++move) {
    if (!may_make(algebra.spec().moves[move], position)) continue;
    const Binders binders = arguments_of(algebra, position, move);
    const Exprs arguments = mapped(binders, local);
    Exprs needs = operands_of(Op::logical_and, play(algebra, position, move, arguments).legal);
    Exprs given = operands_of(Op::logical_and, algebra.simplified(within(binders, arguments)));
    std::erase_if(needs, [&](const ExprPtr& need) { return !add_new(given, need); });
    const ExprPtr illegal = negation(all_of(needs));
    barred.push_back(binders.empty() ? illegal : fold(Fold::forall, binders, nullptr, illegal));
  }
  return algebra.simplified(all_of(barred));
}

ExprPtr declared_result(Algebra& algebra, const Position& position, size_t player) {
  ExprPtr result = number(0);
  const std::vector<model::EndRule>& rules = algebra.spec().end_rules;
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
    result = choice(rule->condition, number(!rule->winner ? 0 : *rule->winner == player ? 1 : -1), result);
  return value_at(algebra, position, result);
}

ExprPtr stuck_result(Algebra& algebra, const Position& position) {
  ExprPtr result = number(-1);
  const std::vector<model::StuckRule>& rules = algebra.spec().stuck_rules;
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
    result = choice(all_of({rule->condition}), number(static_cast<int64_t>(rule->outcome) - 1), result);
  return value_at(algebra, position, result);
}

}  // namespace pagoda::solution
