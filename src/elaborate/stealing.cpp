#include "elaborate/elaborator.hpp"

namespace pagoda::elaborate {

model::Stealing Elaborator::stealing(const syntax::Stealing& written, const model::Claim& claim) {
  if (claim.player != 0)
    fail(written.word.span, "only the first player can steal a strategy", "claim that the first never loses");
  if (claim.strategy || claim.count) {
    fail(written.word.span, "`stealing` does not show how to win, or how soon",
         "leave out `with` and `within`");
  }
  model::Stealing result;
  terms_.place = {access::claims, "the opening of `stealing`"};
  if (written.opening) result.opening = move_call(*written.opening);
  result.relation = condition(written.relation, {access::all, "a hint"});
  return result;
}

}  // namespace pagoda::elaborate
