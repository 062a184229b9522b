#pragma once

#include "solution/reasoning/desk.hpp"
#include "solution/symbolic/execution.hpp"

namespace pagoda::solution {

// Something that a step may cite. Most are worked out by untrusted code, so each is checked before it is
// cited.
struct Fact {
  ExprPtr formula;
  Text source = {};  // "Lemma 2"
  Blocks why = {};   // the lines that lead to it
  std::shared_ptr<bool> is_checked = std::make_shared<bool>(false);
  logic::Term plain = {};
};
using Facts = std::vector<Fact>;

// A place in an argument: a position, perhaps some moves from it, and what has been assumed on the way.
// Expressions read that first position, and their primes the last one. Every line that is printed passes
// `check`, which knows the moves from the trusted encoder and not from this module's own account of them.
class Scene {
 public:
  static Scene at_start(Desk& desk);
  static Scene anywhere(Desk& desk, std::optional<size_t> mover = {});  // any position that play can reach

  Desk& desk() const { return *desk_; }
  Algebra& algebra() const { return desk_->algebra(); }
  const Position& position() const { return position_; }
  const Facts& facts() const { return facts_; }
  const Binders& locals() const { return locals_; }
  bool is_start() const { return is_start_; }
  std::optional<size_t> first_mover() const;  // in the first position of a game, if that is known

  // Any values of the binders, under names that are free here.
  Binders fix(const Binders& binders);
  // Both name what the formula says there is, and return the sentence that does so.
  Text assume(const ExprPtr& formula, const Text& source = {});
  Text name_witnesses();
  Scene assuming(const ExprPtr& formula) const;
  void suggest(const ExprPtr& formula, const Text& source = {});

  // What a move would do from the last position, and then making it, which assumes that it is legal.
  Effect effect_of(size_t move, const Exprs& arguments) const;
  void make(size_t move, const Exprs& arguments);
  bool can_make(size_t move, const Exprs& arguments) const;
  void remember(const model::Block& stores, const Substitution& locals);  // for a strategy's memory

  // Some position that further moves lead to. Only what does not read the state is still known.
  Scene later() const;

  ExprPtr before(const ExprPtr& expr) const;  // simplified; at the start, with the starting values put in
  ExprPtr after(const ExprPtr& expr) const;   // its value in the last position

  bool check(const ExprPtr& formula) const;
  // With all that the solver knows. It gives the names of the lemmas that it needs.
  std::optional<std::vector<std::string>> solver_shows(const ExprPtr& formula,
                                                       bool wants_lemmas = false) const;
  // The facts, checked, from which the formula follows by school algebra; the extra ones may be false.
  std::optional<Facts> support(const ExprPtr& formula, const Facts& extra = {}) const;

  // These only steer, so they check no fact.
  bool seems(const ExprPtr& formula) const;
  std::optional<bool> decide(const ExprPtr& condition) const;
  ExprPtr resolved(const ExprPtr& expr) const;  // without the branches that cannot be taken here
  ExprPtr with_places_settled(
      const ExprPtr& expr) const;  // and without the conditions on indices that are known

 private:
  Scene(Desk& desk, rules::Situation situation, bool is_start);
  void add(const ExprPtr& formula, const Text& source, bool is_checked);
  void add_domains();
  void add_lemma(const model::Claim& lemma);
  void add_move_lemma(const model::Claim& lemma, const Position& earlier, size_t move,
                      const Exprs& arguments);
  void assume_convergence();
  encode::Frame frame() const;
  logic::Term encoded(const ExprPtr& formula) const;
  encode::Transition transition(size_t move, const Exprs& arguments) const;
  std::optional<std::vector<std::string>> shows(const logic::Term& conclusion, bool wants_lemmas) const;
  Facts fewest(Facts used, const ExprPtr& formula) const;
  ExprPtr settled_remainder(const ExprPtr& expr) const;
  std::string free_name(const std::string& wanted) const;

  Desk* desk_;
  rules::Situation situation_;
  encode::Frame first_;
  bool is_start_;
  Position position_;
  Facts facts_;
  Binders locals_;
  Exprs named_;  // the facts whose witnesses have names
};

// instances.cpp: the cases of the scene's general facts that bear on the formula.
Facts instances_for(const Scene& scene, const ExprPtr& formula);

}  // namespace pagoda::solution
