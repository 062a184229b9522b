#include "parts/variant.hpp"

#include <algorithm>

#include "elaborate/sets.hpp"
#include "model/inspect.hpp"

namespace pagoda::parts {
namespace {

using model::Form;

// It keeps its place and says nothing.
model::Claim inert(const model::Claim& claim) {
  model::Claim result;
  result.name = claim.name;
  result.form = Form::initially;
  result.subject = elaborate::make_truth(true, span_of("true"));
  result.span = result.statement = result.subject->span;
  return result;
}

bool suits_rules(const model::Reads& reads) { return !reads.start && !reads.stuck; }

}  // namespace

// A variant may have other winners, and a strategy's memory is numbered on from the variables, to which it
// adds.
Variant::Variant(const model::Spec& spec, size_t claim) : game(spec), whole_(spec.claims[claim]) {
  for (model::Claim& each : game.claims) {
    if (row_of(each.form).about > model::FormRow::About::plays || model::is_compound(each.form) || each.hole)
      each = inert(each);
  }
  for (model::Strategy& strategy : game.strategies) {
    if (!strategy.memory.empty()) strategy = {strategy.name, strategy.player, {}, strategy.span};
  }
  game.claims[claim].name += ".whole";
  game.claims[0].hints = {};  // discovery may give it some later on
  game.claims[0].expected = model::Verdict::checked;
}

std::string Variant::fresh(std::string name) const {
  const auto is_in_list = [&](const auto& list) {
    return std::ranges::any_of(list, [&](const auto& named) { return named.name == name; });
  };
  const auto has_member = [&](const model::Enumeration& each) { return is_in(name, each.members); };
  while (is_in_list(game.parameters) || is_in_list(game.variables) || is_in_list(game.constants) ||
         is_in_list(game.definitions) || is_in_list(game.types) || is_in_list(game.enumerations) ||
         std::ranges::any_of(game.enumerations, has_member)) {
    name += '_';
  }
  return name;
}

ExprPtr Variant::add_parameter(const std::string& name, model::DomainPtr domain) {
  const Span span = span_of(fresh(name));
  const model::Type type = domain->type;
  game.parameters.push_back({std::string(span.text()), std::move(domain), span});
  return elaborate::make_reference(Op::parameter, type, game.parameters.size() - 1, {}, span);
}

ExprPtr Variant::add_variable(const std::string& name, model::DomainPtr domain, ExprPtr initial) {
  const Span span = span_of(fresh(name));
  const model::Type type = domain->type;
  game.variables.push_back({std::string(span.text()), {}, std::move(domain), std::move(initial), span});
  return elaborate::make_reference(Op::variable, type, game.variables.size() - 1, {}, span);
}

ExprPtr Variant::for_rules(const ExprPtr& expr) {
  const ExprPtr result = rewritten(game, expr, [&](const ExprPtr& part) -> ExprPtr {
    if (part->op != Op::start) return nullptr;
    const ExprPtr value = for_init(part);
    const model::Reads reads = model::reads_of(game, value);
    if (!value || reads.turn || !reads.free_slots.empty()) return part;
    return add_variable("at_start", elaborate::whole_domain(part->type, part->span), value);
  });
  return suits_rules(model::reads_of(game, result)) ? result : nullptr;
}

ExprPtr Variant::for_init(const ExprPtr& expr) const {
  const Change now = [&](const ExprPtr& part) {
    return part->op == Op::start ? rewritten(game, part->operands[0], now) : nullptr;
  };
  const ExprPtr result = rewritten(game, expr, now);
  return suits_rules(model::reads_of(game, result)) ? result : nullptr;
}

void Variant::note_reads(const ExprPtr& rule) {
  game.impartial = game.impartial && !model::reads_of(game, rule).turn;
}

void Variant::allow_starts_if(const ExprPtr& condition) {
  note_reads(condition);
  game.start_conditions.push_back(condition);
}

void Variant::allow_moves_if(const ExprPtr& condition) {
  note_reads(condition);
  for (model::Move& move : game.moves) move.guard = both(condition, move.guard);
}

void Variant::allow_moves_into(const ExprPtr& condition) {
  note_reads(condition);
  for (model::Move& move : game.moves)
    move.body.push_back(
        {.kind = model::Statement::Kind::require, .value = condition, .span = condition->span});
}

model::Claim Variant::claim(Form form, ExprPtr subject) const {
  model::Claim result;
  result.name = whole_.name;
  result.form = form;
  result.expected = whole_.expected;
  result.restriction = whole_.restriction;
  result.subject = std::move(subject);
  result.instances = whole_.instances;
  result.hints.lemmas = whole_.hints.lemmas;
  result.span = whole_.span;
  return result;
}

Part Variant::part(model::Claim claim, std::string meaning, const std::string& need,
                   const std::string& way) const {
  claim.statement =
      span_of(std::string(row_of(claim.form).word) + (claim.subject ? " " + text_of(claim.subject) : ""));
  auto spec = std::make_shared<model::Spec>(game);
  spec->claims.push_back(std::move(claim));
  return {need + (need.empty() || way.empty() ? "" : ", ") + way, std::move(meaning), std::move(spec), need};
}

Part following(Part part) {
  part.follows = true;
  return part;
}

std::string quoted(const ExprPtr& expr) { return "`" + text_of(expr) + "`"; }

model::Statement store(const ExprPtr& variable, const ExprPtr& value) {
  return {.targets = {variable}, .values = {value}, .span = value->span};
}

}  // namespace pagoda::parts
