#include "certificate/obligations.hpp"

#include "evidence/dependence.hpp"
#include "rules/rules.hpp"
#include "smt/script.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::certificate {

Derived derive(const evidence::Question& question, const evidence::Derivation& derivation,
               const Deadline& deadline) {
  try {
    const rules::Reduction reduction = rules::obligations(question, derivation.use, deadline);
    if (reduction.obligations.size() != derivation.obligations.size()) {
      throw Flaw("it does not have the obligations that its rule gives");
    }
    Derived derived{reduction.refutes, {}, {}};
    for (size_t i = 0; i < reduction.obligations.size(); ++i) {
      const rules::Obligation& owed = reduction.obligations[i];
      derived.meanings.push_back(owed.meaning);
      std::vector<std::string>& queries = derived.queries.emplace_back();
      tactics::replay(owed.goal, derivation.obligations[i].proof,
                      [&](const logic::Goal& leaf, const evidence::Proof&) {
                        deadline.enforce();
                        queries.push_back(smt::script(leaf));
                      });
      if (owed.name != derivation.obligations[i].name)
        throw Flaw("it lacks the obligation \"" + owed.name + "\"");
    }
    return derived;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& misfit) {
    throw Flaw(std::string("a step of the proof does not apply: ") + misfit.what());
  }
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
