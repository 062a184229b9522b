#include "search/hunt/ground_moves.hpp"

namespace pagoda::search {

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
  std::vector<Fact> facts;
  facts.reserve(by_cell.size());
  for (const auto& entry : by_cell) facts.push_back(entry.second);
  return facts;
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

}  // namespace pagoda::search
