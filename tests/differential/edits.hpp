#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/spec.hpp"

// Small changes to a spec's text, placed by its IR. A result need not load.
namespace pagoda::differential {

struct Edit {
  size_t begin = 0;
  size_t end = 0;
  std::string replacement;

  std::string applied_to(std::string text) const { return text.replace(begin, end - begin, replacement); }
};

// Each changes one guard, constant, weight or strategy.
std::vector<Edit> mutations(const model::Spec& spec);

// Drops and simplifies parts for as long as `still_fails`, which sees only texts that load.
std::string shrink(std::string text, const std::string& path,
                   const std::function<bool(const model::SpecPtr&)>& still_fails);

}  // namespace pagoda::differential
