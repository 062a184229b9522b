#include "search/inquiry.hpp"

#include "model/inspect.hpp"
#include "replay/replay.hpp"

namespace pagoda::search {
namespace {

using model::Form;

Ruling rule_by_form(Inquiry& inquiry) {
  switch (inquiry.claim().form) {
    case Form::well_formed: return rule_on_well_formed(inquiry);
    case Form::terminates:
    case Form::finally: return rule_on_ending(inquiry);
    case Form::reachable: return rule_on_reachable(inquiry);
    case Form::exactly: return rule_on_exactly(inquiry);
    case Form::line: return rule_on_line(inquiry);
    case Form::losing_iff: return rule_on_losing_iff(inquiry);
    case Form::grundy: return rule_on_grundy(inquiry);
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return inquiry.claim().strategy ? rule_on_strategy(inquiry) : rule_on_result(inquiry);
    case Form::isomorphic: return rule_on_isomorphic(inquiry);
    default: return rule_on_safety(inquiry);
  }
}

// Listing the starts has faulted. If that is the doing of `from`, this is a start where it faults.
std::optional<evidence::Trace> start_where_from_faults(Inquiry& inquiry) {
  model::Interpreter& interpreter = inquiry.site().interpreter();
  std::optional<evidence::Trace> trace;
  const auto try_start = [&](const model::State& state) {
    try {
      inquiry.evaluate(*inquiry.claim().from, {.now = &state, .start = &state});
    } catch (const model::Fault&) {
      trace = {inquiry.site().parameters(), {{std::nullopt, state}}};
    }
    return !trace;
  };
  try {
    interpreter.for_each_start(try_start, {inquiry.site().stage().widening});
  } catch (const model::Fault&) {
    return std::nullopt;
  }
  return trace;
}

Ruling rule_in_scope(Inquiry& inquiry) {
  const model::Claim& claim = inquiry.claim();
  try {
    if (claim.restriction && !inquiry.of_parameters(*claim.restriction)) return {};
    Ruling ruling = rule_by_form(inquiry);
    if (claim.from && ruling.covered.fault && ruling.covered.fault->steps.empty()) {
      if (auto trace = start_where_from_faults(inquiry)) return Ruling::refuted_by(std::move(*trace));
    }
    return ruling;
  } catch (const ClaimFault& fault) {
    // `well_formed` only borrows another claim's `for`.
    return claim.form == Form::well_formed ? Ruling{} : Ruling::refuted_by(fault.trace);
  }
}

replay::Judgement judgement_of(const evidence::Question& question, const Ruling& ruling) {
  if (!ruling.trace) return {ruling.grounds == Ruling::Grounds::search, "there is no play"};
  switch (ruling.grounds) {
    case Ruling::Grounds::play: return replay::check_counterexample(question, *ruling.trace);
    case Ruling::Grounds::counterplay:
      return replay::check_counterplay(question, *ruling.trace, ruling.counterplay.value());
    default: return replay::check_play(question, *ruling.trace);
  }
}

}  // namespace

Ruling Ruling::refuted_by(evidence::Trace trace) {
  return {.kind = Kind::refuted, .covered = {}, .trace = std::move(trace)};
}

Ruling Ruling::refuted_by_search(Covered covered, std::string reason, std::optional<evidence::Trace> trace) {
  return {Kind::refuted, std::move(covered), std::move(reason), Grounds::search, false, std::move(trace)};
}

Ruling Ruling::unrefuted(Covered covered, bool some_decided, bool all_decided) {
  Kind kind = !some_decided ? Kind::undecided : all_decided ? Kind::holds : Kind::holds_so_far;
  if (covered.states() == 0 && !covered.cut_off && covered.all_starts && covered.stop <= Stop::depth) {
    kind = Kind::vacuous;
  }
  if (covered.fault) kind = Kind::faulted;
  std::string reason = kind == Kind::holds ? "" : covered.shortfall();
  return {kind, std::move(covered), std::move(reason)};
}

Scene::Scene(const StateGraph& graph, Node node) : graph_(graph), now_(graph.state(node)) {
  if (graph.product().start) {
    start_ = graph.start_state(node);
  } else if (node < graph.start_count()) {
    start_ = now_;
  }
}

Inquiry::Inquiry(const evidence::Question& question, Site& site) : question_(question), site_(site) {
  // `from`, `within` and `iff` are read at the start alone.
  model::Claim in_play = question.claim;
  in_play.from = in_play.count = in_play.exactly_when = nullptr;
  const model::Reads reads = model::reads_of(spec(), in_play);
  product_ = {reads.turn, reads.start};
  if (in_play.strategy) product_.strategy = &spec().strategies[*in_play.strategy];
}

void Inquiry::note_obstacle(const Unsupported& error) {
  if (obstacle_.empty()) obstacle_ = error.what();
}

std::optional<model::Value> Inquiry::evaluate(const model::Expr& expr, const model::Moment& moment) {
  if (++evaluations_ % 64 == 0) site_.deadline().enforce();
  try {
    return site_.interpreter().evaluate(expr, moment);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
    return std::nullopt;
  }
}

std::optional<model::Value> Inquiry::at(const model::Expr& expr, const StateGraph& graph, Node node) {
  try {
    return evaluate(expr, Scene(graph, node).moment());
  } catch (const model::Fault&) {
    throw ClaimFault(graph.trace_to(node));
  }
}

std::optional<model::Value> Inquiry::of_parameters(const model::Expr& expr) {
  try {
    return evaluate(expr, {});
  } catch (const model::Fault&) {
    const Starts& starts = site_.starts();
    if (starts.positions.empty()) {
      obstacle_ = "the claim faults in an instance with no known start";
      return std::nullopt;
    }
    throw ClaimFault({site_.parameters(), {{std::nullopt, site_.table().state(starts.positions.front())}}});
  }
}

std::optional<uint64_t> as_count(const model::Value& value) {
  if (value.number() < 0) return std::nullopt;
  return value.number().is_small() ? static_cast<uint64_t>(value.number().small()) : kNoLimit - 1;
}

Ruling confirmed(const evidence::Question& question, Ruling ruling) {
  if (ruling.kind != Ruling::Kind::refuted && !ruling.trace) return ruling;
  const bool refuted = ruling.kind == Ruling::Kind::refuted;
  const replay::Judgement judgement =
      refuted ? judgement_of(question, ruling) : replay::check_play(question, *ruling.trace);
  if (!judgement.accepted) {
    if (!judgement.undecided) {
      throw InternalError("replay rejects what search found for " + question.claim.name + ": " +
                          judgement.explanation);
    }
    return {Ruling::Kind::undecided, {}, judgement.explanation};
  }
  if (refuted && ruling.grounds != Ruling::Grounds::search) ruling.reason = judgement.explanation;
  return ruling;
}

Ruling examine(const evidence::Question& question, Site& site) {
  Inquiry inquiry(question, site);
  Ruling ruling = rule_in_scope(inquiry);
  const bool settled = ruling.kind != Ruling::Kind::undecided && ruling.kind != Ruling::Kind::holds_so_far;
  if (!settled && !inquiry.could_always_tell()) ruling.reason = inquiry.obstacle();
  return confirmed(question, std::move(ruling));
}

}  // namespace pagoda::search
