// A region's key holds its cells' values and all its moves, so it is a game by itself, wherever it lay. The
// cells are numbered by the shape of the region. That makes copies which are shifted, mirrored or bent share
// a key, and no numbering could make different games share one.
#include <fmt/ranges.h>

#include <bit>
#include <numeric>

#include "sums/boards.hpp"

namespace pagoda::sums {
namespace {

constexpr int kColouringRounds = 3;
constexpr Work kSplitClause = 0.025;
constexpr uint32_t kNone = UINT32_MAX;

uint64_t bit(size_t value) { return uint64_t{1} << value; }

uint32_t mixed(uint32_t number) {
  number *= 0x9E3779B1;
  return number ^ (number >> 15);
}

// Most lists here have two or three items.
template <class Item, class Rank>
void sort_few(std::span<Item> items, const Rank& rank) {
  if (items.size() > 3) {
    std::ranges::sort(items, {}, rank);
    return;
  }
  const auto order = [&](size_t i) {
    if (i + 1 < items.size() && rank(items[i + 1]) < rank(items[i])) std::swap(items[i], items[i + 1]);
  };
  order(0);
  if (items.size() < 3) return;
  order(1);
  order(0);
}

// A game on cells that are numbered from 0.
struct Board {
  struct Clause {
    uint32_t cell;
    uint32_t effect;
  };
  struct Move {
    uint32_t begin;
    uint32_t end;
    uint32_t player;
  };
  std::vector<uint8_t> values;
  std::vector<Move> moves;
  std::vector<Clause> clauses;

  std::span<const Clause> of(const Move& move) const {
    return {clauses.data() + move.begin, move.end - move.begin};
  }
};

class Regions : public Family {
 public:
  Regions(model::InstancePtr game, GroundRules rules) : game_(std::move(game)), rules_(std::move(rules)) {
    std::map<Effect, uint32_t> numbers;
    for (const GroundMove& move : rules_.moves) {
      if (move.faults) continue;
      const auto begin = static_cast<uint32_t>(whole_.clauses.size());
      for (const auto& [cell, effect] : move.effects) {
        const auto [entry, is_new] = numbers.emplace(effect, effects_.size());
        if (is_new) effects_.push_back(effect);
        whole_.clauses.push_back({static_cast<uint32_t>(cell), entry->second});
      }
      whole_.moves.push_back(
          {begin, static_cast<uint32_t>(whole_.clauses.size()), static_cast<uint32_t>(move.player)});
    }
    allowed_ = mapped(effects_, allowed_by);
    for (const Effect& effect : effects_) {
      const bool is_a_test = is_in(kForbidden, effect);
      for (size_t value = 0; value < effect.size(); ++value) {
        if (effect[value] != kForbidden && (is_a_test || std::cmp_not_equal(effect[value], value)))
          lively_ |= bit(value);
      }
    }
    effect_bits_ = static_cast<unsigned>(std::bit_width(std::max<size_t>(effects_.size(), 1) - 1));
    cells_.resize(rules_.cells.size());
    order_.resize(rules_.cells.size());
    live_.resize(whole_.moves.size());
    waiting_.resize(whole_.moves.size());
    clauses_.resize(whole_.clauses.size());
    incident_.resize(whole_.clauses.size());
    text_.resize(10 * (2 * cells_.size() + live_.size() + clauses_.size() + 1));
  }

  bool is_dense() const override { return false; }

  std::vector<Piece> split(const model::State& state, bool with_names) override {
    if (!std::exchange(is_checked_, true)) cross_check(rules_, game_, state);
    whole_.values = rules_.values_in(state);
    divide(whole_);
    for (const GroundMove& move : rules_.moves) {
      const auto may_pass = [&](const auto& one) {
        return (cells_[one.first].possible & allowed_by(one.second)) != 0;
      };
      if (move.faults && std::ranges::all_of(move.effects, may_pass))
        throw Unsupported("the rules may fault");
    }
    std::vector<Piece> pieces;
    for (size_t i = 0, begin = 0; i < keys_.size(); begin = ends_[i++])
      pieces.push_back({std::string(keys_[i]), with_names ? name_of(begin, ends_[i]) : ""});
    return pieces;
  }

  void for_each_option(Key part, size_t player, const OptionVisitor& visit) override {
    read(part);
    const std::vector<uint8_t> before = part_.values;
    // A region's moves are written from its edge inwards, and those in the middle break it up best.
    for (auto move = part_.moves.rbegin(); move != part_.moves.rend(); ++move) {
      const auto allows = [&](Board::Clause clause) {
        return (allowed_[clause.effect] & bit(before[clause.cell])) != 0;
      };
      if (move->player != player || !std::ranges::all_of(part_.of(*move), allows)) continue;
      for (const auto [cell, effect] : part_.of(*move))
        part_.values[cell] = static_cast<uint8_t>(effects_[effect][before[cell]]);
      divide(part_);
      for (const auto [cell, effect] : part_.of(*move)) part_.values[cell] = before[cell];
      if (!visit(keys_)) return;
    }
  }

 private:
  struct Cell {
    uint64_t possible;   // a bit for each value that it may ever have
    uint64_t forbidden;  // by some live move
    uint32_t degree;
    uint32_t first;  // of its moves in `incident_`
    uint32_t colour;
    uint32_t next_colour;
    uint32_t number;  // in its region
  };
  struct Live {
    Board::Move move;
    uint32_t colour;
    bool is_written;
  };

  static uint64_t allowed_by(const Effect& effect) {
    uint64_t allowed = 0;
    for (size_t value = 0; value < effect.size(); ++value)
      allowed |= effect[value] == kForbidden ? 0 : bit(value);
    return allowed;
  }

  std::string name_of(size_t begin, size_t end) {
    constexpr size_t kMostNamed = 4;
    std::sort(order_.data() + begin, order_.data() + end);
    const auto names = mapped(std::span(order_).subspan(begin, end - begin),
                              [&](size_t cell) { return rules_.name_of(*game_, cell); });
    if (names.size() <= kMostNamed) return fmt::format("{}", fmt::join(names, ", "));
    return fmt::format("{} cells from {} to {}", names.size(), names.front(), names.back());
  }

  void read(Key key) {
    part_.values.resize(take_number(key));
    part_.moves.clear();
    part_.clauses.clear();
    const Key values = key.substr(key.size() - part_.values.size());
    std::ranges::transform(values, part_.values.begin(),
                           [](char value) { return static_cast<uint8_t>(value); });
    key.remove_suffix(values.size());
    while (!key.empty()) {
      const auto head = static_cast<uint32_t>(take_number(key));
      const auto begin = static_cast<uint32_t>(part_.clauses.size());
      part_.moves.push_back({begin, begin + head / 2, head % 2});
      for (uint32_t i = 0; i < head / 2; ++i) {
        const uint64_t clause = take_number(key);
        part_.clauses.push_back({static_cast<uint32_t>(clause >> effect_bits_),
                                 static_cast<uint32_t>(clause & (bit(effect_bits_) - 1))});
      }
    }
  }

  // Lets each cell keep every value that it has ever had. A move that is not live even then is never legal.
  void find_live_moves(const Board& board) {
    for (size_t cell = 0; cell < board.values.size(); ++cell)
      cells_[cell] = {bit(board.values[cell]), 0, 0, 0, mixed(board.values[cell] + 1U), 0, kNone};
    for (bool has_grown = true; has_grown;) {
      spend(kSplitClause * static_cast<Work>(board.clauses.size() + board.values.size()));
      has_grown = false;
      live_count_ = 0;
      for (const Board::Move& move : board.moves) {
        const auto may_pass = [&](Board::Clause one) {
          return (cells_[one.cell].possible & allowed_[one.effect]) != 0;
        };
        if (!std::ranges::all_of(board.of(move), may_pass)) continue;
        live_[live_count_++] = {move, 0, false};
        for (const auto [cell, effect] : board.of(move)) {
          uint64_t& possible = cells_[cell].possible;
          const uint64_t old = possible;
          for (uint64_t rest = old & allowed_[effect]; rest != 0; rest &= rest - 1)
            possible |=
                bit(static_cast<size_t>(effects_[effect][static_cast<size_t>(std::countr_zero(rest))]));
          has_grown |= (possible & ~old & lively_) != 0;
          cells_[cell].forbidden |= ~allowed_[effect];
        }
      }
    }
  }

  // A cell that can forbid no live move is no part of the game any more.
  void drop_idle_cells(const Board& board) {
    uint32_t count = 0;
    for (Live& live : std::span(live_.data(), live_count_)) {
      const uint32_t begin = count;
      for (const Board::Clause clause : board.of(live.move)) {
        clauses_[count] = clause;
        Cell& cell = cells_[clause.cell];
        const uint32_t matters = (cell.possible & cell.forbidden) != 0 ? 1 : 0;
        count += matters;
        cell.degree += matters;
      }
      if (count == begin) throw Unsupported("play can go round in a part of the game");
      live.move = {begin, count, live.move.player};
    }
    count = 0;
    for (Cell& cell : std::span(cells_.data(), board.values.size())) cell.first = count += cell.degree;
    for (uint32_t move = 0; move < live_count_; ++move) {
      for (const Board::Clause clause : clauses_of(live_[move]))
        incident_[--cells_[clause.cell].first] = move;
    }
  }

  std::span<Board::Clause> clauses_of(const Live& live) {
    return {clauses_.data() + live.move.begin, live.move.end - live.move.begin};
  }
  uint32_t colour_of(Board::Clause clause) const { return mixed(cells_[clause.cell].colour + clause.effect); }
  uint32_t colour_of(const Live& live) {
    uint32_t colour = live.move.player;
    for (const Board::Clause clause : clauses_of(live)) colour += colour_of(clause);
    return colour;
  }

  // Cells whose surroundings differ come to differ in colour.
  void colour_cells(size_t count) {
    for (Cell& cell : std::span(cells_.data(), count)) cell.colour += cell.degree << 8;
    for (int round = 0; round < kColouringRounds; ++round) {
      for (const Live& live : std::span(live_.data(), live_count_)) {
        const uint32_t colour = colour_of(live);
        for (const auto [cell, effect] : clauses_of(live)) cells_[cell].next_colour += mixed(colour + effect);
      }
      for (Cell& cell : std::span(cells_.data(), count)) cell.colour += std::exchange(cell.next_colour, 0);
    }
  }

  // Breadth first from that cell. The key is the number of cells, the moves, and a byte for each value.
  char* write_region(const Board& board, uint32_t root, char* out) {
    const size_t begin = ends_.empty() ? 0 : ends_.back();
    size_t end = begin;
    const auto number = [&](uint32_t cell) {
      cells_[cell].number = static_cast<uint32_t>(end - begin);
      cells_[cell].colour = cells_[cell].number << 16;
      order_[end++] = cell;
    };
    number(root);
    char* const moves = out += 10;
    for (size_t next = begin; next < end; ++next) {
      const Cell& cell = cells_[order_[next]];
      size_t count = 0;
      for (const uint32_t move : std::span(incident_.data() + cell.first, cell.degree)) {
        if (std::exchange(live_[move].is_written, true)) continue;
        waiting_[count++] = uint64_t{colour_of(live_[move])} << 32 | move;
      }
      sort_few(std::span(waiting_.data(), count), std::identity());
      for (const uint64_t entry : std::span(waiting_.data(), count)) {
        const Live& live = live_[entry & UINT32_MAX];
        const std::span<Board::Clause> clauses = clauses_of(live);
        sort_few(clauses,
                 [&](Board::Clause one) { return uint64_t{cells_[one.cell].number} << 32 | colour_of(one); });
        out = put_number(out, 2 * clauses.size() + live.move.player);
        for (const auto [touched, effect] : clauses) {
          if (cells_[touched].number == kNone) number(touched);
          out = put_number(out, uint64_t{cells_[touched].number} << effect_bits_ | effect);
        }
      }
    }
    for (size_t place = begin; place < end; ++place) *out++ = static_cast<char>(board.values[order_[place]]);
    char head[10];
    keys_.emplace_back(std::copy_backward(head, put_number(head, end - begin), moves), out);
    ends_.push_back(end);
    return out;
  }

  void divide(const Board& board) {
    find_live_moves(board);
    drop_idle_cells(board);
    colour_cells(board.values.size());
    keys_.clear();
    ends_.clear();
    for (char* out = text_.data();;) {
      // Few cells have the fewest moves, so the choice among them seldom matters.
      uint64_t least = UINT64_MAX;
      uint32_t root = kNone;
      for (uint32_t place = 0; place < board.values.size(); ++place) {
        const Cell& cell = cells_[place];
        const uint64_t rank = uint64_t{cell.degree} << 32 | cell.colour;
        if (cell.degree == 0 || cell.number != kNone || rank >= least) continue;
        least = rank;
        root = place;
      }
      if (root == kNone) return;
      out = write_region(board, root, out);
    }
  }

  model::InstancePtr game_;
  GroundRules rules_;
  bool is_checked_ = false;
  std::vector<Effect> effects_;
  std::vector<uint64_t> allowed_;  // by each effect
  uint64_t lively_ = 0;            // the values that may make a move legal, or that one changes
  unsigned effect_bits_ = 0;
  Board whole_;
  Board part_;

  // What `divide` works on, with room for the whole board.
  std::vector<Cell> cells_;
  std::vector<Live> live_;
  uint32_t live_count_ = 0;
  std::vector<Board::Clause> clauses_;
  std::vector<uint32_t> incident_;
  std::vector<uint64_t> waiting_;
  std::vector<uint32_t> order_;  // of the cells, region by region
  std::vector<size_t> ends_;     // of the regions in it
  std::vector<char> text_;
  std::vector<Key> keys_;
};

}  // namespace

std::unique_ptr<Family> regions_of(const model::InstancePtr& game, GroundRules rules) {
  return std::make_unique<Regions>(game, std::move(rules));
}

}  // namespace pagoda::sums
