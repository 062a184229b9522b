#pragma once

#include <map>

#include "differential/log.hpp"
#include "differential/oracle.hpp"
#include "evidence/finding.hpp"

namespace pagoda::differential {

// Holds findings about one spec against the oracle, and against each other.
class Referee {
 public:
  Referee(const model::SpecPtr& spec, Log& log);

  const Universe& universe() const { return universe_; }
  // `spec` may have more defs and claims than the first.
  Truth truth_of(const model::SpecPtr& spec, const model::Claim& claim);
  // A finding that does not `stand` speaks only of play that meets no fault.
  void examine(const std::string& stage, const model::SpecPtr& spec, const model::Claim& claim,
               const evidence::Finding& finding, bool stands);

 private:
  const std::vector<Truth>& truth_by_world(const model::SpecPtr& spec, const model::Claim& claim);
  std::string object_to_proof(const model::SpecPtr& spec, const model::Claim& claim, bool stands);
  std::string object_to_check(const model::SpecPtr& spec, const model::Claim& claim,
                              const evidence::Finding& finding);
  std::string object_to_refutation(const model::SpecPtr& spec, const model::Claim& claim,
                                   const evidence::Finding& finding);

  Log& log_;
  Universe universe_;
  std::map<std::string, std::vector<Truth>> truths_;
  std::map<std::string, model::Verdict> decided_;
};

}  // namespace pagoda::differential
