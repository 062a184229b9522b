#include "discover/plays/routine.hpp"

#include "discover/plays/decisions.hpp"

namespace pagoda::discover {
namespace {

constexpr double longest_routine = 16;
constexpr size_t longest_routine_play = 1'000'000;
constexpr Work kFittingNumbers = 20e3;
constexpr Work kRoutineStep = 0.5;

// An argument that has the same few values at every size cannot grow with it.
bool may_grow(const model::Domain& domain) {
  const auto is_fixed = [](const model::ExprPtr& bound) {
    return bound && !Term(bound).contains(
                        [](const Term& part) { return !part.is(Op::literal) && !part.is(Op::negate); });
  };
  const bool is_few = domain.members.empty() ? is_fixed(domain.low) && is_fixed(domain.high)
                                             : std::ranges::all_of(domain.members, is_fixed);
  return domain.type.kind == model::Type::Kind::integer && !is_few;
}

// Visits the numbers of the stretches, with whether each may vary.
template <class Items>
void for_each_number(const model::Spec& spec, Items& stretches, const auto& visit) {
  for (auto& stretch : stretches) {
    for (size_t i = 0; i < stretch.numbers.size(); ++i) {
      visit(stretch.numbers[i], stretch.is_loop() || may_grow(*spec.moves[stretch.move].arguments[i].domain));
    }
    for_each_number(spec, stretch.body, visit);
  }
}

// Loses their constants.
Tuple take_constants(const model::Spec& spec, Stretches& block) {
  Tuple constants;
  for_each_number(spec, block, [&](Progression& number, bool varies) {
    constants.push_back(varies ? std::exchange(number.constant, 0) : 0);
  });
  return constants;
}

double length_of(const model::Spec& spec, const Stretches& stretches) {
  double length = 0;
  for (const Stretch& stretch : stretches)
    length += stretch.is_loop() ? 0.7 + length_of(spec, stretch.body) : 1;
  for_each_number(spec, stretches, [&](const Progression& number, bool) {
    for (const int64_t stride : number.strides) length += 0.05 * static_cast<double>(std::abs(stride));
  });
  return length;
}

// The shortest text for each tail in turn, from single stretches and loops whose numbers are in progression.
// Where a move could end one loop or begin the next, `loops_early` chooses.
Stretches with_loops(const model::Spec& spec, const Stretches& items, size_t longest_block,
                     bool loops_early) {
  const auto block_at = [&](size_t from, size_t size) {
    spend(static_cast<Work>(size));
    return Stretches(items.begin() + static_cast<ptrdiff_t>(from),
                     items.begin() + static_cast<ptrdiff_t>(from + size));
  };
  struct Tail {
    double length = 0;
    Stretch first = {};
    size_t rest = 0;
  };
  const bool is_outer = std::ranges::any_of(items, &Stretch::is_loop);
  std::vector<Tail> tails(items.size() + 1);
  for (size_t from = items.size(); from-- > 0;) {
    tails[from] = {length_of(spec, {items[from]}) + tails[from + 1].length, items[from], from + 1};
    for (size_t size = 1; size <= longest_block && from + 2 * size <= items.size(); ++size) {
      if (items[from].move != items[from + size].move) continue;
      Stretches shape = block_at(from, size);
      if (is_outer && std::ranges::none_of(shape, &Stretch::is_loop)) continue;
      const Tuple first = take_constants(spec, shape);
      Stretch loop{0, {{}}, block_at(from, size)};
      Tuple strides;
      for (size_t rounds = 2; from + rounds * size <= items.size(); ++rounds) {
        Stretches next = block_at(from + (rounds - 1) * size, size);
        const Tuple constants = take_constants(spec, next);
        if (next != shape) break;
        if (rounds == 2) {
          strides = combined(1, constants, -1, first);
          size_t place = 0;
          for_each_number(spec, loop.body,
                          [&](Progression& number, bool) { number.strides.push_back(strides[place++]); });
        }
        if (constants != combined(1, first, static_cast<int64_t>(rounds) - 1, strides)) break;
        loop.numbers[0].constant = static_cast<int64_t>(rounds);
        const double length = length_of(spec, {loop}) + tails[from + rounds * size].length;
        if (length < tails[from].length + (loops_early ? 1e-9 : -1e-9))
          tails[from] = {length, loop, from + rounds * size};
      }
    }
  }
  Stretches result;
  for (size_t at = 0; at < items.size(); at = tails[at].rest) result.push_back(tails[at].first);
  return result;
}

// Plays a routine in one maze.
class Recital {
 public:
  // Gives an unknown slope or stride the last of these values.
  using Guess = std::function<void(const int64_t& factor, Tuple values)>;

  Recital(const Routine& routine, Maze& maze, const Routine::Watcher& watcher, Guess guess)
      : routine_(routine), maze_(maze), watcher_(watcher), guess_(std::move(guess)) {}

  bool run() {
    const Tuple parameters = parameters_of(maze_);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const int64_t gap = parameters[i] - routine_.base[i];
      const int64_t step = routine_.steps[i];
      if (step == 0 ? gap != 0 : gap % step != 0) return false;
      growth_.push_back(step == 0 ? 0 : gap / step);
      if (gap != 0) step_ = std::abs(step);
    }
    state_ = maze_.state(maze_.starts().front());
    bool is_legal = false;
    survives([&] { is_legal = play(routine_.stretches); });
    return is_legal && maze_.is_goal(state_);
  }

 private:
  // The likeliest last. A number that is near a multiple of a parameter most likely grows as that does.
  Tuple values_to_try(const Progression& number, bool is_count, std::optional<size_t> parameter) const {
    Tuple values;
    for (const int64_t value : Tuple{0, step_, 1, is_count ? 2 : -step_, 2 * step_, -1})
      add_once(values, value);
    if (parameter) {
      const int64_t step = routine_.steps[*parameter];
      const auto offset = [&](int64_t slope) {
        return std::abs(number.constant * step - slope * routine_.base[*parameter]);
      };
      std::ranges::stable_sort(values, {}, offset);
    }
    std::ranges::reverse(values);
    return values;
  }

  int64_t value_of(const Progression& number, bool is_count) const {
    int64_t value = number.constant;
    const auto add = [&](const int64_t& factor, int64_t times, std::optional<size_t> parameter) {
      if (factor == Progression::unknown && times != 0 && guess_)
        guess_(factor, values_to_try(number, is_count, parameter));
      if (factor != Progression::unknown) value += factor * times;
    };
    for (size_t i = 0; i < number.strides.size(); ++i)
      add(number.strides[i], rounds_[rounds_.size() - 1 - i], {});
    for (size_t i = 0; i < number.slopes.size(); ++i) add(number.slopes[i], growth_[i], i);
    return value;
  }

  bool play(const Stretches& stretches) {
    return std::ranges::all_of(stretches,
                               [&](const Stretch& one) { return one.is_loop() ? repeat(one) : make(one); });
  }

  bool repeat(const Stretch& loop) {
    const int64_t count = value_of(loop.numbers[0], true);
    for (rounds_.push_back(0); rounds_.back() <= count; ++rounds_.back()) {
      spend(kRoutineStep);
      if (watcher_.on_round) watcher_.on_round(loop, rounds_, state_, moves_);
      if (rounds_.back() < count && !play(loop.body)) return false;
    }
    rounds_.pop_back();
    return count >= 0;
  }

  bool make(const Stretch& move) {
    spend(kRoutineStep);
    const model::Action action{move.move, mapped(move.numbers, [&](const Progression& number) {
                                 return model::Value(value_of(number, false));
                               })};
    std::optional<model::State> next = maze_.rules().play(state_, action);
    if (!next || ++moves_ > std::min(maze_.most_moves(), longest_routine_play)) return false;
    state_ = std::move(*next);
    if (watcher_.on_move) watcher_.on_move(action, state_);
    return true;
  }

  const Routine& routine_;
  Maze& maze_;
  const Routine::Watcher& watcher_;
  Guess guess_;
  Tuple growth_;
  int64_t step_ = 1;
  Tuple rounds_;
  model::State state_;
  size_t moves_ = 0;
};

}  // namespace

std::optional<Stretches> stretches_of(const Play& play) {
  Stretches stretches;
  for (const model::Action& action : play) {
    stretches.push_back({action.move, {}});
    for (const model::Value& value : action.arguments) {
      if (value.is_collection() || !value.number().is_small() || abs(value.number()) > INT32_MAX)
        return std::nullopt;
      stretches.back().numbers.push_back({value.number().small()});
    }
  }
  return stretches;
}

// Any two rounds are in progression, so long blocks are often there by chance, and hide the short ones.
std::vector<Stretches> rolled_up(const model::Spec& spec, const Stretches& plain) {
  std::vector<Stretches> ways;
  for (const size_t longest_block : std::array<size_t, 3>{1, 3, 8}) {
    for (const bool loops_early : {true, false}) {
      const Stretches once = with_loops(spec, plain, longest_block, loops_early);
      const Stretches twice = once == plain ? once : with_loops(spec, once, 4, loops_early);
      if (length_of(spec, twice) <= longest_routine) add_once(ways, twice);
    }
  }
  std::ranges::stable_sort(ways, {}, [&](const Stretches& way) { return length_of(spec, way); });
  return ways;
}

Tuple parameters_of(Maze& maze) {
  return mapped(maze.rules().instance().parameters,
                [](const model::Value& value) { return value.number().small(); });
}

bool Routine::solves(Maze& maze, const Watcher& watcher) const {
  return Recital(*this, maze, watcher, {}).run();
}

// A number is guessed when a play first needs it, so an illegal move rules out all that would follow it.
bool Routine::fit(const std::vector<Maze*>& mazes) {
  std::map<const int64_t*, int64_t*> places;
  for_each_number(mazes.front()->rules().spec(), stretches, [&](Progression& number, bool varies) {
    number.slopes.resize(base.size(), Progression::unknown);
    for (Tuple* factors : {&number.strides, &number.slopes}) {
      if (!varies) std::ranges::fill(*factors, 0);
      for (int64_t& factor : *factors) places[&factor] = &factor;
    }
  });
  std::vector<std::pair<int64_t*, Tuple>> guesses;
  const Recital::Guess guess = [&](const int64_t& factor, Tuple values) {
    *places.at(&factor) = values.back();
    guesses.emplace_back(places.at(&factor), std::move(values));
  };
  const Watcher none;
  for (const Work end = spent() + kFittingNumbers; spent() < end;) {
    if (std::ranges::all_of(mazes, [&](Maze* maze) { return Recital(*this, *maze, none, guess).run(); }))
      return true;
    for (; !guesses.empty() && guesses.back().second.size() == 1; guesses.pop_back())
      *guesses.back().first = Progression::unknown;
    if (guesses.empty()) break;
    guesses.back().second.pop_back();
    *guesses.back().first = guesses.back().second.back();
  }
  return false;
}

}  // namespace pagoda::discover
