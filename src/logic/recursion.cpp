#include "logic/recursion.hpp"

#include "logic/binder.hpp"

namespace pagoda::logic {
namespace {

// No name in a spec has an `@`.
constexpr const char* signpost_name = "@recursion";

Terms variables_of(const Recursion& recursion) { return recursion.call.arguments(); }

}  // namespace

Term equation_of(const Recursion& recursion) {
  return forall(variables_of(recursion), equal(recursion.call, recursion.body));
}

Term signpost_of(const Recursion& recursion) {
  const Terms parts{recursion.call, recursion.body, recursion.measure, to_int(recursion.domain)};
  return forall(variables_of(recursion),
                Function{signpost_name, mapped(parts, &Term::sort), Sort::boolean}(parts));
}

Recursion read_signpost(const Term& signpost, const Terms& arguments) {
  const Term parts = open(signpost, arguments).body;
  return {parts[0], parts[1], parts[2], equal(parts[3], integer(1))};
}

bool is_signpost(const Term& formula) {
  return formula.is(Op::forall) && formula[1].is(Op::application) && formula[1].name() == signpost_name;
}

}  // namespace pagoda::logic
