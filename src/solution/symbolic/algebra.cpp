#include "solution/symbolic/algebra.hpp"

#include "elaborate/build.hpp"
#include "model/evaluator.hpp"
#include "model/inspect.hpp"
#include "model/views.hpp"
#include "report/quantities.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t fresh_slots = 8000;
constexpr int64_t largest_divisor_tried = 12;
constexpr size_t longest_unnamed = 3;
constexpr size_t shortest_abbreviated = 12;

bool is_literal(const ExprPtr& expr) { return expr->op == Op::literal || value_of(expr); }

// x + 1 - 1 is x, but a sum with nothing to collect keeps its order.
ExprPtr with_numbers_collected(const ExprPtr& sum) {
  Exprs terms = summands(sum);
  Number total = 0;
  const size_t numbers = std::erase_if(terms, [&](const ExprPtr& term) {
    total = total + value_of(term).value_or(0);
    return value_of(term).has_value();
  });
  if (numbers == 1 && terms.size() == 1 && terms[0]->op == Op::conditional &&
      value_of(terms[0]->operands[1]) && value_of(terms[0]->operands[2])) {
    const Exprs& parts = terms[0]->operands;
    return choice(parts[0], number(*value_of(parts[1]) + total), number(*value_of(parts[2]) + total));
  }
  return numbers < 2 || terms.size() > 1 ? sum : sum_of(terms) + number(total);
}

// Null unless the division plainly leaves nothing over.
ExprPtr exact_quotient(const ExprPtr& division) {
  const Expansion divisor = Expansion::of(division->operands[1]);
  if (divisor.is_zero()) return nullptr;
  const auto [quotient, rest] = Expansion::of(division->operands[0]).divided_by(divisor);
  return rest.is_zero() && quotient.has_whole_coefficients() ? quotient.expr() : nullptr;
}

ExprPtr simplify_quotient(const ExprPtr& expr) {
  const ExprPtr quotient = exact_quotient(expr);
  return quotient ? quotient : expr;
}

// 2⌊n(n + 1)/2⌋ is n(n + 1), as the division never leaves anything over.
ExprPtr simplify_product(const ExprPtr& a, const ExprPtr& b) {
  const auto divisor = b->op == Op::floor_divide ? value_of(b->operands[1]) : std::nullopt;
  if (!divisor || !value_of(a) || *divisor < 1 || *divisor > largest_divisor_tried ||
      modulo(*value_of(a), *divisor) != 0)
    return a * b;
  const Expansion dividend = Expansion::of(b->operands[0]);
  if (dividend.atoms().size() != 1) return a * b;
  for (Number residue = 0; residue < *divisor; residue = residue + 1) {
    const ExprPtr value = expanded(replaced(dividend.expr(), dividend.atoms()[0], number(residue)));
    if (!value_of(value) || modulo(*value_of(value), *divisor) != 0) return a * b;
  }
  return number(*value_of(a) / *divisor) * b->operands[0];
}

// In a sum or a product that is taken modulo a number, a remainder by that number can give way to its
// dividend.
ExprPtr without_remainders(const ExprPtr& expr, const ExprPtr& modulus) {
  if (expr->op == Op::modulo && same(expr->operands[1], modulus)) return expr->operands[0];
  if (expr->op != Op::add && expr->op != Op::subtract && expr->op != Op::multiply && expr->op != Op::negate)
    return expr;
  return with_children(expr, [&](const ExprPtr& part) { return without_remainders(part, modulus); });
}

ExprPtr simplify_remainder(const ExprPtr& whole) {
  const ExprPtr expr = mod(without_remainders(whole->operands[0], whole->operands[1]), whole->operands[1]);
  if (exact_quotient(expr)) return number(0);
  const Expansion dividend = Expansion::of(expr->operands[0]);
  const auto offset = dividend.monomials().find({});
  const auto modulus = value_of(expr->operands[1]);
  const bool is_known = modulus && offset != dividend.monomials().end() &&
                        exact_quotient(mod(expr->operands[0] - number(offset->second), expr->operands[1]));
  return is_known ? number(modulo(offset->second, *modulus)) : mod(dividend.expr(), expr->operands[1]);
}

ExprPtr simplify_xor(const ExprPtr& expr) {
  Exprs kept;
  for (const ExprPtr& part : operands_of(Op::bitwise_xor, with_children(expr, shortest))) {
    if (value_of(part) != Number(0) && !add_new(kept, part))
      std::erase_if(kept, [&](const ExprPtr& other) { return same(other, part); });
  }
  return kept.empty() ? number(0) : elaborate::make_joined(Op::bitwise_xor, expr->type, kept, {});
}

ExprPtr simplify_comparison(const ExprPtr& expr) {
  const ExprPtr &a = expr->operands[0], &b = expr->operands[1];
  if (a->type == elaborate::bool_type && is_literal(a)) return is_true(a) ? b : negation(b);
  if (a->type == elaborate::bool_type && is_literal(b)) return is_true(b) ? a : negation(a);
  if (a->op == Op::conditional && is_literal(b) && is_literal(a->operands[1]) && is_literal(a->operands[2]) &&
      expr->op == Op::equal) {
    return choice(a->operands[0], truth(same(a->operands[1], b)), truth(same(a->operands[2], b)));
  }
  if (!model::is_number(a->type)) return same(a, b) ? truth(true) : expr;
  const auto gap = constant_difference(a, b);
  if (!gap) return expr;
  return truth(expr->op == Op::equal ? *gap == 0 : expr->op == Op::less ? *gap < 0 : *gap <= 0);
}

// Its operands are simplified already.
ExprPtr simplify_operation(const ExprPtr& expr, bool opens) {
  const Exprs& parts = expr->operands;
  switch (expr->op) {
    case Op::to_real: return parts[0];
    case Op::logical_not: return opens || is_literal(parts[0]) ? negation(parts[0]) : expr;
    case Op::logical_and: return all_of(parts);
    case Op::logical_or: return any_of(parts);
    case Op::implies: return implies(parts[0], parts[1]);
    case Op::conditional: return choice(parts[0], parts[1], parts[2]);
    case Op::iff:
    case Op::equal:
    case Op::less:
    case Op::less_equal: return opens ? simplify_comparison(expr) : expr;
    case Op::absolute: return opens ? with_children(expr, shortest) : expr;
    case Op::negate: return -parts[0];
    case Op::add: return with_numbers_collected(parts[0] + parts[1]);
    case Op::subtract: return with_numbers_collected(parts[0] - parts[1]);
    case Op::multiply: return opens ? simplify_product(parts[0], parts[1]) : parts[0] * parts[1];
    case Op::modulo: return opens ? simplify_remainder(expr) : expr;
    case Op::floor_divide: return opens ? simplify_quotient(expr) : expr;
    case Op::bitwise_xor: return simplify_xor(expr);
    case Op::power:
      if (value_of(parts[1]) == Number(0)) return number(1);
      if (value_of(parts[1]) == Number(1)) return parts[0];
      if (expr->type == parts[0]->type) return expr;
      return apply(Op::power, {elaborate::make(Op::to_real, expr->type, {parts[0]}, {}), parts[1]});
    default: return expr;
  }
}

// The factor of a sum's terms that is given by cases, and does not read the state.
ExprPtr weight_in(const ExprPtr& total) {
  for (const ExprPtr& factor : operands_of(Op::multiply, total->operands[1])) {
    if (factor->op == Op::conditional && !reads_state(factor) && reads(factor, total->binders)) return factor;
  }
  return nullptr;
}

ExprPtr with_operands_expanded(const ExprPtr& expr) {
  return with_children(
      expr, [](const ExprPtr& part) { return part->type == elaborate::int_type ? expanded(part) : part; });
}

}  // namespace

Algebra::Algebra(const model::Spec& spec)
    : spec_(std::make_shared<model::Spec>(spec)), next_slot_(spec.slot_count) {
  spec_->slot_count += fresh_slots;
}

Binder Algebra::fresh(std::string name, DomainPtr domain) {
  if (next_slot_ == spec_->slot_count) throw Unsupported("a solution needs too many names");
  names_[next_slot_] = name;
  return {std::move(name), next_slot_++, std::move(domain)};
}

std::string Algebra::name_of(size_t slot) const { return names_.contains(slot) ? names_.at(slot) : ""; }

bool Algebra::is_declared(const std::string& name) const {
  const auto has = [&](const auto& list) {
    return std::ranges::any_of(list, [&](const auto& each) { return each.name == name; });
  };
  return has(spec_->parameters) || has(spec_->constants) || has(spec_->variables) ||
         has(spec_->definitions) || std::ranges::any_of(spec_->enumerations, [&](const auto& each) {
           return is_in(name, each.members);
         });
}

ExprPtr Algebra::substituted(const ExprPtr& expr, const Substitution& values) {
  if (expr->op == Op::local) return values.contains(expr->index) ? values.at(expr->index) : expr;
  const auto clashes = [&](const auto& value) {
    return values.contains(expr->binders[0].slot) || reads(value.second, expr->binders);
  };
  if (expr->binders.empty() || std::ranges::none_of(values, clashes))
    return with_children(expr, [&](const ExprPtr& child) { return substituted(child, values); });
  Expr copy = *expr;
  Substitution inner = values;
  for (Binder& binder : copy.binders) {
    const Binder renamed = fresh(binder.name, substituted(binder.domain, inner));
    inner[binder.slot] = local(renamed);
    binder = renamed;
  }
  for (ExprPtr& operand : copy.operands) operand = substituted(operand, inner);
  return elaborate::share(std::move(copy));
}

DomainPtr Algebra::substituted(const DomainPtr& domain, const Substitution& values) {
  return elaborate::with_parts(domain, true,
                               [&](const ExprPtr& part) { return simplified(substituted(part, values)); });
}

ExprPtr Algebra::tidied(const ExprPtr& expr) { return expr ? simplify(expr, false) : expr; }
ExprPtr Algebra::simplified(const ExprPtr& expr) { return expr ? simplify(expr, true) : expr; }

ExprPtr Algebra::instance(const ExprPtr& expr, const Binders& binders, const Exprs& values) {
  return simplified(substituted(expr, binding(binders, values)));
}

ExprPtr Algebra::unfolded(const ExprPtr& call) {
  const model::Definition definition = spec_->definitions[call->index];
  const ExprPtr body = call->primed ? primed(simplified(definition.body)) : definition.body;
  return instance(body, definition.arguments, call->operands);
}

ExprPtr Algebra::at_start(const ExprPtr& expr) {
  const auto is_open = [&](const ExprPtr& part) {
    return part->op == Op::stuck || (part->op == Op::variable && !spec_->variables[part->index].initial);
  };
  return simplified(rewritten(simplified(expr), [&](const ExprPtr& part) -> ExprPtr {
    if (part->op == Op::start) return part;
    if (part->op == Op::turn) return literal(part->type, 0);
    if (is_open(part) || (!part->binders.empty() && contains(part, is_open))) return apply(Op::start, {part});
    if (part->op != Op::variable) return nullptr;
    const model::Variable& declared = spec_->variables[part->index];
    return substituted(
        at_start(declared.initial),
        binding(declared.indices, mapped(part->operands, [&](auto& i) { return at_start(i); })));
  }));
}

ExprPtr Algebra::simplify(const ExprPtr& whole, bool opens) {
  if (whole->op == Op::fold) return simplify_fold(whole, opens);
  ExprPtr expr = with_children(whole, [&](const ExprPtr& child) { return simplify(child, opens); });
  const bool is_ground = !expr->operands.empty() && std::ranges::all_of(expr->operands, is_literal);
  if (expr->op == Op::call) {
    const std::string& name = spec_->definitions[expr->index].name;
    if (model::is_check(spec_->definitions[expr->index])) return truth(true);
    return opens || name.find_first_of(". ") != std::string::npos ? simplify_call(expr) : expr;
  }
  if (expr->op == Op::constant && opens) {
    const model::Constant& constant = spec_->constants[expr->index];
    const ExprPtr value =
        expr->operands.empty() && !constant.condition ? simplified(constant.entries[0]) : expr;
    if (value != expr) return contains(value, Op::square_root) ? expr : value;
  }
  if (is_ground && opens && expr->op != Op::variable && !expr->type.is_collection() &&
      (expr->op != Op::power || abs(*value_of(expr->operands[1])) < 32)) {
    const auto value = evaluate(expr);
    if (value && value->number().is_rational())
      return model::is_number(expr->type) ? number(value->number()) : literal(expr->type, *value);
  }
  if (expr->op == Op::start && opens) {
    const ExprPtr& inner = expr->operands[0];
    if (!reads_state(inner)) return inner;
    if (inner->op == Op::turn || (inner->op == Op::variable && spec_->variables[inner->index].initial))
      return at_start(inner);
    if (inner->op == Op::variable || inner->op == Op::stuck || !inner->binders.empty()) return expr;
    return simplified(with_children(inner, [](const ExprPtr& part) { return apply(Op::start, {part}); }));
  }
  if (expr->op == Op::member) return opens ? simplify_member(expr) : expr;
  if (opens && (expr->op == Op::variable || expr->op == Op::item || expr->op == Op::slice))
    expr = with_operands_expanded(expr);
  if (opens && std::ranges::any_of(expr->operands, [](auto& part) { return part->type.is_collection(); }))
    return simplify_collection(expr);
  return simplify_operation(expr, opens);
}

ExprPtr Algebra::simplify_call(const ExprPtr& call) {
  const model::Definition definition = spec_->definitions[call->index];
  if (definition.measure) {
    const auto value = evaluate(call);
    return value && !value->is_collection() ? literal(call->type, *value) : with_operands_expanded(call);
  }
  const ExprPtr body = unfolded(call);
  const bool is_worth_a_name = body->op == Op::fold || size_of(body) >= shortest_abbreviated;
  const bool is_hidden = definition.name.find_first_of(". ") != std::string::npos;
  if (is_worth_a_name && !is_hidden && model::is_number(body->type) && !call->primed && reads_state(body)) {
    const ExprPtr known = abbreviation(body);
    if (!known || known->operands.size() > call->operands.size()) abbreviations_[key_of(body)] = call;
  }
  return body;
}

ExprPtr Algebra::simplify_member(const ExprPtr& expr) {
  const ExprPtr& value = expr->operands[0];
  const Domain& domain = *expr->domain;
  const auto is_one_of = [&](const Exprs& members) {
    return simplified(any_of(mapped(members, [&](const ExprPtr& each) { return equal(value, each); })));
  };
  switch (domain.kind) {
    case Domain::Kind::whole: return truth(true);
    case Domain::Kind::collections: return expr;
    case Domain::Kind::range:
      return simplified(all_of({domain.low ? at_most(domain.low, value) : nullptr,
                                domain.high ? at_most(value, domain.high) : nullptr}));
    case Domain::Kind::set:
      return domain.members.size() > 1 && std::ranges::all_of(domain.members, is_literal)
                 ? expr
                 : is_one_of(domain.members);
    case Domain::Kind::items: break;
  }
  const ExprPtr& items = domain.collection;
  if (items->op == Op::collection) return is_one_of(items->operands);
  if (items->op != Op::join) return expr;
  return simplified(any_of(
      mapped(items->operands, [&](auto& part) { return member(value, elaborate::items_domain(part)); })));
}

std::optional<Exprs> Algebra::values_of(const Domain& domain, size_t most) {
  Exprs values;
  if (domain.kind == Domain::Kind::set) values = domain.members;
  if (domain.kind == Domain::Kind::collections) return std::nullopt;
  if (domain.kind == Domain::Kind::items) {
    if (domain.collection->op != Op::collection) return std::nullopt;
    values = domain.collection->operands;
  }
  if (domain.kind == Domain::Kind::whole) {
    const bool is_bool = domain.type == elaborate::bool_type;
    if (!is_bool && domain.type.kind != Type::Kind::enumeration) return std::nullopt;
    const size_t count = is_bool ? 2 : spec_->enumerations[domain.type.enumeration].members.size();
    for (size_t i = 0; i < count; ++i) values.push_back(literal(domain.type, static_cast<int64_t>(i)));
  }
  if (domain.kind == Domain::Kind::range) {
    const auto span = domain.low && domain.high ? constant_difference(domain.high, domain.low) : std::nullopt;
    if (!span || *span >= static_cast<int64_t>(most)) return std::nullopt;
    for (int64_t i = 0; Number(i) <= *span; ++i) values.push_back(expanded(domain.low + number(i)));
  }
  return values.size() <= most ? std::optional(values) : std::nullopt;
}

std::optional<model::Value> Algebra::evaluate(const ExprPtr& expr) const {
  const model::Reads read = model::reads_of(*spec_, expr);
  if (read.state() || read.start || !read.parameters.empty() || !read.free_slots.empty()) return std::nullopt;
  try {
    return model::Evaluator(model::partial_instance(spec_, {}), report::illustration_limit()).evaluate(*expr);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // it faults, or is beyond the interpreter
  }
}

ExprPtr Algebra::abbreviation(const ExprPtr& expr) const {
  if (expr->operands.empty()) return nullptr;
  const auto found = abbreviations_.find(key_of(expr));
  return found == abbreviations_.end() ? nullptr : found->second;
}

ExprPtr Algebra::define(std::string_view letters, const Binders& arguments, const ExprPtr& body) {
  std::string name;
  for (size_t i = 0; name.empty() || is_declared(name); ++i)
    name = letters[i % letters.size()] + (i < letters.size() ? "" : std::to_string(i / letters.size() + 1));
  spec_->definitions.push_back({name, arguments, body, nullptr, {}});
  return elaborate::make_reference(Op::call, body->type, spec_->definitions.size() - 1,
                                   mapped(arguments, local), {});
}

void Algebra::name(const ExprPtr& quantity, std::string_view letters, Binders locals) {
  std::erase_if(locals, [&](const Binder& each) { return !reads(quantity, {each}); });
  const bool is_short = size_of(quantity) <= longest_unnamed && quantity->binders.empty();
  if (is_short || abbreviation(quantity) ||
      model::reads_of(*spec_, quantity).free_slots.size() > locals.size())
    return;
  abbreviations_[key_of(quantity)] = define(letters, locals, quantity);
}

void Algebra::name_weight(const ExprPtr& total) {
  if (!is_fold(total, Fold::sum) || weights_.contains(key_of(total))) return;
  const ExprPtr body = weight_in(total);
  if (!body || !model::reads_of(*spec_, total).free_slots.empty()) return;
  Binders read = total->binders;
  std::erase_if(read, [&](const Binder& binder) { return !reads(body, {binder}); });
  abbreviations_[key_of(body)] = weights_[key_of(total)] = define("cgh", read, body);
}

ExprPtr Algebra::term_at(const ExprPtr& total, const Exprs& values) {
  if (const auto weight = weights_.find(key_of(total)); weight != weights_.end()) {
    abbreviations_[key_of(instance(weight_in(total), total->binders, values))] =
        substituted(weight->second, binding(total->binders, values));
  }
  return instance(term_of(total), total->binders, values);
}

}  // namespace pagoda::solution
