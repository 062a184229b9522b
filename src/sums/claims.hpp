#pragma once

#include "evidence/question.hpp"
#include "sums/sequence.hpp"
#include "sums/sum.hpp"

// Claims about who wins, decided by sums. These throw as Sum does.
namespace pagoda::sums {

bool suits(const model::Spec& spec, const model::Claim& claim);
inline bool is_about_all_positions(const model::Claim& claim) {
  return claim.form == model::Form::grundy || claim.form == model::Form::losing_iff;
}

// The claim is false where the play ends.
struct Objection {
  evidence::Trace play;
  std::string reason;
};

// Why the claim is false in a position that it speaks of, if it is. `value` is only read for `grundy`.
std::optional<std::string> objection_to(const model::Claim& claim, model::Interpreter& interpreter,
                                        const model::Moment& moment, bool mover_wins, Nimber value);

// None if the claim holds in the whole instance. `start` gives each of its starts by number.
std::optional<Objection> judge(const model::Claim& claim, Sum& sum, size_t starts,
                               const std::function<model::State(size_t)>& start);

}  // namespace pagoda::sums
