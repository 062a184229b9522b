#pragma once

#include <functional>

#include "check/options.hpp"
#include "evidence/results.hpp"

// Settles verdicts. Bad input and faults in pagoda are part of a result, not exceptions.
namespace pagoda::check {

evidence::SpecResult check_spec(const model::SpecPtr& spec, const Options& options);
// How long that may take: the timeout for each claim that is asked for. 0 for no limit.
double allowed_seconds(const model::Spec& spec, const Options& options);

// What discovery can prove from the rules alone; the claims in the result are those that it found.
evidence::SpecResult survey_spec(const model::SpecPtr& spec, const Options& options);

// Gives the result for one spec.
using SpecJob = std::function<evidence::SpecResult(const model::SpecPtr&, const Options&)>;
using Delivery = std::function<void(const evidence::SpecResult&)>;

// Loads each file and runs `job` on it, several at once, delivering the results in order as they are ready.
// Throws InputError if a claim or a parameter that the options name is in none of the specs.
std::vector<evidence::SpecResult> run_on_files(const std::vector<std::string>& files, const Options& options,
                                               const SpecJob& job = check_spec,
                                               const Delivery& deliver = nullptr);

}  // namespace pagoda::check
