#include <algorithm>
#include <numeric>
#include <set>

#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

constexpr int64_t largest_modulus = 2100;
constexpr size_t most_per_basis = 40;
constexpr Work kExactEntry = 0.05;  // one step on a vector of big numbers

Rationals product_of(const Rationals& a, const Rationals& b) {
  Rationals product(a.size());
  for (size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
  return product;
}

Rationals evaluate_on(const std::vector<Row>& rows, const Integers& coefficients) {
  spend(kExactEntry * static_cast<Work>(rows.size() * (coefficients.size() + 20)));
  return rational_part(mapped(rows, [&](const Row& row) { return dot(row, coefficients); }));
}

bool is_readable(const Integers& coefficients) {
  return std::ranges::all_of(coefficients, [](const mpz_class& x) { return abs(x) < 1000000; });
}

// With a modulus of 0 it is exact.
Guess invariant_of(const Basis& basis, const Integers& weights, int64_t modulus, bool only_in_play) {
  Guess guess = basis.guess(Form::invariant, weights);
  guess.needs_lemmas = only_in_play;
  if (modulus == 0) return guess;
  guess.subject = guess.subject % modulus;
  if (guess.kind == Guess::Kind::conserved) guess.kind = modulus == 2 ? Guess::Kind::parity : Guess::Kind::residue;
  guess.cost += (modulus > 4 ? 2 : 1) + (only_in_play ? 4 : 0);
  return guess;
}

// Expressions in the parameters that a quantity may be counted modulo.
Terms moduli_of(const model::Spec& spec) {
  Terms parameters = parameter_terms(spec);
  parameters.resize(std::min<size_t>(parameters.size(), 4));
  Terms moduli;
  for (auto p = parameters.begin(); p != parameters.end(); ++p) {
    moduli.insert(moduli.end(), {2 * *p, *p, *p + 1, *p - 1});
    for (auto q = parameters.begin(); q != p; ++q)
      moduli.insert(moduli.end(), {binary(Op::gcd, *q, *p), *q + *p});
  }
  std::erase_if(moduli, [](const Term& modulus) { return !modulus.is_int(); });
  return moduli;
}

}  // namespace

InvariantFinder::InvariantFinder(Quantities& quantities) : quantities_(quantities) {
  Samples& samples = quantities.samples();
  for (const Edge& edge : spread(samples.stray_moves(), 50)) witnesses_.push_back(edge.from);
  for (const Edge& edge : spread(samples.moves(), 30)) {
    model::State state = samples.point(edge.to).state;
    samples.attempt([&] {
      for (size_t left = std::min<size_t>(2 * state.cells.size() + 4, 200); left > 0; --left)
        survives([&] { samples.random().mutate(samples.rules(edge.to), state, 9); });
      witnesses_.push_back(samples.add_stray(samples.point(edge.to).instance, std::move(state)));
    });
  }
  factors_ = signatures_of(parameter_terms(*samples.spec()));
  if (const Terms numbers = number_terms(samples, 6); numbers.size() <= 8) numbers_ = signatures_of(numbers);
}

std::vector<InvariantFinder::Signature> InvariantFinder::signatures_of(const Terms& terms) {
  return mapped(quantities_.basis_of(terms).blocks,
                [&](const Block& block) { return evaluate_on(witness_rows({{block}}), {1}); });
}

std::vector<Row> InvariantFinder::witness_rows(const Basis& basis) {
  std::vector<Row> rows(2 * witnesses_.size(), Row(basis.width()));
  for (size_t i = 0; i < witnesses_.size(); ++i) {
    std::optional<Row> here = basis.values(witnesses_[i]);
    std::optional<Row> start = basis.values(quantities_.samples().point(witnesses_[i]).start);
    if (!here || !start) continue;
    rows[i] = std::move(*here);
    rows[witnesses_.size() + i] = std::move(*start);
  }
  return rows;
}

Rationals InvariantFinder::drift(const Signature& signature) const {
  spend(kExactEntry * static_cast<Work>(signature.size() * (known_.size() + 4)));
  Rationals result(witnesses_.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = signature[i] - signature[result.size() + i];
  return result;
}

bool InvariantFinder::admit_exact(const Signature& signature) {
  if (!exact_.insert(drift(signature))) return false;
  known_.push_back({signature, 0});
  // In play the drift is 0, and so is any number of the state times it.
  for (size_t i = 0; i < numbers_.size() && known_.size() <= 4; ++i)
    exact_.insert(product_of(drift(signature), numbers_[i]));
  if (factors_.size() >= 5) return true;
  factors_.push_back(signature);
  // Nor is a product of it with a few factors new: the fewer there are, the higher the degree.
  const std::function<void(const Signature&, size_t, int)> multiply = [&](const Signature& product,
                                                                          size_t first, int left) {
    exact_.insert(drift(product));
    for (size_t i = first; i < factors_.size() && left > 0; ++i)
      multiply(product_of(product, factors_[i]), i, left - 1);
  };
  multiply(signature, 0, factors_.size() <= 2 ? 3 : factors_.size() <= 4 ? 2 : 1);
  return true;
}

bool InvariantFinder::admit_modular(const Signature& signature, int64_t modulus) {
  const auto [entry, is_new] = modular_.try_emplace(modulus, Lattice(witnesses_.size()), 0);
  auto& [implied, absorbed] = entry->second;
  for (size_t i = 0; is_new && i < witnesses_.size(); ++i) {
    Integers unit(witnesses_.size());
    unit[i] = modulus;
    implied.insert(std::move(unit));
  }
  for (; absorbed < known_.size(); ++absorbed) {
    Integers vector = clear_denominators(drift(known_[absorbed].signature));
    for (mpz_class& value : vector)
      value = value * (modulus / std::gcd(modulus, known_[absorbed].modulus)) % modulus;
    implied.insert(std::move(vector));
  }
  if (!implied.insert(clear_denominators(drift(signature)))) return false;
  known_.push_back({signature, modulus});
  return true;
}

void InvariantFinder::solve(const Basis& basis, const std::vector<Row>& effects, bool in_play,
                            Guesses& guesses) {
  const auto is_small = [](const model::Number& entry) { return entry.is_small(); };
  // Residues of products are mostly products of residues, which say nothing new.
  const bool whole =
      !basis.is_polynomial && std::ranges::all_of(basis.blocks, &Block::is_integer) &&
      std::ranges::all_of(effects, [&](const Row& row) { return std::ranges::all_of(row, is_small); });
  const Work elimination = kExactEntry * static_cast<Work>(basis.width() * (basis.width() + 10));
  Lattice lattice(basis.width());
  Subspace subspace;
  for (size_t i = 0; i < effects.size() && subspace.rank() < basis.width(); ++i) {
    spend(elimination);
    whole ? lattice.insert(clear_denominators(rational_part(effects[i])))
          : subspace.insert(rational_part(effects[i]));
  }
  if (!whole) lattice = subspace.lattice(basis.width());

  std::optional<std::vector<Row>> rows;
  const size_t most = guesses.size() + most_per_basis;
  const auto consider = [&](const Integers& weights, int64_t modulus) {
    if (guesses.size() >= most || !is_readable(weights)) return;
    if (!rows) rows = witness_rows(basis);
    if (admit(evaluate_on(*rows, weights), modulus)) guesses.push_back(invariant_of(basis, weights, modulus, in_play));
  };
  for (const Integers& weights : lattice.kernel()) consider(weights, 0);
  for (const int64_t prime : whole ? lattice.torsion_primes(largest_modulus) : std::vector<int64_t>{}) {
    for (int64_t modulus = prime; modulus <= std::max<int64_t>(prime, 64); modulus *= prime) {
      spend(elimination);
      for (const Integers& weights : lattice.kernel_modulo(modulus)) consider(weights, modulus);
    }
  }
}

void InvariantFinder::offer(const Basis& basis, const Integers& weights, int64_t modulus, bool in_play, Guesses& guesses) {
  if (admit(evaluate_on(witness_rows(basis), weights), modulus))
    guesses.push_back(invariant_of(basis, weights, modulus, in_play));
}

Guesses InvariantFinder::linear(const Basis& basis) {
  const Samples& samples = quantities_.samples();
  Guesses guesses;
  const std::vector<Row> in_play = basis.changes(samples.moves());
  std::set<Row> effects(in_play.begin(), in_play.end());
  for (Row& row : basis.changes(samples.stray_moves())) effects.insert(std::move(row));
  solve(basis, {effects.begin(), effects.end()}, false, guesses);
  // What holds only in play will need other lemmas. With many weights it is more likely an accident of the
  // samples.
  if (effects.size() > in_play.size() && basis.width() <= (basis.cost > 9 ? 0 : 30))
    solve(basis, in_play, true, guesses);
  return guesses;
}

Guesses InvariantFinder::among(const PricedTerms& terms) {
  Guesses guesses;
  const std::vector<Edge>& moves = quantities_.probes().in_play;
  for (const auto& [term, cost] : moves.empty() ? PricedTerms{} : terms) {
    for (const Term& quantity : {term, absolute(term)}) {
      const Column& column = quantities_.column(quantity);
      if (!column.is_obeyed(Form::invariant, moves)) continue;
      offer({{{&column}}, cost}, {1}, 0, column.is_broken(Form::invariant, quantities_.probes().stray), guesses);
      break;
    }
  }
  return guesses;
}

Guesses InvariantFinder::modulo_parameters(const Terms& terms) {
  const Samples& samples = quantities_.samples();
  Terms moduli = moduli_of(*samples.spec());
  std::erase_if(moduli, [&](const Term& modulus) {
    return !std::ranges::all_of(samples.instances(), [&](const SampledInstance& instance) {
      return samples.value(modulus, instance.starts.front()) > 0;
    });
  });
  Guesses guesses;
  for (const Term& term : moduli.empty() ? Terms{} : terms) {
    if (!term.is_int() || quantities_.column(term).is_obeyed(Form::invariant, samples.moves())) continue;
    for (const Term& modulus : moduli) {
      const Column residue(samples, term % modulus);
      if (!residue.is_obeyed(Form::invariant, spread(samples.moves(), 12)) ||
          !residue.is_obeyed(Form::invariant, samples.moves()))
        continue;
      Guess guess{Guess::Kind::residue, residue.term(), 5, Form::invariant, term};
      guess.needs_lemmas = residue.is_broken(Form::invariant, samples.stray_moves());
      const Term is_multiple = equal(residue.term(), 0);
      if (guess.needs_lemmas && samples.holds_at_all(is_multiple, samples.reached()))
        guess = {Guess::Kind::multiple, is_multiple, guess.cost, Form::always, term};
      guesses.push_back(std::move(guess));
      break;
    }
  }
  return guesses;
}

}  // namespace pagoda::discover
