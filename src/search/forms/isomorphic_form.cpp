#include <fmt/core.h>

#include "replay/blame.hpp"
#include "replay/correspondence.hpp"
#include "replay/playback.hpp"
#include "search/forms/forms.hpp"

namespace pagoda::search {
namespace {

// If the map is one to one, matches starts both ways, and matches each state's moves both ways, then it
// is onto the other game's reachable states too.
class IsomorphismTest {
 public:
  IsomorphismTest(ClaimCheck& check, replay::Correspondence& map)
      : check_(check), map_(map), graph_(check.search().graph({.turn = map.needs_turn()})) {}

  InstanceResult run() {
    Covered covered = check_.search().covered(graph_);
    if (covered.fault) return InstanceResult::unrefuted(std::move(covered), false, false);
    for (Node node = 0; node < graph_.size(); ++node) {
      if (!agrees_at(node)) return InstanceResult::refuted_by(graph_.trace_to(node));
    }
    if (map_.other() == nullptr) return InstanceResult::unrefuted(std::move(covered), false, false);
    StateStore images(map_.other()->instance().cell_count, map_.needs_turn());
    for (Node node = 0; node < graph_.size() && whole_images_; ++node) {
      const model::State image = map_.image(graph_.state(node));
      if (images.memory_bytes() > graph_.table().memory_limit() / 4) throw std::bad_alloc();
      const Node earlier = images.intern(image);
      if (earlier == node) continue;
      return InstanceResult::refuted_by_search(
          covered,
          fmt::format("the map is not one to one: this state and {} both go to {}",
                      replay::state_text(graph_.table().instance(), graph_.state(earlier)),
                      other_text(image)),
          graph_.trace_to(node));
    }
    if (const auto missed = start_that_is_no_image(images)) {
      return InstanceResult::refuted_by_search(
          covered, fmt::format("no start goes to {}, which is a start of {}", other_text(*missed),
                               check_.claim().other->name));
    }
    const bool whole = whole_ && graph_.complete();
    InstanceResult result = InstanceResult::unrefuted(std::move(covered), compared_ > 0, whole);
    if (result.kind == InstanceResult::Kind::vacuous && !whole) result.kind = InstanceResult::Kind::undecided;
    if (!whole && result.reason.empty())
      result.reason = "the other game's starts or moves cannot all be listed";
    return result;
  }

 private:
  std::string other_text(const model::State& state) {
    return replay::state_text(map_.other()->instance(), state);
  }

  bool agrees_at(Node node) {
    try {
      const auto comparison = map_.compare(graph_.state(node), graph_.table().reach());
      whole_ = whole_ && comparison.whole;
      ++compared_;
      return !comparison.mismatch;
    } catch (const model::Fault&) {
      return false;
    } catch (const replay::FaultyRules& fault) {
      check_.note_obstacle(Unsupported(fault.what()));
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported& error) {
      check_.note_obstacle(error);
    }
    whole_ = whole_images_ = false;
    return true;
  }

  std::optional<model::State> start_that_is_no_image(StateStore& images) {
    if (!graph_.all_starts() || !whole_images_) return std::nullopt;
    std::optional<model::State> missed;
    const auto has_partner = [&](const model::State& start) {
      const auto node = images.find(start);
      if (!node || *node >= graph_.start_count()) missed = start;
      return !missed;
    };
    try {
      const model::Reach reach{graph_.table().reach().widening, true};
      whole_ = map_.other()->for_each_start(has_partner, reach) == model::Coverage::all && whole_;
    } catch (const model::Fault& fault) {
      throw Unsupported("the other game's starts fault: " + replay::describe_fault(fault));
    }
    return missed;
  }

  ClaimCheck& check_;
  replay::Correspondence& map_;
  StateGraph graph_;
  uint64_t compared_ = 0;
  bool whole_ = true;
  bool whole_images_ = true;  // every state's image could be worked out
};

}  // namespace

InstanceResult decide_isomorphic(ClaimCheck& check) {
  InstanceSearch& search = check.search();
  const Starts& starts = search.starts();
  std::optional<replay::Correspondence> map;
  try {
    map.emplace(search.interpreter(), check.claim(), search.deadline());
  } catch (const model::Fault& fault) {
    if (starts.positions.empty()) throw Unsupported(replay::describe_fault(fault));
    return InstanceResult::refuted_by(search.trace_at(starts.positions.front()));
  }
  return IsomorphismTest(check, *map).run();
}

}  // namespace pagoda::search
