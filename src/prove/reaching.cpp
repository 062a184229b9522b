#include "prove/reaching.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prove/small_plays.hpp"
#include "rules/landmarks.hpp"

// A failed proof is dear and an evaluation cheap, so only the distances that work in small instances are tried.
namespace pagoda::prove {
namespace {

using Candidates = std::vector<Candidate>;
using model::Number;

constexpr size_t max_distances_tried = 2;
constexpr size_t max_sources = 8;
constexpr Work work_for_distances = 200'000;

Candidate merged(Candidate first, const Candidate& second) {
  for (const std::string& argument : second.use.arguments) add_once(first.use.arguments, argument);
  for (const std::string& lemma : second.use.lemmas) add_once(first.use.lemmas, lemma);
  first.explains = first.explains && second.explains;
  first.lacks_ending = first.lacks_ending || second.lacks_ending;
  return first;
}

Candidates each_merged(const Candidates& firsts, const Candidates& seconds) {
  Candidates all;
  for (const Candidate& first : firsts) {
    for (const Candidate& second : seconds) all.push_back(merged(first, second));
  }
  return all;
}

// One reading of a quantity as a distance, in the words of rules::Distance.
struct Gauge {
  bool rising = false;
  bool relative = false;
  std::optional<size_t> parameter = {};  // that is the stride
  Number stride = 1;                     // otherwise
};

// A gauge in one instance.
struct Gauged {
  const SmallPlays& plays;
  const std::vector<Number>& values;
  Gauge gauge;
  bool counts;

  Number stride() const {
    return gauge.parameter ? plays.interpreter->instance().parameters[*gauge.parameter].number() : gauge.stride;
  }
  Number at(size_t node, const Number& at_start) const {
    const Number value = gauge.relative ? values[node] - values[plays.nodes[node].start] : values[node];
    return (gauge.rising ? -value : value) + (gauge.relative ? at_start : Number(0));
  }
  Number drop(size_t from, size_t to) const { return at(from, 0) - at(to, 0); }

  bool advances(size_t from, const SmallPlays::Edge& edge) const {
    const SmallPlays::Node& target = plays.nodes[edge.target];
    return target.is_goal || (target.is_kept && drop(from, edge.target) >= stride() && (counts || at(from, 0) >= 0));
  }

  bool shows_way() const {
    const Number most = stride() * plays.count;
    bool sets_out = !counts || !plays.has_all_starts;
    for (size_t i = 0; i < plays.nodes.size(); ++i) {
      const SmallPlays::Node& node = plays.nodes[i];
      sets_out = sets_out || (i < plays.starts && node.is_kept && at(i, most) <= most);
      if (!node.needs_move()) continue;
      if (counts && at(i, most) <= 0) return false;
      if (std::ranges::none_of(node.edges, [&](const auto& edge) { return advances(i, edge); })) return false;
    }
    return sets_out;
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
                 const Deadline& deadline)
      : spec_(*question.spec), claim_(question.claim), instances_(small_plays(question, deadline)) {
    const auto is_named = [&](const model::Claim* fact) {
      return std::ranges::any_of(claim_.hints.lemmas, [&](size_t lemma) { return &spec_.claims[lemma] == fact; });
    };
    sources_.assign(facts.begin(), facts.begin() + std::min<std::ptrdiff_t>(std::ssize(facts), max_sources));
    // The quantities of the named lemmas come with facts about them.
    sources_.insert(claim_.hints.measure.empty() ? std::ranges::find_if_not(sources_, is_named) : sources_.begin(),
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

  const Candidates& ways() const { return ways_; }
  const Candidates& bounds() const { return bounds_; }

 private:
  bool wants_way() const {
    return claim_.hints.plan.empty() && distances_for_ways_ < max_distances_tried &&
           (claim_.hints.measure.empty() || values_seen_.empty());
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
      return naming(source, fmt::format("{}=quantity={}{}{},stride={}", key, place, gauge.rising ? ",rising" : "",
                                        gauge.relative ? ",relative" : "",
                                        gauge.parameter ? spec_.parameters[*gauge.parameter].name
                                                        : gauge.stride.text()));
    };
    if (const auto gauge = wants_bound() ? first_gauge(&Gauged::shows_bound) : std::nullopt)
      bounds_.push_back(candidate("bound", *gauge));
    const auto gauge = for_way ? first_gauge(&Gauged::shows_way) : std::nullopt;
    if (!gauge) return;
    ++distances_for_ways_;
    if (const auto choices = choices_for(*gauge)) ways_.push_back(merged(candidate("way", *gauge), *choices));
    ways_.push_back(candidate("way", *gauge));
  } catch (const std::runtime_error&) {
    return;
  }

  Candidate naming(const model::Claim& source, const std::string& argument) const {
    if (&source == &claim_) return {{"", {argument}}};
    return {{"", {argument + ",of=" + source.name}, {source.name}}};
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
          if (spec_.parameters[i].domain->type.kind == model::Type::Kind::integer) all.push_back({rising, relative, i});
        }
        all.push_back({rising, relative, std::nullopt, longest_stride(rising)});
      }
    }
    return all;
  }

  std::optional<Gauge> first_gauge(bool (Gauged::*shows)() const) const {
    for (const Gauge& gauge : gauges()) {
      size_t shown = 0;
      while (shown < instances_.size() && (gauged(shown, gauge).*shows)()) ++shown;
      if (shown == instances_.size()) return gauge;
    }
    return std::nullopt;
  }

  using Places = std::set<std::pair<size_t, size_t>>;  // an instance, and a node in it

  // Where the selection has values to play; none if some such move does not advance.
  std::optional<Places> served_by(const rules::Selection& selection, size_t move, const Gauge& gauge) const {
    const model::Expr& fold = *selection.fold;
    Places served;
    for (size_t i = 0; i < instances_.size(); ++i) {
      model::Interpreter& rules = *instances_[i].interpreter;
      for (size_t place = 0; place < instances_[i].nodes.size(); ++place) {
        const SmallPlays::Node& node = instances_[i].nodes[place];
        const model::Moment moment = instances_[i].moment(node);
        const auto is_sound = [&] {
          if (!rules.holds(fold.operands[0], moment) || rules.holds(fold.operands[1], moment) != selection.truth)
            return true;
          served.emplace(i, place);
          const model::Action action{move, mapped(fold.binders, [&](const model::Binder& binder) {
                                       return rules.evaluate({.op = model::Op::local, .index = binder.slot});
                                     })};
          const auto edge = std::ranges::find(node.edges, action, &SmallPlays::Edge::action);
          return edge != node.edges.end() && gauged(i, gauge).advances(place, *edge);
        };
        if (node.needs_move() && !rules.for_each_binding(fold.binders, moment, is_sound)) return std::nullopt;
      }
    }
    return served;
  }

  // Moves on what the lemmas and the goal say there is, so that the solver need not find the move itself.
  std::optional<Candidate> choices_for(const Gauge& gauge) const {
    if (claim_.hints.strategy) return std::nullopt;
    size_t needed = 0;
    for (const SmallPlays& plays : instances_)
      needed += static_cast<size_t>(std::ranges::count_if(plays.nodes, &SmallPlays::Node::needs_move));
    Candidate all;
    Places covered;
    for (const model::Claim* source : sources_) {
      const std::vector<rules::Selection> selections = rules::selections_in(spec_, *source);
      for (size_t place = 0; place < selections.size(); ++place) {
        for (size_t move = 0; move < spec_.moves.size(); ++move) {
          const auto is_finite = [](const model::Binder& binder) { return model::is_finite(*binder.domain); };
          if (!rules::fits_move(selections[place], spec_.moves[move]) ||
              !std::ranges::all_of(selections[place].fold->binders, is_finite))
            continue;
          const std::optional<Places> served = served_by(selections[place], move, gauge);
          if (!served || (needed > 0 && std::ranges::includes(covered, *served))) continue;
          const Candidate one = naming(*source, fmt::format("choice=selection={},move={}", place, move));
          if (served->size() == needed) return one;
          all = merged(all, one);
          covered.insert(served->begin(), served->end());
        }
      }
    }
    return needed > 0 && covered.size() == needed ? std::optional(all) : std::nullopt;
  }

  const model::Spec& spec_;
  const model::Claim& claim_;
  std::vector<SmallPlays> instances_;
  std::vector<const model::Claim*> sources_;
  std::vector<std::vector<Number>> values_;  // of the quantity at hand, by instance and node
  std::vector<std::vector<std::vector<Number>>> values_seen_;
  size_t distances_for_ways_ = 0;
  Candidates ways_;
  Candidates bounds_;
};

Candidates ways_of_lemmas(const model::Claim& claim, const std::vector<const model::Claim*>& facts) {
  Candidates found;
  for (const model::Claim* fact : facts) {
    const bool is_line = fact->form == model::Form::line;
    if ((is_line || fact->form == model::Form::reachable) && fact->subject && (fact->count || !claim.count))
      found.push_back({{"", {"reached=" + fact->name}, {fact->name}}, false});
    if (is_line) found.push_back({{"", {"along=" + fact->name}, {fact->name}}, false});
  }
  return found;
}

}  // namespace

std::vector<Candidate> reaching_ways(const evidence::Question& question,
                                     const std::vector<const model::Claim*>& facts,
                                     const std::vector<Candidate>& endings, const Deadline& deadline) {
  const model::Claim& claim = question.claim;
  const DistanceFinder finder(question, facts, deadline);
  Candidates found = claim.hints.plan.empty() ? ways_of_lemmas(claim, facts) : Candidates(1);
  append(found, finder.ways());
  if (claim.count) found = each_merged(found, finder.bounds().empty() ? endings : finder.bounds());
  // Where the claim's own measure has passed in small instances, it is among those already.
  const bool has_own = claim.hints.measure.size() == 1 && !finder.ways().empty() && !found.empty();
  if (claim.hints.plan.empty() && !has_own) {
    append(found, claim.count && !finder.bounds().empty() ? each_merged(endings, {finder.bounds()[0]}) : endings);
  }
  found = each_merged({{{"approach"}}}, found);
  return claim.exactly_when ? each_merged(found, {{{"", {"depth=0"}}, false}, {}}) : found;
}

}  // namespace pagoda::prove
