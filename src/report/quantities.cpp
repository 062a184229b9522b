#include "report/quantities.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "model/follower.hpp"
#include "report/text.hpp"
#include "support/parentheses.hpp"

namespace pagoda::report {
namespace {

using model::Op;

constexpr size_t most_quantities = 5;
constexpr size_t longest_label = 36;
constexpr size_t longest_value = 60;

class Gatherer {
 public:
  Gatherer(const model::Spec& spec, Quantities found) : spec_(spec), found_(std::move(found)) {}
  const Quantities& found() const { return found_; }

  void add(const model::ExprPtr& expr, const std::string& label = "") {
    if (!expr || found_.size() >= most_quantities) return;
    if (expr->op == Op::to_real) return add(expr->operands[0]);
    if (expr->op == Op::call && expr->operands.empty()) return add_definition(*expr);
    // The picture already shows a variable.
    if (expr->op == Op::variable && expr->operands.empty()) return;
    const model::Reads reads = model::reads_of(spec_, expr);
    if (reads.state() && !reads.primes && reads.free_slots.empty()) {
      keep(label.empty() ? spelling_of(*expr) : label, expr);
    }
  }

  // Adds the terms that a condition compares, and the defs that it names.
  void add_parts(const model::ExprPtr& expr) {
    if (!expr) return;
    if (expr->op == Op::call && expr->operands.empty()) add(expr);
    const bool compares = is_comparison(expr->op) || expr->op == Op::member;
    for (const model::ExprPtr& operand : expr->operands) {
      // Sugar gives its own terms the text of the whole.
      const bool is_written = operand->span.text() != expr->span.text();
      if (compares && is_written && is_number(operand->type)) add(operand);
      if (expr->op != Op::fold) add_parts(operand);
    }
  }

 private:
  void add_definition(model::Expr call) {
    call.primed = false;
    const std::string& name = spec_.definitions[call.index].name;
    const auto expr = std::make_shared<const model::Expr>(std::move(call));
    if (model::reads_of(spec_, expr).state()) keep(name, expr);
  }

  void keep(const std::string& text, const model::ExprPtr& expr) {
    std::string label = shortened(text, longest_label);
    const auto same = [&](const Quantity& quantity) { return quantity.label == label; };
    if (!label.empty() && std::ranges::none_of(found_, same)) {
      found_.push_back({std::move(label), expr});
    }
  }

  const model::Spec& spec_;
  Quantities found_;
};

void gather_changes(const model::Spec& spec, const model::Expr& condition, Quantities& found) {
  if (condition.op == Op::fold) return;
  if (!is_comparison(condition.op) || !is_number(condition.operands[0]->type)) {
    for (const model::ExprPtr& operand : condition.operands) gather_changes(spec, *operand, found);
    return;
  }
  const auto keep = [&](const model::ExprPtr& term) {
    const std::string label = shortened(spelling_of(*term), longest_label);
    if (found.size() < most_quantities && std::ranges::find(found, label, &Quantity::label) == found.end())
      found.push_back({label, term});
  };
  for (size_t side = 0; side < 2; ++side) {
    const model::ExprPtr& term = condition.operands[side];
    const model::ExprPtr& other = condition.operands[1 - side];
    // A name with a prime is on show anyway, one move later.
    const bool is_name = (term->op == Op::to_real ? term->operands[0] : term)->operands.empty();
    if (is_name || term->span.text() == condition.span.text() || !model::reads_of(spec, term).primes)
      continue;
    keep(term);
    if (!other->operands.empty() && !model::reads_of(spec, other).state()) keep(other);
  }
}

}  // namespace

std::string spelling_of(const model::Expr& expr) {
  const std::string text = model::quote(expr.span);
  return is_in_parentheses(text) ? text.substr(1, text.size() - 2) : text;
}

bool is_about_a_quantity(model::Form form) {
  using enum model::Form;
  return is_about_a_change(form) || form == grundy || form == greatest || form == least || form == unbounded;
}

Quantities quantities_of(const model::Spec& spec, const model::Claim& claim) {
  Gatherer gatherer(spec, {});
  if (claim.hole && (claim.form == model::Form::losing_iff || claim.form == model::Form::grundy)) return {};
  const bool whole = is_about_a_quantity(claim.form);
  if (whole) gatherer.add(claim.subject);
  gatherer.add_parts(claim.subject);
  // The truth of a condition says little once the numbers in it are on show.
  if (gatherer.found().empty()) {
    const bool is_long = claim.subject && width_of(spelling_of(*claim.subject)) > longest_label;
    gatherer.add(claim.subject, is_long && !whole ? "the condition" : "");
  }
  if (model::remembers(spec, claim)) return gatherer.found();
  gatherer.add(claim.hints.keeping);
  for (const model::ExprPtr& part : claim.hints.measure) gatherer.add(part);
  return gatherer.found();
}

Quantities changes_in(const model::Spec& spec, const model::Claim& claim) {
  Quantities found;
  if (claim.form == model::Form::step) gather_changes(spec, *claim.subject, found);
  return found;
}

Quantities with_standing_quantities(const model::Spec& spec, Quantities quantities) {
  Gatherer gatherer(spec, std::move(quantities));
  for (const model::Claim& claim : spec.claims) {
    if (is_about_a_quantity(claim.form) && !claim.hole) gatherer.add(claim.subject);
    if (model::remembers(spec, claim)) continue;
    for (const model::ExprPtr& part : claim.hints.measure) gatherer.add(part);
  }
  return gatherer.found();
}

Reading reading_of(const model::Spec& spec, std::string name, const model::Type& type,
                   const model::Value& value) {
  Reading reading{std::move(name), shortened(model::describe(spec, type, value), longest_value)};
  if (!is_number(type)) return reading;
  reading.number = value.number().approximate();
  if (!value.number().is_rational() && !reading.text.starts_with("≈")) {
    reading.text += fmt::format(" ≈ {:.6g}", *reading.number);
  }
  return reading;
}

Reading measure(model::Evaluator& evaluator, const Quantity& quantity, const model::Moment& moment) {
  try {
    const model::Value value = evaluator.evaluate(*quantity.expr, moment);
    return reading_of(evaluator.spec(), quantity.label, quantity.expr->type, value);
  } catch (const model::Fault&) {
    return {quantity.label, "fault"};
  } catch (const std::runtime_error&) {
    return {quantity.label, "?"};
  }
}

}  // namespace pagoda::report
