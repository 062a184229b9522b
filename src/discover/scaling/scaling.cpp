#include "discover/scaling/scaling.hpp"

#include "discover/lemmas.hpp"
#include "discover/scaling/far_plays.hpp"
#include "discover/scaling/small_sizes.hpp"
#include "elaborate/load.hpp"
#include "logic/text.hpp"
#include "rules/scope.hpp"
#include "rules/sizes.hpp"

namespace pagoda::discover {
namespace {

using evidence::Finding;
using evidence::Question;

constexpr Work kTurnAtOwnSize = 2e6;  // where the size does not make the states large
constexpr Work kTurnAtAnySize = 20e6;
constexpr Work kAnyPlay = 4e6;
constexpr Work kSameRule = 4e6;  // at the constant, before the prover may try other rules
constexpr int64_t largest_handy_size = 12;

bool has_large_states(const Generalisation& general) {
  const model::Spec& spec = *general.question.spec;
  const bool needs_whole_graph = spec.players || general.question.claim.form == Form::reachable;
  return std::ranges::any_of(spec.variables, has_cells) &&
         (needs_whole_graph || std::ranges::max(mapped(general.sizes, &Size::value)) > largest_handy_size);
}

// The arguments of a rule by which it knows no more of the sizes than the wider question says.
std::vector<std::string> arguments_that_hide(const Generalisation& general, const Scope& scope) {
  const model::SpecPtr& spec = general.question.spec;
  logic::Terms symbols = encode::Encoder::unknown_parameters(*spec);
  std::vector<std::string> arguments;
  for (const Size& size : general.sizes) {
    symbols[size.parameter->index] = rules::size_symbol(std::to_string(size.value));
    arguments.push_back("size=" + std::to_string(size.value));
  }
  encode::Encoder encoder(spec, symbols, {});
  const auto text_of = [&](const Term& term) {
    return logic::print(encoder.encode(*term.expr(), {}).term());
  };
  for (const Term& law : general.laws) arguments.push_back("numeral=" + text_of(law));
  arguments.push_back("given=" + text_of(general.condition(scope)));
  return arguments;
}

class Generaliser {
 public:
  Generaliser(const Question& question, size_t claim, prove::Options options, Deadline deadline)
      : question_(question), claim_(claim), options_(std::move(options)), deadline_(std::move(deadline)) {}

  std::optional<Outcome> run(const Generalisation& general, const Scope& scope, const Discovery& discovery) {
    Question wider = general.within(scope);
    if (options_.log) {
      options_.log(question_.claim.name + " is tried at any size with " +
                   Printer(*wider.spec).print(general.condition(scope)));
    }
    admit_facts(wider);
    const Outcome found = discovery(wider, deadline_.limited_to(kTurnAtAnySize));
    if (!is_proved(found.finding)) return std::nullopt;
    hiding_ = arguments_that_hide(general, scope);
    Outcome outcome{found.text, nullptr, {}, {}};
    auto& [declarations, hints] = outcome.text;
    declarations.insert(0, general.constants_for(declarations + hints, *question_.spec));
    outcome.spec = elaborate::with_hints(elaborate::extend(question_.spec, declarations), claim_, hints);
    Question asked = question_;
    asked.spec = outcome.spec;
    for (const Lemma& lemma : found.lemmas) {
      asked.claim = asked.spec->claims[lemma.claim];
      outcome.lemmas.push_back({lemma.claim, prove_again(asked, lemma.finding)});
      if (!is_proved(outcome.lemmas.back().finding)) return std::nullopt;
      asked.facts.push_back({lemma.claim});
    }
    asked.claim = question_.claim;
    asked.claim.hints = asked.spec->claims[claim_].hints;
    outcome.finding = prove_again(asked, found.finding);
    return is_proved(outcome.finding) ? std::optional(outcome) : std::nullopt;
  }

 private:
  // What is proved at one size must be proved anew for all.
  void admit_facts(Question& wider) const {
    prove::Options quick = options_;
    quick.effort = prove::Options::Effort::quick;
    for (const evidence::Fact& fact : question_.facts) {
      Question lemma = wider;
      lemma.claim = wider.spec->claims[fact.claim];
      if (lemma.claim.is_imported || is_proved(prove::prove(lemma, quick, deadline_)))
        wider.facts.push_back(fact);
    }
  }

  // With the sizes hidden the goals are those that were proved before, and no row or board is written out.
  Finding prove_again(const Question& question, Finding general) const {
    evidence::RuleUse use = general.derivation->use;
    append(use.arguments, hiding_);
    general.derivation = prove::prove_by(question, use, options_, deadline_.limited_to(kSameRule));
    general.scope = rules::scope_of_proof(question);
    return general.derivation ? general : prove::prove(question, options_, deadline_);
  }

  const Question& question_;
  size_t claim_;
  prove::Options options_;
  Deadline deadline_;
  std::vector<std::string> hiding_;
};

// One play that decides the claim at the sizes posed.
std::optional<Outcome> by_one_play(const Question& question, const Generalisation& general, search::Searcher& searcher,
                                   const Deadline& deadline) {
  const Limits limits = limits_for(deadline, searcher.options().memory_bytes);
  Finding finding;
  survives_within(kAnyPlay, deadline, [&] {
    if (const auto start = searcher.find_start(question, deadline.limited_to(kAnyPlay)).trace)
      finding = refute_by_any_play(question, *start, SIZE_MAX, limits);
  });
  if (!is_decided(finding)) survives([&] { finding = decide_by_routine(question, general, searcher, limits); });
  return is_decided(finding) ? std::optional(Outcome{{}, question.spec, {}, finding}) : std::nullopt;
}

}  // namespace

Outcome at_any_size(const Question& question, size_t claim, const Discovery& discovery, search::Searcher& searcher,
                    const prove::Options& options, const Deadline& deadline) {
  const bool is_goal = question.claim.form == Form::reachable;
  const bool expects_play = is_goal != (question.claim.expected == model::Verdict::refuted);
  std::optional<Outcome> at_own_size;
  try {
    const Enforced enforced(deadline);
    for (const Generalisation& general : generalisations(question, claim)) {
      std::optional<Outcome> outcome = expects_play ? by_one_play(question, general, searcher, deadline) : std::nullopt;
      if (!outcome && !at_own_size && !has_large_states(general)) {
        at_own_size = discovery(question, deadline.limited_to(kTurnAtOwnSize));
        if (is_decided(at_own_size->finding)) return *at_own_size;
      }
      if (outcome) return *outcome;
      if (const std::optional<Scope> scope = where_it_holds(general, searcher.options(), deadline)) {
        survives([&] { outcome = Generaliser(question, claim, options, deadline).run(general, *scope, discovery); });
      } else if (!expects_play && !is_goal) {
        outcome = by_one_play(question, general, searcher, deadline);
      }
      if (outcome) return *outcome;
    }
  } catch (const OutOfTime&) {
    if (!deadline.expired()) throw;
  }
  const bool came_to_an_end =
      at_own_size && at_own_size->finding.obstacle.kind != evidence::Obstacle::Kind::out_of_budget;
  return came_to_an_end && !deadline.expired() ? *at_own_size : discovery(question, deadline);
}

}  // namespace pagoda::discover
