#include "prune/boards/line_board.hpp"

#include <cstring>

#include "native/store/processor.hpp"
#include "prune/boards/bits.hpp"
#include "prune/ground/lines.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t most_line_images = 15;
constexpr int longest_line = 7;  // so that what it lacks has three bits
constexpr int whole_line = 1 << longest_line;

constexpr int rank_of_a_threat = 512;
constexpr int rank_of_danger = 8;

template <size_t Size>
class LineBoard final : public Board {
 public:
  LineBoard(const Spots& spots, Lines lines, bool uses_symmetry)
      : spots_(spots), lines_(std::move(lines)), is_free_(spots.is_free()) {
    for (const size_t player : {size_t{0}, size_t{1}}) describe(player);
    if (uses_symmetry) {
      for (const std::vector<size_t>& targets : spots.rearrangements()) add_symmetry(targets);
    }
    is_won_only_by_lines_ = spots.stuck() == 0 || (lines_.is_full_drawn && is_free_);
    shape_.key_bits = 2 * spots.size() + 1;
    shape_.position_words = sizeof(Position) / sizeof(Word);
    shape_.price = 0.035;
    shape_.learning = 1;
  }

  std::string_view name() const override { return "stones and lines as bits"; }

  Words position_of(const model::State& state) const override {
    Position position = empty_;
    for (const size_t player : {size_t{0}, size_t{1}}) {
      for (Word left = spots_.stones(state, player); left != 0; left &= left - 1)
        put(position, player, static_cast<size_t>(std::countr_zero(left)));
    }
    position.turn = state.turn;
    return words_of(position);
  }

  void write_key(const Word* position, Word* key) const override { key_of(read(position), key); }

  Score expand(size_t /*worker*/, const Word* position, Score wanted, MoveStack& stack) override {
    return native::at_full_speed<expand_quickly>(*this, position, wanted, stack);
  }

  Outlook outlook(const Words& words) override {
    const Position position = read(words.data());
    Outlook seen;
    const auto is_full = [&](Word line) { return (line & ~position.stones[1 - position.turn]) == 0; };
    if (std::ranges::any_of(lines_.of[1 - position.turn], is_full)) return {{}, -1};
    for (Word left = legal(position.turn, position.filled()); left != 0; left &= left - 1) {
      Position next = position;
      put(next, position.turn, static_cast<size_t>(std::countr_zero(left)));
      seen.next.push_back(words_of(next));
    }
    if (seen.next.empty()) seen.end = stuck(position.filled());
    return seen;
  }

 private:
  using Set = Bits<Size>;  // of one player's lines
  // How many stones each line lacks, in binary, or 0 if the other player has one on it.
  struct Lacking {
    Set ones;
    Set twos;
    Set fours;

    Set open() const { return ones | twos | fours; }
    Set just_one() const { return ones - twos - fours; }
  };
  struct Position {
    std::array<Word, 2> stones = {};
    std::array<Word, 2> threats = {};  // empty spots that would fill a line
    std::array<Lacking, 2> lacking = {};
    Word turn = 0;

    Word filled() const { return stones[0] | stones[1]; }
  };
  struct Side {
    std::vector<Set> through;  // each spot
    Spread<Size, 1> covered;   // the spots on some lines
    Word places = 0;           // where it may ever play
    Spread<1, 1> crowded;      // the places that some filled spots rule out
    Spread<1, 1> unsupported;  // and those that some empty spots do
  };

  static Position read(const Word* words) {
    Position position;
    std::memcpy(static_cast<void*>(&position), words, sizeof position);
    return position;
  }
  static Words words_of(const Position& position) {
    Words words(sizeof position / sizeof(Word));
    std::memcpy(words.data(), &position, sizeof position);
    return words;
  }

  void describe(size_t player) {
    Side& side = of_[player];
    const std::vector<Word>& lines = lines_.of[player];
    side.through.resize(spots_.size());
    side.covered = Spread<Size, 1>(mapped(lines, [](Word line) { return Bits<1>{{line}}; }));
    for (size_t line = 0; line < lines.size(); ++line) {
      const int length = std::popcount(lines[line]);
      if (length > longest_line) throw Unsupported("a line is too long");
      Lacking& lacking = empty_.lacking[player];
      if ((length & 1) != 0) lacking.ones.add(line);
      if ((length & 2) != 0) lacking.twos.add(line);
      if ((length & 4) != 0) lacking.fours.add(line);
      if (length == 1) empty_.threats[player] |= lines[line];
      for (Bits<1> left{{lines[line]}}; left;) side.through[left.take_first()].add(line);
    }
    std::vector<Bits<1>> crowded(spots_.size());
    std::vector<Bits<1>> unsupported(spots_.size());
    for (size_t spot = 0; spot < spots_.size(); ++spot) {
      const std::optional<Spots::Placing>& placing = spots_.placing(spot, player);
      if (!placing) continue;
      side.places |= Word{1} << spot;
      for (Bits<1> left{{placing->needs.empty}}; left;) crowded[left.take_first()].add(spot);
      for (Bits<1> left{{placing->needs.filled}}; left;) unsupported[left.take_first()].add(spot);
    }
    side.crowded = Spread<1, 1>(crowded);
    side.unsupported = Spread<1, 1>(unsupported);
  }

  void add_symmetry(const std::vector<size_t>& targets) {
    const Spread<1, 1> spread = permutation_of<1>(targets);
    const auto image = [&](Word spots) { return spread({{spots}}).words[0]; };
    for (const size_t player : {size_t{0}, size_t{1}}) {
      for (const Word line : lines_.of[player]) {
        if (!std::ranges::binary_search(lines_.of[player], image(line))) return;
      }
      for (size_t spot = 0; spot < spots_.size(); ++spot) {
        const auto& from = spots_.placing(spot, player);
        const auto& to = spots_.placing(targets[spot], player);
        if (from.has_value() != to.has_value() ||
            (from && to->needs != Spots::Pattern{image(from->needs.empty), image(from->needs.filled)}))
          return;
      }
    }
    if (symmetries_.size() < most_line_images) symmetries_.push_back(spread);
  }

  [[gnu::always_inline]] Word legal(size_t player, Word filled) const {
    const Side& side = of_[player];
    if (is_free_) return side.places & ~filled;
    return side.places & ~(side.crowded({{filled}}) | side.unsupported({{~filled}})).words[0];
  }

  Score stuck(Word filled) const {
    return lines_.is_full_drawn && filled == spots_.all() ? 0 : spots_.stuck();
  }

  [[gnu::always_inline]] void put(Position& position, size_t player, size_t spot) const {
    position.stones[player] |= Word{1} << spot;
    position.turn = 1 - player;
    Lacking& own = position.lacking[player];
    const Set grown = own.open() & of_[player].through[spot];
    own = {own.ones ^ grown, own.twos ^ (grown - own.ones), own.fours - (grown - own.ones - own.twos)};
    for (Set nearly = own.just_one() & grown; nearly;)
      position.threats[player] |= lines_.of[player][nearly.take_first()];
    Lacking& other = position.lacking[1 - player];
    const Set spoilt = of_[1 - player].through[spot];
    other = {other.ones - spoilt, other.twos - spoilt, other.fours - spoilt};
    position.threats = {position.threats[0] & ~position.filled(), position.threats[1] & ~position.filled()};
  }

  // The sum over the open lines of 2 to the minus what they lack, where `whole_line` stands for 1.
  [[gnu::always_inline]] static int danger(const Lacking& lines) {
    const auto weigh = [&](const Set& some) {
      const Set odd = some & lines.ones;
      const Set even = some - lines.ones;
      return 8 * (even - lines.twos).count() + 4 * (odd - lines.twos).count() +
             2 * (even & lines.twos).count() + (odd & lines.twos).count();
    };
    return 16 * weigh((lines.ones | lines.twos) - lines.fours) + weigh(lines.fours);
  }

  // A stone on no open line of its owner's only fills a spot, whoever's it is: a line through it stays closed
  // if it is taken for a stone of neither. So the key gives it to both.
  [[gnu::always_inline]] void key_of(const Position& position, Word* key) const {
    const auto idle = [&](size_t player) {
      return position.stones[player] & ~of_[player].covered(position.lacking[player].open()).words[0];
    };
    const Bits<1> first = {{position.stones[0] | idle(1)}};
    const Bits<1> second = {{position.stones[1] | idle(0)}};
    Pair least = joined(first.words[0], second.words[0], spots_.size());
    for (const Spread<1, 1>& image : symmetries_)
      least = std::min(least, joined(image(first).words[0], image(second).words[0], spots_.size()));
    write_pair(least, position.turn, shape_.key_words(), key);
  }

  // Erdos and Selfridge: where any empty spot may be taken, the player to move can keep the other from ever
  // filling a line if the other's danger is below 1. The other needs it below 1/2 to do the same.
  [[gnu::always_inline]] Bounds judge(const Position& next, Move& move) const {
    const size_t mover = 1 - next.turn;
    const int own = danger(next.lacking[mover]);
    const int other = danger(next.lacking[next.turn]);
    move.rank = rank_of_a_threat * std::popcount(next.threats[mover]) + rank_of_danger * (own - other);
    if (!is_won_only_by_lines_) return {-1, 1};
    return {other < (is_free_ ? whole_line / 2 : 1) ? 0 : -1, own < (is_free_ ? whole_line : 1) ? 0 : 1};
  }

  [[gnu::always_inline]] static Score expand_quickly(const LineBoard& board, const Word* words, Score wanted,
                                                     MoveStack& stack) {
    const Position position = read(words);
    return position.turn == 0 ? expand_for<0>(board, position, wanted, stack)
                              : expand_for<1>(board, position, wanted, stack);
  }

  // With the mover fixed, the compiler can keep a position in registers.
  template <size_t mover>
  [[gnu::always_inline]] static Score expand_for(const LineBoard& board, const Position& position,
                                                 Score wanted, MoveStack& stack) {
    ++stack.played;
    const Word moves = board.legal(mover, position.filled());
    if (moves == 0) return board.stuck(position.filled());
    if ((moves & position.threats[mover]) != 0) return 1;
    Score best = -1;
    for (Word left = moves; left != 0; left &= left - 1, ++stack.played) {
      const auto spot = static_cast<size_t>(std::countr_zero(left));
      const Word filled = position.filled() | Word{1} << spot;
      const Word replies = board.legal(1 - mover, filled);
      if ((replies & position.threats[1 - mover]) != 0) continue;
      Position next = position;
      board.put(next, mover, spot);
      Move move{0, static_cast<uint16_t>(2 * spot + mover)};
      const Bounds bounds =
          replies == 0 ? Bounds{-board.stuck(filled), -board.stuck(filled)} : board.judge(next, move);
      if (bounds.low >= wanted) return bounds.low;
      if (bounds.high < wanted) {
        best = std::max(best, bounds.high);
        continue;
      }
      const size_t key_words = board.shape_.key_words();
      Word* const key = stack.add(move, key_words, board.shape_.position_words);
      board.key_of(next, key);
      std::memcpy(key + key_words, &next, sizeof next);
    }
    return best;
  }

  const Spots& spots_;
  Lines lines_;
  bool is_free_;
  bool is_won_only_by_lines_ = false;
  std::array<Side, 2> of_;
  Position empty_;
  std::vector<Spread<1, 1>> symmetries_;
};

}  // namespace

std::unique_ptr<Board> line_board(const Spots& spots, bool uses_symmetry) {
  Lines lines(spots);
  const size_t most = std::max(lines.of[0].size(), lines.of[1].size());
  if (most <= 64) return std::make_unique<LineBoard<1>>(spots, std::move(lines), uses_symmetry);
  if (most <= 128) return std::make_unique<LineBoard<2>>(spots, std::move(lines), uses_symmetry);
  if (most <= 512) return std::make_unique<LineBoard<8>>(spots, std::move(lines), uses_symmetry);
  throw Unsupported("there are too many lines");
}

}  // namespace pagoda::prune
