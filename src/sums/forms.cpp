#include "sums/forms.hpp"

namespace pagoda::sums {
namespace {

constexpr size_t kDeepestForm = 4000;
constexpr size_t kLongestText = 4000;
constexpr size_t kBytesOfAForm = 320;
constexpr size_t kBytesOfAPair = 56;
constexpr Work kComparison = 0.05;
constexpr Work kMaking = 1;

uint64_t pair_of(Form a, Form b) { return uint64_t{a} << 32 | b; }

}  // namespace

class Forms::Level {
 public:
  explicit Level(size_t& depth) : depth_(depth) {
    if (depth == kDeepestForm) throw Unsupported("the value of the game is too deep");
    ++depth;
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --depth_; }

 private:
  size_t& depth_;
};

Forms::Forms(native::Budget& budget) : account_(budget) { intern({}); }

const model::Number* Forms::as_number(Form game) const {
  const std::optional<Simple>& simple = nodes_[game].simple;
  return simple && simple->ups == 0 && simple->star == 0 ? &simple->number : nullptr;
}

// From the canonical forms: n + 1 is {n |}, another number lies midway between its options, and with x added
// throughout, *n is {0, ..., *(n-1) | the same}, ↑* is {0, * | 0}, and any other G + ↑ is {0 | G + *}.
std::optional<Forms::Simple> Forms::recognise(const Sides& sides) const {
  const auto& [left, right] = sides;
  for (const std::vector<Form>& side : sides) {
    if (!std::ranges::all_of(side, [&](Form option) { return nodes_[option].simple.has_value(); })) return {};
  }
  const auto simple = [&](Form option) -> const Simple& { return *nodes_[option].simple; };
  if (left.empty() && right.empty()) return Simple{};
  if (left.empty()) return Simple{simple(right[0]).number - 1};
  if (right.empty()) return Simple{simple(left[0]).number + 1};
  const model::Number& base = simple(left[0]).number;
  if (left.size() == 1 && right.size() == 1 && as_number(left[0]) && as_number(right[0]) &&
      base < simple(right[0]).number) {
    return Simple{(base + simple(right[0]).number) / 2};
  }
  // Forms are numbered as they are made, so those of x + *n come in the order of n.
  const auto counts_up = [&](const std::vector<Form>& side) {
    Nimber next = 0;
    return std::ranges::all_of(side, [&](Form option) {
      return simple(option).number == base && simple(option).ups == 0 && simple(option).star == next++;
    });
  };
  if (left == right && counts_up(left)) return Simple{base, 0, static_cast<Nimber>(left.size())};
  for (const size_t side : {0U, 1U}) {
    const int64_t sign = side == 0 ? 1 : -1;
    const std::vector<Form>& other = sides[1 - side];
    if (other.size() != 1 || !counts_up(sides[side])) continue;
    const Simple& next = simple(other[0]);
    if (next.number != base || sign * next.ups < 0) continue;
    if (sides[side].size() == (as_number(other[0]) ? 2 : 1))
      return Simple{base, next.ups + sign, next.star ^ 1};
  }
  return std::nullopt;
}

Form Forms::intern(Sides sides) {
  if (const auto known = by_sides_.find(sides); known != by_sides_.end()) return known->second;
  account_.charge(kBytesOfAForm + 2 * sizeof(Form) * (sides[0].size() + sides[1].size()));
  nodes_.push_back({sides, recognise(sides)});
  return by_sides_[std::move(sides)] = static_cast<Form>(nodes_.size() - 1);
}

bool Forms::at_most(Form a, Form b) {
  if (a == b) return true;
  spend(kComparison);
  if (const auto known = order_.find(pair_of(a, b)); known != order_.end()) return known->second;
  const Level level(depth_);
  const bool holds =
      as_number(a) && as_number(b)
          ? *as_number(a) <= *as_number(b)
          : std::ranges::none_of(nodes_[a].sides[0], [&](Form option) { return at_most(b, option); }) &&
                std::ranges::none_of(nodes_[b].sides[1], [&](Form option) { return at_most(option, a); });
  account_.charge(kBytesOfAPair);
  return order_[pair_of(a, b)] = holds;
}

// For Left, whether game <= other, which is not yet a Form; for Right, whether game >= other.
bool Forms::is_no_better(size_t side, Form game, const Sides& other,
                         std::map<std::pair<size_t, Form>, bool>& known) {
  if (const auto found = known.find({side, game}); found != known.end()) return found->second;
  const Level level(depth_);
  const bool holds =
      std::ranges::none_of(other[1 - side], [&](Form option) { return is_as_good(side, game, option); }) &&
      std::ranges::none_of(nodes_[game].sides[side],
                           [&](Form option) { return is_no_better(1 - side, option, other, known); });
  return known[{side, game}] = holds;
}

void Forms::drop_dominated(size_t side, std::vector<Form>& options) {
  sort_unique(options);
  std::vector<Form> kept;
  for (const Form option : options) {
    if (std::ranges::any_of(kept, [&](Form other) { return is_as_good(side, other, option); })) continue;
    std::erase_if(kept, [&](Form other) { return is_as_good(side, option, other); });
    kept.push_back(option);
  }
  options = std::move(kept);
}

Form Forms::make(std::vector<Form> left, std::vector<Form> right) {
  spend(kMaking);
  Sides sides = {std::move(left), std::move(right)};
  for (const size_t side : {0U, 1U}) drop_dominated(side, sides[side]);
  if (const auto known = by_sides_.find(sides); known != by_sides_.end()) return known->second;
  const Sides game = sides;
  std::map<std::pair<size_t, Form>, bool> known;
  for (const size_t side : {0U, 1U}) {
    std::vector<Form> waiting = std::exchange(sides[side], {});
    std::set<Form> met;
    while (!waiting.empty()) {
      const Form option = waiting.back();
      waiting.pop_back();
      if (!met.insert(option).second) continue;
      const std::vector<Form>& replies = nodes_[option].sides[1 - side];
      const auto reversing =
          std::ranges::find_if(replies, [&](Form reply) { return is_no_better(side, reply, game, known); });
      if (reversing == replies.end()) {
        sides[side].push_back(option);
      } else {
        append(waiting, nodes_[*reversing].sides[side]);
      }
    }
    drop_dominated(side, sides[side]);
  }
  return intern(std::move(sides));
}

Form Forms::sum(Form a, Form b) {
  if (a > b) std::swap(a, b);
  if (a == zero) return b;
  spend(kComparison);
  if (const auto known = sums_.find(pair_of(a, b)); known != sums_.end()) return known->second;
  const Level level(depth_);
  Sides sides;
  for (const auto& [moved, other] : {std::pair(a, b), std::pair(b, a)}) {
    // Nobody need move in a number while there is anything else.
    if (as_number(moved) && !as_number(other)) continue;
    for (const size_t side : {0U, 1U}) {
      for (const Form option : nodes_[moved].sides[side]) sides[side].push_back(sum(option, other));
    }
  }
  const Form total = make(std::move(sides[0]), std::move(sides[1]));
  account_.charge(kBytesOfAPair);
  return sums_[pair_of(a, b)] = total;
}

void Forms::write(Form game, std::string& text) const {
  if (text.size() > kLongestText) return;
  const auto& [left, right] = nodes_[game].sides;
  if (const std::optional<Simple>& simple = nodes_[game].simple) {
    if (simple->number != 0 || game == zero) text += simple->number.text();
    const int64_t arrows = std::abs(simple->ups);
    for (int64_t i = 0; i < (arrows > 2 ? 1 : arrows); ++i) text += simple->ups > 0 ? "↑" : "↓";
    if (arrows > 2) text += std::to_string(arrows);
    if (simple->star > 0) text += simple->star > 1 ? "*" + std::to_string(simple->star) : "*";
    return;
  }
  if (left.size() == 1 && right.size() == 1 && as_number(left[0]) && as_number(right[0]) &&
      *as_number(left[0]) == -*as_number(right[0])) {
    text += "±" + as_number(left[0])->text();
    return;
  }
  for (const size_t side : {0U, 1U}) {
    text += side == 0 ? "{" : " | ";
    for (const Form option : nodes_[game].sides[side]) {
      if (option != nodes_[game].sides[side].front()) text += ", ";
      write(option, text);
      if (text.size() > kLongestText) return;
    }
  }
  text += "}";
}

std::string Forms::text(Form game) const {
  std::string text;
  write(game, text);
  return text.size() > kLongestText ? text + "…" : text;
}

}  // namespace pagoda::sums
