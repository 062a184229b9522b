#pragma once

#include "certificate/certificate.hpp"
#include "certificate/shelf.hpp"

namespace pagoda::certificate {

// Verifies each claim by the certificate that says it shows most of it; of equals, the first. There must be
// at least one.
evidence::SpecResult verify_best(const model::SpecPtr& spec, const model::Settings& settings,
                                 const std::vector<Stored>& stored, const VerifyOptions& options);

// For one of a result's `certificate_problems`.
bool is_about(const std::string& problem, const model::Claim& claim);

}  // namespace pagoda::certificate
