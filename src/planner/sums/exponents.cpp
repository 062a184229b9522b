#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_windows = 10;
constexpr size_t most_split_powers = 4;
constexpr long widest_window = 12;

// Powers of one base whose exponents are `first` to `last` above that of `anchor`.
struct Window {
  Term anchor;
  long first = 0;
  long last = 0;
};

std::vector<Window> windows_of(const Terms& powers) {
  std::vector<Window> windows;
  for (const Term& power : powers) {
    const auto gap_to = [&](const Window& window) { return power[1] - window.anchor[1]; };
    const auto near = std::ranges::find_if(windows, [&](const Window& window) {
      return window.anchor[0] == power[0] && gap_to(window).is_constant() &&
             abs(gap_to(window).value()) <= widest_window;
    });
    if (near == windows.end()) {
      windows.push_back({power});
      continue;
    }
    const long gap = gap_to(*near).value().get_num().get_si();
    near->first = std::min(near->first, gap);
    near->last = std::max(near->last, gap);
  }
  return windows;
}

// Whether the goal multiplies a power by an irrational number, so that linear laws are not enough.
bool scales_powers(const Terms& formulas) {
  const Terms products = logic::collect(formulas, Op::multiply);
  return std::ranges::any_of(products, [](const Term& product) {
    const auto is_irrational = [](const Term& t) { return t.has(Op::algebraic) && !t.has(Op::power); };
    return product.has(Op::power) && std::ranges::any_of(product.arguments(), is_irrational);
  });
}

void multiply_powers(Chain& chain) {
  for (const Term& product : logic::collect(chain.formulas(), Op::multiply)) {
    Terms factors;
    for (const Term& factor : product.arguments()) {
      const Term& bare = factor.is(Op::to_real) ? factor[0] : factor;
      if (bare.is(Op::power)) factors.push_back(bare);
    }
    if (factors.size() >= 2) chain.apply("power_product", Words().terms({factors[0], factors[1]}));
  }
}

// b^(e + f) is b^e b^f, where the goal has b^e too.
void split_powers(Chain& chain, const Terms& powers) {
  if (powers.size() > most_split_powers) return;
  for (const Term& whole : powers) {
    for (const Term& part : powers) {
      const Term rest = whole[1] - part[1];
      if (whole[0] != part[0] || rest.is_constant() || rest.size() >= whole[1].size()) continue;
      chain.apply("power_product", Words().terms({part, logic::power(part[0], rest)}));
    }
  }
}

// (ab)^e is a^e b^e, and for a square that is a^(2e).
void split_bases(Chain& chain, const Terms& powers) {
  for (const Term& power : powers) {
    if (!power[0].is(Op::multiply)) continue;
    const Terms& factors = power[0].arguments();
    const Term first = logic::power(factors[0], power[1]);
    const Term rest = logic::power(logic::multiply({factors.begin() + 1, factors.end()}), power[1]);
    chain.apply("power_product", Words().terms({first, rest}));
  }
}

void reduce_powers(Chain& chain, const Terms& powers) {
  constexpr long largest_modulus = 100;
  std::vector<long> moduli;
  for (const Term& remainder : logic::collect(chain.formulas(), Op::modulo)) {
    if (remainder[1].is_constant() && remainder[1].value() <= largest_modulus) {
      add_once(moduli, remainder[1].value().get_num().get_si());
    }
  }
  for (const Term& power : powers) {
    for (const long modulus : moduli) chain.apply("power_residues", Words().term(power).number(modulus));
  }
}

}  // namespace

void equate_powers(Chain& chain) {
  const Terms stated = logic::collect(chain.formulas(), Op::power);
  multiply_powers(chain);
  split_powers(chain, stated);
  split_bases(chain, stated);
  for (const Window& window : windows_of(logic::collect(chain.formulas(), Op::power))) {
    if (window.first == window.last) continue;
    const Term lowest = logic::power(window.anchor[0], window.anchor[1] + logic::integer(window.first));
    chain.apply("power_steps",
                Words().term(lowest).number(0).number(window.last - window.first - 1).number(0));
  }
}

void relate_powers(Chain& chain, long reach) {
  if (!chain.goal().has(Op::power)) return;
  const bool with_products = scales_powers(chain.formulas());
  const Terms stated = logic::collect(chain.formulas(), Op::power);
  multiply_powers(chain);
  split_powers(chain, stated);
  split_bases(chain, stated);
  reduce_powers(chain, stated);
  const Terms powers = logic::collect(chain.formulas(), Op::power);
  chain.apply("power_order");
  std::vector<Window> windows = windows_of(powers);
  if (windows.size() > most_windows) windows.resize(most_windows);
  for (const Window& window : windows) {
    if (window.anchor[0].is_number(-1)) continue;
    // Two windows that each reach one way cover a gap in either direction.
    chain.apply("power_steps", Words()
                                   .term(window.anchor)
                                   .number(window.first - reach)
                                   .number(window.last)
                                   .number(with_products ? 1 : 0));
  }
}

}  // namespace pagoda::planner::sums
