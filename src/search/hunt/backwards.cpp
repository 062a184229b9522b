#include <algorithm>
#include <limits>
#include <map>
#include <random>
#include <unordered_set>

#include "search/hunt/planning.hpp"

namespace pagoda::search {
namespace {

// Every move within the windows whose guard only says what values cells have, as what it needs and what
// it gives. The effects are read off one trial, so a plan made from them must be replayed.
class GroundMoves {
 public:
  using Fact = uint32_t;  // a literal's number
  struct Move {
    model::Action action;
    std::vector<Fact> needs;
    std::vector<Fact> gives;
  };

  explicit GroundMoves(const PlanningProblem& problem);

  void list_moves();
  // None unless each part is a literal, and no two clash.
  std::optional<std::vector<Fact>> facts_of(const std::vector<Conjunct>& parts);
  const std::vector<Move>& moves() const { return moves_; }
  const std::vector<Literal>& literals() const { return literals_; }
  uint32_t cell_of(Fact fact) const { return cell_of_[fact]; }
  size_t cell_count() const { return cells_.size(); }
  bool holds_at_start(Fact fact) const;

 private:
  Fact fact_of(const Literal& literal);
  void choose_arguments(model::Action& action);
  void add_move(const model::Action& action);
  std::vector<Fact> changes(const model::State& before, const model::State& after);

  const PlanningProblem& problem_;
  ConjunctionSplitter splitter_;
  std::map<model::SparseCell, uint32_t> cells_;
  std::map<std::pair<uint32_t, model::Value>, Fact> facts_;
  std::vector<Literal> literals_;
  std::vector<uint32_t> cell_of_;
  std::vector<Move> moves_;
  uint64_t tried_ = 0;
};

GroundMoves::GroundMoves(const PlanningProblem& problem)
    : problem_(problem), splitter_(problem.interpreter) {}

GroundMoves::Fact GroundMoves::fact_of(const Literal& literal) {
  const uint32_t cell = cells_.try_emplace(literal.cell, static_cast<uint32_t>(cells_.size())).first->second;
  const auto [entry, added] = facts_.try_emplace({cell, literal.value}, static_cast<Fact>(literals_.size()));
  if (added) {
    literals_.push_back(literal);
    cell_of_.push_back(cell);
  }
  return entry->second;
}

bool GroundMoves::holds_at_start(Fact fact) const {
  const Literal& literal = literals_[fact];
  return problem_.interpreter.read(problem_.start, literal.cell.variable, literal.cell.index) ==
         literal.value;
}

std::optional<std::vector<GroundMoves::Fact>> GroundMoves::facts_of(const std::vector<Conjunct>& parts) {
  std::map<uint32_t, Fact> by_cell;
  for (const Conjunct& part : parts) {
    const auto literal = splitter_.literal_of(part);
    if (!literal) return std::nullopt;
    const Fact fact = fact_of(*literal);
    if (by_cell.try_emplace(cell_of(fact), fact).first->second != fact) return std::nullopt;
  }
  return mapped(by_cell, [](const auto& entry) { return entry.second; });
}

void GroundMoves::list_moves() {
  for (size_t move = 0; move < problem_.interpreter.spec().moves.size(); ++move) {
    model::Action action{move, {}};
    choose_arguments(action);
  }
}

void GroundMoves::choose_arguments(model::Action& action) {
  model::Interpreter& interpreter = problem_.interpreter;
  const auto& binders = interpreter.spec().moves[action.move].arguments;
  for (size_t i = 0; i < action.arguments.size(); ++i) interpreter.bind(binders[i], action.arguments[i]);
  ++tried_;
  spend(1);
  try {
    if (action.arguments.size() == binders.size()) return add_move(action);
    const model::Domain& domain = *binders[action.arguments.size()].domain;
    const model::Extent values = interpreter.sample(domain, {.now = &problem_.start}, problem_.reach).extent;
    for (size_t i = 0; i < values.size() && tried_ < problem_.effort; ++i) {
      action.arguments.push_back(values.at(i));
      choose_arguments(action);
      action.arguments.pop_back();
    }
  } catch (const model::Fault&) {
    return;  // The trial state need not be reachable, so this says nothing of the rules.
  }
}

void GroundMoves::add_move(const model::Action& action) {
  model::Interpreter& interpreter = problem_.interpreter;
  const auto parts = splitter_.split(interpreter.spec().moves[action.move].guard, true);
  auto needs = parts ? facts_of(*parts) : std::nullopt;
  if (!needs) return;
  model::State trial = problem_.start;
  for (const Fact fact : *needs) {
    const Literal& literal = literals_[fact];
    interpreter.write(trial, literal.cell.variable, literal.cell.index, literal.value);
  }
  if (const auto next = interpreter.play(trial, action))
    moves_.push_back({action, std::move(*needs), changes(trial, *next)});
}

std::vector<GroundMoves::Fact> GroundMoves::changes(const model::State& before, const model::State& after) {
  model::Interpreter& interpreter = problem_.interpreter;
  std::vector<Fact> facts;
  const auto& layouts = interpreter.instance().layout;
  for (size_t variable = 0; variable < layouts.size(); ++variable) {
    const model::VariableLayout& layout = layouts[variable];
    for (size_t cell = layout.offset; !layout.sparse && cell < layout.offset + layout.count; ++cell) {
      if (before.cells[cell] != after.cells[cell])
        facts.push_back(fact_of({{variable, layout.subscripts_of(cell)}, after.cells[cell]}));
    }
  }
  auto touched = after.changes;
  touched.insert(before.changes.begin(), before.changes.end());
  for (const auto& entry : touched) {
    const model::SparseCell& cell = entry.first;
    const model::Value value = interpreter.read(after, cell.variable, cell.index);
    if (value != interpreter.read(before, cell.variable, cell.index)) facts.push_back(fact_of({cell, value}));
  }
  return facts;
}

using Fact = GroundMoves::Fact;

constexpr Fact kNoFact = std::numeric_limits<Fact>::max();
constexpr double kOutOfReach = std::numeric_limits<double>::infinity();
constexpr uint64_t kLongestPlan = 96;
constexpr Work kGroundMove = 0.02;
constexpr double kRoundingSlack = 1e-9;

// A beam search through demands: the sets of facts from which the moves chosen so far lead to the goal.
// Going backwards, it makes only moves that the goal needs, however large the board.
class Regression {
 public:
  Regression(const PlanningProblem& problem, const GroundMoves& ground)
      : problem_(problem),
        ground_(ground),
        facts_(ground.literals().size()),
        demanded_(ground.cell_count(), kNoFact) {
    std::mt19937_64 random;  // with its fixed seed, so that a hunt can be repeated
    for (Fact fact = 0; fact < facts_.size(); ++fact) {
      facts_[fact].at_start = ground.holds_at_start(fact);
      facts_[fact].weight = problem.pruning.weight_of(ground.literals()[fact]);
      facts_[fact].key = random();
    }
    for (uint32_t move = 0; move < ground.moves().size(); ++move) {
      for (const Fact fact : ground.moves()[move].gives) facts_[fact].givers.push_back(move);
    }
    estimate_costs();
  }

  // With `thrift` 1, demanding all of the start's weight costs as much as the goal itself does.
  std::optional<Plan> run(const std::vector<Fact>& goal, double thrift) {
    Demand root;
    for (const Fact fact : goal) add(root, fact, 1);
    const double price = thrift > 0 ? thrift * root.cost / problem_.pruning.starting_weight() : 0;
    const auto is_better = [&](const Demand& a, const Demand& b) {
      return a.cost + price * a.weight < b.cost + price * b.weight;
    };
    std::vector<std::vector<Fact>> beam{goal};
    levels_ = {{root}};
    seen_.clear();
    const size_t width = std::max<uint64_t>(problem_.effort / kLongestPlan, 1);
    while (!beam.empty() && levels_.size() <= std::min(problem_.most_moves, kLongestPlan)) {
      std::vector<Demand> next;
      for (uint32_t i = 0; i < beam.size(); ++i) regress(beam[i], i, next);
      const auto met = std::ranges::find_if(next, [](const Demand& demand) { return demand.unmet == 0; });
      if (met != next.end()) return plan_from(*met);
      std::ranges::stable_sort(next, is_better);
      beam = keep_best(next, beam, width);
    }
    return std::nullopt;
  }

 private:
  struct FactInfo {
    bool at_start = false;
    double cost = kOutOfReach;
    double weight = 0;
    uint64_t key = 0;
    std::vector<uint32_t> givers;
  };
  struct Demand {
    double cost = 0;
    double weight = 0;
    uint64_t key = 0;
    int64_t unmet = 0;
    uint32_t parent = 0;
    uint32_t move = 0;
  };

  // A fact costs the moves that would bring it about if no move undid another's work.
  void estimate_costs() {
    for (FactInfo& fact : facts_) fact.cost = fact.at_start ? 0 : kOutOfReach;
    for (bool improved = true; improved;) {
      spend(kGroundMove * static_cast<Work>(ground_.moves().size()));
      improved = false;
      for (const GroundMoves::Move& move : ground_.moves()) {
        double cost = 1;
        for (const Fact fact : move.needs) cost += facts_[fact].cost;
        for (const Fact fact : move.gives) {
          improved = improved || cost < facts_[fact].cost;
          facts_[fact].cost = std::min(facts_[fact].cost, cost);
        }
      }
    }
  }

  void add(Demand& demand, Fact fact, int sign) const {
    const FactInfo& info = facts_[fact];
    demand.cost += sign * info.cost;
    demand.weight += sign * info.weight;
    demand.key ^= info.key;
    demand.unmet += info.at_start ? 0 : sign;
  }

  bool gives_to(const GroundMoves::Move& move, uint32_t cell) const {
    return std::ranges::any_of(move.gives, [&](Fact fact) { return ground_.cell_of(fact) == cell; });
  }

  // What must hold before the move for `demanded_` to hold after it; none if the move goes against it.
  std::optional<Demand> before(Demand demand, const GroundMoves::Move& move) const {
    for (const Fact fact : move.gives) {
      const Fact asked = demanded_[ground_.cell_of(fact)];
      if (asked != fact && asked != kNoFact) return std::nullopt;
      if (asked == fact) add(demand, fact, -1);
    }
    for (const Fact fact : move.needs) {
      const uint32_t cell = ground_.cell_of(fact);
      const Fact asked = gives_to(move, cell) ? kNoFact : demanded_[cell];
      if (asked != fact && asked != kNoFact) return std::nullopt;
      if (asked == kNoFact) add(demand, fact, 1);
    }
    // The weight never rises, so the start must have all that is demanded.
    if (!(demand.cost < kOutOfReach) ||
        demand.weight > problem_.pruning.starting_weight() * (1 + kRoundingSlack))
      return std::nullopt;
    return demand;
  }

  void regress(const std::vector<Fact>& facts, uint32_t parent, std::vector<Demand>& found) {
    for (const Fact fact : facts) demanded_[ground_.cell_of(fact)] = fact;
    for (const Fact fact : facts) {
      spend(kGroundMove * static_cast<Work>(facts_[fact].givers.size()));
      for (const uint32_t move : facts_[fact].givers) {
        auto demand = before(levels_.back()[parent], ground_.moves()[move]);
        if (!demand) continue;
        demand->parent = parent;
        demand->move = move;
        found.push_back(*demand);
      }
    }
    for (const Fact fact : facts) demanded_[ground_.cell_of(fact)] = kNoFact;
  }

  std::vector<std::vector<Fact>> keep_best(const std::vector<Demand>& sorted,
                                           const std::vector<std::vector<Fact>>& beam, size_t width) {
    std::vector<std::vector<Fact>> kept;
    levels_.emplace_back();
    for (const Demand& demand : sorted) {
      if (kept.size() == width) break;
      if (!seen_.insert(demand.key).second) continue;
      const GroundMoves::Move& move = ground_.moves()[demand.move];
      std::vector<Fact> facts = move.needs;
      for (const Fact fact : beam[demand.parent]) {
        const bool is_needed = is_in(fact, move.needs);
        if (!is_needed && !gives_to(move, ground_.cell_of(fact))) facts.push_back(fact);
      }
      kept.push_back(std::move(facts));
      levels_.back().push_back(demand);
    }
    return kept;
  }

  Plan plan_from(Demand demand) const {
    Plan plan;
    for (size_t level = levels_.size(); level-- > 0; demand = levels_[level][demand.parent]) {
      plan.push_back(ground_.moves()[demand.move].action);
    }
    return plan;
  }

  const PlanningProblem& problem_;
  const GroundMoves& ground_;
  std::vector<FactInfo> facts_;
  std::vector<Fact> demanded_;  // by cell
  std::vector<std::vector<Demand>> levels_;
  std::unordered_set<uint64_t> seen_;
};

}  // namespace

std::optional<Plan> plan_backwards(const PlanningProblem& problem) {
  GroundMoves ground(problem);
  const auto goal = ground.facts_of(problem.goal);
  if (!goal) return std::nullopt;
  ground.list_moves();
  Regression regression(problem, ground);
  if (problem.pruning.starting_weight() == 0) return regression.run(*goal, 0);
  // A move that lowers a monovariant wastes what the goal may need. How much that matters varies.
  for (const double thrift : {8.0, 4.0, 2.0}) {
    if (auto plan = regression.run(*goal, thrift)) return plan;
  }
  return std::nullopt;
}

}  // namespace pagoda::search
