// The code is guessed from one size. The moves are then written as a formula in the size and in what they
// leave, and the interpreter, which is exact on binders over all ints, compares it with the code.
#include "sums/octal.hpp"

#include <span>

namespace pagoda::sums {
namespace {

using model::Binder, model::Domain, model::Expr, model::ExprPtr, model::Op, model::Statement;
using Exprs = std::vector<ExprPtr>;

constexpr std::array<int64_t, 5> kProbedSizes = {8, 32, 128, 512, 2048};
constexpr Work kRecognising = 1e6;
constexpr Work kWrittenNode = 0.3;
constexpr size_t kMostWrittenNodes = 50'000;
constexpr size_t kMostWrittenStatements = 500;
const model::Type kInt = {model::Type::Kind::integer};

[[noreturn]] void cannot_write() { throw Unsupported("the moves cannot be written as a formula"); }

ExprPtr share(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }
ExprPtr whole(int64_t number) { return literal_of(kInt, number); }
ExprPtr truth(bool holds) { return literal_of({}, model::Value::boolean(holds)); }
ExprPtr test(Op op, Exprs operands) { return share({.op = op, .operands = std::move(operands)}); }
ExprPtr minus(ExprPtr a, ExprPtr b) {
  return share({.op = Op::subtract, .type = kInt, .operands = {std::move(a), std::move(b)}});
}
ExprPtr local(const Binder& binder) { return share({.op = Op::local, .type = kInt, .index = binder.slot}); }
model::DomainPtr ints(ExprPtr low, ExprPtr high) {
  return std::make_shared<const Domain>(
      Domain{.kind = Domain::Kind::range, .type = kInt, .low = std::move(low), .high = std::move(high)});
}
ExprPtr some(const Binder& binder, ExprPtr body) {
  Expr exists;
  exists.op = Op::fold;
  exists.operands = {nullptr, std::move(body)};
  exists.fold = model::Fold::exists;
  exists.binders = {binder};
  return share(std::move(exists));
}

// Says that some move from a heap of `size` leaves two heaps, perhaps empty, that satisfy `wanted`.
class MoveWriter {
 public:
  using Wanted = std::function<ExprPtr(const ExprPtr&, const ExprPtr&)>;

  MoveWriter(const Heap& heap, ExprPtr size, Wanted wanted)
      : spec_(*heap.game->spec), is_item_(heap.is_item), size_(std::move(size)), wanted_(std::move(wanted)) {}

  ExprPtr write() {
    ExprPtr any = truth(false);
    for (const model::Move& move : spec_.moves)
      any = test(Op::logical_or, {any, write(move, 0, {{}, {size_}})});
    return any;
  }

 private:
  struct Point {
    std::map<size_t, ExprPtr> locals;
    Exprs heaps;
  };
  using Then = std::function<ExprPtr(const Point&)>;

  bool is_blind(const ExprPtr& expr) const { return reads_of(spec_, expr).variables.empty(); }

  Point called(const Expr& call, Point point) const {
    const model::Definition& definition = spec_.definitions[call.index];
    if (definition.measure) cannot_write();
    const Exprs arguments = mapped(call.operands, [&](const ExprPtr& one) { return at(one, point); });
    for (size_t i = 0; i < arguments.size(); ++i) point.locals[definition.arguments[i].slot] = arguments[i];
    return point;
  }

  model::DomainPtr at(const model::DomainPtr& domain, const Point& point) const {
    if (!domain) return nullptr;
    Domain copy = *domain;
    copy.window = nullptr;
    for (ExprPtr* part : {&copy.low, &copy.high, &copy.collection}) *part = at(*part, point);
    for (ExprPtr& member : copy.members) member = at(member, point);
    copy.element = at(copy.element, point);
    return std::make_shared<const Domain>(std::move(copy));
  }

  // The same value, in terms of the size and the move's arguments alone.
  ExprPtr at(const ExprPtr& expr, const Point& point) const {
    if (!expr) return nullptr;
    const size_t before = written_;
    const ExprPtr result = rewritten(expr, point);
    // A part that is used again is shared, but the interpreter reads it each time.
    written_ = before + sizes_.emplace(result, written_ + 1 - before).first->second;
    if (written_ > kMostWrittenNodes) cannot_write();
    return result;
  }

  ExprPtr rewritten(const ExprPtr& expr, const Point& point) const {
    spend(kWrittenNode);
    if (expr->op == Op::local && point.locals.contains(expr->index)) return point.locals.at(expr->index);
    if (expr->op == Op::variable && is_item_) cannot_write();
    if (expr->op == Op::variable) return point.heaps[0];
    if (expr->op == Op::call && !is_blind(spec_.definitions[expr->index].body))
      return at(spec_.definitions[expr->index].body, called(*expr, point));
    Expr copy = *expr;
    Point inner = point;
    // A def may be written out within itself, so each copy of a binder has a slot of its own.
    for (Binder& binder : copy.binders) {
      binder.domain = at(binder.domain, inner);
      const size_t slot = std::exchange(binder.slot, next_slot_++);
      inner.locals[slot] = share({.op = Op::local, .type = binder.domain->type, .index = binder.slot});
    }
    for (ExprPtr& operand : copy.operands) operand = at(operand, inner);
    copy.domain = at(copy.domain, inner);
    return share(std::move(copy));
  }

  ExprPtr either(const ExprPtr& condition, const Point& point, const Then& yes, const Then& no) const {
    return condition ? test(Op::conditional, {at(condition, point), yes(point), no(point)}) : yes(point);
  }

  // Goes through a domain that lists its items. Their order cannot matter to a move that only adds to a bag.
  ExprPtr for_each(const Binder& binder, const Point& first,
                   const std::function<ExprPtr(const Point&, const Then&)>& step, const Then& then) const {
    const model::DomainPtr domain = at(binder.domain, first);
    const bool is_listed = domain->kind == Domain::Kind::items && domain->collection->op == Op::collection &&
                           (is_item_ || domain->collection->type.kind == model::Type::Kind::sequence);
    if (!is_listed && (domain->kind != Domain::Kind::set || domain->members.size() != 1)) cannot_write();
    const Exprs& items = is_listed ? domain->collection->operands : domain->members;
    const std::function<ExprPtr(size_t, Point)> from = [&](size_t place, Point point) {
      if (place == items.size()) return then(point);
      point.locals[binder.slot] = items[place];
      return step(point, [&](const Point& next) { return from(place + 1, next); });
    };
    return from(0, first);
  }

  // Puts the items of a bag among the heaps. The bag variable stands for those that are there already.
  ExprPtr add(const ExprPtr& bag, Point point, const Then& then) const {
    const Exprs& sides = bag->operands;
    const auto adding = [&](size_t side) -> Then {
      return [&, side](const Point& next) { return add(sides[side], next, then); };
    };
    if (bag->op == Op::variable) return then(point);
    if (bag->op == Op::local && point.locals.contains(bag->index))
      return add(point.locals.at(bag->index), point, then);
    if (bag->op == Op::conditional) return either(sides[0], point, adding(1), adding(2));
    if (bag->op == Op::join && sides.size() == 2) return add(sides[0], point, adding(1));
    if (bag->op == Op::call) {
      return add(spec_.definitions[bag->index].body, called(*bag, point), [&](const Point& next) {
        return then({point.locals, next.heaps});
      });
    }
    if (bag->op == Op::remove && !is_blind(sides[0])) {
      return add(sides[0], point, [&](Point next) {
        const auto item = std::ranges::find(next.heaps, size_);
        const Expr& taken = *sides[1];
        if (taken.op != Op::collection || taken.operands.size() != 1 ||
            at(taken.operands[0], next) != size_ || item == next.heaps.end()) {
          cannot_write();
        }
        next.heaps.erase(item);
        return then(next);
      });
    }
    if (bag->op == Op::fold && bag->fold == model::Fold::collect && bag->binders.size() == 1) {
      const auto step = [&](const Point& here, const Then& rest) {
        const auto gather = [&](Point next) {
          next.heaps.push_back(at(sides[1], next));
          return rest(next);
        };
        return either(sides[0], here, gather, rest);
      };
      return for_each(bag->binders[0], point, step, then);
    }
    if (bag->op != Op::collection) cannot_write();
    for (const ExprPtr& item : sides) point.heaps.push_back(at(item, point));
    return then(point);
  }

  ExprPtr run(std::span<const Statement> block, Point point, const Then& then) const {
    if (block.empty()) return then(point);
    if (++statements_ > kMostWrittenStatements) cannot_write();  // each is a level of recursion
    const Statement& statement = block.front();
    const Then rest = [&](const Point& next) { return run(block.subspan(1), next, then); };
    switch (statement.kind) {
      case Statement::Kind::assign:
        if (statement.targets.size() != 1) break;
        if (is_item_) return add(statement.values[0], point, rest);
        point.heaps = {at(statement.values[0], point)};
        return rest(point);
      case Statement::Kind::let:
        point.locals[statement.binder.slot] = at(statement.value, point);
        return rest(point);
      case Statement::Kind::require:
        return either(statement.value, point, rest, [](const Point&) { return truth(false); });
      case Statement::Kind::branch:
        return either(
            statement.value, point, [&](const Point& next) { return run(statement.body, next, rest); },
            [&](const Point& next) { return run(statement.otherwise, next, rest); });
      case Statement::Kind::loop:
        return for_each(
            statement.binder, point,
            [&](const Point& next, const Then& after) { return run(statement.body, next, after); }, rest);
      case Statement::Kind::again: break;
    }
    cannot_write();
  }

  ExprPtr write(const model::Move& move, size_t chosen, Point point) const {
    if (chosen < move.arguments.size()) {
      Binder argument = move.arguments[chosen];
      if (is_item_ && !reads_of(spec_, *argument.domain).variables.empty()) {
        point.locals[argument.slot] = size_;
        return write(move, chosen + 1, point);
      }
      argument.domain = at(argument.domain, point);
      return some(argument, write(move, chosen + 1, point));
    }
    const Then finish = [&](Point last) {
      if (last.heaps.size() > 2) cannot_write();
      last.heaps.resize(2, whole(0));
      return wanted_(last.heaps[0], last.heaps[1]);
    };
    return either(
        move.guard, point, [&](const Point& next) { return run(move.body, next, finish); },
        [](const Point&) { return truth(false); });
  }

  const model::Spec& spec_;
  bool is_item_;
  ExprPtr size_;
  Wanted wanted_;
  mutable std::map<ExprPtr, size_t> sizes_;  // as trees
  mutable size_t written_ = 0;
  mutable size_t statements_ = 0;
  mutable size_t next_slot_ = spec_.slot_count + 2;
};

ExprPtr is_among(ExprPtr number, const std::set<int64_t>& numbers) {
  const Domain listed{.kind = Domain::Kind::set, .type = kInt, .members = mapped(numbers, whole)};
  Expr member = *test(Op::member, {std::move(number)});
  member.domain = std::make_shared<const Domain>(listed);
  return share(std::move(member));
}

bool holds_for_all_sizes(model::Interpreter& rules, const Heap& heap, const Code& code) {
  const Binder size{"size", rules.spec().slot_count, ints(whole(code.from), nullptr)};
  const ExprPtr n = local(size);
  const auto is_outside_code = [&](const ExprPtr& a, const ExprPtr& b) {
    const ExprPtr are_two =
        test(Op::logical_and, {test(Op::less, {whole(0), a}), test(Op::less, {whole(0), b})});
    const ExprPtr taken = minus(minus(n, a), b);
    const ExprPtr one_is_empty =
        test(Op::logical_or, {test(Op::equal, {a, whole(0)}), test(Op::equal, {b, whole(0)})});
    return test(
        Op::logical_not,
        {test(Op::conditional, {are_two, is_among(taken, code.leaving_two),
                                test(Op::logical_and, {one_is_empty, is_among(taken, code.leaving_one)})})});
  };
  if (rules.holds(some(size, MoveWriter(heap, n, is_outside_code).write()))) return false;

  const auto is_ever_missing = [&](int64_t taken, const ExprPtr& low, const ExprPtr& high) {
    const Binder first{"first", size.slot + 1, ints(low, high)};
    const auto leaves_them = [&](const ExprPtr& a, const ExprPtr& b) {
      const ExprPtr has_first =
          test(Op::logical_or, {test(Op::equal, {a, local(first)}), test(Op::equal, {b, local(first)})});
      return test(Op::logical_and, {is_among(minus(minus(n, a), b), {taken}), has_first});
    };
    return rules.holds(
        some(size, some(first, test(Op::logical_not, {MoveWriter(heap, n, leaves_them).write()}))));
  };
  return std::ranges::none_of(code.leaving_one,
                              [&](int64_t k) { return is_ever_missing(k, whole(0), whole(0)); }) &&
         std::ranges::none_of(code.leaving_two, [&](int64_t k) {
           return is_ever_missing(k, whole(1), minus(n, whole(k + 1)));
         });
}

std::optional<Code> guess_code(model::Interpreter& rules, const Heap& heap, int64_t size) {
  Code code{size, {}, {}};
  bool fits = true;
  for_each_rest(rules, heap, size, [&](std::vector<int64_t> rest) {
    std::erase(rest, 0);
    int64_t taken = size;
    for (const int64_t left : rest) taken -= left;
    fits = fits && rest.size() <= 2 && 0 <= taken && 2 * taken <= size;
    (rest.size() == 2 ? code.leaving_two : code.leaving_one).insert(taken);
  });
  return fits ? std::optional(code) : std::nullopt;
}

}  // namespace

bool is_heap(const model::Spec& spec, const Group& group) {
  if (group.variables.size() != 1 || group.kind == Group::Kind::counts) return false;
  const model::Variable& variable = spec.variables[group.variables[0]];
  const model::Type& type = variable.domain->type;
  // A heap's values are worked out from 0 or 1 up, so its domain must have no gap, and no higher floor.
  const Domain& sizes = variable.domain->element ? *variable.domain->element : *variable.domain;
  const bool has_floor = sizes.low && (sizes.low->op != Op::literal || sizes.low->value > model::Value(1));
  return (group.kind == Group::Kind::items ? *type.element : type) == kInt &&
         sizes.kind != Domain::Kind::set && !has_floor &&
         variable.indices.size() == (group.kind == Group::Kind::rows ? 1 : 0);
}

size_t count_of_heaps(const model::Instance& instance, const Group& group) {
  return instance.layout[group.variables[0]].count;
}

Heap heap_at(const model::InstancePtr& instance, const Group& group, size_t row) {
  Heap heap;
  heap.variable = group.variables[0];
  heap.position = instance->layout[heap.variable].offset + row;
  if (group.kind == Group::Kind::rows) heap.row = instance->layout[heap.variable].indices[0].at(row);
  heap.is_item = group.kind == Group::Kind::items;
  auto game = std::make_shared<model::Instance>(*game_of(instance, group, heap.row));
  auto spec = std::make_shared<model::Spec>(*game->spec);
  model::DomainPtr& domain = spec->variables[heap.variable].domain;
  const ExprPtr& low = (domain->element ? domain->element : domain)->low;
  if (low && low->op == Op::literal && low->value == model::Value(1)) heap.least = 1;
  const model::DomainPtr sizes = ints(whole(heap.least), nullptr);
  domain = heap.is_item ? std::make_shared<const Domain>(Domain{
                              .kind = Domain::Kind::collections, .type = domain->type, .element = sizes})
                        : sizes;
  game->spec = std::move(spec);
  heap.game = std::move(game);
  return heap;
}

void for_each_rest(model::Interpreter& rules, const Heap& heap, int64_t size,
                   const std::function<void(const std::vector<int64_t>&)>& visit) try {
  model::State state = rules.blank_state();
  state.cells[heap.position] = heap.holding(size);
  std::vector<int64_t> rest;
  const auto list = [&](const model::Action&, model::State&& next) {
    const model::Value& left = next.cells[heap.position];
    rest.clear();
    for (const model::Value& item : heap.is_item ? std::span(left.items()) : std::span(&left, 1)) {
      if (item.number() >= size) throw Unsupported("a heap may grow, or stay as it is");
      rest.push_back(item.number().small());
    }
    visit(rest);
    return true;
  };
  if (rules.for_each_move(state, list) != model::Coverage::all)
    throw Unsupported("there are infinitely many moves");
} catch (const model::Fault&) {
  throw Unsupported("the rules fault on a heap of some size");
}

int64_t Code::most_taken() const {
  return std::max(leaving_one.empty() ? 0 : *leaving_one.rbegin(),
                  leaving_two.empty() ? 0 : *leaving_two.rbegin());
}

std::optional<Code> code_of(const Heap& heap) {
  const Deadline limit = Deadline().limited_to(kRecognising);
  try {
    model::Interpreter rules(heap.game, limit);
    for (const int64_t size : kProbedSizes) {
      const std::optional<Code> code = guess_code(rules, heap, size);
      if (code && holds_for_all_sizes(rules, heap, *code)) return code;
    }
  } catch (const OutOfTime&) {
    if (limit.cause() != Deadline::Cause::work) throw;
  } catch (const Unsupported&) {
    return std::nullopt;
  } catch (const model::Fault&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace pagoda::sums
