// Takes one spec's claims in order, and gives each step its deadline.
#include "check/check.hpp"

#include <algorithm>
#include <cmath>

#include "check/audit.hpp"
#include "check/imported.hpp"
#include "check/inputs.hpp"
#include "check/lemmas.hpp"
#include "check/well_formed.hpp"
#include "model/inspect.hpp"
#include "support/errors.hpp"
#include "support/lists.hpp"
#include "support/threads.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

using model::Claim;
using model::Form;
using model::Verdict;

// Of the time that is left, for a step whose result would be lost if it left none for the next. Like the
// timeout itself this only ends the step: no other way to the same verdict takes its place.
constexpr double kMostOfTheTime = 0.8;

bool can_be_lemma(const Claim& claim) {
  return claim.expected != Verdict::refuted &&
         (model::is_safety(claim.form) || claim.form == Form::terminates || claim.form == Form::losing_iff);
}

std::set<size_t> claims_asked_for(const model::Spec& spec, const Options& options) {
  std::set<size_t> wanted;
  for (size_t index = spec.claims.size(); index-- > 0;) {
    const Claim& claim = spec.claims[index];
    const bool named = (options.claims.empty() && !claim.is_imported) || is_in(claim.name, options.claims);
    if (!named && !wanted.contains(index)) continue;
    wanted.insert({index, kWellFormed});
    wanted.insert(claim.hints.lemmas.begin(), claim.hints.lemmas.end());
  }
  return wanted;
}

evidence::SpecResult check_part(const Ledger& game, size_t whole, const parts::Part& part,
                                const Options& options, const Deadline& deadline);

class SpecChecker {
 public:
  SpecChecker(const model::SpecPtr& spec, const Options& options)
      : options_(options), ledger_(spec, parse_settings(*spec, options.settings, false)) {}
  // For a part, all of whose steps have the one deadline.
  SpecChecker(Ledger ledger, const Options& options, const Deadline& deadline)
      : options_(options), ledger_(std::move(ledger)), only_deadline_(deadline) {}

  evidence::SpecResult check() && {
    const model::SpecPtr original = ledger_.result.spec;
    const std::set<size_t> wanted = ledger_.wanted = claims_asked_for(*original, options_);
    if (wanted.empty()) return std::move(ledger_.result);
    allowed_seconds_ = allowed_seconds(*original, options_);
    const std::set<size_t> helpful = imported_lemmas_for(*original, wanted);
    const bool is_asked =
        options_.claims.empty() || is_in(original->claims[kWellFormed].name, options_.claims);
    glance_at_well_formed(ledger_, tools_, deadline_for(kMostOfTheTime));
    require_game();
    for (size_t claim = 1; claim < original->claims.size() && ledger_.is_open(); ++claim) {
      const Claim& stated = original->claims[claim];
      const bool could_help =
          claim < *wanted.rbegin() || !(ledger_.is_well_formed() || is_enough_for_all(ledger_));
      if (wanted.contains(claim)) {
        check_in_full(claim);
      } else if (could_help && can_be_lemma(stated) && (!stated.is_imported || helpful.contains(claim))) {
        ledger_.untried_lemmas.push_back(claim);
      }
    }
    finish(is_asked);
    if (options_.uses(Engine::search)) ledger_.warn(searcher_.warnings(original));
    return std::move(ledger_).conclude();
  }

  // Decides the spec's last claim, with those of `lemmas` that can be shown again.
  evidence::SpecResult check_last(const std::vector<size_t>& lemmas) && {
    const size_t last = ledger_.own_claims - 1;
    ledger_.wanted = {kWellFormed, last};
    glance_at_well_formed(ledger_, tools_, deadline_for(kMostOfTheTime));
    require_game();
    for (const size_t lemma : lemmas) {
      if (is_in(lemma, ledger_.claims()[last].hints.lemmas)) {
        check_in_full(lemma);
      } else {
        ledger_.untried_lemmas.push_back(lemma);
      }
    }
    check_in_full(last);
    finish(false);
    return std::move(ledger_).conclude();
  }

  evidence::SpecResult survey() && {
    ledger_.wanted.insert(kWellFormed);
    glance_at_well_formed(ledger_, tools_, deadline_for(kMostOfTheTime));
    require_game();
    if (ledger_.is_open()) discover_lemmas(deadline_for(ledger_.is_well_formed() ? 1 : kMostOfTheTime));
    finish(true);
    return std::move(ledger_).conclude();
  }

 private:
  // The timeouts of the claims that were asked for cover all that is done for their sake.
  Deadline deadline_for(double share) const {
    if (only_deadline_) return *only_deadline_;
    const double left = allowed_seconds_ - clock_.seconds();
    return Deadline::after(0).within(options_.timeout > 0 ? std::min(options_.timeout, share * left)
                                                          : HUGE_VAL);
  }

  void require_game() {
    ledger_.no_game =
        !ledger_.result.errors.empty() ||
        (ledger_.is_open() && !require_start(ledger_, tools_, kWellFormed, deadline_for(kMostOfTheTime)));
  }

  void check_in_full(size_t claim) {
    if (!ledger_.is_open()) return;
    const Deadline deadline = deadline_for(is_enough_for(ledger_, claim) ? 1 : kMostOfTheTime);
    after_lemmas(ledger_, tools_, deadline, [&](Ledger& ledger, const Deadline& end) {
      check_claim(ledger, tools_, claim, Purpose::full, end);
      const Verdict verdict = ledger.verdict_of(claim);
      return is_decided(ledger.results[claim].finding) || verdict == ledger.claims()[claim].expected;
    });
  }

  void finish(bool is_asked) {
    if (!ledger_.is_open() || is_enough_for_all(ledger_)) ledger_.untried_lemmas.clear();
    after_lemmas(ledger_, tools_, deadline_for(kMostOfTheTime), [&](Ledger& ledger, const Deadline& end) {
      return finish_well_formed(ledger, tools_, is_asked, end);
    });
    lower_unfounded(ledger_, tools_, deadline_for(1));
  }

  void discover_lemmas(const Deadline& deadline) try {
    const Enforced enforced(deadline.later(tuning::kSecondsToFinish));
    const discover::Outcome found =
        discover::survey(ledger_.result.spec, ledger_.result.settings, searcher_, options_.prove, deadline);
    if (found.finding.obstacle.kind == evidence::Obstacle::Kind::out_of_budget)
      ledger_.result.cut_short = found.finding.reason;
    audit_lemmas(ledger_.question_for(kWellFormed), found, searcher_, options_, deadline);
    ledger_.adopt(found);
    for (const discover::Lemma& lemma : found.lemmas) ledger_.wanted.insert(lemma.claim);
  } catch (const Unsupported& obstacle) {
    ledger_.result.cut_short = obstacle.what();
  }

  const Options& options_;
  Ledger ledger_;
  std::optional<Deadline> only_deadline_;
  Stopwatch clock_;
  double allowed_seconds_ = options_.timeout;
  search::Searcher searcher_{options_.search};
  Tools tools_{options_, searcher_, check_part};
};

evidence::SpecResult check_part(const Ledger& game, size_t whole, const parts::Part& part,
                                const Options& options, const Deadline& deadline) {
  // A `--set` that is meant for another spec must not reach a parameter which the variant has added.
  Ledger ledger(part.spec, game.result.settings);
  ledger.inherited[kWellFormed] = game.results.at(kWellFormed).finding;
  std::vector<size_t> lemmas;
  for (const evidence::Fact& fact : game.facts) {
    const Claim& lemma = game.claims()[fact.claim];
    const evidence::Finding& proof = game.results.at(fact.claim).finding;
    const bool comes_cheap = can_be_lemma(lemma) && proof.derivation;
    const bool is_kept = part.spec->claims[fact.claim].form == lemma.form;
    if (!is_kept || !(comes_cheap || is_in(fact.claim, game.claims()[whole].hints.lemmas))) continue;
    lemmas.push_back(fact.claim);
    ledger.inherited[fact.claim] = proof;
  }
  return SpecChecker(std::move(ledger), options, deadline).check_last(lemmas);
}

}  // namespace

evidence::SpecResult check_spec(const model::SpecPtr& spec, const Options& options) {
  const Core core;
  return SpecChecker(spec, options).check();
}

double allowed_seconds(const model::Spec& spec, const Options& options) {
  return options.timeout *
         static_cast<double>(std::max<size_t>(claims_asked_for(spec, options).size(), 2) - 1);
}

evidence::SpecResult survey_spec(const model::SpecPtr& spec, const Options& options) {
  const Core core;
  return SpecChecker(spec, options).survey();
}

}  // namespace pagoda::check
