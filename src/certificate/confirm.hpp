#pragma once

#include "certificate/certificate.hpp"
#include "certificate/format.hpp"

namespace pagoda::certificate {

struct Confirmed {
  evidence::Finding
      finding;  // the recorded verdict, with the scope, the reason and the states worked out afresh
  Queries queries;
};

// A proof bears out `checked` too.
bool bears_out(const evidence::Finding& found, const evidence::Finding& recorded);

// Checks one recorded finding, taking the question's facts as given. Throws Flaw if it is wrong, and
// Unsupported if time or the solver does not suffice.
Confirmed confirm(const evidence::Question& question, evidence::Finding recorded, search::Searcher& searcher,
                  const std::vector<smt::Command>& solvers, const Deadline& deadline);

}  // namespace pagoda::certificate
