#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/evaluator.hpp"
#include "report/patience.hpp"

// The things that a claim is about, whose values are shown beside each position.
namespace pagoda::report {

using model::Form;
using model::Number;
using model::State;
using model::Values;

struct Quantity {
  std::string label;  // as the spec writes it
  model::ExprPtr expr;
};
using Quantities = std::vector<Quantity>;

// As the spec writes it, without brackets round the whole.
std::string spelling_of(const model::Expr& expr);

// The claim's subject and hints, and the defs and compared terms within them.
Quantities quantities_of(const model::Spec& spec, const model::Claim& claim);
// The terms with primes that a `step` claim compares, each followed by what it is compared with. They have a
// value for each move, and may read the arguments that `after` binds.
Quantities changes_in(const model::Spec& spec, const model::Claim& claim);
// Adds what any claim of the spec calls an invariant, a monovariant or a measure.
Quantities with_standing_quantities(const model::Spec& spec, Quantities quantities);
bool is_about_a_quantity(model::Form form);

struct Reading {
  std::string name;
  std::string text;
  bool changed = false;
  std::optional<double> number = {};
};

Reading reading_of(const model::Spec& spec, std::string name, const model::Type& type,
                   const model::Value& value);
// Never throws: it reads "?" where the value cannot be had, and "fault" where the expression faults.
Reading measure(model::Evaluator& evaluator, const Quantity& quantity, const model::Moment& moment);

}  // namespace pagoda::report
