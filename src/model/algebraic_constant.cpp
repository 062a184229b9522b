#include <fmt/core.h>

#include <algorithm>

#include "model/machine.hpp"

namespace pagoda::model {
namespace {

using Coefficients = std::vector<Number>;  // from the constant term up

Coefficients operator*(const Coefficients& a, const Coefficients& b) {
  if (a.size() + b.size() > 256) throw Unsupported("an algebraic constant passes the limit of degree 256");
  Coefficients product(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) product[i + j] = product[i + j] + a[i] * b[j];
  }
  return product;
}

Coefficients add_multiple(Coefficients a, const Coefficients& b, int64_t multiple) {
  a.resize(std::max(a.size(), b.size()));
  for (size_t i = 0; i < b.size(); ++i) a[i] = a[i] + b[i] * multiple;
  return a;
}

struct Quotient {
  Coefficients above;
  Coefficients below = {1};
};

Quotient add_multiple(const Quotient& a, const Quotient& b, int64_t multiple) {
  return {add_multiple(a.above * b.below, b.above * a.below, multiple), a.below * b.below};
}

// Finds the reals at which the condition may change its truth: between two of them it is constant.
class Breakpoints {
 public:
  Breakpoints(Machine& machine, const Constant& constant) : machine_(machine), constant_(constant) {
    scan(constant.condition);
    std::sort(points_.begin(), points_.end());
    points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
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
    const bool compares = expr->op == Op::equal || expr->op == Op::less || expr->op == Op::less_equal;
    if (compares && expr->operands[0]->type.kind == Type::Kind::real) {
      add_roots(add_multiple(quotient(expr->operands[0]), quotient(expr->operands[1]), -1).above);
      return;
    }
    if (expr->type.kind != Type::Kind::boolean || expr->op == Op::call || expr->op == Op::fold) refuse(*expr);
    for_each_child(*expr, [&](const ExprPtr& child) { scan(child); });
  }

  void add_roots(Coefficients polynomial) {
    while (!polynomial.empty() && polynomial.back() == 0) polynomial.pop_back();
    if (polynomial.size() < 2) return;
    for (Number& root : Number::real_roots(polynomial)) points_.push_back(std::move(root));
  }

  Quotient inverse(const Quotient& a) {
    add_roots(a.above);
    return {a.below, a.above};
  }

  Quotient quotient(const ExprPtr& expr) {
    if (!varies(expr)) return {{machine_.evaluate(*expr, {}).number()}};
    const auto operand = [&](size_t i) { return quotient(expr->operands[i]); };
    const auto product = [](const Quotient& a, const Quotient& b) {
      return Quotient{a.above * b.above, a.below * b.below};
    };
    switch (expr->op) {
      case Op::local: return {{0, 1}};
      case Op::negate: return product({{-1}}, operand(0));
      case Op::add: return add_multiple(operand(0), operand(1), 1);
      case Op::subtract: return add_multiple(operand(0), operand(1), -1);
      case Op::multiply: return product(operand(0), operand(1));
      case Op::divide: return product(operand(0), inverse(operand(1)));
      case Op::power: {
        if (varies(expr->operands[1])) refuse(*expr);
        const Number exponent = machine_.evaluate(*expr->operands[1], {}).number();
        const Quotient factor = exponent < 0 ? inverse(operand(0)) : operand(0);
        Quotient result{{1}};
        for (Number done = 0; done < abs(exponent); done = done + 1) result = product(result, factor);
        return result;
      }
      default: refuse(*expr);
    }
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
  std::copy_if(points.begin(), points.end(), std::back_inserter(solutions), fits);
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
