#include <fmt/core.h>

#include <map>
#include <set>

#include "certificate/confirm.hpp"
#include "certificate/discoveries.hpp"
#include "certificate/meaning.hpp"
#include "certificate/migration.hpp"
#include "certificate/obligations.hpp"
#include "certificate/trace_format.hpp"
#include "evidence/dependence.hpp"
#include "model/evaluator.hpp"
#include "model/inspect.hpp"
#include "replay/replay.hpp"

namespace pagoda::certificate {
namespace {

using evidence::ClaimResult;
using evidence::Finding;
using model::Claim;
using model::Verdict;

// The claim has changed since the certificate was written, or is not in it.
class Outdated : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

search::Options with_digests(search::Options options) {
  options.digests = true;
  return options;
}

// A scope quotes the spec, whose layout may have changed.
Json without_layout(Json finding) {
  if (finding.contains("scope")) {
    std::erase_if(finding["scope"].get_ref<std::string&>(),
                  [](char c) { return c == ' ' || c == '(' || c == ')'; });
  }
  return finding;
}

// Whatever the certificate's text makes go wrong is a flaw in it.
template <class Work>
void reading_certificate(const Work& work) {
  try {
    work();
  } catch (const Json::exception& error) {
    throw Flaw(std::string("it is malformed: ") + error.what());
  } catch (const model::Fault& fault) {
    throw Flaw(std::string("it leads to a fault: ") + fault.what());
  } catch (const InputError& error) {
    throw Flaw("it does not fit the spec: " + error.diagnostics().front().message);
  }
}

// Decides which confirmed findings stand: lemmas must come first, `well_formed` must hold, a start must
// exist.
class Verifier {
 public:
  Verifier(evidence::SpecResult& result, const Json& certificate, const VerifyOptions& options)
      : result_(result),
        certificate_(certificate),
        entries_(certificate["claims"]),
        options_(options),
        searcher_(with_digests(options.search)),
        bare_(result.spec),
        own_claims_(result.spec->claims.size()) {}

  void run() {
    reading_certificate([&] { apply_discoveries(); });
    for (size_t claim = 0; claim < own_claims_; ++claim) {
      const auto& named = options_.claims;
      if (claim == 0 || named.empty() || std::count(named.begin(), named.end(), name_of(claim)) > 0)
        settle(claim);
    }
    for (const auto& shown : std::map(over_fault_free_play_)) settle(shown.first);
    for (auto& [claim, settled] : settled_) result_.claims.push_back(std::move(settled));
    auto shown = std::make_shared<model::Spec>(*result_.spec);
    for (size_t claim = 0; claim < own_claims_; ++claim) shown->claims[claim].name = name_of(claim);
    result_.spec = shown;
  }

 private:
  const std::vector<Claim>& claims() const { return result_.spec->claims; }
  // As the user knows it, though a discovered claim may have hidden it.
  const std::string& name_of(size_t claim) const {
    return (claim < own_claims_ ? bare_->claims : claims())[claim].name;
  }

  void apply_discoveries() {
    const Json settings = settings_json(*result_.spec, result_.settings);
    if (certificate_.value("set", Json::object()) != settings) {
      throw Outdated("it was written with other --set flags: " +
                     certificate_.value("set", Json::object()).dump());
    }
    if (certificate_.at("game") != result_.spec->name)
      throw Outdated("it is of the game " + certificate_["game"].dump());
    result_.spec = with_discoveries(bare_, certificate_);
    result_.declarations = text_from(certificate_.value("discovered", Json::array()));
    drift_ = drift_of(*result_.spec, certificate_);
  }

  const Json& entry_of(size_t claim) const {
    const std::string& name = claims()[claim].name;
    if (!entries_.contains(name)) throw Outdated("missing");
    const Json& entry = entries_[name];
    if (!drift_.meanings &&
        entry.at("meaning") != meaning_of(*result_.spec, claims()[claim], rests_on_windows(entry))) {
      throw Outdated("stale: the claim, or a rule or def that it depends on, has changed");
    }
    return entry;
  }

  // A play is judged by the spec as its author wrote it, with no text from the certificate.
  evidence::Question question_for_play(size_t owner, Claim claim) const {
    claim.hints = {};
    return {owner < own_claims_ ? bare_ : result_.spec, std::move(claim), result_.settings};
  }

  // Anything but a confirmed finding becomes `unknown`, and a problem if the certificate is to blame.
  template <class Work>
  Finding attempt(size_t claim, const Work& work) {
    Finding finding;
    try {
      reading_certificate([&] { finding = work(); });
      return finding;
    } catch (const Unsupported& obstacle) {
      finding.reason = std::string("not confirmed: ") + obstacle.what();
      return finding;
    } catch (const Outdated& change) {
      finding.reason = change.what();
    } catch (const Flaw& flaw) {
      finding.reason = std::string("wrong: ") + flaw.what();
    }
    if (blamed_.insert(claim).second) {
      result_.certificate_problems.push_back(
          fmt::format("the certificate of `{}` is {}", name_of(claim), finding.reason));
    }
    finding.reason = "its certificate is " + finding.reason;
    return finding;
  }

  void require_lemma(size_t lemma, const Claim& user) {
    const std::string& name = claims()[lemma].name;
    if (under_way_.contains(lemma)) throw Flaw("its lemmas go in a circle through " + name);
    const Finding& shown = over_fault_free_play(lemma);
    if (shown.verdict == Verdict::unknown)
      throw Unsupported("it rests on " + name + ", which is not confirmed");
    if (shown.verdict != Verdict::proved) throw Flaw("it rests on " + name + ", which is not proved");
    if (user.form != model::Form::well_formed) return;
    // Only these have a meaning before the rules are known not to fault.
    if (!model::is_safety(claims()[lemma].form)) throw Flaw("well_formed may not rest on " + name);
    for (const size_t deeper : lemmas_of(*result_.spec, shown)) require_lemma(deeper, user);
  }

  // Evidence for the recorded verdict, found afresh. It has yet to be confirmed.
  std::optional<Finding> found_again(const evidence::Question& question, const Finding& recorded) {
    const Deadline deadline = Deadline::after(options_.timeout);
    const auto bears_out = [&](const Finding& found) {
      return found.verdict == recorded.verdict ||
             (found.verdict == Verdict::proved && recorded.verdict == Verdict::checked);
    };
    Finding found = recorded;
    if (recorded.derivation && options_.prove_again) {
      found.derivation = options_.prove_again(question, recorded.derivation->use, deadline);
      if (found.derivation) return found;
    }
    found = recorded.searched.empty() ? Finding() : searcher_.repeat(question, recorded, deadline);
    if (!bears_out(found)) found = searcher_.decide(question, deadline);
    if (!bears_out(found)) {
      deadline.enforce();
      return std::nullopt;
    }
    found.verdict = recorded.verdict;
    return found;
  }

  Confirmed confirm_or_migrate(const evidence::Question& question, const Finding& recorded) {
    try {
      return confirm(question, recorded, searcher_, options_);
    } catch (const Flaw&) {
      std::optional<Finding> again = drift_.evidence ? found_again(question, recorded) : std::nullopt;
      if (!again) throw;
      return confirm(question, std::move(*again), searcher_, options_);
    }
  }

  // `claim` is number `owner`, or `well_formed` under its `for`.
  Finding confirm_recorded(size_t owner, const Claim& claim, const Json& json) {
    const Finding recorded = finding_from(bare_, json);
    evidence::Question question = question_for(result_.spec, claim, result_.settings, recorded);
    for (const evidence::Fact& lemma : question.facts) require_lemma(lemma.claim, claim);
    if (claim.form == model::Form::reachable && !recorded.derivation) question.facts = facts_for_pruning();
    if (!recorded.derivation && recorded.searched.empty()) question = question_for_play(owner, claim);
    Confirmed confirmed = confirm_or_migrate(question, recorded);
    // The stored scope and queries are never used, but a reader must not be misled by them.
    if (without_layout(finding_json(result_.spec, confirmed.finding, confirmed.queries)) !=
        without_layout(json)) {
      if (certificate_.at("written_by") == PAGODA_VERSION)
        throw Flaw("its scope or queries are not those that the spec gives");
      result_.warnings.push_back(
          {claim.span, "the stored scope or queries of " + claim.name +
                           " differ from this release's, which are the ones that were checked"});
    }
    return std::move(confirmed.finding);
  }

  std::vector<evidence::Fact> facts_for_pruning() const {
    std::vector<evidence::Fact> facts;
    for (const auto& [claim, shown] : over_fault_free_play_) {
      if (claim != 0 && shown.verdict == Verdict::proved) facts.push_back({claim});
    }
    return facts;
  }

  const Finding& over_fault_free_play(size_t claim) {
    if (!over_fault_free_play_.contains(claim)) {
      const Stopwatch clock;
      under_way_.insert(claim);
      over_fault_free_play_[claim] = attempt(claim, [&] {
        const Json& entry = entry_of(claim);
        return confirm_recorded(claim, claims()[claim],
                                entry.at(entry.contains("fault_free") ? "fault_free" : "finding"));
      });
      under_way_.erase(claim);
      seconds_[claim] = clock.seconds();
    }
    return over_fault_free_play_[claim];
  }

  void require_well_formed(size_t index, const Json& entry) {
    const bool has_own = entry.contains("well_formed");
    const Verdict verdict = has_own ? confirm_recorded(index, well_formed_for(*result_.spec, claims()[index]),
                                                       entry["well_formed"])
                                          .verdict
                                    : over_fault_free_play(0).verdict;
    if (verdict == Verdict::unknown) throw Unsupported("it rests on well_formed, which is not confirmed");
    if (verdict != Verdict::proved || (!has_own && claims()[0].restriction))
      throw Flaw("well_formed is not proved for it");
  }

  void require_start(size_t index, const Json& entry) {
    const Json& owner = entry.contains("start") ? entry : entries_.at("well_formed");
    const evidence::Trace start = trace_from(bare_, owner.at("start"));
    const Deadline deadline = Deadline::after(options_.timeout);
    if (start.steps.empty() ||
        !replay::check_play(question_for_play(index, claims()[index]), start, deadline).accepted) {
      deadline.enforce();
      throw Flaw("it shows no start, so the claim may be about no game at all");
    }
  }

  Finding standing_finding(size_t index, ClaimResult& settled) {
    const Claim& claim = claims()[index];
    const Json& entry = entry_of(index);
    settled.hints = entry.value("hints", "");
    if (entry.contains("skipped")) {
      const Finding start =
          searcher_.find_start({result_.spec, claim, result_.settings}, Deadline::after(options_.timeout));
      if (result_.settings.empty() || start.verdict == Verdict::proved)
        throw Flaw("--set does not exclude the claim");
      settled.skipped = start.verdict == Verdict::refuted;
      throw Unsupported("--set leaves it no instance");
    }
    Finding finding = entry.contains("fault_free") ? confirm_recorded(index, claim, entry.at("finding"))
                                                   : over_fault_free_play(index);
    if (needs_well_formed(claim, finding)) require_well_formed(index, entry);
    if (finding.verdict == Verdict::proved && !settled.discovered) require_start(index, entry);
    return finding;
  }

  void settle(size_t claim) {
    if (settled_.contains(claim)) return;
    ClaimResult settled;
    settled.claim = claim;
    settled.discovered = claim >= own_claims_;
    settled.finding = attempt(claim, [&] { return standing_finding(claim, settled); });
    settled.seconds = seconds_[claim];
    settled_[claim] = std::move(settled);
  }

  evidence::SpecResult& result_;
  const Json& certificate_;
  const Json& entries_;
  const VerifyOptions& options_;
  search::Searcher searcher_;
  model::SpecPtr bare_;  // as its author wrote it
  size_t own_claims_;    // the later ones are discovered
  Drift drift_;
  std::map<size_t, Finding> over_fault_free_play_;
  std::map<size_t, ClaimResult> settled_;
  std::map<size_t, double> seconds_;
  std::set<size_t> under_way_;
  std::set<size_t> blamed_;
};

}  // namespace

evidence::SpecResult verify(const model::SpecPtr& spec, const model::Settings& settings,
                            const std::string& text, const VerifyOptions& options) {
  evidence::SpecResult result;
  result.file = spec->source->path;
  result.spec = spec;
  result.settings = settings;
  try {
    const Json certificate = parse_certificate(text);
    Verifier(result, certificate, options).run();
  } catch (const Outdated& change) {
    result.certificate_problems.push_back(std::string("the certificate is stale: ") + change.what());
  } catch (const Flaw& flaw) {
    result.certificate_problems.push_back(std::string("the certificate cannot be used: ") + flaw.what());
  }
  return result;
}

}  // namespace pagoda::certificate
