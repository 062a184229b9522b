#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/lists.hpp"

// The parts from which candidates are put together.
namespace pagoda::prove {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  for (const std::string& word : second) add_once(first, word);
  return first;
}

// A rule with some of its arguments, and the lemmas that those name.
struct Way {
  std::string rule;
  Words arguments = {};
  Words lemmas = {};
  bool explains = true;       // if it fails, that is worth telling the user
  bool lacks_ending = false;  // no hint or lemma says why play ends

  Way with(const Way& more) const {
    return {rule, arguments + more.arguments, lemmas + more.lemmas, explains && more.explains,
            lacks_ending || more.lacks_ending};
  }
};
using Ways = std::vector<Way>;

inline Way option(const std::string& argument) { return {"", {argument}, {}, false}; }

inline Ways each_with(const Ways& ways, const Ways& options) {
  Ways all;
  for (const Way& way : ways) {
    for (const Way& more : options) all.push_back(way.with(more));
  }
  return all;
}

}  // namespace pagoda::prove
