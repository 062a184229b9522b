#include "logic/abstraction.hpp"

#include "logic/operators.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {
namespace {

const std::vector<Op> opaque_ops = ops_where(&OpRow::is_opaque);

bool has_any(const Term& term, const std::vector<Op>& ops) {
  return std::ranges::any_of(ops, [&](Op op) { return term.has(op); });
}

}  // namespace

Term Abstraction::hide(const Term& term, const std::vector<Op>& ops) {
  if (!has_any(term, ops)) return term;
  return rewrite(term, [&](const Term& part) { return is_in(part.op(), ops) ? hide_root(part) : part; });
}

Term Abstraction::hide_opaque(const Term& term) { return hide(term, opaque_ops); }

Term Abstraction::hide_root(const Term& term) {
  if (term.is(Op::multiply)) {
    if (!is_nonlinear(term)) return term;
    const Terms& factors = term.arguments();
    if (factors[0].is_constant())
      return factors[0] * hide_root(multiply({factors.begin() + 1, factors.end()}));
    if (const auto whole = as_integer(term); whole && *whole != term) return to_real(hide_root(*whole));
  }
  const auto [shape, parts] = term.is_binder()         ? skeleton(term)
                              : term.is(Op::algebraic) ? Skeleton{term, {}}
                                                       : Skeleton{{}, term.arguments()};
  std::string& name = function_names_[{term.op(), shape}];
  if (name.empty()) name = names_.fresh_name("hidden");
  return Function{name, mapped(parts, &Term::sort), term.sort()}(parts);
}

bool has_opaque(const Term& term) { return has_any(term, opaque_ops); }
bool has_fold(const Term& term) {
  return std::ranges::any_of(opaque_ops, [&](Op op) { return op >= Op::sum && term.has(op); });
}
bool has_quantifier(const Term& term) { return term.has(Op::forall) || term.has(Op::exists); }

bool is_nonlinear(const Term& term) {
  if (term.is(Op::multiply)) return term.arguments().size() > 2 || !term[0].is_constant();
  if (term.is(Op::modulo) || term.is(Op::floor_divide)) return !term[1].is_constant();
  return term.is(Op::algebraic) || term.is(Op::divide);
}

bool has_nonlinear(const Terms& terms) { return any_subterm(terms, is_nonlinear); }

bool is_comparison(const Term& term) {
  return term.is(Op::less_equal) || term.is(Op::less) ||
         (term.is(Op::equal) && term[0].sort() != Sort::boolean);
}

}  // namespace pagoda::logic
