#include <fmt/core.h>

#include <map>

#include "certificate/findings.hpp"
#include "certificate/merit.hpp"
#include "evidence/dependence.hpp"
#include "replay/replay.hpp"

namespace pagoda::certificate {
namespace {

using evidence::ClaimResult;
using model::Claim;

// Decides which confirmed findings stand: `well_formed` must hold, and a start must exist.
class Verifier {
 public:
  Verifier(Findings& findings, const VerifyOptions& options)
      : findings_(findings), options_(options), own_claims_(findings.bare()->claims.size()) {}

  evidence::SpecResult run() && {
    for (size_t claim = 0; claim < own_claims_; ++claim) {
      const Claim& stated = findings_.claims()[claim];
      const bool is_idle =
          stated.is_imported && !findings_.entries().contains(stated.name) && options_.claims.empty();
      if (claim == 0 || (options_.asks_for(findings_.name_of(claim)) && !is_idle)) settle(claim);
    }
    for (const size_t claim : findings_.claims_met()) settle(claim);
    evidence::SpecResult result = findings_.result();
    for (const auto& [claim, settled] : settled_) result.claims.push_back(settled);
    auto shown = std::make_shared<model::Spec>(*result.spec);
    for (size_t claim = 0; claim < own_claims_; ++claim) shown->claims[claim].name = findings_.name_of(claim);
    result.spec = shown;
    if (std::optional<Diagnostic> notice = findings_.migration_notice()) result.warnings.push_back(*notice);
    return result;
  }

 private:
  void require_well_formed(size_t index, const Json& entry) {
    const bool has_own = entry.contains("well_formed");
    const Verdict verdict =
        (has_own ? findings_.confirm_part(index, "well_formed") : findings_.over_fault_free_play(0)).verdict;
    if (verdict == Verdict::unknown) throw Unsupported("it rests on well_formed, which is not confirmed");
    if (verdict != Verdict::proved || (!has_own && findings_.claims()[0].restriction))
      throw Flaw("well_formed is not proved for it");
  }

  void require_start(size_t index, const Json& entry) {
    const Json& owner = entry.contains("start") ? entry : findings_.entries().at("well_formed");
    findings_.timed(index, [&](const Deadline& deadline) {
      const evidence::Trace start = trace_from(findings_.bare(), owner.at("start"));
      if (start.steps.empty() ||
          !replay::check_play(findings_.question_for_play(index, findings_.claims()[index]), start, deadline)
               .accepted) {
        throw Flaw("it shows no start, so the claim may be about no game at all");
      }
    });
  }

  Finding standing_finding(size_t index, ClaimResult& settled) {
    const Claim& claim = findings_.claims()[index];
    const Json& entry = findings_.entry_of(index);
    settled.hints = entry.value("hints", "");
    if (entry.contains("skipped")) {
      Finding start;
      findings_.timed(index, [&](const Deadline& deadline) {
        start = search::Searcher(options_.search)
                    .find_start({findings_.result().spec, claim, findings_.result().settings}, deadline);
      });
      if (findings_.result().settings.empty() || start.verdict == Verdict::proved)
        throw Flaw("--set does not exclude the claim");
      settled.skipped = start.verdict == Verdict::refuted;
      throw Unsupported("--set leaves it no instance");
    }
    Finding finding = entry.contains("fault_free") ? findings_.confirm_part(index, "finding")
                                                   : findings_.over_fault_free_play(index);
    if (needs_well_formed(claim, finding)) require_well_formed(index, entry);
    if (finding.verdict == Verdict::proved && !settled.discovered) require_start(index, entry);
    if (findings_.was_asked(index) && finding.verdict == Verdict::refuted) throw Flaw("its answer is false");
    if (findings_.was_asked(index) && finding.verdict != Verdict::unknown)
      settled.answer = entry.value("answer", "");
    return finding;
  }

  void settle(size_t claim) {
    if (settled_.contains(claim)) return;
    ClaimResult settled;
    settled.claim = claim;
    settled.discovered = claim >= own_claims_;
    settled.finding = findings_.attempt(claim, [&] { return standing_finding(claim, settled); });
    settled.seconds = findings_.seconds_on(claim);
    settled.parts = findings_.take_parts(claim);
    settled_[claim] = std::move(settled);
  }

  Findings& findings_;
  const VerifyOptions& options_;
  size_t own_claims_;  // the later ones are discovered
  std::map<size_t, ClaimResult> settled_;
};

}  // namespace

evidence::SpecResult verify(const model::SpecPtr& spec, const model::Settings& settings,
                            const std::string& text, const VerifyOptions& options) {
  evidence::SpecResult useless = empty_result(spec, settings);
  try {
    Findings findings(spec, settings, text, options);
    return Verifier(findings, options).run();
  } catch (const Outdated& change) {
    useless.certificate_problems = {std::string("the certificate is stale: ") + change.what()};
  } catch (const Flaw& flaw) {
    useless.certificate_problems = {std::string("the certificate cannot be used: ") + flaw.what()};
  }
  return useless;
}

std::string migrated(const model::SpecPtr& spec, const model::Settings& settings, const std::string& text,
                     VerifyOptions options) try {
  options.claims.clear();
  Findings findings(spec, settings, text, options);
  const std::vector<ClaimResult> before = Verifier(findings, options).run().claims;
  const Json renewed = findings.renewed();
  std::string renewed_text = renewed.dump(1) + "\n";
  const std::vector<ClaimResult> after = verify(spec, settings, renewed_text, options).claims;
  const std::vector<Merit> old_merits = merits_of(spec, parse_certificate(text)).of_claims;
  const std::vector<Merit> merits = merits_of(spec, renewed).of_claims;
  for (size_t claim = 0; claim < merits.size(); ++claim) {
    if (claim >= after.size() || after[claim].finding.verdict != before[claim].finding.verdict ||
        merits[claim] < old_merits[claim]) {
      throw Unsupported(fmt::format("it would show less of `{}`", spec->claims[claim].name));
    }
  }
  return renewed_text;
} catch (const Outdated& change) {
  throw Unsupported(change.what());
} catch (const Flaw& flaw) {
  throw Unsupported(flaw.what());
}

}  // namespace pagoda::certificate
