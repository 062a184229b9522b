#pragma once

#include "evidence/question.hpp"
#include "sums/octal.hpp"

// The instances that a claim about all sizes speaks of.
namespace pagoda::sums {

inline constexpr int64_t kMostRepresentatives = int64_t{1} << 22;

[[noreturn]] void not_by_sizes();

// Calls `visit` with each choice of one value from each extent, until it returns false.
void for_each_choice(const std::vector<model::Extent>& extents,
                     const std::function<bool(const model::Values&)>& visit);

// A fault in a claim's condition refutes it, so such a condition must be tried everywhere.
bool can_fault(const model::Spec& spec, const model::ExprPtr& condition);

// What is left of the values by the conjuncts that compare them with a constant.
model::Extent narrowed(model::Extent values, const std::function<bool(const model::Expr&)>& is_it,
                       const model::ExprPtr& condition, const model::SpecPtr& spec);

// Some values of each parameter, among them all that the claim speaks of.
std::vector<model::Extent> parameter_extents(const evidence::Question& question);

// Those that the moves read, or anything but the start and the bounds of a heap.
std::set<size_t> parameters_of_rules(const model::Spec& spec);

// One that the claim speaks of, with small values.
model::InstancePtr sample_of(const evidence::Question& question, std::vector<model::Extent> extents);

}  // namespace pagoda::sums
