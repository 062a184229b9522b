#include <algorithm>

#include "model/describe.hpp"
#include "model/machine.hpp"

namespace pagoda::model {
namespace {

bool has_leaves_in(const Extent& allowed, const Value& value, size_t depth) {
  if (depth == 0) return allowed.contains(value);
  return std::ranges::all_of(value.items(),
                             [&](const Value& item) { return has_leaves_in(allowed, item, depth - 1); });
}

}  // namespace

Extent Machine::extent(const Domain& domain, const Moment& moment) {
  switch (domain.kind) {
    case Domain::Kind::range: {
      std::optional<Number> low;
      std::optional<Number> high;
      if (domain.low) low = evaluate(*domain.low, moment).number();
      if (domain.high) high = evaluate(*domain.high, moment).number();
      return Extent::range(std::move(low), std::move(high));
    }
    case Domain::Kind::set: return Extent::set(evaluate_all(domain.members, moment));
    case Domain::Kind::items: return Extent::set(evaluate(*domain.collection, moment).items());
    case Domain::Kind::collections: extent(*domain.element, moment); break;  // for any fault in its bounds
    case Domain::Kind::whole: break;
  }
  if (domain.type.kind == Type::Kind::boolean) return Extent::range(0, 1);
  if (domain.type.kind != Type::Kind::enumeration) return Extent::everything(domain.type.kind);
  return Extent::range(0,
                       static_cast<int64_t>(spec_.enumerations[domain.type.enumeration].members.size()) - 1);
}

Extent Machine::window(const Domain& domain, const Moment& moment) {
  try {
    return extent(*domain.window, moment);
  } catch (const Fault&) {
    return {};
  }
}

Visits Machine::visits(const Domain& domain, const Moment& moment) {
  if (domain.kind == Domain::Kind::items) return Visits(evaluate(*domain.collection, moment));
  return Visits(extent(domain, moment));
}

// All the bounds are evaluated first, so whether they fault does not depend on the value.
bool Machine::contains(const Domain& domain, const Value& value, const Moment& moment) {
  if (domain.kind == Domain::Kind::whole && domain.type.kind == Type::Kind::integer)
    return value.number().is_integer();
  if (domain.kind == Domain::Kind::items) {
    const Value collection = evaluate(*domain.collection, moment);
    return is_in(value, collection.items());
  }
  const Domain* innermost = &domain;
  size_t depth = 0;
  for (; innermost->kind == Domain::Kind::collections; innermost = innermost->element.get()) ++depth;
  return has_leaves_in(extent(*innermost, moment), value, depth);
}

std::string Machine::describe_domain(const Domain& domain, const Moment& moment) {
  if (domain.kind != Domain::Kind::range || !domain.low) return quote(domain.span);
  const Extent range = extent(domain, moment);
  return range.low()->display() + ".." + (range.high() ? range.high()->display() : "");
}

bool Machine::for_each_binding(const std::vector<Binder>& binders, size_t first, const Moment& moment,
                               const std::function<bool()>& visit) {
  if (first == binders.size()) return visit();
  const Visits values = visits(*binders[first].domain, moment);
  const size_t count = values.size();
  for (size_t i = 0; i < count; ++i) {
    tick();
    slot(binders[first].slot) = values.at(i);
    if (!for_each_binding(binders, first + 1, moment, visit)) return false;
  }
  return true;
}

}  // namespace pagoda::model
