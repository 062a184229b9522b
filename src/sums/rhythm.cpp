#include "sums/rhythm.hpp"

namespace pagoda::sums {
namespace {

using model::Number;

constexpr Work kAnalysedNode = 2;

[[noreturn]] void no_rhythm() { throw Unsupported("the claim is not seen to repeat as the heaps grow"); }

Number denominator_of(const Number& number) {
  if (!number.is_rational()) no_rhythm();
  return Number(mpz_class(number.rational().get_den()));
}

}  // namespace

Rhythm::Rhythm(model::Evaluator& evaluator, std::set<Unknown> unknowns, Unknown varied)
    : evaluator_(evaluator), unknowns_(std::move(unknowns)), varied_(varied) {
  if (varied.kind == Unknown::Kind::local) locals_[varied.index] = of_unknown(varied);
}

void Rhythm::add_period(const Number& start, const Number& length) {
  threshold_ = std::max(threshold_, start);
  period_ = period_ * length / gcd(period_, length);
}

void Rhythm::add(const model::ExprPtr& expr) {
  if (expr && of(expr).slope != 0) no_rhythm();
}

void Rhythm::add_heap(const model::ExprPtr& size, int64_t start, int64_t length) {
  const Growth growth = of(size);
  if (growth.slope == 0) return;
  if (sign_of_difference(growth, {0, start}) != 1) no_rhythm();
  add_period(0, denominator_of(growth.slope / length));
}

// None if it is only periodic.
std::optional<int> Rhythm::sign_of_difference(const Growth& a, const Growth& b) {
  const Number slope = a.slope - b.slope;
  if (!a.offset || !b.offset) {
    if (slope != 0) no_rhythm();
    return std::nullopt;
  }
  const Number offset = a.offset->number() - b.offset->number();
  if (slope == 0) return offset.sign();
  add_period(floor(-offset / slope) + 1, 1);
  return slope.sign();
}

// If so, it binds the locals that are read.
bool Rhythm::is_closed(const model::Reads& reads) {
  const auto is_unknown = [&](size_t index) { return unknowns_.contains({Unknown::Kind::parameter, index}); };
  if (reads.state() || std::ranges::any_of(reads.parameters, is_unknown) ||
      !std::ranges::all_of(reads.free_slots, [&](size_t slot) { return locals_.at(slot).is_fixed(); })) {
    return false;
  }
  for (const size_t slot : reads.free_slots) evaluator_.bind({"", slot, nullptr}, *locals_.at(slot).offset);
  return true;
}

Rhythm::Growth Rhythm::is_member(const Growth& item, const model::Domain& domain) {
  if (!item.slope.is_integer()) no_rhythm();
  if (!is_closed(reads_of(evaluator_.spec(), domain))) {
    for_each_child(domain, [&](const model::ExprPtr& bound) {
      if (bound->type.is_collection() || item.slope == 0) add(bound);
      if (item.slope != 0) sign_of_difference(item, bound->type.is_collection() ? Growth{} : of(bound));
    });
    return {};
  }
  if (item.slope == 0)
    return item.offset ? Growth{0, model::Value::boolean(evaluator_.contains(domain, *item.offset))}
                       : Growth{};

  const model::Extent values = evaluator_.extent(domain);
  if (values.is_range()) {
    for (const auto& end : {values.low(), values.high()}) {
      if (end) sign_of_difference(item, {0, *end});
    }
  } else if (values.finite()) {
    for (size_t i = 0; i < values.size(); ++i) sign_of_difference(item, {0, values.at(i)});
  }
  return {};
}

Rhythm::Growth Rhythm::of_cell(const model::Expr& expr) {
  const model::Variable& variable = evaluator_.spec().variables[expr.index];
  const model::Values subscripts = mapped(expr.operands, [&](const model::ExprPtr& operand) {
    const Growth subscript = of(operand);
    if (!subscript.is_fixed()) no_rhythm();
    return *subscript.offset;
  });
  const model::VariableLayout& layout = evaluator_.instance().layout[expr.index];
  const std::optional<size_t> position = layout.sparse ? std::nullopt : layout.cell_at(subscripts);
  if (!position) no_rhythm();
  if (const Unknown cell{Unknown::Kind::cell, *position}; unknowns_.contains(cell)) return of_unknown(cell);
  if (!variable.initial) no_rhythm();
  const std::map<size_t, Growth> outer = locals_;
  for (size_t i = 0; i < subscripts.size(); ++i) bind(variable.indices[i], subscripts[i]);
  const Growth growth = of(variable.initial);
  locals_ = outer;
  return growth;
}

Rhythm::Growth Rhythm::of_call(const model::Expr& expr) {
  const model::Definition& called = evaluator_.spec().definitions[expr.index];
  const std::vector<Growth> arguments =
      mapped(expr.operands, [&](const model::ExprPtr& one) { return of(one); });
  for (size_t i = 0; i < arguments.size(); ++i) {
    is_member(arguments[i], *called.arguments[i].domain);
    locals_[called.arguments[i].slot] = arguments[i];
  }
  if (!called.measure) return of(called.body);
  // A recursive def is a function of its arguments, if it reads no unknown itself.
  model::Reads reads = reads_of(evaluator_.spec(), called.body);
  reads.merge(reads_of(evaluator_.spec(), called.measure));
  reads.free_slots.clear();
  if (!is_closed(reads) || std::ranges::any_of(arguments, [](const Growth& one) { return one.slope != 0; }))
    no_rhythm();
  return {};
}

// What is never evaluated from the threshold on may be anything.
Rhythm::Growth Rhythm::of_choice(const model::Expr& expr) {
  using model::Op;
  const std::vector<model::ExprPtr>& operands = expr.operands;
  if (expr.op == Op::conditional) {
    const Growth condition = of(operands[0]);
    if (condition.offset) return of(operands[condition.offset->truth() ? 1 : 2]);
    const Number slope = of(operands[1]).slope;
    if (of(operands[2]).slope != slope) no_rhythm();
    return {slope};
  }
  bool is_fixed = true;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Growth side = of(operands[i]);
    const bool settles = expr.op == Op::logical_or || (expr.op == Op::implies && i == 1);
    if (side.offset && side.offset->truth() == settles)
      return {0, model::Value::boolean(expr.op != Op::logical_and)};
    is_fixed = is_fixed && side.offset;
  }
  return is_fixed ? Growth{0, model::Value::boolean(expr.op == Op::logical_and)} : Growth{};
}

Rhythm::Growth Rhythm::of_arithmetic(const model::Expr& expr) {
  using model::Op;
  const std::vector<Growth> sides = mapped(expr.operands, [&](const model::ExprPtr& one) { return of(one); });
  if (std::ranges::all_of(sides, &Growth::is_fixed)) {
    model::Expr plain = expr;
    for (size_t i = 0; i < sides.size(); ++i) {
      plain.operands[i] = std::make_shared<const model::Expr>(
          model::Expr{.type = expr.operands[i]->type, .value = *sides[i].offset});
    }
    return {0, evaluator_.evaluate(plain)};
  }
  if (std::ranges::all_of(sides, [](const Growth& side) { return side.slope == 0; })) return {};
  const auto scaled = [](const Growth& growth, const Number& factor) {
    return Growth{growth.slope * factor,
                  growth.offset ? std::optional(growth.offset->number() * factor) : std::nullopt};
  };
  const Growth& a = sides[0];
  if (expr.op == Op::to_real) return a;
  if (expr.op == Op::negate) return scaled(a, -1);
  if (sides.size() != 2) no_rhythm();
  const Growth& b = sides[1];
  if (expr.op == Op::add || expr.op == Op::subtract) {
    const Growth added = scaled(b, expr.op == Op::add ? 1 : -1);
    const bool is_exact = a.offset && b.offset;
    return {a.slope + added.slope,
            is_exact ? std::optional(a.offset->number() + added.offset->number()) : std::nullopt};
  }
  if (expr.op == Op::multiply && (a.is_fixed() || b.is_fixed()))
    return a.is_fixed() ? scaled(b, a.offset->number()) : scaled(a, b.offset->number());
  if ((expr.op == Op::floor_divide || expr.op == Op::modulo) && b.is_fixed() && b.offset->number() != 0) {
    const Number slope = a.slope / b.offset->number();
    add_period(0, denominator_of(slope));
    return {expr.op == Op::modulo ? 0 : slope};
  }
  const bool is_extreme = expr.op == Op::minimum || expr.op == Op::maximum;
  if (!is_extreme && expr.op != Op::equal && expr.op != Op::less && expr.op != Op::less_equal) no_rhythm();
  const std::optional<int> sign = sign_of_difference(a, b);
  if (!sign) return {is_extreme ? a.slope : 0};
  if (is_extreme) return (*sign < 0) == (expr.op == Op::minimum) ? a : b;
  return {0, model::Value::boolean(*sign == 0 ? expr.op != Op::less : *sign < 0 && expr.op != Op::equal)};
}

void Rhythm::add_terms(const model::Expr& fold, size_t bound) {
  if (bound == fold.binders.size()) {
    for (const model::ExprPtr& operand : fold.operands) add(operand);
    return;
  }
  const model::Binder& binder = fold.binders[bound];
  if (binder.is_let) {
    locals_[binder.slot] = of(binder.domain->members[0]);
    return add_terms(fold, bound + 1);
  }
  if (!is_closed(reads_of(evaluator_.spec(), *binder.domain))) no_rhythm();
  const model::Extent values = evaluator_.extent(*binder.domain);
  if (!values.finite()) no_rhythm();
  for (size_t i = 0; i < values.size(); ++i) {
    bind(binder, values.at(i));
    add_terms(fold, bound + 1);
  }
}

Rhythm::Growth Rhythm::of(const model::ExprPtr& expr) {
  using model::Op;
  spend(kAnalysedNode);
  const model::Spec& spec = evaluator_.spec();
  if (is_closed(reads_of(spec, expr))) return {0, evaluator_.evaluate(*expr)};
  switch (expr->op) {
    case Op::local: return locals_.at(expr->index);
    case Op::variable: return of_cell(*expr);
    case Op::call: return of_call(*expr);
    case Op::start: return of(expr->operands[0]);
    case Op::member: return is_member(of(expr->operands[0]), *expr->domain);
    case Op::logical_and:
    case Op::logical_or:
    case Op::implies:
    case Op::conditional: return of_choice(*expr);
    case Op::fold: add_terms(*expr, 0); return {};
    case Op::parameter:
      if (expr->operands.empty()) return of_unknown({Unknown::Kind::parameter, expr->index});
      break;
    case Op::constant: {
      const model::Constant& constant = spec.constants[expr->index];
      if (constant.condition) no_rhythm();
      if (constant.shape.empty()) return of(constant.entries[0]);
      const auto is_closed_entry = [&](const model::ExprPtr& entry) {
        return is_closed(reads_of(spec, entry));
      };
      if (!std::ranges::all_of(constant.entries, is_closed_entry)) no_rhythm();
      break;
    }
    case Op::turn:
    case Op::stuck:
    case Op::path: no_rhythm();
    default: break;
  }
  return of_arithmetic(*expr);
}

}  // namespace pagoda::sums
