#include "planner/sums/chain.hpp"

#include "logic/abstraction.hpp"
#include "logic/text.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

Words& Words::number(long value) {
  text_.push_back(std::to_string(value));
  return *this;
}

Words& Words::term(const Term& term) {
  text_.push_back(logic::print(term));
  return *this;
}

Words& Words::terms(const Terms& terms) {
  for (const Term& each : terms) term(each);
  return *this;
}

Words& Words::witness(const Point& variables) { return number(std::ssize(variables)).terms(variables); }

Words& Words::points(const std::vector<Point>& points) {
  for (const Point& point : points) terms(point);
  return *this;
}

Words& Words::lambda(const logic::Lambda& lambda) {
  text_.push_back(logic::print(lambda));
  return *this;
}

Words& Words::part(const tactics::sums::Part& part) {
  lambda(part.selects).number(std::ssize(part.to));
  for (const logic::Lambda& coordinate : part.to) lambda(coordinate);
  for (const logic::Lambda& coordinate : part.back) lambda(coordinate);
  return *this;
}

Chain::Chain(logic::Goal goal, const Search& search)
    : goal_(std::move(goal)), search_(search), names_(goal_.formulas()) {}

Point Chain::fresh(const std::string& hint, const std::vector<Sort>& sorts) {
  return mapped(sorts, [&](const Sort sort) { return names_.fresh(hint, sort); });
}

bool Chain::apply(const std::string& tactic, const Words& arguments, const Prover& prove) {
  if (search_.exhausted()) return false;
  evidence::Proof step = {tactic, arguments.text()};
  tactics::Goals goals;
  try {
    goals = search_.apply(step.tactic, step.arguments, goal_);
  } catch (const Unsupported&) {
    return false;
  }
  if (goals.empty() || goals.back() == goal_) return false;
  for (size_t i = 0; i + 1 < goals.size(); ++i) {
    const Search search = search_.limited(tuning::kFirstPass);
    const Term& wanted = goals[i].conclusion;
    const bool is_plain = !wanted.has(Op::power) && !logic::has_fold(wanted);
    Outcome side = prove      ? prove(goals[i])
                   : is_plain ? search.prove_arithmetic(goals[i])
                              : search.prove(goals[i]);
    if (!side.proved()) return false;
    step.subproofs.push_back(std::move(side.proof));
  }
  goal_ = std::move(goals.back());
  steps_.push_back(std::move(step));
  if (tactic == "simplify" || tactic == "skolemise" || tactic == "extrema")
    names_.avoid(logic::logical_and(goal_.denial()));
  return true;
}

Outcome Chain::conclude(Outcome last) const {
  if (!last.proved()) {
    last.status = Outcome::Status::open;
    return last;
  }
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    evidence::Proof proof = *step;
    proof.subproofs.push_back(std::move(last.proof));
    last.proof = std::move(proof);
  }
  return last;
}

void drop_hypotheses(Chain& chain, const std::function<bool(const Term&)>& is_idle) {
  Words places;
  const std::vector<logic::Hypothesis>& hypotheses = chain.goal().hypotheses;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    if (is_idle(hypotheses[i].formula)) places.number(static_cast<long>(i));
  }
  chain.apply("drop", places);
}

}  // namespace pagoda::planner::sums
