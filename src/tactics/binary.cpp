// Decides linear arithmetic with xor, on ints of any size, by automata on their binary digits.
#include <algorithm>
#include <unordered_map>

#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "tactics/automaton.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_binary_cases = 256;

// What an int term is made of by sums, constant factors and xor.
void gather_unknowns(const Term& term, std::set<Term>& seen, Terms& unknowns) {
  for (const auto& [part, weight] : logic::Linear::of(term).coefficients) {
    if (!seen.insert(part).second) continue;
    if (!part.is(Op::bitwise_xor)) {
      unknowns.push_back(part);
      continue;
    }
    for (const Term& operand : part.arguments()) gather_unknowns(operand, seen, unknowns);
  }
}

bool is_constant_division(const Term& term) {
  return (term.is(Op::modulo) || term.is(Op::floor_divide)) && term[1].is_constant();
}

// Computes the digits of an int term one by one, from those of its unknowns. Its state is its carries.
class DigitCircuit {
 public:
  using Carries = std::vector<mpz_class>;

  DigitCircuit(const Term& term, const Terms& unknowns) {
    for (const Term& unknown : unknowns) places_.emplace(unknown, places_.size());
    wire(term);
  }

  const Carries& start() const { return start_; }
  size_t size() const { return gates_.size() + 1; }

  bool next_digit(Carries& carries, size_t letter) const {
    std::vector<bool> digits(places_.size());
    const size_t first_gate = places_.size() - gates_.size();
    for (size_t i = 0; i < first_gate; ++i) digits[i] = ((letter >> i) & 1U) != 0;
    for (size_t i = 0; i < gates_.size(); ++i) {
      mpz_class& total = carries[i];
      for (const auto& [place, weight] : gates_[i].inputs) {
        if (digits[place]) total += weight;
      }
      digits[first_gate + i] = mpz_odd_p(total.get_mpz_t()) != 0;
      total >>= 1;
      if (!gates_[i].carries) total = 0;
    }
    return digits.back();
  }

 private:
  // A weighted sum; an xor is one that drops its carry.
  struct Gate {
    bool carries = true;
    std::vector<std::pair<size_t, mpz_class>> inputs;
  };

  size_t wire(const Term& term) {
    if (const auto known = places_.find(term); known != places_.end()) return known->second;
    Gate gate{!term.is(Op::bitwise_xor), {}};
    const logic::Linear sum = logic::Linear::of(term);
    if (gate.carries) {
      for (const auto& [part, weight] : sum.coefficients)
        gate.inputs.emplace_back(wire(part), weight.get_num());
    } else {
      for (const Term& part : term.arguments()) gate.inputs.emplace_back(wire(part), 1);
    }
    gates_.push_back(gate);
    start_.push_back(sum.constant.get_num());
    return places_.emplace(term, places_.size()).first->second;
  }

  std::unordered_map<Term, size_t> places_;
  std::vector<Gate> gates_;
  Carries start_;
};

class BinaryDecision {
 public:
  Automaton of(const Term& formula) {
    if (!formula.is_closed()) return build(formula);
    if (const auto known = done_.find(formula); known != done_.end()) return known->second;
    return done_[formula] = build(formula);
  }

 private:
  Automaton build(const Term& formula) {
    if (formula.is_constant()) return {{}, {{0, formula.is_true()}}};
    if (formula.is(Op::logical_not)) return AutomatonBuilder::complement(of(formula[0]));
    if (formula.is(Op::logical_and) || formula.is(Op::logical_or)) return connected(formula);
    if (formula.is(Op::forall) || formula.is(Op::exists)) return quantified(formula);
    if (formula.is(Op::conditional))
      return of(logic::logical_and(
          {logic::implies(formula[0], formula[1]), logic::logical_or({formula[0], formula[2]})}));
    if (formula.is(Op::equal) && formula[0].sort() == Sort::boolean) {
      return builder_.combine(of(formula[0]), of(formula[1]), [](bool a, bool b) { return a == b; });
    }
    if (logic::is_comparison(formula) && formula[0].sort() == Sort::integer) return compared(formula);
    return {{track_of(formula)}, {{0, false}, {0, true}}};  // any other atom is the sign of an unknown
  }

  Automaton connected(const Term& formula) {
    const bool all = formula.is(Op::logical_and);
    Automaton result = of(logic::boolean(all));
    for (const Term& part : formula.arguments()) {
      result = all ? builder_.combine(result, of(part), [](bool a, bool b) { return a && b; })
                   : builder_.combine(result, of(part), [](bool a, bool b) { return a || b; });
      if (result.always(!all)) break;
    }
    return result;
  }

  Automaton quantified(const Term& formula) {
    const logic::Placeholders bound(logic::bound_sorts(formula));
    const Term body = logic::open(formula, bound.variables()).body;
    if (formula.is(Op::exists)) return for_some(bound.variables(), body);
    return AutomatonBuilder::complement(for_some(bound.variables(), logic::logical_not(body)));
  }

  Automaton for_some(const Terms& variables, const Term& body) {
    Automaton result = of(body);
    for (const Term& variable : variables) result = builder_.project(result, track_of(variable));
    return result;
  }

  Automaton compared(const Term& comparison) {
    builder_.charge(1000);
    const auto plain = lifted(comparison, most_binary_cases);
    require(plain.has_value(), "a comparison has too many cases");
    if (*plain != comparison) return of(*plain);
    Terms unknowns;
    std::set<Term> seen;
    gather_unknowns(comparison[0], seen, unknowns);
    const auto division = std::ranges::find_if(unknowns, is_constant_division);
    if (division != unknowns.end()) return with_quotient(comparison, *division);
    std::map<size_t, Term> by_track;
    for (const Term& unknown : unknowns) by_track[track_of(unknown)] = unknown;
    return read_digits(comparison, by_track);
  }

  Automaton with_quotient(const Term& comparison, const Term& division) {
    const logic::Placeholders quotient({Sort::integer});
    const Term remainder = division[0] - division[1] * quotient[0];
    const Term value = division.is(Op::modulo) ? remainder : quotient[0];
    return for_some(
        quotient.variables(),
        logic::logical_and({logic::between(logic::integer(0), remainder, division[1] - logic::integer(1)),
                            logic::substitute(comparison, {{division, value}})}));
  }

  // a == b if all digits of a - b are 0; a <= b if those of a - b - 1 end in ones.
  Automaton read_digits(const Term& comparison, const std::map<size_t, Term>& by_track) {
    Automaton result;
    Terms unknowns;
    for (const auto& [track, unknown] : by_track) {
      result.tracks.push_back(track);
      unknowns.push_back(unknown);
    }
    AutomatonBuilder::check_tracks(unknowns.size());
    const bool is_equation = comparison.is(Op::equal);
    const Term difference = comparison[0] - comparison[1] - logic::integer(is_equation ? 0 : 1);
    const DigitCircuit circuit(difference, unknowns);
    std::vector<DigitCircuit::Carries> states = {circuit.start(), {}};  // in state 1 an equation has failed
    std::map<DigitCircuit::Carries, uint32_t> numbers = {{circuit.start(), 0}};
    for (size_t state = 0; state < states.size(); ++state) {
      builder_.charge(8 * result.letters() * circuit.size());
      for (size_t letter = 0; letter < result.letters(); ++letter) {
        DigitCircuit::Carries carries = states[state];
        const bool digit = state == 1 || circuit.next_digit(carries, letter);
        if (state == 1 || (is_equation && digit)) {
          result.edges.push_back({1, false});
          continue;
        }
        const auto [entry, is_new] = numbers.try_emplace(carries, states.size());
        if (is_new) states.push_back(carries);
        result.edges.push_back({entry->second, is_equation || digit});
      }
    }
    return builder_.minimise(settled(result));
  }

  // Under one repeated letter the carries come to rest, and the digit given there is the last.
  static Automaton settled(Automaton digits) {
    for (size_t place = digits.edges.size(); place-- > 0;) {
      const size_t letter = place % digits.letters();
      size_t state = place / digits.letters();
      while (digits.edge(state, letter).next != state) state = digits.edge(state, letter).next;
      digits.edges[place].accepts = digits.edge(state, letter).accepts;
    }
    return digits;
  }

  // What is not understood is an unknown of its own. That is sound only if no quantifier can change it.
  size_t track_of(const Term& unknown) {
    require(unknown.is_closed() || (unknown.is(Op::variable) && unknown.sort() != Sort::real),
            "a quantifier reaches beyond linear arithmetic and xor");
    return tracks_.emplace(unknown, tracks_.size()).first->second;
  }

  AutomatonBuilder builder_;
  std::unordered_map<Term, size_t> tracks_;
  std::unordered_map<Term, Automaton> done_;
};

}  // namespace

bool holds_in_binary(const Term& formula) { return BinaryDecision().of(formula).always(true); }

Goals decide_binary(const logic::Goal& goal, const Arguments& /*arguments*/) {
  require(holds_in_binary(logic::logical_not(logic::logical_and(goal.denial()))),
          "the automaton finds a counterexample");
  return {};
}

}  // namespace pagoda::tactics
