#pragma once

#include <variant>

#include "algebra/flint.hpp"
#include "algebra/number.hpp"

// How a Number is kept. For the files that implement it.
namespace pagoda::algebra {

// A minimal polynomial, and an enclosure of one of its roots.
using Qqbar = Flint<qqbar_struct>;

// A rational that is not a small integer, or an irrational.
struct Number::Large {
  std::variant<mpq_class, Qqbar> value;

  static Number number(const Qqbar& value);
  static Qqbar qqbar(const Number& number);
};

using QqbarOperation = void (*)(qqbar_struct*, const qqbar_struct*, const qqbar_struct*);
Number combine_irrationals(const Number& a, const Number& b, QqbarOperation operation);

}  // namespace pagoda::algebra
