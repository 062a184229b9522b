#include "model/unbounded/fold.hpp"

namespace pagoda::model::unbounded {

Value evaluate_fold(Machine& /*machine*/, const Expr& /*fold*/, const Moment& /*moment*/) {
  throw Unsupported("a binder ranges over infinitely many values");
}

bool is_satisfiable(Machine& /*machine*/, const std::vector<Binder>& /*binders*/,
                    const ExprPtr& /*condition*/, const Moment& /*moment*/) {
  throw Unsupported("a binder ranges over infinitely many values");
}

}  // namespace pagoda::model::unbounded
