#pragma once

#include <set>

#include "evidence/question.hpp"
#include "model/spec.hpp"
#include "search/engine/instance_search.hpp"

namespace pagoda::search {

// What the subject is at the end of a play that settles the claim; none if no one play can.
std::optional<bool> sought_truth(model::Form form);
// The condition on a move that an invariant or a monovariant states.
model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity);

// A claim says nothing of a state or a move where its premise is false.
struct Premise {
  model::ExprPtr condition;  // null if it has none
  model::ExprPtr written;    // the first part of it, as the spec has it
};
// From `->` and the `where` of a finite `forall`, through `and` and defs.
Premise premise_of(const model::Spec& spec, const model::Claim& claim);

using evidence::Finding;
using model::Form;
using model::Outcome;
using model::Verdict;

// What one search of one instance says of a claim.
struct InstanceResult {
  enum class Kind {
    undecided,
    holds_so_far,  // in at least one case, and in all that were decided
    holds,         // in the whole instance
    vacuous,       // the instance has no start that the claim speaks of
    refuted,
    faulted,  // the rules fault
  };

  Kind kind = Kind::undecided;
  Covered covered;
  std::string reason = {};       // replay words a refutation, unless it rests on the search
  bool rests_on_search = false;  // a refutation that no play or counterplay shows by itself
  bool provisional = false;      // a refutation that a slightly larger search would put better
  std::optional<evidence::Trace> trace = {};
  std::optional<evidence::Counterplay> counterplay = {};
  std::vector<evidence::Note> notes = {};
  bool exercised = false;                          // the search met a case that the claim speaks of
  std::vector<std::set<model::Value>> tried = {};  // for each binder of a lemma, if some values were not

  static InstanceResult refuted_by(evidence::Trace trace);
  static InstanceResult refuted_by_search(Covered covered, std::string reason,
                                          std::optional<evidence::Trace> trace = {});
  // Nothing went against the claim.
  static InstanceResult unrefuted(Covered covered, bool some_decided, bool all_decided);
};

// A fault in the claim's own expressions, which refutes it.
struct ClaimFault : std::exception {
  explicit ClaimFault(evidence::Trace play) : trace(std::move(play)) {}
  evidence::Trace trace;
};

// The states that an expression is read in, unpacked.
class NodeStates {
 public:
  NodeStates(const StateGraph& graph, Node node);
  void move_to(Node next) { next_ = graph_.state(next); }
  model::Moment moment() const { return {&now_, &next_, &start_}; }

 private:
  const StateGraph& graph_;
  model::State now_;
  model::State next_;
  model::State start_;
};

// One claim, put to one search of one instance.
class ClaimCheck {
 public:
  // `exercised` says that an earlier search has met a case that the claim speaks of.
  ClaimCheck(const evidence::Question& question, InstanceSearch& search, bool exercised);

  const evidence::Question& question() const { return question_; }
  const model::Claim& claim() const { return question_.claim; }
  const model::Spec& spec() const { return search_.spec(); }
  InstanceSearch& search() const { return search_; }
  const Product& product() const { return product_; }  // what the claim needs of its graph

  // None where the interpreter cannot tell. A Fault passes on.
  std::optional<model::Value> evaluate(const model::Expr& expr, const model::Moment& moment);
  // These throw ClaimFault. At a start, `start(...)` needs no product.
  std::optional<model::Value> at(const model::Expr& expr, const StateGraph& graph, Node node);
  std::optional<model::Value> of_parameters(const model::Expr& expr);
  // For a result where nothing in the graph went against the claim.
  InstanceResult unrefuted(const StateGraph& graph, bool some_decided);

  const model::ExprPtr& premise() const { return premise_; }
  bool exercised() const { return exercised_; }
  void set_exercised() { exercised_ = true; }
  // A state or a move of the kind that the claim is about, which exercises it unless its premise is false.
  void note_case(const model::Moment& moment);

  void note_obstacle(const Unsupported& error);
  bool could_always_tell() const { return obstacle_.empty(); }
  const std::string& obstacle() const { return obstacle_; }

 private:
  const evidence::Question& question_;
  InstanceSearch& search_;
  Product product_;
  std::string obstacle_;
  model::ExprPtr premise_;
  bool exercised_;
};

// The number of moves that a claim's K allows; none if it is negative.
std::optional<uint64_t> as_count(const model::Value& value);

// Decides any claim, and has replay confirm and word a refutation.
InstanceResult examine(const evidence::Question& question, InstanceSearch& search, bool exercised);
// The same confirmation, for a result that was come to in another way.
InstanceResult confirmed(const evidence::Question& question, InstanceResult result);

}  // namespace pagoda::search
