#include "route/estimate/estimator.hpp"

#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr size_t sample_size = 24;
constexpr size_t least_group_with_a_hub = 4;

// A kind of bound that says less than this part of what the best says is not worth reading.
constexpr double useful_part = 0.6;

std::vector<const Table*> pointers_to(const std::vector<std::unique_ptr<Table>>& tables) {
  return mapped(tables, [](const auto& table) -> const Table* { return table.get(); });
}

}  // namespace

Estimator::Estimator(const Puzzle& puzzle, const Lowered& lowered, native::Budget& budget)
    : puzzle_(puzzle),
      tuning_(lowered.program.tuning),
      budget_(budget),
      first_states_(tuning_.force_growing_store ? 3 : 300),
      samples_(puzzle.wander(sample_size, 7)),
      audit_(puzzle, tuning_.force_full_check) {
  views_.emplace_back(puzzle, false);
  if (Pieces tokens(puzzle, true); tokens.has_tokens) views_.push_back(std::move(tokens));
  if (!tuning_.estimates) return;
  potential_ = find_potential(puzzle, lowered.program.cells, samples_);
  breaks_ = find_breaks(puzzle, lowered.program.cells, samples_);
  if (potential_) mean_of_potential_ = mean_of({.potential = &*potential_});
  if (breaks_) mean_of_breaks_ = mean_of({.breaks = &*breaks_});
  for (size_t view = 0; view < views_.size(); ++view) {
    Shelf shelf;
    grow_added(shelf, views_[view], first_states_);
    if (shelf.mean <= added_.mean) continue;
    view_ = view;
    added_ = std::move(shelf);
    added_.work_for_a_state = Shelf().work_for_a_state;
  }
}

// A dead end says nothing of how large the others' estimates are.
double Estimator::mean_of(const Bounds& bounds) const {
  const Estimate estimate(puzzle_, bounds, budget_);
  const Cost at_start = std::min(estimate.of(samples_[0].data()), farthest_in_a_table);
  double total = 0;
  for (const State& state : samples_) total += std::min(estimate.of(state.data()), 2 * at_start + 2);
  return total / sample_size;
}

double Estimator::states_for(const Shelf& shelf, Work work) const {
  const double best = std::max({added_.mean, whole_.mean, mean_of_potential_, mean_of_breaks_});
  const bool is_behind = shelf.mean < 0.8 * best;
  const double room =
      static_cast<double>(budget_.limit()) / Table::bytes_for_a_state / (is_behind ? 16 : 2.5);
  return std::min({work / shelf.work_for_a_state / (is_behind ? 16 : 1), room, shelf.ceiling});
}

// The largest groups that the states allow. Once they are of some size, the hub does more for each than
// another piece would.
std::vector<Pattern> Estimator::patterns_within(const Pieces& pieces, double states) const {
  const auto fit = [&](const std::vector<Pattern>& patterns) {
    double total = 0;
    for (const Pattern& pattern : patterns) total += states_of(pattern, puzzle_.variables);
    return total <= states;
  };
  std::vector<Pattern> best = pieces.grouped(1, puzzle_.variables);
  if (tuning_.force_growing_store) best = pieces.with_hubs(std::move(best));  // small puzzles too, under test
  bool has_hubs = false;
  for (double limit = 16; limit <= states; limit *= 2) {
    std::vector<Pattern> patterns = pieces.grouped(limit, puzzle_.variables);
    if (!has_hubs && fit(patterns)) best = patterns;
    if (!pieces.hub || patterns[0].size() < least_group_with_a_hub) continue;
    patterns = pieces.with_hubs(std::move(patterns));
    if (!fit(patterns)) continue;
    best = std::move(patterns);
    has_hubs = true;
  }
  return best;
}

void Estimator::grow_added(Shelf& shelf, const Pieces& pieces, double states) {
  if (states <= 2 * shelf.planned) return;
  const std::vector<Pattern> patterns = patterns_within(pieces, states);
  const auto size_of = [&](const Pattern& pattern) {
    return std::min(states_of(pattern, puzzle_.variables), std::max(states, first_states_));
  };
  double planned = 0;
  for (const Pattern& pattern : patterns) planned += size_of(pattern);
  if (planned <= 2 * shelf.planned) return;
  const Work before = spent();
  estimate_.reset();
  shelf.tables.clear();
  shelf.planned = planned;
  for (const Pattern& pattern : patterns) {
    const auto most = static_cast<size_t>(size_of(pattern)) + 1;
    if (auto table = Table::of({puzzle_, pattern}, &pieces.payers, most, budget_))
      shelf.tables.push_back(std::move(table));
  }
  shelf.work_for_a_state = std::clamp((spent() - before) / planned, 0.05, 0.3);
  shelf.mean = mean_of({.added = pointers_to(shelf.tables)});
}

// As many pieces as a key can hold, those that the goal settles first. The commonest tokens of a family are
// where no others are, and so need no room.
Pattern Estimator::widest_pattern(const Pieces& pieces, bool only_settled) const {
  Pattern wanted = pieces.all;
  std::map<size_t, Piece> commonest;
  for (const Piece& piece : wanted) {
    if (piece.count == nullptr) continue;
    Piece& most = commonest.try_emplace(piece.count->family, piece).first->second;
    if (piece.count->times > most.count->times) most = piece;
  }
  std::erase_if(wanted, [&](const Piece& piece) {
    return (only_settled && !piece.is_settled) ||
           (piece.count != nullptr && piece == commonest[piece.count->family]);
  });
  std::ranges::stable_sort(wanted, std::greater<>(), &Piece::is_settled);
  Pattern pattern;
  for (const Piece& piece : wanted) {
    pattern.push_back(piece);
    if (!Abstraction(puzzle_, pattern).has_keys()) pattern.pop_back();
  }
  return pattern;
}

void Estimator::grow_whole(double states) {
  const bool is_complete = !whole_.tables.empty() && whole_.tables[0]->beyond() == dead_end &&
                           whole_.planned >= states_of(views_.back().all, puzzle_.variables);
  if (is_complete || states < first_states_ || states <= 2 * whole_.planned) return;
  const Work before = spent();
  estimate_.reset();
  whole_.tables.clear();
  whole_.planned = states;
  for (const bool only_settled : {false, true}) {
    Pattern pattern = widest_pattern(views_[0], only_settled);
    if (pattern.size() < views_[0].all.size()) {
      Pattern other = widest_pattern(views_.back(), only_settled);
      if (views_.size() > 1 && !other.empty()) pattern = std::move(other);
    }
    const double most = std::min(states, states_of(pattern, puzzle_.variables) + 1);
    auto table = Table::of({puzzle_, pattern}, nullptr, static_cast<size_t>(most), budget_);
    if (!table) continue;
    whole_.work_for_a_state =
        std::clamp((spent() - before) / static_cast<double>(table->states() + 1), 0.05, 0.3);
    whole_.tables.push_back(std::move(table));
    break;
  }
  whole_.mean = whole_.tables.empty() ? 0 : mean_of({.whole = whole_.tables[0].get()});
}

// Other searches take from the same memory, so there may be less than the budget says.
void Estimator::as_memory_allows(Shelf& shelf, const std::function<void()>& grow) {
  while (true) {
    try {
      return grow();
    } catch (const native::OutOfMemory&) {
      if (shelf.planned <= first_states_) throw;
      shelf.ceiling = std::min(shelf.ceiling, std::exchange(shelf.planned, 0)) / 2;
      if (shelf.ceiling < first_states_) throw;
    }
  }
}

const Estimate& Estimator::grown(Work work) {
  if (tuning_.both_ends)
    as_memory_allows(whole_, [&] { grow_whole(std::max(states_for(whole_, work), first_states_)); });
  if (added_.mean > 0)
    as_memory_allows(added_, [&] { grow_added(added_, views_[view_], states_for(added_, work)); });
  if (estimate_) return *estimate_;
  const double least =
      useful_part * std::max({added_.mean, whole_.mean, mean_of_potential_, mean_of_breaks_});
  Bounds bounds;
  if (added_.mean >= least) bounds.added = pointers_to(added_.tables);
  if (whole_.mean >= least && !whole_.tables.empty()) bounds.whole = whole_.tables[0].get();
  // Added tables count what a potential does, and more.
  if (potential_ && mean_of_potential_ > added_.mean) bounds.potential = &*potential_;
  if (breaks_ && mean_of_breaks_ >= least) bounds.breaks = &*breaks_;
  audit_.check(estimate_.emplace(puzzle_, bounds, budget_));
  return *estimate_;
}

}  // namespace pagoda::route
