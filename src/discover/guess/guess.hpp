#pragma once

#include <vector>

#include "discover/text.hpp"

namespace pagoda::discover {

// A lemma that the samples bear out.
struct Guess {
  enum class Kind { always, invariant, nonincreasing, nondecreasing };
  Kind kind = Kind::always;
  std::string name;
  Phrase subject;
  int cost = 0;  // the lower, the likelier to be true and to be what a person would write
  // A sum in the subject whose starting value is worth a lemma of its own.
  std::string sum = {};
  // Further lemmas that an argument from this one may need: a name and a claim's form each.
  std::vector<std::pair<std::string, std::string>> companions = {};

  bool needs_lemmas = false;  // some move from a stray state breaks it
  bool is_loose = false;      // the samples bear out a tighter one

  // The claim's form.
  std::string statement() const;
  // What it says of a single state.
  Phrase condition() const;
};

using Guesses = std::vector<Guess>;

}  // namespace pagoda::discover
