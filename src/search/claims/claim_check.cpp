#include "search/claims/claim_check.hpp"

#include "replay/replay.hpp"
#include "search/forms/forms.hpp"
#include "search/shortcuts/shortcut.hpp"

namespace pagoda::search {
namespace {

using model::Form;
using model::Op;

model::ExprPtr primed(const model::ExprPtr& expr);

model::DomainPtr primed_domain(const model::DomainPtr& domain) {
  if (!domain) return nullptr;
  auto copy = std::make_shared<model::Domain>(*domain);
  copy->low = primed(domain->low);
  copy->high = primed(domain->high);
  copy->collection = primed(domain->collection);
  copy->element = primed_domain(domain->element);
  for (model::ExprPtr& member : copy->members) member = primed(member);
  return copy;
}

// An expression with no primes, as read after the move.
model::ExprPtr primed(const model::ExprPtr& expr) {
  if (!expr || expr->op == Op::start) return expr;
  auto copy = std::make_shared<model::Expr>(*expr);
  copy->primed =
      expr->op == Op::variable || expr->op == Op::call || expr->op == Op::turn || expr->op == Op::stuck;
  for (model::ExprPtr& operand : copy->operands) operand = primed(operand);
  for (model::Binder& binder : copy->binders) binder.domain = primed_domain(binder.domain);
  copy->domain = primed_domain(expr->domain);
  return copy;
}

Premise premise_in(const model::Spec& spec, const model::ExprPtr& expr) {
  if (expr->op == Op::implies) return {expr->operands[0], expr->operands[0]};
  if (expr->op == Op::call && expr->operands.empty() && !expr->primed &&
      !spec.definitions[expr->index].measure)
    return premise_in(spec, spec.definitions[expr->index].body);
  auto some = std::make_shared<model::Expr>(*expr);
  if (expr->op == Op::logical_and) {
    const Premise left = premise_in(spec, expr->operands[0]);
    const Premise right = premise_in(spec, expr->operands[1]);
    some->op = Op::logical_or;
    some->operands = {left.condition, right.condition};
    return left.condition && right.condition ? Premise{some, left.written} : Premise{};
  }
  const auto is_finite = [](const model::Binder& binder) { return model::is_finite(*binder.domain); };
  if (expr->op != Op::fold || expr->fold != model::Fold::forall ||
      !std::ranges::all_of(expr->binders, is_finite))
    return {};
  Premise inner = premise_in(spec, expr->operands[1]);
  const model::ExprPtr& where = expr->operands[0];
  if (!inner.condition && model::reads_of(spec, where).state()) inner = {where, where};
  some->fold = model::Fold::exists;
  some->operands[1] = inner.condition;
  return inner.condition ? Premise{some, inner.written} : Premise{};
}

InstanceResult decide_by_form(ClaimCheck& check) {
  if (check.claim().lemma) return decide_lemma(check);
  switch (check.claim().form) {
    case Form::well_formed: return decide_well_formed(check);
    case Form::terminates:
    case Form::finally: return decide_ending(check);
    case Form::reachable: return decide_reachable(check);
    case Form::exactly: return decide_exactly(check);
    case Form::line: return decide_line(check);
    case Form::losing_iff: return decide_losing_iff(check);
    case Form::grundy: return decide_grundy(check);
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return check.claim().strategy ? decide_strategy(check) : decide_result(check);
    case Form::value: return decide_value(check);
    case Form::isomorphic: return decide_isomorphic(check);
    case Form::greatest:
    case Form::least:
    case Form::longest:
    case Form::plays:
    case Form::cheapest: return decide_figure(check);
    case Form::eventually: return decide_eventually(check);
    case Form::unbounded: return decide_unbounded(check);
    case Form::terminates_iff: return decide_terminates_iff(check);
    case Form::initially:
    case Form::always:
    case Form::never:
    case Form::invariant:
    case Form::decreases:
    case Form::increases:
    case Form::nonincreasing:
    case Form::nondecreasing:
    case Form::step: break;
  }
  return decide_safety(check);
}

// Listing the starts has faulted. If that is the doing of `from`, this is a start where it faults.
std::optional<evidence::Trace> start_where_from_faults(ClaimCheck& check) {
  model::Interpreter& interpreter = check.search().interpreter();
  std::optional<evidence::Trace> trace;
  const auto try_start = [&](const model::State& state) {
    try {
      check.evaluate(*check.claim().from, {.now = &state, .start = &state});
    } catch (const model::Fault&) {
      trace = {check.search().parameters(), {{std::nullopt, state}}};
    }
    return !trace;
  };
  try {
    interpreter.for_each_start(try_start, {check.search().stage().widening});
  } catch (const model::Fault&) {
    return std::nullopt;
  }
  return trace;
}

InstanceResult decide_in_scope(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  try {
    if (claim.restriction && !check.of_parameters(*claim.restriction)) return {};
    if (const Shortcut* shortcut = check.search().stage().shortcut; shortcut != nullptr) {
      if (shortcut->decide == nullptr || !shortcut->suits(check.spec(), claim))
        throw Unsupported("the method does not suit the claim");
      // With --interpret, the search of the graph stands in for the shortcut that a certificate names.
      const bool stands_in = check.search().options().interpret;
      InstanceResult result = stands_in ? decide_by_form(check) : shortcut->decide(check);
      result.rests_on_search = result.rests_on_search || stands_in;
      result.covered = {};
      result.covered.reduction = shortcut->name;
      check.set_exercised();
      return result;
    }
    InstanceResult result = decide_by_form(check);
    if (claim.from && result.covered.fault && result.covered.fault->steps.empty()) {
      if (auto trace = start_where_from_faults(check)) return InstanceResult::refuted_by(std::move(*trace));
    }
    return result;
  } catch (const ClaimFault& fault) {
    // `well_formed` only borrows another claim's `for`.
    return claim.form == Form::well_formed ? InstanceResult{} : InstanceResult::refuted_by(fault.trace);
  }
}

replay::Judgement judgement_of(const evidence::Question& question, const InstanceResult& result) {
  if (!result.trace) return {result.rests_on_search, "there is no play"};
  if (result.counterplay && result.kind != InstanceResult::Kind::refuted)
    return replay::check_strategy(question, *result.trace, *result.counterplay);
  if (result.rests_on_search || result.kind != InstanceResult::Kind::refuted)
    return replay::check_play(question, *result.trace);
  if (result.counterplay) return replay::check_counterplay(question, *result.trace, *result.counterplay);
  return replay::check_counterexample(question, *result.trace);
}

}  // namespace

std::optional<bool> sought_truth(Form form) {
  if (form == Form::always) return false;
  return form == Form::never || form == Form::reachable ? std::optional(true) : std::nullopt;
}

Premise premise_of(const model::Spec& spec, const model::Claim& claim) {
  const bool asserts = claim.form == Form::initially || claim.form == Form::always ||
                       claim.form == Form::step || claim.form == Form::finally;
  return asserts ? premise_in(spec, claim.subject) : Premise{};
}

model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity) {
  const auto [direction, is_strict] = row_of(form).trend;
  auto condition = std::make_shared<model::Expr>();
  condition->op = form == Form::invariant ? Op::equal : is_strict ? Op::less : Op::less_equal;
  condition->operands = {quantity, primed(quantity)};
  if (direction < 0) std::swap(condition->operands[0], condition->operands[1]);
  condition->span = quantity->span;
  return condition;
}

InstanceResult InstanceResult::refuted_by(evidence::Trace trace) {
  return {.kind = Kind::refuted, .covered = {}, .trace = std::move(trace)};
}

InstanceResult InstanceResult::refuted_by_search(Covered covered, std::string reason,
                                                 std::optional<evidence::Trace> trace) {
  return {Kind::refuted, std::move(covered), std::move(reason), true, false, std::move(trace)};
}

InstanceResult InstanceResult::unrefuted(Covered covered, bool some_decided, bool all_decided) {
  Kind kind = !some_decided ? Kind::undecided : all_decided ? Kind::holds : Kind::holds_so_far;
  if (covered.states() == 0 && !covered.cut_off && covered.all_starts && covered.stop <= Stop::depth) {
    kind = Kind::vacuous;
  }
  if (covered.fault) kind = Kind::faulted;
  std::string reason = kind == Kind::holds ? "" : covered.shortfall();
  return {kind, std::move(covered), std::move(reason)};
}

NodeStates::NodeStates(const StateGraph& graph, Node node) : graph_(graph), now_(graph.state(node)) {
  if (graph.product().start) {
    start_ = graph.start_state(node);
  } else if (node < graph.start_count()) {
    start_ = now_;
  }
}

ClaimCheck::ClaimCheck(const evidence::Question& question, InstanceSearch& search, bool exercised)
    : question_(question),
      search_(search),
      premise_(premise_of(spec(), claim()).condition),
      exercised_(exercised || (!premise_ && !is_about_moves(claim().form) && !claim().strategy)) {
  // `from`, `within` and `iff` are read at the start alone.
  model::Claim in_play = question.claim;
  in_play.from = in_play.count = in_play.exactly_when = nullptr;
  const model::Reads reads = model::reads_of(spec(), in_play);
  product_ = {reads.turn, reads.start};
  if (in_play.strategy) product_.strategy = &spec().strategies[*in_play.strategy];
}

InstanceResult ClaimCheck::unrefuted(const StateGraph& graph, bool some_decided) {
  return InstanceResult::unrefuted(search_.covered(graph), some_decided,
                                   graph.complete() && could_always_tell());
}

void ClaimCheck::note_case(const model::Moment& moment) {
  try {
    exercised_ = exercised_ || search_.interpreter().holds(premise_, moment);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    exercised_ = true;  // it cannot be said never to hold
  } catch (const model::Fault&) {
    return;  // if the claim faults too, that refutes it
  }
}

void ClaimCheck::note_obstacle(const Unsupported& error) {
  if (obstacle_.empty()) obstacle_ = error.what();
}

std::optional<model::Value> ClaimCheck::evaluate(const model::Expr& expr, const model::Moment& moment) {
  try {
    return search_.interpreter().evaluate(expr, moment);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
    return std::nullopt;
  }
}

std::optional<model::Value> ClaimCheck::at(const model::Expr& expr, const StateGraph& graph, Node node) {
  try {
    return evaluate(expr, NodeStates(graph, node).moment());
  } catch (const model::Fault&) {
    throw ClaimFault(graph.trace_to(node));
  }
}

std::optional<model::Value> ClaimCheck::of_parameters(const model::Expr& expr) {
  try {
    return evaluate(expr, {});
  } catch (const model::Fault&) {
    const Starts& starts = search_.starts();
    if (starts.positions.empty()) {
      obstacle_ = "the claim faults in an instance with no known start";
      return std::nullopt;
    }
    throw ClaimFault(search_.trace_at(starts.positions.front()));
  }
}

std::optional<uint64_t> as_count(const model::Value& value) {
  if (value.number() < 0) return std::nullopt;
  return value.number().is_small() ? static_cast<uint64_t>(value.number().small()) : kNoLimit - 1;
}

InstanceResult confirmed(const evidence::Question& question, InstanceResult result) {
  if (result.kind != InstanceResult::Kind::refuted && !result.trace) return result;
  const bool refuted = result.kind == InstanceResult::Kind::refuted;
  const replay::Judgement judgement = judgement_of(question, result);
  if (!judgement.accepted) {
    if (!judgement.undecided) {
      throw InternalError("replay rejects what search found for " + question.claim.name + ": " +
                          judgement.explanation);
    }
    return {InstanceResult::Kind::undecided, {}, judgement.explanation};
  }
  if (refuted && !result.rests_on_search) result.reason = judgement.explanation;
  return result;
}

InstanceResult examine(const evidence::Question& question, InstanceSearch& search, bool exercised) {
  ClaimCheck check(question, search, exercised);
  InstanceResult result = decide_in_scope(check);
  result.exercised = check.exercised();
  const bool settled =
      result.kind != InstanceResult::Kind::undecided && result.kind != InstanceResult::Kind::holds_so_far;
  if (!settled && !check.could_always_tell()) result.reason = check.obstacle();
  return confirmed(question, std::move(result));
}

}  // namespace pagoda::search
