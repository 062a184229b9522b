#include "prune/boards/clash_board.hpp"

#include <cstring>

#include "native/engine/symmetries.hpp"
#include "native/store/processor.hpp"
#include "prune/boards/bits.hpp"

namespace pagoda::prune {
namespace {

constexpr size_t most_clash_images = 7;

// Whether playing `first` makes `second` illegal. Otherwise it must leave it as it was.
bool takes_away(const Operator& first, const Ground::Facts& before, const Operator& second,
                const Ground& ground) {
  bool may_allow = false;
  for (const auto& [cell, wanted] : second.guard) {
    const auto store = first.stores.find(cell);
    if (store == first.stores.end()) continue;
    if ((store->second & wanted) == 0) return true;
    may_allow = may_allow || (ground.values(before, cell) & ~wanted) != 0;
  }
  if (may_allow) throw Unsupported("a move may make another legal");
  return false;
}

template <size_t Size>
class ClashBoard final : public Board {
 public:
  ClashBoard(const Ground& ground, bool uses_symmetry)
      : ground_(ground), sides_(ground.program().cells.turn() ? 2 : 1) {
    const std::vector<model::StuckRule>& stuck = ground.program().interpreter.spec().stuck_rules;
    if (!stuck.empty()) stuck_ = score_of(stuck.front().outcome);
    for (size_t side = 0; side < sides_; ++side) find_clashes(side);
    for (size_t side = 0; side < sides_; ++side) find_cliques(side);
    for (size_t side = 0; side < sides_ && sides_ == 2; ++side) find_threats(side);
    if (uses_symmetry) {
      for (const native::CellMap& map : native::board_maps(ground.program().cells)) add_symmetry(map);
    }
    shape_.key_bits = 1 + (Size > 1 ? 64 * Size * sides_ : sides_ == 1 ? count(0) : count(0) + count(1));
    shape_.position_words = sizeof(Position) / sizeof(Word);
    shape_.price = is_race() ? 0.12 : 0.05;
    shape_.learning = is_race() ? 1 : 16;
  }

  std::string_view name() const override { return "moves as bits"; }

  Words position_of(const model::State& state) const override {
    Position position;
    position.turn = sides_ == 1 ? 0 : state.turn;
    for (size_t side = 0; side < sides_; ++side) {
      for (size_t i = 0; i < count(side); ++i) {
        if (ground_.holds(ground_.operators(side)[i].guard, state)) position.left[side].add(i);
      }
    }
    return words_of(position);
  }

  void write_key(const Word* position, Word* key) const override { key_of(read(position), key); }

  Score expand(size_t /*worker*/, const Word* position, Score wanted, MoveStack& stack) override {
    return native::at_full_speed<expand_quickly>(*this, read(position), wanted, stack);
  }

  Outlook outlook(const Words& words) override {
    const Position position = read(words.data());
    Outlook seen;
    for (Set left = position.left[position.turn]; left;)
      seen.next.push_back(words_of(after(position, left.take_first())));
    if (seen.next.empty()) seen.end = stuck_;
    return seen;
  }

 private:
  using Set = Bits<Size>;
  using Sets = std::array<Set, 2>;
  struct Position {
    Sets left = {};
    Word turn = 0;
  };
  struct Side {
    std::vector<Sets> taken;     // by each of its moves, from each side
    std::vector<Set> clashing;   // its own that either takes away
    std::vector<Set> cliques;    // each has the move, and later ones; at most one of them can be played
    Spread<Size, Size> threats;  // the other side's moves that some of these take away
    int most_lost = 0;           // to one move of the other side, of moves that do not clash
  };
  struct Symmetry {
    std::array<std::vector<size_t>, 2> twins;  // of each side's moves
    std::array<Spread<Size, Size>, 2> images;
    Sets operator()(const Sets& sets) const { return {images[0](sets[0]), images[1](sets[1])}; }
  };
  // How many more moves a side gets to make.
  struct Stock {
    int safe = 0;     // that do not clash, and that the other side cannot take away
    int exposed = 0;  // that clash with none of those nor one another
    int most = 0;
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

  size_t count(size_t side) const { return ground_.operators(side).size(); }
  // The side with more moves in stock wins.
  bool is_race() const { return sides_ == 2 && stuck_ < 0; }

  void find_clashes(size_t side) {
    for (const Operator& first : ground_.operators(side)) {
      const Ground::Facts before = ground_.possible(first.guard);
      Sets& taken = of_[side].taken.emplace_back();
      for (size_t other = 0; other < sides_; ++other) {
        spend(0.02 * static_cast<Work>(count(other)));
        for (size_t i = 0; i < count(other); ++i) {
          if (takes_away(first, before, ground_.operators(other)[i], ground_)) taken[other].add(i);
        }
      }
      if (!taken[side].has(of_[side].taken.size() - 1)) throw Unsupported("a move may be played twice");
    }
  }

  void find_cliques(size_t side) {
    Side& own = of_[side];
    std::vector<Set> mutual(count(side));
    own.clashing.resize(count(side));
    for (size_t a = 0; a < count(side); ++a) {
      for (size_t b = 0; b < count(side); ++b) {
        if (own.taken[a][side].has(b) || own.taken[b][side].has(a)) own.clashing[a].add(b);
        if (own.taken[a][side].has(b) && own.taken[b][side].has(a)) mutual[a].add(b);
      }
    }
    for (size_t a = 0; a < count(side); ++a) {
      Set& clique = own.cliques.emplace_back();
      for (size_t b = a; b < count(side); ++b) {
        if (!(clique - mutual[b])) clique.add(b);
      }
    }
  }

  void find_threats(size_t side) {
    const std::vector<Set> taken = mapped(of_[side].taken, [&](const Sets& sets) { return sets[1 - side]; });
    of_[side].threats = Spread<Size, Size>(taken);
    for (const Set& lost : taken)
      of_[1 - side].most_lost = std::max(of_[1 - side].most_lost, cover(1 - side, lost));
  }

  // The map only suggests how to rename the moves. It counts if they then take away just what they did.
  void add_symmetry(const native::CellMap& map) {
    std::array<std::vector<size_t>, 2> targets;
    bool moves_some = false;
    for (size_t side = 0; side < sides_; ++side) {
      std::map<Operator, size_t> numbers;
      for (const Operator& each : ground_.operators(side)) numbers.emplace(each, numbers.size());
      for (const Operator& each : ground_.operators(side)) {
        Operator image;
        for (const auto& [cell, values] : each.guard) image.guard[map[cell]] = values;
        for (const auto& [cell, value] : each.stores) image.stores[map[cell]] = value;
        const auto found = numbers.find(image);
        if (found == numbers.end()) return;
        moves_some = moves_some || found->second != targets[side].size();
        targets[side].push_back(found->second);
      }
    }
    if (!moves_some || symmetries_.size() == most_clash_images ||
        std::ranges::count(symmetries_, targets, &Symmetry::twins) > 0)
      return;
    const Symmetry symmetry{targets, {permutation_of<Size>(targets[0]), permutation_of<Size>(targets[1])}};
    for (size_t side = 0; side < sides_; ++side) {
      for (size_t i = 0; i < count(side); ++i) {
        if (of_[side].taken[targets[side][i]] != symmetry(of_[side].taken[i])) return;
      }
    }
    symmetries_.push_back(symmetry);
  }

  [[gnu::always_inline]] Position after(const Position& position, size_t move) const {
    const Sets& taken = of_[position.turn].taken[move];
    return {{position.left[0] - taken[0], position.left[1] - taken[1]}, sides_ - 1 - position.turn};
  }

  [[gnu::always_inline]] void write(const Sets& left, Word turn, Word* key) const {
    const size_t words = shape_.key_words();
    if constexpr (Size == 1)
      return write_pair(joined(left[0].words[0], left[1].words[0], count(0)), turn, words, key);
    key[words - 1] = turn;
    for (size_t side = 0; side < sides_; ++side)
      std::copy_n(left[side].words.data(), Size, key + side * Size);
  }

  void key_of(const Position& position, Word* key) const {
    Sets least = position.left;
    for (const Symmetry& symmetry : symmetries_) least = std::min(least, symmetry(position.left));
    write(least, position.turn, key);
  }

  [[gnu::always_inline]] int cover(size_t side, Set moves) const {
    int cliques = 0;
    for (; moves; ++cliques) moves = moves - of_[side].cliques[moves.first()];
    return cliques;
  }

  [[gnu::always_inline]] Stock stock(const Position& position, size_t side) const {
    Stock result{0, 0, cover(side, position.left[side])};
    const Set threatened = of_[1 - side].threats(position.left[1 - side]);
    Set left = position.left[side];
    for (; left - threatened; ++result.safe) left = left - of_[side].clashing[(left - threatened).first()];
    for (; left; ++result.exposed) left = left - of_[side].clashing[left.first()];
    return result;
  }

  // Another move that leaves the mover all that this one does, and the other side no more, is as good. Such a
  // move is one that this takes away. Of equal moves the first stays.
  [[gnu::always_inline]] bool is_dominated(const Position& position, size_t move,
                                           const Position& next) const {
    const size_t side = position.turn;
    for (Set rivals = position.left[side] - next.left[side]; rivals;) {
      const size_t rival = rivals.take_first();
      const Position other = after(position, rival);
      if (next.left[side] - other.left[side] || other.left[1 - side] - next.left[1 - side]) continue;
      if (rival < move || other.left != next.left) return true;
    }
    return false;
  }

  // A side plays its exposed moves first. Each move of the other side then costs it at most `most_lost`.
  [[gnu::always_inline]] Bounds judge_race(const Position& next, Move& move) const {
    const size_t mover = 1 - next.turn;
    const Stock own = stock(next, mover);
    const Stock other = stock(next, next.turn);
    if (own.safe + own.exposed / (of_[mover].most_lost + 1) >= other.most) return {1, 1};
    const int lost = of_[next.turn].most_lost;
    if (other.safe + (other.exposed + lost) / (lost + 1) > own.most) return {-1, -1};
    move.rank = 1024 * (own.most - other.most + own.safe - other.safe) +
                64 * (next.left[mover].count() - next.left[next.turn].count());
    return {-1, 1};
  }

  [[gnu::always_inline]] static Score expand_quickly(const ClashBoard& board, const Position& position,
                                                     Score wanted, MoveStack& stack) {
    ++stack.played;
    if (!position.left[position.turn]) return board.stuck_;
    std::array<Sets, most_clash_images> images;
    for (size_t i = 0; i < board.symmetries_.size(); ++i) images[i] = board.symmetries_[i](position.left);
    Score best = -infinite;
    for (Set left = position.left[position.turn]; left; ++stack.played) {
      const size_t played = left.take_first();
      const Position next = board.after(position, played);
      if (board.is_race() && board.is_dominated(position, played, next)) continue;
      Move move{-1024 * next.left[next.turn].count(), static_cast<uint16_t>(2 * played + position.turn)};
      const Bounds bounds = !next.left[next.turn] ? Bounds{-board.stuck_, -board.stuck_}
                            : board.is_race()     ? board.judge_race(next, move)
                                                  : Bounds{-1, 1};
      if (bounds.low >= wanted) return bounds.low;
      if (bounds.high < wanted) {
        best = std::max(best, bounds.high);
        continue;
      }
      Sets least = next.left;
      for (size_t i = 0; i < board.symmetries_.size(); ++i) {
        const size_t twin = board.symmetries_[i].twins[position.turn][played];
        least = std::min(least, board.after({images[i], position.turn}, twin).left);
      }
      const size_t key_words = board.shape_.key_words();
      Word* const key = stack.add(move, key_words, board.shape_.position_words);
      board.write(least, next.turn, key);
      std::memcpy(key + key_words, &next, sizeof next);
    }
    return best;
  }

  const Ground& ground_;
  size_t sides_;  // 1 in an impartial game
  Score stuck_ = -1;
  std::array<Side, 2> of_;
  std::vector<Symmetry> symmetries_;
};

}  // namespace

std::unique_ptr<Board> clash_board(const Ground& ground, bool uses_symmetry) {
  const model::Spec& spec = ground.program().interpreter.spec();
  if (!spec.end_rules.empty() || (!spec.stuck_rules.empty() && spec.stuck_rules.front().condition))
    throw Unsupported("the end depends on more than the moves");
  const size_t most = std::max(ground.operators(0).size(), ground.operators(1).size());
  if (most <= 64) return std::make_unique<ClashBoard<1>>(ground, uses_symmetry);
  if (most <= 128) return std::make_unique<ClashBoard<2>>(ground, uses_symmetry);
  if (most <= 256) return std::make_unique<ClashBoard<4>>(ground, uses_symmetry);
  throw Unsupported("there are too many moves");
}

}  // namespace pagoda::prune
