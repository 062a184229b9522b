#pragma once

#include "certificate/certificate.hpp"
#include "certificate/format.hpp"

namespace pagoda::certificate {

struct Confirmed {
  evidence::Finding finding;  // the recorded verdict, with the scope and reason worked out afresh
  Queries queries;
};

// Checks one recorded finding, taking the question's facts as given. Throws Flaw if it is wrong, and
// Unsupported if time or the solver does not suffice.
Confirmed confirm(const evidence::Question& question, evidence::Finding recorded, search::Searcher& searcher,
                  const VerifyOptions& options);

}  // namespace pagoda::certificate
