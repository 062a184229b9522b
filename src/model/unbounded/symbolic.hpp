#pragma once

#include <exception>

#include "model/machine.hpp"
#include "model/unbounded/series.hpp"

namespace pagoda::model::unbounded {

// Evaluates with some slots standing for unknowns. Whenever an answer would differ across the current
// region, it takes one side and narrows the region; `explore` comes back for the other.
class Symbolic {
 public:
  explicit Symbolic(Machine& machine) : machine_(machine) {}

  // symbolic.cpp
  Series value(const ExprPtr& expr, const Moment& moment);

  // symbolic_fold.cpp
  Series fold(const Expr& expr, const Moment& moment);

 private:
  // What a fold's body comes to on one region. With no value, the region is filtered out.
  struct Leaf {
    Region region;
    std::vector<Unknown> unknowns;
    std::optional<Series> value;
    std::exception_ptr failure;
  };
  struct Choices {
    std::vector<bool> taken;
    size_t used = 0;
  };

  // symbolic.cpp
  bool choose();
  bool is_nonnegative(const Linear& form);
  bool is_nonnegative(const Series& series);
  bool is_zero(const Series& series) { return is_nonnegative(series) && is_nonnegative(Series() - series); }
  bool is_within(const Region& region);
  Number pin_down(const Series& series);
  void bind(const Binder& binder, const Series& series);
  bool varies(const ExprPtr& expr);
  bool holds(const ExprPtr& expr, const Moment& moment) { return !is_zero(value(expr, moment)); }
  bool is_member(const Expr& expr, const Moment& moment);
  bool contains(const Domain& domain, const Series& series, const Moment& moment);
  Series read(const Expr& expr, const Moment& moment);
  Series call(const Expr& expr, const Moment& moment);
  Series raise(const Expr& expr, const Series& base, const Series& exponent);
  Series floor_of(const Series& series);
  Series divide(const Expr& expr, const Series& a, Series b);
  Series concretely(const Expr& expr, const Moment& moment);

  // symbolic_fold.cpp
  std::vector<Leaf> explore(const Expr& fold, const Moment& moment, Unknown first,
                            const std::vector<Number>& strides);
  void evaluate_leaf(const Expr& fold, const Moment& moment, Unknown first,
                     const std::vector<Number>& strides, Leaf& leaf);
  Number choose_from(const Number& low, const Number& high);
  bool is_met(const Leaf& leaf);
  Series total(const Expr& fold, const Leaf& leaf, const Series& series);
  Linear least_value(const Expr& fold, const Leaf& leaf, const Linear& form, const Number& modulus);
  std::optional<Series> extreme(const Expr& fold, const Leaf& leaf);
  Series combine(const Expr& fold, const std::vector<Leaf>& leaves);
  Series combine_constants(const Expr& fold, const std::vector<Leaf>& leaves);

  Machine& machine_;
  std::map<size_t, Series> slots_;  // those that vary; the machine holds the rest
  Region region_;
  Choices choices_;
  Unknown next_unknown_ = 0;
  size_t leaves_ = 0;
};

}  // namespace pagoda::model::unbounded
