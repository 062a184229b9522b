// Enumerates what can be measured of a state: each fold of each term of the grammar, over each site.
#include <cmath>
#include <set>

#include "discover/guess/quantities.hpp"
#include "discover/guess/sites.hpp"
#include "discover/guess/vocabulary.hpp"

namespace pagoda::discover {
namespace {

constexpr int dearest_feature = 9;
constexpr size_t most_candidates = 900;
constexpr size_t most_features = 150;
constexpr int most_digits = 60;
constexpr size_t most_scalars = 8;
constexpr size_t fingerprint_moves = 8;
constexpr Work kAllFeaturesAtOnePoint = 2500;

bool is_moderate(const std::optional<model::Number>& value) {
  return value && (*value == 0 || std::abs(std::log10(std::abs(value->approximate()))) < most_digits);
}

void add_folds(const Site& site, const Grammar& grammar, PricedTerms& features) {
  PricedTerms atoms = priced(site.values, 1);
  append(atoms, priced(site.places, 3));
  const auto read_here = [&](PricedTerms terms) {
    std::erase_if(terms, [&](const Priced& one) { return !site.is_read_by({one.term}); });
    return terms;
  };
  const auto add = [&](Fold kind, const Term& body, const Term& where, int cost) {
    if (site.cost + cost <= dearest_feature)
      features.push_back({site.over(kind, body, where), site.cost + cost});
  };
  PricedTerms weights = priced(site.places, 2);
  append(weights, grammar.powers(priced(site.places, 1), {}));
  const auto add_weighted = [&](const Term& amount, const Term& where, int cost) {
    for (const auto& [weight, price] : weights) add(Fold::sum, weight * amount, where, cost + price);
  };

  for (const auto& [body, cost] : read_here(grammar.numbers(atoms))) {
    add(Fold::sum, body, truth(true), cost);
    for (const Fold kind : {Fold::maximum, Fold::minimum, Fold::xorsum})
      add(kind, body, truth(true), 2 * cost + (kind == Fold::xorsum ? 2 : 1));
    if (cost > 1) continue;
    add_weighted(body, truth(true), 2 * cost - 1);
    for (const Term& region : site.regions) add(Fold::sum, body, region, 2 * cost + 3);
  }
  const PricedTerms tests = grammar.tests(atoms);
  for (const auto& [test, cost] : read_here(tests)) {
    add(Fold::count, test, truth(true), cost);
    if (cost > 2) continue;
    add_weighted(1, test, 2 * cost - 1);
    for (const Term& region : site.regions) add(Fold::count, test, region, 2 * cost + 4);
  }
  for (auto first = tests.begin(); first != tests.end() && site.values.size() > 1; ++first) {
    for (auto second = first + 1; second != tests.end() && first->cost + second->cost <= 4; ++second) {
      const Term both = conjunction({first->term, second->term});
      if (site.is_read_by({both})) add(Fold::count, both, truth(true), 2 * (first->cost + second->cost) - 2);
    }
  }
}

void add_scalar_features(const Samples& samples, const Grammar& grammar, PricedTerms& features) {
  const Terms numbers = spread(number_terms(samples, most_scalars), most_scalars);
  const PricedTerms atoms = priced(numbers, 1);
  append(features, priced(plain_terms(samples, most_scalars), 1));
  append(features, grammar.numbers(atoms));
  for (const auto& [test, cost] : grammar.tests(atoms)) features.push_back({indicator(test), cost + 2});
  for (const Op op : {Op::gcd, Op::bitwise_xor, Op::multiply, Op::maximum, Op::minimum}) {
    if (numbers.size() > 2) features.push_back({chain(op, numbers), 4});
  }
  for (const Term& cell : landmarks_of(samples))
    append(features, priced(as_numbers(*samples.spec(), cell), 4));
}

}  // namespace

const PricedTerms& Quantities::features() {
  if (features_) return *features_;
  const Grammar grammar(samples_);
  PricedTerms candidates;
  add_scalar_features(samples_, grammar, candidates);
  for (const Site& site : sites_of(samples_)) {
    if (!site.endless) add_folds(site, grammar, candidates);
  }

  std::vector<size_t> points;
  for (const Edge& edge : spread(probes().in_play, fingerprint_moves)) append(points, {edge.from, edge.to});
  const size_t reached = points.size();
  for (const Edge& edge : spread(probes().stray, fingerprint_moves)) append(points, {edge.from, edge.to});
  features_.emplace();
  std::set<std::vector<std::optional<model::Number>>> seen;
  Work left = kAllFeaturesAtOnePoint * static_cast<Work>(points.size());
  const Work dearest = left / 8;
  for (const Priced& candidate : cheapest(std::move(candidates), most_candidates)) {
    if (left < 0 || features_->size() == most_features) break;
    const Work before = spent();
    std::vector<std::optional<model::Number>> values;
    for (const size_t point : points) {
      values.push_back(column(candidate.term).at(point));
      if (spent() - before > dearest || (values.size() <= reached && !is_moderate(values.back()))) break;
    }
    const bool varies = std::ranges::adjacent_find(values, std::not_equal_to<>()) != values.end();
    if (values.size() < points.size() || !varies || !seen.insert(std::move(values)).second) continue;
    left -= spent() - before;
    features_->push_back(candidate);
  }
  return *features_;
}

}  // namespace pagoda::discover
