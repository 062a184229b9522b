// A variable has finitely many cells, or a bounded size. Whatever a move leaves in it is in a finite domain,
// or is an int within fixed bounds, or was in one of these variables before, but for its sign. So by
// induction every value is from one finite set: those domains, those ints and the values at the start, with
// either sign.
#include "rules/finiteness.hpp"

#include "logic/binder.hpp"
#include "model/inspect.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

bool has_finitely_many_cells(const model::Variable& variable) {
  return std::ranges::all_of(variable.indices,
                             [](const model::Binder& index) { return model::is_finite(*index.domain); });
}

const model::Domain& domain_of_values(const model::Variable& variable) {
  return variable.domain->element ? *variable.domain->element : *variable.domain;
}

class Finiteness {
 public:
  Finiteness(Context& context, const std::set<size_t>& read, const Amounts& amounts)
      : context_(context), variables_(context.spec().variables), ceilings_(amounts.ceilings()) {
    for (size_t index = 0; index < variables_.size(); ++index) {
      const bool is_fixed = is_fixed_variable(context, index);
      if (!is_fixed && !read.contains(index)) continue;
      // The goals below follow the moves, and those do not store to a strategy's memory.
      const bool is_memory = index >= context.question().spec->variables.size();
      if (is_memory && !model::is_finite(*variables_[index].domain))
        throw Unsupported("`" + variables_[index].name + "` may take infinitely many values");
      if (!is_fixed) changing_.push_back(index);
      if (has_finitely_many_cells(variables_[index])) {
        sources_.push_back(index);
      } else if (!is_fixed) {
        throw Unsupported("`" + variables_[index].name + "` has infinitely many cells");
      }
    }
  }

  void require_all() {
    std::erase_if(changing_, [&](size_t index) { return model::is_finite(*variables_[index].domain); });
    if (changing_.empty()) return;
    for (const Branch& branch : context_.branches(context_.anywhere())) {
      for (const size_t index : changing_) {
        const std::string& name = variables_[index].name;
        context_.require_unless_plain(
            "finite " + name + " " + branch.label,
            "`" + branch.label + "` keeps `" + name + "` among finitely many values", branch.after,
            stays_finite(branch.after, index), Role::method);
      }
    }
  }

 private:
  Term is_below_ceiling(const Term& number) const {
    return logic::logical_or(
        mapped(ceilings_, [&](const Term& top) { return logic::less_equal(number, top); }));
  }

  // It holds of each cell or item.
  Term of_each(const encode::State& state, size_t index, const std::function<Term(const Term&)>& formula) {
    encode::Encoder& encoder = context_.encoder();
    if (state.variables[index].is_collection()) {
      const encode::Range items = encode::collections::items(
          state.variables[index], [&](logic::Sort sort) { return encoder.fresh(sort); });
      return logic::forall(items.variables, logic::implies(items.condition, formula(items.value.term())));
    }
    return encoder.for_all(variables_[index].indices, {}, [&](const encode::Binding& cell) {
      return formula(encoder.read(state, index, encode::terms_of(cell.values)).term());
    });
  }

  Term is_old_or_bounded(const Situation& after, const Term& value) {
    Terms ways;
    if (value.sort() == logic::Sort::integer)
      ways.push_back(logic::logical_and({is_below_ceiling(value), is_below_ceiling(-value)}));
    for (const size_t source : sources_) {
      if (encode::sort_of(domain_of_values(variables_[source]).type) != value.sort()) continue;
      ways.push_back(logic::logical_not(of_each(*after.previous, source, [&](const Term& old) {
        return logic::logical_and({logic::not_equal(old, value), logic::not_equal(old, -value)});
      })));
    }
    return logic::logical_or(ways);
  }

  Term stays_finite(const Situation& after, size_t index) {
    const encode::Value& now = after.now->variables[index];
    const encode::Value& before = after.previous->variables[index];
    if (now == before) return logic::boolean(true);
    Terms parts;
    if (now.is_collection()) {
      const Term size = encode::collections::size(now);
      parts.push_back(logic::logical_or(
          {logic::less_equal(size, encode::collections::size(before)), is_below_ceiling(size)}));
    }
    if (!model::is_finite(domain_of_values(variables_[index])))
      parts.push_back(
          of_each(*after.now, index, [&](const Term& value) { return is_old_or_bounded(after, value); }));
    return logic::logical_and(parts);
  }

  Context& context_;
  const std::vector<model::Variable>& variables_;
  Terms ceilings_;
  std::vector<size_t> changing_;
  std::vector<size_t> sources_;
};

}  // namespace

void require_finitely_many_values(Context& context, const std::vector<model::ExprPtr>& readers,
                                  const Amounts& amounts) {
  model::Reads reads;
  for (const model::ExprPtr& reader : readers) reads.merge(model::reads_of(context.spec(), reader));
  for (size_t index = 0; reads.stuck && index < context.spec().variables.size(); ++index)
    reads.variables.insert(index);
  Finiteness(context, reads.variables, amounts).require_all();
}

}  // namespace pagoda::rules
