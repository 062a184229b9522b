#pragma once

#include <set>

#include "certificate/format.hpp"

// How much a certificate says that it shows. This decides which are kept and which are tried, never a
// verdict.
namespace pagoda::certificate {

// For one claim. The greater is the stronger.
struct Merit {
  enum class Grade { nothing, undecided, checked, decided };
  Grade grade = Grade::nothing;  // also if the entry, or one that it rests on, is stale
  bool has_proof = false;        // if only about play that meets no fault
  bool needs_only_z3 = false;
  bool needs_no_search = false;
  size_t finished_instances = 0;
  uint64_t states = 0;

  friend auto operator<=>(const Merit&, const Merit&) = default;
};

struct Merits {
  std::vector<Merit> of_claims;  // one for each claim of the spec
  bool fits_wholly = false;      // it has a current entry for each claim, and no other
};

// The entries named in `wrong` count as missing. The certificate's `set` plays no part.
Merits merits_of(const model::SpecPtr& spec, const Json& certificate,
                 const std::set<std::string>& wrong = {});

}  // namespace pagoda::certificate
