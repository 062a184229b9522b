#include "discover/guess/invariants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace pagoda::discover {
namespace {

constexpr int64_t largest_modulus = 2100;
constexpr size_t most_per_basis = 40;

Rationals product_of(const Rationals& a, const Rationals& b) {
  Rationals product(a.size());
  for (size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
  return product;
}

Rationals evaluate_on(const std::vector<Row>& rows, const Integers& coefficients) {
  Row values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(dot(row, coefficients));
  return rational_part(values);
}

bool is_readable(const Integers& coefficients) {
  return std::all_of(coefficients.begin(), coefficients.end(),
                     [](const mpz_class& x) { return abs(x) < 1000000; });
}

// Expressions in the parameters that a quantity may be counted modulo.
Texts moduli_of(const model::Spec& spec) {
  const Texts parameters = parameter_terms(spec);
  Texts moduli;
  for (size_t i = 0; i < parameters.size() && i < 4; ++i) {
    const std::string& p = parameters[i];
    for (const char* shape : {"(2 * @)", "@", "(@ + 1)", "(@ - 1)"})
      moduli.push_back(replaced(shape, "@", p));
    for (size_t j = 0; j < i; ++j) {
      moduli.push_back(fmt::format("gcd({}, {})", parameters[j], p));
      moduli.push_back(fmt::format("({} + {})", parameters[j], p));
    }
  }
  return moduli;
}

}  // namespace

Guess weighted_guess(const Quantities& quantities, Guess::Kind kind, const Basis& basis,
                     const Integers& coefficients) {
  Guess guess{kind, kind == Guess::Kind::invariant ? "conserved" : "monovariant",
              quantities.phrase(basis, coefficients)};
  if (!guess.subject.picture.empty()) guess.name = kind == Guess::Kind::invariant ? "colouring" : "pagoda";
  mpz_class largest = 0;
  for (const mpz_class& entry : coefficients) largest = std::max<mpz_class>(largest, abs(entry));
  guess.cost = 2 + basis.cost + static_cast<int>(mpz_sizeinbase(largest.get_mpz_t(), 2) - 1);
  if (mentions(guess.subject.text, "in")) guess.sum = guess.subject.text;
  return guess;
}

InvariantFinder::InvariantFinder(Quantities& quantities) : quantities_(quantities) {
  Samples& samples = quantities.samples();
  for (const Edge& edge : spread(samples.stray_moves(), 50)) witnesses_.push_back(edge.from);
  for (const Edge& edge : spread(samples.moves(), 30)) {
    model::State state = samples.point(edge.to).state;
    for (size_t left = std::min<size_t>(2 * state.cells.size() + 4, 200); left > 0; --left) {
      survives([&] { samples.dice().mutate(samples.rules(edge.to), state, 9); });
    }
    witnesses_.push_back(samples.add_stray(samples.point(edge.to).world, std::move(state)));
  }
  const Basis parameters = quantities.basis_of(parameter_terms(*samples.spec()));
  const std::vector<Row> rows = witness_rows(parameters);
  for (size_t i = 0; i < parameters.width() && !rows.empty(); ++i) {
    Integers unit(parameters.width());
    unit[i] = 1;
    factors_.push_back(evaluate_on(rows, unit));
  }
}

std::vector<Row> InvariantFinder::witness_rows(const Basis& basis) {
  std::vector<Row> rows(2 * witnesses_.size(), Row(basis.width()));
  for (size_t i = 0; i < witnesses_.size(); ++i) {
    std::optional<Row> here = quantities_.values(basis, witnesses_[i]);
    std::optional<Row> start = quantities_.values(basis, quantities_.samples().point(witnesses_[i]).start);
    if (!here || !start) continue;
    rows[i] = std::move(*here);
    rows[witnesses_.size() + i] = std::move(*start);
  }
  return rows;
}

Rationals InvariantFinder::drift(const Signature& signature) const {
  Rationals result(witnesses_.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = signature[i] - signature[result.size() + i];
  return result;
}

bool InvariantFinder::admit_exact(const Signature& signature) {
  if (!exact_.insert(drift(signature))) return false;
  known_.push_back({signature, 0});
  // In play the drift is 0, and so is any number of the state times it.
  const Basis numbers = quantities_.basis_of(number_terms(quantities_.samples(), 6));
  const std::vector<Row> rows = witness_rows(numbers);
  for (size_t i = 0; i < numbers.width() && numbers.width() <= 8 && known_.size() <= 4; ++i) {
    Integers unit(numbers.width());
    unit[i] = 1;
    exact_.insert(product_of(drift(signature), evaluate_on(rows, unit)));
  }
  if (factors_.size() >= 5) return true;
  factors_.push_back(signature);
  for (size_t i = 0; i < factors_.size(); ++i) {
    const Signature product = product_of(signature, factors_[i]);
    exact_.insert(drift(product));
    for (size_t j = i; j < factors_.size() && factors_.size() <= 4; ++j) {
      const Signature cubic = product_of(product, factors_[j]);
      exact_.insert(drift(cubic));
      for (size_t k = j; k < factors_.size() && factors_.size() <= 2; ++k)
        exact_.insert(drift(product_of(cubic, factors_[k])));
    }
  }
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
  const bool has_products = std::any_of(basis.blocks.begin(), basis.blocks.end(), [&](const auto& block) {
    const std::string& term = quantities_.channel(block.first).term;
    return term.find(" * ") != std::string::npos && bracketed(term) != term;
  });
  const bool whole = !has_products && quantities_.is_integer(basis) &&
                     std::all_of(effects.begin(), effects.end(), [&](const Row& row) {
                       return std::all_of(row.begin(), row.end(), is_small);
                     });
  Lattice lattice(basis.width());
  Subspace subspace;
  for (size_t i = 0; i < effects.size() && subspace.rank() < basis.width(); ++i) {
    quantities_.samples().deadline().enforce();
    whole ? lattice.insert(clear_denominators(rational_part(effects[i])))
          : subspace.insert(rational_part(effects[i]));
  }
  if (!whole) lattice = subspace.lattice(basis.width());

  std::optional<std::vector<Row>> rows;
  const auto signature = [&](const Integers& coefficients) {
    if (!rows) rows = witness_rows(basis);
    return evaluate_on(*rows, coefficients);
  };
  const size_t most = guesses.size() + most_per_basis;
  for (const Integers& weights : lattice.kernel()) {
    if (guesses.size() >= most || !is_readable(weights) || !admit_exact(signature(weights))) continue;
    guesses.push_back(weighted_guess(quantities_, Guess::Kind::invariant, basis, weights));
    guesses.back().needs_lemmas = in_play;
  }
  for (const int64_t prime : whole ? lattice.torsion_primes(largest_modulus) : std::vector<int64_t>{}) {
    for (int64_t modulus = prime; modulus <= std::max<int64_t>(prime, 64); modulus *= prime) {
      quantities_.samples().deadline().enforce();
      for (const Integers& weights : lattice.kernel_modulo(modulus)) {
        if (guesses.size() >= most || !admit_modular(signature(weights), modulus)) continue;
        Guess guess = weighted_guess(quantities_, Guess::Kind::invariant, basis, weights);
        guess.subject.text = fmt::format("{} % {}", bracketed(guess.subject.text), modulus);
        if (guess.name == "conserved") guess.name = modulus == 2 ? "parity" : "residue";
        guess.cost += (modulus > 4 ? 2 : 1) + (in_play ? 4 : 0);
        guess.needs_lemmas = in_play;
        guesses.push_back(std::move(guess));
      }
    }
  }
}

Guesses InvariantFinder::linear(const Basis& basis) {
  const Samples& samples = quantities_.samples();
  Guesses guesses;
  const std::vector<Row> in_play = quantities_.changes(basis, samples.moves());
  std::set<Row> effects(in_play.begin(), in_play.end());
  for (Row& row : quantities_.changes(basis, samples.stray_moves())) effects.insert(std::move(row));
  solve(basis, {effects.begin(), effects.end()}, false, guesses);
  // What holds only in play will need other lemmas. With many weights it is more likely an accident of the
  // samples.
  if (effects.size() > in_play.size() && basis.width() <= (basis.cost > 9 ? 0 : 30))
    solve(basis, in_play, true, guesses);
  return guesses;
}

Guesses InvariantFinder::among(const Texts& terms, int cost) {
  Guesses guesses;
  const std::vector<Edge>& moves = quantities_.samples().moves();
  const std::vector<Probe> probes = Probe::numbers(quantities_.samples(), as_phrases(terms));
  for (size_t i = 0; i < terms.size(); ++i) {
    const auto keeps = [&](const Edge& edge) {
      return probes[i].at(edge.from) && probes[i].at(edge.from) == probes[i].at(edge.to);
    };
    if (moves.empty() || !std::all_of(moves.begin(), moves.end(), keeps)) continue;
    const Basis basis = quantities_.basis_of({terms[i]}, cost);
    if (basis.blocks.empty() || !admit_exact(evaluate_on(witness_rows(basis), {1}))) continue;
    guesses.push_back(weighted_guess(quantities_, Guess::Kind::invariant, basis, {1}));
  }
  return guesses;
}

Guesses InvariantFinder::modulo_parameters(const Texts& terms) {
  const Samples& samples = quantities_.samples();
  const Basis moduli = quantities_.integer_part(quantities_.basis_of(moduli_of(*samples.spec())));
  Guesses guesses;
  if (moduli.blocks.empty()) return guesses;
  for (const auto& [index, uniform] : quantities_.integer_part(quantities_.basis_of(terms)).blocks) {
    const Channel& term = quantities_.channel(index);
    const auto step = [&](const Edge& edge) { return *term.probe.at(edge.to) - *term.probe.at(edge.from); };
    const auto is_still = [&](const Edge& edge) { return step(edge).sign() == 0; };
    const auto is_known = [&](const Edge& edge) {
      return term.probe.at(edge.from) && term.probe.at(edge.to);
    };
    if (!std::all_of(samples.moves().begin(), samples.moves().end(), is_known) ||
        std::all_of(samples.moves().begin(), samples.moves().end(), is_still)) {
      continue;
    }
    for (const auto& block : moduli.blocks) {
      const Channel& modulus = quantities_.channel(block.first);
      const auto is_positive = [&](size_t point) { return modulus.probe.at(point).value_or(0) > 0; };
      const auto divides = [&](const Edge& edge) {
        return modulo(step(edge), *modulus.probe.at(edge.from)) == 0;
      };
      if (!std::all_of(samples.reached().begin(), samples.reached().end(), is_positive) ||
          !std::all_of(samples.moves().begin(), samples.moves().end(), divides)) {
        continue;
      }
      Guess guess{
          Guess::Kind::invariant, "residue", {fmt::format("{} % {}", bracketed(term.term), modulus.term)}, 5};
      guess.needs_lemmas = std::any_of(
          samples.stray_moves().begin(), samples.stray_moves().end(),
          [&](const Edge& edge) { return is_known(edge) && is_positive(edge.from) && !divides(edge); });
      const auto is_multiple = [&](size_t point) {
        return modulo(term.probe.at(point).value_or(1), *modulus.probe.at(point)) == 0;
      };
      if (guess.needs_lemmas &&
          std::all_of(samples.reached().begin(), samples.reached().end(), is_multiple)) {
        guess = {Guess::Kind::always, "multiple", {guess.subject.text + " == 0"}, guess.cost};
      }
      if (mentions(term.term, "in")) guess.sum = term.term;
      guesses.push_back(std::move(guess));
      break;
    }
  }
  return guesses;
}

}  // namespace pagoda::discover
