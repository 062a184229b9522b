#pragma once

#include <string_view>

#include "logic/algebraic.hpp"
#include "logic/term.hpp"

// How terms are stored. For the builders alone.
namespace pagoda::logic {

struct Node {
  Op op = Op::constant;
  Sort sort = Sort::boolean;
  Terms arguments = {};
  mpq_class value = {};
  std::string name = {};
  std::vector<Sort> binds = {};
  // Of a bound variable: how many variables are bound after it by the binders around this place.
  size_t index = 0;
  std::shared_ptr<const Root> root = {};

  // `intern` works out the rest.
  uint64_t hash = 0;
  uint64_t ops = 0;  // a bit for each operator inside
  size_t size = 1;
  size_t depth = 1;
  size_t loose = 0;  // how many variables of outer binders it can see
  bool has_placeholder = false;
};

// The one term with this content. Nothing is simplified.
Term intern(Node node);
Term make_node(Op op, Sort sort, Terms arguments);

void check_sort(const Term& term, Sort sort);
Sort number_sort(const Terms& parts);  // real if any is
Term convert(const Term& term, Sort sort);
bool is_ground(const Term& term);  // a polynomial in algebraic constants

}  // namespace pagoda::logic
