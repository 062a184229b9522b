#include "native/lower/program.hpp"

#include "native/circuit/facts.hpp"
#include "support/tuning.hpp"

namespace pagoda::native {
namespace {

// Whether the rule gives a move, and whether trying it meets trouble.
Term outcome_of(const Rule& rule, Circuit& circuit) {
  Term rest = {Circuit::yes, Circuit::no};
  for (auto step = rule.steps.rbegin(); step != rule.steps.rend(); ++step) {
    if (step->action == Step::Action::signal) {
      rest.trouble = circuit.any({step->node, rest.trouble});
      continue;
    }
    for (Id* part : {&rest.value, &rest.trouble}) {
      *part = step->action == Step::Action::test
                  ? circuit.all({step->node, *part})
                  : circuit.fold(Reduction::any, step->mark, step->low, step->high, *part);
    }
  }
  return rest;
}

constexpr int64_t value_growth = 1024;
constexpr uint64_t most_cost_with_heap = uint64_t{1} << 16;
constexpr uint64_t most_uncounted_moves = uint64_t{1} << 17;
constexpr int narrow_rounds = 10;
constexpr int most_rounds = 24;

// Lowers the rules again and again until they store nothing new in any cell. The last round is then an
// induction: from states within the cells' ranges, moves lead only to such states.
void find_rules(Program& program, Lowerer& lowerer, const MoveStyle& style) {
  Cells& cells = program.cells;
  std::set<size_t> looped;
  int rounds = 0;
  const auto lower = [&] {
    if (++rounds > most_rounds) throw Unsupported("the variables' ranges cannot be bounded");
    lowerer.forget();
    program.rules = lower_moves(lowerer, style, looped);
  };
  const auto& layout = program.game.instance->layout;
  if (std::ranges::any_of(layout, [](const model::VariableLayout& one) { return one.sparse; })) {
    do {
      cells.open_ranges();
      lower();
    } while (cells.grow_boxes());
    cells.close_ranges();
    rounds = 0;
  }
  do {
    if (!program.tuning.narrowing || rounds == narrow_rounds) cells.open_ranges();
    cells.take_growth();
    lower();
  } while (cells.take_growth());
  program.ending = lower_ending(lowerer);
}

Id within_window(Lowerer& lowerer, const model::Domain& domain, Id value) {
  value = lowerer.opened(domain.type, value);
  const std::optional<model::Extent> window = lowerer.cells.window(domain);
  if (domain.kind != model::Domain::Kind::collections)
    return window ? lowerer.contains(*window, value) : Circuit::yes;
  return lowerer.circuit.all(
      {window ? lowerer.contains(*window, lowerer.circuit.size(value)) : Circuit::yes,
       lowerer.every_item(value, [&](Id item) { return within_window(lowerer, *domain.element, item); })});
}

Id lower_windows(Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  std::vector<Id> conditions;
  for (size_t index = 0; index < lowerer.cells.size(); ++index) {
    const Cell& cell = lowerer.cells[index];
    const Id address = circuit.constant(static_cast<int64_t>(index));
    if (cell.nesting > 0 && cell.role == Cell::Role::size && cell.exists) {
      const model::Variable& variable = lowerer.interpreter.spec().variables[cell.array];
      lowerer.interpreter.bind(variable.indices, cell.subscripts);
      conditions.push_back(
          within_window(lowerer, *variable.domain, lowerer.load({false, View::outer}, cell.array, address)));
    }
    const Id value = lowerer.load_cell({false, View::outer}, cell.array, address);
    conditions.push_back(circuit.inside(value, cell.window));
    if (cell.window_values.empty()) continue;
    conditions.push_back(
        lowerer.contains(model::Extent::set({cell.window_values.begin(), cell.window_values.end()}), value));
  }
  return circuit.all(conditions);
}

Term lower_probe(const Watch& probe, const std::vector<Rule>& rules, Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  for (size_t i = 0; probe.after && i < probe.after->arguments.size(); ++i) {
    if (probe.after->arguments[i].domain->type.is_collection())
      throw Unsupported("`after` names an argument that is a bag or a sequence");
    Range range;
    for (const Rule& rule : rules) {
      if (rule.move == probe.after->move && rule.can_play())
        range = range.join(circuit.range(rule.arguments[i]));
    }
    if (range.empty()) return {};
    lowerer.bind(probe.after->arguments[i], circuit.argument(i, range));
  }
  lowerer.now = {false, probe.on_moves ? View::inner : View::outer};
  Term term = probe.condition ? lowerer.term(*probe.condition) : Term{Circuit::yes};
  if (probe.negated) term.value = circuit.negation(term.value);
  term.trouble = Facts(circuit).simplify(term.trouble);
  return term;
}

void measure_rules(Program& program) {
  const Circuit& circuit = program.circuit;
  if (program.ending.ended.trouble != Circuit::no || program.ending.stuck_trouble != Circuit::no)
    program.marks |= trouble_mark;
  program.cost += circuit[program.ending.ended.value].cost;
  for (const Rule& rule : program.rules) {
    uint64_t trips = 1;
    for (const Step& step : rule.steps) {
      if (step.action == Step::Action::loop) trips = capped_product(trips, circuit.range(step.node).size());
      if (step.action == Step::Action::signal) program.marks |= step.mark;
      program.cost = capped_sum(program.cost, capped_product(trips, circuit[step.node].cost));
    }
    if (rule.can_play()) program.most_moves = capped_sum(program.most_moves, trips);
    program.cost = capped_sum(program.cost, capped_product(trips, 4));
  }
  if (!circuit.has_heap()) return;
  // Loops over what the heap holds have bounds that are far too high, so the code counts as it goes.
  program.marks |= trouble_mark;
  program.cost = std::min(program.cost, most_cost_with_heap);
  program.counts_moves = program.most_moves > most_uncounted_moves;
  if (program.counts_moves) program.most_moves = most_counted_moves + program.rules.size();
}

}  // namespace

// Lowers the ends of play.

Id lower_stuck(Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  const Term ended = lower_ending(lowerer).ended;
  std::vector<Id> possible;
  std::vector<Id> troubles;
  for (const Rule& rule : lower_legality(lowerer)) {
    const Term outcome = outcome_of(rule, circuit);
    possible.push_back(outcome.value);
    troubles.push_back(outcome.trouble);
  }
  lowerer.fault_unless(circuit.negation(
      circuit.any({ended.trouble, circuit.all({circuit.negation(ended.value), circuit.any(troubles)})})));
  return circuit.any({ended.value, circuit.negation(circuit.any(possible))});
}

Ending lower_ending(Lowerer& lowerer) {
  Circuit& circuit = lowerer.circuit;
  const model::Spec& spec = lowerer.interpreter.spec();
  const auto code = [&](model::Outcome outcome) { return circuit.constant(static_cast<int64_t>(outcome)); };
  const auto condition_of = [&](const model::ExprPtr& condition) {
    return condition ? lowerer.term(*condition) : Term{Circuit::yes};
  };
  const auto first_of = [&](const Term& condition, Id later) {
    return circuit.any({condition.trouble, circuit.all({circuit.negation(condition.value), later})});
  };
  Ending ending = {{}, code(model::Outcome::loss)};
  for (auto rule = spec.stuck_rules.rbegin(); rule != spec.stuck_rules.rend(); ++rule) {
    const Term condition = condition_of(rule->condition);
    ending.outcome = circuit.choose(condition.value, code(rule->outcome), ending.outcome);
    ending.stuck_trouble = first_of(condition, ending.stuck_trouble);
  }
  for (auto rule = spec.end_rules.rbegin(); rule != spec.end_rules.rend(); ++rule) {
    const Term condition = condition_of(rule->condition);
    Id outcome = code(model::Outcome::draw);
    if (rule->winner) {
      const Id to_move =
          circuit.equal(lowerer.turn(lowerer.now), circuit.constant(static_cast<int64_t>(*rule->winner)));
      outcome = circuit.choose(to_move, code(model::Outcome::win), code(model::Outcome::loss));
    }
    ending.outcome = circuit.choose(condition.value, outcome, ending.outcome);
    ending.ended = {circuit.any({condition.value, ending.ended.value}),
                    first_of(condition, ending.ended.trouble)};
  }
  ending.ended.trouble = Facts(circuit).simplify(ending.ended.trouble);
  ending.stuck_trouble = Facts(circuit).simplify(ending.stuck_trouble);
  return ending;
}

Program::Program(const Request& request, const Starts& starts, const MoveStyle& style, const Guess& guess,
                 const Tuning& tuning, size_t memory_bytes)
    : game(request.game),
      starts(starts),
      tuning(tuning),
      interpreter(game.instance),
      circuit(memory_bytes),
      cells(game, starts, guess, interpreter),
      probes(request.watches) {
  Lowerer lowerer(circuit, cells, starts, interpreter, tuning);
  try {
    find_rules(*this, lowerer, style);
    within_windows = lower_windows(lowerer);
    for (const Watch& probe : probes) probe_terms.push_back(lower_probe(probe, rules, lowerer));
  } catch (const model::Fault&) {
    throw Unsupported("a domain is faulty");
  } catch (const InputError& error) {
    throw Unsupported(
        error.diagnostics().front().message);  // such as a divergent sum, which play may never read
  }
  lowered = lowerer.lowered;
  measure_rules(*this);
}

Guess with_more_room(Guess guess, const Cells& cells, uint64_t marks) {
  if ((marks & crowded_mark) != 0) {
    if (!cells.can_add_slots()) throw Unsupported("a bag or a sequence has over 128 items");
    guess.sizes *= 2;
  }
  if ((marks & outgrown_mark) == 0) return guess;
  if (guess.values == saturation) throw Unsupported("a value does not fit a machine integer");
  guess.values = saturate(Wide{guess.values} * value_growth);
  return guess;
}

size_t threads_for(const Program& program, const Options& options) {
  if (!program.circuit.has_heap()) return options.threads;
  const size_t heaps = options.memory_bytes / 2 / heap_bytes;
  if (heaps == 0)
    throw Unsupported("the memory is too small for recursive defs, or bags or sequences within others");
  return std::min<size_t>(options.threads, heaps);
}

Work Program::price() const {
  const auto gates = static_cast<double>(cost);
  return tuning::kCompiledGate *
         (circuit.has_heap() ? tuning::kGatesWithHeap * gates : std::min(gates, tuning::kMostPricedGates));
}

bool Program::has_loops() const {
  return std::ranges::any_of(rules, [](const Rule& rule) {
    return std::ranges::any_of(rule.steps,
                               [](const Step& step) { return step.action == Step::Action::loop; });
  });
}

std::vector<Id> Program::roots() const {
  std::vector<Id> ids = {ending.ended.value, ending.ended.trouble, ending.outcome, ending.stuck_trouble,
                         within_windows};
  for (const Term& term : probe_terms) ids.insert(ids.end(), {term.value, term.trouble});
  for (const Rule& rule : rules) {
    for (const Step& step : rule.steps) ids.insert(ids.end(), {step.node, step.low, step.high});
    for (const Write& write : rule.writes) ids.insert(ids.end(), {write.address, write.value});
    append(ids, rule.arguments);
  }
  return ids;
}

}  // namespace pagoda::native
