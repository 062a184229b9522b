#include "discover/notebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "discover/sampling/samples.hpp"
#include "elaborate/load.hpp"
#include "support/tuning.hpp"

namespace pagoda::discover {
namespace {

std::string with_lemmas(const std::string& text, const evidence::Finding& finding) {
  Texts lemmas = finding.derivation ? finding.derivation->use.lemmas : Texts{};
  std::erase(lemmas, "well_formed");
  if (lemmas.empty()) return text;
  return fmt::format("{}{}using {}", text, text.empty() ? "" : " ", joined(lemmas, ", "));
}

std::string without_comments(std::string text) {
  while (text.starts_with("#")) text.erase(0, std::min(text.find('\n'), text.size() - 1) + 1);
  return text;
}

}  // namespace

bool is_proved(const evidence::Finding& finding) { return finding.verdict == model::Verdict::proved; }
bool is_decided(const evidence::Finding& finding) {
  return is_proved(finding) || finding.verdict == model::Verdict::refuted;
}

Notebook::Notebook(const model::SpecPtr& spec, model::Settings settings, std::vector<evidence::Fact> facts,
                   const prove::Options& options, Deadline deadline)
    : original_(spec),
      spec_(spec),
      settings_(std::move(settings)),
      facts_(std::move(facts)),
      options_(options),
      deadline_(std::move(deadline)) {
  options_.effort = prove::Options::Effort::quick;
}

bool Notebook::knows(model::Form form, const std::string& restriction) const {
  return std::any_of(facts_.begin(), facts_.end(), [&](const evidence::Fact& fact) {
    const model::Claim& claim = spec_->claims[fact.claim];
    return claim.form == form && (!claim.restriction || text_of(*spec_, *claim.restriction) == restriction);
  });
}

std::string Notebook::resolve(Trial& trial, const Phrase& phrase) const {
  if (phrase.helper.empty()) return phrase.text;
  if (const auto known = helpers_.find(phrase.helper); known != helpers_.end())
    return replaced(phrase.text, "$", known->second);
  if (const auto known = trial.helpers.find(phrase.helper); known != trial.helpers.end())
    return replaced(phrase.text, "$", known->second);
  const char* stem = phrase.helper.starts_with("strategy")   ? "mirror"
                     : phrase.helper.starts_with("const $:") ? "w"
                                                             : "Weight";
  const std::string name = fresh_name(*trial.spec, stem);
  trial.entries.push_back({name, replaced(phrase.helper, "$", name)});
  trial.helpers[phrase.helper] = name;
  trial.spec = elaborate::extend(trial.spec, trial.entries.back().text);
  return replaced(phrase.text, "$", name);
}

std::string Notebook::hints_text(Trial& trial, const model::Claim& claim, const Advice& advice) const {
  Texts clauses;
  if (!advice.strategy.empty()) {
    const std::string& player = spec_->enumerations[spec_->players.value_or(0)].members[claim.player];
    clauses.push_back(
        resolve(trial, {"with $", fmt::format("strategy $ for {} {{\n{}\n}}", player, advice.strategy)}));
  }
  const std::string keeping =
      advice.keeping.empty() && claim.hints.keeping ? text_of(*spec_, *claim.hints.keeping) : advice.keeping;
  if (!keeping.empty()) clauses.push_back("keeping " + keeping);
  Texts components;
  for (const model::ExprPtr& component : claim.hints.measure)
    components.push_back(text_of(*spec_, *component));
  const std::string measure =
      advice.measure.text.empty() ? joined(components, ", ") : unbracketed(resolve(trial, advice.measure));
  if (!measure.empty()) clauses.push_back("by " + measure);
  return joined(clauses, " ");
}

Notebook::Trial Notebook::trial_of(const Draft& draft, const Advice& advice) const {
  Trial trial{spec_};
  const std::string statement = resolve(trial, draft.statement);
  const std::string name = fresh_name(*trial.spec, draft.name);
  std::string text = fmt::format("claim {}{}: {}", name,
                                 draft.restriction.empty() ? "" : " for " + draft.restriction, statement);
  const model::Claim bare =
      advice.strategy.empty() ? model::Claim{} : elaborate::extend(trial.spec, text)->claims.back();
  if (const std::string hints = hints_text(trial, bare, advice); !hints.empty()) text += " " + hints;
  trial.spec = elaborate::extend(trial.spec, text);
  const std::string picture = resolve(trial, {draft.statement.picture, draft.statement.helper});
  trial.entries.push_back({name, picture + advice.measure.picture + text});
  return trial;
}

evidence::Question Notebook::question(const Draft& draft) const {
  const model::SpecPtr spec = trial_of(draft, {}).spec;
  return {spec, spec->claims.back(), settings_, facts_};
}

void Notebook::adopt(Trial trial) {
  spec_ = std::move(trial.spec);
  entries_.insert(entries_.end(), trial.entries.begin(), trial.entries.end());
  helpers_.merge(trial.helpers);
}

evidence::Finding Notebook::run_prover(evidence::Question question, bool may_insist) {
  deadline_.enforce();
  // With every fact named, the prover makes no first try without them. It reports only those that it needs.
  question.claim.hints.lemmas.clear();
  for (const evidence::Fact& fact : question.facts) question.claim.hints.lemmas.push_back(fact.claim);
  evidence::Finding finding;
  survives([&] { finding = prove::prove(question, options_, deadline_); });
  // The samples bear the guess out, so unless the prover shows a step that fails, it deserves more time.
  const auto shows_step = [&](const evidence::Note& note) {
    return note.trace && !mentions(finding.reason, "time");
  };
  if (is_decided(finding) || !may_insist || insistences_ == 0 ||
      std::any_of(finding.notes.begin(), finding.notes.end(), shows_step))
    return finding;
  --insistences_;
  prove::Options full = options_;
  full.effort = prove::Options::Effort::full;
  survives([&] { finding = prove::prove(question, full, deadline_.limited_to(tuning::kInsisting)); });
  return finding;
}

evidence::Finding Notebook::establish(const Draft& draft, const Advice& advice) {
  evidence::Finding finding;
  const std::string key = draft.restriction + ":" + draft.statement.text + draft.statement.helper;
  if (established_.contains(key)) {
    finding.verdict = model::Verdict::proved;
    return finding;
  }
  Trial trial;
  if (!survives([&] { trial = trial_of(draft, advice); })) return finding;
  finding = run_prover({trial.spec, trial.spec->claims.back(), settings_, facts_}, draft.is_vital);
  if (!is_proved(finding)) return finding;
  trial.entries.back().text = with_lemmas(trial.entries.back().text, finding);
  trial.entries.back().finding = finding;
  adopt(std::move(trial));
  facts_.push_back({spec_->claims.size() - 1});
  established_.insert(key);
  return finding;
}

evidence::Finding Notebook::attempt(const model::Claim& claim, size_t index, const Advice& advice) {
  Trial trial{spec_};
  evidence::Question hinted = question(claim);
  std::string hints;
  const bool loads = survives([&] {
    hints = hints_text(trial, claim, advice);
    hinted.spec = elaborate::with_hints(trial.spec, index, hints);
  });
  if (!loads) return {};
  hinted.claim.hints = hinted.spec->claims[index].hints;
  evidence::Finding finding = run_prover(hinted, !entries_.empty() || !trial.entries.empty() ||
                                                     !advice.keeping.empty() || !advice.measure.text.empty());
  if (!is_decided(finding)) return finding;
  adopt(std::move(trial));
  hints_ = hints;
  return finding;
}

// A `step` claim about an added move that does nothing has no induction to draw on.
bool Notebook::is_implied(const Draft& draft) {
  evidence::Question asked = question(draft);
  const auto idling = std::make_shared<model::Spec>(*asked.spec);
  idling->end_rules.clear();
  idling->moves.emplace_back().name = "idle";
  asked.spec = idling;
  asked.claim.form = model::Form::step;
  asked.claim.after = model::MovePattern{idling->moves.size() - 1, {}};
  return is_proved(run_prover(asked, false));
}

void Notebook::keep_latest() { entries_.back().kept = true; }

void Notebook::remark(const std::string& comment) { entries_.push_back({"", comment, std::nullopt, true}); }

Outcome Notebook::conclude(std::optional<size_t> index, evidence::Finding finding) const {
  Outcome outcome;
  outcome.spec = original_;
  if (index && !is_decided(finding)) {
    outcome.finding = std::move(finding);
    return outcome;
  }
  if (index) outcome.text.hints = with_lemmas(hints_, finding);
  // An entry is needed if a later one that is needed names it.
  std::string needed = outcome.text.hints;
  std::vector<const Entry*> chosen;
  for (size_t i = entries_.size(); i-- > 0;) {
    const Entry& entry = entries_[i];
    if (!entry.kept && !mentions(needed, entry.name) && needed.find(entry.name + "_of_") == std::string::npos)
      continue;
    const std::string declaration = without_comments(entry.text);
    needed += " " + declaration.substr(entry.finding ? declaration.find(':') : 0);
    chosen.insert(chosen.begin(), &entry);
  }
  for (const Entry* entry : chosen) outcome.text.declarations += entry->text + "\n";
  outcome.spec = elaborate::extend(original_, outcome.text.declarations);
  if (index) outcome.spec = elaborate::with_hints(outcome.spec, *index, outcome.text.hints);
  for (const Entry* entry : chosen) {
    if (entry->finding)
      outcome.lemmas.push_back({original_->claims.size() + outcome.lemmas.size(), *entry->finding});
  }
  outcome.finding = std::move(finding);
  return outcome;
}

}  // namespace pagoda::discover
