#pragma once

#include <nlohmann/json.hpp>

#include "evidence/question.hpp"
#include "support/deadline.hpp"

// The JSON of a certificate, which docs/certificates.md describes. The readers throw Flaw, or what the
// JSON library does for a missing key or a wrong type.
namespace pagoda::certificate {

using Json = nlohmann::ordered_json;

inline constexpr int format_version = 2;

// A certificate does not show what it says.
class Flaw : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Flaw unless the text is a certificate in a format that this release reads.
Json parse_certificate(const std::string& text);
// Any other is migrated.
bool is_of_this_release(const Json& certificate);

Json lines_json(const std::string& text);
std::string text_from(const Json& lines);
Json settings_json(const model::Spec& spec, const model::Settings& settings);

// For each obligation, the SMT-LIB at the ends of its proof.
using Queries = std::vector<std::vector<std::string>>;
Json finding_json(const model::SpecPtr& spec, const evidence::Finding& finding, const Queries& queries);
evidence::Finding finding_from(const model::SpecPtr& spec, const Json& json);

// Where a finding came from a search, the windows are part of what it means.
bool rests_on_windows(const Json& entry);

}  // namespace pagoda::certificate
