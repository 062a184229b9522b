#include <fmt/core.h>

#include "report/report.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace pagoda::report {

std::string rates_text(const std::vector<evidence::SearchRate>& rates) {
  std::string text;
  for (const evidence::SearchRate& rate : rates) {
    text += fmt::format("    {}: {} states in {:.3f} s, {:.0f} a second{}\n", rate.engine, rate.states,
                        rate.seconds, static_cast<double>(rate.states) / std::max(rate.seconds, 1e-6),
                        rate.why_interpreted.empty() ? "" : " (" + printable(rate.why_interpreted) + ")");
  }
  return text;
}

std::string effort_text(const evidence::SpecResult& result) {
  std::string text;
  for (const evidence::ClaimResult& claim : result.claims) {
    if (claim.effort.methods.empty()) continue;
    text += fmt::format("{}: {}\n", printable(result.file), claim_of(result, claim).name);
    for (const evidence::Effort::Method& method : claim.effort.methods) {
      text += fmt::format("    {:<10} {:>10.0f} work {:>7.3f} s  {}\n", method.name, method.work,
                          method.seconds, printable(method.ending));
    }
    text += rates_text(claim.effort.searches);
  }
  return text;
}

}  // namespace pagoda::report
