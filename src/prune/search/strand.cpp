#include "prune/search/strand.hpp"

#include <utility>

namespace pagoda::prune {
namespace {

constexpr size_t most_plies = 2000;
constexpr size_t most_stack_words = size_t{1} << 19;
constexpr int32_t most_merit = 4096;

}  // namespace

// Each figure is drawn towards its limit, so old lessons fade.
void Experience::learn(uint16_t last, uint16_t move, int32_t bonus) {
  for (int16_t* merit : {&alone_[move], &replies_[pair(last, move)]})
    *merit = static_cast<int16_t>(*merit + bonus - *merit * std::abs(bonus) / most_merit);
}

Strand::Strand(Board& board, Move move, const Word* next, Score wanted, size_t ply, Experience experience)
    : board_(&board),
      key_words_(board.shape().key_words()),
      root_(move),
      wanted_(wanted),
      ply_(ply),
      experience_(std::move(experience)) {
  const size_t position_words = board.shape().position_words;
  std::copy_n(next, key_words_ + position_words, stack_.add(move, key_words_, position_words));
  root_.at = 0;
}

inline Bounds Strand::known(const Move& move, const Tables& tables) const {
  Bounds bounds;
  const Word* key = &stack_.words[move.at];
  if (tables.own != nullptr) tables.own->look_up(key, move.hash, bounds);
  tables.shared.look_up(key, move.hash, bounds);
  return bounds;
}

// Drops the moves that the tables settle, and puts the others in order.
inline void Strand::sift(Frame& frame, const Tables& tables) {
  Move* const first = stack_.moves.data() + frame.first;
  Move* const end = stack_.moves.data() + stack_.moves.size();
  for (Move* move = first; move != end; ++move) {
    move->hash = tables.shared.hash(&stack_.words[move->at]);
    tables.shared.prefetch(move->hash);
  }
  const int32_t learning = board_->shape().learning;
  Move* kept = first;
  for (Move* at = first; at != end; ++at) {
    Move move = *at;
    const Bounds bounds = move.bounds(known(move, tables));
    if (bounds.low >= frame.wanted) {
      frame.best = bounds.low;
      return;
    }
    if (bounds.high < frame.wanted) {
      frame.best = std::max(frame.best, bounds.high);
      continue;
    }
    move.rank += experience_.merit(frame.entry.name, move.name) * learning / 16;
    Move* place = kept++;
    for (; place != first && place[-1].rank < move.rank; --place) *place = place[-1];
    *place = move;
  }
  frame.end = frame.first + static_cast<uint32_t>(kept - first);
}

inline void Strand::enter(size_t worker, const Move& move, Score wanted, const Tables& tables) {
  if (ply_ + frames_.size() > most_plies || stack_.used > most_stack_words) throw TooDeep();
  const auto first = static_cast<uint32_t>(stack_.moves.size());
  Frame& frame = frames_.emplace_back(Frame{move, wanted, -infinite, first, first, first});
  frame.number = positions_++;
  frame.best = board_->expand(worker, &stack_.words[move.at + key_words_], wanted, stack_);
  frame.words = stack_.used;
  if (frame.best < wanted) sift(frame, tables);
}

inline void Strand::take(Frame& frame, const Move& move, Score next, uint64_t effort) {
  const Score score = move.score(next);
  frame.best = std::max(frame.best, score);
  if (score < frame.wanted) {
    ++frame.failed;
    return;
  }
  const auto weight = static_cast<int32_t>(std::bit_width(effort));
  const int32_t bonus = 4 * (weight + 1) * (weight + 1);
  experience_.learn(frame.entry.name, move.name, bonus);
  for (uint32_t i = frame.first; i + 1 < frame.next; ++i)
    experience_.learn(frame.entry.name, stack_.moves[i].name, -bonus);
}

inline void Strand::leave(const Tables& tables) {
  const Frame frame = frames_.back();
  frames_.pop_back();
  const Bounds bounds =
      frame.best >= frame.wanted ? Bounds{frame.best, infinite} : Bounds{-infinite, frame.best};
  const uint64_t effort = positions_ - frame.number;
  (tables.own != nullptr ? *tables.own : tables.shared)
      .store(&stack_.words[frame.entry.at], frame.entry.hash, bounds, effort);
  if (frames_.empty()) {
    result_ = frame.best;
    return;
  }
  Frame& parent = frames_.back();
  stack_.moves.resize(parent.end);
  stack_.used = parent.words;
  take(parent, frame.entry, frame.best, effort);
}

void Strand::run(size_t worker, const Tables& tables, uint64_t moves) {
  if (positions_ == 0) {
    const Bounds bounds = known(root_, tables);
    if (bounds.low >= wanted_ || bounds.high < wanted_) {
      result_ = bounds.low >= wanted_ ? bounds.low : bounds.high;
      return;
    }
    enter(worker, root_, wanted_, tables);
  }
  for (const uint64_t last = stack_.played + moves; !result_ && stack_.played < last;) {
    Frame& frame = frames_.back();
    if (frame.best >= frame.wanted || (frame.next == frame.end && frame.lent == 0)) {
      leave(tables);
      continue;
    }
    if (frame.next == frame.end) return;
    const Move move = stack_.moves[frame.next++];
    const Score wanted = move.wanted_next(frame.wanted);
    // The search of an earlier move may have come upon the same position.
    const Bounds bounds = frame.next == frame.first + 1 ? Bounds() : known(move, tables);
    if (bounds.low >= wanted || bounds.high < wanted) {
      take(frame, move, bounds.low >= wanted ? bounds.low : bounds.high, 0);
    } else {
      enter(worker, move, wanted, tables);
    }
  }
}

bool Strand::can_run() const {
  if (frames_.empty()) return !result_;
  const Frame& frame = frames_.back();
  return frame.best >= frame.wanted || frame.next != frame.end || frame.lent == 0;
}

Strand::Tally Strand::take_tally() {
  return {positions_ - std::exchange(told_positions_, positions_), std::exchange(stack_.played, 0)};
}

// Below a move that is tried first, the other side will likely fail with every move. Below a later one it
// will likely succeed, so it has to fail more often before that is doubted.
std::optional<size_t> Strand::spare_depth() const {
  for (size_t depth = 0; depth < frames_.size(); ++depth) {
    const Frame& frame = frames_[depth];
    const bool is_expected = depth > 0 && frames_[depth - 1].failed == 0;
    if (frame.best < frame.wanted && frame.next != frame.end && frame.failed >= (is_expected ? 1U : 3U))
      return depth;
  }
  return std::nullopt;
}

std::pair<Strand::Loan, Strand> Strand::lend(size_t depth) {
  Frame& frame = frames_[depth];
  const Move move = stack_.moves[frame.next++];
  ++frame.lent;
  return {Loan{depth, frame.number, move},
          Strand(*board_, move, &stack_.words[move.at], move.wanted_next(frame.wanted), ply_ + depth + 1,
                 experience_)};
}

bool Strand::awaits(const Loan& loan) const {
  return loan.depth < frames_.size() && frames_[loan.depth].number == loan.frame &&
         frames_[loan.depth].best < frames_[loan.depth].wanted;
}

void Strand::repay(const Loan& loan, Score score) {
  Frame& frame = frames_[loan.depth];
  --frame.lent;
  take(frame, loan.move, score, 0);
  if (frame.best >= frame.wanted) frames_.resize(loan.depth + 1);
}

}  // namespace pagoda::prune
