#pragma once

#include <map>

#include "elaborate/footprint.hpp"
#include "elaborate/typing.hpp"

namespace pagoda::elaborate {

// The arguments of one piece of sugar. Sugar is written out as many uses of each argument, or none, so
// without these an argument could be read in another state than where it stands, or have its fault skipped.
class Lets {
 public:
  // `binds` says that the uses may be read later: under `start(...)`, or in another round of a loop.
  // `outer` has the binders that an argument may read.
  Lets(model::Spec& spec, Footprints& footprints, const std::map<size_t, Binder>& outer, bool binds)
      : spec_(spec), footprints_(footprints), outer_(outer), binds_(binds) {}

  // What each use is to read.
  ExprPtr take(const ExprPtr& argument);
  DomainPtr take(const DomainPtr& domain);

  // They go just before the binders that the sugar gives.
  const std::vector<Binder>& binders() const { return binders_; }
  // `body`, once each argument has been evaluated. For uses that are all read in the same state.
  ExprPtr before(const ExprPtr& body) const { return make_after(binders_, body); }
  std::vector<DomainPtr> before(std::vector<DomainPtr> sides) const;  // of a box

 private:
  bool may_fault(const ExprPtr& argument) const;

  model::Spec& spec_;
  Footprints& footprints_;
  const std::map<size_t, Binder>& outer_;
  bool binds_;
  std::vector<Binder> binders_;
};

}  // namespace pagoda::elaborate
