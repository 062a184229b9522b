#include "route/estimate/monovariants.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr int64_t stranded = 10'000;  // the weight of a token that can reach no place of the goal's
constexpr int64_t highest_estimate = 60'000;
constexpr size_t most_weighings = 200'000;

// Takes the guess if it says more than the best so far.
template <class Guess>
void keep_better(std::optional<Guess>& best, Guess guess, const Puzzle& puzzle,
                 const std::vector<State>& samples) {
  int64_t gain = 0;
  for (const State& state : samples) {
    gain += int64_t{guess.of(state.data(), puzzle.variables)} -
            (best ? best->of(state.data(), puzzle.variables) : 0);
  }
  spend(0.004 * static_cast<Work>(samples.size() * puzzle.variables.size()));
  if (gain > 0) best = std::move(guess);
}

// For each variable, where one of the count's tokens may have been a move earlier.
std::vector<std::set<uint32_t>> origins_of(const Count& count, const Puzzle& puzzle) {
  std::vector<Values> token(puzzle.variables.size());
  for (const auto& [variable, value] : count.places) token[variable] = only(value);
  std::vector<std::set<uint32_t>> origins(token.size());
  for (const Operator& move : puzzle.operators) {
    spend(0.05 * static_cast<Work>(move.effects.size()));
    for (const Effect& effect : move.effects) {
      if ((effect.image(move.box[effect.source]) & token[effect.variable]) == 0) continue;
      if (effect.source != effect.variable) {
        origins[effect.variable].insert(effect.source);
        continue;
      }
      for (const Effect& other : move.effects) {
        if ((move.box[other.variable] & token[other.variable]) != 0)
          origins[effect.variable].insert(other.variable);
      }
    }
  }
  return origins;
}

void add_distances(const Count& count, const Puzzle& puzzle, Weights& weights) {
  const std::vector<std::set<uint32_t>> origins = origins_of(count, puzzle);
  std::vector<int64_t> distances(origins.size(), stranded);
  std::vector<uint32_t> reached;
  for (const Count::Place& place : count.places) {
    const auto allows = [&](const Operator& goal) {
      return (goal.box[place.variable] & only(place.value)) != 0;
    };
    if (std::ranges::none_of(puzzle.goals, allows)) continue;
    distances[place.variable] = 0;
    reached.push_back(place.variable);
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const uint32_t origin : origins[reached[i]]) {
      if (distances[origin] != stranded) continue;
      distances[origin] = distances[reached[i]] + 1;
      reached.push_back(origin);
    }
  }
  for (const auto& [variable, value] : count.places)
    weights[puzzle.variables.fact(variable, value)] += distances[variable];
}

// Weights of 0 or 1: for the values that no goal has, and for all but one value in an array that has few.
std::vector<Weights> tallies(const Puzzle& puzzle, const native::Cells& cells) {
  const Variables& variables = puzzle.variables;
  std::map<std::pair<size_t, int64_t>, Weights> by_value;
  std::vector<Weights> all = {Weights(variables.facts)};
  for (size_t index = 0; index < variables.size(); ++index) {
    Values unwanted = variables.all[index];
    for (const Operator& goal : puzzle.goals) unwanted &= ~goal.box[index];
    for (const Value value : Members{unwanted}) all[0][variables.fact(index, value)] = 1;
    const size_t array = cells[variables[index].parts[0].cell].array;
    if (variables.sizes[index] > 3 || cells.arrays()[array].count < 4) continue;
    for (const Value value : Members{variables.all[index]}) {
      Weights& weights =
          by_value.try_emplace({array, variables[index].low + value}, variables.facts).first->second;
      for (const Value other : Members{variables.all[index] & ~only(value)})
        weights[variables.fact(index, other)] = 1;
    }
  }
  for (auto& [value, weights] : by_value) all.push_back(std::move(weights));
  all.resize(std::min<size_t>(all.size(), 1 + most_weighings / (8 * puzzle.operators.size() + 1)));
  return all;
}

Potential measured(Weights weights, const Puzzle& puzzle) {
  Potential potential{std::move(weights)};
  for (const Operator& move : puzzle.operators)
    potential.pace.note(-change_by(move, potential.weights, puzzle.variables).low, move.cost);
  for (const Operator& goal : puzzle.goals) {
    int64_t total = 0;
    for (size_t variable = 0; variable < goal.box.size(); ++variable) {
      int64_t most = 0;
      for (const Value value : Members{goal.box[variable]})
        most = std::max(most, potential.weights[puzzle.variables.fact(variable, value)]);
      total += most;
    }
    spend(0.005 * static_cast<Work>(goal.box.size()));
    potential.at_goal = std::max(potential.at_goal, total);
  }
  return potential;
}

size_t pair_of(const Breaks::Link& link, Value one, Value other) {
  return link.one == link.other ? Breaks::most_labels * Breaks::most_labels + one
                                : one * Breaks::most_labels + other;
}

// None unless each move gives each cell of the row the label that a cell of the row had. A link then keeps
// its labels, and so stays a break, wherever the move brings its two cells together again.
std::optional<Breaks> measured(Breaks breaks, const std::vector<uint32_t>& row, const Puzzle& puzzle) {
  const auto label = [&](uint32_t variable, Value value) {
    return breaks.labels[puzzle.variables.fact(variable, value)];
  };
  for (const Operator& move : puzzle.operators) {
    spend(0.1 * static_cast<Work>(row.size()));
    std::map<uint32_t, uint32_t> sources;
    for (const uint32_t variable : row) sources[variable] = variable;
    for (const Effect& effect : move.effects) {
      if (!sources.contains(effect.variable)) continue;
      sources[effect.variable] = effect.source;
      for (const Value value : Members{move.box[effect.source]}) {
        if (label(effect.variable, effect.map[value]) != label(effect.source, value)) return std::nullopt;
      }
    }
    std::set<Breaks::Link> lost(breaks.links.begin(), breaks.links.end());
    for (const auto& [one, other] : breaks.links) {
      if ((one == other) != (sources[one] == sources[other])) continue;
      lost.erase({sources[one], sources[other]});
      lost.erase({sources[other], sources[one]});
    }
    breaks.pace.note(std::ssize(lost), move.cost);
  }
  breaks.is_break.assign((Breaks::most_labels + 1) * Breaks::most_labels, 1);
  for (const Operator& goal : puzzle.goals) {
    spend(0.02 * static_cast<Work>(row.size()));
    for (const Breaks::Link& link : breaks.links) {
      for (const Value one : Members{goal.box[link.one]}) {
        for (const Value other : Members{goal.box[link.other]}) {
          breaks.is_break[pair_of(link, label(link.one, one), label(link.other, other))] = 0;
          breaks.is_break[pair_of(link, label(link.other, other), label(link.one, one))] = 0;
        }
      }
    }
  }
  return breaks;
}

}  // namespace

void Pace::note(int64_t its_fall, Cost its_cost) {
  if (its_fall <= 0) return;
  fall = std::max(fall, its_fall);
  cost = std::min(cost, its_cost);
}

Cost Pace::cost_to_spend(int64_t quantity) const {
  const int64_t moves = fall == 1 ? quantity : (quantity + fall - 1) / fall;
  return static_cast<Cost>(std::clamp<int64_t>(moves * cost, 0, highest_estimate));
}

Cost Potential::of(const Value* state, const Variables& variables) const {
  int64_t weight = 0;
  for (size_t variable = 0; variable < variables.size(); ++variable)
    weight += weights[variables.fact(variable, state[variable])];
  return of_weight(weight);
}

Cost Breaks::of(const Value* state, const Variables& variables) const {
  int64_t count = 0;
  for (const Link& link : links) {
    count += is_break[pair_of(link, labels[variables.fact(link.one, state[link.one])],
                              labels[variables.fact(link.other, state[link.other])])];
  }
  return pace.cost_to_spend(count);
}

// A kind of token that moves whenever another does, such as a gap, would only halve the pace, so it must not
// come first. It is most likely the commonest kind, or else at one end of the numbers.
std::optional<Potential> find_potential(const Puzzle& puzzle, const native::Cells& cells,
                                        const std::vector<State>& samples) {
  std::vector<const Count*> counts;
  for (const Count& count : puzzle.invariants.counts()) {
    if (count.times > 0) counts.push_back(&count);
  }
  std::optional<Potential> best;
  if (counts.size() * puzzle.operators.size() > most_weighings) counts.clear();
  std::ranges::stable_sort(counts, {}, &Count::times);
  if (!counts.empty() && counts.back()->times == 1) std::swap(counts.front(), counts[counts.size() / 2]);
  for (const Count* count : counts) {
    Weights weights = best ? best->weights : Weights(puzzle.variables.facts);
    add_distances(*count, puzzle, weights);
    keep_better(best, measured(std::move(weights), puzzle), puzzle, samples);
  }
  for (Weights& weights : tallies(puzzle, cells))
    keep_better(best, measured(std::move(weights), puzzle), puzzle, samples);
  return best;
}

std::optional<Breaks> find_breaks(const Puzzle& puzzle, const native::Cells& cells,
                                  const std::vector<State>& samples) {
  std::map<size_t, std::vector<uint32_t>> rows;
  std::vector<Value> labels;
  for (uint32_t index = 0; index < puzzle.variables.size(); ++index) {
    const Variable& variable = puzzle.variables[index];
    rows[cells[variable.parts[0].cell].array].push_back(index);
    for (int64_t value = 0; value < variable.size; ++value)
      labels.push_back(static_cast<Value>(std::abs(variable.low + value) % int64_t{Breaks::most_labels}));
  }
  std::optional<Breaks> best;
  for (const auto& [array, row] : rows) {
    if (row.size() < 4) continue;
    for (const Breaks::Link closing :
         {Breaks::Link{row.back(), row.back()}, {row[0], row[0]}, {row[0], row.back()}}) {
      Breaks guess{{closing}, labels};
      for (size_t i = 1; i < row.size(); ++i) guess.links.push_back({row[i - 1], row[i]});
      std::optional<Breaks> breaks = measured(std::move(guess), row, puzzle);
      if (!breaks) break;
      keep_better(best, std::move(*breaks), puzzle, samples);
    }
  }
  return best;
}

}  // namespace pagoda::route
