#include "search/scope/instances.hpp"

#include "model/faults.hpp"
#include "model/inspect.hpp"
#include "model/interpreter.hpp"

namespace pagoda::search {
namespace {

using model::Expr;
using model::Extent;
using model::Number;
using model::Op;

constexpr Work kCandidate = 2;
constexpr int64_t kValuesPastWindow = 3;
constexpr int64_t kWidestForAnInstance = 256;
constexpr size_t kCandidatesPerInstance = 100;

// Reads, from a condition, which values it leaves to one parameter once the earlier ones are fixed.
// The answer holds every value for which the condition is true or faults, and may hold more.
class AllowedValues {
 public:
  AllowedValues(model::Evaluator& evaluator, size_t parameter)
      : evaluator_(evaluator), parameter_(parameter) {}

  Extent under(const Expr& condition) {
    try {
      return read(condition);
    } catch (const model::Fault&) {
      return any();
    }
  }

  Extent any() const {
    return Extent::everything(evaluator_.spec().parameters[parameter_].domain->type.kind);
  }

 private:
  bool is_parameter(const Expr& expr) const { return expr.op == Op::parameter && expr.index == parameter_; }

  bool is_known(const model::Reads& reads) const {
    return !reads.state() && (reads.parameters.empty() || *reads.parameters.rbegin() < parameter_);
  }
  bool is_known(const model::ExprPtr& expr) const {
    return is_known(model::reads_of(evaluator_.spec(), expr));
  }

  // A Fault passes on.
  bool may_fault(const model::ExprPtr& expr) {
    if (!model::may_fault_early(evaluator_.spec(), expr)) return false;
    if (!is_known(expr)) return true;
    evaluator_.evaluate(*expr);
    return false;
  }

  Extent read(const Expr& condition) {
    const auto& operands = condition.operands;
    if (condition.op == Op::logical_and) {
      // Where the left side faults, the right is never asked.
      if (may_fault(operands[0])) return under(*operands[0]);
      return under(*operands[0]).intersect(under(*operands[1]));
    }
    if (condition.op == Op::logical_or) return either(under(*operands[0]), under(*operands[1]));
    if (condition.op == Op::member && is_parameter(*operands[0]) &&
        is_known(model::reads_of(evaluator_.spec(), *condition.domain)))
      return evaluator_.extent(*condition.domain);
    return is_comparison(condition.op) ? comparison(condition) : any();
  }

  Extent comparison(const Expr& condition) {
    const bool on_left = is_parameter(*condition.operands[0]);
    const model::ExprPtr& other = condition.operands[on_left ? 1 : 0];
    if ((!on_left && !is_parameter(*condition.operands[1])) || !is_known(other)) return any();
    const model::Value value = evaluator_.evaluate(*other);
    if (condition.op == Op::equal) return Extent::set({value});
    if (other->type.kind != model::Type::Kind::integer) return any();
    const Number gap = condition.op == Op::less ? 1 : 0;
    return on_left ? Extent::range({}, value.number() - gap) : Extent::range(value.number() + gap, {});
  }

  Extent either(const Extent& a, const Extent& b) const {
    if (!a.finite() || !b.finite() || is_long(a) || is_long(b)) return any();
    model::Values values;
    for (const Extent* part : {&a, &b}) {
      for (size_t i = 0; i < part->size(); ++i) values.push_back(part->at(i));
    }
    return Extent::set(std::move(values));
  }

  static bool is_long(const Extent& extent) {
    return extent.is_range() && *extent.high() - *extent.low() > static_cast<int64_t>(kMostInstances);
  }

  model::Evaluator& evaluator_;
  size_t parameter_;
};

// The first values of a finite extent, however long it is.
Extent at_most(const Extent& extent, size_t count) {
  if (!extent.is_range()) return extent;
  return extent.intersect(Extent::range({}, *extent.low() + static_cast<int64_t>(count - 1)));
}

// A few values of a range, from the end that it has.
Extent edge_of(const Extent& range, int64_t count) {
  if (range.low()) return range.intersect(Extent::range({}, *range.low() + (count - 1)));
  if (range.high()) return Extent::range(*range.high() - (count - 1), range.high());
  return Extent::set({});
}

class InstanceLister {
 public:
  InstanceLister(const model::SpecPtr& spec, const InstanceRequest& request)
      : spec_(spec), request_(request) {}

  Instances list() {
    choose_next();
    return std::move(result_);
  }

 private:
  Extent values_for(size_t parameter) {
    model::Interpreter interpreter(model::partial_instance(spec_, chosen_));
    AllowedValues reader(interpreter, parameter);
    Extent asked = request_.restriction ? reader.under(*request_.restriction) : reader.any();
    for (const model::Setting& setting : request_.settings) {
      if (setting.parameter != parameter) continue;
      asked = asked.intersect(setting.low == setting.high ? Extent::set({setting.low})
                                                          : Extent::range(setting.low, setting.high));
    }
    const model::Domain& domain = *spec_->parameters[parameter].domain;
    Extent allowed = interpreter.extent(domain).intersect(asked);
    for (const auto& assumption : spec_->assumptions) allowed = allowed.intersect(reader.under(*assumption));

    const size_t most = request_.most * kCandidatesPerInstance;
    const Extent window = interpreter.sample(domain, {}, {request_.widening}).extent;
    Extent values =
        asked.finite() || (!domain.window && allowed.finite()) ? allowed : window.intersect(allowed);
    values = at_most(values, most);
    if (values.size() == 0 && allowed.is_range()) {
      values = edge_of(allowed, kValuesPastWindow + request_.widening);
    }
    if (!values.includes(allowed)) result_.whole = false;
    if (!window.includes(values)) result_.pinned = true;
    return values;
  }

  // A restriction that faults keeps its instance, for the claim to be refuted there.
  bool restriction_allows() {
    try {
      return model::Evaluator(model::partial_instance(spec_, chosen_)).holds(request_.restriction);
    } catch (const model::Fault&) {
      return true;
    }
  }

  void add_instance() {
    if (request_.restriction && !restriction_allows()) return;
    model::InstancePtr instance = model::instantiate(spec_, chosen_);
    if (!instance) return;
    if (result_.list.size() == request_.most) return give_up();
    result_.list.push_back(std::move(instance));
  }

  void give_up() {
    result_.too_many = true;
    result_.whole = false;
  }

  void choose_next() {
    spend(kCandidate);
    if (++candidates_ > request_.most * kCandidatesPerInstance) return give_up();
    try {
      if (chosen_.size() == spec_->parameters.size()) return add_instance();
      const Extent values = values_for(chosen_.size());
      for (size_t i = 0; i < values.size() && !result_.too_many; ++i) {
        chosen_.push_back(values.at(i));
        choose_next();
        chosen_.pop_back();
      }
    } catch (const model::Fault&) {
      result_.whole = false;
      if (result_.faulty.size() < request_.most) result_.faulty.push_back(chosen_);
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported& error) {
      result_.whole = false;
      if (result_.obstacle.empty()) result_.obstacle = error.what();
    }
  }

  const model::SpecPtr& spec_;
  const InstanceRequest& request_;
  model::Values chosen_;
  size_t candidates_ = 0;
  Instances result_;
};

}  // namespace

Instances instances_of(const model::SpecPtr& spec, const InstanceRequest& request) {
  InstanceRequest wider = request;
  for (int64_t more = 1;; more *= 2) {
    Instances found = InstanceLister(spec, wider).list();
    found.pinned = found.pinned || more > 1;
    const bool none = found.list.empty() && found.faulty.empty() && found.obstacle.empty();
    if (!none || found.whole || found.too_many || more > kWidestForAnInstance) return found;
    wider.widening = request.widening + more;
  }
}

}  // namespace pagoda::search
