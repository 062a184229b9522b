#include "check/ledger.hpp"

#include "support/errors.hpp"
#include "support/lists.hpp"

namespace pagoda::check {
namespace {

using evidence::ClaimResult;
using evidence::Finding;
using model::Verdict;

// A step of a proof by contradiction is about states that play never reaches, and yet says something.
bool is_step_of_proof(const Ledger& ledger, size_t claim) {
  return std::ranges::any_of(ledger.results, [&](const auto& entry) {
    const Finding& finding = entry.second.finding;
    return finding.verdict == Verdict::proved && is_in(claim, ledger.claims()[entry.first].hints.lemmas) &&
           is_in(claim, lemmas_of(*ledger.result.spec, finding));
  });
}

bool is_needless(const Ledger& ledger, const Diagnostic& warning) {
  return std::ranges::any_of(ledger.results, [&](const auto& entry) {
    const model::ExprPtr& subject = ledger.claims()[entry.first].subject;
    return subject && subject->span.begin <= warning.span.begin && warning.span.begin < subject->span.end &&
           (entry.second.finding.verdict == Verdict::refuted || is_step_of_proof(ledger, entry.first));
  });
}

void want_lemmas_of(Ledger& ledger, const Finding& finding) {
  for (const size_t lemma : lemmas_of(*ledger.result.spec, finding)) {
    const ClaimResult& result = ledger.results[lemma];
    if (ledger.wanted.insert(lemma).second)
      want_lemmas_of(ledger, result.fault_free.value_or(result.finding));
  }
}

}  // namespace

Ledger::Ledger(const model::SpecPtr& spec, model::Settings settings) : own_claims(spec->claims.size()) {
  result.file = spec->source->path;
  result.spec = spec;
  result.settings = std::move(settings);
}

Verdict Ledger::verdict_of(size_t claim) const {
  const auto found = results.find(claim);
  return found == results.end() ? Verdict::unknown : found->second.finding.verdict;
}

evidence::Question Ledger::question_for(size_t claim) const {
  return {result.spec, claims()[claim], result.settings, facts};
}

void Ledger::adopt(const discover::Outcome& outcome) {
  if (outcome.spec) result.spec = outcome.spec;
  result.declarations += outcome.text.declarations;
  if (!result.declarations.empty() && !result.declarations.ends_with('\n')) result.declarations += '\n';
  for (const discover::Lemma& lemma : outcome.lemmas) {
    results[lemma.claim].finding = lemma.finding;
    results[lemma.claim].discovered = true;
    facts.push_back({lemma.claim});
    order.push_back(lemma.claim);
  }
}

void Ledger::record(size_t claim, Outcome outcome) {
  if (outcome.discovery) {
    adopt(*outcome.discovery);
    results[claim].hints = outcome.discovery->text.hints;
  }
  results[claim].finding = std::move(outcome.finding);
  if (!is_in(claim, order)) order.push_back(claim);
  if (verdict_of(claim) == Verdict::proved && claim != kWellFormed) facts.push_back({claim});
}

void Ledger::guarded(size_t claim, const std::function<void()>& step) {
  const Stopwatch clock;
  Outcome failure;
  try {
    step();
  } catch (const InputError& error) {
    append(result.errors, error.diagnostics());
    failure.finding.reason = error.diagnostics().front().message;
    record(claim, std::move(failure));
  } catch (const InternalError& fault) {
    result.internal_faults.emplace_back(fault.what());
    failure.finding.reason = "pagoda itself is at fault";
    record(claim, std::move(failure));
  }
  results[claim].seconds += clock.seconds();
}

void Ledger::warn(std::vector<Diagnostic> warnings) {
  std::erase_if(warnings, [&](const Diagnostic& warning) { return is_needless(*this, warning); });
  result.warnings = std::move(warnings);
}

evidence::SpecResult Ledger::conclude() && {
  for (const size_t claim : std::set(wanted)) {
    if (!is_in(claim, order)) order.push_back(claim);
    ClaimResult& each = results[claim];
    if (claim != kWellFormed && !is_open()) {
      each = ClaimResult();
      each.finding.reason = no_game ? "there is no game to speak of" : "well_formed is refuted";
    }
    want_lemmas_of(*this, each.fault_free.value_or(each.finding));
    if (each.well_formed) want_lemmas_of(*this, *each.well_formed);
  }
  for (const size_t claim : order) {
    if (!wanted.contains(claim)) continue;
    ClaimResult& each = result.claims.emplace_back(std::move(results[claim]));
    each.claim = claim;
    each.discovered = claim >= own_claims;
    if (each.finding.verdict == Verdict::unknown && interrupted()) each.finding.reason = "interrupted";
  }
  return std::move(result);
}

}  // namespace pagoda::check
