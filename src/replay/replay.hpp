#pragma once

#include <string>

#include "evidence/question.hpp"
#include "support/deadline.hpp"

// Judges plays with the reference interpreter alone, whoever found them.
namespace pagoda::replay {

struct Judgement {
  bool accepted = false;
  std::string explanation;  // what the play shows, in the user's terms; or why it is not accepted
  bool undecided = false;  // the interpreter could not tell, or the rules fault, so the play may yet be right
};

// The instance satisfies the settings and `for`, the first state is a start (that satisfies `from`, where
// the form has one), and each move is legal and leads to the next state.
Judgement check_play(const evidence::Question& question, const evidence::Trace& trace,
                     const Deadline& deadline = {});

// The play is sound and by itself shows the claim false.
Judgement check_counterexample(const evidence::Question& question, const evidence::Trace& trace,
                               const Deadline& deadline = {});

// The play is sound and ends in the goal of a `reachable` claim, after K moves if the claim has `after K`.
Judgement check_witness(const evidence::Question& question, const evidence::Trace& trace,
                        const Deadline& deadline = {});

// From the trace's start, the counterplay denies the claimed result whatever the other side does.
Judgement check_counterplay(const evidence::Question& question, const evidence::Trace& trace,
                            const evidence::Counterplay& counterplay, const Deadline& deadline = {});

// From the trace's start, the strategy gets what a `wins` or `never loses` claim says, whatever the other
// side does.
Judgement check_strategy(const evidence::Question& question, const evidence::Trace& trace,
                         const evidence::Counterplay& strategy);

}  // namespace pagoda::replay
