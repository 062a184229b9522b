#pragma once

#include <unordered_map>

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A numeric term with its values on the samples, each worked out once.
class Column {
 public:
  Column(const Samples& samples, Term term) : samples_(samples), term_(std::move(term)) {}

  const Term& term() const { return term_; }
  // None for a fault, or where the interpreter cannot tell.
  const std::optional<model::Number>& at(size_t point) const;

  // The form is `invariant`, `nonincreasing` or `nondecreasing`. Where a value is missing, a move neither
  // obeys it nor breaks it.
  bool is_obeyed(Form form, const std::vector<Edge>& moves) const;
  bool is_broken(Form form, const std::vector<Edge>& moves) const;

 private:
  std::optional<bool> obeys(Form form, const Edge& move) const;

  const Samples& samples_;
  Term term_;
  mutable std::unordered_map<size_t, std::optional<model::Number>> values_;
};

}  // namespace pagoda::discover
