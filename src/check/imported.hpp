#pragma once

#include <set>

#include "model/spec.hpp"

namespace pagoda::check {

// The imported lemmas that are worth proving for these claims, though no `using` names them: those that speak
// only of what the claims or the rules do.
std::set<size_t> imported_lemmas_for(const model::Spec& spec, const std::set<size_t>& claims);

}  // namespace pagoda::check
