#include "certificate/merit.hpp"

#include "evidence/dependence.hpp"
#include "smt/solver.hpp"
#include "support/errors.hpp"

namespace pagoda::certificate {
namespace {

bool needs_only_z3(const evidence::Proof& proof) {
  return (proof.solver.empty() || proof.solver == smt::solver_name({})) &&
         std::ranges::all_of(proof.subproofs, needs_only_z3);
}

Merit merit_of_finding(const evidence::Finding& finding) {
  Merit merit;
  if (is_decided(finding)) {
    merit = {Merit::Grade::decided, true, true, finding.searched.empty()};
    if (!finding.derivation) return merit;
    for (const evidence::Obligation& obligation : finding.derivation->obligations)
      merit.needs_only_z3 &= needs_only_z3(obligation.proof);
    return merit;
  }
  merit.grade = finding.verdict == model::Verdict::checked ? Merit::Grade::checked : Merit::Grade::undecided;
  for (const evidence::SearchedInstance& searched : finding.searched) {
    merit.finished_instances += searched.depth ? 0 : 1;
    merit.states += searched.states;
  }
  return merit;
}

class Appraiser {
 public:
  Appraiser(const model::SpecPtr& spec, const Json& certificate, const std::set<std::string>& wrong)
      : spec_(with_discoveries(spec, certificate)), entries_(certificate.at("claims")) {
    for (size_t claim = 0; claim < spec_->claims.size(); ++claim) {
      const std::string& name = spec_->claims[claim].name;
      idle_count_ += spec_->claims[claim].is_imported && !entries_.contains(name) ? 1 : 0;
      if (!entries_.contains(name)) continue;
      const Freshness freshness = freshness_of(*spec_, spec_->claims[claim], certificate);
      if (freshness == Freshness::stale) continue;
      current_count_ += freshness == Freshness::current ? 1 : 0;
      if (!wrong.contains(name)) unseen_.insert(claim);
    }
  }

  bool fits_wholly() const {
    return current_count_ == entries_.size() && current_count_ + idle_count_ == spec_->claims.size();
  }

  // A circle of lemmas meets a claim that has no merit yet.
  Merit merit_of(size_t claim) {
    if (unseen_.erase(claim) > 0) merits_[claim] = appraise(spec_->claims[claim]);
    return merits_[claim];
  }

 private:
  Merit appraise(const model::Claim& claim) {
    const Json& entry = entries_[claim.name];
    const evidence::Finding finding = finding_from(spec_, entry.at("finding"));
    if (!has_lemmas(finding)) return {};
    for (const char* part : {"fault_free", "well_formed"}) {
      if (entry.contains(part) && !has_lemmas(finding_from(spec_, entry[part]))) return {};
    }
    if (needs_well_formed(claim, finding) && !entry.contains("well_formed") &&
        merit_of(0).grade != Merit::Grade::decided) {
      return {};
    }
    Merit merit = merit_of_finding(finding);
    merit.has_proof |= entry.contains("fault_free");
    return merit;
  }

  bool has_lemmas(const evidence::Finding& finding) {
    if (!finding.derivation) return true;
    const std::vector<std::string>& names = finding.derivation->use.lemmas;
    return std::ranges::all_of(names, [&](const std::string& name) {
      const auto lemma = evidence::claim_named(*spec_, name);
      return lemma && merit_of(*lemma).has_proof;
    });
  }

  model::SpecPtr spec_;
  const Json& entries_;
  size_t current_count_ = 0;
  size_t idle_count_ = 0;    // imported lemmas that no proof needed
  std::set<size_t> unseen_;  // of the entries that are current
  std::map<size_t, Merit> merits_;
};

}  // namespace

Merits merits_of(const model::SpecPtr& spec, const Json& certificate, const std::set<std::string>& wrong) {
  const Merits none{std::vector<Merit>(spec->claims.size())};
  try {
    if (certificate.at("game") != spec->name) return none;
    Appraiser appraiser(spec, certificate, wrong);
    Merits merits{{}, appraiser.fits_wholly()};
    for (size_t claim = 0; claim < spec->claims.size(); ++claim)
      merits.of_claims.push_back(appraiser.merit_of(claim));
    return merits;
  } catch (const Json::exception&) {
    return none;
  } catch (const OutOfTime&) {
    throw;  // it says nothing against the certificate
  } catch (const std::runtime_error&) {
    return none;
  }
}

}  // namespace pagoda::certificate
