#include "solution/reasoning/desk.hpp"

#include "elaborate/build.hpp"
#include "model/describe.hpp"
#include "planner/planner.hpp"

namespace pagoda::solution {
namespace {

constexpr Work work_to_follow = 1.5e5;

evidence::Question question_of(const evidence::SpecResult& results, const evidence::ClaimResult& result) {
  evidence::Question question{results.spec, results.spec->claims[result.claim], results.settings};
  if (!result.finding.derivation) return question;
  for (size_t i = 0; i < results.spec->claims.size(); ++i) {
    if (is_in(results.spec->claims[i].name, result.finding.derivation->use.lemmas))
      question.facts.push_back({i});
  }
  return question;
}

// A parameter that the claim leaves one value is that number, since some rules need a fixed size.
logic::Terms parameters_of(const evidence::Question& question) {
  logic::Terms parameters = encode::Encoder::unknown_parameters(*question.spec);
  for (const ExprPtr& part : operands_of(Op::logical_and, all_of({question.claim.restriction}))) {
    if (part->op != Op::equal || part->operands[0]->op != Op::parameter ||
        !part->operands[0]->operands.empty())
      continue;
    const ExprPtr& value = part->operands[1];
    if (value->op == Op::literal && value->type == elaborate::int_type)
      parameters[part->operands[0]->index] = logic::integer(value->value.number().integer());
  }
  return parameters;
}

evidence::RuleUse at_true_size(evidence::RuleUse use) {
  std::erase_if(use.arguments, [](const std::string& word) {
    return word.starts_with("size=") || word.starts_with("numeral=") || word.starts_with("given=");
  });
  return use;
}

bool is_opaque(const ExprPtr& expr) {
  if (expr->type.is_collection() || expr->op == Op::conditional) return false;
  if (expr->op == Op::item && expr->operands[0]->op == Op::variable) return false;
  return !expr->binders.empty() || expr->op == Op::call || expr->op == Op::stuck || expr->op == Op::start ||
         expr->op == Op::reversal || (expr->domain && expr->domain->collection) ||
         std::ranges::any_of(expr->operands, [](const ExprPtr& part) { return part->type.is_collection(); });
}

}  // namespace

Pen Pen::with(const Binders& more) const {
  Pen pen = *this;
  append(pen.named_, more);
  return pen;
}

Text Pen::move(size_t index, const Exprs& arguments) const {
  return call_math(spec().moves[index].name,
                   mapped(arguments, [&](const ExprPtr& each) { return math(each); }));
}

std::string Pen::player(size_t index) const { return model::player_name(spec(), index); }

Desk::Desk(Algebra& algebra, const evidence::SpecResult& results, const evidence::ClaimResult& result,
           const Deadline& deadline)
    : Pen(algebra),
      results_(results),
      result_(result),
      question_(question_of(results, result)),
      use_(result.finding.derivation ? result.finding.derivation->use : evidence::RuleUse()),
      arguments_(use_.arguments),
      deadline_(deadline),
      context_(question_, at_true_size(use_), parameters_of(question_), deadline) {}

logic::Term Desk::plainly(const ExprPtr& formula) {
  encode::Encoder& encoder = context_.encoder();
  if (!unknowns_.now) {
    unknowns_.now = encoder.unknown_state("", logic::variable("@second", logic::Sort::boolean));
    unknowns_.next = encoder.unknown_state("@next", logic::variable("@second@next", logic::Sort::boolean));
  }
  const ExprPtr plain = rewritten(formula, [&](const ExprPtr& part) -> ExprPtr {
    if (part->op != Op::local && !is_opaque(part)) return nullptr;
    ExprPtr& stand_in = stand_ins_[key_of(part)];
    if (!stand_in) {
      const Binder binder{"", spec().slot_count + stand_ins_.size(), elaborate::whole_domain(part->type, {})};
      unknowns_ = unknowns_.with(
          binder, logic::variable("@" + std::to_string(stand_ins_.size()), encode::sort_of(part->type)));
      stand_in = local(binder);
    }
    return stand_in;
  });
  return encoder.encode(*plain, unknowns_).term();
}

bool Desk::follows(const Exprs& premises, const ExprPtr& conclusion) {
  logic::Goal goal{{}, plainly(conclusion)};
  for (const ExprPtr& premise : premises) goal.assume(plainly(premise));
  return prove(goal, work_to_follow, false).has_value();
}

std::optional<std::vector<std::string>> Desk::prove(const logic::Goal& goal, Work work, bool wants_labels) {
  deadline_.enforce();
  const auto question = std::tuple(goal.formulas(), mapped(goal.hypotheses, &logic::Hypothesis::label), work);
  if (answers_.contains(question)) return answers_.at(question);
  const planner::Outcome outcome =
      planner::prove(goal, {.work = work, .fewest_labels = wants_labels}, deadline_);
  return answers_[question] = outcome.proved() ? std::optional(outcome.used) : std::nullopt;
}

}  // namespace pagoda::solution
