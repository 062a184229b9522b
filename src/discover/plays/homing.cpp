#include "discover/plays/homing.hpp"

#include <span>

#include "discover/plays/construction.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_kept_conditions = 3;
constexpr size_t most_retreats = 10;
constexpr size_t most_blocks = 70;
constexpr size_t most_loop_cases = 48;
constexpr size_t most_strategy_rules = 5;
constexpr size_t most_calls_at_a_waypoint = 300;
constexpr Work kBlock = 40e3;
constexpr Work kSettling = 500e3;

// What a strategy may speak of: arguments for moves, and whether there is a place of each kind.
struct Pointers {
  Terms arguments;
  Terms conditions;
};

void add_places(Pointers& pointers, const std::vector<model::Binder>& binders, const Term& test) {
  if (!test || binders.size() != 1) return;
  pointers.conditions.push_back(fold(Fold::exists, binders, test));
  for (const Fold end : {Fold::minimum, Fold::maximum}) {
    const Term place = fold(end, binders, local(binders[0]), test);
    if (place) append(pointers.arguments, {place, place + 1, place - 1});
  }
}

Pointers pointers_in(const Terrain& terrain) {
  const model::Spec& spec = terrain.spec();
  const Terms numbers = merged({number_terms(terrain.search().samples(), 0), parameter_terms(spec)});
  Pointers pointers{merged({numbers, for_pairs(numbers,
                                               [](const Term& a, const Term& b) {
                                                 return Terms{a - b, b - a};
                                               })}),
                    {}};
  for (const Term part : model::conjuncts(model::unwrapped(spec, terrain.claim().subject))) {
    if (part.is(Op::fold) && part->fold == Fold::forall)
      add_places(pointers, part->binders, conjunction({part.operand(0), negation(part.operand(1))}));
  }
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    if (!has_cells(spec.variables[index]) || is_endless(spec.variables[index])) continue;
    const Cells cells(spec, index);
    const Term& cell = cells.cell;
    if (cells.indices.empty()) add_places(pointers, cells.binders, truth(true));
    if (cells.indices.size() != 1 || !cells.high(0)) continue;
    const Term next = cells.at(0, cells.indices[0] + 1);
    const Term inside = less(cells.indices[0], cells.high(0));
    for (const Term& test : merged({tests_of(spec, cell), {less(0, cell)}}))
      add_places(pointers, cells.binders, test);
    for (const Term& test : {less(next, cell), less(cell, next), negation(equal(cell, next))})
      add_places(pointers, cells.binders, conjunction({inside, test}));
    for (const Fold end : {Fold::minimum, Fold::maximum}) {
      const Cells other(spec, index, Cells::Binding::second);
      add_places(pointers, cells.binders, equal(cell, other.over(end, other.cell)));
    }
  }
  return {merged({pointers.arguments}), merged({pointers.conditions})};
}

}  // namespace

Homing::Homing(Terrain& terrain, Terms measure, bool in_blocks)
    : terrain_(terrain), measure_(std::move(measure)), distance_(measure_), in_blocks_(in_blocks) {}

Term Homing::keeping() const {
  return kept_.empty() ? Term()
                       : conjunction(mapped(kept_, [](const auto& one) { return one.second.term(); }));
}

bool Homing::is_kept(Maze* maze, size_t node) {
  return std::ranges::all_of(kept_, [&](auto& one) { return one.second.at(maze, node) == 1; });
}

bool Homing::advances(const Waypoint& from, size_t to) {
  return from.maze->is_goal(to) || (distance_.falls(from, to) && is_kept(from.maze, to));
}

bool Homing::has_way(const Waypoint& waypoint) {
  Maze& maze = *waypoint.maze;
  if (!in_blocks_)
    return std::ranges::any_of(maze.exits(waypoint.node),
                               [&](const Maze::Exit& exit) { return advances(waypoint, exit.to); });
  const auto works = [&](const Play& block) {
    const std::optional<size_t> end = maze.after(waypoint.node, block);
    return end && advances(waypoint, *end);
  };
  if (std::ranges::any_of(blocks_, works)) return true;
  const std::optional<Play> block = maze.nearest(waypoint.node, kBlock, Maze::Taking::first,
                                                 [&](size_t node) { return advances(waypoint, node); });
  if (block) blocks_.push_back(*block);
  return block.has_value();
}

// A stray is best ruled out by an invariant, which says much. A state that play does reach is avoided by as
// little as will do.
bool Homing::keep_clear_of(size_t stuck) {
  const std::vector<Waypoint>& waypoints = terrain_.waypoints();
  if (!decisions_) decisions_ = terrain_.decisions({});
  for (const Waypoint::Kind kind : {Waypoint::Kind::reached, Waypoint::Kind::start}) {
    Marks needed;
    for (const Waypoint& waypoint : waypoints) needed.push_back(waypoint.kind <= kind);
    const Decisions::Test* best = nullptr;
    const auto worth = [&](const Decisions::Test& test) {
      return kind == Waypoint::Kind::start ? test.holds.count() : waypoints.size() - test.holds.count();
    };
    for (const Decisions::Test& test : decisions_->tests()) {
      spend(0.05);
      const bool is_chance = kind == Waypoint::Kind::start && test.relation == Relation::unequal;
      if (test.holds[stuck] || is_chance || !needed.is_subset_of(test.holds)) continue;
      if (best == nullptr || worth(test) > worth(*best)) best = &test;
    }
    if (best == nullptr) continue;
    std::erase_if(kept_, [&](const auto& one) {
      return one.first.form == best->form && one.first.relation == best->relation;
    });
    kept_.emplace_back(*best, best->term());
    return kept_.size() <= most_kept_conditions;
  }
  excused_.insert(stuck);
  return waypoints[stuck].kind == Waypoint::Kind::stray;
}

bool Homing::settle() {
  const Work end = spent() + kSettling;
  decisions_.reset();
  size_t retreats = 0;
  for (size_t i = 0; i < terrain_.waypoints().size(); ++i) {
    const Waypoint& waypoint = terrain_.waypoints()[i];
    if (spent() > end || blocks_.size() > most_blocks) return false;
    if (excused_.contains(i) || !is_kept(waypoint.maze, waypoint.node) || has_way(waypoint)) continue;
    if (!keep_clear_of(i)) return false;
    if (excused_.contains(i)) continue;
    if (++retreats > most_retreats) return false;
    i = SIZE_MAX;  // the ways found so far may lead where the new condition fails
  }
  return true;
}

Marks Homing::open_waypoints() {
  Marks open;
  for (const Waypoint& waypoint : terrain_.waypoints())
    open.push_back(!excused_.contains(open.size()) && is_kept(waypoint.maze, waypoint.node));
  return open;
}

std::optional<model::Strategy> Homing::strategy() {
  const std::vector<Waypoint>& waypoints = terrain_.waypoints();
  const Marks open = open_waypoints();
  auto [arguments, conditions] = pointers_in(terrain_);
  const size_t varying = arguments.size();
  std::map<std::pair<size_t, std::vector<size_t>>, Marks> calls;  // a move with its arguments
  for (size_t i = open.find_first(); i != Marks::npos; i = open.find_next(i)) {
    Maze& maze = *waypoints[i].maze;
    const auto values = mapped(std::span(arguments).first(varying), [&](const Term& term) {
      return maze.value(term, maze.state(waypoints[i].node));
    });
    for (const Maze::Exit& exit : maze.exits(waypoints[i].node)) {
      if (!advances(waypoints[i], exit.to)) continue;
      std::vector<std::vector<size_t>> ways(1);
      for (const model::Value& value : exit.action.arguments) {
        const Term constant =
            literal(terrain_.spec().moves[exit.action.move].arguments[ways[0].size()].domain->type, value);
        add_once(arguments, constant);
        for (const std::vector<size_t>& way : std::exchange(ways, {})) {
          for (size_t k = 0; k < arguments.size(); ++k) {
            spend(0.05);
            const bool fits = k < varying ? ways.size() < most_calls_at_a_waypoint && constant.is_int() &&
                                                values[k] && model::Value(*values[k]) == value
                                          : arguments[k] == constant;
            if (fits) ways.emplace_back(way).push_back(k);
          }
        }
      }
      for (const std::vector<size_t>& way : ways)
        calls.try_emplace({exit.action.move, way}, waypoints.size()).first->second.set(i);
    }
  }
  const auto options = mapped(calls, [](const auto& entry) { return entry.first; });
  const std::vector<Marks> suits = mapped(calls, [](const auto& entry) { return entry.second; });
  model::Strategy strategy{"nearer", 0, {}, {}};
  for (const auto& [condition, option] :
       terrain_.decisions(conditions).rules(suits, open, most_strategy_rules)) {
    const model::MoveCall call{
        options[option].first,
        mapped(options[option].second, [&, &terms = arguments](size_t k) { return terms[k].expr(); }),
        {}};
    strategy.rules.push_back({{}, condition.is_truth(true) ? nullptr : condition.expr(), call, {}});
  }
  return strategy.rules.empty() ? std::nullopt : std::optional(strategy);
}

model::Script Homing::loop() {
  const std::vector<Waypoint>& waypoints = terrain_.waypoints();
  std::ranges::stable_sort(blocks_, {}, &Play::size);
  const Marks open = open_waypoints();
  bool always_falls = true;
  const std::vector<Marks> suits = mapped(blocks_, [&](const Play& block) {
    Marks works(waypoints.size());
    for (size_t i = open.find_first(); i != Marks::npos; i = open.find_next(i)) {
      const std::optional<size_t> end = waypoints[i].maze->after(waypoints[i].node, block);
      works[i] = end && advances(waypoints[i], *end);
      always_falls = always_falls && (!works[i] || distance_.falls(waypoints[i], *end));
    }
    return works;
  });
  const std::vector<Decisions::Rule> rules = terrain_.decisions({}).rules(suits, open, most_loop_cases);
  if (rules.empty()) return {};
  const auto steps_of = [&](size_t option) {
    return mapped(blocks_[option], [&](const model::Action& action) {
      model::PlanStep step{.callee = action.move};
      for (const model::Value& value : action.arguments)
        step.arguments.push_back(
            literal(terrain_.spec().moves[action.move].arguments[step.arguments.size()].domain->type, value)
                .expr());
      return step;
    });
  };
  const Term goal = terrain_.claim().subject;
  const Terms parts = merged({{always_falls ? Term() : indicator(negation(goal))}, measure_});
  return {{.kind = model::PlanStep::Kind::repeat,
           .value = negation(goal).expr(),
           .body = by_cases(rules, steps_of),
           .keeping = disjunction({keeping(), goal}).expr(),
           .measure = mapped(parts, &Term::expr)}};
}

}  // namespace pagoda::discover
