#pragma once

#include <string>
#include <vector>

namespace pagoda::evidence {

// How one goal is proved: a tactic turns it into the goals of `subproofs`. The tactic "smt" ends a branch.
// Its name and arguments fix all that a tactic does, so a proof is replayed with no search.
struct Proof {
  std::string tactic;
  std::vector<std::string> arguments = {};
  std::vector<Proof> subproofs = {};
  std::string solver = {};  // who answered unsat, at the end of a branch
};

struct Obligation {
  std::string name;     // stable, and unique in its derivation: "move jump"
  std::string meaning;  // for people: "`jump` leaves `balance` as it was"
  Proof proof;
};

// One use of a proof rule. With the spec, this fixes the obligations.
struct RuleUse {
  std::string rule;
  std::vector<std::string> arguments = {};
  std::vector<std::string> lemmas = {};  // the names of the claims that it assumes
};

struct Derivation {
  RuleUse use;
  std::vector<Obligation> obligations;
};

}  // namespace pagoda::evidence
