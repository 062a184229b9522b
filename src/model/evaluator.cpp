#include "model/evaluator.hpp"

#include "model/machine.hpp"

namespace pagoda::model {

Evaluator::Evaluator(InstancePtr instance, Deadline deadline)
    : instance_(std::move(instance)),
      machine_(std::make_unique<Machine>(*instance_, std::move(deadline),
                                         [this](const State& state) { return is_stuck(state); })) {}

Evaluator::~Evaluator() = default;

void Evaluator::set_deadline(Deadline deadline) { machine_->set_deadline(std::move(deadline)); }

Value Evaluator::evaluate(const Expr& expr, const Moment& moment) { return machine_->evaluate(expr, moment); }

bool Evaluator::holds(const ExprPtr& condition, const Moment& moment) {
  return !condition || machine_->test(*condition, moment);
}

void Evaluator::bind(const Binder& binder, Value value) { machine_->slot(binder.slot) = std::move(value); }

void Evaluator::bind(const std::vector<Binder>& binders, const Values& values) {
  machine_->bind(binders, values);
}

Extent Evaluator::extent(const Domain& domain, const Moment& moment) {
  return machine_->extent(domain, moment);
}

Extent Evaluator::window(const Domain& domain, const Moment& moment) {
  return machine_->window(domain, moment);
}

Visits Evaluator::visits(const Domain& domain, const Moment& moment) {
  return machine_->visits(domain, moment);
}

bool Evaluator::contains(const Domain& domain, const Value& value, const Moment& moment) {
  return machine_->contains(domain, value, moment);
}

bool Evaluator::for_each_binding(const std::vector<Binder>& binders, const Moment& moment,
                                 const std::function<bool()>& visit) {
  return machine_->for_each_binding(binders, 0, moment, visit);
}

Value Evaluator::read(const State& state, size_t variable, const Values& subscripts) {
  return machine_->read(state, variable, subscripts);
}

bool Evaluator::is_stuck(const State& /*state*/) { throw InternalError("`stuck` needs an Interpreter"); }

}  // namespace pagoda::model
