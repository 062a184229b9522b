#include "search/shortcuts/routes.hpp"

#include <fmt/core.h>

#include "model/inspect.hpp"
#include "replay/blame.hpp"
#include "search/forms/forms.hpp"
#include "search/hunt/hunt.hpp"
#include "search/scope/instances.hpp"
#include "search/scope/unwindowed.hpp"

namespace pagoda::search {
namespace {

constexpr double kVastStates = 4e9;
constexpr Work kLookAtStates = 300e3;

route::Problem problem_of(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  return {{check.search().interpreter().shared_instance(), {}, claim.from, check.product().turn},
          claim.subject,
          sought_truth(claim.form).value_or(true),
          claim.form == Form::cheapest};
}

InstanceResult borne_out_by(evidence::Trace play) {
  return {.kind = InstanceResult::Kind::holds, .covered = {}, .trace = std::move(play)};
}

}  // namespace

bool asks_for_shortest_play(const model::Spec& /*spec*/, const model::Claim& claim) {
  return (claim.form == Form::reachable || claim.form == Form::cheapest) && claim.count &&
         !claim.exactly_when;
}

InstanceResult decide_by_shortest_play(ClaimCheck& check) {
  const model::Claim& claim = check.claim();
  const std::optional<model::Value> claimed = check.of_parameters(*claim.count);
  if (!claimed || !claimed->number().is_small() || claimed->number() < 0)
    throw Unsupported("the claimed length is not a count");
  const auto most = static_cast<uint64_t>(claimed->number().small());
  // With a play of the claimed length at hand, only shorter ones are left to search for.
  std::optional<evidence::Trace> given;
  if (claim.form == Form::reachable && most > 0) given = witness_from_lemmas(check);
  if (given && given->steps.size() != most + 1) given.reset();
  std::optional<route::Route> found =
      route::shortest_route(problem_of(check), given ? most - 1 : most, check.search().compiled_options(),
                            check.search().deadline());
  if (!found && given) return borne_out_by(std::move(*given));
  if (found && found->cost == most) return borne_out_by(std::move(found->play));
  if (found && claim.form == Form::reachable) return InstanceResult::refuted_by(std::move(found->play));
  const std::string goal = replay::quoted(*claim.subject);
  if (found) {
    return InstanceResult::refuted_by_search(
        {}, fmt::format("the least cost of a play to {} is {}, not {}", goal, found->cost, most),
        std::move(found->play));
  }
  const std::string limit = claim.form == Form::cheapest
                                ? fmt::format("that costs at most {}", most)
                                : "of at most " + replay::counted(claimed->number(), "move");
  return InstanceResult::refuted_by_search({}, fmt::format("no play {} leads to {}", limit, goal));
}

bool asks_for_any_play(const model::Spec& /*spec*/, const model::Claim& claim) {
  if (!sought_truth(claim.form) || claim.count || claim.exactly_when || claim.lemma) return false;
  return (claim.form == Form::reachable) != (claim.expected == Verdict::refuted);
}

InstanceResult decide_by_long_play(ClaimCheck& check) {
  std::optional<evidence::Trace> play =
      route::any_route(problem_of(check), check.search().compiled_options(), check.search().deadline());
  if (!play) throw Unsupported("no play was found");
  return result_of_witness(check.question(), std::move(*play));
}

bool is_worth_routing(const evidence::Question& question) try {
  const Deadline deadline = Deadline().limited_to(kLookAtStates);
  const Enforced enforced(deadline);
  const Instances instances = instances_of(question);
  const bool needs_all = question.claim.form == Form::reachable || question.claim.form == Form::cheapest;
  const bool needs_proof =
      question.claim.expected != Verdict::checked && question.claim.expected != Verdict::refuted;
  if (instances.list.empty() || (needs_all && needs_proof && (!instances.whole || instances.too_many)))
    return false;
  return route::has_compact_states({unwindowed(instances.list.back()), {}, question.claim.from}, deadline);
} catch (const Unsupported&) {
  return false;
} catch (const model::Fault&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

bool asks_if_puzzle_faults(const model::Spec& spec, const model::Claim& claim) {
  return claim.form == Form::well_formed && !spec.players;
}

InstanceResult decide_by_move_invariants(ClaimCheck& check) {
  route::survey_rules({check.search().interpreter().shared_instance()}, check.search().compiled_options(),
                      check.search().deadline());
  return {.kind = InstanceResult::Kind::holds, .covered = {}};
}

std::optional<route::Route> shortest_play(const model::InstancePtr& instance, const model::ExprPtr& goal,
                                          bool with_costs, const Options& options, const Deadline& deadline) {
  const native::Options tuned = options.for_native();
  if (options.interpret || !tuned.tuning.estimates) return std::nullopt;
  const native::Game game{.instance = instance, .track_turn = model::reads_of(*instance->spec, goal).turn};
  try {
    return route::shortest_route({game, goal, true, with_costs}, std::nullopt, tuned, deadline);
  } catch (const Unsupported&) {
    deadline.enforce();
  } catch (const std::bad_alloc&) {
    deadline.enforce();
  }
  return std::nullopt;
}

bool is_vast(const model::InstancePtr& instance, const Options& options, const Deadline& deadline) try {
  return route::survey_rules({instance}, options.for_native(), deadline) > kVastStates;
} catch (const Unsupported&) {
  return false;
}

}  // namespace pagoda::search
