#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pagoda::tactics {

// A set of tuples of ints. It reads their binary digits together, lowest first: a letter has a bit for each
// track. An int's digits end by repeating its sign for ever, so a tuple is a word and then one letter
// repeated.
struct Automaton {
  struct Edge {
    uint32_t next = 0;
    bool accepts = false;  // the tuple in which this letter repeats for ever from here
  };

  std::vector<size_t> tracks;  // ascending
  std::vector<Edge> edges;     // for each state, from the start, for each letter

  size_t letters() const { return size_t{1} << tracks.size(); }
  size_t states() const { return edges.size() / letters(); }
  const Edge& edge(size_t state, size_t letter) const { return edges[state * letters() + letter]; }
  bool always(bool answer) const;
};

// Builds automata, and throws Unsupported once they have taken too many steps in all.
class AutomatonBuilder {
 public:
  Automaton combine(const Automaton& a, const Automaton& b, bool (*connective)(bool, bool));
  Automaton project(const Automaton& a, size_t track);  // "for some value on the track"
  Automaton minimise(const Automaton& a);
  static Automaton complement(Automaton a);

  void charge(size_t steps);
  static void check_tracks(size_t count);

 private:
  size_t steps_ = 0;
};

}  // namespace pagoda::tactics
