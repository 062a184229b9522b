#include "discover/games/replies.hpp"

#include <map>
#include <set>

#include "discover/games/table.hpp"
#include "discover/guess/vocabulary.hpp"
#include "discover/rewriting.hpp"
#include "elaborate/build.hpp"

namespace pagoda::discover {
namespace {

using model::Action;

constexpr size_t most_occasions = 160;  // for each kind of move answered
constexpr size_t most_voters = 30;
constexpr size_t most_rules = 5;
constexpr size_t beam = 3;
constexpr Work kVote = 0.05;

bool is_plain(const model::Value& value) {
  return !value.is_collection() && value.number().is_small() && abs(value.number()) <= largest_coordinate;
}

// A term with its value on each occasion.
struct Series {
  Term term;
  Numbers values;
  int cost = 0;
};

// A move whose arguments are terms.
struct Reply {
  size_t move = 0;
  std::vector<Series> arguments = {};

  Action on(size_t occasion) const {
    return {move, mapped(arguments, [&](const Series& one) { return model::Value(one.values[occasion]); })};
  }
};

// Writes the rules for the openings, or for the answers to one kind of move.
class RuleFitter {
 public:
  RuleFitter(const model::Spec& spec, std::vector<const Occasion*> occasions, const PlaceMap& map,
             const Circle& circle)
      : spec_(spec), occasions_(std::move(occasions)), may_pair_(!circle && occasions_.front()->last) {
    if (const std::optional<Action>& last = occasions_.front()->last) {
      after_ = {last->move, {}};
      // Slots beyond those of a board's indices.
      for (const model::Binder& own : spec.moves[last->move].arguments) {
        after_->arguments.push_back({own.name, spec.slot_count + 8 + after_->arguments.size(),
                                     elaborate::whole_domain(own.domain->type, {})});
      }
    }
    Terms scalars;
    for (size_t index = 0; index < spec.variables.size(); ++index) scalars.push_back(variable(spec, index));
    const Terms answered = after_ ? mapped(after_->arguments, local) : Terms{};
    for (const Terms& terms : {answered, merged({scalars})}) add_images(terms, map);
    const std::vector<Series> numbers = series_of(merged({answered, scalars}));
    add_sums(numbers);
    if (circle) add_wrapped(numbers, circle->first, circle->second);
    if (!after_) add_parts(numbers);
    add_tests(numbers);
  }

  bool add_rules(std::vector<model::StrategyRule>& rules) const {
    std::vector<size_t> open;
    for (size_t i = 0; i < occasions_.size(); ++i) open.push_back(i);
    const auto needs_care = [&](size_t i) { return !occasions_[i]->bad.empty(); };
    for (size_t count = 0; std::ranges::any_of(open, needs_care); ++count) {
      std::vector<size_t> wanted = open;
      std::erase_if(wanted, std::not_fn(needs_care));
      Choice best;
      for (const Reply& reply : replies_for(spread(wanted, most_voters))) improve(best, reply, open);
      if (best.gain == 0 || count == most_rules) return false;
      rules.push_back(best.rule);
      std::erase_if(open, [&](size_t i) { return is_in(i, best.settled); });
      if (open.empty() && !best.rule.is_pair && !best.rule.condition) return true;
    }
    rules.push_back({after_, nullptr, std::nullopt, {}});
    return true;
  }

 private:
  struct Choice {
    model::StrategyRule rule;
    std::vector<size_t> settled;
    size_t gain = 0;
  };
  using Options = std::vector<std::pair<size_t, const Action*>>;  // good moves, with their occasions

  // Those of the terms that are small whole numbers, bools or members on every occasion.
  std::vector<Series> series_of(const Terms& terms, int cost = 1) const {
    std::vector<Series> all;
    for (const Term& term : terms) {
      Series one{term, {}, cost};
      const auto add_value = [&](const Occasion* occasion) {
        model::Interpreter& rules = *occasion->position.rules;
        if (after_) rules.bind(after_->arguments, occasion->last->arguments);
        const model::Value value = rules.evaluate(*term.expr(), {&occasion->position.state});
        if (is_plain(value)) one.values.push_back(value.number().small());
        return is_plain(value);
      };
      survives([&] {
        if (std::ranges::all_of(occasions_, add_value)) all.push_back(std::move(one));
      });
    }
    return all;
  }

  void add_images(const Terms& terms, const PlaceMap& map) {
    const auto axes = std::ssize(map.place);
    for (auto first = terms.begin(); axes > 0 && terms.end() - first >= axes; ++first) {
      const Terms place(first, first + axes);
      const auto type_of = [](const Term& term) { return term->type; };
      if (!std::ranges::equal(place, map.place, {}, type_of, type_of)) continue;
      const auto image = [&](const Term& part) { return replaced(part, map.place, place); };
      const Terms images = mapped(map.partner, image);
      append(terms_, series_of(images, 4));
      // A move may name two places in order.
      if (axes > 1 || first + 1 == terms.end() || !first[1].is_int()) continue;
      const Term next = replaced(map.partner[0], map.place, {first[1]});
      append(terms_,
             series_of(merged({{binary(Op::minimum, images[0], next), binary(Op::maximum, images[0], next)}}),
                       7));
    }
  }

  static Series sum_of(Series a, const Series& b, int64_t factor) {
    a.term = factor > 0 ? a.term + factor * b.term : a.term == 0 ? -b.term : a.term - b.term;
    spend(kVote * static_cast<Work>(a.values.size()) / 10);
    a.cost += b.cost;
    for (size_t i = 0; i < a.values.size(); ++i) a.values[i] += factor * b.values[i];
    return a;
  }

  void add_sums(std::vector<Series> numbers) {
    for (const Series& one : numbers) {
      if (!one.term.is_int()) terms_.push_back(one);
    }
    std::erase_if(numbers, [](const Series& one) { return !one.term.is_int(); });
    numbers.resize(std::min<size_t>(numbers.size(), 6));
    std::vector<Series> bases = {{0, Numbers(occasions_.size())}};
    for (const Term& size : spread(parameter_terms(spec_), 3)) {
      append(bases, series_of(merged({{size.is_int() ? size : Term()}})));
      append(bases,
             series_of(
                 merged({{size.is_int() ? 2 * size : Term(), quotient(size, 2), quotient(size + 1, 2)}}), 2));
      if (!after_) append(bases, series_of(merged({{size % 2, 0 - size % 2}}), 3));
    }
    for (const Series& base : bases) {
      terms_.push_back(base);
      for (size_t i = 0; i < numbers.size(); ++i) {
        for (const int64_t sign : {1, -1}) {
          const Series single = sum_of(base, numbers[i], sign);
          // Copying an argument is likelier than a constant that happens to fit.
          if (after_ && single.term.is(Op::local)) terms_.push_back({single.term, single.values, 0});
          terms_.push_back(single);
          for (size_t j = 0; j < i; ++j) {
            for (const int64_t other : {1, -1}) terms_.push_back(sum_of(single, numbers[j], other));
          }
        }
      }
    }
    std::ranges::stable_sort(terms_, {}, &Series::cost);
  }

  // Halves, small remainders and quotients of the scalars.
  void add_parts(const std::vector<Series>& numbers) {
    Terms parts;
    for (const Series& one : numbers) {
      for (int64_t divisor = 2; divisor <= 6; ++divisor)
        append(parts, {quotient(one.term, divisor), one.term % divisor});
      for (const Series& other : numbers) {
        if (&one != &other) append(parts, {quotient(one.term, other.term), one.term % other.term});
      }
    }
    append(terms_, series_of(merged({parts}), 3));
  }

  // The plain sums and the doubles, near enough, taken round a circle.
  void add_wrapped(const std::vector<Series>& numbers, const Term& low, const Term& high) {
    std::vector<Series> sums = terms_;
    for (const Series& one : numbers) {
      if (!one.term.is_int()) continue;
      for (const Series& other : terms_) {
        if (other.cost <= 1 && other.term.is_int()) sums.push_back(sum_of(other, one, 2));
      }
    }
    const std::vector<Series> ends = series_of({low, high});
    const Term size = high - low + 1;
    for (const Series& sum : sums) {
      for (const int64_t offset : sum.term.is_int() && sum.cost <= 4 ? Numbers{0, 1, -1, 2, -2} : Numbers{}) {
        const Term place = shifted_by(sum.term, offset);
        Series one{place, sum.values, sum.cost + 2};
        std::set<int64_t> turns;
        spend(kVote * static_cast<Work>(one.values.size()) / 2);
        for (size_t i = 0; i < one.values.size(); ++i) {
          const int64_t length = ends[1].values[i] - ends[0].values[i] + 1;
          const int64_t own = one.values[i] + offset;
          const int64_t turn = own < ends[0].values[i] ? 1 : own > ends[1].values[i] ? -1 : 0;
          one.values[i] = own + turn * length;
          turns.insert(turn);
        }
        if (turns.contains(-1)) one.term = choice(less(high, place), place - size, one.term);
        if (turns.contains(1)) one.term = choice(less(place, low), place + size, one.term);
        terms_.push_back(std::move(one));
      }
    }
  }

  // Values of what has few, and parities; then two of those at once.
  void add_tests(const std::vector<Series>& numbers) {
    Terms tests;
    for (const Series& one : merged_with_parameters(numbers)) {
      Numbers values = one.values;
      sort_unique(values);
      for (const int64_t value : values.size() <= 1   ? Numbers{}
                                 : values.size() <= 4 ? values
                                                      : Numbers{values.front()})
        tests.push_back(equal(one.term, literal(one.term->type, value)));
      for (const int64_t parity : values.size() > 2 ? Numbers{0, 1} : Numbers{})
        tests.push_back(equal(one.term % 2, parity));
    }
    tests_ = series_of(merged({{truth(true)}, tests}));
    for (size_t i = 1, singles = std::min<size_t>(tests_.size(), 16); i < singles; ++i) {
      for (size_t j = 1; j < i; ++j) {
        Series both{conjunction({tests_[j].term, tests_[i].term}), tests_[i].values};
        for (size_t k = 0; k < both.values.size(); ++k) both.values[k] &= tests_[j].values[k];
        tests_.push_back(std::move(both));
      }
    }
  }

  std::vector<Series> merged_with_parameters(std::vector<Series> numbers) const {
    append(numbers, series_of(parameter_terms(spec_)));
    return numbers;
  }

  // The terms, each with a constant added, that give this argument of a good move on the most occasions.
  std::vector<Series> best_arguments(const Options& options, size_t argument, const model::Type& type) const {
    std::vector<std::tuple<int64_t, int, const Series*, int64_t>> ranking;
    const Series nothing{{}, Numbers(occasions_.size())};
    const auto vote = [&](const Series& one) {
      spend(kVote * static_cast<Work>(options.size()));
      std::map<int64_t, std::pair<int64_t, size_t>> votes;  // by the constant: how many, and the last voter
      for (const auto& [occasion, action] : options) {
        auto& [count, voter] = votes[action->arguments[argument].number().small() - one.values[occasion]];
        if (count == 0 || voter != occasion) ++count;
        voter = occasion;
      }
      for (const auto& [offset, own] : votes) {
        if (offset == 0 || !one.term || one.term.is_int())
          ranking.emplace_back(-own.first, 2 * one.cost + (offset == 0 ? 0 : 1), &one, offset);
      }
    };
    if (type.kind != model::Type::Kind::integer) vote(nothing);
    for (const Series& one : terms_) {
      if (one.term->type == type) vote(one);
    }
    std::ranges::stable_sort(ranking, {},
                             [](const auto& one) { return std::pair(std::get<0>(one), std::get<1>(one)); });
    std::vector<Series> best;
    for (const auto& [votes, cost, base, offset] : ranking) {
      if (best.size() == beam) break;
      Series one{base->term ? shifted_by(base->term, offset) : literal(type, offset), base->values, cost};
      for (int64_t& value : one.values) value += offset;
      if (std::ranges::count(best, one.values, &Series::values) == 0) best.push_back(std::move(one));
    }
    return best;
  }

  // 7 - x, rather than -x + 7.
  static Term shifted_by(const Term& term, int64_t offset) {
    if (offset == 0) return term;
    if (term.is(Op::negate)) return offset - term.operand(0);
    const bool is_sum = term.is(Op::subtract) || term.is(Op::add);
    if (!is_sum || term.operand(1).is(Op::literal)) return term + offset;
    return binary(term->op, shifted_by(term.operand(0), offset), term.operand(1));
  }

  void complete(Reply& reply, const Options& options, std::vector<Reply>& found) const {
    const std::vector<model::Binder>& arguments = spec_.moves[reply.move].arguments;
    const size_t next = reply.arguments.size();
    if (next == arguments.size()) return found.push_back(reply);
    std::vector<Series> choices = best_arguments(options, next, arguments[next].domain->type);
    choices.resize(std::min(choices.size(), next < 2 ? beam : 2));
    for (Series& choice : choices) {
      Options left = options;
      std::erase_if(left,
                    [&](const auto& one) { return one.second->arguments[next] != choice.values[one.first]; });
      reply.arguments.push_back(std::move(choice));
      complete(reply, left, found);
      reply.arguments.pop_back();
    }
  }

  std::vector<Reply> replies_for(const std::vector<size_t>& voters) const {
    std::vector<Reply> found;
    for (size_t move = 0; move < spec_.moves.size(); ++move) {
      Options options;
      for (const size_t i : voters) {
        for (const Action& action : occasions_[i]->good) {
          if (action.move == move && std::ranges::all_of(action.arguments, is_plain))
            options.emplace_back(i, &action);
        }
      }
      Reply reply{move};
      if (!options.empty()) complete(reply, options, found);
    }
    return found;
  }

  // Tries the reply under each test. Where it is sometimes illegal, it may still be a `pair`.
  void improve(Choice& best, const Reply& reply, const std::vector<size_t>& open) const {
    enum class Worth { good, bad, illegal };
    const std::vector<Worth> worths = mapped(open, [&](size_t i) {
      const Action action = reply.on(i);
      return is_in(action, occasions_[i]->good)  ? Worth::good
             : is_in(action, occasions_[i]->bad) ? Worth::bad
                                                 : Worth::illegal;
    });
    spend(kVote * static_cast<Work>(open.size() * (tests_.size() + 10)));
    for (const Series& test : tests_) {
      Choice own;
      bool is_wrong = false;
      for (size_t k = 0; k < open.size() && !is_wrong; ++k) {
        if (test.values[open[k]] == 0) continue;
        is_wrong = worths[k] == Worth::bad || (worths[k] == Worth::illegal && !may_pair_);
        own.rule.is_pair = own.rule.is_pair || worths[k] == Worth::illegal;
        if (worths[k] != Worth::good) continue;
        own.settled.push_back(open[k]);
        if (!occasions_[open[k]]->bad.empty()) ++own.gain;
      }
      if (is_wrong || std::pair(own.gain, !own.rule.is_pair) <= std::pair(best.gain, !best.rule.is_pair))
        continue;
      if (own.gain == best.gain && !test.term.is_truth(true) && !best.rule.condition) continue;
      own.rule.after = after_;
      own.rule.condition = test.term.is_truth(true) ? nullptr : test.term.expr();
      own.rule.play = {
          reply.move, mapped(reply.arguments, [](const Series& one) { return one.term.expr(); }), {}};
      best = std::move(own);
    }
  }

  const model::Spec& spec_;
  std::vector<const Occasion*> occasions_;
  bool may_pair_;
  std::optional<model::MovePattern> after_;
  std::vector<Series> terms_;
  std::vector<Series> tests_;
};

}  // namespace

std::optional<model::Strategy> fit_strategy(const model::Spec& spec, const std::vector<Occasion>& occasions,
                                            size_t player, const PlaceMap& map, const Circle& circle) {
  std::map<size_t, std::vector<const Occasion*>> groups;  // by the move answered, and the openings last
  for (const Occasion& one : occasions) groups[one.last ? one.last->move : spec.moves.size()].push_back(&one);
  model::Strategy strategy{map.is_mirror ? "mirror" : "pairing", player, {}, {}};
  for (const auto& [move, own] : groups) {
    if (!RuleFitter(spec, spread(own, most_occasions), map, circle).add_rules(strategy.rules))
      return std::nullopt;
  }
  // With no opening to keep them from, the answers can share one `play any`.
  std::vector<model::StrategyRule>& rules = strategy.rules;
  const auto is_opening = [](const model::StrategyRule& rule) { return !rule.after && rule.play; };
  if (std::ranges::none_of(rules, is_opening) &&
      std::erase_if(rules, [](const model::StrategyRule& rule) { return !rule.play; }) > 0)
    rules.emplace_back();
  return rules.empty() ? std::nullopt : std::optional(strategy);
}

}  // namespace pagoda::discover
