#include "planner/paths/instances.hpp"

#include <algorithm>

#include "logic/text.hpp"
#include "planner/strategy.hpp"
#include "tactics/general.hpp"
#include "tactics/paths.hpp"

namespace pagoda::planner::paths {
namespace {

using logic::Goal;
using logic::Op;
using logic::Term;
using logic::Terms;
using tactics::Arguments;
using Symbols = std::set<std::string>;

constexpr size_t most_local_instances = 60;

Symbols functions_in(const Term& formula) {
  Symbols names;
  logic::visit({formula}, [&](const Term& term) {
    if (term.is(Op::application)) names.insert(term.name());
    return true;
  });
  return names;
}

// The hypotheses about arrays that nothing ties to the paths or to the conclusion.
Arguments unrelated(const Goal& goal, const std::vector<tactics::Graph>& graphs) {
  Symbols related = functions_in(goal.conclusion);
  for (const tactics::Graph& graph : graphs) related.insert(graph.relation.name);
  const std::vector<Symbols> read = mapped(goal.formulas(), functions_in);
  const auto is_related = [&](const Symbols& names) {
    return std::ranges::any_of(names, [&](const std::string& name) { return related.contains(name); });
  };
  for (size_t before = 0; std::exchange(before, related.size()) < related.size();) {
    for (const Symbols& names : read) {
      if (is_related(names)) related.insert(names.begin(), names.end());
    }
  }
  Arguments places;
  for (size_t i = 0; i < goal.hypotheses.size(); ++i) {
    if (!read[i].empty() && !is_related(read[i])) places.push_back(std::to_string(i));
  }
  return places;
}

// The unknown places that some path is assumed to lead to, and those beside them.
std::set<Terms> places_at_hand(const Goal& goal, const std::vector<tactics::Graph>& graphs) {
  std::set<Terms> places;
  for (const Term& atom : goal.denial()) {
    const auto is_of = [&](const tactics::Graph& graph) { return graph.relation.name == atom.name(); };
    if (!atom.is(Op::application) || std::ranges::none_of(graphs, is_of)) continue;
    const Terms target = tactics::second_place(atom.arguments());
    if (!std::ranges::all_of(target, [](const Term& part) { return part.is(Op::variable); })) continue;
    places.insert(target);
    for (size_t i = 0; i < target.size(); ++i) {
      for (const long step : {-1, 1}) {
        Terms beside = target;
        if (target[i].sort() == logic::Sort::integer) beside[i] = target[i] + logic::integer(step);
        places.insert(beside);
      }
    }
  }
  return places;
}

// Hops on a grid are said by arithmetic, which gives a solver nothing to match.
Outcome by_local_instances(const Goal& goal, const std::vector<tactics::Graph>& graphs,
                           const Search& search) {
  const Terms quantifiers = tactics::outer_quantifiers(goal);
  Arguments instances;
  for (const Terms& place : places_at_hand(goal, graphs)) {
    for (size_t i = 0; i < quantifiers.size(); ++i) {
      if (logic::bound_sorts(quantifiers[i]) == mapped(place, &Term::sort))
        instances.push_back(
            logic::print(tactics::fact("at", tactics::both_places({logic::integer(i)}, place))));
    }
  }
  if (instances.empty() || instances.size() > most_local_instances) return {};
  return search.by("instances", instances, goal, [&](const Goal& richer, size_t /*index*/) {
    return search.by("simplify", {}, richer, [&](const Goal& simple, size_t /*index*/) {
      return search.by("ground", {}, simple, [&](const Goal& ground, size_t /*index*/) {
        return search.solve(ground, search.work_left() / 2);
      });
    });
  });
}

}  // namespace

Outcome prove_with_facts(const Goal& goal, const Arguments& facts, const Search& search) {
  const std::vector<tactics::Graph> graphs = tactics::with_named_paths(goal).graphs;
  const auto close = [&](const Goal& lean, size_t /*index*/) {
    if (Outcome local = by_local_instances(lean, graphs, search); local.proved()) return local;
    Outcome outcome = search.solve(lean, search.work_left() / 4);
    if (outcome.proved() || outcome.model) return outcome;
    outcome = prove_by_instances(lean, search);
    outcome.wants_work = !outcome.proved();  // the solver ran out, if this did not
    return outcome;
  };
  return search.by("reach", facts, goal, [&](const Goal& named, size_t /*index*/) {
    return search.by("simplify", {}, named, [&](const Goal& simple, size_t /*index*/) {
      return search.by("drop", unrelated(simple, graphs), simple, close);
    });
  });
}

}  // namespace pagoda::planner::paths
