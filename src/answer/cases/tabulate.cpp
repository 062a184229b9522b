// Shares the work among the instances, from the smallest up.
#include <map>

#include "answer/cases/readings.hpp"
#include "model/inspect.hpp"
#include "search/scope/instances.hpp"
#include "search/whole_scope.hpp"

namespace pagoda::answer {
namespace {

constexpr size_t kValuesOfOneParameter = 16;
constexpr size_t kInstancesOfSeveral = 64;
constexpr size_t kStartsInAll = 300;
constexpr size_t kFirstStarts = 12;
constexpr uint64_t kFirstStates = 256;
constexpr Work kPresumedState =
    300;  // of the whole effort, for each state of a graph that cannot be finished
constexpr Work kWorthCompiling = 1e6;
constexpr size_t kPosedInstances = 6;
constexpr double kShortcutShare = 6;
constexpr size_t kSignsOfAFiniteGame = 3;  // instances that were searched to the end

// The largest parameter, and then their sum.
std::pair<Number, Number> size_of_instance(const model::InstancePtr& instance) {
  std::pair<Number, Number> size;
  for (const model::Value& value : instance->parameters)
    size = {std::max(size.first, size_of(value)), size.second + size_of(value)};
  return size;
}

bool is_no_smaller(const model::InstancePtr& a, const model::InstancePtr& b) {
  return std::ranges::equal(a->parameters, b->parameters,
                            [](const auto& x, const auto& y) { return size_of(x) >= size_of(y); });
}

class Tabulator {
 public:
  Tabulator(const evidence::Question& question, const Effort& effort)
      : windowed_(question), question_(question), claim_(question.claim), effort_(effort) {
    question_.spec = search::without_windows(question.spec);
    narrow_ = with_least_windows(question_.spec);
  }

  Cases run(const evidence::Trace& trace) && {
    attempt(effort_.work, [&] {
      const model::InstancePtr instance = model::instantiate(question_.spec, trace.parameters);
      if (!instance || (trace.steps.empty() && level_of(claim_) != Level::instance)) return;
      if (level_of(claim_) == Level::instance) return take(read(instance, {}, effort_.work / 2));
      const model::State& state =
          (level_of(claim_) == Level::state ? trace.steps.back() : trace.steps[0]).state;
      model::Interpreter rules(instance, effort_.deadline);
      take(is_read_from_a_play(claim_) ? read_plays(claim_, rules, state, &trace)
                                       : read(instance, {{state}}, effort_.work / 2));
    });
    if (!cases_.list.empty()) cases_.list.front().is_telling = true;
    return std::move(cases_);
  }

  Cases run() && {
    const search::Instances instances = small_instances();
    end_ = spent() + effort_.work;
    std::vector<model::InstancePtr> too_large;
    const size_t starts = std::max(kFirstStarts, kStartsInAll * effort_.breadth * effort_.breadth /
                                                     std::max<size_t>(instances.list.size(), 1));
    bool is_whole = instances.whole;
    for (size_t i = 0; i < instances.list.size(); ++i) {
      const model::InstancePtr& instance = instances.list[i];
      const auto is_below = [&](const model::InstancePtr& other) { return is_no_smaller(instance, other); };
      const Work left = end_ - spent();
      const size_t sharers = level_of(claim_) != Level::instance && has_free_start(*question_.spec) ? 5 : 2;
      const Work share = left / static_cast<Work>(std::min(sharers, instances.list.size() - i));
      Cases own;
      if (left > 0 && std::ranges::none_of(too_large, is_below)) {
        attempt(2 * share, [&] { own = read_instance(instance, starts, share); });
        // With a few instances in all, each case is part of the answer itself, and so is worth more work.
        if (own.list.empty() && !own.is_whole && instances.whole &&
            instances.list.size() <= kPosedInstances) {
          const Work before = spent();
          own = by_shortcut(instance, starts, kShortcutShare * effort_.work);
          end_ += spent() - before;
        }
        if (own.list.empty() && !own.is_whole && spent() > end_ - left + share / 2)
          too_large.push_back(instance);
      }
      is_whole = is_whole && own.is_whole;
      take(std::move(own));
    }
    if (instances.whole && !is_whole) {
      if (Cases summed = read_by_sums(claim_, instances.list, effort_); summed.is_whole) return summed;
    }
    cases_.is_whole = is_whole;
    return std::move(cases_);
  }

 private:
  void attempt(Work work, const std::function<void()>& step) const {
    discover::survives_within(work, effort_.deadline, step);
  }

  void take(Cases more) {
    std::ranges::move(more.list, std::back_inserter(cases_.list));
    if (!cases_.objection) cases_.objection = std::move(more.objection);
  }

  search::Instances small_instances() const {
    const size_t wanted =
        (question_.spec->parameters.size() > 1 ? kInstancesOfSeveral : kValuesOfOneParameter) *
        effort_.breadth *
        (level_of(claim_) == Level::instance || !has_free_start(*question_.spec) ? effort_.breadth : 1);
    search::Instances instances{.list = {}, .faulty = {}, .whole = false, .obstacle = {}};
    const auto is_array = [](const model::Parameter& one) { return one.domain->type.is_collection(); };
    const bool has_arrays = std::ranges::any_of(question_.spec->parameters, is_array);
    attempt(effort_.work, [&] {
      for (int64_t widening = 0; std::cmp_less(widening, 4 * wanted); widening += 1 + widening / 2) {
        // With no window, the arrays of one size would fill the list.
        instances = search::instances_of(has_arrays ? windowed_ : question_, widening);
        if (instances.whole || instances.too_many || instances.list.size() >= wanted) break;
      }
    });
    std::ranges::stable_sort(instances.list, {}, size_of_instance);
    // The smallest arrays are much alike, and have few cells.
    if (has_arrays) {
      const auto bare = [&](const model::InstancePtr& one) {
        return model::instantiate(question_.spec, one->parameters);
      };
      instances.list = mapped(discover::spread(instances.list, 2 * wanted + 1), bare);
    }
    if (instances.list.size() > 2 * wanted) {
      instances.list.resize(2 * wanted);
      instances.whole = false;
    }
    return instances;
  }

  StartList starts_of(const model::InstancePtr& instance, size_t wanted, Work work) const {
    return small_starts(model::instantiate(narrow_, instance->parameters), claim_.from, wanted, work / 4,
                        effort_.deadline);
  }

  Cases read_instance(const model::InstancePtr& instance, size_t wanted, Work work) {
    const Work end = spent() + work;
    StartList starts;
    if (level_of(claim_) != Level::instance) {
      starts = starts_of(instance, wanted, work);
      if (starts.states.empty()) return {{}, starts.is_whole};
    }
    if (is_read_from_a_play(claim_)) return read_by_plays(instance, starts, end);
    const bool may_compile = effort_.work >= kWorthCompiling && !effort_.search.interpret;
    if (may_compile && is_compiled_) return compiled(instance, wanted, work);
    Cases cases = read(instance, starts, end - spent());
    if (!cases.list.empty() || !may_compile) return cases;
    cases = compiled(instance, wanted, work);
    is_compiled_ = !cases.list.empty();
    return cases;
  }

  Cases by_shortcut(const model::InstancePtr& instance, size_t wanted, Work work) const {
    Cases cases;
    const Deadline limit = effort_.deadline.limited_to(work);
    attempt(work, [&] {
      if (level_of(claim_) != Level::start) {
        cases = read_route(claim_, instance, effort_.search, limit);
      } else if (is_read_by_pruning(claim_, effort_.search)) {
        cases = read_by_pruning(claim_, instance, starts_of(instance, wanted, work), effort_.search, limit);
      }
    });
    return cases;
  }

  Cases compiled(const model::InstancePtr& instance, size_t wanted, Work work) const {
    if (Cases cases = by_shortcut(instance, wanted, work); !cases.list.empty()) return cases;
    const Deadline limit = effort_.deadline.limited_to(work);
    return is_read_from_a_chart(*question_.spec, claim_)
               ? read_chart(claim_, instance, effort_.search, limit)
               : read_by_search(question_, instance, effort_.search, limit);
  }

  Cases read_by_plays(const model::InstancePtr& instance, const StartList& starts, Work end) const {
    model::Interpreter rules(instance, effort_.deadline);
    Cases cases{{}, starts.is_whole};
    for (const model::State& start : starts.states) {
      Cases own;
      const Work share = (end - spent()) / (starts.states.size() > 1 ? 4 : 1);
      if (share > 0) attempt(share, [&] { own = read_plays(claim_, rules, start, nullptr); });
      append(cases.list, own.list);
      cases.is_whole = cases.is_whole && own.is_whole;
      if (!cases.objection) cases.objection = own.objection;
    }
    return cases;
  }

  // Ever larger graphs, from ever more of the starts, until the values are certain or the work is spent.
  Cases read(const model::InstancePtr& instance, const StartList& starts, Work work) {
    const Deadline limit = effort_.deadline.limited_to(work);
    const auto table =
        std::make_shared<search::PositionTable>(instance, model::Reach{}, effort_.search.memory_bytes / 2);
    Cases best;
    std::map<model::State, model::Values> presumed;
    size_t count = kFirstStarts;
    for (uint64_t states = kFirstStates;; states *= 4, count *= 4) {
      std::optional<search::StateGraph> graph;
      attempt(limit.work_left(), [&] {
        graph.emplace(table, roots_in(*table, starts, count, states), product_for(*question_.spec, claim_),
                      search::GraphLimits{.states = states});
      });
      if (!graph || (graph->size() == 0 && !graph->complete())) return best;
      if (graph->size() == 0) return {{}, true};
      Cases cases = read_graph(claim_, *graph);
      const bool has_all_starts = count >= starts.states.size();
      const bool is_ended = graph->stop() == search::Stop::exhausted && has_all_starts;
      const bool is_certain = cases.is_whole && has_all_starts;
      finished_ += graph->complete() && has_all_starts ? 1 : 0;
      const bool may_presume =
          is_ended || (is_endless() && static_cast<Work>(states) * kPresumedState >= effort_.work);
      const size_t read_in_all = cases.list.size();
      const std::map<model::State, model::Values> earlier = std::exchange(presumed, {});
      std::erase_if(cases.list, [&](const Case& one) {
        if (!one.is_presumed) return false;
        presumed.emplace(one.state, one.values);
        const auto before = earlier.find(one.state);
        return !may_presume || (!is_ended && (before == earlier.end() || before->second != one.values));
      });
      const bool is_settled = may_presume && has_all_starts && read_in_all > 0 &&
                              cases.list.size() == read_in_all && level_of(claim_) != Level::state;
      has_presumed_ = has_presumed_ || (is_settled && !is_certain);
      cases.is_whole = (is_certain || (is_settled && read_in_all >= starts.states.size())) &&
                       (starts.is_whole || level_of(claim_) == Level::instance);
      if (cases.list.size() >= best.list.size() || cases.objection) best = std::move(cases);
      if (is_certain || is_settled || is_ended || best.objection || graph->stop() > search::Stop::budget)
        return best;
    }
  }

  search::Starts roots_in(search::PositionTable& table, const StartList& starts, size_t count,
                          uint64_t states) const {
    if (level_of(claim_) == Level::instance) return search::starts_within(table, claim_.from, states);
    search::Starts roots{.positions = {}, .whole = true};
    for (size_t i = 0; i < std::min(count, starts.states.size()); ++i)
      roots.positions.push_back(table.intern(starts.states[i]));
    return roots;
  }

  // The states of an instance may well never run out.
  bool is_endless() const {
    const auto is_unbounded = [](const model::Variable& one) {
      return !model::is_finite(*one.domain) || discover::is_endless(one);
    };
    return std::ranges::any_of(question_.spec->variables, is_unbounded) &&
           (has_presumed_ || finished_ < kSignsOfAFiniteGame);
  }

  const evidence::Question& windowed_;
  evidence::Question question_;  // with no windows
  const model::Claim& claim_;
  const Effort& effort_;
  Work end_ = 0;
  model::SpecPtr narrow_;
  Cases cases_;
  size_t finished_ = 0;
  bool has_presumed_ = false;
  bool is_compiled_ = false;  // an instance has needed generated code, so the larger ones will
};

}  // namespace

Number size_of(const model::Value& value) {
  if (!value.is_collection()) return abs(value.number());
  Number size = std::ssize(value.items());
  for (const model::Value& item : value.items()) size = size + size_of(item);
  return size;
}

Level level_of(const model::Claim& claim) {
  if (claim.form == Form::losing_iff || claim.form == Form::grundy) return Level::state;
  constexpr std::array of_instances = {Form::reachable, Form::exactly, Form::greatest,
                                       Form::least,     Form::plays,   Form::cheapest};
  return is_in(claim.form, of_instances) ? Level::instance : Level::start;
}

Terms asked_values(const model::Claim& claim) {
  if (claim.form != Form::finally) return {};
  return mapped(model::conjuncts(claim.subject), [](const Term& equation) { return equation.operand(0); });
}

Cases tabulate(const evidence::Question& question, const Effort& effort) {
  return Tabulator(question, effort).run();
}

Cases cases_of(const evidence::Trace& counterexample, const evidence::Question& question,
               const Effort& effort) {
  return Tabulator(question, effort).run(counterexample);
}

}  // namespace pagoda::answer
