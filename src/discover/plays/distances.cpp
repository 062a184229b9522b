// Guesses how far a state is from the goal.
#include "discover/plays/terrain.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_distance_features = 120;
constexpr size_t most_weighed_features = 16;
constexpr size_t most_combined_features = 7;
constexpr size_t scoring_waypoints = 80;
constexpr size_t most_routes = 12;
constexpr size_t most_distances = 4;
constexpr Work kRoute = 10e3;
constexpr Work kScoring = 300e3;
constexpr Work kSolvingForDistance = 150e3;

Term gap_in(const Term& comparison) {
  if (!comparison || !is_comparison(comparison->op)) return {};
  const Term gap = comparison.operand(0) - comparison.operand(1);
  if (!gap.is_int()) return {};
  return comparison.is(Op::equal) ? absolute(gap)
                                  : binary(Op::maximum, 0, gap + (comparison.is(Op::less) ? 1 : 0));
}

// How far each part of the goal is from holding, and then all of them.
Terms gaps_to(const model::Spec& spec, const Term& goal) {
  Terms gaps;
  Terms others;
  for (const model::ExprPtr& written : model::conjuncts(model::unwrapped(spec, goal.expr()))) {
    const Term part = model::unwrapped(spec, written);
    if (!part.is(Op::fold) || part->fold != Fold::forall) {
      gaps.push_back(gap_in(part) ? gap_in(part) : indicator(negation(part)));
      // It may pay to pass the goal first, and come back.
      for (size_t side = 0; part.is(Op::equal) && side < 2; ++side)
        others.push_back(indicator(less(part.operand(side), part.operand(1 - side))));
      continue;
    }
    const Term fails = conjunction({part.operand(0), negation(part.operand(1))});
    gaps.push_back(fold(Fold::count, part->binders, fails));
    others.push_back(fold(Fold::sum, part->binders, gap_in(part.operand(1)), part.operand(0)));
    const model::Domain& domain = *part->binders[0].domain;
    if (part->binders.size() > 1 || !domain.low || !domain.high) continue;
    const Term place = local(part->binders[0]);
    for (const Term& depth : {Term(domain.high) - place + 1, place - Term(domain.low) + 1})
      others.push_back(fold(Fold::maximum, part->binders, choice(fails, depth, 0)));
  }
  return merged({{chain(Op::add, gaps), chain(Op::maximum, gaps)}, gaps, others});
}

Terms features_for(Terrain& terrain) {
  LemmaSearch& search = terrain.search();
  Terms features =
      merged({gaps_to(terrain.spec(), terrain.claim().subject), plain_terms(search.samples(), 6),
              search.subterms().numbers, search.subterms().gaps, terms_of(search.quantities().features())});
  std::erase_if(features, std::not_fn(&Term::is_int));
  features.resize(std::min(features.size(), most_distance_features));
  return features;
}

// The nodes of a shortest play from a start.
struct Route {
  Maze* maze = nullptr;
  std::vector<size_t> nodes;
};

std::vector<Route> routes_in(const Terrain& terrain) {
  std::vector<Waypoint> starts = terrain.waypoints();
  std::erase_if(starts, [](const Waypoint& waypoint) { return waypoint.kind != Waypoint::Kind::start; });
  std::ranges::stable_sort(starts, {}, [](const Waypoint& waypoint) {
    int64_t size = magnitude(waypoint.maze->state(waypoint.node));
    for (const model::Value& value : waypoint.maze->rules().instance().parameters)
      size += !value.is_collection() && value.number().is_small() ? std::abs(value.number().small()) : 0;
    return size;
  });
  std::vector<Route> routes;
  for (size_t i = 0; i < starts.size() && i < most_routes * terrain.spec().parameters.size() + 1; ++i) {
    const std::optional<Play> play = starts[i].maze->nearest(starts[i].node, kRoute);
    if (!play) break;
    Route& route = routes.emplace_back(Route{starts[i].maze, {starts[i].node}});
    for (const model::Action& action : *play)
      route.nodes.push_back(route.maze->after(route.nodes.back(), {action}).value_or(0));
  }
  return routes;
}

// Linear programming over the plainest features, and the parameters.
class Weigher {
 public:
  Weigher(const Terrain& terrain, Terms features) {
    features = merged({scalar_terms(terrain.spec()), features});
    std::erase_if(features, [&](const Term& feature) {
      return std::ranges::any_of(spread(terrain.waypoints(), scoring_waypoints),
                                 [&](const Waypoint& waypoint) {
                                   return !waypoint.maze->value(feature, waypoint.maze->state(waypoint.node));
                                 });
    });
    features.resize(std::min(features.size(), most_weighed_features));
    for (size_t i = 0; i < features.size(); ++i) costs_.emplace_back(4 + i);
    for (const Term& term : merged({features, parameter_products(terrain.spec()), {1}})) {
      if (term.is_int()) readings_.emplace_back(term);
    }
    costs_.resize(readings_.size(), 1);
  }

  // That the sum at one node less the sum at another is at least the bound. A node that is absent weighs
  // nothing.
  void require(Maze* maze, std::optional<size_t> more, std::optional<size_t> less, const mpq_class& bound) {
    Tuple row;
    for (MazeReading& reading : readings_) {
      const auto at = [&](std::optional<size_t> node) {
        return node ? reading.at(maze, *node).value_or(0) : 0;
      };
      row.push_back(at(more) - at(less));
    }
    rows_.emplace(row, bound);
  }

  Term solve(const Deadline& deadline) const {
    const auto inequalities = mapped(rows_, [](const auto& row) {
      return Inequality{Rationals(row.first.begin(), row.first.end()), row.second};
    });
    std::optional<Rationals> weights;
    survives_within(kSolvingForDistance, deadline,
                    [&] { weights = cheapest_solution(inequalities, costs_, 300, deadline); });
    return weights && !rows_.empty()
               ? combination(clear_denominators(*weights), mapped(readings_, &MazeReading::term))
               : Term();
  }

 private:
  std::vector<MazeReading> readings_;
  Rationals costs_;
  std::set<std::pair<Tuple, mpq_class>> rows_;
};

// A sum that falls along shortest plays.
Term fitted_distance(Terrain& terrain, const Terms& features) {
  Weigher weigher(terrain, features);
  for (const auto& [maze, nodes] : routes_in(terrain)) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      weigher.require(maze, nodes[i], std::nullopt, 0);
      if (i > 0) weigher.require(maze, nodes[i - 1], nodes[i], 1);
    }
  }
  return weigher.solve(terrain.search().lemmas().limits().deadline);
}

// Whether the longest stride that the feature takes towards its value at the goal is too short for fewer
// moves.
bool is_bound(const Term& feature, const std::vector<Route>& routes) {
  MazeReading reading(feature);
  return std::ranges::all_of(routes, [&](const Route& route) {
    const auto at = [&](size_t node) { return reading.at(route.maze, node).value_or(0); };
    const int64_t whole = at(route.nodes.front()) - at(route.nodes.back());
    int64_t stride = 1;
    for (const size_t node : route.nodes) {
      for (const Maze::Exit& exit : route.maze->exits(node))
        stride = std::max(stride, (at(node) - at(exit.to)) * (whole < 0 ? -1 : 1));
    }
    return std::abs(whole) > stride * (std::ssize(route.nodes) - 2);
  });
}

}  // namespace

std::vector<Terms> distances_for(Terrain& terrain) {
  std::vector<Waypoint> waypoints = spread(terrain.waypoints(), 3 * scoring_waypoints);
  std::erase_if(waypoints, [](const Waypoint& waypoint) {
    const auto stays = [&](const Maze::Exit& exit) { return exit.to == waypoint.node; };
    return waypoint.kind == Waypoint::Kind::stray ||
           std::ranges::all_of(waypoint.maze->exits(waypoint.node), stays);
  });
  waypoints = spread(waypoints, scoring_waypoints);
  std::vector<std::pair<size_t, Terms>> scored;  // by the waypoints at which no move lowers it
  const Work end = spent() + kScoring;
  const auto score = [&](const Terms& parts, size_t most_misses) {
    if (is_in(Term(), parts) || spent() > end) return;
    GoalDistance distance(parts);
    size_t misses = 0;
    for (size_t i = 0; i < waypoints.size() && misses <= most_misses; ++i) {
      const Waypoint& waypoint = waypoints[i];
      const auto advances = [&](const Maze::Exit& exit) {
        return waypoint.maze->is_goal(exit.to) || distance.falls(waypoint, exit.to);
      };
      if (std::ranges::none_of(waypoint.maze->exits(waypoint.node), advances)) ++misses;
    }
    if (misses <= most_misses) scored.emplace_back(misses, parts);
  };
  const auto rank = [&] { std::ranges::stable_sort(scored, {}, [](const auto& one) { return one.first; }); };
  const Terms features = features_for(terrain);
  const Term fitted = fitted_distance(terrain, features);
  for (const Term& feature : merged({features, {fitted}})) score({feature}, waypoints.size() / 2);
  rank();
  Terms best = gaps_to(terrain.spec(), terrain.claim().subject);
  for (const auto& [misses, parts] : scored) add_once(best, parts[0]);
  best.resize(std::min(best.size(), most_combined_features));
  // Two features together are only worth a measure that works but for a few dead ends.
  for (const Term& a : scored.empty() || scored[0].first > 0 ? best : Terms{}) {
    for (const Term& b :
         merged({best, Terms(features.begin(),
                             features.begin() + std::min<ptrdiff_t>(12, std::ssize(features)))})) {
      if (a != b) score({a, b}, waypoints.size() / 8);
    }
  }
  rank();
  std::vector<Terms> found;
  for (size_t i = 0; i < scored.size() && i < most_distances; ++i) found.push_back(scored[i].second);
  return found;
}

Term plain_distance(const Terrain& terrain) {
  return gaps_to(terrain.spec(), terrain.claim().subject).front();
}

Terms bounds_for(Terrain& terrain) {
  const std::vector<Route> routes = routes_in(terrain);
  const Terms features = features_for(terrain);
  Terms found;
  for (const Term& feature : routes.empty() ? Terms{} : features) {
    if (found.size() < 3 && is_bound(feature, routes)) found.push_back(feature);
  }
  // The count may be the sum itself, or the sum rounded up.
  for (const mpq_class& slack : {mpq_class(0), mpq_class(1, 2), mpq_class(5, 6)}) {
    Weigher weigher(terrain, features);
    for (const auto& [maze, nodes] : routes) {
      weigher.require(maze, nodes.front(), std::nullopt, std::ssize(nodes) - 1 - slack);
      weigher.require(maze, std::nullopt, nodes.back(), 0);
    }
    for (const Waypoint& waypoint : spread(terrain.waypoints(), 4 * scoring_waypoints)) {
      for (const Maze::Exit& exit : waypoint.maze->exits(waypoint.node))
        weigher.require(waypoint.maze, exit.to, waypoint.node, -1);
    }
    const Term sum = routes.empty() ? Term() : weigher.solve(terrain.search().lemmas().limits().deadline);
    if (sum) return merged({found, {sum}});
  }
  return found;
}

}  // namespace pagoda::discover
