#include "discover/plays/construction.hpp"

#include "discover/plays/growth.hpp"
#include "discover/plays/progress.hpp"
#include "elaborate/build.hpp"

namespace pagoda::discover {
namespace {

using model::PlanStep;

constexpr size_t most_routines = 12;
constexpr size_t most_sighted_instances = 24;
constexpr size_t most_sighted_cells = 100;
constexpr Work kCovering = 1.2e6;
constexpr size_t first_loop_slot = 16;  // past the spec's, and those of `Cells`

// A routine with the small instances that it solves.
struct RoutineCase {
  Routine routine;
  Marks solved;
};

// Finds routines until each small instance has one.
class RoutineCover {
 public:
  RoutineCover(Growth& growth, Growth::Source first)
      : growth_(growth), first_(first), open_(~Marks(growth.instances().size())) {}

  std::vector<RoutineCase> run() {
    while (open_.any()) {
      const Tuple& seed = growth_.instances()[open_.find_first()];
      if (cases_.size() >= most_routines || !growth_.play(seed) || !grow_from(seed)) return {};
    }
    return cases_;
  }

 private:
  bool accept(const Routine& routine) {
    Marks solved;
    for (const Tuple& parameters : growth_.instances())
      solved.push_back(routine.solves(*growth_.maze(parameters), {}));
    if (!solved.intersects(open_)) return false;
    open_ -= solved;
    cases_.push_back({routine, solved});
    return true;
  }

  // Whether one routine solves the next few instances from the seed, so that it is an exception.
  bool is_solved_beyond(const Tuple& seed, const Tuple& steps) const {
    const std::vector<Tuple>& all = growth_.instances();
    return std::ranges::any_of(cases_, [&](const RoutineCase& one) {
      return std::ranges::all_of(Tuple{1, 2, 3}, [&](int64_t times) {
        const auto place = std::ranges::find(all, combined(1, seed, times, steps));
        return place != all.end() && one.solved[static_cast<size_t>(place - all.begin())];
      });
    });
  }

  // With all parameters growing or, for the edge of a region that is solved, with some of them fixed.
  bool grow_from(const Tuple& seed) {
    const auto accepts = [&](const Routine& routine) { return accept(routine); };
    for (const Tuple& fixed : tuples_up_to(seed.size(), std::ssize(seed))) {
      if (std::ranges::max(fixed) > 1) continue;
      for (const int64_t period : periods_for(*growth_.question().spec)) {
        Tuple steps = growth_.steps_from(seed, period);
        for (size_t i = 0; i < steps.size(); ++i) steps[i] *= 1 - fixed[i];

        if (spent() > end_) return false;
        if (is_solved_beyond(seed, steps)) break;
        if (growth_.offer_routines(seed, steps, first_, accepts)) return true;
      }
    }
    return false;
  }

  Growth& growth_;
  Growth::Source first_;
  Marks open_;
  std::vector<RoutineCase> cases_;
  Work end_ = spent() + kCovering;
};

// Writes a routine as steps.
class RoutineWriter {
 public:
  RoutineWriter(Growth& growth, const RoutineCase& one, bool with_laws)
      : spec_(*growth.question().spec), routine_(one.routine), counts_moves_(growth.question().claim.count) {
    for (size_t i = 0; i < routine_.steps.size(); ++i) {
      if (routine_.steps[i] == 0) continue;
      coordinates_.push_back(parameter(spec_, i));
      if (!is_whole(routine_.stretches, i)) coordinates_.push_back(steps_in(i));
    }
    std::vector<Maze*> mazes;
    for (size_t i = one.solved.find_first(); with_laws && i != Marks::npos; i = one.solved.find_next(i)) {
      Maze* maze = growth.maze(growth.instances()[i]);
      if (mazes.size() < 4 || maze->rules().instance().cell_count <= most_sighted_cells)
        mazes.push_back(maze);
    }
    for (Maze* maze : spread(mazes, most_sighted_instances)) watch(*maze);
  }

  model::Script script() { return steps_of(routine_.stretches); }

 private:
  Term steps_in(size_t index) const {
    return quotient(parameter(spec_, index), std::abs(routine_.steps[index]));
  }

  // Whether all slopes are multiples of the parameter's step.
  bool is_whole(const Stretches& stretches, size_t index) const {
    return std::ranges::all_of(stretches, [&](const Stretch& stretch) {
      const auto divides = [&](const Progression& number) {
        return known(number.slopes, index) % routine_.steps[index] == 0;
      };
      return std::ranges::all_of(stretch.numbers, divides) && is_whole(stretch.body, index);
    });
  }

  static int64_t known(const Tuple& factors, size_t index) {
    return index >= factors.size() || factors[index] == Progression::unknown ? 0 : factors[index];
  }

  void watch(Maze& maze) {
    const model::State& start = maze.state(maze.starts()[0]);
    const Tuple sizes =
        mapped(coordinates_, [&](const Term& term) { return maze.value(term, start).value_or(0); });
    const auto on_round = [&](const Stretch& loop, Tuple rounds, const model::State& state, size_t moves) {
      append(rounds, sizes);
      sightings_[&loop].push_back({&maze, rounds, state, static_cast<int64_t>(moves)});
    };
    routine_.solves(maze, {.on_round = on_round});
  }

  Term term_of(const Progression& number) const {
    Terms terms = {1};
    Integers factors = {number.constant};
    for (size_t i = 0; i < routine_.steps.size(); ++i) {
      const int64_t step = routine_.steps[i];
      const int64_t slope = known(number.slopes, i);
      if (slope == 0) continue;
      const bool divides = slope % step == 0;
      const int64_t factor = divides ? slope / step : step < 0 ? -slope : slope;
      const int64_t base = routine_.base[i];
      terms.push_back(divides ? parameter(spec_, i) : steps_in(i));
      factors.emplace_back(factor);
      factors[0] -= factor * (divides ? base : (base - remainder_of(base, std::abs(step))) / std::abs(step));
    }
    for (size_t i = 0; i < counters_.size(); ++i) {
      terms.push_back(counters_[i]);
      factors.emplace_back(known(number.strides, counters_.size() - 1 - i));
    }
    return combination(factors, terms);
  }

  model::Script steps_of(const Stretches& stretches) {
    return mapped(stretches, [&](const Stretch& one) { return one.is_loop() ? loop_of(one) : move_of(one); });
  }

  PlanStep move_of(const Stretch& move) const {
    PlanStep step{.callee = move.move};
    for (const Progression& number : move.numbers) {
      const model::Type& type = spec_.moves[move.move].arguments[step.arguments.size()].domain->type;
      step.arguments.push_back(
          (type == elaborate::int_type ? term_of(number) : literal(type, number.constant)).expr());
    }
    return step;
  }

  PlanStep loop_of(const Stretch& loop) {
    const size_t slot = spec_.slot_count + first_loop_slot + 2 * counters_.size();
    PlanStep step{.kind = PlanStep::Kind::loop};
    step.binder = {"", slot,
                   elaborate::range_domain(Term(0).expr(), (term_of(loop.numbers[0]) - 1).expr(), {})};
    step.moves = {"moves", slot + 1, elaborate::whole_domain(elaborate::int_type, {})};
    counters_.push_back(local(step.binder));
    // The prover counts the moves of a plain loop by itself.
    const bool is_nested = counters_.size() > 1 || std::ranges::any_of(loop.body, &Stretch::is_loop);
    const Term moves = counts_moves_ && is_nested ? local(step.moves) : Term();
    step.keeping = law_of_progress(merged({counters_, coordinates_}), sightings_[&loop], moves).expr();
    step.body = steps_of(loop.body);
    counters_.pop_back();
    return step;
  }

  const model::Spec& spec_;
  const Routine& routine_;
  bool counts_moves_;
  Terms coordinates_;
  Terms counters_;  // of the loops about the present step, the outermost first
  std::map<const Stretch*, std::vector<Sighting>> sightings_;
};

std::vector<Decisions::Rule> rules_for(const std::vector<RoutineCase>& cases, const Growth& growth) {
  const model::Spec& spec = *growth.question().spec;
  Decisions decisions;
  Terms numbers;
  std::vector<Tuple> values;
  int64_t largest = 0;
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    const Term one = parameter(spec, i);
    const Tuple column = mapped(growth.instances(), [&](const Tuple& parameters) { return parameters[i]; });
    Tuple moduli;
    for (const RoutineCase& each : cases) {
      if (std::abs(each.routine.steps[i]) > 1) add_once(moduli, std::abs(each.routine.steps[i]));
      largest = std::max(largest, std::abs(each.routine.base[i]));
    }
    for (const int64_t modulus : moduli) decisions.add_residues(one, column, modulus);
    if (one.is_int()) {
      numbers.push_back(one);
      values.push_back(column);
      continue;
    }
    for (const int64_t value : std::set(column.begin(), column.end())) {
      Marks holds;
      for (const int64_t each : column) holds.push_back(each == value);
      decisions.add_truth(equal(one, literal(one->type, value)), holds);
    }
  }
  decisions.add_orders(numbers, values, largest + 1);
  return decisions.rules(mapped(cases, &RoutineCase::solved), ~Marks(growth.instances().size()),
                         most_routines + 2);
}

}  // namespace

Conjecture line_to_goal(const model::Claim& claim, model::Script steps) {
  model::Claim line = claim_of("construction", Form::line, claim.subject, restriction_of(claim));
  line.line = std::move(steps);
  line.count = claim.count;
  return {line};
}

model::Script by_cases(const std::vector<Decisions::Rule>& rules,
                       const std::function<model::Script(size_t)>& steps_of) {
  model::Script script = steps_of(rules.back().option);
  for (auto rule = rules.rbegin() + 1; rule != rules.rend(); ++rule) {
    script = {{.kind = PlanStep::Kind::branch,
               .value = rule->condition.expr(),
               .body = steps_of(rule->option),
               .otherwise = script}};
  }
  return script;
}

bool show_construction(LemmaList& lemmas, const model::Claim& claim) {
  Growth growth(lemmas.question(claim), lemmas.limits());
  std::vector<Routine> failed;
  for (const Growth::Source first : {Growth::Source::extended, Growth::Source::rolled_up}) {
    const std::vector<RoutineCase> cases = RoutineCover(growth, first).run();
    const std::vector<Decisions::Rule> rules = rules_for(cases, growth);
    if (rules.empty() || mapped(cases, &RoutineCase::routine) == failed) break;
    // Where no law fits a loop, the prover may still see that its rounds do not feed each other.
    for (const bool with_laws : {true, false}) {
      const auto steps_of = [&](size_t option) {
        return RoutineWriter(growth, cases[option], with_laws).script();
      };
      if (is_proved(lemmas.attempt(line_to_goal(claim, by_cases(rules, steps_of))))) return true;
    }
    failed = mapped(cases, &RoutineCase::routine);
  }
  return false;
}

}  // namespace pagoda::discover
