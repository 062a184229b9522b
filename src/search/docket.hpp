#pragma once

#include "search/inquiry.hpp"
#include "search/instances.hpp"

namespace pagoda::search {

// One instance of a claim, and how far its search has come.
struct Case {
  model::InstancePtr instance;
  Pace pace = {};
  Stage stage = {};  // that gave the ruling
  Ruling ruling = {};
};

// What the searches for a claim share.
struct Workshop {
  const Options& options;
  TableCache& tables;
};

// All the instances of one claim, and the finding that their rulings add up to.
class Docket {
 public:
  Docket(const Workshop& workshop, const evidence::Question& question, Instances instances);

  std::vector<Case>& cases() { return cases_; }
  const Instances& instances() const { return instances_; }

  // Searches one case as far as `stage`, and keeps the ruling unless it says less than the last.
  // Returns what was covered. Throws OutOfTime.
  Covered attempt(Case& item, const Stage& stage, const Deadline& deadline);
  // Takes all cases through the stages, up to `most_states` each, until the claim is settled or time is up.
  void search(const Deadline& deadline, uint64_t most_states = kNoLimit);

  evidence::Finding finding() const;
  bool filled_windows() const { return filled_windows_; }  // no budget, clock or memory cut a search short

 private:
  std::optional<evidence::Finding> finding_of_faulty_instance() const;
  evidence::Finding refutation(const Case& item) const;
  std::string reason_not_proved() const;

  Workshop workshop_;
  const evidence::Question& question_;
  Instances instances_;
  std::vector<Case> cases_;
  bool out_of_time_ = false;
  bool filled_windows_ = false;
};

// The stage that covers again what a record states.
Stage stage_of(const evidence::SearchedInstance& record);

}  // namespace pagoda::search
