#include "rules/plans.hpp"

#include <utility>

#include "model/describe.hpp"
#include "rules/loop_guess.hpp"
#include "rules/measure.hpp"
#include "rules/witness.hpp"
#include "support/errors.hpp"

// Hoare's rules for total correctness. A script is played on terms, case by case. Each state that it passes
// is reached by fault-free play, so the lemmas hold there.
namespace pagoda::rules {
namespace {

using model::PlanStep;

constexpr size_t max_paths = 64;
constexpr size_t max_script_depth = 100;
constexpr size_t max_plan_rounds_written_out = 32;

struct Path {
  Situation here;
  encode::Frame locals;  // its `start` is where the plan was called
  Term moves;            // since then

  encode::Frame frame() const { return locals.at(here.now); }
  Path assuming(const Term& formula) const { return {here.assuming(formula), locals, moves}; }
  Path with(const model::Binder& binder, const encode::Value& value) const {
    return {here, locals.with(binder, value), moves};
  }
};
using Paths = std::vector<Path>;

bool has_contract(const model::Plan& plan) { return !plan.gives.empty() || !plan.measure.empty(); }

class Walk {
 public:
  Walk(Context& context, Demands demands, bool numbers_moves)
      : context_(context),
        encoder_(context.encoder()),
        demands_(std::move(demands)),
        numbers_moves_(numbers_moves) {}

  Paths run(const model::Script& script, const Path& first) {
    if (++depth_ > max_script_depth) throw Unsupported("the plans are nested too deeply");
    Paths paths{first};
    for (const PlanStep& step : script)
      paths = from_each(paths, [&](const Path& path) { return take(step, path); });
    --depth_;
    return paths;
  }

  // In any reachable state, with any arguments. Its own calls may rely on it, since they lower the measure.
  void require_contract(const model::Plan& plan) {
    Path first{context_.anywhere().assuming(demands_.when), {}, logic::integer(0)};
    const encode::Values arguments = mapped(plan.arguments, [&](const model::Binder& argument) {
      const model::Type& type = argument.domain->type;
      const std::string name = argument.name + new_tag();
      return type.is_collection() ? encode::collections::unknown(name, type)
                                  : encode::Value(logic::variable(name, encode::sort_of(type)));
    });
    first.locals = called_at(first).with(plan.arguments, arguments);
    first = first.assuming(encoder_.contains(plan.arguments, arguments, called_at(first)).term());
    first = first.assuming(known(plan.needs, first.frame()));
    place_ = "in `" + plan.name + "`, ";
    proving_ = &plan;
    measure_at_call_ = read(plan.measure, first.frame());
    for (const Path& last : run(plan.body, first)) {
      for (const model::ExprPtr& promise : plan.gives)
        require_hint("gives", promise, "at the end", last,
                     first.locals.at(last.here.now).with(plan.moves, last.moves));
    }
  }

 private:
  template <class Extend>
  Paths from_each(const Paths& paths, const Extend& extend) {
    Paths longer;
    for (const Path& path : paths) {
      context_.deadline().enforce();
      append(longer, extend(path));
      if (longer.size() > max_paths)
        throw Unsupported("a plan falls into too many cases; give a part of it a contract");
    }
    return longer;
  }

  Paths take(const PlanStep& step, const Path& path) {
    switch (step.kind) {
      case PlanStep::Kind::move: return {play(step, path)};
      case PlanStep::Kind::plan: return call(step, path);
      case PlanStep::Kind::let: return {path.with(step.binder, evaluate(step.value, path))};
      case PlanStep::Kind::branch: return branch(step, path);
      case PlanStep::Kind::loop: return loop(step, path);
      case PlanStep::Kind::repeat: return {repeat(step, path)};
    }
    return {};
  }

  Path play(const PlanStep& step, Path path) {
    const encode::Values arguments = arguments_of(step, path);
    const std::string text = model::quote(step.span);
    if (numbers_moves_) {
      path.here = require_move(context_, path.here, step.callee, arguments, text);
    } else {
      const encode::Transition played = encoder_.play(path.here.now, step.callee, arguments);
      require("legal", "`" + text + "` is legal", path, can_be_played(context_, path.here, played));
      path.here = context_.after(path.here, played);
    }
    if (demands_.reads_stuck) require_stuck_defined(context_, path.here);
    path.moves = path.moves + logic::integer(1);
    return path;
  }

  Paths call(const PlanStep& step, const Path& path) {
    const model::Plan& plan = context_.spec().plans[step.callee];
    const std::string text = "`" + model::quote(step.span) + "`";
    const encode::Values arguments = arguments_of(step, path);
    const encode::Frame inside = called_at(path).with(plan.arguments, arguments);
    require("call", "the arguments of " + text + " are within their domains", path,
            encoder_.contains(plan.arguments, arguments, called_at(path)).holds());
    require_hint("needs", plan.needs, "before " + text, path, inside);
    if (!has_contract(plan)) {
      return mapped(run(plan.body, {path.here, inside, logic::integer(0)}), [&](const Path& last) {
        return Path{last.here, path.locals, path.moves + last.moves};
      });
    }
    if (&plan == proving_) {
      require("measure", text + " lowers the measure from a value >= 0", path,
              falls(measure_at_call_, read(plan.measure, inside)));
    }
    Path last = after_some_of(plan.body, path);
    const encode::Frame at_end = inside.at(last.here.now).with(plan.moves, last.moves - path.moves);
    for (const model::ExprPtr& promise : plan.gives) last = last.assuming(known(promise, at_end));
    return {last};
  }

  Paths branch(const PlanStep& step, const Path& path) {
    const Term test = evaluate(step.value, path).term();
    Paths paths;
    if (!test.is_false()) append(paths, run(step.body, path.assuming(test)));
    if (!test.is_true()) append(paths, run(step.otherwise, path.assuming(logic::logical_not(test))));
    return paths;
  }

  Paths loop(const PlanStep& step, const Path& path) {
    const model::Domain& domain = *step.binder.domain;
    require("bounds", "the bounds of a loop have values", path,
            encoder_.bounds_defined(domain, path.frame()));
    if (const auto rounds = step.keeping ? std::nullopt : listed_rounds(step, path)) {
      Paths paths{path};
      for (const encode::Value& value : *rounds)
        paths =
            from_each(paths, [&](const Path& one) { return run(step.body, one.with(step.binder, value)); });
      return paths;
    }
    if (domain.kind != model::Domain::Kind::range)
      throw Unsupported("proofs cover a plan's loops over a range or a few constants");
    const Term low = encoder_.encode(*domain.low, path.frame()).term();
    const Term end = encoder_.encode(*domain.high, path.frame()).term() + logic::integer(1);
    const Term is_in_order = logic::less_equal(low, end);
    Paths paths{count_rounds(step, path.assuming(is_in_order), low, end)};
    if (!is_in_order.is_true()) paths.push_back(path.assuming(logic::logical_not(is_in_order)));
    return paths;
  }

  // The values of a loop's name, if they are few and their order is known.
  std::optional<encode::Values> listed_rounds(const PlanStep& step, const Path& path) {
    const bool is_range = step.binder.domain->kind == model::Domain::Kind::range;
    encode::Values values;
    for (const encode::Binding& one :
         encoder_.bind({step.binder}, path.frame(), {.limit = max_plan_rounds_written_out}).cases) {
      if (!one.variables.empty() || !(is_range || one.values[0].is_constant())) return std::nullopt;
      values.push_back(one.values[0]);
    }
    return values;
  }

  // By induction on the round, from `low` to `end`: before it, `keeping` holds or the state is as guessed.
  Path count_rounds(const PlanStep& step, const Path& path, const Term& low, const Term& end) {
    const std::optional<LoopGuess> guess = guess_loop(context_, step, path.frame(), low);
    const auto before = [&](const Term& round) {
      const Path known = guess ? after_reaching(guess->before(round), path) : after_some_of(step.body, path);
      return keeping(step, known.with(step.binder, round));
    };
    const auto require_before = [&](const Term& round, const char* occasion, const Path& reached) {
      require_kept(step, occasion, reached.with(step.binder, round));
      if (!guess) return;
      require("guess", "each round of a loop with no `keeping` does just what it would do alone", reached,
              encoder_.same_variables(*reached.here.now, *guess->before(round)));
    };
    require_before(low, "before the first round", path);
    const Term round = logic::variable(step.binder.name + new_tag(), logic::Sort::integer);
    const Path first = before(round).assuming(logic::between(low, round, end - logic::integer(1)));
    Terms lengths;
    for (const Path& last : run(step.body, first)) {
      require_before(round + logic::integer(1), "after each round", last);
      lengths.push_back(last.moves - first.moves);
    }
    const Path last = before(end);
    if (!std::ranges::all_of(lengths, &Term::is_constant)) return last;
    const auto [fewest, most] = std::ranges::minmax(lengths, {}, &Term::value);
    const Term made = last.moves - path.moves;
    return last.assuming(fewest == most ? logic::equal(made, most * (end - low))
                                        : logic::between(fewest * (end - low), made, most * (end - low)));
  }

  Path repeat(const PlanStep& step, const Path& path) {
    require_kept(step, "before the first round", path);
    const Path between = keeping(step, after_some_of(step.body, path));
    const Term goes_on = evaluate(step.value, between).term();
    for (const Path& last : run(step.body, between.assuming(goes_on))) {
      require_kept(step, "after each round", last);
      require(
          "rounds",
          "each round of `while " + model::quote(step.value->span) + "` lowers the measure from a value >= 0",
          last, falls(read(step.measure, between.frame()), read(step.measure, last.frame())));
    }
    return between.assuming(logic::logical_not(goes_on));
  }

  Path keeping(const PlanStep& loop, const Path& path) {
    return path.assuming(known(loop.keeping, path.frame().with(loop.moves, path.moves)));
  }
  void require_kept(const PlanStep& loop, const char* occasion, const Path& path) {
    require_hint("keeping", loop.keeping, occasion, path, path.frame().with(loop.moves, path.moves));
  }

  Path after_some_of(const model::Script& script, const Path& path) {
    const std::set<size_t> moves = model::repertoire_of(context_.spec(), script).moves;
    return after_reaching(context_.state_after(path.here, moves, new_tag()), path);
  }
  Path after_reaching(const StatePtr& state, const Path& path) {
    const Term made = logic::variable("moves" + new_tag(), logic::Sort::integer);
    return {context_.later(path.here, state).assuming(logic::less_equal(logic::integer(0), made)),
            path.locals, path.moves + made};
  }

  static encode::Frame called_at(const Path& path) {
    encode::Frame frame(path.here.now);
    frame.start = path.here.now;
    return frame;
  }

  encode::Value evaluate(const model::ExprPtr& expr, const Path& path) {
    const Encoded encoded = encoder_.encode(*expr, path.frame());
    require("value", quoted(expr) + " has a value", path, encoded.defined);
    return encoded.value;
  }

  encode::Values arguments_of(const PlanStep& step, const Path& path) {
    return mapped(step.arguments, [&](const model::ExprPtr& argument) {
      const Encoded one = encoder_.encode(*argument, path.frame());
      require("argument", "the arguments of `" + model::quote(step.span) + "` have values", path,
              one.defined);
      return one.value;
    });
  }

  // Terms are total, so even a measure that faults is some function of the state and the arguments.
  Measure::Reading read(const std::vector<model::ExprPtr>& parts, const encode::Frame& frame) {
    return {mapped(parts, [&](const model::ExprPtr& part) { return encoder_.encode(*part, frame).term(); }),
            logic::boolean(true)};
  }

  Term known(const model::ExprPtr& hint, const encode::Frame& frame) {
    const Encoded encoded = encoder_.condition(hint, frame);
    return logic::logical_and({worth_assuming(encoded.defined), encoded.term()});
  }

  void require_hint(const std::string& name, const model::ExprPtr& hint, const std::string& occasion,
                    const Path& path, const encode::Frame& frame) {
    if (hint) require(name, quoted(hint) + " holds " + occasion, path, encoder_.encode(*hint, frame).holds());
  }

  void require(const std::string& name, const std::string& meaning, const Path& path,
               const Term& conclusion) {
    context_.require_unless_plain(proving_ == nullptr ? name : proving_->name + ": " + name, place_ + meaning,
                                  path.here, conclusion, numbers_moves_ ? Role::claim : Role::method);
  }

  std::string new_tag() { return "@plan" + std::to_string(++tags_); }

  Context& context_;
  encode::Encoder& encoder_;
  Demands demands_;
  bool numbers_moves_;  // the script is a plain list of moves
  std::string place_;
  const model::Plan* proving_ = nullptr;
  Measure::Reading measure_at_call_;
  size_t depth_ = 0;
  size_t tags_ = 0;
};

}  // namespace

std::vector<Arrival> require_script(Context& context, const model::Script& script, const Situation& at_start,
                                    const Demands& demands) {
  const auto is_move = [](const PlanStep& step) { return step.kind == PlanStep::Kind::move; };
  const bool is_plain = std::ranges::all_of(script, is_move);
  for (const size_t plan : model::repertoire_of(context.spec(), script).plans) {
    const model::Plan& called = context.spec().plans[plan];
    if (has_contract(called)) Walk(context, demands, false).require_contract(called);
  }
  const Paths paths =
      Walk(context, demands, is_plain).run(script, {at_start, at_start.frame(), logic::integer(0)});
  return mapped(paths, [](const Path& path) { return Arrival{path.here, path.moves}; });
}

void require_stuck_defined(Context& context, const Situation& situation) {
  context.require_unless_plain("other moves", "no other move faults there", situation,
                               context.encoder().no_move_faults(situation.now), Role::method);
}

}  // namespace pagoda::rules
