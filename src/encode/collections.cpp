#include "encode/collections.hpp"

#include "support/errors.hpp"

namespace pagoda::encode::collections {

namespace {

[[noreturn]] void refuse() { throw Unsupported("bags and sequences have no encoding"); }

}  // namespace

Value unknown(const std::string&, const model::Type&) { refuse(); }
Term all_items(const Value&, const std::function<Term(const Value&)>&, const Namer&) { refuse(); }
Value choose(const Term&, const Value&, const Value&) { refuse(); }
Term equal(const Value&, const Value&) { refuse(); }
Encoded apply(model::Op, const model::Type&, const Values&) { refuse(); }
Range items(const Value&, const Namer&) { refuse(); }
Value collect(const model::Type&, const Range&) { refuse(); }
model::Value concrete(const Value&, const model::Type&, const logic::Model&) { refuse(); }

}  // namespace pagoda::encode::collections
