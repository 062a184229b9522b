// To turn a coin is as good as to add a copy of it, since two equal impartial games cancel.
#include "sums/boards.hpp"

namespace pagoda::sums {
namespace {

// A coin that shows tails is a part with no moves.
std::string key_of_coin(size_t coin, bool shows_heads) {
  std::string key;
  put_number(key, 2 * coin + (shows_heads ? 1 : 0));
  return key;
}

class Coins : public Family {
 public:
  using Turned = std::vector<std::string>;  // the parts that one move leaves

  Coins(model::InstancePtr game, GroundRules rules, uint8_t heads, std::vector<std::vector<Turned>> moves)
      : game_(std::move(game)), rules_(std::move(rules)), heads_(heads), moves_(std::move(moves)) {}

  std::vector<Piece> split(const model::State& state, bool with_names) override {
    if (!std::exchange(is_checked_, true)) cross_check(rules_, game_, state);
    const std::vector<uint8_t> values = rules_.values_in(state);
    std::vector<Piece> pieces;
    for (size_t coin = 0; coin < values.size(); ++coin) {
      pieces.push_back({key_of_coin(coin, values[coin] == heads_)});
      if (with_names && values[coin] == heads_) pieces.back().name = rules_.name_of(*game_, coin);
    }
    return pieces;
  }

  void for_each_option(Key part, size_t /*player*/, const OptionVisitor& visit) override {
    const uint64_t number = take_number(part);
    if (number % 2 == 0) return;
    for (const Turned& turned : moves_[number / 2]) {
      if (!visit(std::vector<Key>(turned.begin(), turned.end()))) return;
    }
  }

  std::optional<Showcase> showcase(Key part) override {
    const uint64_t number = take_number(part);
    const GroundRules::Cell& coin = rules_.cells[number / 2];
    const model::VariableLayout& layout = game_->layout[coin.variable];
    if (layout.indices.size() != 1 || layout.count != rules_.cells.size() || coin.values.size() != 2)
      return {};
    Showcase shown{model::Interpreter(game_).blank_state(), layout.subscripts_of(coin.position)[0]};
    shown.state.cells[coin.position] = coin.values.at(number % 2 == 1 ? heads_ : 1U - heads_);
    return shown;
  }

 private:
  model::InstancePtr game_;
  GroundRules rules_;
  uint8_t heads_;
  std::vector<std::vector<Turned>> moves_;
  bool is_checked_ = false;
};

}  // namespace

std::unique_ptr<Family> coins_of(const model::InstancePtr& game, const GroundRules& rules) {
  const Effect turn = {1, 0};
  for (const uint8_t heads : {uint8_t{1}, uint8_t{0}}) {
    const Effect to_tails = heads == 1 ? Effect{kForbidden, 0} : Effect{1, kForbidden};
    std::vector<std::vector<Coins::Turned>> moves(rules.cells.size());
    const auto add = [&](const GroundMove& move) {
      std::vector<size_t> own;
      Coins::Turned left;
      for (const auto& [coin, effect] : move.effects) {
        if (effect != turn && effect != to_tails) return false;
        if (effect == to_tails) own.push_back(coin);
        if (effect == turn) left.push_back(key_of_coin(coin, true));
        left.push_back(key_of_coin(coin, false));
      }
      if (move.faults || own.size() != 1) return false;
      moves[own[0]].push_back(std::move(left));
      return true;
    };
    if (game->spec->impartial && std::ranges::all_of(rules.moves, add))
      return std::make_unique<Coins>(game, rules, heads, std::move(moves));
  }
  return nullptr;
}

}  // namespace pagoda::sums
