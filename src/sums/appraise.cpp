#include "sums/appraise.hpp"

#include "model/describe.hpp"
#include "sums/sequence.hpp"

namespace pagoda::sums {
namespace {

constexpr int64_t kShownPeriodSearch = int64_t{1} << 13;
constexpr int64_t kShownWithoutPeriod = 100;
constexpr size_t kMostShownHeaps = 16;

evidence::GameValue value_of_nimber(Nimber nimber) {
  return {nimber == 0   ? "0"
          : nimber == 1 ? "*"
                        : "*" + std::to_string(nimber),
          nimber,
          {nimber != 0, nimber != 0}};
}

evidence::GameValue value_of_form(Forms& forms, Form form) {
  return {forms.text(form), {}, {forms.wins_moving_first(form, 0), forms.wins_moving_first(form, 1)}};
}

std::optional<evidence::GrundySequence> sequence_of(const Heap& heap, native::Budget& budget) try {
  Sequence sequence(heap, budget);
  evidence::GrundySequence shown{
      describe_cell(*heap.game->spec, heap.variable, heap.row ? model::Values{*heap.row} : model::Values{}),
      heap.least};
  int64_t end = kShownWithoutPeriod + 1;
  if (const std::optional<Period> period = sequence.period(kShownPeriodSearch)) {
    shown.period = period->length;
    shown.period_from = std::max(period->start, heap.least);
    end = shown.period_from + shown.period;
  }
  for (int64_t size = heap.least; size < end; ++size) shown.values.push_back(sequence.value(size));
  int64_t next = heap.least;
  const bool is_nim =
      std::ranges::all_of(shown.values, [&](uint64_t value) { return std::cmp_equal(value, next++); });
  // A nim heap is worth its size, which goes without saying.
  return shown.period == 0 && is_nim ? std::nullopt : std::optional(shown);
} catch (const OutOfTime&) {
  throw;
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace

evidence::SummedPosition appraise(Sum& sum, const model::State& state) {
  evidence::SummedPosition summed;
  for (Summand& summand : sum.summands()) {
    for (const Piece& piece : summand.family->split(state, true)) {
      if (piece.name.empty()) continue;
      summed.parts.push_back(
          {piece.name, sum.is_impartial()
                           ? value_of_nimber(summand.solver.nimber(piece.key))
                           : value_of_form(sum.forms(), summand.solver.form(piece.key, sum.forms()))});
    }
  }
  summed.total =
      sum.is_impartial() ? value_of_nimber(sum.nimber(state)) : value_of_form(sum.forms(), sum.form(state));
  summed.position.state = state;
  summed.position.outcome =
      summed.total.wins_moving_first[state.turn] ? model::Outcome::win : model::Outcome::loss;
  summed.position.grundy = summed.total.grundy;
  return summed;
}

void add_moves(Sum& sum, evidence::SummedPosition& summed) {
  using model::Outcome;
  std::vector<evidence::SolvedMove> moves;
  std::vector<model::Action> winning;
  Account account(sum.budget());
  const auto add = [&](const model::Action& action, model::State&& next) {
    account.charge(4 * native::state_bytes(next));
    const bool wins = summed.position.outcome == Outcome::win && !sum.mover_wins(next);
    if (wins) winning.push_back(action);
    moves.push_back({action,
                     {std::move(next), wins ? Outcome::loss : Outcome::win, {}, {}, {}},
                     wins ? Outcome::win : Outcome::loss});
    return true;
  };
  if (model::Interpreter(sum.instance()).for_each_move(summed.position.state, add) != model::Coverage::all)
    return;
  summed.moves = std::move(moves);
  summed.position.winning_moves = std::move(winning);
}

std::vector<evidence::GrundySequence> sequences_of(Sum& sum) {
  std::vector<evidence::GrundySequence> all;
  for (const Summand& summand : sum.summands()) {
    if (!sum.is_impartial() || !is_heap(*sum.instance()->spec, summand.group)) continue;
    const size_t heaps = std::min(count_of_heaps(*sum.instance(), summand.group), kMostShownHeaps);
    std::vector<evidence::GrundySequence> own;
    for (size_t row = 0; row < heaps; ++row) {
      if (auto sequence = sequence_of(heap_at(sum.instance(), summand.group, row), sum.budget()))
        own.push_back(*sequence);
    }
    const auto is_alike = [&](const evidence::GrundySequence& one) {
      return std::tie(one.first, one.values, one.period, one.period_from) ==
             std::tie(own[0].first, own[0].values, own[0].period, own[0].period_from);
    };
    if (own.size() > 1 && own.size() == count_of_heaps(*sum.instance(), summand.group) &&
        std::ranges::all_of(own, is_alike)) {
      own.resize(1);
      own[0].heap = sum.instance()->spec->variables[summand.group.variables[0]].name;
    }
    append(all, own);
  }
  return all;
}

}  // namespace pagoda::sums
