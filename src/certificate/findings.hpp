#pragma once

#include <map>
#include <set>

#include "certificate/confirm.hpp"
#include "certificate/format.hpp"

namespace pagoda::certificate {

// The claim has changed since the certificate was written, or is not in it.
class Outdated : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The findings in one certificate, each confirmed on its own and after its lemmas. Whether a verdict then
// stands is for verify.cpp to say.
class Findings {
 public:
  // Throws Flaw or Outdated if the certificate is of no use at all.
  Findings(const model::SpecPtr& spec, const model::Settings& settings, const std::string& text,
           const VerifyOptions& options);

  // With the discoveries and the problems so far, and no claims.
  const evidence::SpecResult& result() const { return result_; }
  const std::vector<model::Claim>& claims() const { return result_.spec->claims; }
  const model::SpecPtr& bare() const { return bare_; }
  const Json& entries() const { return entries_; }
  // As the user knows it, though a discovered claim may have hidden it.
  const std::string& name_of(size_t claim) const {
    return (claim < own_claims_ ? bare_->claims : claims())[claim].name;
  }
  bool was_asked(size_t claim) const { return claim < own_claims_ && bare_->claims[claim].hole; }
  const Json& entry_of(size_t claim) const;
  // A play is judged by the spec as its author wrote it, with no text from the certificate but an answer.
  evidence::Question question_for_play(size_t owner, model::Claim claim) const;

  // Each step on a claim has the time that the earlier ones left. Its lemmas have their own.
  void timed(size_t claim, const std::function<void(const Deadline&)>& step);
  // Anything but a confirmed finding becomes `unknown`, and a problem if the certificate is to blame.
  Finding attempt(size_t claim, const std::function<Finding()>& step);
  // `part` is the key of a finding in the claim's entry.
  Finding confirm_part(size_t owner, const std::string& part);
  const Finding& over_fault_free_play(size_t claim);
  std::vector<size_t> claims_met() const;  // those that it was asked for, as lemmas too
  double seconds_on(size_t claim) { return seconds_[claim]; }
  std::vector<evidence::PartResult> take_parts(size_t claim) { return std::move(parts_[claim]); }

  // With each finding as it was confirmed. Throws Unsupported if one is not.
  Json renewed();
  std::optional<Diagnostic> migration_notice() const;

 private:
  void apply_discoveries();
  void require_lemma(size_t lemma, const model::Claim& user);
  Confirmed confirm_or_migrate(size_t owner, const evidence::Question& question, const Finding& recorded,
                               const Deadline& deadline);
  const char* own_finding(size_t claim) const;  // the key of what was found over fault-free play
  Finding by_parts(size_t claim, Verdict verdict);
  void renew(size_t claim, Json& entry);
  std::vector<evidence::Fact> facts_for_pruning() const;

  const Json certificate_;
  const Json& entries_;
  const VerifyOptions& options_;
  search::Searcher searcher_;
  model::SpecPtr bare_;          // as its author wrote it
  size_t own_claims_;            // the later ones are discovered
  evidence::SpecResult result_;  // but for its claims
  std::string unread_because_;   // if the discovered text could not be read in time
  std::map<size_t, Finding> over_fault_free_play_;
  std::map<size_t, double> seconds_;
  std::map<size_t, std::vector<evidence::PartResult>> parts_;
  std::set<size_t> under_way_;
  std::set<size_t> blamed_;
  std::map<std::pair<size_t, std::string>, Json> renewed_;  // by claim and part, if it is migrated
  std::set<size_t> derived_again_;
};

// With no claims yet.
evidence::SpecResult empty_result(const model::SpecPtr& spec, const model::Settings& settings);

}  // namespace pagoda::certificate
