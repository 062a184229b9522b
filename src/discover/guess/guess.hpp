#pragma once

#include <string>

#include "discover/term.hpp"

namespace pagoda::discover {

// A lemma that the samples bear out.
struct Guess {
  // The template that it comes from, which names the lemma.
  enum class Kind {
    conserved,
    parity,
    residue,
    colouring,
    monovariant,
    pagoda,
    multiple,
    bound,
    values,
    residues,
    equation,
    condition,
    either,
    every_cell,
    ending,
    so_far,
    classes,
    holds,
  };
  Kind kind = Kind::condition;
  Term subject;
  int cost = 0;              // the lower, the likelier to be true and to be what a person would write
  Form form = Form::always;  // or `invariant`, `nonincreasing` or `nondecreasing`
  // The quantity in the subject. If it has a fold, its starting value is worth a lemma of its own.
  Term quantity = {};
  std::string picture = {};  // comment lines
  Term frontier = {};        // a further condition that an argument from this one may need

  int64_t modulus = 0;        // of an invariant that is the quantity's remainder by a number
  bool needs_lemmas = false;  // some move from a stray state breaks it
  bool is_basic = false;  // a small bound on a scalar or on each cell, a size, or that some cells are fixed
  bool defines = false;   // it gives a scalar in terms of the others, or a term of the claim
  bool is_loose = false;  // the samples bear out a tighter one
};

using Guesses = std::vector<Guess>;

}  // namespace pagoda::discover
