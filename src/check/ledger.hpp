#pragma once

#include <map>
#include <set>

#include "check/method.hpp"

namespace pagoda::check {

inline constexpr size_t kWellFormed = 0;

// What is known so far of one spec's claims. Each is first decided over fault-free play, which lets
// `well_formed` use the others as lemmas; a verdict stands only once `well_formed` is proved for the claim's
// parameters. A copy can be taken further on its own.
struct Ledger {
  Ledger(const model::SpecPtr& spec, model::Settings settings);

  evidence::SpecResult result;  // but for its claims
  size_t own_claims;            // the later ones are discovered
  std::set<size_t> wanted;
  std::vector<size_t> untried_lemmas;  // claims that nobody asked about, but that may help
  std::map<size_t, evidence::ClaimResult> results;
  std::vector<size_t> order;
  std::vector<evidence::Fact> facts;
  std::map<size_t, evidence::Finding>
      inherited;  // for a part: the proofs of the game that it is a variant of
  bool no_game = false;

  const std::vector<model::Claim>& claims() const { return result.spec->claims; }
  model::Verdict verdict_of(size_t claim) const;
  bool is_well_formed() const { return verdict_of(kWellFormed) == model::Verdict::proved; }
  bool is_open() const { return verdict_of(kWellFormed) != model::Verdict::refuted && !no_game; }
  evidence::Question question_for(size_t claim) const;

  void adopt(const discover::Outcome& outcome);
  void record(size_t claim, Outcome outcome);
  // Runs a step on a claim. Bad input, or a fault in pagoda, is noted and leaves the claim unknown.
  void guarded(size_t claim, const std::function<void()>& step);

  void warn(std::vector<Diagnostic> warnings);  // of those that the verdicts have not made needless
  evidence::SpecResult conclude() &&;
};

}  // namespace pagoda::check
