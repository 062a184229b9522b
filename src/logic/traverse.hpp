#pragma once

#include <functional>
#include <map>

#include "logic/term.hpp"

// Each of these meets a shared subterm once. No variable is ever captured.
namespace pagoda::logic {

// Parents first, from left to right; `visitor` returns whether to go on into the arguments.
// Binders are not opened, so mind `is_closed`.
void visit(const Terms& roots, const std::function<bool(const Term&)>& visitor);
// Whether `wanted` holds of some subterm, closed or not.
inline bool any_subterm(const Terms& roots, const std::function<bool(const Term&)>& wanted) {
  bool found = false;
  visit(roots, [&](const Term& term) { return !(found = found || wanted(term)); });
  return found;
}
// The distinct closed subterms that satisfy `wanted`, inner ones first.
Terms collect(const Terms& roots, const std::function<bool(const Term&)>& wanted);
Terms collect(const Terms& roots, Op op);
Terms free_variables(const Terms& roots);  // placeholders too
bool contains(const Term& term, const Term& part);
bool contains_any(const Term& term, const Terms& parts);

// Rebuilds from the leaves up, passing each rebuilt subterm through `step`. Binders are opened on
// placeholders.
Term rewrite(const Term& term, const std::function<Term(const Term&)>& step);

// Replaces variables, or whole subterms, all at once.
using Substitution = std::map<Term, Term>;
Term substitute(const Term& term, const Substitution& replacements);
Term substitute(const Term& term, const Terms& from, const Terms& to);

// A function given by a term.
struct Lambda {
  Terms parameters;
  Term body;

  Term operator()(const Terms& arguments) const { return substitute(body, parameters, arguments); }
};
Term substitute(const Term& term, const Function& function, const Lambda& definition);

}  // namespace pagoda::logic
