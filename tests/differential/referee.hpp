#pragma once

#include <map>

#include "differential/log.hpp"
#include "differential/naive/judge.hpp"
#include "evidence/results.hpp"

namespace pagoda::differential {

using naive::Truth;

// Holds findings about one spec against the naive evaluator, and against each other.
class Referee {
 public:
  Referee(const model::SpecPtr& spec, Log& log);

  const naive::Program& program() const { return program_; }
  // For the defs and claims that discovery adds.
  void extend(const std::string& declarations) { program_ = program_.extended(declarations); }

  // Over all instances, with the cause of the first that settles it.
  naive::Judgement judgement_of(const std::string& claim);
  // A finding that does not `stand` speaks only of play that meets no fault.
  void examine(const std::string& stage, const model::SpecPtr& spec, const model::Claim& claim,
               const evidence::Finding& finding, bool stands);
  void examine_start(const std::string& stage, const model::Claim& claim, bool has_start);
  void examine_count(const std::string& stage, const evidence::Exploration& exploration);

 private:
  struct Objection {
    std::string kind;
    std::string detail = {};
  };

  const syntax::Claim& stated(const std::string& claim) const;
  const std::vector<naive::Judgement>& by_world(const std::string& claim);
  std::optional<naive::Values> read_parameters(const model::Values& parameters) const;
  std::optional<size_t> world_with(const model::Values& parameters) const;
  std::string instance_of(const naive::World& world) const;
  Objection falsity(const std::string& claim, size_t world);
  Objection object_to_proof(const model::Claim& claim, bool stands);
  Objection object_to_check(const model::Claim& claim, const evidence::Finding& finding);
  Objection object_to_refutation(const model::SpecPtr& spec, const model::Claim& claim,
                                 const evidence::Finding& finding);

  model::SpecPtr spec_;
  Log& log_;
  naive::Program program_;
  naive::Universe universe_;
  std::map<std::string, std::vector<naive::Judgement>> judgements_;
  std::map<std::string, model::Verdict> decided_;
};

}  // namespace pagoda::differential
