#include "certificate/obligations.hpp"

#include "evidence/dependence.hpp"
#include "smt/script.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::certificate {
namespace {

template <class Step>
auto if_it_fits(const Step& step) {
  try {
    return step();
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& misfit) {
    throw Flaw(std::string("a step of the proof does not apply: ") + misfit.what());
  }
}

}  // namespace

rules::Reduction reduce(const evidence::Question& question, const evidence::RuleUse& use,
                        const Deadline& deadline) {
  return if_it_fits([&] { return rules::obligations(question, use, deadline); });
}

Queries derive(const rules::Reduction& reduction, const evidence::Derivation& derivation,
               const Deadline& deadline) {
  if (reduction.obligations.size() != derivation.obligations.size()) {
    throw Flaw("it does not have the obligations that its rule gives");
  }
  Queries queries(reduction.obligations.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    const rules::Obligation& owed = reduction.obligations[i];
    if (owed.name != derivation.obligations[i].name)
      throw Flaw("it lacks the obligation \"" + owed.name + "\"");
    const auto ask = [&](const logic::Goal& leaf, const evidence::Proof& /*step*/) {
      deadline.enforce();
      queries[i].push_back(smt::script(leaf));
    };
    if_it_fits([&] { tactics::replay(owed.goal, derivation.obligations[i].proof, ask); });
  }
  return queries;
}

evidence::Question question_for(const model::SpecPtr& spec, const model::Claim& claim,
                                const model::Settings& settings, const evidence::Finding& finding) {
  evidence::Question question{spec, claim, settings};
  for (const size_t lemma : lemmas_of(*spec, finding)) question.facts.push_back({lemma});
  return question;
}

model::Claim well_formed_for(const model::Spec& spec, const model::Claim& claim) {
  model::Claim well_formed = spec.claims[0];
  well_formed.restriction = claim.restriction;
  return well_formed;
}

}  // namespace pagoda::certificate
