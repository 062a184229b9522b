#include "discover/term.hpp"

#include <boost/container_hash/hash.hpp>
#include <numeric>
#include <unordered_set>

#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

using elaborate::bool_type;
using elaborate::int_type;
using elaborate::real_type;

constexpr Work kBuiltTerm = 0.3;

Term node(Op op, const model::Type& type, const Terms& operands, size_t index = 0) {
  spend(kBuiltTerm);
  if (is_in(Term(), operands)) return {};
  return elaborate::make_reference(op, type, index, mapped(operands, &Term::expr), {});
}

Terms children_of(const Term& term) {
  Terms children;
  if (!term) return children;
  model::for_each_child(*term.expr(), [&](const model::ExprPtr& child) { children.emplace_back(child); });
  return children;
}

bool same_kind(const model::DomainPtr& a, const model::DomainPtr& b) {
  return a && b ? a->kind == b->kind && a->type == b->type : a == b;
}

// `bound` pairs the slots of the binders around the two.
bool alike(const Term& a, const Term& b, std::vector<std::pair<size_t, size_t>> bound) {
  if (a->op != b->op || a->type != b->type || a->value != b->value || a->primed != b->primed ||
      a->fold != b->fold || a->binders.size() != b->binders.size() || !same_kind(a->domain, b->domain))
    return false;
  for (size_t i = bound.size(); a.is(Op::local) && i-- > 0;) {
    if (bound[i].first == a->index || bound[i].second == b->index)
      return bound[i] == std::pair(a->index, b->index);
  }
  for (size_t i = 0; i < a->binders.size(); ++i) {
    if (!same_kind(a->binders[i].domain, b->binders[i].domain)) return false;
    bound.emplace_back(a->binders[i].slot, b->binders[i].slot);
  }
  return a->index == b->index &&
         std::ranges::equal(children_of(a), children_of(b),
                            [&](const Term& x, const Term& y) { return alike(x, y, bound); });
}

Term as_real(const Term& a) {
  if (!a.is_int()) return a;
  return a.is(Op::literal) ? literal(real_type, a->value) : node(Op::to_real, real_type, {a});
}

bool is_whole_numeral(const Term& a) {
  return a.is(Op::literal) && a.is_number() && a->value.number().is_integer();
}

// N - 1 plus 1 is N.
Term offset_by(const Term& a, const model::Number& offset) {
  if (a.is(Op::literal)) return numeral(a->value.number() + offset);
  if ((a.is(Op::add) || a.is(Op::subtract)) && a.operand(1).is(Op::literal))
    return offset_by(a.operand(0), offset + a.operand(1)->value.number() * (a.is(Op::add) ? 1 : -1));
  return offset == 0 ? a : binary(offset > 0 ? Op::add : Op::subtract, a, numeral(abs(offset)));
}

Term connected(Op op, bool neutral, const Terms& terms) {
  Term result = truth(neutral);
  for (const Term& term : terms) {
    if (!term.is_bool()) return {};
    if (term.is_truth(!neutral)) return term;
    if (!term.is_truth(neutral))
      result = result.is_truth(neutral) ? term : node(op, bool_type, {result, term});
  }
  return result;
}

}  // namespace

Term::Term(int64_t integer) : Term(literal(int_type, integer)) {}

bool Term::contains(const std::function<bool(const Term&)>& test) const {
  return expr_ && (test(*this) || std::ranges::any_of(children_of(*this), [&](const Term& child) {
                     return child.contains(test);
                   }));
}

bool Term::contains(Op op) const {
  return contains([op](const Term& part) { return part.is(op); });
}

bool operator==(const Term& a, const Term& b) { return a.expr_ == b.expr_ || (a && b && alike(a, b, {})); }

size_t Term::Hash::operator()(const Term& term) const {
  if (!term) return 0;
  size_t hash = term.is(Op::local) ? 0 : term->value.hash() + term->index;
  boost::hash_combine(hash, term->op);
  for (const Term& child : children_of(term)) boost::hash_combine(hash, (*this)(child));
  return hash;
}

Terms merged(std::initializer_list<Terms> lists) {
  Terms result;
  std::unordered_set<Term, Term::Hash> seen;
  for (const Terms& list : lists) {
    spend(static_cast<Work>(list.size()));
    std::ranges::copy_if(list, std::back_inserter(result),
                         [&](const Term& term) { return term && seen.insert(term).second; });
  }
  return result;
}

Term literal(const model::Type& type, model::Value value) {
  return elaborate::make_literal(type, std::move(value), {});
}
Term numeral(const model::Number& value) { return literal(value.is_integer() ? int_type : real_type, value); }
Term truth(bool value) { return literal(bool_type, model::Value::boolean(value)); }
Term stuck() { return node(Op::stuck, bool_type, {}); }
Term local(const model::Binder& binder) { return elaborate::make_local(binder, {}); }

Term parameter(const model::Spec& spec, size_t index) {
  return node(Op::parameter, spec.parameters[index].domain->type, {}, index);
}

Term variable(const model::Spec& spec, size_t index, const Terms& subscripts) {
  const auto fits = [](const Term& subscript, const model::Binder& axis) {
    return subscript && subscript->type == axis.domain->type;
  };
  if (!std::ranges::equal(subscripts, spec.variables[index].indices, fits)) return {};
  return node(Op::variable, spec.variables[index].domain->type, subscripts, index);
}

Term table_entry(const std::vector<mpz_class>& entries, const std::vector<size_t>& sizes,
                 const Terms& subscripts) {
  model::Values rows;
  for (const mpz_class& entry : entries) rows.emplace_back(model::Number(entry));
  model::Type type = int_type;
  for (size_t axis = sizes.size(); axis-- > 0;) {
    const auto size = static_cast<ptrdiff_t>(sizes[axis]);
    model::Values grouped;
    for (auto row = rows.begin(); row != rows.end(); row += size)
      grouped.push_back(model::Value::sequence({row, row + size}));
    rows = std::move(grouped);
    type = elaborate::collection_type(model::Type::Kind::sequence, type);
  }
  Term entry = literal(type, rows.front());
  for (const Term& subscript : subscripts) entry = node(Op::item, *entry->type.element, {entry, subscript});
  return entry;
}

Term binary(Op op, const Term& a, const Term& b) {
  if (op == Op::equal && a && b && a->type == b->type) return node(op, bool_type, {a, b});
  const bool on_ints = op == Op::floor_divide || op == Op::modulo || op == Op::bitwise_xor || op == Op::gcd;
  if (!(on_ints ? a.is_int() : a.is_number()) || !(on_ints || op == Op::power ? b.is_int() : b.is_number()))
    return {};
  const bool converts = op == Op::divide || (op != Op::power && a->type != b->type);
  const Terms operands = converts ? Terms{as_real(a), as_real(b)} : Terms{a, b};
  return node(op, is_comparison(op) ? bool_type : operands[0]->type, operands);
}

Term chain(Op op, const Terms& terms) {
  return std::accumulate(terms.begin() + 1, terms.end(), terms.front(),
                         [op](const Term& a, const Term& b) { return binary(op, a, b); });
}

Term operator+(const Term& a, const Term& b) {
  if (a.is_int() && b.is_int() && b.is(Op::literal)) return offset_by(a, b->value.number());
  return a == 0 && b.is_number() ? b : binary(Op::add, a, b);
}

Term operator-(const Term& a, const Term& b) {
  return b.is_int() && b.is(Op::literal) && a.is_int() ? a + -b : binary(Op::subtract, a, b);
}

Term operator*(const Term& a, const Term& b) {
  if (!a.is_number() || !b.is_number()) return {};
  return a == 1 ? b : b == 1 ? a : binary(Op::multiply, a, b);
}

Term operator-(const Term& a) {
  if (!a.is_number()) return {};
  return a.is(Op::literal) ? literal(a->type, -a->value.number()) : node(Op::negate, a->type, {a});
}

Term operator/(const Term& a, const Term& b) { return binary(Op::divide, a, b); }
Term operator%(const Term& a, const Term& b) { return binary(Op::modulo, a, b); }
Term quotient(const Term& a, const Term& b) { return binary(Op::floor_divide, a, b); }
Term raised(const Term& base, const Term& exponent) { return binary(Op::power, base, exponent); }
Term absolute(const Term& a) { return a.is_number() ? node(Op::absolute, a->type, {a}) : Term(); }
Term indicator(const Term& condition) { return node(Op::to_int, int_type, {condition}); }
Term size_of(const Term& collection) { return node(Op::size, int_type, {collection}); }
Term at_start(const Term& a) { return a ? node(Op::start, a->type, {a}) : a; }

Term choice(const Term& condition, const Term& then, const Term& otherwise) {
  if (!then || !otherwise || then->type != otherwise->type) return {};
  return node(Op::conditional, then->type, {condition, then, otherwise});
}

Term fold(Fold kind, std::vector<model::Binder> binders, const Term& body, const Term& where) {
  const bool tests = kind == Fold::forall || kind == Fold::exists || kind == Fold::count;
  if (!where.is_bool() || !(tests ? body.is_bool() : kind == Fold::xorsum ? body.is_int() : body.is_number()))
    return {};
  return elaborate::make_fold(kind, kind == Fold::count ? int_type : body->type, std::move(binders),
                              where.expr(), body.expr(), {});
}

Term related(const Term& a, Relation relation, const Term& b) {
  switch (relation) {
    case Relation::less: return less(a, b);
    case Relation::at_most: return binary(Op::less_equal, a, b);
    case Relation::equal: return equal(a, b);
    case Relation::unequal: return negation(equal(a, b));
    case Relation::at_least: return binary(Op::less_equal, b, a);
    case Relation::greater: break;
  }
  return less(b, a);
}

Term equal(const Term& a, const Term& b) { return binary(Op::equal, a, b); }
Term less(const Term& a, const Term& b) { return binary(Op::less, a, b); }
Term implication(const Term& a, const Term& b) { return node(Op::implies, bool_type, {a, b}); }
Term equivalence(const Term& a, const Term& b) { return node(Op::iff, bool_type, {a, b}); }
Term conjunction(const Terms& terms) { return connected(Op::logical_and, true, terms); }
Term disjunction(const Terms& terms) { return connected(Op::logical_or, false, terms); }

Term negation(const Term& a) {
  if (!a.is_bool()) return {};
  if (a.is(Op::literal)) return truth(!a->value.truth());
  if (a.is(Op::less) || a.is(Op::less_equal))
    return binary(a.is(Op::less) ? Op::less_equal : Op::less, a.operand(1), a.operand(0));
  return a.is(Op::logical_not) ? a.operand(0) : node(Op::logical_not, bool_type, {a});
}

Term one_of(const Term& term, const Terms& members) {
  if (members.size() < 2) return members.empty() ? truth(false) : equal(term, members.front());
  if (!term || !std::ranges::all_of(members, [&](const Term& one) { return one && one->type == term->type; }))
    return {};
  return elaborate::make_member(term.expr(),
                                elaborate::set_domain(term->type, mapped(members, &Term::expr), {}), {});
}

Term combination(const std::vector<mpz_class>& coefficients, const Terms& terms) {
  std::vector<size_t> order;
  for (size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] != 0) order.push_back(i);
  }
  // The constant goes last, and a positive term first if there is one.
  std::stable_partition(order.begin(), order.end(), [&](size_t i) { return terms[i] != 1; });
  const auto positive = std::ranges::find_if(order, [&](size_t i) { return coefficients[i] > 0; });
  if (positive != order.end()) std::rotate(order.begin(), positive, positive + 1);
  Term sum = 0;
  for (const size_t i : order) {
    const model::Number factor(coefficients[i]);
    if (i == order.front()) {
      sum = factor == -1 ? -terms[i] : numeral(factor) * terms[i];
    } else {
      sum = factor < 0 ? sum - numeral(-factor) * terms[i] : sum + numeral(factor) * terms[i];
    }
  }
  return sum;
}

Term balanced(const Term& sum, Relation relation) {
  Terms terms = {1};
  std::vector<mpz_class> left(1);
  std::vector<mpz_class> right(1);
  const std::function<void(const Term&, const mpz_class&)> add = [&](const Term& part,
                                                                     const mpz_class& factor) {
    if (part.is(Op::add) || part.is(Op::subtract)) {
      add(part.operand(0), factor);
      add(part.operand(1), part.is(Op::add) ? factor : mpz_class(-factor));
    } else if (part.is(Op::negate) || part.is(Op::to_real)) {
      add(part.operand(0), part.is(Op::to_real) ? factor : mpz_class(-factor));
    } else if (part.is(Op::multiply) && is_whole_numeral(part.operand(0))) {
      add(part.operand(1), factor * part.operand(0)->value.number().integer());
    } else if (is_whole_numeral(part)) {
      right[0] -= factor * part->value.number().integer();
    } else {
      terms.push_back(part);
      left.emplace_back(factor > 0 ? factor : mpz_class(0));
      right.emplace_back(left.back() - factor);
    }
  };
  add(sum, 1);
  return related(combination(left, terms), relation, combination(right, terms));
}

Term membership(const Term& term, const std::vector<int64_t>& values) {
  return one_of(term, Terms(values.begin(), values.end()));
}

Term residue_test(const Term& term, int64_t modulus, const std::vector<int64_t>& residues) {
  const Term rest = term % modulus;
  const int64_t count = std::ssize(residues);
  if (count == modulus) return truth(true);
  if (count > 1 && count + 1 == modulus)
    return negation(equal(rest, modulus * count / 2 - std::reduce(residues.begin(), residues.end())));
  if (count <= 2 || residues.back() - residues.front() >= count) return membership(rest, residues);
  if (residues.front() == 0) return less(rest, count);
  return elaborate::make_member(
      rest.expr(), elaborate::range_domain(Term(residues.front()).expr(), Term(residues.back()).expr(), {}),
      {});
}

Terms monomials(const Terms& terms, size_t degree) {
  Terms products = degree > 0 ? terms : Terms{};
  std::vector<size_t> last_factors(products.size());
  std::iota(last_factors.begin(), last_factors.end(), size_t{0});
  for (size_t begin = 0; degree > 1; --degree) {
    for (const size_t end = products.size(); begin < end; ++begin) {
      for (size_t i = last_factors[begin]; i < terms.size(); ++i) {
        products.push_back(products[begin] * terms[i]);
        last_factors.push_back(i);
      }
    }
  }
  return products;
}

model::Claim claim_of(std::string name, Form form, const Term& subject, const Term& restriction) {
  model::Claim claim;
  claim.name = std::move(name);
  claim.form = form;
  claim.subject = subject.expr();
  if (!restriction.is_truth(true)) claim.restriction = restriction.expr();
  return claim;
}

}  // namespace pagoda::discover
