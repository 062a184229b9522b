#pragma once

#include <memory>
#include <vector>

#include "logic/term.hpp"
#include "model/expr.hpp"

// Values and states whose parts are terms.
namespace pagoda::encode {

using logic::Term;
using logic::Terms;

struct Collection;  // see encode/collections.hpp

// A bool or a number is a term; an enum member, a player or a text is its position, as an int.
struct Value {
  Value() = default;
  Value(Term scalar) : term(std::move(scalar)) {}  // NOLINT(google-explicit-constructor)
  explicit Value(std::shared_ptr<const Collection> items) : collection(std::move(items)) {}

  Term term;
  std::shared_ptr<const Collection> collection;
  // For an item of a bag: where it was found, so that removing it can strike that very place.
  Term slot;
  Term slot_is_live;

  friend auto operator<=>(const Value&, const Value&) = default;
};
using Values = std::vector<Value>;

// `defined` holds exactly where evaluation does not fault. Elsewhere `value` means nothing.
struct Encoded {
  Value value;
  Term defined = logic::boolean(true);

  const Term& term() const { return value.term; }
  Term holds() const { return logic::logical_and({defined, value.term}); }
};

struct State {
  Values variables;  // an array is its cell at the `formal_subscripts`
  Term second;       // whether the second player is to move
};
using StatePtr = std::shared_ptr<const State>;

logic::Sort sort_of(const model::Type& type);
Terms formal_subscripts(const std::vector<model::Binder>& indices);
Value choose(const Term& condition, const Value& then, const Value& otherwise);
Term same(const Value& a, const Value& b);

// `condition -> formula`, without the conjuncts of `formula` that plainly follow from `condition`.
Term provided(const Term& condition, const Term& formula);
// The conjuncts of `formula` that do not plainly follow from `known`.
Term beyond(const Term& known, const Term& formula);

// What an expression may read.
class Frame {
 public:
  StatePtr now;
  StatePtr next;
  StatePtr start;
  size_t copies = 1;             // how many times the binders around this place have been written out
  bool judge_constants = false;  // a faulty constant counts as a fault of the expression that reads it

  Frame() = default;
  explicit Frame(StatePtr state) : now(std::move(state)) {}

  Frame at(StatePtr state) const;
  Frame with(const model::Binder& binder, Value value) const;
  Frame with(const std::vector<model::Binder>& binders, const Values& values) const;
  const Value& local(size_t slot) const;

 private:
  struct Local;
  std::shared_ptr<const Local> locals_;
};

}  // namespace pagoda::encode
