#pragma once

#include "elaborate/footprint.hpp"
#include "elaborate/typing.hpp"

namespace pagoda::elaborate {

// The arguments of one piece of sugar. Sugar is written out as many uses of each argument, or none, so
// without these an argument could be read in another state than where it stands, or have its fault skipped.
class Lets {
 public:
  // `binds` says that the uses may be read later: under `start(...)`, or in another round of a loop.
  Lets(model::Spec& spec, Footprints& footprints, bool binds)
      : spec_(spec), footprints_(footprints), binds_(binds) {}

  // What each use is to read.
  ExprPtr take(const ExprPtr& argument);
  DomainPtr take(const DomainPtr& domain);

  // They go just before the binders that the sugar gives.
  const std::vector<Binder>& binders() const { return binders_; }
  // `body`, once each argument has been evaluated. For uses that are all read in the same state.
  ExprPtr before(const ExprPtr& body) const;
  DomainPtr before(const DomainPtr& domain) const;

 private:
  model::Spec& spec_;
  Footprints& footprints_;
  bool binds_;
  std::vector<Binder> binders_;
};

}  // namespace pagoda::elaborate
