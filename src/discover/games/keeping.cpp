// Looks for a conjunction of tests that one player can keep true, and so win. It need not describe all the
// losing positions, just enough of them.
#include <numeric>

#include "discover/games/outcomes.hpp"
#include "discover/games/patterns.hpp"
#include "discover/games/prospects.hpp"
#include "discover/games/recipes.hpp"
#include "discover/games/sides.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kKeepingSearch = 900e3;
constexpr Work kVisitedMove = 0.005;
constexpr size_t most_kept_tests = 4;
constexpr size_t first_tests_tried = 6;
constexpr size_t most_offenders = 200;
constexpr int64_t largest_kept_modulus = 12;

// feature RELATION value, or likewise of its remainder.
struct Test {
  const Feature* feature = nullptr;
  int64_t modulus = 0;
  Relation relation = Relation::equal;
  int64_t value = 0;
  int cost = 0;

  bool holds(size_t row) const {
    const int64_t own = modulus == 0 ? feature->values[row] : remainder_of(feature->values[row], modulus);
    return relation == Relation::equal     ? own == value
           : relation == Relation::unequal ? own != value
           : relation == Relation::at_most ? own <= value
                                           : own >= value;
  }
  Term condition() const {
    return modulus == 0 ? balanced(feature->term - value, relation)
                        : related(feature->term % modulus, relation, value);
  }
};
using Tests = std::vector<const Test*>;

class KeepingSearch {
 public:
  KeepingSearch(const Arena& arena, const model::Claim& claim, std::vector<Feature> features)
      : arena_(arena), claim_(claim), features_(std::move(features)), verdicts_(arena.nodes.size()) {}

  Recipes run(const std::vector<int64_t>& numerals) {
    const std::vector<size_t> losses = spread(offenders({}), most_offenders);
    for (const Feature& feature : losses.empty() ? std::span<Feature>() : features_)
      add_tests(feature, numerals, losses);
    std::ranges::stable_sort(tests_, {}, &Test::cost);
    std::vector<Tests> found;
    Tests firsts;
    while (firsts.size() < first_tests_tried) {
      const Test* first = best_addition({}, losses, firsts);
      if (first == nullptr) break;
      firsts.push_back(first);
      if (const std::optional<Tests> closed = closure({first})) add_once(found, *closed);
    }
    std::ranges::stable_sort(found, {}, [](const Tests& tests) {
      return std::accumulate(tests.begin(), tests.end(), 0,
                             [](int sum, const Test* one) { return sum + one->cost; });
    });
    found.resize(std::min<size_t>(found.size(), 2));
    return mapped(found, [&](const Tests& tests) {
      return Recipe{conjunction(mapped(tests, &Test::condition)), side_effects(tests)};
    });
  }

 private:
  static bool hold(const Tests& tests, size_t row) {
    return std::ranges::all_of(tests, [&](const Test* test) { return test->holds(row); });
  }

  // With the opponent to move there. What search has not settled gets the benefit of the doubt.
  bool is_good(size_t row) const {
    const std::optional<model::Outcome> outcome = arena_.nodes[row].outcome;
    return !outcome || outcome == model::Outcome::loss ||
           (outcome == model::Outcome::draw && claim_.form != Form::wins);
  }

  bool is_wanted(const Tests& tests, size_t row) const {
    return is_good(row) && (arena_.nodes[row].is_over || hold(tests, row));
  }

  // Whether the player, who is to move, has won or has a move to a position that passes.
  bool has_reply(size_t row, const std::function<bool(size_t)>& passes) const {
    const Arena::Node& node = arena_.nodes[row];
    spend(kVisitedMove * static_cast<Work>(node.moves.size() + 4));
    return node.moves.empty() || std::ranges::any_of(node.moves, passes) || !node.outcome;
  }

  // Play that comes back to a position under way counts as safe.
  bool is_safe(const Tests& tests, size_t row, size_t depth) {
    if (!is_wanted(tests, row)) return false;
    if (verdicts_[row].first == trial_ || depth == 200)
      return verdicts_[row].first != trial_ || verdicts_[row].second;
    verdicts_[row] = {trial_, true};
    const auto goes_on = [&](size_t next) { return is_safe(tests, next, depth + 1); };
    return verdicts_[row].second = std::ranges::all_of(arena_.nodes[row].moves,
                                                       [&](size_t next) { return has_reply(next, goes_on); });
  }

  bool can_keep(const Tests& tests) {
    ++trial_;
    const auto is_first = [&](size_t row) { return is_wanted(tests, row); };
    const auto is_kept = [&](size_t row) { return is_safe(tests, row, 0); };
    const auto from_starts = [&](const std::function<bool(size_t)>& passes) {
      return std::ranges::all_of(arena_.starts, [&](size_t row) {
        return claim_.player == 0 ? has_reply(row, passes) : passes(row);
      });
    };
    spend(10 * kVisitedMove);
    return from_starts(is_first) && from_starts(is_kept);
  }

  // Where the tests hold, but the opponent can win or break them for good.
  std::vector<size_t> offenders(const Tests& tests) const {
    std::vector<size_t> rows;
    const auto is_answered = [&](size_t next) {
      return has_reply(next, [&](size_t reply) { return is_wanted(tests, reply); });
    };
    for (size_t row = 0; row < arena_.nodes.size(); ++row) {
      const Arena::Node& node = arena_.nodes[row];
      if (node.turn == claim_.player || node.is_declared || !hold(tests, row)) continue;
      if (!is_good(row) || !std::ranges::all_of(node.moves, is_answered)) rows.push_back(row);
    }
    return rows;
  }

  static size_t excluded(const Test& test, const std::vector<size_t>& rows) {
    spend(kVisitedMove * static_cast<Work>(rows.size()));
    return static_cast<size_t>(std::ranges::count_if(rows, [&](size_t row) { return !test.holds(row); }));
  }

  void add_tests(const Feature& feature, const std::vector<int64_t>& numerals,
                 const std::vector<size_t>& losses) {
    const auto add = [&](int64_t modulus, Relation relation, int64_t value, int64_t cost) {
      const Test test{&feature, modulus, relation, value, 2 * feature.cost + static_cast<int>(cost)};
      if (!can_keep({&test})) return false;
      if (excluded(test, losses) > 0) tests_.push_back(test);
      return true;
    };
    Numbers bounds = {-2, -1, 0, 1, 2, 3};
    for (const int64_t numeral : feature.cost <= 2 ? spread(numerals, 8) : Numbers{})
      append(bounds, {numeral - 1, numeral, numeral + 1});
    sort_unique(bounds);
    const auto price = [](int64_t bound) { return std::min<int64_t>(std::abs(bound), 3); };
    for (const int64_t bound : bounds) {
      if (add(0, Relation::equal, bound, price(bound))) return;
      if (feature.cost <= 2 && std::abs(bound) <= 1) add(0, Relation::unequal, bound, 4);
    }
    for (size_t i = 0; i < bounds.size() && !add(0, Relation::at_most, bounds[i], 1 + price(bounds[i]));) ++i;
    for (size_t i = bounds.size();
         i > 0 && !add(0, Relation::at_least, bounds[i - 1], 1 + price(bounds[i - 1]));)
      --i;
    for (int64_t modulus = 2; modulus <= std::min(feature.largest_modulus, largest_kept_modulus); ++modulus) {
      for (int64_t rest = 0; rest < modulus; ++rest) {
        add(modulus, Relation::equal, rest, modulus / 2);
        if (feature.cost == 1 && modulus > 2 && modulus <= 5)
          add(modulus, Relation::unequal, rest, modulus + 3);
      }
    }
  }

  // The test that rules out the most for its cost, and can be kept with the others.
  const Test* best_addition(Tests tests, const std::vector<size_t>& rows, const Tests& barred) {
    std::vector<std::pair<double, const Test*>> ranking;
    for (const Test& test : tests_) {
      const size_t count = is_in(&test, barred) ? 0 : excluded(test, rows);
      const double share = static_cast<double>(count) / static_cast<double>(rows.size());
      if (count > 0) ranking.emplace_back((test.cost + 8) / (count == rows.size() ? 2 : share), &test);
    }
    std::ranges::stable_sort(ranking, {}, [](const auto& one) { return one.first; });
    for (const auto& [price, test] : ranking) {
      tests.push_back(test);
      if (can_keep(tests)) return test;
      tests.pop_back();
    }
    return nullptr;
  }

  // Plain equations and parities that hold wherever the tests do. Unreachable states may need them.
  Terms side_effects(const Tests& tests) const {
    std::vector<size_t> rows;
    for (size_t row = 0; row < arena_.nodes.size(); ++row) {
      const Arena::Node& node = arena_.nodes[row];
      if (node.turn != claim_.player && !node.is_declared && hold(tests, row)) rows.push_back(row);
    }
    Terms found;
    for (const Feature& feature : features_) {
      if (rows.empty() || feature.cost > 2) continue;
      const int64_t value = feature.values[rows.front()];
      const Test equation{&feature, 0, Relation::equal, value};
      const Test parity{&feature, 2, Relation::equal, remainder_of(value, 2)};
      if (excluded(parity, rows) == 0)
        found.push_back((excluded(equation, rows) == 0 ? equation : parity).condition());
    }
    return found;
  }

  std::optional<Tests> closure(Tests tests) {
    for (std::vector<size_t> rows; !(rows = offenders(tests)).empty();) {
      const Test* next =
          tests.size() < most_kept_tests ? best_addition(tests, spread(rows, most_offenders), {}) : nullptr;
      if (next == nullptr) return std::nullopt;
      tests.push_back(next);
    }
    for (size_t i = tests.size(); i-- > 0 && tests.size() > 1;) {
      Tests fewer = tests;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      if (offenders(fewer).empty()) tests = fewer;
    }
    std::ranges::sort(tests);
    return tests;
  }

  const Arena& arena_;
  const model::Claim& claim_;
  std::vector<Feature> features_;
  std::vector<Test> tests_;  // each can be kept by itself
  size_t trial_ = 0;
  std::vector<std::pair<size_t, bool>>
      verdicts_;  // by row: the last trial to visit it, and whether it was safe
};

// A reply that makes each round add a fixed amount to one number keeps it in step with another.
void add_steep_lines(const Table& table, std::vector<Feature>& features) {
  for (const Coordinate& fast : table.coordinates) {
    for (const Coordinate& slow : table.coordinates) {
      if (&fast == &slow || fast.kind != Coordinate::Kind::heap || slow.kind != Coordinate::Kind::heap)
        continue;
      for (int64_t slope = -12; slope <= 12 && table.coordinates.size() <= 6; ++slope) {
        if (std::abs(slope) < 2) continue;
        const Term line = combination({1, slope}, {fast.term, slow.term});
        features.push_back({line, largest_kept_modulus, false, false, 4, *table.values_of(line)});
      }
    }
  }
}

// A score, or a lead, together with what is still to be won.
void add_prospects(const Table& table, const Terms& terms, const Terms& gains,
                   std::vector<Feature>& features) {
  Terms scores;
  for (const Coordinate& one : table.coordinates) {
    if (one.kind == Coordinate::Kind::heap) scores.push_back(one.term);
  }
  append(scores, for_pairs(scores, [](const Term& a, const Term& b) { return Terms{a - b}; }));
  for (const Coordinate& gain : table.coordinates) {
    for (const Term& score : is_in(terms[gain.term->index], gains) ? scores : Terms{}) {
      for (const Term& prospect : {score + gain.term, score - gain.term})
        features.push_back({prospect, 0, false, false, 3, *table.values_of(prospect)});
    }
  }
}

}  // namespace

Recipes keeping_recipes(LemmaSearch& search, const model::Claim& claim) {
  Samples& samples = search.samples();
  Recipes recipes;
  const Terms gains = alternating_sums(*samples.spec());
  const Terms scopes = mapped(scopes_in_play(*samples.spec(), claim), indicator);
  const auto look = [&](bool strays, const Terms& further) {
    Arena arena = solved_arena(samples, starts_of(samples, claim),
                               merged({spread(search.subterms().numbers, 6), further}), strays);
    if (arena.starts.empty() || arena.table.coordinates.empty()) return;
    const Terms terms = arena.table.abstract();
    std::vector<Feature> features = features_of(arena.table, samples.limits().bytes / 2);
    add_steep_lines(arena.table, features);
    add_prospects(arena.table, terms, gains, features);
    const auto spelt = [&](const Term& term) { return substituted(term, terms); };
    for (const Recipe& recipe : KeepingSearch(arena, claim, std::move(features)).run(samples.numerals()))
      recipes.push_back({spelt(recipe.keeping), mapped(recipe.spares, spelt)});
  };
  const auto unless_found = [&](const std::function<void()>& work) {
    if (recipes.empty()) survives_within(kKeepingSearch, samples.limits().deadline, work);
  };
  // Terms that look ahead often have no value in stray states.
  const Terms prospects = merged({gains, scopes});
  if (!prospects.empty()) unless_found([&] { look(false, prospects); });
  unless_found([&] { look(true, {}); });
  if (std::ranges::any_of(samples.spec()->variables, has_cells)) {
    unless_found([&] { look(false, plainest_features(search)); });
  } else if (prospects.empty()) {
    unless_found([&] { look(false, {}); });
  }
  for (Recipe& recipe : recipes) {
    for (const Term& gain : gains) {
      if (recipe.keeping.contains([&](const Term& part) { return part == gain; }))
        recipe.keeping = conjunction({stays_in_row(*samples.spec(), gain), recipe.keeping});
    }
  }
  return recipes;
}

}  // namespace pagoda::discover
