// The unknowns are the int parameters that no move reads, and the heaps that may start at any size. Each has
// a threshold and a period: past the one, taking off the other changes neither what is a start, nor what the
// claim says there, nor the Grundy value. So the starts below those bounds stand for all.
#include "sums/sizes.hpp"

#include "sums/formula.hpp"
#include "sums/rhythm.hpp"
#include "sums/scope.hpp"

namespace pagoda::sums {
namespace {

using model::Extent, model::Values;

constexpr int64_t kFewSizes = 100'001;
constexpr size_t kMostRuleSets = 1000;

// The instances that share their rules.
class SizeJudge {
 public:
  SizeJudge(const evidence::Question& question, std::vector<Extent> extents, const model::InstancePtr& sample,
            size_t memory_bytes, AllSizes& result)
      : question_(question),
        spec_(*question.spec),
        claim_(question.claim),
        extents_(std::move(extents)),
        sum_(sample, memory_bytes),
        interpreter_(sample),
        result_(result) {
    for (size_t i = 0; i < extents_.size(); ++i) {
      unknowns_.push_back({Unknown::Kind::parameter, i});
      if (!extents_[i].finite() || extents_[i].size() > 1) varying_.insert(unknowns_.back());
    }
    for (size_t summand = 0; summand < sum_.summands().size(); ++summand) {
      const Group& group = sum_.summands()[summand].group;
      for (size_t row = 0; is_heap(spec_, group) && row < count_of_heaps(*sample, group); ++row)
        heaps_.emplace_back(summand, heap_at(sample, group, row), sum_.budget());
    }
  }

  void run() {
    if (holds_heap_by_heap()) return;
    add_free_heaps();
    for (size_t i = 0; i < unknowns_.size(); ++i) cut_to_representatives(i);
    for_each_choice(extents_, [&](const Values& chosen) { return holds_at(chosen); });
    if (is_about_all_positions(claim_) && !result_.objection)
      throw Unsupported("the claim cannot be read heap by heap");
  }

 private:
  struct Kept {
    Kept(size_t own, Heap heap, native::Budget& budget) : summand(own), sequence(std::move(heap), budget) {}
    size_t summand;
    Sequence sequence;
  };

  Period period_of(Sequence& sequence) {
    const std::optional<Period> period = sequence.period(kLongestPeriodSearch);
    if (!period) throw Unsupported("the Grundy values are not seen to repeat");
    result_.periods.insert(*period);
    return *period;
  }

  // Whether the claim adds up the Grundy values of the heaps, whatever their sizes.
  bool holds_heap_by_heap() try {
    const std::optional<Formula> formula = Formula::of(claim_, sum_);
    const auto is_a_heap = [&](const Summand& summand) { return is_heap(spec_, summand.group); };
    if (can_fault(spec_, claim_.restriction) || can_fault(spec_, claim_.from)) return false;
    if (!formula || !std::ranges::all_of(sum_.summands(), is_a_heap)) return false;
    // The formula is read in one instance, so it must be the same in all.
    for (const size_t parameter :
         reads_of(spec_, claim_.exactly_when ? claim_.exactly_when : claim_.subject).parameters) {
      if (varying_.contains({Unknown::Kind::parameter, parameter})) return false;
    }
    return std::ranges::all_of(heaps_, [&](Kept& heap) { return fits(*formula, heap); });
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    return false;
  }

  bool fits(const Formula& formula, Kept& kept) {
    const Heap& heap = kept.sequence.heap();
    const model::Domain& declared = *spec_.variables[heap.variable].domain;
    const model::Domain& sizes = declared.element ? *declared.element : declared;
    const bool is_natural =
        sizes.low && sizes.low->op == model::Op::literal && sizes.low->value.number() >= 0;
    if (!is_natural && !starts_natural(heap)) return false;
    const Period period = period_of(kept.sequence);
    const Unknown cell{Unknown::Kind::cell, heap.position};

    Rhythm all(interpreter_, {}, cell);
    all.add_period(period.start, period.length);
    for (const model::ExprPtr& term : formula.terms_of(kept.summand)) {
      const bool is_fold = heap.is_item || heap.row;
      Rhythm rhythm(interpreter_, {cell},
                    heap.is_item ? Unknown{Unknown::Kind::local, term->binders[0].slot} : cell);
      if (heap.row) rhythm.bind(term->binders[0], *heap.row);
      for (const model::ExprPtr& part : is_fold ? term->operands : std::vector{term}) rhythm.add(part);
      all.add_period(rhythm.threshold(), rhythm.period());
    }
    const model::Number end = std::max(all.threshold(), model::Number(heap.least)) + all.period();
    if (end > kMostRepresentatives) return false;
    Showcase shown{interpreter_.blank_state(), heap.row};
    for (int64_t size = heap.least; size < end.small(); ++size) {
      shown.state.cells[heap.position] = heap.holding(size);
      if (formula.agrees(kept.summand, shown, kept.sequence.value(size), interpreter_)) continue;
      least_tried_ = size;
      return false;
    }
    return true;
  }

  // By a look: it starts as naturals, or as parameters that are.
  bool starts_natural(const Heap& heap) const {
    const model::ExprPtr& initial = spec_.variables[heap.variable].initial;
    if (!initial) return false;
    return std::ranges::all_of(sizes_in(initial), [&](const model::ExprPtr& size) {
      if (size->op == model::Op::literal) return !size->type.is_collection() && size->value.number() >= 0;
      return size->op == model::Op::parameter && least_of(extents_[size->index]) >= 0;
    });
  }

  static model::Number least_of(const Extent& values) {
    return values.is_range() ? *values.low() : values.at(0).number();
  }

  // The items of a bag that is written out. Anything else stands for itself.
  static std::vector<model::ExprPtr> sizes_in(const model::ExprPtr& initial) {
    if (initial->op == model::Op::collection) return initial->operands;
    if (initial->op != model::Op::join) return {initial};
    std::vector<model::ExprPtr> sizes;
    for (const model::ExprPtr& part : initial->operands) append(sizes, sizes_in(part));
    return sizes;
  }

  void add_free_heaps() {
    size_t free_cells = 0;
    for (size_t index = 0; index < spec_.variables.size(); ++index) {
      if (sum_.instance()->layout[index].sparse) not_by_sizes();
      free_cells += spec_.variables[index].initial ? 0 : sum_.instance()->layout[index].count;
    }
    for (const Kept& kept : heaps_) {
      const Heap& heap = kept.sequence.heap();
      const model::Variable& variable = spec_.variables[heap.variable];
      if (variable.initial || heap.is_item) continue;
      if (heap.row) interpreter_.bind(variable.indices[0], *heap.row);
      const auto is_it = [&](const model::Expr& expr) {
        return expr.op == model::Op::variable && expr.index == heap.variable && !heap.row;
      };
      extents_.push_back(narrowed(interpreter_.extent(*variable.domain), is_it, claim_.from, question_.spec));
      if (!extents_.back().finite() && !extents_.back().low()) not_by_sizes();
      unknowns_.push_back({Unknown::Kind::cell, heap.position});
      varying_.insert(unknowns_.back());
      --free_cells;
    }
    if (free_cells > 0) not_by_sizes();
  }

  void cut_to_representatives(size_t index) {
    if (extents_[index].finite() && (!extents_[index].is_range() || *extents_[index].high() < kFewSizes))
      return;
    Rhythm rhythm(interpreter_, varying_, unknowns_[index]);
    rhythm.add_period(std::max(*extents_[index].low(), least_tried_), 1);
    for (const auto& conditions : {spec_.assumptions, spec_.start_conditions}) {
      for (const model::ExprPtr& condition : conditions) rhythm.add(condition);
    }
    for (const model::ExprPtr& condition : {claim_.restriction, claim_.from, claim_.exactly_when})
      rhythm.add(condition);
    for (Kept& kept : heaps_) {
      const Heap& heap = kept.sequence.heap();
      const model::Variable& variable = spec_.variables[heap.variable];
      const model::Reads reads = reads_of(spec_, variable.initial);
      const bool is_unknown = unknowns_[index] == Unknown{Unknown::Kind::cell, heap.position};
      if (!is_unknown && !reads.state() && reads.parameters.empty()) continue;
      const Period period = period_of(kept.sequence);
      if (is_unknown) {
        rhythm.add_period(period.start, period.length);
        continue;
      }
      if (heap.row) rhythm.bind(variable.indices[0], *heap.row);
      for (const model::ExprPtr& size : sizes_in(variable.initial))
        rhythm.add_heap(size, period.start, period.length);
    }
    extents_[index] = extents_[index].intersect(Extent::range({}, rhythm.threshold() + rhythm.period() - 1));
  }

  Nimber value_of(const model::State& state) {
    Nimber total = 0;
    for (Kept& kept : heaps_) {
      const model::Value& held = state.cells[kept.sequence.heap().position];
      for (const model::Value& size : held.is_collection() ? held.items() : Values{held})
        total ^= kept.sequence.value(size.number());
    }
    for (Summand& summand : sum_.summands()) {
      if (is_heap(spec_, summand.group)) continue;
      for (const Piece& piece : summand.family->split(state, false))
        total ^= summand.solver.nimber(piece.key);
    }
    return total;
  }

  bool holds_at(const Values& chosen) {
    const Values parameters(chosen.begin(), chosen.begin() + std::ssize(spec_.parameters));
    if (parameters != tried_parameters_) {
      const model::InstancePtr instance = model::instantiate(question_.spec, parameters);
      tried_parameters_ = parameters;
      rules_ = instance ? std::make_unique<model::Interpreter>(instance) : nullptr;
    }
    if (!rules_ || !rules_->holds(claim_.restriction)) return true;
    model::State start = rules_->blank_state();
    for (size_t i = parameters.size(); i < chosen.size(); ++i) start.cells[unknowns_[i].index] = chosen[i];
    for (size_t index = 0; index < spec_.variables.size(); ++index) {
      const model::Variable& variable = spec_.variables[index];
      const model::VariableLayout& layout = rules_->instance().layout[index];
      for (size_t cell = layout.offset; variable.initial && cell < layout.offset + layout.count; ++cell) {
        const Values subscripts = layout.subscripts_of(cell);
        for (size_t i = 0; i < subscripts.size(); ++i) rules_->bind(variable.indices[i], subscripts[i]);
        start.cells[cell] = rules_->evaluate(*variable.initial, {&start});
      }
    }
    const model::Moment moment{.now = &start, .start = &start};
    if (!rules_->is_start(start) || !rules_->holds(claim_.from, moment)) return true;
    const Nimber value = value_of(start);
    if (const std::optional<std::string> reason = objection_to(claim_, *rules_, moment, value != 0, value))
      result_.objection = {{parameters, {{std::nullopt, start}}}, *reason};
    return !result_.objection;
  }

  const evidence::Question& question_;
  const model::Spec& spec_;
  const model::Claim& claim_;
  std::vector<Unknown> unknowns_;  // each parameter, and then the free heaps
  std::vector<Extent> extents_;    // of each
  std::set<Unknown> varying_;
  Sum sum_;
  model::Interpreter interpreter_;
  std::deque<Kept> heaps_;
  model::Number least_tried_ = 0;  // a size that the claim gets wrong, so the starts should go that far
  std::optional<Values> tried_parameters_;
  std::unique_ptr<model::Interpreter> rules_;
  AllSizes& result_;
};

}  // namespace

bool has_heaps(const model::Spec& spec) {
  return spec.impartial &&
         std::ranges::any_of(groups_of(spec), [&](const Group& group) { return is_heap(spec, group); });
}

AllSizes judge_all_sizes(const evidence::Question& question, size_t memory_bytes) {
  if (!suits(*question.spec, question.claim) || !has_heaps(*question.spec)) not_by_sizes();
  const std::vector<Extent> all = parameter_extents(question);
  const std::set<size_t> of_rules = parameters_of_rules(*question.spec);
  const std::vector<Extent> rule_sets = mapped(of_rules, [&](size_t parameter) { return all[parameter]; });
  if (!std::ranges::all_of(rule_sets, &Extent::finite)) not_by_sizes();
  AllSizes result;
  size_t tried = 0;
  bool has_instance = false;
  for_each_choice(rule_sets, [&](const Values& chosen) {
    if (++tried > kMostRuleSets) not_by_sizes();
    std::vector<Extent> extents = all;
    auto value = chosen.begin();
    for (const size_t parameter : of_rules) extents[parameter] = Extent::set({*value++});
    const model::InstancePtr sample = sample_of(question, extents);
    if (!sample && of_rules.size() == all.size()) return true;
    if (!sample) not_by_sizes();
    has_instance = true;
    result.parameters = sample->parameters;
    SizeJudge(question, std::move(extents), sample, memory_bytes, result).run();
    return !result.objection;
  });
  if (!has_instance) not_by_sizes();
  if (result.objection) result.parameters = result.objection->play.parameters;
  return result;
}

}  // namespace pagoda::sums
