#include "tactics/automaton.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "support/work.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_tracks = 14;
constexpr size_t most_automaton_steps = 30000000;
constexpr Work automaton_step = 0.03;

// For each letter on the tracks `all`, its part on the tracks `some`.
std::vector<size_t> restrictions(const std::vector<size_t>& all, const std::vector<size_t>& some) {
  std::vector<size_t> parts(size_t{1} << all.size());
  for (size_t i = 0; i < some.size(); ++i) {
    const auto place = std::lower_bound(all.begin(), all.end(), some[i]) - all.begin();
    for (size_t letter = 0; letter < parts.size(); ++letter) parts[letter] |= ((letter >> place) & 1U) << i;
  }
  return parts;
}

// The states from which some word in the two letters leads to acceptance. The hidden number may have more
// digits than the others.
std::vector<bool> can_accept(const Automaton& a, size_t letter, size_t twin, AutomatonBuilder& builder) {
  std::vector<bool> can(a.states());
  for (bool changed = true; changed;) {
    changed = false;
    builder.charge(a.states());
    for (size_t state = a.states(); state-- > 0;) {
      const Automaton::Edge& x = a.edge(state, letter);
      const Automaton::Edge& y = a.edge(state, twin);
      if (!can[state] && (x.accepts || y.accepts || can[x.next] || can[y.next])) can[state] = changed = true;
    }
  }
  return can;
}

}  // namespace

bool Automaton::always(bool answer) const {
  return std::ranges::all_of(edges, [&](const Edge& edge) { return edge.accepts == answer; });
}

void AutomatonBuilder::charge(size_t steps) {
  spend(automaton_step * static_cast<Work>(steps));
  steps_ += steps;
  require(steps_ < most_automaton_steps, "the automaton is too large");
}

void AutomatonBuilder::check_tracks(size_t count) {
  require(count <= most_tracks, "the automaton has too many tracks");
}

Automaton AutomatonBuilder::complement(Automaton a) {
  for (Automaton::Edge& edge : a.edges) edge.accepts = !edge.accepts;
  return a;
}

Automaton AutomatonBuilder::combine(const Automaton& a, const Automaton& b, bool (*connective)(bool, bool)) {
  Automaton result;
  std::ranges::set_union(a.tracks, b.tracks, std::back_inserter(result.tracks));
  check_tracks(result.tracks.size());
  const std::vector<size_t> in_a = restrictions(result.tracks, a.tracks);
  const std::vector<size_t> in_b = restrictions(result.tracks, b.tracks);
  std::vector<std::pair<uint32_t, uint32_t>> pairs = {{0, 0}};
  std::unordered_map<uint64_t, uint32_t> numbers = {{0, 0}};
  for (size_t state = 0; state < pairs.size(); ++state) {
    charge(result.letters());
    for (size_t letter = 0; letter < result.letters(); ++letter) {
      const Automaton::Edge& x = a.edge(pairs[state].first, in_a[letter]);
      const Automaton::Edge& y = b.edge(pairs[state].second, in_b[letter]);
      const auto [entry, is_new] = numbers.try_emplace(uint64_t{x.next} << 32U | y.next, pairs.size());
      if (is_new) pairs.emplace_back(x.next, y.next);
      result.edges.push_back({entry->second, connective(x.accepts, y.accepts)});
    }
  }
  return minimise(result);
}

Automaton AutomatonBuilder::project(const Automaton& a, size_t track) {
  Automaton result{a.tracks, {}};
  if (std::erase(result.tracks, track) == 0) return a;
  const size_t hidden = size_t{1} << (std::ranges::find(a.tracks, track) - a.tracks.begin());
  const auto widened = [&](size_t letter) {
    return (letter & (hidden - 1)) | (letter & ~(hidden - 1)) << 1U;
  };
  std::vector<std::vector<bool>> accepting;
  for (size_t letter = 0; letter < result.letters(); ++letter) {
    accepting.push_back(can_accept(a, widened(letter), widened(letter) | hidden, *this));
  }
  std::vector<std::vector<uint32_t>> subsets = {{0}};
  std::map<std::vector<uint32_t>, uint32_t> numbers = {{{0}, 0}};
  for (size_t state = 0; state < subsets.size(); ++state) {
    charge(result.letters() * (subsets[state].size() + 4));
    for (size_t letter = 0; letter < result.letters(); ++letter) {
      std::vector<uint32_t> next;
      bool accepts = false;
      for (const uint32_t member : subsets[state]) {
        next.insert(next.end(),
                    {a.edge(member, widened(letter)).next, a.edge(member, widened(letter) | hidden).next});
        accepts |= accepting[letter][member];
      }
      sort_unique(next);
      const auto [entry, is_new] = numbers.try_emplace(next, subsets.size());
      if (is_new) subsets.push_back(next);
      result.edges.push_back({entry->second, accepts});
    }
  }
  return minimise(result);
}

Automaton AutomatonBuilder::minimise(const Automaton& a) {
  std::vector<uint32_t> classes(a.states());
  size_t count = 0;
  for (size_t before = 1; before != count;) {
    before = count;
    charge(a.edges.size() / 4);
    std::map<std::vector<uint32_t>, uint32_t> numbers;
    std::vector<uint32_t> refined(a.states());
    std::vector<uint32_t> behaviour(a.letters());
    for (size_t state = 0; state < a.states(); ++state) {
      for (size_t letter = 0; letter < a.letters(); ++letter) {
        const Automaton::Edge& edge = a.edge(state, letter);
        behaviour[letter] = 2 * classes[edge.next] + (edge.accepts ? 1U : 0U);
      }
      refined[state] = numbers.try_emplace(behaviour, numbers.size()).first->second;
    }
    classes = std::move(refined);
    count = numbers.size();
  }
  Automaton result{a.tracks, std::vector<Automaton::Edge>(count * a.letters())};
  for (size_t state = 0; state < a.states(); ++state) {
    for (size_t letter = 0; letter < a.letters(); ++letter) {
      const Automaton::Edge& edge = a.edge(state, letter);
      result.edges[classes[state] * a.letters() + letter] = {classes[edge.next], edge.accepts};
    }
  }
  return result;
}

}  // namespace pagoda::tactics
