#pragma once

#include <string>

#include "evidence/finding.hpp"

// Where a game begins. These throw InputError.
namespace pagoda::play {

struct Opening {
  model::InstancePtr instance;
  std::vector<evidence::Step> steps;  // a start, and any moves already made
  std::optional<size_t> claim = {};   // whose trace it is
  std::string remark = {};            // what was chosen for the user
};

// `condition`, in the spec's language, may be empty. With a strategy, an instance and a start of which some
// claim says that it succeeds are preferred.
Opening fresh_opening(const model::SpecPtr& spec, const model::Settings& settings,
                      const std::string& condition, std::optional<size_t> strategy);

// The trace of the named claim, or the first trace, in what `check --json` wrote. It is played through again.
Opening saved_opening(const model::SpecPtr& spec, const std::string& json, const std::string& claim);

}  // namespace pagoda::play
