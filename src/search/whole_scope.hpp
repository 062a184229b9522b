#pragma once

#include "search/searcher.hpp"

// The search that ignores windows, for a claim with finitely many instances and starts.
namespace pagoda::search {

// The `widening` in the records of such a search.
inline constexpr int64_t kWithoutWindows = -1;

// Infinitely many moves cannot be listed in any case, so their windows stay. The same spec if none goes.
model::SpecPtr without_windows(const model::SpecPtr& spec);
// Whether it has finitely many instances, each with few enough starts to list.
bool has_finite_scope(const evidence::Question& question, const Deadline& deadline);

// Through the graph, or else by the shortcut. Only a finding that decides the claim means anything.
evidence::Finding search_whole_scope(Searcher& searcher, const evidence::Question& question,
                                     const Deadline& deadline, const Shortcut* shortcut = nullptr);

bool is_without_windows(const evidence::Finding& finding);
evidence::Finding repeat_without_windows(Searcher& searcher, const evidence::Question& question,
                                         evidence::Finding earlier, const Deadline& deadline);

}  // namespace pagoda::search
