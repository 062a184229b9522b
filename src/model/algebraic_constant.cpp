#include <fmt/core.h>

#include <algorithm>

#include "algebra/polynomial.hpp"
#include "model/machine.hpp"

namespace pagoda::model {
namespace {

using algebra::Univariate;

constexpr size_t kMostConstantDegree = 254;

struct Quotient {
  Univariate above;
  Univariate below{1};
};

Quotient quotient_of(Univariate above, Univariate below) {
  if (std::max(above.degree(), below.degree()) > kMostConstantDegree) {
    throw Unsupported("an algebraic constant passes the limit of degree 256");
  }
  return {std::move(above), std::move(below)};
}

Quotient operator*(const Quotient& a, const Quotient& b) {
  return quotient_of(a.above * b.above, a.below * b.below);
}
Quotient operator+(const Quotient& a, const Quotient& b) {
  return quotient_of(a.above * b.below + b.above * a.below, a.below * b.below);
}
Quotient operator-(const Quotient& a) { return {Univariate() - a.above, a.below}; }

// Finds the reals at which the condition may change its truth: between two of them it is constant.
class Breakpoints {
 public:
  Breakpoints(Machine& machine, const Constant& constant) : machine_(machine), constant_(constant) {
    scan(constant.condition);
    sort_unique(points_);
  }

  const std::vector<Number>& points() const { return points_; }

 private:
  bool varies(const ExprPtr& expr) {
    return machine_.reads(expr).free_slots.contains(constant_.unknown.slot);
  }

  [[noreturn]] void refuse(const Expr& expr) const {
    throw InputError(
        {expr.span, fmt::format("the condition on {} must compare polynomials in it", constant_.name)});
  }

  void scan(const ExprPtr& expr) {
    if (!varies(expr)) return;
    if (is_comparison(expr->op) && expr->operands[0]->type.kind == Type::Kind::real) {
      add_roots((quotient(expr->operands[0]) + -quotient(expr->operands[1])).above);
      return;
    }
    if (expr->type.kind != Type::Kind::boolean || expr->op == Op::call || expr->op == Op::fold) refuse(*expr);
    for_each_child(*expr, [&](const ExprPtr& child) { scan(child); });
  }

  void add_roots(const Univariate& polynomial) {
    if (polynomial.degree() == 0) return;
    for (Number& root : Number::real_roots(polynomial.coefficients())) points_.push_back(std::move(root));
  }

  Quotient inverse(const Quotient& a) {
    add_roots(a.above);
    return {a.below, a.above};
  }

  Quotient quotient(const ExprPtr& expr) {
    if (!varies(expr)) return {Univariate(machine_.evaluate(*expr, {}).number())};
    const auto operand = [&](size_t i) { return quotient(expr->operands[i]); };
    if (expr->op == Op::local) return {Univariate::variable()};
    if (expr->op == Op::negate) return -operand(0);
    if (expr->op == Op::add) return operand(0) + operand(1);
    if (expr->op == Op::subtract) return operand(0) + -operand(1);
    if (expr->op == Op::multiply) return operand(0) * operand(1);
    if (expr->op == Op::divide) return operand(0) * inverse(operand(1));
    if (expr->op != Op::power || varies(expr->operands[1])) refuse(*expr);
    const Number exponent = machine_.evaluate(*expr->operands[1], {}).number();
    const Quotient factor = exponent < 0 ? inverse(operand(0)) : operand(0);
    Quotient result{Univariate(1)};
    for (Number done = 0; done < abs(exponent); done = done + 1) result = result * factor;
    return result;
  }

  Machine& machine_;
  const Constant& constant_;
  std::vector<Number> points_;
};

Number rational_between(const Number& low, const Number& high) {
  for (Number scale = 1;; scale = scale * 2) {
    Number candidate = (floor(low * scale) + 1) / scale;
    if (candidate < high) return candidate;
  }
}

}  // namespace

Number solve_algebraic_constant(Machine& machine, const Constant& constant) {
  const auto fits = [&](const Number& candidate) {
    machine.slot(constant.unknown.slot) = candidate;
    try {
      return machine.test(*constant.condition, {});
    } catch (const Fault&) {
      return false;
    }
  };
  const std::vector<Number> points = Breakpoints(machine, constant).points();
  std::vector<Number> solutions;
  std::ranges::copy_if(points, std::back_inserter(solutions), fits);
  bool infinitely_many =
      points.empty() ? fits(0) : fits(floor(points.front()) - 1) || fits(floor(points.back()) + 1);
  for (size_t i = 1; i < points.size(); ++i)
    infinitely_many |= fits(rational_between(points[i - 1], points[i]));
  if (solutions.size() == 1 && !infinitely_many) return solutions[0];

  std::string problem = "no real number fits";
  if (infinitely_many) {
    problem = "infinitely many reals fit";
  } else if (!solutions.empty()) {
    problem = fmt::format("both {} and {} fit", solutions[0].display(), solutions[1].display());
  }
  throw InputError(
      {constant.span, fmt::format("{} the condition on {}", problem, constant.name),
       fmt::format("exactly one must: give an equation, and a bound such as `{} > 0`", constant.name)});
}

}  // namespace pagoda::model
