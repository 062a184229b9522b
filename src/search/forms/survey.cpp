#include "search/forms/forms.hpp"

#include <numeric>

#include "model/faults.hpp"
#include "replay/forms.hpp"
#include "search/graph/paths.hpp"

namespace pagoda::search {
namespace {

bool looks_for_falsehood(Form form) {
  return form != Form::never && form != Form::reachable && form != Form::exactly;
}

// A state where the goal of `reachable` faults is a dead end. Where `iff` is false, the claim is a `never`.
bool must_avoid_faults(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  return claim.form == Form::reachable && model::may_fault(check.spec(), claim.subject) &&
         (!claim.exactly_when || check.of_parameters(*claim.exactly_when) == model::Value::boolean(true));
}

class InterpretedSurvey {
 public:
  InterpretedSurvey(ClaimCheck& check, uint64_t depth)
      : check_(check), claim_(check.claim()), graph_(check.search().graph(check.product(), depth)) {}

  Sightings run() && {
    if (claim_.form != Form::well_formed) look_everywhere();
    if ((seen_.faults || seen_.first_untold_level) && must_avoid_faults(check_)) look_along_clean_plays();
    const bool ends_early = seen_.first && claim_.form != Form::exactly;
    seen_.covered = check_.search().covered(graph_, ends_early ? seen_.first->steps.size() - 1 : kNoLimit);
    return std::move(seen_);
  }

 private:
  enum class Look { nothing, sighted, untold };

  void look_everywhere() {
    std::vector<bool> unshared;
    const bool plain = !graph_.product().turn && !graph_.product().start;
    std::vector<bool>& passed = plain ? graph_.table().passed(claim_.subject, claim_.form) : unshared;
    passed.resize(plain ? graph_.table().size() : graph_.size());
    const bool on_moves = is_about_moves(claim_.form);
    if (on_moves && claim_.form != Form::step) quantities_.resize(graph_.size());

    uint64_t ends = 0;
    for (Node node = 0; node < graph_.size() && !seen_.faults; ++node) {
      const Knowledge knowledge = graph_.knowledge(node);
      if (on_moves && knowledge != Knowledge::complete && graph_.edges(node).empty()) continue;
      const size_t mark = plain ? graph_.position(node) : node;
      const bool is_known = passed[mark] && check_.exercised();
      const Look look = is_known ? Look::nothing : on_moves ? look_at_moves(node) : look_at_state(node);
      passed[mark] = look == Look::nothing;
      if (look != Look::untold) ++(on_moves && graph_.edges(node).empty() ? ends : seen_.decided);
      if (look == Look::untold && !seen_.first_untold_level) seen_.first_untold_level = graph_.level_of(node);
      if (look != Look::sighted) continue;
      ++seen_.count;
      if (claim_.form != Form::exactly) return;
    }
    // A state with no move bears out a claim about moves only if no move is left in doubt.
    if (!seen_.first_untold_level) seen_.decided += ends;
  }

  // Breadth first again, but only through states where the goal is known to be false.
  void look_along_clean_plays() {
    seen_ = {};
    std::vector<Node> starts(graph_.start_count());
    std::iota(starts.begin(), starts.end(), 0);
    bool closed = graph_.all_starts();
    std::optional<Node> goal;
    std::optional<Node> dead_end;
    const ShortestPaths paths(graph_, starts, [&](Node node, size_t moves) {
      if (goal) return false;
      std::optional<model::Value> is_goal;
      try {
        is_goal = check_.evaluate(*claim_.subject, NodeStates(graph_, node).moment());
      } catch (const model::Fault&) {
        dead_end = dead_end.value_or(node);
        return false;
      }
      if (!is_goal) {
        seen_.first_untold_level = seen_.first_untold_level.value_or(moves);
        return false;
      }
      ++seen_.decided;
      if (is_goal->truth()) goal = node;
      closed = closed && graph_.knowledge(node) == Knowledge::complete;
      return !goal;
    });
    if (goal) seen_.first = paths.trace_to(*goal);
    if (!goal && closed && dead_end && !seen_.first_untold_level) seen_.dead_end = paths.trace_to(*dead_end);
  }

  Look look_at_state(Node node) {
    try {
      if (!claim_.subject) return Look::sighted;
      const NodeStates states(graph_, node);
      const auto value = check_.evaluate(*claim_.subject, states.moment());
      if (!value) return Look::untold;
      check_.note_case(states.moment());
      if (value->truth() == looks_for_falsehood(claim_.form)) return Look::nothing;
    } catch (const model::Fault&) {
      seen_.faults = true;
    }
    if (claim_.form != Form::exactly || seen_.faults) seen_.first = graph_.trace_to(node);
    return Look::sighted;
  }

  Look look_at_moves(Node node) {
    Look look = Look::nothing;
    std::optional<NodeStates> states;
    if (claim_.form == Form::step) states.emplace(graph_, node);
    for (const Edge& edge : graph_.edges(node)) {
      try {
        const auto fits = states ? step_fits(*states, edge) : quantity_fits(node, edge);
        if (!fits) look = Look::untold;
        if (!fits || *fits) continue;
      } catch (const model::Fault&) {
        seen_.faults = true;
      }
      seen_.first = graph_.trace_to(node, {edge});
      return Look::sighted;
    }
    return look;
  }

  std::optional<bool> step_fits(NodeStates& states, const Edge& edge) {
    if (const auto& after = claim_.after) {
      const model::Action& action = graph_.action(edge);
      if (action.move != after->move) return true;
      if (!after->arguments.empty()) check_.search().interpreter().bind(after->arguments, action.arguments);
    }
    states.move_to(edge.target);
    const auto value = check_.evaluate(*claim_.subject, states.moment());
    if (value) check_.note_case(states.moment());
    return value ? std::optional(value->truth()) : std::nullopt;
  }

  std::optional<bool> quantity_fits(Node node, const Edge& edge) {
    for (const Node end : {node, edge.target}) {
      if (!quantities_[end])
        quantities_[end] = check_.evaluate(*claim_.subject, NodeStates(graph_, end).moment());
      if (!quantities_[end]) return std::nullopt;
    }
    check_.set_exercised();
    return replay::change_fits(claim_.form, quantities_[node].value(), quantities_[edge.target].value());
  }

  ClaimCheck& check_;
  const model::Claim& claim_;
  StateGraph graph_;
  std::vector<std::optional<model::Value>> quantities_;
  Sightings seen_;
};

Sightings compiled_survey(ClaimCheck& check, uint64_t depth) {
  const model::Claim& claim = check.claim();
  InstanceSearch& search = check.search();
  native::Request request = search.compiled_request(check.product(), depth);
  const bool on_moves = is_about_moves(claim.form);
  if (claim.form != Form::well_formed) {
    const bool is_quantity = is_about_a_change(claim.form);
    request.watches.push_back({is_quantity ? change_condition(claim.form, claim.subject) : claim.subject,
                               looks_for_falsehood(claim.form), on_moves, claim.after,
                               claim.form != Form::exactly});
    request.watches[0].traces_match = claim.form != Form::exactly;
  }
  const bool seeks_case = !check.exercised() && (check.premise() || claim.after);
  if (seeks_case)
    request.watches.push_back({check.premise(), false, on_moves, claim.after, false, false, {}, false});
  const native::Survey result = native::explore(request, search.compiled_options(), search.deadline());
  // Generated code stops at a fault of the rules, but a play to the goal may go round it.
  if (claim.form == Form::reachable && result.fault) throw Unsupported("the rules fault");
  Sightings seen;
  seen.covered = search.covered(result);
  seen.decided = result.states + result.cut_off;
  if (on_moves) {
    const bool all_expanded = result.end == native::Survey::End::exhausted || result.by_depth.empty();
    seen.decided = result.states - (all_expanded ? 0 : result.by_depth.back());
  }
  const bool met_case = seeks_case ? result.sightings[1].states + result.sightings[1].cut_off > 0
                                   : is_in(true, result.moves_played);
  if (met_case) check.set_exercised();
  if (!result.sightings.empty()) {
    const native::Sighting& sighting = result.sightings[0];
    seen.faults = sighting.fault.has_value();
    seen.first = seen.faults ? sighting.fault : sighting.trace;
    seen.count = sighting.states + sighting.cut_off;
  }
  return seen;
}

}  // namespace

Sightings survey(ClaimCheck& check, uint64_t depth) {
  Sightings seen;
  check.search().run([&] { seen = InterpretedSurvey(check, depth).run(); },
                     [&] {
                       if (check.product().start) return false;
                       seen = compiled_survey(check, depth);
                       if (seen.faults && must_avoid_faults(check))
                         throw Unsupported("generated code cannot go round a state where the goal faults");
                       check.search().history().compiled = true;
                       return true;
                     });
  return seen;
}

}  // namespace pagoda::search
