#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "encode/encoder.hpp"
#include "rules/rules.hpp"

namespace pagoda::rules {

// The arguments of one use of a rule, each `key` or `key=value`.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(std::vector<std::string> words) : words_(std::move(words)) {}

  bool has(const std::string& key) const;
  std::vector<std::string> values(const std::string& key) const;
  std::optional<std::string> value(const std::string& key) const;
  // Throws Unsupported unless it is an int from `low` to `high`.
  int number(const std::string& key, int fallback, int low, int high) const;

 private:
  std::vector<std::string> words_;
};

using encode::Encoded;
using encode::StatePtr;
using logic::Term;
using logic::Terms;

// A stretch of some fault-free play, with all that is known of it.
struct Situation {
  logic::Goal known;
  Scene scene;
  StatePtr start;
  StatePtr previous;  // null until a move is made
  StatePtr now;

  Situation assuming(const Term& formula) const;
  Term formula() const;  // all that is known
  encode::Frame frame() const;
  encode::Frame step_frame() const;  // of the last move: primes read `now`
};

// One case of one move, made from some situation.
struct Branch {
  std::string label;  // jump(_, _, 1, 0), or just jump
  encode::Transition transition;
  Situation after;
};

// What a rule works with: the claim, in all the instances that `parameters` stand for.
class Context {
 public:
  // Throws Unsupported if a lemma is not among the question's facts.
  Context(const evidence::Question& question, const evidence::RuleUse& use, Terms parameters,
          const Deadline& deadline);

  // For the rule `strategy`, its last variables are the memory of the claim's strategy.
  const model::Spec& spec() const { return *spec_; }
  const model::Claim& claim() const { return question_.claim; }
  const evidence::Question& question() const { return question_; }
  const Arguments& arguments() const { return arguments_; }
  const Deadline& deadline() const { return deadline_; }
  encode::Encoder& encoder() { return encoder_; }

  const std::vector<const model::Claim*>& lemmas() const { return lemmas_; }
  const model::Claim& lemma_named(const std::string& name) const;    // throws Unsupported if there is none
  const model::Claim* lemma_named_by(const std::string& key) const;  // null if there is no such argument
  Term scope_of(const model::Claim& lemma);                          // where it may be used

  Term within_settings() const;
  Term scope();  // a fault-free instance that the settings and the claim's `for` allow
  // From here on these are not assumed. A rule that calls them must prove them.
  void stop_assuming_scope() { scope_ = logic::boolean(true); }
  void fix_start(const StatePtr& start);
  // From here on only plays from such starts are meant.
  void restrict_starts(const Term& condition) { from_ = condition; }

  // Narrows `anywhere`, so that the goals no longer prove anything.
  void look_only_after(size_t moves) { only_after_ = moves; }

  const StatePtr& start();
  Situation nothing_known();
  Situation in_scope();
  Situation at_start();
  // Any reachable state. `second` says who is to move; without it either may be.
  Situation anywhere(const Term& second = {});
  // Any reachable state again, with nothing in common with the first but the instance.
  Situation elsewhere(const Term& second);
  // Any state of a second play from the same start.
  Situation beside(const Term& second) { return reached("@other", start(), second); }

  // Assumes that the move is legal and does not fault.
  Situation after(const Situation& before, const encode::Transition& move);
  std::vector<Branch> branches(const Situation& before, std::optional<size_t> only = {});
  Situation after_any_move(const Situation& before);
  // Some state that only these moves have led to from `before`. Its symbols end with `tag`.
  StatePtr state_after(const Situation& before, const std::set<size_t>& moves, const std::string& tag);
  // Assumes that fault-free play has led from `before` to `state`.
  Situation later(const Situation& before, const StatePtr& state);

  void require(const std::string& name, const std::string& meaning, const Situation& situation,
               const Term& conclusion, Role role = Role::claim);
  // Leaves it out where it plainly holds.
  void require_unless_plain(const std::string& name, const std::string& meaning, const Situation& situation,
                            const Term& conclusion, Role role = Role::claim);
  std::vector<Obligation> take_obligations() { return std::move(obligations_); }

 private:
  Situation reached(const std::string& tag, const StatePtr& start, const Term& second);
  Situation advance(const Situation& before, std::vector<Scene::Choice> choices, const StatePtr& next);
  Situation with_lemmas(Situation situation, Term (*known)(Context&, const model::Claim&, const Situation&));
  Term start_condition();
  void add_start_condition(logic::Goal& goal);

  const evidence::Question& question_;
  model::SpecPtr spec_;
  Arguments arguments_;
  Deadline deadline_;
  encode::Encoder encoder_;
  Term sizes_;  // all that is known of those that the arguments hide
  std::vector<const model::Claim*> lemmas_;
  Term scope_;
  StatePtr start_;
  Term is_start_;
  Term from_ = logic::boolean(true);
  std::optional<size_t> only_after_;
  std::vector<Obligation> obligations_;
};

// Names the arguments of the next move apart from those of the moves before it.
std::string stem_of(const model::Move& move, const Situation& before);
std::string quoted(const model::ExprPtr& expr);  // its source text, in backticks
// The symbols of a start that the spec leaves open. Throws Unsupported if an array or a collection is one.
Terms open_start_variables(const model::Spec& spec, const encode::State& start);
// The parts of a condition for having a value that may help a proof, rather than slow it down.
Term worth_assuming(const Term& defined);

}  // namespace pagoda::rules
