// The tactic `reach`: a relation for each kind of path, and theorems about it.
#include "tactics/paths.hpp"

#include <algorithm>

#include "logic/traverse.hpp"

namespace pagoda::tactics {
namespace {

std::vector<Sort> sorts_in(const Terms& place) { return mapped(place, &Term::sort); }

// Takes the arguments of a fact in turn.
class FactReader {
 public:
  FactReader(const Term& fact, const std::vector<Graph>& graphs) : rest_(fact.arguments()), graphs_(graphs) {}

  const Graph& graph() {
    const Term index = take({Sort::integer})[0];
    require(index.is_constant() && index.value() >= 0 && index.value() < graphs_.size(),
            "a fact names no kind of path");
    return graphs_[index.value().get_num().get_ui()];
  }
  Terms place_in(const Graph& graph) { return take(sorts_in(graph.from)); }
  Term formula() { return take({Sort::boolean})[0]; }

 private:
  Terms take(const std::vector<Sort>& sorts) {
    require(sorts.size() <= rest_.size(), "a fact lacks an argument");
    const Terms taken(rest_.begin(), rest_.begin() + std::ssize(sorts));
    rest_.erase(rest_.begin(), rest_.begin() + std::ssize(sorts));
    require(sorts_in(taken) == sorts, "a fact's argument has the wrong sort");
    return taken;
  }

  Terms rest_;
  const std::vector<Graph>& graphs_;
};

// Says the theorems about one graph. It binds only placeholders, so it captures nothing in an argument.
class PathFacts {
 public:
  explicit PathFacts(const Graph& graph)
      : graph_(graph),
        first_(sorts_in(graph.from)),
        second_(sorts_in(graph.from)),
        third_(sorts_in(graph.from)) {}

  Term empty_path() const { return logic::forall(a_, graph_.reaches(a_, a_)); }

  Term longer_paths() const {
    const Terms all = both_places(a_, hop_ends());
    const Term before = graph_.reaches(a_, u_);
    return logic::logical_and(
        {logic::forall(hop_ends(), logic::implies(hop(), graph_.reaches(u_, v_))),
         logic::forall(all, logic::implies(logic::logical_and({before, hop()}), graph_.reaches(a_, v_))),
         logic::forall(all, logic::implies(logic::logical_and({before, graph_.reaches(u_, v_)}),
                                           graph_.reaches(a_, v_)))});
  }

  Term outer_hops(const Terms& source, const Terms& target) const {
    const Term first =
        logic::exists(v_, logic::logical_and({graph_.hops(source, v_), graph_.reaches(v_, target)}));
    const Term last =
        logic::exists(u_, logic::logical_and({graph_.reaches(source, u_), graph_.hops(u_, target)}));
    return logic::implies(graph_.reaches(source, target),
                          logic::logical_or({same_place(source, target), logic::logical_and({first, last})}));
  }

  // By induction on the number of hops. `set` is a condition on `from`.
  Term stays_in(const Terms& source, const Term& set) const {
    const auto holds = [&](const Terms& place) { return logic::substitute(set, graph_.from, place); };
    const Term leaves = logic::logical_and({graph_.reaches(source, u_), holds(u_), hop()});
    const Term is_closed = logic::forall(hop_ends(), logic::implies(leaves, holds(v_)));
    return logic::implies(logic::logical_and({holds(source), is_closed}),
                          logic::forall(v_, logic::implies(graph_.reaches(source, v_), holds(v_))));
  }

  // If each hop's image is a path of the other graph, those join up. `image` is a function of `from`.
  Term maps_into(const Graph& other, const Terms& image, bool backwards) const {
    const auto at = [&](const Terms& place) {
      return mapped(image, [&](const Term& part) { return logic::substitute(part, graph_.from, place); });
    };
    const Terms start = at(backwards ? v_ : u_);
    const Terms end = at(backwards ? u_ : v_);
    const Term joined = other.reaches(start, end);
    const Term each_hop = logic::implies(hop(), logic::logical_or({other.hops(start, end), joined}));
    return logic::implies(logic::forall(hop_ends(), each_hop),
                          logic::forall(hop_ends(), logic::implies(graph_.reaches(u_, v_), joined)));
  }

  // Among finitely many places one is farthest from the source. A shortest path to another place does not
  // pass it, so each hop from it leads back to the source, or to where a hop from elsewhere leads too.
  Term farthest_place(const Terms& source) const {
    for (size_t i = 0; i < graph_.to.size(); ++i) require(is_finite(i), "the places may be infinitely many");
    const Term other_way = logic::exists(
        u_, logic::logical_and({logic::logical_not(same_place(u_, a_)), graph_.reaches(source, u_), hop()}));
    const Term nothing_new =
        logic::implies(graph_.hops(a_, v_), logic::logical_or({same_place(v_, source), other_way}));
    const Term is_place = logic::logical_or({same_place(a_, source), logic::exists(u_, graph_.hops(u_, a_))});
    return logic::exists(
        a_, logic::logical_and({graph_.reaches(source, a_), is_place, logic::forall(v_, nothing_new)}));
  }

 private:
  Terms hop_ends() const { return both_places(u_, v_); }
  Term hop() const { return graph_.hops(u_, v_); }

  bool is_finite(size_t part) const {
    const Term& variable = graph_.to[part];
    if (variable.sort() != Sort::integer) return variable.sort() == Sort::boolean;
    const logic::Bounds bounds = logic::bounds_of(variable, graph_.limits(part));
    return !bounds.lower.empty() && !bounds.upper.empty();
  }

  const Graph& graph_;
  logic::Placeholders first_;
  logic::Placeholders second_;
  logic::Placeholders third_;
  Terms a_ = first_.variables();
  Terms u_ = second_.variables();
  Terms v_ = third_.variables();
};

Term path_fact(const Term& fact, const std::vector<Graph>& graphs) {
  require(fact.is(Op::application), "this is no fact about paths");
  FactReader read(fact, graphs);
  const Graph& graph = read.graph();
  const PathFacts facts(graph);
  if (fact.name() == "hops") return facts.longer_paths();
  if (fact.name() == "maps" || fact.name() == "reverses") {
    const Graph& other = read.graph();
    return facts.maps_into(other, read.place_in(other), fact.name() == "reverses");
  }
  const Terms source = read.place_in(graph);
  if (fact.name() == "ends") return facts.outer_hops(source, read.place_in(graph));
  if (fact.name() == "closed") return facts.stays_in(source, read.formula());
  require(fact.name() == "farthest", "there is no such fact about paths");
  return facts.farthest_place(source);
}

}  // namespace

Term same_place(const Terms& a, const Terms& b) {
  Terms parts;
  for (size_t i = 0; i < a.size(); ++i) parts.push_back(logic::equal(a[i], b.at(i)));
  return logic::logical_and(parts);
}

Term Graph::reaches(const Terms& source, const Terms& target) const {
  return relation(both_places(source, target));
}

Term Graph::hops(const Terms& source, const Terms& target) const {
  return logic::substitute(hop, both_places(from, to), both_places(source, target));
}

Term Graph::limits(size_t part) const {
  Terms others = both_places(from, to);
  std::erase(others, to.at(part));
  Terms parts = logic::conjuncts(hop);
  std::erase_if(parts, [&](const Term& one) { return logic::contains_any(one, others); });
  return logic::logical_and(parts);
}

NamedPaths with_named_paths(const Goal& goal) {
  logic::Names names(goal.formulas());
  std::map<std::vector<Sort>, Terms> variables;
  std::vector<Graph> graphs;
  const auto name = [&](const Term& term) {
    if (!term.is(Op::path)) return term;
    const std::vector<Sort>& sorts = logic::bound_sorts(term);
    Terms& places = variables[sorts];
    if (places.empty()) places = mapped(sorts, [&](Sort sort) { return names.fresh("place", sort); });
    const logic::Opened path = logic::open(term, places);
    if (!path.body.is_closed()) return term;
    const auto known = std::ranges::find_if(
        graphs, [&](const Graph& graph) { return graph.hop == path.body && graph.relation.domain == sorts; });
    if (known != graphs.end()) return known->relation(path.ends);
    graphs.push_back({{names.fresh_name("reaches"), sorts, Sort::boolean},
                      first_place(places),
                      second_place(places),
                      path.body});
    return graphs.back().relation(path.ends);
  };
  Goal named = goal.map(
      [&](const Term& formula) { return formula.has(Op::path) ? logic::rewrite(formula, name) : formula; });
  return {std::move(named), std::move(graphs)};
}

// What the paths mean is one interpretation of the new relations, and in it each fact is true.
Goals name_paths(const Goal& goal, const Arguments& arguments) {
  NamedPaths named = with_named_paths(goal);
  for (const Graph& graph : named.graphs) named.goal.assume(PathFacts(graph).empty_path());
  for (size_t i = 0; i < arguments.size(); ++i)
    named.goal.assume(path_fact(term_argument(arguments, i), named.graphs));
  return {named.goal};
}

}  // namespace pagoda::tactics
