#include "certificate/findings.hpp"

#include <fmt/core.h>

#include "certificate/merit.hpp"
#include "certificate/parts.hpp"
#include "evidence/dependence.hpp"
#include "model/inspect.hpp"

namespace pagoda::certificate {
namespace {

using model::Claim;

search::Options with_digests(search::Options options) {
  options.digests = true;
  return options;
}

// The stored scope, queries and states are never used, but a reader must not be misled by them.
void require_as_stored(Json derived, Json stored) {
  if (derived.value("searched", Json()) != stored.value("searched", Json()))
    throw Flaw("the search, done again, meets other states");
  // A scope quotes the spec, whose layout may have changed.
  const auto is_layout = [](char c) { return c == ' ' || c == '(' || c == ')'; };
  for (Json* finding : {&derived, &stored}) {
    if (finding->contains("scope")) std::erase_if((*finding)["scope"].get_ref<std::string&>(), is_layout);
  }
  if (derived != stored) throw Flaw("its scope or queries are not those that the spec gives");
}

// Whatever the certificate's text makes go wrong is a flaw in it, unless time ran out meanwhile.
template <class Step>
void reading_certificate(const Deadline& deadline, const Step& step) {
  std::string flaw;
  try {
    const Enforced enforced(deadline);
    return step(deadline);
  } catch (const Json::exception& error) {
    flaw = std::string("it is malformed: ") + error.what();
  } catch (const model::Fault& fault) {
    flaw = std::string("it leads to a fault: ") + fault.what();
  } catch (const InputError& error) {
    flaw = "it does not fit the spec: " + error.diagnostics().front().message;
  } catch (const Flaw& other) {
    flaw = other.what();
  }
  deadline.enforce();
  throw Flaw(flaw);
}

// Adds its lifetime to a total.
struct Charge {
  double& seconds;
  Stopwatch clock = {};
  ~Charge() { seconds += clock.seconds(); }
};

}  // namespace

evidence::SpecResult empty_result(const model::SpecPtr& spec, const model::Settings& settings) {
  evidence::SpecResult result;
  result.file = spec->source->path;
  result.spec = spec;
  result.settings = settings;
  return result;
}

Findings::Findings(const model::SpecPtr& spec, const model::Settings& settings, const std::string& text,
                   const VerifyOptions& options)
    : certificate_(parse_certificate(text)),
      entries_(certificate_["claims"]),
      options_(options),
      searcher_(with_digests(options.search)),
      bare_(spec),
      own_claims_(spec->claims.size()),
      result_(empty_result(spec, settings)) {
  try {
    reading_certificate(Deadline::after(options_.timeout), [&](const Deadline&) { apply_discoveries(); });
  } catch (const OutOfTime& stop) {
    unread_because_ = stop.what();
  }
}

void Findings::apply_discoveries() {
  const Json settings = settings_json(*result_.spec, result_.settings);
  if (certificate_.value("set", Json::object()) != settings) {
    throw Outdated("it was written with other --set flags: " +
                   certificate_.value("set", Json::object()).dump());
  }
  if (certificate_.at("game") != result_.spec->name)
    throw Outdated("it is of the game " + certificate_["game"].dump());
  result_.spec = with_discoveries(bare_, certificate_);
  result_.declarations = text_from(certificate_.value("discovered", Json::array()));
}

void Findings::timed(size_t claim, const std::function<void(const Deadline&)>& step) {
  const Charge charge{seconds_[claim]};
  reading_certificate(Deadline::after(options_.timeout).later(-charge.seconds), step);
}

const Json& Findings::entry_of(size_t claim) const {
  if (!unread_because_.empty()) throw OutOfTime(unread_because_);
  const std::string& name = claims()[claim].name;
  if (!entries_.contains(name)) throw Outdated("missing");
  if (freshness_of(*result_.spec, claims()[claim], certificate_) == Freshness::stale)
    throw Outdated("stale: the claim, or a rule or def that it depends on, has changed");
  return entries_[name];
}

evidence::Question Findings::question_for_play(size_t owner, Claim claim) const {
  claim.hints = {};
  return {owner < own_claims_ && !was_asked(owner) ? bare_ : result_.spec, std::move(claim),
          result_.settings};
}

Finding Findings::attempt(size_t claim, const std::function<Finding()>& step) {
  Finding finding;
  try {
    reading_certificate({}, [&](const Deadline&) { finding = step(); });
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

void Findings::require_lemma(size_t lemma, const Claim& user) {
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

Confirmed Findings::confirm_or_migrate(size_t owner, const evidence::Question& question,
                                       const Finding& recorded, const Deadline& deadline) {
  try {
    return confirm(question, recorded, searcher_, options_.solvers, deadline);
  } catch (const Flaw&) {
    if (is_of_this_release(certificate_)) throw;
    std::optional<Finding> again = derive_again(question, recorded, searcher_, options_, deadline);
    if (!again) throw;
    Confirmed confirmed = confirm(question, std::move(*again), searcher_, options_.solvers, deadline);
    derived_again_.insert(owner);
    return confirmed;
  }
}

const char* Findings::own_finding(size_t claim) const {
  return entry_of(claim).contains("fault_free") ? "fault_free" : "finding";
}

Finding Findings::by_parts(size_t claim, Verdict verdict) {
  const Json& entry = entry_of(claim);
  Finding finding;
  timed(claim, [&](const Deadline& deadline) {
    finding = confirm_parts({result_.spec, claims()[claim], result_.settings}, claim, entry["parts"], verdict,
                            options_, deadline, parts_[claim]);
  });
  Finding bare = finding;
  bare.trace.reset();
  Json derived = finding_json(result_.spec, bare, {});
  if (is_of_this_release(certificate_)) {
    require_as_stored(derived, entry[own_finding(claim)]);
  } else {
    renewed_[{claim, own_finding(claim)}] = std::move(derived);
  }
  return finding;
}

Finding Findings::confirm_part(size_t owner, const std::string& part) {
  const Json& json = entry_of(owner).at(part);
  const Claim claim =
      part == "well_formed" ? well_formed_for(*result_.spec, claims()[owner]) : claims()[owner];
  Finding finding;
  timed(owner, [&](const Deadline&) { finding = finding_from(bare_, json); });
  if (entry_of(owner).contains("parts") && part == own_finding(owner))
    return by_parts(owner, finding.verdict);
  evidence::Question question = question_for(result_.spec, claim, result_.settings, finding);
  for (const evidence::Fact& lemma : question.facts) require_lemma(lemma.claim, claim);
  if (claim.form == model::Form::reachable && !finding.derivation) question.facts = facts_for_pruning();
  if (!finding.derivation && finding.searched.empty()) question = question_for_play(owner, claim);
  timed(owner, [&](const Deadline& deadline) {
    Confirmed confirmed = confirm_or_migrate(owner, question, finding, deadline);
    finding = std::move(confirmed.finding);
    Json derived = finding_json(result_.spec, finding, confirmed.queries);
    if (is_of_this_release(certificate_)) return require_as_stored(derived, json);
    renewed_[{owner, part}] = std::move(derived);
  });
  return finding;
}

void Findings::renew(size_t claim, Json& entry) {
  reading_certificate({}, [&](const Deadline&) {
    entry_of(claim);
    for (const char* part : {"fault_free", "finding", "well_formed"}) {
      if (!entry.contains(part) || entry[part].at("verdict") == "unknown") continue;
      if (!renewed_.contains({claim, part})) confirm_part(claim, part);
      entry[part] = renewed_[{claim, part}];
    }
    if (entry.contains("parts")) {
      entry["parts"] =
          migrated_parts({result_.spec, claims()[claim], result_.settings}, claim, entry["parts"], options_);
    }
    entry["meaning"] = meaning_of(*result_.spec, claims()[claim], rests_on_windows(entry));
  });
}

std::optional<Diagnostic> Findings::migration_notice() const {
  if (is_of_this_release(certificate_) || renewed_.empty()) return std::nullopt;
  std::string names;
  for (const size_t claim : derived_again_) names += (names.empty() ? "`" : ", `") + name_of(claim) + "`";
  return Diagnostic{{},
                    fmt::format("the certificate was written by release {}, and is migrated{}",
                                certificate_.value("written_by", Json()).dump(-1, ' ', true).substr(0, 20),
                                names.empty() ? "" : ": the evidence for " + names + " was derived again"),
                    "`pagoda verify --rewrite` stores the migrated certificate"};
}

std::vector<evidence::Fact> Findings::facts_for_pruning() const {
  std::vector<evidence::Fact> facts;
  for (const auto& [claim, shown] : over_fault_free_play_) {
    if (claim != 0 && shown.verdict == Verdict::proved) facts.push_back({claim});
  }
  return facts;
}

const Finding& Findings::over_fault_free_play(size_t claim) {
  if (!over_fault_free_play_.contains(claim)) {
    under_way_.insert(claim);
    over_fault_free_play_[claim] = attempt(claim, [&] { return confirm_part(claim, own_finding(claim)); });
    under_way_.erase(claim);
  }
  return over_fault_free_play_[claim];
}

Json Findings::renewed() {
  Json whole = certificate_;
  whole.update({{"pagoda_certificate", format_version}, {"written_by", PAGODA_VERSION}});
  for (const auto& [name, entry] : whole["claims"].items()) {
    const std::optional<size_t> claim = evidence::claim_named(*result_.spec, name);
    if (!claim) throw Unsupported(fmt::format("the spec has no claim `{}`", name));
    try {
      renew(*claim, entry);
    } catch (const std::runtime_error& obstacle) {
      throw Unsupported(fmt::format("`{}` is not confirmed: {}", name, obstacle.what()));
    }
  }
  return whole;
}

std::vector<size_t> Findings::claims_met() const {
  return mapped(over_fault_free_play_, [](const auto& entry) { return entry.first; });
}

}  // namespace pagoda::certificate
