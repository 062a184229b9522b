#include "discover/guess/guess.hpp"

#include <fmt/core.h>

namespace pagoda::discover {

std::string Guess::statement() const {
  static const Texts forms = {"always", "invariant", "nonincreasing", "nondecreasing"};
  return forms[static_cast<size_t>(kind)] + " " + unbracketed(subject.text);
}

Phrase Guess::condition() const {
  static const Texts signs = {"", "==", "<=", ">="};
  if (kind == Kind::always) return subject;
  return {fmt::format("{0} {1} start({0})", bracketed(subject.text), signs[static_cast<size_t>(kind)]),
          subject.helper};
}

}  // namespace pagoda::discover
