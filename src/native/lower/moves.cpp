#include "native/lower/moves.hpp"

#include <utility>

#include "native/circuit/facts.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t most_unrolled_choices = 100'000;
constexpr uint64_t most_statement_rounds = 4096;
constexpr uint64_t least_size_for_a_move = 1200;
constexpr uint64_t size_of_a_slot = 8;

// Runs one move symbolically, for each choice of the arguments that it unrolls.
class MoveLowerer {
 public:
  MoveLowerer(Lowerer& lowerer, size_t move, const MoveStyle& style, bool for_stuck)
      : lowerer_(lowerer),
        circuit_(lowerer.circuit),
        facts_(lowerer.circuit),
        move_(lowerer.interpreter.spec().moves[move]),
        style_(style),
        for_stuck_(for_stuck) {
    rule_.move = move;
  }

  // None if the unrolled rules would be larger than `most_size`; with no such size it keeps all loops.
  std::optional<std::vector<Rule>> run(std::optional<uint64_t> most_size) {
    most_size_ = most_size;
    lowerer_.now.noted = !for_stuck_;
    if (!move_.player || test(circuit_.equal(lowerer_.turn(lowerer_.now),
                                             circuit_.constant(static_cast<int64_t>(*move_.player))))) {
      choose_argument(0, most_size.has_value());
    }
    lowerer_.now.noted = false;
    if (too_large()) return std::nullopt;
    return std::move(rules_);
  }

 private:
  bool too_large() const {
    return most_size_ && (size_ + circuit_.graphs_size() - graphs_before_ > *most_size_ ||
                          choices_ > most_unrolled_choices);
  }

  void signal(Id condition, uint64_t mark) {
    if (condition == Circuit::no) return;
    condition = circuit_.all({active_, facts_.simplify(condition)});
    if (condition == Circuit::no) return;
    // It goes before the loops that it does not depend on, if they are sure to run.
    const auto can_pass = [&](const Step& step) {
      return step.action == Step::Action::loop && (circuit_[condition].locals >> step.mark & 1) == 0 &&
             circuit_.range(step.low).high <= circuit_.range(step.high).low;
    };
    rule_.steps.insert(std::find_if_not(rule_.steps.rbegin(), rule_.steps.rend(), can_pass).base(),
                       {Step::Action::signal, condition, 0, 0, mark});
  }

  Id safely(const std::function<Id()>& lower) {
    const Term term = lowerer_.gather(lower);
    signal(term.trouble, trouble_mark);
    return term.value;
  }
  Id evaluate(const model::Expr& expr) {
    return safely([&] { return lowerer_.value(expr); });
  }

  // A test goes before the loops that it does not depend on, but never before a signal, which it might hide.
  void place_test(Id condition) {
    auto place = rule_.steps.end();
    for (auto step = place; step != rule_.steps.begin() && condition != Circuit::no;) {
      --step;
      if (step->action == Step::Action::signal) break;
      if (step->action != Step::Action::loop) continue;
      if ((circuit_[condition].locals >> step->mark & 1) != 0) break;
      place = step;
    }
    rule_.steps.insert(place, {Step::Action::test, condition});
  }

  // False if it never holds.
  bool test(Id condition) {
    for (const Id part : circuit_.conjuncts(circuit_.any({circuit_.negation(active_), condition})))
      place_test(part);
    facts_.assume(condition);
    return condition != Circuit::no;
  }

  bool require(const model::ExprPtr& condition) {
    const std::vector<model::ExprPtr> parts = model::conjuncts(condition);
    return std::ranges::all_of(parts, [&](const model::ExprPtr& part) { return test(evaluate(*part)); });
  }

  Choices argument_choices(const model::Domain& domain) {
    Offer offer;
    safely([&] {
      offer = lower_argument(lowerer_, domain, for_stuck_ ? model::Reach{0, true} : style_.reach);
      return Circuit::no;
    });
    if (for_stuck_ && offer.open != Circuit::no)
      throw Unsupported("`stuck` depends on moves outside the windows");
    signal(offer.open, open_mark);
    return offer.choices;
  }

  void choose_argument(size_t index, bool unroll) {
    if (index == move_.arguments.size()) return finish(require(move_.guard) && execute(move_.body));
    const Choices options = argument_choices(*move_.arguments[index].domain);
    const Range counters = lowerer_.counters(options);
    if (counters.empty()) return finish(false);
    const Rule before = rule_;
    const size_t known = facts_.mark();
    const auto descend = [&](Id counter, bool unroll_rest) {
      rule_.arguments.push_back(lowerer_.chosen(options, counter));
      lowerer_.bind(move_.arguments[index], rule_.arguments.back());
      if (!options.filter ||
          test(lowerer_.gather([&] { return lowerer_.admitted(options, counter); }).value)) {
        choose_argument(index + 1, unroll_rest);
      } else {
        finish(false);
      }
      rule_ = before;
      facts_.forget(known);
    };
    const bool fixed = circuit_.known(options.low) && circuit_.known(options.high);
    if (fixed && (unroll || counters.single())) {
      for (int64_t i = counters.low; i <= counters.high && !too_large(); ++i, ++choices_)
        descend(circuit_.constant(i), unroll);
      return;
    }
    const size_t level = lowerer_.level++;
    const Id counter = circuit_.local(level, counters);
    rule_.steps.push_back({Step::Action::loop, counter, options.low, options.high, level});
    facts_.assume(
        circuit_.all({circuit_.at_most(options.low, counter), circuit_.at_most(counter, options.high)}));
    descend(counter, unroll);
    --lowerer_.level;
  }

  // False once the rest cannot be reached.
  bool execute(const model::Block& block) {
    return std::ranges::all_of(block, [&](const model::Statement& statement) { return execute(statement); });
  }

  bool execute(const model::Statement& statement) {
    using StatementKind = model::Statement::Kind;
    switch (statement.kind) {
      case StatementKind::assign: assign(statement); return true;
      case StatementKind::let: lowerer_.bind(statement.binder, evaluate(*statement.value)); return true;
      case StatementKind::again: again_ = circuit_.any({again_, active_}); return true;
      case StatementKind::require: return require(statement.value);
      case StatementKind::branch:
        return branch(evaluate(*statement.value), statement.body, statement.otherwise);
      case StatementKind::loop: return repeat(statement);
    }
    return true;
  }

  // The stores that the block makes where the condition holds. If it makes the move illegal, a test says so.
  std::vector<Write> execute_under(Id condition, const model::Block& block) {
    std::vector<Write>& writes = lowerer_.now.writes;
    const auto before = static_cast<ptrdiff_t>(writes.size());
    const size_t known = facts_.mark();
    const Id outer = std::exchange(active_, circuit_.all({active_, condition}));
    facts_.assume(condition);
    execute(block);
    facts_.forget(known);
    active_ = outer;
    std::vector<Write> made(writes.begin() + before, writes.end());
    writes.erase(writes.begin() + before, writes.end());
    return made;
  }

  bool branch(Id condition, const model::Block& then, const model::Block& otherwise) {
    if (circuit_.known(condition)) return execute(condition == Circuit::yes ? then : otherwise);
    const Id opposite = circuit_.negation(condition);
    const std::vector<Write> first = execute_under(condition, then);
    const std::vector<Write> second = execute_under(opposite, otherwise);
    for (const bool taken : {true, false}) {
      for (Write write : taken ? first : second) {
        const Id kept = lowerer_.load(lowerer_.now, write.array, write.address);
        write.value = taken ? circuit_.choose(condition, write.value, kept)
                            : circuit_.choose(condition, kept, write.value);
        lowerer_.now.writes.push_back(write);
      }
    }
    return true;
  }

  bool repeat(const model::Statement& statement) {
    Choices options;
    safely([&] {
      options = lowerer_.choices(*statement.binder.domain);
      return Circuit::no;
    });
    Range counters = {facts_.range(options.low).low, facts_.range(options.high).high};
    // A list from the heap has no useful bound on its size, but is seldom longer than those in a state.
    if (const int64_t longest = lowerer_.cells.longest_list(); circuit_.has_heap() && longest > 0 &&
                                                               !circuit_.known(options.high) &&
                                                               counters.size() >= most_boxed_items / 2) {
      counters.high = counters.low + longest - 1;
      signal(circuit_.at_most(circuit_.constant(counters.high), options.high, 1), crowded_mark);
    }
    if (counters.size() > most_statement_rounds) throw Unsupported("a `for` loop is too long to compile");
    // The domain is read once, before the body can change the state.
    std::vector<Id> present;
    for (int64_t i = counters.low; i <= counters.high; ++i) {
      present.push_back(
          lowerer_.gather([&] { return lowerer_.admitted(options, circuit_.constant(i)); }).value);
    }
    for (int64_t i = counters.low; i <= counters.high; ++i) {
      lowerer_.bind(statement.binder, lowerer_.chosen(options, circuit_.constant(i)));
      if (!branch(present[static_cast<size_t>(i - counters.low)], statement.body, {})) return false;
    }
    return true;
  }

  void assign(const model::Statement& statement) {
    std::vector<std::vector<Id>> subscripts;
    std::vector<Id> values;
    safely([&] {
      for (const model::ExprPtr& target : statement.targets)
        subscripts.push_back(lowerer_.values(target->operands));
      values = lowerer_.values(statement.values);
      return Circuit::no;
    });
    for (size_t i = 0; i < values.size(); ++i) store(statement.targets[i]->index, subscripts[i], values[i]);
  }

  void store(size_t array, const std::vector<Id>& subscripts, Id value) {
    const model::Variable& variable = lowerer_.interpreter.spec().variables[array];
    Cells& cells = lowerer_.cells;
    safely([&] {
      lowerer_.require_cell(array, subscripts);
      for (size_t k = 0; k < subscripts.size(); ++k) lowerer_.bind(variable.indices[k], subscripts[k]);
      lowerer_.fault_unless(lowerer_.contains(*variable.domain, value));
      return Circuit::no;
    });
    const Id stored = lowerer_.in_box(array, subscripts);
    if (lowerer_.interpreter.instance().layout[array].sparse) {
      std::vector<Range> ranges(subscripts.size());
      for (size_t k = 0; k < ranges.size(); ++k) ranges[k] = facts_.range(subscripts[k]);
      if (!for_stuck_) cells.note_subscripts(array, ranges);
      signal(circuit_.negation(stored), trouble_mark);
    }
    if (stored == Circuit::no) return;
    const Id address = lowerer_.address(array, subscripts);
    lowerer_.now.writes.push_back({array, address, value});
    if (for_stuck_) return;
    const Range addresses = facts_.range(address);
    Range room = cells.guessed_room(addresses);
    if (cells[cells.arrays()[array].first].nesting > 0)
      room = room.meet(Range::any());  // a token may saturate
    const auto has_room = [&](Id number) { return circuit_.inside(number, room); };
    const std::optional<Slots>& slots = cells.arrays()[array].slots;
    if (!slots) {
      cells.note_store(addresses, facts_.range(value));
      return signal(circuit_.negation(has_room(value)), outgrown_mark);
    }
    value = lowerer_.slot_values(array, value);
    const Id size = circuit_.size(value);
    cells.note_collection(addresses, facts_.range(size), facts_.range(value));
    signal(circuit_.at_most(circuit_.constant(slots->capacity), size, 1), crowded_mark);
    signal(circuit_.negation(lowerer_.every_item(value, has_room)), outgrown_mark);
  }

  Id next_turn() {
    if (lowerer_.cells.turn_marks_passes()) return circuit_.negation(again_);
    const Id mover =
        move_.player ? circuit_.constant(static_cast<int64_t>(*move_.player)) : lowerer_.turn(lowerer_.now);
    return circuit_.choose(again_, mover, circuit_.negation(mover));
  }

  // Drops the stores that a later one overwrites, and those that change nothing.
  std::vector<Write> effect() {
    std::vector<Write> writes = std::exchange(lowerer_.now.writes, {});
    if (const std::optional<size_t> turn = lowerer_.cells.turn(); turn && !for_stuck_) {
      const Id after = next_turn();
      writes.push_back({lowerer_.cells[*turn].array, circuit_.constant(static_cast<int64_t>(*turn)), after});
      lowerer_.cells.note_store(Range::of(static_cast<int64_t>(*turn)), circuit_.range(after));
    }
    std::set<Id> overwritten;
    std::set<size_t> computed;  // arrays with a store whose cell is not fixed
    std::vector<Write> kept;
    for (auto write = writes.rbegin(); write != writes.rend(); ++write) {
      if (!circuit_.known(write->address)) computed.insert(write->array);
      if (overwritten.insert(write->address).second) kept.push_back(*write);
    }
    std::reverse(kept.begin(), kept.end());
    std::erase_if(kept, [&](const Write& write) {
      return !computed.contains(write.array) &&
             write.value == lowerer_.load(lowerer_.now, write.array, write.address);
    });
    return kept;
  }

  void finish(bool playable) {
    Rule rule = rule_;
    if (playable) rule.writes = effect();
    lowerer_.now.writes.clear();
    again_ = Circuit::no;
    const auto never = [](const Step& step) {
      return step.action == Step::Action::test && step.node == Circuit::no;
    };
    const auto dead_end = std::ranges::find_if(rule.steps, never);
    if (!playable || dead_end != rule.steps.end()) {
      rule.steps.erase(dead_end, rule.steps.end());
      while (!rule.steps.empty() && rule.steps.back().action != Step::Action::signal) rule.steps.pop_back();
      if (rule.steps.empty()) return;
      rule.steps.push_back({Step::Action::test, Circuit::no});
      rule.writes.clear();
      if (!rules_.empty() && rules_.back().steps == rule.steps) return;
    }
    size_ += size_of(rule);
    const size_t whole_values = rule.writes.size();
    rule.writes = lowerer_.cell_writes(rule.writes);
    size_ += size_of_a_slot * (rule.writes.size() - whole_values);
    rules_.push_back(std::move(rule));
  }

  // A rule that only tests and sets cells becomes a line of a table.
  uint64_t size_of(const Rule& rule) const {
    uint64_t size = 4;
    bool plain = true;
    for (const Step& step : rule.steps) {
      size += circuit_[step.node].size + (step.action == Step::Action::loop ? 40 : 0);
      plain = plain && step.action == Step::Action::test && circuit_[step.node].size <= 2;
    }
    for (const Write& write : rule.writes) {
      size += circuit_[write.address].size + circuit_[write.value].size + 4;
      plain = plain && circuit_.known(write.address) &&
              (circuit_.known(write.value) || circuit_.negated(write.value)) &&
              circuit_[write.value].size <= 2;
    }
    return plain ? 1 : std::min(size, most_unrolled_choices);
  }

  Lowerer& lowerer_;
  Circuit& circuit_;
  Facts facts_;
  const model::Move& move_;
  const MoveStyle& style_;
  bool for_stuck_;
  Rule rule_;
  std::vector<Rule> rules_;
  Id active_ = Circuit::yes;  // the conditions of the branches that the statement at hand is in
  Id again_ = Circuit::no;    // whether an `again` has been met
  std::optional<uint64_t> most_size_;
  uint64_t size_ = 0;
  uint64_t graphs_before_ = circuit_.graphs_size();
  uint64_t choices_ = 0;
};

}  // namespace

std::vector<Rule> lower_moves(Lowerer& lowerer, const MoveStyle& style, std::set<size_t>& looped) {
  std::vector<Rule> rules;
  const size_t count = lowerer.interpreter.spec().moves.size();
  for (size_t move = 0; move < count; ++move) {
    std::optional<std::vector<Rule>> made;
    if (lowerer.tuning.unrolling && !looped.contains(move)) {
      made = MoveLowerer(lowerer, move, style, false)
                 .run(std::max(least_size_for_a_move, style.most_size / count));
    }
    if (!made) {
      looped.insert(move);
      made = MoveLowerer(lowerer, move, style, false).run(std::nullopt);
    }
    rules.insert(rules.end(), made->begin(), made->end());
  }
  return rules;
}

std::vector<Rule> lower_legality(Lowerer& lowerer) {
  std::vector<Rule> rules;
  const MoveStyle style;
  for (size_t move = 0; move < lowerer.interpreter.spec().moves.size(); ++move) {
    std::optional<std::vector<Rule>> made;
    if (lowerer.tuning.unrolling) made = MoveLowerer(lowerer, move, style, true).run(least_size_for_a_move);
    if (!made) made = MoveLowerer(lowerer, move, style, true).run(std::nullopt);
    rules.insert(rules.end(), made->begin(), made->end());
  }
  return rules;
}

}  // namespace pagoda::native
