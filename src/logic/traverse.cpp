#include "logic/traverse.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "logic/binder.hpp"
#include "logic/node.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::logic {
namespace {

class Rewriter {
 public:
  using Step = std::function<Term(const Term&)>;
  // `before` gives a subterm's replacement, or no term to go into it; `after` sees what was rebuilt.
  Rewriter(Step before, Step after) : before_(std::move(before)), after_(std::move(after)) {}

  Term operator()(const Term& term) {
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    Term result = before_ ? before_(term) : Term();
    if (!result) {
      result = term.is_binder() ? through_binder(term) : through_arguments(term);
      if (after_) result = after_(result);
    }
    return done_[term] = result;
  }

 private:
  Term through_arguments(const Term& term) {
    Terms parts = term.arguments();
    for (Term& part : parts) part = (*this)(part);
    return rebuild(term, parts);
  }

  Term through_binder(const Term& binder) {
    const Placeholders own(bound_sorts(binder));
    Opened inside = open(binder, own.variables());
    const Terms before = {inside.condition, inside.body};
    if (!inside.condition.is_true()) inside.condition = (*this)(inside.condition);
    inside.body = (*this)(inside.body);
    for (Term& end : inside.ends) end = (*this)(end);
    return inside.ends.empty() && before == Terms{inside.condition, inside.body} ? binder : close(inside);
  }

  Step before_;
  Step after_;
  std::unordered_map<Term, Term> done_;
};

void visit_once(const Term& term, const std::function<bool(const Term&)>& before,
                const std::function<void(const Term&)>& after, std::unordered_set<const Node*>& seen) {
  if (!seen.insert(&term.node()).second || !before(term)) return;
  for (const Term& part : term.arguments()) visit_once(part, before, after, seen);
  if (after) after(term);
}

void visit_all(const Terms& roots, const std::function<bool(const Term&)>& before,
               const std::function<void(const Term&)>& after) {
  std::unordered_set<const Node*> seen;
  for (const Term& root : roots) visit_once(root, before, after, seen);
  spend(std::floor(tuning::kTerm * static_cast<Work>(seen.size()) / 8));
}

}  // namespace

void visit(const Terms& roots, const std::function<bool(const Term&)>& visitor) {
  visit_all(roots, visitor, {});
}

Terms collect(const Terms& roots, const std::function<bool(const Term&)>& wanted) {
  Terms found;
  visit_all(
      roots, [](const Term&) { return true; },
      [&](const Term& term) {
        if (term.is_closed() && wanted(term)) found.push_back(term);
      });
  return found;
}

Terms collect(const Terms& roots, Op op) {
  Terms found;
  visit_all(
      roots, [&](const Term& term) { return term.has(op); },
      [&](const Term& term) {
        if (term.is(op) && term.is_closed()) found.push_back(term);
      });
  return found;
}

Terms free_variables(const Terms& roots) {
  Terms found;
  visit(roots, [&](const Term& term) {
    if (term.is(Op::variable)) found.push_back(term);
    return term.has(Op::variable);
  });
  return found;
}

bool contains(const Term& term, const Term& part) {
  bool found = false;
  visit({term}, [&](const Term& inner) {
    found |= inner == part;
    return !found && inner.node().depth > part.node().depth && inner.has(part.op()) &&
           (inner.node().has_placeholder || !part.node().has_placeholder);
  });
  return found;
}

bool contains_any(const Term& term, const Terms& parts) {
  return std::ranges::any_of(parts, [&](const Term& part) { return contains(term, part); });
}

Term rewrite(const Term& term, const std::function<Term(const Term&)>& step) {
  return Rewriter({}, step)(term);
}

Term substitute(const Term& term, const Substitution& replacements) {
  Terms keys;
  uint64_t key_ops = 0;
  for (const auto& [key, value] : replacements) {
    keys.push_back(key);
    key_ops |= uint64_t{1} << static_cast<int>(key.op());
  }
  const auto replace = [&](const Term& part) {
    if ((part.node().ops & key_ops) == 0) return part;
    const auto found = replacements.find(part);
    if (found != replacements.end()) return convert(found->second, part.sort());
    return part.is_binder() && keys.size() < 8 && !contains_any(part, keys) ? part : Term();
  };
  return Rewriter(replace, {})(term);
}

Term substitute(const Term& term, const Terms& from, const Terms& to) {
  if (from.size() != to.size()) throw Unsupported("a substitution has the wrong number of values");
  Substitution replacements;
  for (size_t i = 0; i < from.size(); ++i) replacements.emplace(from[i], to[i]);
  return substitute(term, replacements);
}

Term substitute(const Term& term, const Function& function, const Lambda& definition) {
  if (function.domain.empty()) return substitute(term, {{function({}), definition({})}});
  // Arguments are replaced first, and the definition itself is left as it is.
  Rewriter* self = nullptr;
  const auto replace = [&](const Term& part) {
    if (!part.has(Op::application)) return part;
    if (!part.is(Op::application) || function_of(part) != function) return Term();
    Terms arguments = part.arguments();
    for (Term& argument : arguments) argument = (*self)(argument);
    return convert(definition(arguments), function.range);
  };
  Rewriter rewriter(replace, {});
  self = &rewriter;
  return rewriter(term);
}

}  // namespace pagoda::logic
