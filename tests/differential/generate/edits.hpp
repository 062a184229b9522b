#pragma once

#include <functional>
#include <string>
#include <vector>

#include "differential/naive/program.hpp"

// Small changes to a spec's text, placed by its syntax tree. A result need not load.
namespace pagoda::differential {

struct Edit {
  size_t begin = 0;
  size_t end = 0;
  std::string replacement;

  static Edit of(const Span& span, std::string text) { return {span.begin, span.end, std::move(text)}; }
  std::string applied_to(std::string text) const { return text.replace(begin, end - begin, replacement); }
};

std::string bracketed(const naive::Node& node);

// Each changes one guard, constant, weight or strategy.
std::vector<Edit> mutations(const naive::Program& program);

// Drops and simplifies parts for as long as `still_fails`.
std::string shrink(std::string text, const std::string& path,
                   const std::function<bool(const std::string&)>& still_fails);

}  // namespace pagoda::differential
