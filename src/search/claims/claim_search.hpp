#pragma once

#include "search/claims/claim_check.hpp"
#include "search/scope/instances.hpp"

namespace pagoda::search {

// One instance of a claim, and how far its search has come.
struct InstanceEntry {
  model::InstancePtr instance;
  EngineHistory history = {};
  Stage stage = {};  // that gave the result
  InstanceResult result = {};
};

// All the instances of one claim, and the finding that their results add up to.
class ClaimSearch {
 public:
  ClaimSearch(SearchContext& context, const evidence::Question& question, Instances instances);

  std::vector<InstanceEntry>& entries() { return entries_; }
  const Instances& instances() const { return instances_; }

  // Searches one instance as far as `stage`, and keeps the result unless it says less than the last.
  // Returns what was covered. Throws OutOfTime.
  Covered attempt(InstanceEntry& item, const Stage& stage, const Deadline& deadline);
  // Takes all instances through the stages, up to `most_states` each, until the claim is settled or time is
  // up.
  void search(const Deadline& deadline, uint64_t most_states = kNoLimit);
  // Takes the instances in turn by the shortcut, for as long as it settles them and the claim holds.
  void take(const Shortcut& shortcut, const Deadline& deadline);

  // Until a search has met a case that the claim speaks of, one that is not complete gives `unknown`.
  void set_exercised() { exercised_ = true; }
  evidence::Finding finding() const;
  // Signs that the spec does not say what its author meant, if the search filled its windows.
  std::vector<Diagnostic> warnings() const;

 private:
  std::optional<evidence::Finding> finding_of_faulty_instance() const;
  evidence::Finding refutation(const InstanceEntry& item) const;
  std::string reason_not_proved() const;
  evidence::Finding bare_finding() const;

  SearchContext& context_;
  const evidence::Question& question_;
  Instances instances_;
  std::vector<InstanceEntry> entries_;
  std::optional<Stop> stopped_;  // by time or memory, if some search was
  bool filled_windows_ = false;  // no budget, clock or memory cut a search short
  bool exercised_ = false;
};

evidence::Finding refuted_at(const evidence::Question& question, const model::Values& parameters,
                             int64_t widening, std::string reason, std::optional<evidence::Trace> trace);
evidence::Finding unknown_for(std::string reason);

// The stage that covers again what a record states.
Stage stage_of(const evidence::SearchedInstance& record);

}  // namespace pagoda::search
