#pragma once

#include <map>
#include <memory>
#include <optional>

#include "evidence/results.hpp"
#include "solution/allowance.hpp"
#include "solution/document.hpp"

namespace pagoda::solution {

// Writes solutions. It works each argument out once, however many solutions and renderers ask for it.
class Author {
 public:
  Author();
  ~Author();

  // None for a claim that is neither proved nor refuted.
  std::optional<Solution> solution_of(const evidence::SpecResult& results,
                                      const evidence::ClaimResult& result, bool is_one_of_many = false);

  class Chapter;

 private:
  // A strategy with memory has a chapter of its own, in whose spec that memory can be read.
  Chapter& chapter_for(const model::SpecPtr& spec, const model::Claim* claim = nullptr);
  Solution compose(const evidence::SpecResult& results, const evidence::ClaimResult& result);

  Allowance allowance_;
  std::map<std::pair<model::SpecPtr, std::optional<size_t>>, std::unique_ptr<Chapter>> chapters_;
  std::map<std::pair<model::SpecPtr, size_t>, Solution> solutions_;
  friend class Assembly;
};

// In a document with several solutions, a claim that is argued as a lemma of a later one needs none of its
// own. This gives that later one, or null.
const evidence::ClaimResult* user_of(const evidence::SpecResult& results,
                                     const evidence::ClaimResult& result);

}  // namespace pagoda::solution
