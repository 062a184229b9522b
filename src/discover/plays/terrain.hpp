#pragma once

#include "discover/lemma_search.hpp"
#include "discover/plays/decisions.hpp"
#include "discover/plays/maze.hpp"

namespace pagoda::discover {

// A state short of the goal, from which a way is sought.
struct Waypoint {
  enum class Kind { start, reached, stray };
  Maze* maze = nullptr;
  size_t node = 0;
  Kind kind = Kind::stray;
};

// A term with its values in the mazes, each worked out once.
class MazeReading {
 public:
  explicit MazeReading(Term term) : term_(std::move(term)) {}
  const Term& term() const { return term_; }
  std::optional<int64_t> at(Maze* maze, size_t node);

 private:
  Term term_;
  std::map<Maze*, std::vector<std::optional<std::optional<int64_t>>>> values_;
};

// A lexicographic measure of how far the goal is.
class GoalDistance {
 public:
  explicit GoalDistance(const Terms& parts) : parts_(parts.begin(), parts.end()) {}
  bool falls(const Waypoint& from, size_t to);

 private:
  std::vector<MazeReading> parts_;
};

// The waypoints of a `reachable` claim. They are in the instances where it asks for a play.
class Terrain {
 public:
  Terrain(LemmaSearch& search, const model::Claim& claim);

  LemmaSearch& search() const { return search_; }
  const model::Claim& claim() const { return claim_; }
  const model::Spec& spec() const { return *spec_; }
  // Whether a few numbers make up a state. Then there are many waypoints, strays among them.
  bool is_plain() const { return is_plain_; }
  const std::vector<Waypoint>& waypoints() const { return waypoints_; }

  // Draws many more instances and strays, so that the edges of each case are seen.
  void thicken();
  // The state from which a proof has failed. False if it shows no new one.
  bool learn_from(const evidence::Finding& finding);
  // Tests of the numbers in the state and the parameters, and these conditions, at each waypoint.
  Decisions decisions(const Terms& conditions) const;

 private:
  Maze* maze_of(const model::Values& parameters);
  bool add(Maze* maze, size_t node, Waypoint::Kind kind);
  void explore(Maze* maze, size_t reached, size_t strays);

  LemmaSearch& search_;
  model::SpecPtr spec_;
  const model::Claim& claim_;
  bool is_plain_ = false;
  std::map<model::Values, std::unique_ptr<Maze>> mazes_;
  std::set<std::pair<Maze*, size_t>> known_;
  std::vector<Waypoint> waypoints_;
};

// distances.cpp

// The measures that some move lowers at the most waypoints, the best first.
std::vector<Terms> distances_for(Terrain& terrain);
// By how much the parts of the goal fail, in all.
Term plain_distance(const Terrain& terrain);
// For `after K moves`: numbers that no move changes by enough to get there in fewer.
Terms bounds_for(Terrain& terrain);

}  // namespace pagoda::discover
