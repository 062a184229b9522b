#pragma once

#include <functional>

#include "syntax/tree.hpp"

// Visits the parts of a declaration, knowing which names are local at each.
namespace pagoda::naive {

using syntax::Binding;
using syntax::Declaration;
using syntax::Node;
using syntax::Statement;

struct Site {
  // `other` is what is neither read as a value nor a domain: a move that is named, or a place to store.
  enum class Role { value, domain, other };
  const Node* node = nullptr;
  Role role = Role::value;
  std::vector<std::string> locals = {};
  bool in_window = false;

  bool is_local(const std::string& name) const;
};

struct Visitor {
  std::function<void(const Site&)> node;
  std::function<void(const Statement&)> statement = {};
  std::function<void(const Binding&)> binding = {};
};

void walk(const Site& site, const Visitor& visitor);
void walk(const Declaration& declaration, const Visitor& visitor);

}  // namespace pagoda::naive
