#include "planner/induction/truth.hpp"

#include "logic/binder.hpp"
#include "support/errors.hpp"

namespace pagoda::planner::induction {
namespace {

constexpr size_t most_evaluated_calls = 100;
constexpr size_t most_evaluated_terms = 32;

class TrueValues {
 public:
  TrueValues(const logic::Model& model, const Recursions& recursions)
      : model_(model), recursions_(recursions) {}

  // A call that it cannot work out stays.
  Term of(const Term& term) {
    return logic::rewrite(term, [&](const Term& part) {
      if (!part.is_closed()) return part;
      if (!recursions_.has_call(part)) return model_.evaluate(part);
      if (part.is_binder()) {
        const std::optional<Term> written = logic::unroll(part, most_evaluated_terms);
        return written ? of(*written) : part;
      }
      return recursions_.is_call(part) && std::ranges::all_of(part.arguments(), &Term::is_constant)
                 ? of_call(part)
                 : part;
    });
  }

 private:
  Term of_call(const Term& call) {
    const auto [known, is_new] = calls_.emplace(call, call);
    if (is_new && calls_.size() <= most_evaluated_calls) known->second = of(recursions_.at(call).body);
    return known->second;
  }

  const logic::Model& model_;
  const Recursions& recursions_;
  logic::Substitution calls_;
};

}  // namespace

std::optional<bool> truly_hold(const Terms& formulas, const logic::Model& model,
                               const Recursions& recursions) try {
  const Term truth = TrueValues(model, recursions).of(logic::logical_and(formulas));
  return truth.is_constant() ? std::optional(truth.is_true()) : std::nullopt;
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace pagoda::planner::induction
