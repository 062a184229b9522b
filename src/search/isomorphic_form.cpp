#include <fmt/core.h>

#include "replay/correspondence.hpp"
#include "replay/playback.hpp"
#include "search/inquiry.hpp"

namespace pagoda::search {
namespace {

// If the map is one to one, matches starts both ways, and matches each state's moves both ways, then it
// is onto the other game's reachable states too.
class IsomorphismTest {
 public:
  IsomorphismTest(Inquiry& inquiry, replay::Correspondence& map)
      : inquiry_(inquiry), map_(map), graph_(inquiry.site().graph({.turn = map.needs_turn()})) {}

  Ruling run() {
    Covered covered = inquiry_.site().covered(graph_);
    if (covered.fault) return Ruling::unrefuted(std::move(covered), false, false);
    for (Node node = 0; node < graph_.size(); ++node) {
      inquiry_.site().deadline().enforce();
      if (!agrees_at(node)) return Ruling::refuted_by(graph_.trace_to(node));
    }
    if (map_.other() == nullptr) return Ruling::unrefuted(std::move(covered), false, false);
    StateStore images(map_.other()->instance().cell_count, map_.needs_turn());
    for (Node node = 0; node < graph_.size() && whole_images_; ++node) {
      const model::State image = map_.image(graph_.state(node));
      const Node earlier = images.intern(image);
      if (earlier == node) continue;
      return Ruling::refuted_by_search(
          covered,
          fmt::format("the map is not one to one: this state and {} both go to {}",
                      replay::state_text(graph_.table().instance(), graph_.state(earlier)),
                      other_text(image)),
          graph_.trace_to(node));
    }
    if (const auto missed = start_that_is_no_image(images)) {
      return Ruling::refuted_by_search(
          covered, fmt::format("no start goes to {}, which is a start of {}", other_text(*missed),
                               inquiry_.claim().other->name));
    }
    const bool whole = whole_ && graph_.complete();
    Ruling ruling = Ruling::unrefuted(std::move(covered), compared_ > 0, whole);
    if (ruling.kind == Ruling::Kind::vacuous && !whole) ruling.kind = Ruling::Kind::undecided;
    if (!whole && ruling.reason.empty())
      ruling.reason = "the other game's starts or moves cannot all be listed";
    return ruling;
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
      inquiry_.note_obstacle(Unsupported(fault.what()));
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported& error) {
      inquiry_.note_obstacle(error);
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

  Inquiry& inquiry_;
  replay::Correspondence& map_;
  StateGraph graph_;
  uint64_t compared_ = 0;
  bool whole_ = true;
  bool whole_images_ = true;  // every state's image could be worked out
};

}  // namespace

Ruling rule_on_isomorphic(Inquiry& inquiry) {
  Site& site = inquiry.site();
  const Starts& starts = site.starts();
  std::optional<replay::Correspondence> map;
  try {
    map.emplace(site.interpreter(), inquiry.claim(), site.deadline());
  } catch (const model::Fault& fault) {
    if (starts.positions.empty()) throw Unsupported(replay::describe_fault(fault));
    return Ruling::refuted_by(
        {site.parameters(), {{std::nullopt, site.table().state(starts.positions.front())}}});
  }
  return IsomorphismTest(inquiry, *map).run();
}

}  // namespace pagoda::search
