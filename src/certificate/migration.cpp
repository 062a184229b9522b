#include "certificate/confirm.hpp"
#include "evidence/dependence.hpp"
#include "search/whole_scope.hpp"
#include "support/tuning.hpp"

namespace pagoda::certificate {

std::optional<evidence::Finding> derive_again(const evidence::Question& question,
                                              const evidence::Finding& recorded, search::Searcher& searcher,
                                              const VerifyOptions& options, const Deadline& deadline) {
  if (recorded.derivation && options.prove_again) {
    const evidence::Finding glance =
        searcher.decide(question, deadline.limited_to(tuning::kSearchBeforeProving));
    if (is_decided(glance) && !bears_out(glance, recorded)) return std::nullopt;
    evidence::Finding proved = recorded;
    proved.derivation = options.prove_again(question, recorded.derivation->use, deadline);
    if (proved.derivation) return proved;
  }
  evidence::Finding found = search::is_without_windows(recorded)
                                ? search::search_whole_scope(searcher, question, deadline)
                                : searcher.decide(question, deadline);
  if (!bears_out(found, recorded)) return std::nullopt;
  found.verdict = recorded.verdict;
  return found;
}

}  // namespace pagoda::certificate
