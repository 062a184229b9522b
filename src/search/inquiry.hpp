#pragma once

#include "evidence/question.hpp"
#include "search/site.hpp"

namespace pagoda::search {

// What one search of one instance says of a claim.
struct Ruling {
  enum class Kind {
    undecided,
    holds_so_far,  // in at least one case, and in all that were decided
    holds,         // in the whole instance
    vacuous,       // the instance has no start that the claim speaks of
    refuted,
    faulted,  // the rules fault
  };
  enum class Grounds { play, counterplay, search };  // of a refutation

  Kind kind = Kind::undecided;
  Covered covered;
  std::string reason = {};  // replay words a refutation, unless it rests on the search
  Grounds grounds = Grounds::play;
  bool provisional = false;  // a refutation that a slightly larger search would put better
  std::optional<evidence::Trace> trace = {};
  std::optional<evidence::Counterplay> counterplay = {};
  std::vector<evidence::Note> notes = {};

  static Ruling refuted_by(evidence::Trace trace);
  static Ruling refuted_by_search(Covered covered, std::string reason,
                                  std::optional<evidence::Trace> trace = {});
  // Nothing went against the claim.
  static Ruling unrefuted(Covered covered, bool some_decided, bool all_decided);
};

// A fault in the claim's own expressions, which refutes it.
struct ClaimFault : std::exception {
  explicit ClaimFault(evidence::Trace play) : trace(std::move(play)) {}
  evidence::Trace trace;
};

// The states that an expression is read in, unpacked.
class Scene {
 public:
  Scene(const StateGraph& graph, Node node);
  void move_to(Node next) { next_ = graph_.state(next); }
  model::Moment moment() const { return {&now_, &next_, &start_}; }

 private:
  const StateGraph& graph_;
  model::State now_;
  model::State next_;
  model::State start_;
};

// One claim, put to one site.
class Inquiry {
 public:
  Inquiry(const evidence::Question& question, Site& site);

  const evidence::Question& question() const { return question_; }
  const model::Claim& claim() const { return question_.claim; }
  const model::Spec& spec() const { return site_.spec(); }
  Site& site() const { return site_; }
  const Product& product() const { return product_; }  // what the claim needs of its graph

  // None where the interpreter cannot tell. A Fault passes on.
  std::optional<model::Value> evaluate(const model::Expr& expr, const model::Moment& moment);
  // These throw ClaimFault. At a start, `start(...)` needs no product.
  std::optional<model::Value> at(const model::Expr& expr, const StateGraph& graph, Node node);
  std::optional<model::Value> of_parameters(const model::Expr& expr);
  void note_obstacle(const Unsupported& error);
  bool could_always_tell() const { return obstacle_.empty(); }
  const std::string& obstacle() const { return obstacle_; }

 private:
  const evidence::Question& question_;
  Site& site_;
  Product product_;
  std::string obstacle_;
  uint64_t evaluations_ = 0;
};

// The number of moves that a claim's K allows; none if it is negative.
std::optional<uint64_t> as_count(const model::Value& value);

// A play that bears out a `reachable` claim, from a `line` claim that it is `using`.
std::optional<evidence::Trace> witness_from_lemmas(Inquiry& inquiry);

// Each family of claims. All may throw ClaimFault and OutOfTime.
Ruling rule_on_well_formed(Inquiry& inquiry);
Ruling rule_on_safety(Inquiry& inquiry);  // of every start, state or move
Ruling rule_on_reachable(Inquiry& inquiry);
Ruling rule_on_exactly(Inquiry& inquiry);
Ruling rule_on_line(Inquiry& inquiry);
Ruling rule_on_ending(Inquiry& inquiry);  // terminates, finally
Ruling rule_on_losing_iff(Inquiry& inquiry);
Ruling rule_on_grundy(Inquiry& inquiry);
Ruling rule_on_result(Inquiry& inquiry);  // wins, never loses and drawn, with no strategy
Ruling rule_on_strategy(Inquiry& inquiry);
Ruling rule_on_isomorphic(Inquiry& inquiry);

// Rules on any claim, and has replay confirm and word a refutation.
Ruling examine(const evidence::Question& question, Site& site);
// The same confirmation, for a ruling that was come to in another way.
Ruling confirmed(const evidence::Question& question, Ruling ruling);

}  // namespace pagoda::search
