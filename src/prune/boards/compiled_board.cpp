#include "prune/boards/compiled_board.hpp"

#include <bit>
#include <numeric>

#include "native/code/kernel.hpp"
#include "native/engine/symmetries.hpp"
#include "prune/boards/tallies.hpp"
#include "support/tuning.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t replies_in_a_batch = 512;
constexpr size_t replies_for_a_move = 32;     // as to work
constexpr uint32_t most_moves_ranked = 4096;  // each has its replies listed, with no pause between
constexpr size_t most_score_bits = 28;
constexpr size_t bits_for_speed = 13;
constexpr int64_t most_payoff = int64_t{1} << 26;
constexpr int32_t rank_of_a_reply = 1024;
constexpr int32_t rank_of_an_item = 4096;
constexpr int32_t rank_of_a_point = 4096;
constexpr int32_t most_ranked = 1 << 14;  // replies, or points

class CompiledBoard final : public Board {
 public:
  CompiledBoard(std::unique_ptr<Rules> rules, const native::Guess& guess, Aim aim,
                const native::Options& options, native::Budget& budget, const Deadline& deadline)
      : rules_(std::move(rules)),
        program_(rules_->program),
        words_(rules_->packing.words()),
        guess_(guess),
        aim_(aim),
        budget_(budget),
        kernel_(program_, rules_->packing, std::nullopt, deadline),
        scratch_(std::max(options.threads, 1U)) {
    if (const std::optional<size_t> turn = program_.cells.turn()) turn_ = rules_->packing[*turn];
    if (options.tuning.symmetry && options.symmetry != native::Symmetry::off) {
      if (auto group = native::find_symmetries(program_, rules_->packing))
        symmetries_.emplace(std::move(*group), rules_->packing);
    }
    for (size_t cell = 0; cell < program_.cells.size(); ++cell) {
      const native::Field& field = rules_->packing[cell];
      if (program_.cells[cell].role == native::Cell::Role::size) sizes_.push_back(field);
      shape_.key_bits = std::max(shape_.key_bits, 64 * field.word + field.shift + field.width);
    }
    shape_.key_bits = std::max(shape_.key_bits, 64 * (words_ - 1) + 1);
    shape_.position_words = words_;
    if (aim.kind == Aim::Kind::speed) shape_.score_bits = bits_for_speed;
    if (aim.kind == Aim::Kind::payoff) {
      if (options.tuning.patterns) tallies_ = find_tallies(program_, guess, options);
      const native::Range payoffs =
          program_.circuit.range(program_.probe_terms[0].value).join(native::Range::of(0));
      shape_.score_bits =
          std::min<size_t>(std::bit_width(static_cast<uint64_t>(payoffs.magnitude())) + 3, most_score_bits);
      // A range that rests on guessed room bounds nothing.
      if ((program_.marks & (native::outgrown_mark | native::crowded_mark)) == 0 &&
          payoffs.magnitude() <= most_payoff)
        payoffs_ = {static_cast<Score>(payoffs.low), static_cast<Score>(payoffs.high)};
    }
    shape_.price = 2 * tuning::kCompiledState + program_.price();
    shape_.learning = 16;
    shape_.most_workers = native::threads_for(program_, options);
    budget.charge(heaps_bytes());
  }

  CompiledBoard(const CompiledBoard&) = delete;
  CompiledBoard& operator=(const CompiledBoard&) = delete;
  ~CompiledBoard() override { budget_.refund(heaps_bytes()); }

  std::string_view name() const override { return "generated code"; }

  Words position_of(const model::State& state) const override try {
    Words position(words_);
    rules_->packing.pack(state, position.data());
    return position;
  } catch (const Unsupported&) {
    // The table may have spared the search a position as large as this.
    const uint64_t marks =
        program_.marks &
        (native::outgrown_mark | (program_.cells.can_add_slots() ? uint64_t{native::crowded_mark} : 0));
    if (marks == 0) throw;
    throw Outgrown(native::with_more_room(guess_, program_.cells, marks));
  }

  void write_key(const Word* position, Word* key) const override {
    key[shape_.key_words() - 1] = 0;
    copy(position, key);
    for (const Tally& tally : tallies_)
      key[rules_->packing[tally.cell].word] &= ~rules_->packing[tally.cell].mask();
    if (symmetries_) symmetries_->canonicalise(key, 1);
  }

  Score banked(const Word* position) const override {
    int64_t total = 0;
    for (const Tally& tally : tallies_) total += tally.weight * rules_->packing[tally.cell].get(position);
    return tallies_.empty() ? 0 : aim_.score(total, mover(position));
  }

  // Each move's own replies are listed too. That tells which moves end the game, and which leave few replies.
  Score expand(size_t worker, const Word* position, Score wanted, MoveStack& stack) override {
    Scratch& scratch = scratch_for(worker);
    copy(position, scratch.now.data());
    const Word* const now = scratch.now.data();
    Word* const next = scratch.next.as<Word>();
    const size_t count = list_moves(scratch, now, next);
    ++stack.played;
    if (count == 0) return end_score(now) - banked(now);
    Score best = -infinite;
    for (size_t done = 0; done < count;) {
      const size_t batch = list_replies(scratch, next + done * words_, count - done);
      stack.played += batch + scratch.ends[batch - 1] / replies_for_a_move;
      for (size_t i = 0; i < batch; ++i) {
        Word* const after = next + (done + i) * words_;
        const uint32_t replies = scratch.ends[i] - (i == 0 ? 0 : scratch.ends[i - 1]);
        require_few(replies);
        Move move = move_between(now, after);
        const Bounds bounds =
            move.bounds(replies == 0 ? exactly(end_score(after) - banked(after)) : in_play(after));
        if (bounds.low >= wanted) return bounds.low;
        if (bounds.high < wanted) {
          best = std::max(best, bounds.high);
          continue;
        }
        move.rank = rank_of(move, now, after, replies);
        Word* const key = stack.add(move, shape_.key_words(), words_);
        write_key(after, key);
        copy(after, key + shape_.key_words());
      }
      done += batch;
    }
    return best;
  }

  Outlook outlook(const Words& position) override {
    Scratch& scratch = scratch_for(0);
    Word* next = scratch.next.as<Word>();
    Outlook seen;
    for (size_t left = list_moves(scratch, position.data(), next); left > 0; --left, next += words_) {
      move_between(position.data(), next);
      seen.next.emplace_back(next, next + words_);
    }
    if (seen.next.empty()) seen.end = end_score(position.data());
    return seen;
  }

 private:
  struct alignas(64) Scratch {
    Words now;
    native::Pages next;
    native::Pages replies;
    std::vector<uint32_t> ends;
    Words marks;
    Words report;
  };

  static Bounds exactly(Score score) { return {score, score}; }

  size_t heaps_bytes() const {
    return program_.circuit.has_heap() ? shape_.most_workers * native::heap_bytes : 0;
  }

  // Most states are too short to be worth a call.
  void copy(const Word* state, Word* to) const {
    to[0] = state[0];
    to[words_ - 1] = state[words_ - 1];
    if (words_ > 2) std::copy_n(state, words_, to);
  }

  Scratch& scratch_for(size_t worker) {
    Scratch& scratch = scratch_[worker];
    if (!scratch.report.empty()) return scratch;
    const size_t bytes = words_ * sizeof(Word);
    scratch = {Words(words_),
               {budget_, (program_.most_moves + 1) * bytes},
               {budget_, (replies_in_a_batch + program_.most_moves + 1) * bytes},
               std::vector<uint32_t>(replies_in_a_batch),
               Words(replies_in_a_batch),
               Words(kernel_.report_words)};
    return scratch;
  }

  static void require_few(uint32_t moves) {
    if (moves > most_moves_ranked) throw Unsupported("a position has too many moves");
  }

  void require_all_moves(uint64_t marks) const {
    if (marks == 0) return;
    if ((marks & (native::outgrown_mark | native::crowded_mark)) != 0)
      throw Outgrown(native::with_more_room(guess_, program_.cells, marks));
    throw Unsupported((marks & native::trouble_mark) != 0 ? "the rules fault, or need a larger integer"
                                                          : "there are moves outside the windows");
  }

  size_t list_moves(Scratch& scratch, const Word* now, Word* next) const {
    kernel_.expand(now, 1, next, 0, scratch.ends.data(), scratch.marks.data(), scratch.report.data());
    require_all_moves(scratch.report[0]);
    require_few(scratch.ends[0]);
    return scratch.ends[0];
  }

  size_t list_replies(Scratch& scratch, const Word* states, size_t count) const {
    count =
        kernel_.expand(states, std::min(count, replies_in_a_batch), scratch.replies.as<Word>(),
                       replies_in_a_batch, scratch.ends.data(), scratch.marks.data(), scratch.report.data());
    require_all_moves(scratch.report[0]);
    return count;
  }

  size_t mover(const Word* state) const { return static_cast<size_t>(turn_->get(state)); }

  // It also clears the bit by which a move of an impartial game says that it passes the turn.
  Move move_between(const Word* now, Word* after) const {
    Move move;
    if (program_.cells.turn_marks_passes()) {
      move.passes = turn_->get(after) != 0;
      turn_->set(after, 0);
    } else if (turn_) {
      move.passes = mover(now) != mover(after);
    }
    if (aim_.kind == Aim::Kind::speed && mover(now) == aim_.winner) move.gain = -1;
    if (!tallies_.empty()) move.gain = move.score(banked(after)) - banked(now);
    Word change = turn_ ? mover(now) : 0;
    for (size_t i = 0; i < words_; ++i)
      change = (std::rotl(change, 31) + (now[i] ^ after[i])) * 0x9e3779b97f4a7c15;
    move.name = static_cast<uint16_t>(((change ^ change >> 32) * 0xd6e8feb86659fd93 >> 32) % Move::names);
    return move;
  }

  Score end_score(const Word* state) const {
    const int64_t result = aim_.kind == Aim::Kind::payoff
                               ? kernel_.measure(state)
                               : score_of(static_cast<model::Outcome>(kernel_.outcome(state)));
    return aim_.score(result, turn_ ? mover(state) : 0);
  }

  // Of a position where play goes on.
  Bounds in_play(const Word* state) const {
    if (aim_.kind == Aim::Kind::outcome) return {-1, 1};
    if (aim_.kind == Aim::Kind::payoff)
      return Move{.passes = mover(state) == 1, .gain = -banked(state)}.bounds(payoffs_);
    return mover(state) == aim_.winner ? Bounds{-infinite, -1} : Bounds{0, infinite};
  }

  // A move is likely good if it adds to the payoff, keeps the turn, or leaves few replies or items. It is
  // then also quick to prove.
  int32_t rank_of(const Move& move, const Word* now, const Word* after, uint32_t replies) const {
    int32_t rank =
        move.passes ? -rank_of_a_reply * std::min<int32_t>(static_cast<int32_t>(replies), most_ranked) : 0;
    for (const native::Field& size : sizes_) rank -= rank_of_an_item * static_cast<int32_t>(size.get(after));
    if (!program_.probes.empty()) {
      const auto points =
          static_cast<int32_t>(std::clamp<int64_t>(kernel_.measure(after), -most_ranked, most_ranked));
      rank += rank_of_a_point * (mover(now) == 0 ? points : -points);
    }
    return rank;
  }

  std::unique_ptr<Rules> rules_;
  native::Program& program_;
  size_t words_;
  native::Guess guess_;
  Aim aim_;
  native::Budget& budget_;
  native::Kernel kernel_;
  std::optional<native::Field> turn_;
  std::optional<native::Symmetries> symmetries_;
  Bounds payoffs_;  // that play can come to
  std::vector<Tally> tallies_;
  std::vector<native::Field> sizes_;  // of the bags and sequences
  std::vector<Scratch> scratch_;
};

}  // namespace

Score Aim::score(int64_t result, size_t mover) const {
  if (std::abs(result) > most_payoff) throw Unsupported("the payoff faults, or is too large");
  if (kind != Kind::speed) return static_cast<Score>(kind == Kind::payoff && mover == 1 ? -result : result);
  return mover == winner ? (result > 0 ? 0 : -infinite) : (result < 0 ? 0 : infinite);
}

std::unique_ptr<Board> compiled_board(std::unique_ptr<Rules> rules, const native::Guess& guess, Aim aim,
                                      const native::Options& options, native::Budget& budget,
                                      const Deadline& deadline) {
  return std::make_unique<CompiledBoard>(std::move(rules), guess, aim, options, budget, deadline);
}

}  // namespace pagoda::prune
