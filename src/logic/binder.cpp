#include "logic/binder.hpp"

#include <unordered_map>

#include "logic/node.hpp"
#include "logic/operators.hpp"
#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "support/errors.hpp"

// A binder's arguments are its condition, its body and a path's ends. In them a bound variable is a number:
// 0 for the one bound last. The builders only ever see such terms while `Binding` and `Opening` rebuild them.
namespace pagoda::logic {
namespace {

thread_local size_t placeholders_in_use = 0;

Term make_binder(Op op, Sort sort, const std::vector<Sort>& binds, Terms arguments) {
  return intern({.op = op, .sort = sort, .arguments = std::move(arguments), .binds = binds});
}

Opened from_arguments(Op op, const Terms& variables, const Terms& parts) {
  return {op, variables, parts[0], parts[1], Terms(parts.begin() + 2, parts.end())};
}

// Turns variables into bound ones.
class Binding {
 public:
  explicit Binding(const Terms& variables) : variables_(variables) {}

  Term operator()(const Term& term, size_t depth) {
    if (!term.has(Op::variable)) return term;
    if (term.is(Op::variable)) {
      const auto place = std::find(variables_.rbegin(), variables_.rend(), term);
      if (place == variables_.rend()) return term;
      const auto later = static_cast<size_t>(place - variables_.rbegin());
      return intern({.op = Op::bound, .sort = term.sort(), .index = depth + later});
    }
    if (const auto known = done_[depth].find(term); known != done_[depth].end()) return known->second;
    const std::vector<Sort>& binds = term.node().binds;
    Terms parts = term.arguments();
    for (Term& part : parts) part = (*this)(part, depth + binds.size());
    return done_[depth][term] =
               term.is_binder() ? make_binder(term.op(), term.sort(), binds, parts) : rebuild(term, parts);
  }

 private:
  const Terms& variables_;
  std::map<size_t, std::unordered_map<Term, Term>> done_;
};

// Gives values to all the variables that are bound outside a term.
class Opening {
 public:
  explicit Opening(Terms values) : values_(std::move(values)) {}

  Terms operator()(Terms parts) {
    for (Term& part : parts) part = fill(part);
    return parts;
  }

 private:
  Term fill(const Term& term) {
    if (term.node().loose == 0) return term;
    if (term.is(Op::bound)) return values_[values_.size() - 1 - term.node().index];
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    if (!term.is_binder()) return done_[term] = rebuild(term, (*this)(term.arguments()));
    const Placeholders own(bound_sorts(term));
    Terms values = values_;
    append(values, own.variables());
    return done_[term] = close(from_arguments(term.op(), own.variables(), Opening(values)(term.arguments())));
  }

  Terms values_;
  std::unordered_map<Term, Term> done_;
};

Term bind_all(Op op, Sort sort, const Terms& variables, Terms parts) {
  std::vector<Sort> binds;
  for (const Term& bound : variables) {
    if (!bound.is(Op::variable) || std::ranges::count(variables, bound) != 1) {
      throw Unsupported("a binder needs distinct variables");
    }
    binds.push_back(bound.sort());
  }
  Binding binding(variables);
  for (Term& part : parts) {
    if (part.node().loose != 0) throw Unsupported("a part of a binder was used without opening it");
    part = binding(part, 0);
  }
  return make_binder(op, sort, binds, std::move(parts));
}

// "For all x, x != t or P" is P at t.
std::optional<Term> at_single_point(Op op, const Terms& variables, const Term& body) {
  for (const Term& part : op == Op::forall ? disjuncts(body) : conjuncts(body)) {
    if (!part.has(Op::equal)) continue;
    const Term equation = op == Op::forall ? logical_not(part) : part;
    for (const Term& bound : variables) {
      if (const auto value = solve_for(bound, equation)) return substitute(body, {{bound, *value}});
    }
  }
  return std::nullopt;
}

Term quantify(Op op, const Terms& variables, const Term& body) {
  check_sort(body, Sort::boolean);
  Terms used;
  for (const Term& bound : variables) {
    if (!bound.is(Op::variable)) throw Unsupported("a binder needs distinct variables");
    if (contains(body, bound)) used.push_back(bound);
  }
  if (used.empty()) return body;
  if (const auto simpler = at_single_point(op, used, body)) return quantify(op, used, *simpler);
  return bind_all(op, Sort::boolean, used, {boolean(true), body});
}

Term hollow_out(const Term& term, Terms& parts, std::unordered_map<Term, Term>& done) {
  if (term.is_constant() || term.is(Op::algebraic)) return term;
  if (const auto known = done.find(term); known != done.end()) return known->second;
  if (term.node().loose == 0) {
    parts.push_back(term);
    return done[term] = variable(std::to_string(parts.size()), term.sort());
  }
  Node node = term.node();
  for (Term& part : node.arguments) part = hollow_out(part, parts, done);
  return done[term] = intern(std::move(node));
}

}  // namespace

Term forall(const Terms& variables, const Term& body) { return quantify(Op::forall, variables, body); }
Term exists(const Terms& variables, const Term& body) { return quantify(Op::exists, variables, body); }

Term fold(Op op, const Terms& variables, const Term& condition, const Term& body) {
  check_sort(condition, Sort::boolean);
  const Sort sort = number_sort({body});
  if (!is_fold(op)) throw Unsupported("this is not a fold");
  if (op == Op::xorsum) check_sort(body, Sort::integer);
  if (op == Op::converges) {
    if (variables.empty() || condition.is_false() || body.is_number(0)) return boolean(true);
    return bind_all(op, Sort::boolean, variables, {condition, body});
  }
  if (op != Op::least && op != Op::greatest) {
    Term neutral = number(op == Op::product ? 1 : 0, sort);
    if (condition.is_false() || body == neutral) return neutral;
    if (variables.empty()) return conditional(condition, body, neutral);
  } else if (variables.empty() && condition.is_true()) {
    return body;
  }
  return bind_all(op, sort, variables, {condition, body});
}

Term path(const Terms& places, const Term& hop, const Terms& ends) {
  check_sort(hop, Sort::boolean);
  const size_t rank = places.size() / 2;
  if (rank == 0 || places.size() != 2 * rank || ends.size() != 2 * rank)
    throw Unsupported("a path's places and ends do not fit");
  // The ends lie outside the binder, even where they read its variables.
  const Placeholders own(mapped(places, &Term::sort));
  Terms parts{boolean(true), substitute(hop, places, own.variables())};
  for (size_t i = 0; i < ends.size(); ++i) parts.push_back(convert(ends[i], places[i].sort()));
  Terms same;
  for (size_t i = 0; i < rank; ++i) {
    check_sort(places[rank + i], places[i].sort());
    same.push_back(equal(parts[2 + i], parts[2 + rank + i]));
  }
  if (logical_and(same).is_true() || hop.is_false()) return logical_and(same);
  return bind_all(Op::path, Sort::boolean, own.variables(), parts);
}

const std::vector<Sort>& bound_sorts(const Term& binder) { return binder.node().binds; }

Opened open(const Term& binder, const Terms& values) {
  const std::vector<Sort>& sorts = bound_sorts(binder);
  if (!binder.is_binder() || binder.node().loose != 0 || values.size() != sorts.size()) {
    throw Unsupported("these values do not fit the binder");
  }
  Terms converted = values;
  for (size_t i = 0; i < sorts.size(); ++i) converted[i] = convert(values[i], sorts[i]);
  return from_arguments(binder.op(), converted, Opening(converted)(binder.arguments()));
}

Term close(const Opened& opened) {
  const Terms& bound = opened.variables;
  if (opened.op == Op::forall) return forall(bound, implies(opened.condition, opened.body));
  if (opened.op == Op::exists) return exists(bound, logical_and({opened.condition, opened.body}));
  if (opened.op == Op::path) return path(bound, opened.body, opened.ends);
  return fold(opened.op, bound, opened.condition, opened.body);
}

Skeleton skeleton(const Term& binder) {
  Skeleton result;
  std::unordered_map<Term, Term> done;
  Node node = binder.node();
  for (Term& part : node.arguments) part = hollow_out(part, result.parts, done);
  result.shape = intern(std::move(node));
  return result;
}

Names::Names(const Terms& in_use) {
  visit(in_use, [&](const Term& term) {
    if (term.is(Op::variable) || term.is(Op::application)) used_.insert(term.name());
    return true;
  });
}

void Names::avoid(const Term& term) { used_.merge(Names({term}).used_); }

std::string Names::fresh_name(const std::string& hint) {
  if (used_.insert(hint).second) return hint;
  for (size_t suffix = 1;; ++suffix) {
    std::string name = hint + "!" + std::to_string(suffix);
    if (used_.insert(name).second) return name;
  }
}

Term Names::fresh(const std::string& hint, Sort sort) { return variable(fresh_name(hint), sort); }

Opened Names::open(const Term& binder, const std::string& hint) {
  avoid(binder);
  return logic::open(binder, mapped(bound_sorts(binder), [&](const Sort sort) { return fresh(hint, sort); }));
}

Placeholders::Placeholders(const std::vector<Sort>& sorts) {
  for (const Sort sort : sorts) {
    // Names of one length sort in the order of their making, however many are in use already.
    const std::string name = "%" + std::to_string(1000000 + placeholders_in_use + variables_.size());
    variables_.push_back(intern({.op = Op::variable, .sort = sort, .name = name}));
  }
  placeholders_in_use += variables_.size();
}

Placeholders::~Placeholders() { placeholders_in_use -= variables_.size(); }

}  // namespace pagoda::logic
