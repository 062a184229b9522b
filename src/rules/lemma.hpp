#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// What a proved `lemma` tells of the situation's last state and move: its instances that the claim names or,
// if it names none, all of it.
Term known_of_lemma(Context& context, const model::Claim& lemma, const Situation& situation);

}  // namespace pagoda::rules
