#pragma once

#include "logic/binder.hpp"
#include "tactics/tactic.hpp"

// The tactics on paths. docs/paths.md gives their arguments, and why each is sound.
namespace pagoda::tactics {

// ranks.cpp
Goals encode_paths(const Goal& goal, const Arguments& arguments);

// paths.cpp
Goals name_paths(const Goal& goal, const Arguments& arguments);

// What the paths with one hop condition have in common. A place is a list of terms.
struct Graph {
  logic::Function relation;
  Terms from;  // variables that the goal does not read
  Terms to;
  Term hop;  // reads them

  Term reaches(const Terms& source, const Terms& target) const;
  Term hops(const Terms& source, const Terms& target) const;
  // The conjuncts of `hop` that read neither end, but for this part of `to`.
  Term limits(size_t part) const;
};

// A goal with a relation in place of each path whose hop reads no variable of a binder around it.
struct NamedPaths {
  Goal goal;
  std::vector<Graph> graphs;  // as the facts of `reach` number them
};
NamedPaths with_named_paths(const Goal& goal);

// Of a path's variables or ends, or the arguments of its relation.
inline Terms first_place(const Terms& both) { return {both.begin(), both.begin() + std::ssize(both) / 2}; }
inline Terms second_place(const Terms& both) { return {both.begin() + std::ssize(both) / 2, both.end()}; }
inline Terms both_places(Terms first, const Terms& second) {
  append(first, second);
  return first;
}
Term same_place(const Terms& a, const Terms& b);

}  // namespace pagoda::tactics
