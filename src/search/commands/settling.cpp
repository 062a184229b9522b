#include "search/commands/settling.hpp"

#include <fmt/ranges.h>

#include "model/describe.hpp"
#include "search/positions.hpp"
#include "search/scope/unwindowed.hpp"
#include "search/scope/windows.hpp"
#include "search/shortcuts/routes.hpp"
#include "support/tuning.hpp"

namespace pagoda::search {
namespace {

using model::ExprPtr;
using model::Op;
using StartingCells = std::span<const std::pair<model::Values, model::Value>>;

constexpr uint64_t kStageGrowth = 8;
constexpr uint64_t kSomeStates = uint64_t{1} << 18;
constexpr uint64_t kLastBoundedStage = uint64_t{1} << 24;
constexpr Work kWideningWork = 3e6;
constexpr Work kInterpretingBeforeBypass = 300e3;
constexpr int64_t kLeastWidening = 8;
constexpr int kMostWidenings = 16;

ExprPtr starting_literal(const model::Type& type, const model::Value& value) {
  return std::make_shared<const model::Expr>(model::Expr{.type = type, .value = value});
}

// A binary search for the cell, one index after another. The cells are sorted, and agree before `axis`.
ExprPtr starting_value(const model::Variable& variable, StartingCells cells, size_t axis) {
  const auto share = [](model::Expr expr) { return std::make_shared<const model::Expr>(std::move(expr)); };
  if (axis == variable.indices.size()) return starting_literal(variable.domain->type, cells[0].second);
  const model::Binder& index = variable.indices[axis];
  const auto choose = [&](Op test, const model::Value& subscript, const ExprPtr& then,
                          const ExprPtr& otherwise) {
    const model::Type& type = index.domain->type;
    model::Expr condition;
    condition.op = test;
    condition.operands = {share({.op = Op::local, .type = type, .index = index.slot}),
                          starting_literal(type, subscript)};
    return share({Op::conditional, variable.domain->type, {share(condition), then, otherwise}});
  };
  const auto subscript = [&](const auto& cell) { return cell.first[axis]; };
  if (subscript(cells.front()) == subscript(cells.back())) {
    const ExprPtr within = starting_value(variable, cells, axis + 1);
    return variable.initial ? choose(Op::equal, subscript(cells[0]), within, variable.initial) : within;
  }
  const model::Value middle = subscript(cells[cells.size() / 2]);
  auto cut = std::ranges::lower_bound(cells, middle, {}, subscript);
  if (cut == cells.begin()) cut = std::ranges::upper_bound(cells, middle, {}, subscript);
  return choose(Op::less, subscript(*cut), starting_value(variable, {cells.begin(), cut}, axis),
                starting_value(variable, {cut, cells.end()}, axis));
}

evidence::Finding fault_at(InstanceSearch& search, const evidence::Trace& play) {
  evidence::Finding finding;
  finding.verdict = model::Verdict::refuted;
  finding.trace = search.with_faulty_move(play);
  const auto go_on = [](const auto&...) { return true; };
  try {
    if (play.steps.empty()) {
      search.interpreter().for_each_start(go_on);
    } else {
      search.interpreter().for_each_move(play.steps.back().state, go_on, search.table().reach());
      search.interpreter().stuck_outcome(play.steps.back().state);
    }
  } catch (const model::Fault& fault) {
    finding.reason = fault.what();
    return finding;
  }
  throw InternalError("the interpreter does not meet the fault that search found");
}

}  // namespace

void set_starting_cells(model::Variable& variable, const std::map<model::Values, model::Value>& cells) {
  const std::vector<std::pair<model::Values, model::Value>> sorted(cells.begin(), cells.end());
  if (sorted.empty()) return;
  model::Expr initial = *starting_value(variable, sorted, 0);
  initial.span = variable.span;
  variable.initial = std::make_shared<const model::Expr>(std::move(initial));
}

Settling::Settling(model::InstancePtr instance, std::optional<model::State> position, const Options& options,
                   Deadline deadline)
    : instance_(std::move(instance)),
      position_(std::move(position)),
      context_(options),
      deadline_(std::move(deadline)) {
  if (context_.options.symmetry == Symmetry::classes) context_.options.symmetry = Symmetry::automatic;
  history_.interpreted = tuning::kInterpreting - tuning::kInterpretingOnce;
  covered_.stop = Stop::time;
}

// Generated code finds its own starts, so it is given the game whose only start is the position.
model::InstancePtr Settling::instance_from_position() const {
  if (position_->turn != 0 && !instance_->spec->impartial)
    throw Unsupported("generated code begins with the first player");
  auto spec = std::make_shared<model::Spec>(*instance_->spec);
  spec->start_conditions.clear();
  for (size_t variable = 0; variable < spec->variables.size(); ++variable) {
    const model::VariableLayout& layout = instance_->layout[variable];
    if (layout.sparse) throw Unsupported("generated code cannot begin with an infinite array that is given");
    std::map<model::Values, model::Value> cells;
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell)
      cells[layout.subscripts_of(cell)] = position_->cells[cell];
    spec->variables[variable].initial = nullptr;
    set_starting_cells(spec->variables[variable], cells);
  }
  return model::instantiate(spec, instance_->parameters);
}

// False if its result is not kept. An extra search must go as far as its windows, or else tell more.
bool Settling::try_stage(const Stage& stage, const Deadline& deadline, bool is_extra) {
  try {
    InstanceSearch search(context_, instance_, nullptr, !position_, stage, history_, deadline);
    if (position_) search.start_at(*position_);
    const Attempt attempt = attempt_(search);
    const Stop stop = attempt.covered.stop;
    if (is_extra &&
        (attempt.covered.fault || attempt.told < told_ || (attempt.told == told_ && stop > Stop::depth)))
      return false;
    if (attempt.covered.fault) fault_ = fault_at(search, *attempt.covered.fault);
    if (stop > Stop::budget) stopped_ = stop;
    if (attempt.told < told_ && !fault_) return false;
    if (attempt.keep) attempt.keep();
    covered_ = attempt.covered;
    told_ = attempt.told;
    widening_ = search.table().reach().widening;
    return true;
  } catch (const OutOfTime&) {
    if (!is_extra || deadline_.expired()) stopped_ = stop_at(deadline_);
  } catch (const std::bad_alloc&) {
    if (!is_extra) stopped_ = Stop::memory;
  } catch (const Unsupported&) {
    if (!stage.compiled_only && !is_extra) throw;
  }
  return false;
}

bool Settling::is_enough(const Stage& stage, uint64_t most_boundless_states) const {
  if (fault_ || stopped_ || told_ == Told::everything || stage.states == kNoLimit) return true;
  if (covered_.stop != Stop::budget && !covered_.first_starts) return true;
  if (position_ && history_.boundless && told_ == Told::all_moves && stage.states >= kSomeStates) return true;
  if (position_ && told_ >= Told::answer && stage.states >= kManyStates) return true;
  return history_.boundless && stage.states >= most_boundless_states;
}

bool Settling::try_bypass(const Bypass& bypass) try {
  return is_bypassed_ = bypass(unwindowed(position_ ? instance_from_position() : instance_));
} catch (const Unsupported&) {
  if (deadline_.expired()) stopped_ = stop_at(deadline_);
  return stopped_.has_value();
}

void Settling::widen() {
  const model::Spec& spec = *instance_->spec;
  const Deadline limit = deadline_.limited_to(kWideningWork);
  for (int round = 0; round < kMostWidenings && can_widen(spec); ++round) {
    if (fault_ || stopped_ || told_ >= Told::all_moves || covered_.stop > Stop::depth) return;
    if (widening_ >= widest_widening(spec) / 4) return;
    if (!try_stage({.states = kSomeStates, .widening = 2 * widening_ + kLeastWidening}, limit, true)) return;
  }
}

evidence::Exploration Settling::exploration() {
  const bool is_answered = is_bypassed_ || (position_ && told_ >= Told::answer);
  const bool is_cut_short =
      covered_.stop > Stop::depth || covered_.first_starts || !covered_.obstacle.empty();
  const bool hit_limit = !fault_ && (stopped_ || (is_cut_short && !is_answered));
  std::vector<std::string> remarks{stopped_ ? stop_text(*stopped_) : covered_.shortfall()};
  if (is_cut_short && !stopped_ && !fault_) {
    if (history_.boundless && !position_)
      remarks = {"the states may never run out: give each infinite variable a `search` window"};
    if (is_answered) remarks = {"the search stopped once it had the answer"};
  }
  if (widening_ > 0 && !remarks[0].empty())
    remarks.push_back("the windows were widened by " + model::grouped(static_cast<uint64_t>(widening_)));
  remarks.push_back(interpreter_note(history_, covered_.states(), stopped_.has_value()));
  std::erase(remarks, "");
  return {instance_->parameters,
          covered_.states(),
          covered_.by_depth,
          covered_.complete(),
          hit_limit,
          fmt::format("{}", fmt::join(remarks, "; ")),
          fault_,
          context_.take_rates()};
}

evidence::Exploration Settling::run(
    const std::function<Attempt(InstanceSearch&)>& interpreted,
    const std::function<std::optional<Attempt>(InstanceSearch&, const native::Request&)>& compiled,
    uint64_t most_boundless_states, Bypass bypass) {
  attempt_ = [&](InstanceSearch& search) {
    std::optional<Attempt> attempt;
    search.run([&] { attempt = interpreted(search); },
               [&] {
                 native::Request request = search.compiled_request({});
                 if (position_) request.game.instance = instance_from_position();
                 return (attempt = compiled(search, request)).has_value();
               });
    return attempt.value();
  };
  Stage stage{kFirstStates};
  const Work begun = spent();
  for (try_stage(stage, deadline_, false); !is_enough(stage, most_boundless_states);
       try_stage(stage, deadline_, false)) {
    if (bypass && !position_ && stage.states == kFirstStates &&
        !is_vast(unwindowed(instance_), context_.options, deadline_))
      bypass = {};
    // The graph tells more, so it is given a fair try first.
    const bool is_slow = !history_.compiled && spent() - begun > kInterpretingBeforeBypass;
    if (bypass && (is_slow || stage.states >= (position_ ? kSomeStates : kManyStates))) {
      if ((!position_ || told_ < Told::answer) && try_bypass(bypass)) return exploration();
      bypass = {};
    }
    const bool goes_to_the_end = !bypass && !history_.boundless &&
                                 stage.states >= (position_ ? kLastBoundedStage : kSomeStates / kStageGrowth);
    stage.states = goes_to_the_end ? kNoLimit : stage.states * kStageGrowth;
    stage.compiled_only = history_.boundless && stage.states > kManyStates;
  }
  if (position_) widen();
  return exploration();
}

}  // namespace pagoda::search
