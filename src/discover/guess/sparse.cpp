// Invariants that are short sums of features, of which there may be hundreds.
#include <numeric>

#include "algebra/dependences.hpp"
#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t spare_moves = 10;  // so that no sum stays for want of moves
constexpr size_t most_sparse_guesses = 30;
constexpr Work kChange = 0.1;

// The moves on which a sum must stay as it is, or if `negating` must change its sign.
struct Trial {
  std::vector<Edge> moves;
  bool in_play = false;
  uint64_t prime = algebra::Dependences::kLargePrime;
  std::function<bool(const Edge&)> negating = {};

  bool is_exact() const { return prime == algebra::Dependences::kLargePrime; }
  size_t most_summands() const { return is_exact() ? 10 : in_play ? 3 : 6; }

  std::optional<Row> changes_of(const Column& column) const {
    spend(kChange * static_cast<Work>(moves.size()));
    Row changes;
    for (const Edge& move : moves) {
      const std::optional<model::Number>& before = column.at(move.from);
      const std::optional<model::Number>& after = column.at(move.to);
      if (!before || !after) return std::nullopt;
      changes.push_back(negating && negating(move) ? *after + *before : *after - *before);
    }
    return changes;
  }
};

// Calls `found` with each term whose changes follow from those of a few cheaper ones.
void find_sums(Quantities& quantities, const PricedTerms& terms, const Trial& trial,
               const std::function<void(const Basis&, const Integers&)>& found) {
  algebra::Dependences dependences(trial.prime);
  PricedTerms free;
  for (const Priced& term : terms) {
    if (dependences.rank() + spare_moves >= trial.moves.size()) break;
    const auto changes = trial.is_exact() || term.term.is_int() ? trial.changes_of(quantities.column(term.term)) : std::nullopt;
    if (!changes) continue;
    const std::optional<Integers> weights = dependences.add(*changes);
    free.push_back(term);
    if (!weights) continue;
    Basis basis{{}, term.cost - 1};
    Integers used;
    for (size_t i = 0; i < weights->size(); ++i) {
      if ((*weights)[i] == 0) continue;
      basis.blocks.push_back({&quantities.column(free[i].term)});
      used.push_back((*weights)[i]);
    }
    free.pop_back();
    basis.cost += static_cast<int>(used.size() / 2);
    if (!used.empty() && used.size() <= trial.most_summands()) found(basis, used);
  }
}

// A sum that is always 0 in play only restates a condition, as abs(x) - x does.
bool vanishes_in_play(Quantities& quantities, const Basis& basis, const Integers& weights, int64_t modulus) {
  return std::ranges::all_of(quantities.probes().in_play, [&](const Edge& move) {
    const model::Number value = dot(basis.values(move.to).value_or(Row(weights.size())), weights);
    return (modulus == 0 ? value : modulo(value, modulus)) == 0;
  });
}

}  // namespace

Guesses InvariantFinder::sparse(const PricedTerms& terms) {
  const auto& [in_play, stray] = quantities_.probes();
  std::vector<Edge> all = in_play;
  append(all, stray);
  Guesses guesses;
  const auto run = [&](const Trial& trial) {
    const auto modulus = trial.is_exact() ? 0 : static_cast<int64_t>(trial.prime);
    const size_t most = guesses.size() + most_sparse_guesses;
    find_sums(quantities_, terms, trial, [&](const Basis& basis, const Integers& weights) {
      if (guesses.size() >= most || (trial.in_play && vanishes_in_play(quantities_, basis, weights, modulus))) return;
      if (!trial.negating) return offer(basis, weights, modulus, trial.in_play, guesses);
      offer({{{&quantities_.column(absolute(basis.term(weights)))}}, basis.cost + 1}, {1}, 0, false, guesses);
    });
  };
  run({all});
  const size_t kinds = quantities_.samples().spec()->moves.size();
  for (size_t kind = 0; kind <= kinds && kind <= 3; ++kind) {
    if (kind == 0 || kinds > 1)
      run({all, false, algebra::Dependences::kLargePrime, [&](const Edge& move) { return kind == 0 || move.action.move + 1 == kind; }});
  }
  run({in_play, true});
  for (const uint64_t prime : {2U, 3U}) run({all, false, prime});
  run({in_play, true, 2});
  // One term may stay modulo any number.
  for (const auto& [term, cost] : terms) {
    const Column& column = quantities_.column(term);
    model::Number modulus;
    for (const model::Number& change : term.is_int() ? Trial{all}.changes_of(column).value_or(Row()) : Row())
      modulus = gcd(modulus, change);
    if (modulus > 3 && modulus.is_small()) offer({{{&column}}, cost}, {1}, modulus.small(), false, guesses);
  }
  return guesses;
}

}  // namespace pagoda::discover
