#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "logic/model.hpp"
#include "logic/term.hpp"
#include "model/expr.hpp"

// Values and states whose parts are terms.
namespace pagoda::encode {

using logic::Term;
using logic::Terms;

struct Collection;  // see encode/collections.hpp

// A term, or a bag or a sequence. An enum member, a player or a text is its position, as an int.
class Value {
 public:
  Value() = default;   // no value
  Value(Term scalar);  // NOLINT(google-explicit-constructor)
  explicit Value(std::shared_ptr<const Collection> items) : content_(std::move(items)) {}

  bool is_collection() const { return std::holds_alternative<std::shared_ptr<const Collection>>(content_); }
  bool is_constant() const { return !is_collection() && term().is_constant(); }
  // Each throws InternalError for a value of another kind.
  const Term& term() const;
  const Collection& collection() const;

  // For an item of a bag: where it was found, so that removing it can strike that very place.
  Term slot;
  Term slot_is_live;

  // Whether the two are written alike, slots too. `same` says whether they are equal.
  friend auto operator<=>(const Value&, const Value&) = default;

 private:
  std::variant<std::monostate, Term, std::shared_ptr<const Collection>> content_;
};
using Values = std::vector<Value>;
inline Terms terms_of(const Values& values) { return mapped(values, &Value::term); }

// `defined` holds exactly where evaluation does not fault. Elsewhere `value` means nothing.
struct Encoded {
  Value value;
  Term defined = logic::boolean(true);

  const Term& term() const { return value.term(); }
  Term holds() const { return logic::logical_and({defined, value.term()}); }
};

struct State {
  Values variables;  // an array is its cell at the `formal_subscripts`
  Term second;       // whether the second player is to move

  Term has_the_move(size_t player) const { return player == 1 ? second : logic::logical_not(second); }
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

// The interpreter's values as terms, and back.

Value lift(const model::Type& type, const model::Value& value);
Values lift(const std::vector<model::Binder>& binders, const model::Values& values);

// Throws Unsupported if the model does not settle it.
model::Value concrete(const Value& value, const model::Type& type, const logic::Model& model);

}  // namespace pagoda::encode
