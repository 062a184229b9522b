#pragma once

#include <functional>
#include <stdexcept>

#include "model/instance.hpp"
#include "support/deadline.hpp"
#include "support/errors.hpp"

namespace pagoda::model {

// The spec did what the language forbids: a store outside a domain, a division by zero, and so on.
class Fault : public std::runtime_error {
 public:
  Fault(const std::string& cause, Span span) : std::runtime_error(cause), span_(std::move(span)) {}
  const Span& span() const { return span_; }

 private:
  Span span_;
};

// The states that an expression may read. Each may be null if it is not read.
struct Moment {
  const State* now = nullptr;
  const State* next = nullptr;   // for primes
  const State* start = nullptr;  // for start(...)
};

class Machine;

// Gives expressions their values: the definition of what they mean. One thread uses one evaluator.
// It throws Fault for a fault, and Unsupported where it cannot tell, as for most quantifiers over an
// infinite domain. Unsupported is neither true nor false nor a fault.
class Evaluator {
 public:
  explicit Evaluator(InstancePtr instance, Deadline deadline = {});
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator();

  const Instance& instance() const { return *instance_; }
  const InstancePtr& shared_instance() const { return instance_; }
  const Spec& spec() const { return *instance_->spec; }
  void set_deadline(Deadline deadline);

  Value evaluate(const Expr& expr, const Moment& moment = {});
  // An absent condition holds.
  bool holds(const ExprPtr& condition, const Moment& moment = {});

  // Gives a free slot its value for the evaluations that follow.
  void bind(const Binder& binder, Value value);
  void bind(const std::vector<Binder>& binders, const Values& values);

  Extent extent(const Domain& domain, const Moment& moment = {});
  // The values of the domain's window, which it must have. A window is no part of the rules, so one that
  // faults is just empty.
  Extent window(const Domain& domain, const Moment& moment = {});
  Visits visits(const Domain& domain, const Moment& moment = {});
  bool contains(const Domain& domain, const Value& value, const Moment& moment = {});
  // Binds each combination of the binders' values in turn, until `visit` returns false; then so does this.
  bool for_each_binding(const std::vector<Binder>& binders, const Moment& moment,
                        const std::function<bool()>& visit);

  // A scalar, or a cell of an array. The subscripts are within it.
  Value read(const State& state, size_t variable, const Values& subscripts = {});

 protected:
  virtual bool is_stuck(const State& state);

  Machine& machine() { return *machine_; }

 private:
  InstancePtr instance_;
  std::unique_ptr<Machine> machine_;
};

}  // namespace pagoda::model
