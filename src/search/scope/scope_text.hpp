#pragma once

#include <set>
#include <string>
#include <vector>

#include "evidence/question.hpp"

namespace pagoda::search {

// What the records cover: "N in 2..5, 312,000 states". Windows are named if they left something out.
// `tried` has the values that each binder of a lemma took.
std::string scope_text(const evidence::Question& question,
                       const std::vector<evidence::SearchedInstance>& records, bool proved,
                       const std::vector<std::set<model::Value>>& tried = {});
// Where a counterexample lies: "N = 12", or the windows if there are no parameters.
std::string instance_text(const evidence::Question& question, const model::Values& parameters,
                          int64_t widening);

}  // namespace pagoda::search
