#include "logic/model.hpp"

#include "logic/binder.hpp"
#include "logic/node.hpp"

namespace pagoda::logic {

Term Evaluation::operator()(const Term& term) {
  if (const auto known = done_.find(term); known != done_.end()) return known->second;
  return done_[term] = compute(term);
}

Term Evaluation::compute(const Term& term) {
  if (term.is_binder()) return through_binder(term);
  if (term.is(Op::variable)) {
    if (!term.is_closed()) return term;
    const auto found = model_.variables.find(term);
    return found == model_.variables.end() ? zero(term.sort()) : found->second;
  }
  if (term.is(Op::conditional)) {
    const Term condition = (*this)(term[0]);
    if (condition.is_constant()) return (*this)(term[condition.is_true() ? 1 : 2]);
  }
  Terms parts = term.arguments();
  for (Term& part : parts) part = (*this)(part);
  if (!term.is(Op::application)) return rebuild(term, parts);
  const auto found = model_.functions.find(function_of(term));
  return found == model_.functions.end() ? zero(term.sort()) : convert(found->second(parts), term.sort());
}

Term Evaluation::through_binder(const Term& binder) {
  Term result;
  {
    const Placeholders own(bound_sorts(binder));
    Opened inside = open(binder, own.variables());
    inside.condition = (*this)(inside.condition);
    inside.body = (*this)(inside.body);
    for (Term& end : inside.ends) end = (*this)(end);
    result = close(inside);
  }
  if (!result.is_closed() || !result.is_binder()) return result;
  const auto written_out = unroll_spending(result, cases_left_);
  return written_out ? (*this)(*written_out) : result;
}

Term Model::evaluate(const Term& term) const { return Evaluation(*this)(term); }

}  // namespace pagoda::logic
