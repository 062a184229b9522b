#include "prune/zones/zones.hpp"

#include <numeric>
#include <utility>

#include "prune/boards/cross_check.hpp"
#include "prune/zones/monotony.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t zones_in_a_bucket = 8;
constexpr size_t first_zone_buckets = 1024;
constexpr int checked_boards = 8;
constexpr int playouts = 64;  // for each empty spot
constexpr Work work_for_a_trial = 0.1;

// The zones have no spot in common. It leaves out those that are not needed for that, and joins the rest.
Word fewest_spots(std::vector<Word> zones) {
  std::ranges::sort(zones, {}, [](Word zone) { return std::pair(std::popcount(zone), zone); });
  for (size_t i = zones.size(); i-- > 0;) {
    Word common = ~Word{0};
    for (size_t k = 0; k < zones.size(); ++k) common &= k == i ? common : zones[k];
    if (common == 0) zones.erase(zones.begin() + static_cast<ptrdiff_t>(i));
  }
  return std::accumulate(zones.begin(), zones.end(), Word{0}, std::bit_or<>());
}

}  // namespace

Zones::Zones(Rules& rules, const Spots& spots, size_t claimant, native::Budget& budget,
             const Deadline& deadline)
    : rules_(rules), spots_(spots), claimant_(claimant), budget_(budget) {
  const native::Program& program = rules.program;
  const std::vector<model::EndRule>& ends = rules.spec().end_rules;
  if (!spots.is_free() || ends.size() > native::most_watched) throw Unsupported("the placing is not free");
  for (size_t i = 0; i < ends.size(); ++i) {
    if (!ends[i].winner || !grows_with_stones(program.probe_terms[i].value, *ends[i].winner, spots))
      throw Unsupported("more stones may hurt");
    win_marks_[*ends[i].winner] |= native::match_mark(i);
  }
  // Each player's rules tell only whether its own stone is in a cell, so any other value will do for none.
  const size_t words = rules.packing.words();
  all_second_.resize(words);
  rules.packing.pack(program.starts.listed.front(), all_second_.data());
  const Ground::Facts reached = spots.ground().possible({});
  const auto give = [&](Words& state, size_t spot, size_t player) {
    const Spots::Stone own = spots.placing(spot, player).value().stone;
    const Spots::Stone other = spots.placing(spot, 1 - player).value().stone;
    for (const auto& [cell, values] :
         {Spots::Stone{other.cell, spots.ground().values(reached, other.cell) & ~other.value}, own})
      rules.packing[cell].set(state.data(), program.cells[cell].outer.low + std::countr_zero(values));
  };
  for (size_t spot = 0; spot < spots.size(); ++spot) give(all_second_, spot, 1);
  for (size_t spot = 0; spot < spots.size(); ++spot) {
    full_ = all_second_;
    give(full_, spot, 0);
    for (size_t i = 0; i < words; ++i) changes_.push_back(full_[i] ^ all_second_[i]);
  }
  // Most games of another kind show it here, before they cost a compilation.
  std::vector<std::pair<Word, size_t>> samples;
  for (int board = 0; board < checked_boards; ++board) {
    const Word first = random_();
    samples.emplace_back(first, winner_by_interpreter(first));
  }
  kernel_.emplace(rules.program, rules.packing, std::nullopt, deadline);
  for (const auto& [first, winner] : samples) {
    if (winner_of_full(0, first) != winner)
      disagree(program.interpreter.instance(), rules.packing.unpack(full_.data()), "who has won");
  }
  table_ = {budget, first_zone_buckets * zones_in_a_bucket * sizeof(Entry)};
}

void Zones::fill(Word first) {
  const size_t words = full_.size();
  for (size_t i = 0; i < words; ++i) {
    Word word = all_second_[i];
    for (Word left = first & spots_.all(); left != 0; left &= left - 1)
      word ^= changes_[static_cast<size_t>(std::countr_zero(left)) * words + i];
    full_[i] = word;
  }
}

// Who comes out on top of a full board, given the marks of the rules that hold there; a draw counts against
// the claimant. As the rules grow with the stones, the loser's rules then hold nowhere on the way to that
// board.
size_t Zones::winner_by(uint64_t marks) const {
  const bool claimant_wins = (marks & win_marks_[claimant_]) != 0;
  const bool other_wins = (marks & win_marks_[1 - claimant_]) != 0;
  if ((marks & native::fault_marks) != 0 || (claimant_wins && other_wins) ||
      (!claimant_wins && !other_wins && spots_.stuck() != 0))
    throw Unsupported("a full board does not tell who has won");
  return claimant_wins ? claimant_ : 1 - claimant_;
}

// The other player has all the rest.
size_t Zones::winner_of_full(size_t player, Word own) {
  fill(player == 0 ? own : ~own);
  ++trials_;
  uint64_t marks = 0;
  kernel_->inspect(full_.data(), 1, &marks);
  return winner_by(marks);
}

size_t Zones::winner_by_interpreter(Word first) try {
  fill(first);
  const model::State state = rules_.packing.unpack(full_.data());
  const std::vector<model::EndRule>& ends = rules_.spec().end_rules;
  uint64_t marks = 0;
  for (size_t i = 0; i < ends.size(); ++i)
    marks |= rules_.program.interpreter.holds(ends[i].condition, {&state}) ? native::match_mark(i) : 0;
  return winner_by(marks);
} catch (const model::Fault&) {
  throw Unsupported("the rules fault");
}

// How much each spot helps its owner, when the empty ones are shared out by chance.
std::array<int, 64> Zones::merits(size_t mover, const Stones& stones, Word empty) {
  std::array<int, 64> merit = {};
  for (int left = playouts * std::popcount(empty); left > 0; left -= 2) {
    const Word taken = random_() & empty;
    const size_t winner = winner_of_full(mover, stones[mover] | taken);
    if (winner == winner_of_full(mover, stones[mover] | (empty ^ taken))) continue;
    for (Word good = winner == mover ? taken : empty ^ taken; good != 0; good &= good - 1)
      ++merit[static_cast<size_t>(std::countr_zero(good))];
  }
  return merit;
}

// Neither player has yet won with its stones alone, so some spot is empty.
Zones::Win Zones::try_moves(size_t mover, const Stones& stones) {
  const size_t other = 1 - mover;
  const Word empty = spots_.all() & ~(stones[0] | stones[1]);
  for (Word left = empty; left != 0; left &= left - 1) {
    if (winner_of_full(mover, stones[mover] | (left & -left)) == mover) return {mover, left & -left};
  }
  // The other player wins if the zones of its wins have no spot in common: one of them survives any move.
  std::vector<Word> zones;
  Word replies = empty;
  const auto must_meet = [&](Word needed) {
    if ((replies & ~needed) != 0) zones.push_back(needed);
    replies &= needed;
  };
  for (Word left = empty; left != 0 && replies != 0; left &= left - 1) {
    if (winner_of_full(other, stones[other] | (left & -left)) == other) must_meet(left & -left);
  }
  const auto sides = static_cast<uint32_t>(1 + other + 2 * other);
  for (const Entry& entry : bucket(other, other, stones[other])) {
    if (entry.sides == sides && entry.stones == stones[other] && (entry.zone & stones[mover]) == 0)
      must_meet(entry.zone);
  }
  const std::array<int, 64> merit =
      std::popcount(replies) > 1 ? merits(mover, stones, empty) : std::array<int, 64>{};
  while (replies != 0) {
    auto best = static_cast<size_t>(std::countr_zero(replies));
    for (Word left = replies; left != 0; left &= left - 1) {
      const auto spot = static_cast<size_t>(std::countr_zero(left));
      if (merit[spot] > merit[best]) best = spot;
    }
    Stones next = stones;
    next[mover] |= Word{1} << best;
    const Win win = solve(other, next);
    if (win.winner == mover) return {mover, win.zone | Word{1} << best};
    must_meet(win.zone);
  }
  return {other, fewest_spots(zones)};
}

// A win does not depend on the loser's stones outside its zone, so they are no part of the key.
Zones::Win Zones::solve(size_t mover, const Stones& stones) {
  const auto sides_of = [&](size_t winner) { return static_cast<uint32_t>(1 + winner + 2 * mover); };
  for (const size_t winner : {mover, 1 - mover}) {
    for (const Entry& entry : bucket(winner, mover, stones[winner])) {
      if (entry.sides == sides_of(winner) && entry.stones == stones[winner] &&
          (entry.zone & stones[1 - winner]) == 0)
        return {winner, entry.zone};
    }
  }
  spend(work_for_a_trial * static_cast<Work>(std::exchange(trials_, 0)));
  if (spent() > last_work_) throw TooMuchWork();
  const uint64_t first = positions_++;
  grow();
  const Win win = try_moves(mover, stones);
  remember({stones[win.winner], win.zone, sides_of(win.winner),
            static_cast<uint32_t>(std::bit_width(positions_ - first))});
  return win;
}

std::span<Zones::Entry> Zones::bucket(size_t winner, size_t mover, Word own) const {
  const Word hash = ((own * 0x9e3779b97f4a7c15 ^ own >> 29) + winner + 2 * mover) * 0xd6e8feb86659fd93 >> 32;
  const size_t buckets = table_.bytes() / sizeof(Entry) / zones_in_a_bucket;
  return {table_.as<Entry>() + (hash & (buckets - 1)) * zones_in_a_bucket, zones_in_a_bucket};
}

void Zones::remember(const Entry& entry) {
  *std::ranges::min_element(bucket((entry.sides - 1) % 2, (entry.sides - 1) / 2, entry.stones), {},
                            &Entry::effort) = entry;
}

void Zones::grow() {
  const size_t size = table_.bytes() / sizeof(Entry);
  if (!can_grow_ || positions_ < size / 4 || 4 * table_.bytes() > budget_.limit() / 4) return;
  try {
    const native::Pages old = std::exchange(table_, native::Pages(budget_, 4 * table_.bytes()));
    for (const Entry& entry : std::span(old.as<Entry>(), size)) {
      if (entry.sides != 0) remember(entry);
    }
  } catch (const native::OutOfMemory&) {
    can_grow_ = false;
  }
}

std::optional<bool> Zones::wins(const model::State& state, Work most) try {
  const Stones stones = {spots_.stones(state, 0), spots_.stones(state, 1)};
  for (const size_t player : {size_t{0}, size_t{1}}) {
    if (winner_of_full(player, stones[player]) == player) return player == claimant_;
  }
  last_work_ = spent() + most;
  return solve(state.turn, stones).winner == claimant_;
} catch (const TooMuchWork&) {
  return std::nullopt;
}

}  // namespace pagoda::prune
