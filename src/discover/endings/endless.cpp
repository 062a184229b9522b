// A play that goes on and on may show a set of states that it need never leave.
#include "discover/endings/measures.hpp"

namespace pagoda::discover::endings {
namespace {

constexpr size_t kLongPlay = 60;
constexpr size_t kTriedStarts = 40;
constexpr size_t kMostTraps = 4;
constexpr Work kOnePlay = 2e3;

// Empty if it ends.
std::vector<model::State> long_play(Samples& samples, size_t start) {
  std::vector<model::State> states = {samples.point(start).state};
  survives_within(kOnePlay, samples.limits().deadline, [&] {
    while (states.size() < kLongPlay) {
      auto move = samples.random().move(samples.rules(start), states.back(), 2);
      if (!move) return states.clear();
      states.push_back(std::move(move->second));
    }
  });
  return states;
}

// The sign and the parity of each term, as far as the play keeps them; with `is_tight`, its extreme for its
// sign. A term that keeps its sign only because it has not yet got to 0 is left out.
Term kept_along(const std::vector<model::State>& play, model::Interpreter& rules, const Terms& terms,
                bool is_tight) {
  Terms kept;
  for (const Term& term : terms) {
    Row values;
    if (!survives([&] {
          for (const model::State& state : play)
            values.push_back(rules.evaluate(*term.expr(), {&state}).number());
        }))
      continue;
    const auto [least, most] = std::ranges::minmax(values);
    const auto bound = [&](const model::Number& extreme, Relation strict, Relation weak) {
      if (abs(values.back()) < abs(values.front())) return;
      kept.push_back(is_tight || extreme == 0 ? related(term, weak, numeral(extreme))
                                              : related(term, strict, 0));
    };
    if (least >= 0) bound(least, Relation::greater, Relation::at_least);
    if (most <= 0) bound(most, Relation::less, Relation::at_most);
    const auto is_odd = [](const model::Number& value) { return model::modulo(value, 2) == 1; };
    if (term.is_int() && least != most && std::ranges::all_of(values, is_odd))
      kept.push_back(equal(term % 2, 1));
  }
  return conjunction(kept);
}

}  // namespace

Terms traps(const Features& features, const Steps& steps) {
  Samples& samples = steps.samples();
  Terms found;
  if (std::ranges::any_of(samples.spec()->variables, has_cells)) return found;
  for (const size_t start : spread(steps.starts(), kTriedStarts)) {
    const std::vector<model::State> play = long_play(samples, start);
    if (play.size() < kLongPlay) continue;
    for (const bool is_tight : {false, true}) {
      const Term trap = kept_along(play, samples.rules(start), features.plain, is_tight);
      const auto ends_inside = [&](size_t end) { return samples.value(trap, end) == 1; };
      if (!trap.is_truth(true) && std::ranges::none_of(steps.ends(false), ends_inside)) add_once(found, trap);
    }
    if (found.size() >= kMostTraps) break;
  }
  return found;
}

}  // namespace pagoda::discover::endings
