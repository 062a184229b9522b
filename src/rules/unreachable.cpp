#include "rules/catalogue.hpp"

namespace pagoda::rules {

void unreachable_rule(Context& context) {
  model::Claim unreached = context.claim();
  context.require_unless_plain("iff", "the claim says that it is reachable in this instance",
                               context.nothing_known(),
                               context.encoder().condition(unreached.exactly_when, {}).holds(), Role::method);
  unreached.form = model::Form::never;
  require_always(context, unreached);
}

}  // namespace pagoda::rules
