#pragma once

#include "discover/plays/terrain.hpp"

namespace pagoda::discover {

// How to get nearer to the goal from each waypoint, by one measure.
class Homing {
 public:
  // With `in_blocks`, several moves may be played before the measure has fallen.
  Homing(Terrain& terrain, Terms measure, bool in_blocks);

  // Finds a way on from each waypoint, and a condition that keeps clear of those that have none. False if
  // that fails.
  bool settle();
  Conjecture hinted(const Conjecture& conjecture) const { return conjecture.keeping(keeping()).by(measure_); }

  // Rules that name a move that advances.
  std::optional<model::Strategy> strategy();
  // A loop that plays a block of moves until the goal is reached. Empty if no few cases say which.
  model::Script loop();

 private:
  Term keeping() const;  // null if there is nothing to keep
  bool is_kept(Maze* maze, size_t node);
  bool advances(const Waypoint& from, size_t to);
  bool has_way(const Waypoint& waypoint);
  bool keep_clear_of(size_t stuck);
  Marks open_waypoints();

  Terrain& terrain_;
  Terms measure_;
  GoalDistance distance_;
  bool in_blocks_;
  std::vector<std::pair<Decisions::Test, MazeReading>> kept_;
  std::optional<Decisions> decisions_;
  std::set<size_t> excused_;  // strays that no condition rules out, though a lemma may
  std::vector<Play> blocks_;
};

}  // namespace pagoda::discover
