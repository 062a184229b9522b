// Products that no move changes: sums of logarithms that stay as they are.
#include <cmath>

#include "discover/guess/sites.hpp"
#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_factors = 70;
constexpr size_t most_products = 4;
constexpr size_t least_evidence = 6;
constexpr Work kComparedMove = 0.02;

struct Factor {
  Priced body;
  const Site* site = nullptr;       // over which it is multiplied
  std::vector<double> growth = {};  // of its logarithm, on each move; NaN where it has none
};
using Product = std::vector<std::pair<const Factor*, int>>;  // with exponents

double logarithm(const Samples& samples, const Term& term, size_t point) {
  const auto value = [&](const Term& part) {
    const std::optional<model::Number> number = samples.value(part, point);
    return number ? number->approximate() : NAN;
  };
  const double result = term.is(Op::power)
                            ? value(term.operand(1)) * std::log(std::abs(value(term.operand(0))))
                            : std::log(std::abs(value(term)));
  return std::isfinite(result) ? result : NAN;
}

bool stays(const Product& product) {
  size_t evidence = 0;
  for (size_t move = 0; move < product[0].first->growth.size(); ++move) {
    spend(kComparedMove);
    double total = 0;
    for (const auto& [factor, exponent] : product) total += exponent * factor->growth[move];
    if (std::abs(total) > 1e-7) return false;
    if (!std::isnan(total)) ++evidence;
  }
  return evidence >= least_evidence;
}

// The factors of one site go under one `product`.
Term term_of(const Product& product) {
  std::vector<const Site*> sites;
  for (const auto& [factor, exponent] : product) add_once(sites, factor->site);
  Term whole = 1;
  for (const Site* site : sites) {
    Term above = 1;
    Term below = 1;
    for (const auto& [factor, exponent] : product) {
      const Term& body = factor->body.term;
      Term& side = exponent > 0 ? above : below;
      if (factor->site == site)
        side = side * (std::abs(exponent) == 1 ? body : raised(body, std::abs(exponent)));
    }
    whole = above == 1 && below != 1 ? whole / site->over(Fold::product, below)
                                     : whole * site->over(Fold::product, below == 1 ? above : above / below);
  }
  return whole;
}

std::vector<Factor> factors_of(Quantities& quantities, const std::vector<Site>& sites) {
  const Samples& samples = quantities.samples();
  const Grammar grammar(samples);
  std::vector<Factor> factors;
  for (const Site& site : sites) {
    const PricedTerms atoms = priced(site.values, 1);
    PricedTerms bodies = grammar.forms(atoms);
    if (site.binders.empty()) {
      append(bodies,
             grammar.powers(atoms, priced(merged({site.values, parameter_terms(*samples.spec())}), 0)));
    } else {
      append(bodies, priced({2, 3}, 3));
    }
    for (const Priced& body : cheapest(std::move(bodies), most_factors)) factors.push_back({body, &site});
  }
  std::ranges::stable_sort(factors, {}, [](const Factor& one) { return one.body.cost; });
  factors.resize(std::min(factors.size(), most_factors));
  std::vector<Edge> moves = spread(quantities.probes().in_play, 24);
  append(moves, spread(quantities.probes().stray, 8));
  for (Factor& factor : factors) {
    const Term term = factor.site->over(Fold::product, factor.body.term);
    for (const Edge& move : moves)
      factor.growth.push_back(logarithm(samples, term, move.to) - logarithm(samples, term, move.from));
  }
  return factors;
}

}  // namespace

PricedTerms steady_products(Quantities& quantities) {
  std::vector<Site> sites = sites_of(quantities.samples());
  std::erase_if(sites, [](const Site& site) { return site.cost > 0 || site.endless; });
  sites.push_back({{}, spread(number_terms(quantities.samples(), 6), 6)});
  std::vector<Factor> factors = factors_of(quantities, sites);

  PricedTerms found;
  const auto offer = [&](const Product& product) {
    if (!stays(product)) return false;
    int cost = 0;
    for (const auto& [factor, exponent] : product) cost += factor->body.cost;
    found.push_back({term_of(product), 2 + cost});
    return true;
  };
  // A factor that stays by itself is of no use to the others.
  std::erase_if(factors, [&](const Factor& one) {
    return one.body.term.is(Op::literal) ? stays({{&one, 1}}) : offer({{&one, 1}});
  });
  for (auto a = factors.begin(); a != factors.end(); ++a) {
    for (auto b = a + 1; b != factors.end(); ++b) {
      const auto is_pair = [&](std::pair<int, int> exponents) {
        return offer({{&*a, exponents.first}, {&*b, exponents.second}});
      };
      if (std::ranges::any_of(
              std::initializer_list<std::pair<int, int>>{{1, 1}, {-1, 1}, {2, 1}, {1, 2}, {2, -1}, {-1, 2}},
              is_pair))
        continue;
      for (auto c = b + 1; c != factors.end() && a->body.cost + b->body.cost + c->body.cost <= 8; ++c) {
        for (const int signs : {0, 1, 2, 4})
          offer({{&*a, 1 - 2 * (signs & 1)}, {&*b, 1 - (signs & 2)}, {&*c, 1 - (signs & 4) / 2}});
      }
    }
  }
  return cheapest(std::move(found), 3 * most_products);
}

}  // namespace pagoda::discover
