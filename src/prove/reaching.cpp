#include "prove/reaching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "prove/choosing.hpp"
#include "rules/landmarks.hpp"

// A failed proof is dear and an evaluation cheap, so only the distances that work in small instances are
// tried.
namespace pagoda::prove {
namespace {

using model::Number;

constexpr size_t max_distances_tried = 2;
constexpr size_t max_sources = 8;
constexpr Work work_for_distances = 200'000;

bool is_named_in(const evidence::Question& question, const model::Claim* fact) {
  return std::ranges::any_of(question.claim.hints.lemmas,
                             [&](size_t lemma) { return &question.spec->claims[lemma] == fact; });
}

// Where the way keeps to, besides what `keeping` says.
enum class Fence { none, floor, whole_strides };

// One reading of a quantity as a distance, in the words of rules::Distance.
struct Gauge {
  bool rising = false;
  bool relative = false;
  std::optional<size_t> parameter = {};  // that is the stride
  Number stride = 1;                     // otherwise
  Fence fence = Fence::none;

  std::string words(const model::Spec& spec) const {
    std::string text = std::string(rising ? ",rising" : "") + (relative ? ",relative" : "");
    if (fence != Fence::none) text += fence == Fence::floor ? ",floor" : ",floor,whole";
    if (parameter || stride != 1)
      text += ",stride=" + (parameter ? spec.parameters[*parameter].name : stride.text());
    return text;
  }
};

// A gauge in one instance.
struct Gauged {
  const SmallPlays& plays;
  const std::vector<Number>& values;
  Gauge gauge;
  bool counts;

  Number stride() const {
    return gauge.parameter ? plays.interpreter->instance().parameters[*gauge.parameter].number()
                           : gauge.stride;
  }
  Number at(size_t node, const Number& at_start) const {
    const Number value = gauge.relative ? values[node] - values[plays.nodes[node].start] : values[node];
    return (gauge.rising ? -value : value) + (gauge.relative ? at_start : Number(0));
  }
  Number drop(size_t from, size_t to) const { return at(from, 0) - at(to, 0); }

  Number most() const { return stride() * plays.count; }
  bool is_on_the_way(size_t node) const {
    if (!plays.nodes[node].is_kept || gauge.fence == Fence::none) return plays.nodes[node].is_kept;
    const Number distance = at(node, most());
    return distance >= 0 &&
           (gauge.fence == Fence::floor || (stride() != 0 && (distance / stride()).is_integer()));
  }
  bool needs_move(size_t node) const {
    return plays.nodes[node].has_all_edges && !plays.nodes[node].is_goal && is_on_the_way(node);
  }

  bool advances(size_t from, const SmallPlays::Edge& edge) const {
    return plays.nodes[edge.target].is_goal ||
           (is_on_the_way(edge.target) && drop(from, edge.target) >= stride() &&
            (counts || at(from, 0) >= 0));
  }

  bool shows_way() const {
    bool sets_out = !plays.has_all_starts;
    bool has_moves = false;
    bool ever_advances = false;  // counts where no node has all its edges
    for (size_t i = 0; i < plays.nodes.size(); ++i) {
      sets_out = sets_out || (i < plays.starts && is_on_the_way(i) && (!counts || at(i, most()) <= most()));
      if (plays.nodes[i].is_goal || !is_on_the_way(i)) continue;
      const auto& edges = plays.nodes[i].edges;
      const bool can_advance =
          std::ranges::any_of(edges, [&](const auto& edge) { return advances(i, edge); });
      if (at(i, most()) < (counts ? 1 : 0) || (needs_move(i) && !can_advance)) return false;
      has_moves = has_moves || !edges.empty();
      ever_advances = ever_advances || can_advance;
    }
    return sets_out && (ever_advances || !has_moves);
  }

  bool shows_bound() const {
    const Number least = stride() * (plays.count - 1) + 1;
    for (size_t i = 0; i < plays.nodes.size(); ++i) {
      const SmallPlays::Node& node = plays.nodes[i];
      if ((i < plays.starts && at(i, least) < least) || (node.is_goal && at(i, least) > 0)) return false;
      if (std::ranges::any_of(node.edges, [&](const auto& edge) { return drop(i, edge.target) > stride(); }))
        return false;
    }
    return true;
  }
};

class DistanceFinder {
 public:
  DistanceFinder(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                 const std::vector<SmallPlays>& instances, const Deadline& deadline)
      : question_(question), spec_(*question.spec), claim_(question.claim), instances_(instances) {
    const auto is_named = [&](const model::Claim* fact) { return is_named_in(question, fact); };
    sources_.assign(facts.begin(), facts.begin() + std::min<std::ptrdiff_t>(std::ssize(facts), max_sources));
    // The quantities of the named lemmas come with facts about them.
    sources_.insert(
        claim_.hints.measure.empty() ? std::ranges::find_if_not(sources_, is_named) : sources_.begin(),
        &claim_);
    const Deadline soon = deadline.limited_to(work_for_distances);
    for (const SmallPlays& plays : instances_) plays.interpreter->set_deadline(soon);
    std::set<std::string> seen;
    for (const model::Claim* source : sources_) {
      const std::vector<rules::Quantity> quantities = rules::quantities_in(spec_, *source);
      for (size_t place = 0; place < quantities.size() && wants_more() && !soon.expired(); ++place) {
        if (seen.insert(quantities[place].text).second) consider(*source, place, *quantities[place].expr);
      }
    }
    deadline.enforce();
  }

  const Ways& ways() const { return ways_; }
  const Ways& bounds() const { return bounds_; }

 private:
  bool wants_way() const {
    const size_t parts = claim_.hints.measure.size();
    return claim_.hints.plan.empty() && distances_for_ways_ < max_distances_tried &&
           (parts == 0 || (parts == 1 && values_seen_.empty()));
  }
  bool wants_bound() const { return claim_.count && bounds_.size() < max_distances_tried; }
  bool wants_more() const { return wants_way() || wants_bound(); }

  void consider(const model::Claim& source, size_t place, const model::Expr& quantity) try {
    values_.clear();
    for (const SmallPlays& plays : instances_) {
      values_.push_back(mapped(plays.nodes, [&](const SmallPlays::Node& node) {
        return plays.interpreter->evaluate(quantity, plays.moment(node)).number();
      }));
    }
    const bool for_way = wants_way();
    // Another phrasing of the same quantity would fare the same.
    if (!add_once(values_seen_, values_)) return;
    const auto candidate = [&](const char* key, const Gauge& gauge) {
      return naming(question_, source, fmt::format("{}=quantity={}{}", key, place, gauge.words(spec_)));
    };
    std::optional<Gauge> gauge = claim_.count ? first_gauge(&Gauged::shows_bound) : std::nullopt;
    if (gauge && wants_bound()) bounds_.push_back(candidate("bound", *gauge));
    if (!for_way) return;
    if (gauge && !passes(*gauge, &Gauged::shows_way)) gauge.reset();
    for (const Fence fence : {Fence::none, Fence::floor, Fence::whole_strides}) {
      if (!gauge) gauge = first_gauge(&Gauged::shows_way, fence);
    }
    if (!gauge) return;
    ++distances_for_ways_;
    ways_.push_back(candidate("way", *gauge));
    if (const auto choices = choices_by(*gauge))
      ways_.insert(ways_.end() - 1,
                   std::accumulate(choices->begin(), choices->end(), ways_.back(), std::mem_fn(&Way::with)));
  } catch (const std::runtime_error&) {
    return;
  }

  Gauged gauged(size_t instance, const Gauge& gauge) const {
    return {instances_[instance], values_[instance], gauge, claim_.count != nullptr};
  }

  Number longest_stride(bool rising) const {
    Number longest = 1;
    for (size_t i = 0; i < instances_.size(); ++i) {
      for (size_t node = 0; node < instances_[i].nodes.size(); ++node) {
        for (const SmallPlays::Edge& edge : instances_[i].nodes[node].edges)
          longest = std::max(longest, gauged(i, {rising}).drop(node, edge.target));
      }
    }
    return longest;
  }

  std::vector<Gauge> gauges() const {
    if (!claim_.count) return {{false}, {true}};
    std::vector<Gauge> all;
    for (const bool relative : {false, true}) {
      for (const bool rising : {false, true}) {
        all.push_back({rising, relative});
        for (size_t i = 0; i < spec_.parameters.size(); ++i) {
          if (spec_.parameters[i].domain->type.kind == model::Type::Kind::integer)
            all.push_back({rising, relative, i});
        }
        all.push_back({rising, relative, std::nullopt, longest_stride(rising)});
      }
    }
    return all;
  }

  bool passes(const Gauge& gauge, bool (Gauged::*shows)() const) const {
    for (size_t i = 0; i < instances_.size(); ++i) {
      if (!(gauged(i, gauge).*shows)()) return false;
    }
    return true;
  }

  std::optional<Gauge> first_gauge(bool (Gauged::*shows)() const, Fence fence = Fence::none) const {
    for (Gauge gauge : gauges()) {
      gauge.fence = fence;
      if (passes(gauge, shows)) return gauge;
    }
    return std::nullopt;
  }

  std::optional<Ways> choices_by(const Gauge& gauge) const {
    if (claim_.hints.strategy) return std::nullopt;
    return choices_for(
        question_, sources_, instances_,
        [&](size_t i, size_t node) { return gauged(i, gauge).needs_move(node); },
        [&](size_t i, size_t node, const SmallPlays::Edge& edge) {
          return gauged(i, gauge).advances(node, edge);
        });
  }

  const evidence::Question& question_;
  const model::Spec& spec_;
  const model::Claim& claim_;
  const std::vector<SmallPlays>& instances_;
  std::vector<const model::Claim*> sources_;
  std::vector<std::vector<Number>> values_;  // of the quantity at hand, by instance and node
  std::vector<std::vector<std::vector<Number>>> values_seen_;
  size_t distances_for_ways_ = 0;
  Ways ways_;
  Ways bounds_;
};

bool may_lead_to_goal(const model::Claim& fact, const std::vector<SmallPlays>& instances) try {
  return fact.subject && std::ranges::all_of(instances, [&](const SmallPlays& plays) {
           return std::ranges::all_of(plays.nodes, [&](const SmallPlays::Node& node) {
             return node.is_goal || !plays.interpreter->holds(fact.subject, plays.moment(node));
           });
         });
} catch (const std::runtime_error&) {
  return true;
}

Ways ways_of_lemmas(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                    const std::vector<SmallPlays>& instances) {
  Ways found;
  for (const model::Claim* fact : facts) {
    const bool is_line = fact->form == model::Form::line;
    if (!is_line && fact->form != model::Form::reachable) continue;
    const bool is_likely = is_named_in(question, fact) || may_lead_to_goal(*fact, instances);
    if (is_likely && (fact->count || !question.claim.count))
      found.push_back({"", {"reached=" + fact->name}, {fact->name}, false});
    if (is_likely && is_line) found.push_back({"", {"along=" + fact->name}, {fact->name}, false});
  }
  return found;
}

}  // namespace

Ways reaching_ways(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                   const Ways& endings, const Deadline& deadline) {
  const model::Claim& claim = question.claim;
  const std::vector<SmallPlays> instances = small_plays(question, deadline);
  const DistanceFinder finder(question, facts, instances, deadline);
  Ways found = claim.hints.plan.empty() ? ways_of_lemmas(question, facts, instances) : Ways(1);
  append(found, finder.ways());
  if (claim.count) found = each_with(found, finder.bounds().empty() ? endings : finder.bounds());
  // Where the claim's own measure has passed in small instances, it is among those already.
  const bool has_own = claim.hints.measure.size() == 1 && !finder.ways().empty();
  if (claim.hints.plan.empty() && !has_own) {
    append(found,
           claim.count && !finder.bounds().empty() ? each_with(endings, {finder.bounds()[0]}) : endings);
  }
  found = each_with({{"approach"}}, found);
  return claim.exactly_when ? each_with(found, {option("depth=0"), {}}) : found;
}

}  // namespace pagoda::prove
