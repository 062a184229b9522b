#pragma once

#include <variant>

#include "model/algebraic.hpp"
#include "model/number.hpp"

// How a Number is kept. For the files that implement it.
namespace pagoda::model {

// A rational that is not a small integer, or an irrational.
struct Number::Large {
  std::variant<mpq_class, Algebraic> value;
};

struct NumberAccess {
  static Number of(const Algebraic& value) {
    if (value.is_rational()) return Number(value.rational());
    Number result;
    result.large_ = std::make_shared<const Number::Large>(Number::Large{value});
    return result;
  }

  static Algebraic algebraic(const Number& number) {
    return number.is_rational() ? Algebraic(number.rational()) : std::get<Algebraic>(number.large_->value);
  }
};

}  // namespace pagoda::model
