#include <algorithm>

#include "model/describe.hpp"
#include "model/machine.hpp"

namespace pagoda::model {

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
    case Domain::Kind::items: return Extent::listed(evaluate(*domain.collection, moment).items());
    default: break;
  }
  if (domain.type.kind == Type::Kind::boolean) return Extent::range(0, 1);
  if (domain.type.kind != Type::Kind::enumeration) return Extent::everything(domain.type.kind);
  return Extent::range(0,
                       static_cast<int64_t>(spec_.enumerations[domain.type.enumeration].members.size()) - 1);
}

bool Machine::contains(const Domain& domain, const Value& value, const Moment& moment) {
  if (domain.kind == Domain::Kind::whole) {
    return domain.type.kind != Type::Kind::integer || value.number().is_integer();
  }
  if (domain.kind != Domain::Kind::collections) return extent(domain, moment).contains(value);
  return !domain.element || std::all_of(value.items().begin(), value.items().end(), [&](const Value& item) {
    return contains(*domain.element, item, moment);
  });
}

std::string Machine::describe_domain(const Domain& domain, const Moment& moment) {
  if (domain.kind != Domain::Kind::range || !domain.low) return quote(domain.span);
  const Extent range = extent(domain, moment);
  return range.low()->display() + ".." + (range.high() ? range.high()->display() : "");
}

bool Machine::for_each_binding(const std::vector<Binder>& binders, size_t first, const Moment& moment,
                               const std::function<bool()>& visit) {
  if (first == binders.size()) return visit();
  const Extent values = extent(*binders[first].domain, moment);
  const size_t count = values.size();
  for (size_t i = 0; i < count; ++i) {
    tick();
    slot(binders[first].slot) = values.at(i);
    if (!for_each_binding(binders, first + 1, moment, visit)) return false;
  }
  return true;
}

}  // namespace pagoda::model
