#pragma once

#include "evidence/sums.hpp"
#include "report/report.hpp"

// What sums of games add to the reports of `solve`.
namespace pagoda::report {

// To follow the rest. Empty where it would tell nothing new.
std::string sums_text(const model::SpecPtr& spec, const std::vector<evidence::Sums>& sums, const Style& style,
                      size_t most_listed);
// The JSON report with `sums` and `grundy_sequences` in each instance that has them.
std::string with_sums(const std::string& json, const model::SpecPtr& spec,
                      const std::vector<evidence::Sums>& sums);

}  // namespace pagoda::report
