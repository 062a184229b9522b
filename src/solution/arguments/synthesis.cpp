// Fits formulas to the winning moves of small cases, where a proof only says that there is such a move.
#include "elaborate/build.hpp"
#include "report/sample.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

using model::Value, model::Values;

constexpr size_t most_instances_sampled = 6;
constexpr size_t most_states_walked = 400;
constexpr size_t start_interval = 29;
constexpr size_t samples_per_state = 6;
constexpr size_t samples_per_instance = 70;
constexpr size_t most_winning_moves = 200;
constexpr size_t most_basic_terms = 20;
constexpr size_t candidates_per_argument = 10;
constexpr size_t most_options = 8;
constexpr int64_t largest_table = 30;

struct Sample {
  model::Interpreter* interpreter;
  model::State state;
  model::State start;
  Values locals;
};

// One move, with its arguments as unknowns, and those that achieve the aim in each sample.
struct Probe {
  size_t move;
  Binders binders;
  std::vector<std::set<Values>> winning;
};

struct Candidate {
  size_t move = 0;
  Binders chosen;
  Exprs arguments;
  std::vector<bool> serves;  // by sample
};

class Synthesis {
 public:
  Synthesis(const Scene& scene, const Aim& aim) : scene_(scene), algebra_(scene.algebra()), aim_(aim) {}

  std::vector<Option> options() {
    gather_samples();
    if (samples_.empty()) return {};
    std::vector<Probe> probes;
    for (size_t move = 0; move < algebra_.spec().moves.size(); ++move) {
      if (may_make(algebra_.spec().moves[move], scene_.position())) probes.push_back(probe(move));
    }
    std::vector<Candidate> candidates;
    for (size_t attempt = 0; attempt < 3; ++attempt) {
      for (const Probe& each : probes)
        append(candidates, attempt == 0 ? named_moves(each) : partly_chosen(each, attempt == 2));
      if (std::vector<Option> found = cover(candidates); !found.empty()) return found;
    }
    return {};
  }

 private:
  std::optional<Value> value(const Sample& sample, const ExprPtr& expr) const {
    for (size_t i = 0; i < sample.locals.size(); ++i)
      sample.interpreter->bind(scene_.locals()[i], sample.locals[i]);
    try {
      return sample.interpreter->evaluate(*expr, {&sample.state, nullptr, &sample.start});
    } catch (const OutOfTime&) {
      throw;
    } catch (const std::runtime_error&) {
      return std::nullopt;  // it faults here, or cannot be told
    }
  }
  bool holds(const Sample& sample, const ExprPtr& condition) const {
    return value(sample, condition) == Value::boolean(true);
  }

  void each_binding(const Sample& sample, const Binders& binders, Values& values,
                    const std::function<void()>& visit) const {
    if (values.size() == binders.size()) return visit();
    const Binder& binder = binders[values.size()];
    const model::Extent extent =
        sample.interpreter->sample(*binder.domain, {&sample.state, nullptr, &sample.start}).extent;
    for (size_t i = 0; i < std::min(extent.size(), most_winning_moves); ++i) {
      values.push_back(extent.at(i));
      sample.interpreter->bind(binder, values.back());
      each_binding(sample, binders, values, visit);
      values.pop_back();
    }
  }

  void gather_samples() {
    const Desk& desk = scene_.desk();
    const std::vector<model::InstancePtr> instances = report::sample_instances(desk.results(), desk.claim());
    const size_t stride = instances.size() / most_instances_sampled + 1;
    for (size_t i = 0; i < instances.size(); i += stride) {
      interpreters_.push_back(std::make_unique<model::Interpreter>(
          model::instantiate(algebra_.shared_spec(), instances[i]->parameters), desk.deadline()));
      std::vector<Sample> found = fitting(walk(*interpreters_.back()));
      for (size_t k = 0; k < found.size(); k += found.size() / samples_per_instance + 1)
        samples_.push_back(found[k]);
      // The smallest cases are often the odd ones.
      for (size_t k = 1; found.size() > samples_per_instance && k < samples_per_instance / 3; ++k)
        samples_.push_back(found[k]);
    }
  }

  std::vector<Sample> walk(model::Interpreter& interpreter) const {
    std::vector<Sample> states;
    std::set<model::State> seen;
    const auto add = [&](const model::State& state, const model::State& start) {
      if (seen.insert(state).second) states.push_back({&interpreter, state, start, {}});
      return states.size() < 2 * most_states_walked;
    };
    // The first starts differ only in their last variables, so later ones are taken at intervals.
    size_t passed = 0;
    interpreter.for_each_start([&](const model::State& start) {
      if (++passed > most_states_walked / 3 && passed % start_interval != 0) return true;
      return add(start, start) && states.size() < most_states_walked;
    });
    for (size_t i = 0; i < states.size() && states.size() < 2 * most_states_walked && !scene_.is_start();
         ++i) {
      const Sample from = states[i];
      interpreter.for_each_move(from.state, [&](const model::Action&, model::State&& next) {
        return !interpreter.within_windows(next) || add(next, from.start);
      });
    }
    return states;
  }

  std::vector<Sample> fitting(const std::vector<Sample>& states) const {
    std::vector<Sample> found;
    for (const Sample& state : states) {
      if (scene_.first_mover() && state.state.turn != *scene_.first_mover() && !algebra_.spec().impartial)
        continue;
      const auto fits = [&](const Sample& sample, bool with_locals) {
        return std::ranges::none_of(scene_.facts(), [&](const Fact& fact) {
          const bool is_general = !fact.source.empty() && is_fold(fact.formula, Fold::forall);
          return !is_general && reads(fact.formula, scene_.locals()) == with_locals &&
                 value(sample, fact.formula) == Value::boolean(false);
        });
      };
      if (!fits(state, false) || found.size() > 4 * most_states_walked) continue;
      Values locals;
      std::vector<Sample> bound;
      each_binding(state, scene_.locals(), locals, [&] {
        const Sample sample{state.interpreter, state.state, state.start, locals};
        if (fits(sample, true)) bound.push_back(sample);
      });
      const size_t stride = bound.size() / samples_per_state + 1;
      for (size_t k = found.size() % stride; k < bound.size(); k += stride) found.push_back(bound[k]);
    }
    return found;
  }

  ExprPtr works(size_t move, const Exprs& arguments) const {
    const Effect effect = scene_.effect_of(move, arguments);
    return all_of({effect.legal, aim_.condition(effect.next)});
  }

  Probe probe(size_t move) const {
    Probe result{move, arguments_of(algebra_, scene_.position(), move), {}};
    for (Binder& binder : result.binders)
      binder.domain =
          elaborate::with_parts(binder.domain, true, [&](auto& part) { return scene_.before(part); });
    const ExprPtr good = works(move, mapped(result.binders, local));
    for (const Sample& sample : samples_) {
      std::set<Values>& winning = result.winning.emplace_back();
      Values arguments;
      value(sample, truth(true));
      each_binding(sample, result.binders, arguments, [&] {
        if (holds(sample, good)) winning.insert(arguments);
      });
    }
    return result;
  }

  // Simple formulas, the simplest first. They may read the `chosen` arguments.
  Exprs formulas_for(const Probe& each, size_t argument, const Binders& chosen) const {
    const Domain& domain = *each.binders[argument].domain;
    Exprs basic = algebra_.values_of(domain, largest_table).value_or(Exprs{number(1), number(0), number(2)});
    std::erase_if(basic, [&](const ExprPtr& term) { return reads(term, each.binders); });
    Exprs items;
    for (const Binder& binder : scene_.locals()) {
      if (domain.collection && binder.domain->collection && binder.domain->type == domain.type)
        items.push_back(local(binder));
    }
    if (!items.empty()) return items;
    if (domain.type != elaborate::int_type)
      return domain.type.kind == Type::Kind::real || domain.collection ? Exprs() : basic;
    const size_t listed = basic.size();
    const auto add = [&](const ExprPtr& expr) {
      for (const ExprPtr& part : parts_of(expr, [](auto& term) {
             return term->type == elaborate::int_type && term->op != Op::literal;
           })) {
        Binders open = each.binders;
        open.erase(open.begin(), open.begin() + static_cast<std::ptrdiff_t>(chosen.size()));
        const bool is_small = size_of(part) < 10 || !part->binders.empty();
        if (is_small && !reads(part, open) && basic.size() < listed + most_basic_terms) add_new(basic, part);
      }
    };
    for (const Binder& binder : scene_.locals()) add(local(binder));
    add(member(number(0), each.binders[argument].domain));
    add(aim_.condition(scene_.position()));
    add(works(each.move, mapped(each.binders, local)));
    for (size_t i = 0; i < algebra_.spec().variables.size(); ++i) {
      if (algebra_.spec().variables[i].indices.empty()) add(scene_.after(variable(algebra_.spec(), i)));
    }
    Exprs all = basic;
    const Exprs terms(basic.begin() + static_cast<std::ptrdiff_t>(listed), basic.end());
    const ExprPtr target = aim_.condition(scene_.position());
    const auto is_about_digits = [](const ExprPtr& part) {
      return part->op == Op::equal && contains(part, [](auto& each) {
               return each->op == Op::bitwise_xor || is_fold(each, Fold::xorsum);
             });
    };
    for (const ExprPtr& a : terms) {
      append(all, {a - number(1), a + number(1), apply(Op::floor_divide, {a, number(2)}),
                   apply(Op::power, {number(2), a})});
      for (const ExprPtr& b : terms) append(all, {a - b, a + b});
    }
    for (const ExprPtr& a : terms) {
      for (const ExprPtr& b : terms) append(all, {a - b + number(1), a - b - number(1)});
      for (const ExprPtr& equation : parts_of(target, is_about_digits)) {
        const ExprPtr mended =
            algebra_.simplified(apply(Op::bitwise_xor, {a, apply(Op::bitwise_xor, equation->operands)}));
        append(all, {mended, a - mended});
      }
    }
    return all;
  }

  std::vector<Candidate> named_moves(const Probe& each) const {
    struct Column {
      ExprPtr formula;
      std::vector<std::optional<Value>> values;
      size_t hits = 0;
    };
    std::vector<std::vector<Column>> tuples{{}};
    for (size_t k = 0; k < each.binders.size(); ++k) {
      std::vector<Column> columns;
      std::set<std::vector<std::optional<Value>>> seen;
      for (const ExprPtr& formula : formulas_for(each, k, {})) {
        Column column{formula,
                      mapped(samples_, [&](const Sample& sample) { return value(sample, formula); })};
        for (size_t i = 0; i < samples_.size(); ++i)
          column.hits += std::ranges::any_of(each.winning[i],
                                             [&](const Values& move) { return move[k] == column.values[i]; })
                             ? 1
                             : 0;
        if (column.hits > 0 && seen.insert(column.values).second) columns.push_back(std::move(column));
      }
      const auto merit = [](const Column& column) {
        return column.hits * (size_of(column.formula) == 1 ? 3 : 2);
      };
      std::ranges::stable_sort(columns, std::greater(), merit);
      columns.resize(std::min(columns.size(), each.binders.size() == 1   ? 4 * candidates_per_argument
                                              : each.binders.size() == 2 ? candidates_per_argument
                                                                         : 4));
      std::vector<std::vector<Column>> longer;
      for (const auto& tuple : tuples) {
        for (const Column& column : columns) longer.emplace_back(tuple).push_back(column);
      }
      tuples = std::move(longer);
    }
    return mapped(tuples, [&](const std::vector<Column>& tuple) {
      Candidate candidate{each.move, {}, mapped(tuple, &Column::formula), {}};
      for (size_t i = 0; i < samples_.size(); ++i)
        candidate.serves.push_back(each.winning[i].contains(
            mapped(tuple, [&](const Column& column) { return column.values[i].value_or(Value::bag({})); })));
      return candidate;
    });
  }

  // All arguments but the last are left to be chosen, or all of them.
  std::vector<Candidate> partly_chosen(const Probe& each, bool wholly) const {
    if (wholly)
      return {{each.move, each.binders, mapped(each.binders, local),
               mapped(each.winning, [](auto& moves) { return !moves.empty(); })}};
    if (each.binders.size() < 2) return {};
    const Binders chosen(each.binders.begin(), each.binders.end() - 1);
    std::vector<Candidate> candidates;
    for (const ExprPtr& formula : formulas_for(each, chosen.size(), chosen)) {
      Candidate& candidate = candidates.emplace_back(Candidate{each.move, chosen, mapped(chosen, local), {}});
      candidate.arguments.push_back(formula);
      for (size_t i = 0; i < samples_.size(); ++i) {
        candidate.serves.push_back(std::ranges::any_of(each.winning[i], [&](const Values& move) {
          samples_[i].interpreter->bind(each.binders, move);
          return value(samples_[i], formula) == move.back();
        }));
      }
    }
    return candidates;
  }

  // The simplest condition that tells, among the open samples, where the candidate serves.
  ExprPtr condition_for(const Candidate& candidate, const std::vector<size_t>& open) const {
    const ExprPtr exact = works(candidate.move, candidate.arguments);
    if (!candidate.chosen.empty()) return fold(Fold::exists, candidate.chosen, nullptr, exact);
    Exprs conditions =
        operands_of(Op::logical_and, scene_.effect_of(candidate.move, candidate.arguments).legal);
    std::erase_if(conditions, [&](const ExprPtr& part) { return scene_.seems(part); });
    conditions = {all_of(conditions)};
    const auto is_residue = [](auto& part) {
      return part->op == Op::modulo && value_of(part->operands[1]) &&
             *value_of(part->operands[1]) <= largest_table;
    };
    for (const ExprPtr& remainder : parts_of(aim_.condition(scene_.position()), is_residue)) {
      std::set<Value> residues;
      for (const size_t i : open) {
        if (candidate.serves[i]) residues.insert(value(samples_[i], remainder).value_or(0));
      }
      const Exprs members = mapped(residues, [](const Value& each) { return number(each.number()); });
      conditions.push_back(
          algebra_.simplified(member(remainder, elaborate::set_domain(elaborate::int_type, members, {}))));
    }
    for (const ExprPtr& condition : conditions) {
      if (std::ranges::all_of(open,
                              [&](size_t i) { return holds(samples_[i], condition) == candidate.serves[i]; }))
        return condition;
    }
    Exprs parts = operands_of(Op::logical_and, exact);
    std::erase_if(parts, [&](const ExprPtr& part) { return scene_.seems(part); });
    return all_of(parts);
  }

  std::vector<Option> cover(const std::vector<Candidate>& candidates) const {
    std::vector<size_t> open;
    for (size_t i = 0; i < samples_.size(); ++i) open.push_back(i);
    std::vector<Option> options;
    while (!open.empty() && !candidates.empty() && options.size() < most_options) {
      const auto gain = [&](const Candidate& each) {
        return std::ranges::count_if(open, [&](size_t i) { return each.serves[i]; });
      };
      const Candidate& best = *std::ranges::max_element(candidates, {}, gain);
      if (gain(best) == 0) return {};
      const bool is_last = static_cast<size_t>(gain(best)) == open.size();
      options.push_back(
          {is_last ? truth(true) : condition_for(best, open), best.move, best.chosen, best.arguments});
      std::erase_if(open, [&](size_t i) { return best.serves[i]; });
      if (open.empty() && is_sound(options)) return options;
    }
    return {};
  }

  // So that a fit to a few cases does not keep a better one from being tried.
  bool is_sound(const std::vector<Option>& options) const {
    const Option& last = options.back();
    if (!last.chosen.empty() ||
        std::ranges::any_of(last.arguments, [](auto& each) { return contains(each, Op::bitwise_xor); }))
      return true;
    Scene rest = scene_;
    for (size_t i = 0; i + 1 < options.size(); ++i) rest = rest.assuming(negation(options[i].when));
    return rest.check(works(last.move, last.arguments));
  }

  const Scene& scene_;
  Algebra& algebra_;
  const Aim& aim_;
  std::vector<std::unique_ptr<model::Interpreter>> interpreters_;
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Option> guess_options(const Scene& scene, const Aim& aim) {
  try {
    return Synthesis(scene, aim).options();
  } catch (const model::Fault&) {
    return {};  // a sample lies outside the claim's scope
  }
}

}  // namespace pagoda::solution
