// Chooses the sets and the maps for induction over paths.
#include "planner/paths/facts.hpp"

#include <algorithm>

#include "logic/text.hpp"
#include "support/tuning.hpp"
#include "tactics/general.hpp"
#include "tactics/paths.hpp"

namespace pagoda::planner::paths {
namespace {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;
using tactics::Arguments;
using tactics::both_places;
using tactics::first_place;
using tactics::Graph;
using tactics::second_place;

constexpr size_t most_facts_of_a_kind = 160;
constexpr size_t all_symmetries = 8;

void gather_atoms(const Term& formula, bool truth, std::set<std::pair<Term, bool>>& seen) {
  if (!seen.insert({formula, truth}).second || formula.is(Op::path)) return;
  const bool keeps = formula.is(Op::logical_and) || formula.is(Op::logical_or) || formula.is(Op::forall) ||
                     formula.is(Op::exists);
  for (const Term& part : formula.arguments()) {
    if (!formula.is(Op::logical_not)) gather_atoms(part, truth, seen);
    if (!keeps) gather_atoms(part, !truth, seen);
  }
}

bool is_closed_place(const Terms& place) { return std::ranges::all_of(place, &Term::is_closed); }

Arguments together(const std::vector<Arguments>& lists) {
  Arguments all;
  for (const Arguments& list : lists)
    all.insert(all.end(), list.begin(),
               list.begin() + std::min<long>(std::ssize(list), most_facts_of_a_kind));
  return all;
}

// From one graph's places to another's.
struct Map {
  const Graph* into;
  Terms image;  // of `from`
  bool backwards;
};

Terms image_at(const Terms& image, const Graph& graph, const Terms& place) {
  return mapped(image, [&](const Term& part) { return logic::substitute(part, graph.from, place); });
}

class FactChooser {
 public:
  explicit FactChooser(const logic::Goal& goal)
      : named_(tactics::with_named_paths(goal)),
        assumed_(atoms_that_may_be(true, named_.goal)),
        denied_(atoms_that_may_be(false, named_.goal)) {}

  Arguments hops() const {
    return mapped(named_.graphs, [&](const Graph& graph) { return say("hops", graph, {}); });
  }

  std::vector<Arguments> lists(const Search& search) const {
    const Arguments ends = outer_hops();
    const Arguments likely = maps([&](const Graph& graph) { return kept_hop_by_hop(graph, search); });
    const Arguments turned = maps([&](const Graph& graph) { return fitting_maps(graph, true); });
    const Arguments in_place = maps([&](const Graph& graph) { return maps_from(graph, 1); });
    const Arguments last = farthest();
    std::vector<Arguments> all;
    if (likely.empty() && ends.empty() && last.empty()) all.emplace_back();
    for (const Arguments& list :
         {likely, together({ends, likely}), last, hops(), sets(&FactChooser::goal_sets),
          together({ends, sets(&FactChooser::colourings)}), together({hops(), in_place}),
          together({hops(), ends, sets(&FactChooser::reached_sets), sets(&FactChooser::goal_sets)}),
          turned}) {
      if (!list.empty()) add_once(all, list);
    }
    return all;
  }

 private:
  Term number_of(const Graph& graph) const { return logic::integer(&graph - named_.graphs.data()); }

  std::string say(const std::string& name, const Graph& graph, const Terms& arguments) const {
    return logic::print(tactics::fact(name, both_places({number_of(graph)}, arguments)));
  }

  static Terms uses(const Graph& graph, Terms atoms) {
    std::erase_if(atoms,
                  [&](const Term& atom) { return atom.is(Op::path) || atom.name() != graph.relation.name; });
    return atoms;
  }

  static std::set<Terms> sources(const Graph& graph, const Terms& atoms) {
    std::set<Terms> found;
    for (const Term& atom : uses(graph, atoms)) {
      if (is_closed_place(first_place(atom.arguments()))) found.insert(first_place(atom.arguments()));
    }
    return found;
  }

  bool is_relation(const Term& application) const {
    return std::ranges::any_of(named_.graphs,
                               [&](const Graph& one) { return one.relation.name == application.name(); });
  }

  bool is_built_on(const Graph& graph) const {
    return logic::any_subterm(mapped(named_.graphs, &Graph::hop), [&](const Term& term) {
      return term.is(Op::application) && term.name() == graph.relation.name;
    });
  }

  // The paths to do induction over. Those in the hops of others serve only as conditions.
  Terms given(const Graph& graph) const { return is_built_on(graph) ? Terms{} : uses(graph, assumed_); }

  Arguments outer_hops() const {
    Arguments facts;
    for (const Graph& graph : named_.graphs) {
      for (const Term& atom : given(graph)) {
        if (atom.is_closed()) facts.push_back(say("ends", graph, atom.arguments()));
      }
    }
    return facts;
  }

  // Of the box of places, as images of `from`: the identity, then the transposition, then the reflections.
  static std::vector<Terms> symmetries(const Graph& graph) {
    std::vector<Terms> images{graph.from};
    if (graph.from.size() == 2 && graph.from[0].sort() == graph.from[1].sort())
      images.push_back({graph.from[1], graph.from[0]});
    for (size_t i = 0; i < std::min<size_t>(graph.to.size(), 2); ++i) {
      if (graph.to[i].sort() != Sort::integer) continue;
      const logic::Bounds bounds = logic::bounds_of(graph.to[i], graph.limits(i));
      if (bounds.lower.empty() || bounds.upper.empty()) continue;
      for (Terms image : std::vector(images)) {
        image[i] = bounds.lower[0] + bounds.upper[0] - image[i];
        images.push_back(image);
      }
    }
    return images;
  }

  std::vector<Map> maps_from(const Graph& graph, size_t most_symmetries) const {
    std::vector<Map> found;
    for (const Graph& other : named_.graphs) {
      if (graph.from != other.from || uses(other, denied_).empty()) continue;
      std::vector<Terms> images = symmetries(other);
      images.resize(std::min(images.size(), most_symmetries));
      for (const Terms& image : images) {
        if (&graph != &other || image != graph.from) found.push_back({&other, image, false});
        found.push_back({&other, image, true});
      }
    }
    return found;
  }

  // Those that take the ends of a path that the goal gives to those of one that it wants.
  std::vector<Map> fitting_maps(const Graph& graph, bool any_symmetry) const {
    const auto may_agree = [](const Term& a, const Term& b) {
      return !a.is_closed() || !b.is_closed() || a == b;
    };
    const auto fits = [&](const Map& map) {
      const auto is_wanted = [&](const Term& path) {
        // A bound variable stands for any value, as the placeholders do.
        const logic::Placeholders any(graph.relation.domain);
        Terms ends = path.arguments();
        for (size_t i = 0; i < ends.size(); ++i) ends[i] = ends[i].is_closed() ? ends[i] : any[i];
        const Terms first = image_at(map.image, graph, first_place(ends));
        const Terms second = image_at(map.image, graph, second_place(ends));
        const Terms image = map.backwards ? both_places(second, first) : both_places(first, second);
        return std::ranges::any_of(uses(*map.into, denied_), [&](const Term& wanted) {
          return std::ranges::equal(image, wanted.arguments(), may_agree);
        });
      };
      Terms paths = given(graph);
      // A path that has a witness also stands in the goal with its quantifier, which would fit too much.
      if (std::ranges::any_of(paths, &Term::is_closed)) std::erase_if(paths, std::not_fn(&Term::is_closed));
      return (any_symmetry || !map.backwards) && std::ranges::any_of(paths, is_wanted);
    };
    std::vector<Map> found = maps_from(graph, any_symmetry ? all_symmetries : 2);
    std::erase_if(found, std::not_fn(fits));
    return found;
  }

  // The hypotheses that are free of quantifiers, and instances of the others at these places.
  logic::Goal known_at(const std::vector<Terms>& places) const {
    logic::Goal known;
    for (const Term& formula : named_.goal.denial()) {
      const bool fits =
          formula.is(Op::forall) && logic::bound_sorts(formula) == mapped(places[0], &Term::sort);
      for (const Terms& place : fits ? places : std::vector<Terms>(1)) {
        const Term instance = fits ? logic::open(formula, place).body : formula;
        if (!logic::has_quantifier(instance) && !logic::has_opaque(instance)) known.assume(instance);
      }
    }
    return known;
  }

  // The maps that seem to take each hop to a hop. Each model of a hop that some map loses rules out several.
  std::vector<Map> kept_hop_by_hop(const Graph& graph, const Search& search) const {
    std::vector<Map> kept = fitting_maps(graph, false);
    if (kept.empty() || logic::has_quantifier(graph.hop)) return kept;
    std::vector<Terms> places{graph.from, graph.to};
    for (const Map& map : kept) append(places, {map.image, image_at(map.image, graph, graph.to)});
    sort_unique(places);
    const logic::Goal known = known_at(places).assuming(graph.hop);
    const auto is_hop = [&](const Map& map) {
      return map.into->hops(map.image, image_at(map.image, graph, graph.to));
    };
    std::erase_if(kept, [&](const Map& map) { return logic::has_quantifier(map.into->hop); });
    while (!kept.empty()) {
      const Outcome outcome =
          search.solve(known.concluding(logic::logical_and(mapped(kept, is_hop))), tuning::kLeastQuery);
      if (outcome.proved()) break;
      if (!outcome.model) return {};
      logic::Evaluation evaluate(*outcome.model);
      if (std::erase_if(kept, [&](const Map& map) { return !evaluate(is_hop(map)).is_true(); }) == 0)
        return {};
    }
    return kept;
  }

  Arguments maps(const std::function<std::vector<Map>(const Graph&)>& choose) const {
    Arguments facts;
    for (const Graph& graph : named_.graphs) {
      if (given(graph).empty()) continue;
      for (const Map& map : choose(graph))
        facts.push_back(
            say(map.backwards ? "reverses" : "maps", graph, both_places({number_of(*map.into)}, map.image)));
    }
    return facts;
  }

  Arguments sets(Terms (FactChooser::*choose)(const Graph&, const Terms&) const) const {
    Arguments facts;
    for (const Graph& graph : named_.graphs) {
      for (const Terms& source : sources(graph, given(graph))) {
        for (const Term& set : (this->*choose)(graph, source))
          add_once(facts, say("closed", graph, both_places(source, {set})));
      }
    }
    return together({facts});
  }

  // What the goal wants of a target that is an unknown, wanted of every place.
  Terms goal_sets(const Graph& graph, const Terms& source) const {
    Terms found;
    for (const Term& atom : given(graph)) {
      if (!atom.is_closed() || first_place(atom.arguments()) != source) continue;
      const Terms target = second_place(atom.arguments());
      logic::Substitution anywhere{{atom, logic::boolean(true)}};
      Terms unknowns;
      for (size_t i = 0; i < target.size(); ++i) {
        if (!target[i].is(Op::variable) || logic::contains(graph.hop, target[i])) continue;
        anywhere[target[i]] = graph.from[i];
        unknowns.push_back(target[i]);
      }
      Terms failure = named_.goal.denial();
      std::erase_if(failure, [&](const Term& part) { return !logic::contains_any(part, unknowns); });
      if (!failure.empty())
        found.push_back(logic::logical_not(logic::substitute(logic::logical_and(failure), anywhere)));
    }
    return found;
  }

  // What another kind of path reaches.
  Terms reached_sets(const Graph& graph, const Terms& source) const {
    Terms found;
    for (const Graph& other : named_.graphs) {
      if (&other == &graph || other.from != graph.from) continue;
      std::set<Terms> starts = sources(other, both_places(assumed_, denied_));
      starts.insert(source);
      for (const Terms& start : starts) found.push_back(other.reaches(start, graph.from));
    }
    return found;
  }

  // Where a coordinate, a parity or an array is no less, or no more, than at the source; and each side of a
  // line that the goal speaks of.
  Terms colourings(const Graph& graph, const Terms& source) const {
    Terms found;
    Terms colours = graph.from;
    std::erase_if(colours, [](const Term& part) { return part.sort() != Sort::integer; });
    for (const Term& part : both_places(colours, {logic::add(both_places(colours, {logic::integer(0)}))}))
      append(colours, {part, logic::modulo(part, logic::integer(2))});
    logic::visit(named_.goal.formulas(), [&](const Term& term) {
      if (!term.is(Op::application) || is_relation(term) ||
          logic::function_of(term).domain != mapped(graph.from, &Term::sort))
        return true;
      const Term value = logic::function_of(term)(graph.from);
      add_once(colours, value.sort() == Sort::boolean ? logic::to_int(value) : value);
      for (size_t i = 0; i < graph.from.size() && !term.is_closed(); ++i) {
        if (!term[i].is_closed() || term[i].sort() != Sort::integer) continue;
        append(found, {logic::less(graph.from[i], term[i]), logic::less(term[i], graph.from[i])});
      }
      return true;
    });
    for (const Term& colour : colours) {
      const Term first = logic::substitute(colour, graph.from, source);
      append(found, {logic::less_equal(first, colour), logic::less_equal(colour, first)});
    }
    return found;
  }

  // Where the goal says something of all that a source reaches, and gives no place to say it of.
  Arguments farthest() const {
    Arguments facts;
    Terms general = denied_;
    std::erase_if(general, [](const Term& atom) { return atom.is_closed(); });
    for (const Graph& graph : named_.graphs) {
      if (!given(graph).empty() || is_built_on(graph)) continue;
      for (const Terms& source : sources(graph, general)) facts.push_back(say("farthest", graph, source));
    }
    return facts;
  }

  tactics::NamedPaths named_;
  Terms assumed_;
  Terms denied_;
};

}  // namespace

Terms atoms_that_may_be(bool truth, const logic::Goal& goal) {
  std::set<std::pair<Term, bool>> seen;
  for (const Term& formula : goal.denial()) gather_atoms(formula, true, seen);
  Terms atoms;
  for (const auto& [term, value] : seen) {
    if (value == truth && (term.is(Op::path) || term.is(Op::application))) atoms.push_back(term);
  }
  return atoms;
}

std::vector<Arguments> fact_lists(const logic::Goal& goal, const Search& search) {
  return FactChooser(goal).lists(search);
}

Arguments hop_facts(const logic::Goal& goal) { return FactChooser(goal).hops(); }

}  // namespace pagoda::planner::paths
