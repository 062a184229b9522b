#include "rules/landmarks.hpp"

#include <algorithm>

#include "model/describe.hpp"
#include "model/follower.hpp"
#include "model/inspect.hpp"

namespace pagoda::rules {
namespace {

using model::Expr;
using model::ExprPtr;
using model::Fold;
using model::Op;

constexpr size_t max_parts_looked_at = 200;

bool is_int(const ExprPtr& expr) { return expr->type.kind == model::Type::Kind::integer; }

bool is_about_one_state(const model::Spec& spec, const ExprPtr& expr) {
  const model::Reads reads = model::reads_of(spec, expr);
  return reads.state() && reads.free_slots.empty() && !reads.primes && !reads.start && !reads.stuck;
}

// The outer ones first, looking into the defs that have no arguments.
std::vector<ExprPtr> parts_of_subject(const model::Spec& spec, const model::Claim& claim) {
  std::vector<ExprPtr> parts;
  if (claim.subject) parts.push_back(claim.subject);
  if (const auto measure = model::lent_measure(spec, claim); measure.size() == 1) parts.push_back(measure[0]);
  for (size_t next = 0; next < parts.size() && next < max_parts_looked_at; ++next) {
    const ExprPtr part = parts[next];
    if (part->op == Op::call && part->operands.empty() && !part->primed)
      add_once(parts, spec.definitions[part->index].body);
    model::for_each_child(*part, [&](const ExprPtr& child) { parts.push_back(child); });
  }
  parts.resize(std::min(parts.size(), max_parts_looked_at));
  std::erase_if(parts, [&](const ExprPtr& part) { return !is_about_one_state(spec, part); });
  return parts;
}

ExprPtr combined(Op op, model::Type::Kind kind, std::vector<ExprPtr> operands) {
  const Span span = operands[0]->span;
  return std::make_shared<const Expr>(
      Expr{.op = op, .type = {kind}, .operands = std::move(operands), .span = span});
}

std::optional<Quantity> difference_in(const ExprPtr& part) {
  if (part->op != Op::equal && part->op != Op::less && part->op != Op::less_equal) return std::nullopt;
  const auto& sides = part->operands;
  if (!std::ranges::all_of(sides, is_int)) return std::nullopt;
  return {{combined(Op::subtract, model::Type::Kind::integer, sides),
           model::quote(sides[0]->span) + " - (" + model::quote(sides[1]->span) + ")"}};
}

std::optional<Quantity> exceptions_to(const ExprPtr& part) {
  if (part->op != Op::fold || part->fold != Fold::forall) return std::nullopt;
  Expr count = *part;
  count.fold = Fold::count;
  count.type = {model::Type::Kind::integer};
  count.operands[1] = combined(Op::logical_not, model::Type::Kind::boolean, {part->operands[1]});
  return {{std::make_shared<const Expr>(std::move(count)), "exceptions to " + model::quote(part->span)}};
}

ExprPtr narrowed(Expr fold, const ExprPtr& condition) {
  fold.operands[0] = combined(Op::logical_and, model::Type::Kind::boolean, {fold.operands[0], condition});
  return std::make_shared<const Expr>(std::move(fold));
}

// `exists(i: P and exists(j: Q))` as one binder over i and j, and likewise `forall` with `->`.
ExprPtr unnested(const ExprPtr& fold) {
  if (fold->fold != Fold::exists && fold->fold != Fold::forall) return fold;
  const ExprPtr& body = fold->operands[1];
  const bool is_guarded =
      body->op == (fold->fold == Fold::exists ? Op::logical_and : Op::implies) && body->operands.size() == 2;
  const ExprPtr& rest = is_guarded ? body->operands[1] : body;
  if (rest->op != Op::fold || rest->fold != fold->fold) return fold;
  const ExprPtr inner = unnested(rest);
  Expr whole = is_guarded ? *narrowed(*fold, body->operands[0]) : *fold;
  append(whole.binders, inner->binders);
  whole.operands[1] = inner->operands[1];
  return narrowed(std::move(whole), inner->operands[0]);
}

// Null unless it is over two ints. A move may take each pair in only one order.
ExprPtr in_ascending_order(const ExprPtr& fold) {
  const std::vector<ExprPtr> names = mapped(fold->binders, [&](const model::Binder& binder) {
    return std::make_shared<const Expr>(
        Expr{.op = Op::local, .type = binder.domain->type, .index = binder.slot, .span = fold->span});
  });
  if (names.size() != 2 || !std::ranges::all_of(names, is_int)) return nullptr;
  return narrowed(*fold, combined(Op::less, model::Type::Kind::boolean, names));
}

}  // namespace

std::vector<Quantity> quantities_in(const model::Spec& spec, const model::Claim& claim) {
  std::vector<Quantity> found;
  const std::vector<ExprPtr> measure = model::lent_measure(spec, claim);
  if (measure.size() == 1 && is_int(measure[0]))
    found.push_back({measure[0], model::quote(measure[0]->span)});
  const std::vector<ExprPtr> parts = parts_of_subject(spec, claim);
  for (const ExprPtr& part : parts) {
    if (is_int(part)) found.push_back({part, model::quote(part->span)});
  }
  for (const ExprPtr& part : parts) {
    if (auto difference = difference_in(part)) found.push_back(std::move(*difference));
    if (auto exceptions = exceptions_to(part)) found.push_back(std::move(*exceptions));
  }
  return found;
}

std::vector<Selection> selections_in(const model::Spec& spec, const model::Claim& claim) {
  std::vector<Selection> found;
  for (const ExprPtr& part : parts_of_subject(spec, claim)) {
    if (part->op != Op::fold) continue;
    const ExprPtr whole = unnested(part);
    for (const ExprPtr& fold : {whole, in_ascending_order(whole)}) {
      if (!fold) continue;
      if (fold->fold == Fold::exists || fold->fold == Fold::count) found.push_back({fold, true});
      if (fold->fold == Fold::forall || fold->fold == Fold::count) found.push_back({fold, false});
    }
  }
  return found;
}

bool has_extremes(const Expr& fold) {
  const model::Domain& domain = *fold.binders.at(0).domain;
  return fold.binders.size() == 1 && domain.kind == model::Domain::Kind::range && model::is_finite(domain);
}

}  // namespace pagoda::rules
