#pragma once

#include <string>
#include <vector>

#include "model/spec.hpp"

// What a spec's windows on states and moves mean for a search, whatever the instance.
namespace pagoda::search {

// Some variable has infinitely many values and no window, so the states may never run out.
bool lacks_a_window(const model::Spec& spec);
// Widening lets in more starts, states or moves.
bool can_widen(const model::Spec& spec);
// How far it makes sense to widen: a window that lists its values grows by listing more.
int64_t widest_widening(const model::Spec& spec);
// Such as "n in 1..2000", each once. It leaves out the variables that `from` pins.
std::vector<std::string> window_phrases(const model::Spec& spec, const model::ExprPtr& from);

}  // namespace pagoda::search
