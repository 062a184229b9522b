#include "search/survey.hpp"

#include <numeric>

#include "model/faults.hpp"
#include "replay/forms.hpp"
#include "search/primed.hpp"

namespace pagoda::search {
namespace {

using model::Form;

bool looks_for_falsehood(Form form) {
  return form != Form::never && form != Form::reachable && form != Form::exactly;
}

// A state where the goal of `reachable` faults is a dead end. Where `iff` is false, the claim is a `never`.
bool must_avoid_faults(Inquiry& inquiry) {
  const model::Claim& claim = inquiry.claim();
  return claim.form == Form::reachable && model::may_fault(inquiry.spec(), claim.subject) &&
         (!claim.exactly_when || inquiry.of_parameters(*claim.exactly_when) == model::Value::boolean(true));
}

class InterpretedSurvey {
 public:
  InterpretedSurvey(Inquiry& inquiry, uint64_t depth)
      : inquiry_(inquiry), claim_(inquiry.claim()), graph_(inquiry.site().graph(inquiry.product(), depth)) {}

  Sightings run() && {
    if (claim_.form != Form::well_formed) look_everywhere();
    if ((seen_.faults || seen_.first_untold_level) && must_avoid_faults(inquiry_)) look_along_clean_plays();
    const bool ends_early = seen_.first && claim_.form != Form::exactly;
    seen_.covered = inquiry_.site().covered(graph_, ends_early ? seen_.first->steps.size() - 1 : kNoLimit);
    return std::move(seen_);
  }

 private:
  enum class Look { nothing, sighted, untold };
  // How a node was first come to.
  struct Stride {
    bool met = false;
    Node from = 0;
    const Edge* edge = nullptr;
    size_t moves = 0;
  };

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
      const Look look = passed[mark] ? Look::nothing : on_moves ? look_at_moves(node) : look_at_state(node);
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
    std::vector<Stride> strides(graph_.size());
    std::vector<Node> queue(graph_.start_count());
    std::iota(queue.begin(), queue.end(), 0);
    for (const Node start : queue) strides[start].met = true;
    bool closed = graph_.all_starts();
    for (size_t next = 0; next < queue.size(); ++next) {
      const Node node = queue[next];
      std::optional<model::Value> is_goal;
      try {
        is_goal = inquiry_.evaluate(*claim_.subject, Scene(graph_, node).moment());
      } catch (const model::Fault&) {
        if (!seen_.dead_end) seen_.dead_end = play_to(node, strides);
        continue;
      }
      if (!is_goal) {
        if (!seen_.first_untold_level) seen_.first_untold_level = strides[node].moves;
        continue;
      }
      ++seen_.decided;
      if (is_goal->truth()) {
        seen_.first = play_to(node, strides);
        return;
      }
      closed = closed && graph_.knowledge(node) == Knowledge::complete;
      for (const Edge& edge : graph_.edges(node)) {
        if (strides[edge.target].met) continue;
        strides[edge.target] = {true, node, &edge, strides[node].moves + 1};
        queue.push_back(edge.target);
      }
    }
    seen_.only_dead_ends = closed && seen_.dead_end && !seen_.first_untold_level;
  }

  evidence::Trace play_to(Node node, const std::vector<Stride>& strides) const {
    std::vector<const Edge*> edges;
    for (; strides[node].edge != nullptr; node = strides[node].from) edges.push_back(strides[node].edge);
    evidence::Trace trace = graph_.trace_to(node);
    std::for_each(edges.rbegin(), edges.rend(), [&](const Edge* edge) { graph_.extend(trace, *edge); });
    return trace;
  }

  Look look_at_state(Node node) {
    try {
      if (!claim_.subject) return Look::sighted;
      const auto value = inquiry_.evaluate(*claim_.subject, Scene(graph_, node).moment());
      if (!value) return Look::untold;
      if (value->truth() == looks_for_falsehood(claim_.form)) return Look::nothing;
    } catch (const model::Fault&) {
      seen_.faults = true;
    }
    if (!seen_.first || seen_.faults) seen_.first = graph_.trace_to(node);
    return Look::sighted;
  }

  Look look_at_moves(Node node) {
    Look look = Look::nothing;
    std::optional<Scene> scene;
    if (claim_.form == Form::step) scene.emplace(graph_, node);
    for (const Edge& edge : graph_.edges(node)) {
      try {
        const auto fits = scene ? step_fits(*scene, edge) : quantity_fits(node, edge);
        if (!fits) look = Look::untold;
        if (!fits || *fits) continue;
      } catch (const model::Fault&) {
        seen_.faults = true;
      }
      seen_.first = graph_.trace_to(node);
      graph_.extend(*seen_.first, edge);
      return Look::sighted;
    }
    return look;
  }

  std::optional<bool> step_fits(Scene& scene, const Edge& edge) {
    if (const auto& after = claim_.after) {
      const model::Action& action = graph_.action(edge);
      if (action.move != after->move) return true;
      if (!after->arguments.empty()) inquiry_.site().interpreter().bind(after->arguments, action.arguments);
    }
    scene.move_to(edge.target);
    const auto value = inquiry_.evaluate(*claim_.subject, scene.moment());
    return value ? std::optional(value->truth()) : std::nullopt;
  }

  std::optional<bool> quantity_fits(Node node, const Edge& edge) {
    for (const Node end : {node, edge.target}) {
      if (!quantities_[end])
        quantities_[end] = inquiry_.evaluate(*claim_.subject, Scene(graph_, end).moment());
      if (!quantities_[end]) return std::nullopt;
    }
    return replay::change_fits(claim_.form, quantities_[node].value(), quantities_[edge.target].value());
  }

  Inquiry& inquiry_;
  const model::Claim& claim_;
  StateGraph graph_;
  std::vector<std::optional<model::Value>> quantities_;
  Sightings seen_;
};

Sightings compiled_survey(Inquiry& inquiry, uint64_t depth) {
  const model::Claim& claim = inquiry.claim();
  Site& site = inquiry.site();
  native::Request request = site.compiled_request(inquiry.product(), depth);
  const bool on_moves = is_about_moves(claim.form);
  if (claim.form != Form::well_formed) {
    const bool is_quantity = on_moves && claim.form != Form::step;
    request.watches.push_back({is_quantity ? change_condition(claim.form, claim.subject) : claim.subject,
                               looks_for_falsehood(claim.form), on_moves, claim.after,
                               claim.form != Form::exactly});
  }
  const native::Survey result = native::explore(request, site.compiled_options(), site.deadline());
  // Generated code stops at a fault of the rules, but a play to the goal may go round it.
  if (claim.form == Form::reachable && result.fault) throw Unsupported("the rules fault");
  Sightings seen;
  seen.covered = Site::covered(result);
  seen.decided = result.states + result.cut_off;
  if (on_moves) {
    const bool all_expanded = result.end == native::Survey::End::exhausted || result.by_depth.empty();
    seen.decided = result.states - (all_expanded ? 0 : result.by_depth.back());
  }
  for (const native::Sighting& sighting : result.sightings) {
    seen.faults = sighting.fault.has_value();
    seen.first = seen.faults ? sighting.fault : sighting.trace;
    seen.count = sighting.states + sighting.cut_off;
  }
  return seen;
}

}  // namespace

bool is_about_moves(Form form) {
  return form == Form::invariant || form == Form::decreases || form == Form::increases ||
         form == Form::nonincreasing || form == Form::nondecreasing || form == Form::step;
}

Sightings survey(Inquiry& inquiry, uint64_t depth) {
  Sightings seen;
  inquiry.site().run([&] { seen = InterpretedSurvey(inquiry, depth).run(); },
                     [&] {
                       if (inquiry.product().start) return false;
                       seen = compiled_survey(inquiry, depth);
                       if (seen.faults && must_avoid_faults(inquiry))
                         throw Unsupported("generated code cannot go round a state where the goal faults");
                       inquiry.site().pace().surveyed = true;
                       return true;
                     });
  return seen;
}

}  // namespace pagoda::search
