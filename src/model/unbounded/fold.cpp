#include "model/unbounded/fold.hpp"

#include "model/faults.hpp"
#include "model/interpreter.hpp"
#include "model/unbounded/symbolic.hpp"

namespace pagoda::model::unbounded {
namespace {

Number symbolically(Machine& machine, const Expr& fold, const Moment& moment) {
  return Symbolic(machine).fold(fold, moment).constant().value();
}

// Where each read of an infinite array has all the binders as subscripts, a changed cell alters one term.
class ChangedTerms {
 public:
  ChangedTerms(Machine& machine, const Expr& fold, const State& state)
      : machine_(machine), fold_(fold), state_(state) {
    for (const Binder& binder : fold.binders) {
      for_each_child(*binder.domain,
                     [&](const ExprPtr& bound) { is_local_ &= !machine.reads(bound).state(); });
      is_local_ &= binder.domain->kind != Domain::Kind::items;
    }
    for_each_child(fold, [&](const ExprPtr& child) {
      reads_.merge(machine.reads(child));
      scan(child);
    });
    for (const Binder& binder : fold.binders) reads_.free_slots.erase(binder.slot);
    is_local_ &= !reads_.primes && !reads_.start && !reads_.stuck;
  }

  bool are_all_known() const { return is_local_; }

  Number sum() {
    State unchanged = state_;
    unchanged.changes.clear();
    Machine::SumKey key{fold_.operands[1], {static_cast<int64_t>(reads_.turn ? state_.turn : 0)}};
    for (const size_t slot : reads_.free_slots) key.second.push_back(machine_.slot(slot));
    if (!std::ranges::all_of(reads_.variables, [&](size_t each) { return is_sparse(each); })) {
      append(key.second, state_.cells);
    }
    auto& sums = machine_.starting_sums();
    if (!sums.contains(key)) sums[key] = symbolically(machine_, fold_, {&unchanged});
    Number total = sums.at(key);
    for (const Values& point : points_) total = total + (term(point, state_) - term(point, unchanged));
    return total;
  }

 private:
  bool is_sparse(size_t variable) const { return machine_.instance().layout[variable].sparse; }

  void scan(const ExprPtr& expr) {
    for_each_child(*expr, [&](const ExprPtr& child) { scan(child); });
    if (expr->op == Op::call) {
      const Definition& definition = machine_.spec().definitions[expr->index];
      const auto look = [&](const ExprPtr& part) {
        const std::set<size_t>& read = machine_.reads(part).variables;
        is_local_ &= std::ranges::none_of(read, [&](size_t each) { return is_sparse(each); });
      };
      look(definition.body);
      look(definition.measure);
      for (const Binder& argument : definition.arguments) for_each_child(*argument.domain, look);
    }
    if (expr->op != Op::variable || !is_sparse(expr->index)) return;
    std::vector<size_t> places;
    for (const Binder& binder : fold_.binders) {
      const auto is_binder = [&](const ExprPtr& each) {
        return each->op == Op::local && each->index == binder.slot;
      };
      places.push_back(
          static_cast<size_t>(std::ranges::find_if(expr->operands, is_binder) - expr->operands.begin()));
      is_local_ &= places.back() < expr->operands.size();
    }
    for (const auto& change : state_.changes) {
      if (!is_local_ || change.first.variable != expr->index) continue;
      Values point(places.size());
      std::transform(places.begin(), places.end(), point.begin(),
                     [&](size_t place) { return change.first.index[place]; });
      points_.insert(std::move(point));
    }
  }

  Number term(const Values& point, const State& state) {
    machine_.bind(fold_.binders, point);
    for (size_t i = 0; i < point.size(); ++i) {
      if (!machine_.contains(*fold_.binders[i].domain, point[i], {})) return 0;
    }
    if (fold_.operands[0] && !machine_.test(*fold_.operands[0], {&state})) return 0;
    return machine_.evaluate(*fold_.operands[1], {&state}).number();
  }

  Machine& machine_;
  const Expr& fold_;
  const State& state_;
  Reads reads_;
  std::set<Values> points_;
  bool is_local_ = true;
};

// Tries small values for one that settles a `forall` or an `exists`.
bool has_small_witness(Machine& machine, const Expr& fold, size_t bound, const Moment& moment) {
  if (bound == fold.binders.size()) {
    return (!fold.operands[0] || machine.test(*fold.operands[0], moment)) &&
           machine.test(*fold.operands[1], moment) == (fold.fold == Fold::exists);
  }
  if (fold.binders[bound].domain->type.is_collection()) return false;
  Extent values = machine.extent(*fold.binders[bound].domain, moment);
  if (!values.finite()) values = values_near_zero(values, fold.binders.size() == 1 ? 200 : 8);
  for (size_t i = 0; i < values.size(); ++i) {
    machine.tick();
    machine.slot(fold.binders[bound].slot) = values.at(i);
    if (has_small_witness(machine, fold, bound + 1, moment)) return true;
  }
  return false;
}

}  // namespace

Value evaluate_fold(Machine& machine, const Expr& fold, const Moment& moment) {
  if ((fold.fold == Fold::sum || fold.fold == Fold::count) && moment.now != nullptr) {
    ChangedTerms changed(machine, fold, *moment.now);
    try {
      if (changed.are_all_known()) return changed.sum();
    } catch (const Fault&) {
      machine.tick();  // it may lie in a term that has since changed
    }
  }
  try {
    return symbolically(machine, fold, moment);
  } catch (const Unsupported&) {
    // A witness settles it only if no other term can fault.
    bool is_safe = fold.fold == Fold::forall || fold.fold == Fold::exists;
    for_each_child(fold, [&](const ExprPtr& child) {
      is_safe = is_safe && !may_fault(machine.spec(), child, fold.binders);
    });
    if (!is_safe || !has_small_witness(machine, fold, 0, moment)) throw;
  }
  return Value::boolean(fold.fold == Fold::exists);
}

bool is_satisfiable(Machine& machine, const std::vector<Binder>& binders, const ExprPtr& condition,
                    const Moment& moment) {
  Expr always;
  always.value = Value::boolean(true);
  Expr exists;
  exists.op = Op::fold;
  exists.fold = Fold::exists;
  exists.binders = binders;
  exists.operands = {condition, std::make_shared<const Expr>(always)};
  exists.span = condition ? condition->span : Span();
  return evaluate_fold(machine, exists, moment).truth();
}

}  // namespace pagoda::model::unbounded
