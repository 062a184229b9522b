#include "report/html/game_graph.hpp"

#include "native/store/memory.hpp"
#include "report/sample.hpp"

namespace pagoda::report::html {
namespace {

constexpr size_t most_game_positions = 2000;
constexpr size_t most_game_plies = 10000;
constexpr size_t most_game_bytes = size_t{8} << 20;
constexpr size_t most_offered_moves = 600;
constexpr size_t most_replies_in_a_row = 100;
constexpr size_t enough_game_positions = 400;
constexpr size_t enough_rounds = 3;
constexpr size_t few_moves = 8;  // if they commute, they lead to 2^8 positions

size_t end_of(const GameGraph::Round& round, size_t from) {
  return round.plies.empty() ? from : round.plies.back().position;
}

}  // namespace

GameGraph::GameGraph(const model::InstancePtr& instance, const model::Claim* claim, const Deadline& deadline)
    : interpreter_(instance, deadline), opponent_(instance, claim, deadline) {}

void GameGraph::open(const std::vector<State>& starts) {
  for (const State& start : starts) {
    std::vector<Seat> seats{{}};
    try {
      if (interpreter_.spec().players)
        seats = mapped(opponent_.sides_at(start), [](size_t side) { return Seat{side}; });
    } catch (const std::runtime_error&) {
      return;
    }
    for (const Seat& seat : seats) {
      if (!add_opening(start, seat)) return;
    }
    is_whole_ &= !seats.empty() || !openings_.empty();
    if (seats.empty() || positions_.size() >= enough_game_positions) return;
  }
}

// False if the room ran out. The part that fits is then kept only for want of anything better.
bool GameGraph::add_opening(const State& start, const Seat& seat) {
  const size_t first = positions_.size();
  const size_t room = seat.has_few_moves ? 2 : 1;  // such a game comes on top of a full graph
  start_ = start;
  Opening opening;
  try {
    opening.start = position_of(start, opponent_.first_memory(), seat);
    opening.lead = answered({}, opening.start);
  } catch (const std::runtime_error&) {
    forget_from(first);
    return false;
  }
  bool fits = true;
  for (size_t next = first; fits && next < positions_.size(); ++next) {
    fits = positions_.size() < room * most_game_positions && plies_ < room * most_game_plies &&
           bytes_ < room * most_game_bytes && !interpreter_.deadline().expired();
    if (fits && is_readers_turn(positions_[next])) expand(next);
  }
  fits = fits && !interpreter_.deadline().expired();
  if (!fits && !seat.has_few_moves && reach() >= least_good_reach) {
    forget_from(first);
    return false;
  }
  is_whole_ &= fits;
  opening.reach = reach_of(opening);
  if (!positions_[end_of(opening.lead, opening.start)].rounds.empty())
    openings_.push_back(std::move(opening));
  return fits;
}

void GameGraph::forget_from(size_t position) {
  positions_.resize(position);
  std::erase_if(numbers_, [&](const auto& entry) { return entry.second >= position; });
}

size_t GameGraph::position_of(const State& state, const model::Memory& memory, const Seat& seat) {
  if (const auto known = numbers_.find({state, memory, seat}); known != numbers_.end()) return known->second;
  bytes_ += native::state_bytes(state);
  positions_.push_back({state, memory, seat, opponent_.outlook(state)});
  return numbers_[{state, memory, seat}] = positions_.size() - 1;
}

// The round, with the page's moves added. It began at `from`.
GameGraph::Round GameGraph::answered(Round round, size_t from) {
  const Seat seat = positions_[from].seat;
  const size_t readers_plies = round.plies.size();
  model::Memory memory = positions_[from].memory;
  for (size_t here = end_of(round, from); !is_readers_turn(positions_[here]); here = end_of(round, from)) {
    if (round.plies.size() == most_replies_in_a_row) return {round.plies, "The page holds no further reply."};
    const State state = positions_[here].state;
    const bool replies = readers_plies == 1 && round.plies.size() == 1;
    Opponent::Reply reply =
        opponent_.reply({&state, nullptr, &start_}, replies ? &round.plies[0].action : nullptr, memory);
    const std::optional<State> next = reply.action ? interpreter_.play(state, *reply.action) : std::nullopt;
    if (!next) return {round.plies, reply.excuse};
    round.plies.push_back({*reply.action, position_of(*next, memory, seat)});
  }
  return round;
}

void GameGraph::expand(size_t index) try {
  const Position here = positions_[index];
  std::vector<evidence::Step> moves;
  bool has_all_moves = false;
  if (here.seat.has_few_moves) {
    for (const model::Action& action : few_moves_) {
      if (auto next = interpreter_.play(here.state, action)) moves.push_back({action, std::move(*next)});
    }
  } else {
    has_all_moves = interpreter_.for_each_move(here.state, [&](const model::Action& action, State&& next) {
      moves.push_back({action, std::move(next)});
      return moves.size() < most_offered_moves;
    }) == model::Coverage::all;
  }
  std::vector<Round> rounds;
  for (const evidence::Step& move : moves) {
    rounds.push_back(answered({{{*move.action, position_of(move.state, here.memory, here.seat)}}}, index));
    plies_ += rounds.back().plies.size();
  }
  positions_[index].rounds = std::move(rounds);
  positions_[index].is_expanded = true;
  positions_[index].has_all_moves = has_all_moves;
} catch (const std::runtime_error&) {
  // The page says that it ends here.
}

size_t GameGraph::reach_of(const Opening& opening) const {
  std::vector<size_t> met{end_of(opening.lead, opening.start)};
  std::vector<bool> is_met(positions_.size());
  is_met[met[0]] = true;
  for (size_t i = 0; i < met.size(); ++i) {
    for (const Round& round : positions_[met[i]].rounds) {
      for (const Ply& ply : round.plies) {
        if (!is_met[ply.position]) met.push_back(ply.position);
        is_met[ply.position] = true;
      }
    }
  }
  return met.size();
}

size_t GameGraph::reach() const {
  return openings_.empty() ? 0 : std::ranges::max(openings_, {}, &Opening::reach).reach;
}

// How many rounds of the last game can be played in any way, up to enough of them.
size_t GameGraph::sure_rounds() const {
  std::set<size_t> level{end_of(openings_.back().lead, openings_.back().start)};
  for (size_t rounds = 0; rounds < enough_rounds; ++rounds) {
    for (const size_t index : std::exchange(level, {})) {
      if (is_readers_turn(positions_[index]) && !positions_[index].is_expanded) return rounds;
      for (const Round& round : positions_[index].rounds) level.insert(round.plies.back().position);
    }
  }
  return enough_rounds;
}

void GameGraph::deepen(const Deadline& deadline) {
  if (is_whole_ || openings_.empty() || sure_rounds() == enough_rounds) return;
  interpreter_.set_deadline(deadline);
  opponent_.set_deadline(deadline);
  const Position start = positions_[openings_.back().start];
  std::minstd_rand random;
  size_t here = end_of(openings_.back().lead, openings_.back().start);
  for (size_t made = 0; made < few_moves && is_readers_turn(positions_[here]); ++made) {
    try {
      const std::optional<evidence::Step> drawn = random_step(interpreter_, positions_[here].state, random);
      if (!drawn) break;
      add_once(few_moves_, *drawn->action);
      const size_t there = position_of(drawn->state, model::Memory(positions_[here].memory), start.seat);
      here = answered({{{*drawn->action, there}}}, here).plies.back().position;
    } catch (const std::runtime_error&) {
      break;
    }
  }
  if (few_moves_.size() > enough_rounds) add_opening(start.state, {start.seat.page_side, true});
}

}  // namespace pagoda::report::html
