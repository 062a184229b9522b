#include "sums/formula.hpp"

namespace pagoda::sums {
namespace {

using model::ExprPtr, model::Op;

bool is_zero(const ExprPtr& expr) { return expr->op == Op::literal && expr->value == model::Value(0); }

// It is an `xorsum` that takes each part at most once, and reads nothing else.
bool takes_parts(const model::Expr& term, const Group& group, const model::InstancePtr& instance) {
  if (term.op != Op::fold || term.fold != model::Fold::xorsum || term.binders.size() != 1) return false;
  const model::Spec& spec = *instance->spec;
  const model::Binder& binder = term.binders[0];
  const model::Domain& domain = *binder.domain;
  const bool is_over_items = domain.kind == model::Domain::Kind::items;
  if (group.kind == Group::Kind::items) {
    return is_over_items && domain.collection->op == Op::variable &&
           std::ranges::none_of(term.operands,
                                [&](const ExprPtr& one) { return reads_of(spec, one).state(); });
  }
  const std::vector<model::Extent>& indices = instance->layout[group.variables[0]].indices;
  return group.kind != Group::Kind::counts && !indices.empty() && !is_over_items &&
         !reads_of(spec, domain).state() && indices[0].includes(model::Evaluator(instance).extent(domain)) &&
         std::ranges::all_of(term.operands,
                             [&](const ExprPtr& one) { return keeps_to_row(spec, one, binder.slot); });
}

model::Number share_of(const model::Expr& term, const Showcase& part, model::Interpreter& interpreter) {
  const model::Moment moment{&part.state};
  if (!part.row) return interpreter.evaluate(term, moment).number();
  if (!interpreter.contains(*term.binders[0].domain, *part.row)) return 0;
  interpreter.bind(term.binders[0], *part.row);
  return interpreter.holds(term.operands[0], moment)
             ? interpreter.evaluate(*term.operands[1], moment).number()
             : 0;
}

}  // namespace

bool Formula::add_terms(const ExprPtr& expr, Sum& sum) {
  const model::Spec& spec = *sum.instance()->spec;
  const ExprPtr term = unwrapped(spec, expr);
  if (is_zero(term)) return true;
  if (term->type.kind != model::Type::Kind::integer) return false;
  const std::set<size_t> read = reads_of(spec, term).variables;
  const auto is_a_sum = [&](const ExprPtr& side) { return add_terms(side, sum); };
  for (size_t i = 0; i < terms_.size() && !read.empty(); ++i) {
    const Summand& summand = sum.summands()[i];
    if (!std::ranges::includes(summand.group.variables, read)) continue;
    if (!summand.is_one_part && !takes_parts(*term, summand.group, sum.instance())) break;
    terms_[i].push_back(term);
    return true;
  }
  return term->op == Op::bitwise_xor && std::ranges::all_of(term->operands, is_a_sum);
}

std::optional<Formula> Formula::of(const model::Claim& claim, Sum& sum) {
  const model::Spec& spec = *sum.instance()->spec;
  ExprPtr subject = claim.exactly_when ? claim.exactly_when : claim.subject;
  const model::Reads reads = reads_of(spec, subject);
  if (!subject || !sum.is_impartial() || reads.turn || reads.start || reads.stuck) return std::nullopt;
  Formula formula;
  formula.terms_.resize(sum.summands().size());
  if (claim.form == model::Form::grundy)
    return formula.add_terms(subject, sum) ? std::optional(formula) : std::nullopt;

  bool means_lost = claim.form == model::Form::losing_iff || claim.player == 1;
  if (sum.summands().size() == 1 && sum.summands()[0].is_one_part &&
      std::ranges::includes(sum.summands()[0].group.variables, reads.variables)) {
    formula.terms_ = {{subject}};
    formula.truth_when_lost_ = means_lost;
    return formula;
  }
  for (subject = unwrapped(spec, subject); subject->op == Op::logical_not; means_lost = !means_lost)
    subject = unwrapped(spec, subject->operands[0]);
  const bool compares =
      means_lost ? subject->op == Op::equal : subject->op == Op::less && is_zero(subject->operands[0]);
  const auto is_a_sum = [&](const ExprPtr& side) { return formula.add_terms(side, sum); };
  return compares && std::ranges::all_of(subject->operands, is_a_sum) ? std::optional(formula) : std::nullopt;
}

bool Formula::agrees(size_t summand, const Showcase& part, Nimber value,
                     model::Interpreter& interpreter) const try {
  if (truth_when_lost_)
    return interpreter.holds(terms_[0][0], {&part.state}) == (*truth_when_lost_ == (value == 0));
  model::Number total = 0;
  for (const ExprPtr& term : terms_[summand]) {
    const model::Number share = share_of(*term, part, interpreter);
    if (share < 0) return false;
    total = bitwise_xor(total, share);
  }
  return total == int64_t{value};
} catch (const model::Fault&) {
  return false;
}

}  // namespace pagoda::sums
