// Lowers domains: what is in one, and the values that a binder takes from it.
#include "model/faults.hpp"
#include "native/lower/lowerer.hpp"

namespace pagoda::native {
namespace {

// Up to this, a binder over a set tries all the values from its least member to its greatest.
constexpr uint64_t most_sifted_values = 64;

}  // namespace

bool Lowerer::settle(const model::Domain& domain) {
  const auto [at, added] = reads_.try_emplace(&domain);
  if (added) {
    at->second = model::reads_of(spec(), domain);
    for (const model::Domain* part = &domain; part; part = part->element.get()) {
      if (part->window) at->second.merge(model::reads_of(spec(), *part->window));
    }
  }
  const model::Reads& read = at->second;
  const auto is_known = [&](size_t slot) { return circuit.known(slots_[slot]).has_value(); };
  if (read.state() || read.start || !std::ranges::all_of(read.free_slots, is_known)) return false;
  for (const size_t slot : read.free_slots)
    interpreter.bind({"", slot, nullptr}, *circuit.known(slots_[slot]));
  try {
    interpreter.extent(domain);
    if (domain.window) interpreter.extent(*domain.window);
  } catch (const model::Fault&) {
    return false;  // lowering its bounds finds the fault again
  }
  return true;
}

Id Lowerer::contains(const model::Extent& extent, Id value) {
  if (circuit.is_list(value)) {
    std::vector<Id> matches(extent.size());
    for (size_t i = 0; i < matches.size(); ++i) matches[i] = same(value, entry({extent.at(i)}, Circuit::no));
    return circuit.any(matches);
  }
  const auto [bounds, members] = MachineSet(extent);
  if (bounds.empty()) return Circuit::no;
  if (members.empty()) {
    // A value saturates only where trouble is reported, so either answer will do for it, and this is simpler.
    return circuit.inside(value, {bounds.low == Range::any().low ? -saturation : bounds.low,
                                  bounds.high == Range::any().high ? saturation : bounds.high});
  }
  const std::vector<Id> matches =
      mapped(members, [&](const int64_t member) { return circuit.inside(value, Range::of(member)); });
  spend(matches.size());
  return circuit.any(matches);
}

Id Lowerer::contains(const model::Domain& domain, Id element) {
  using DomainKind = model::Domain::Kind;
  if (domain.kind == DomainKind::whole) return Circuit::yes;
  element = opened(domain.type, element);
  if (domain.kind == DomainKind::collections) {
    // A fault in the bounds counts even where there is no item to test.
    model::for_each_child(domain, [&](const model::ExprPtr& bound) {
      if (model::may_fault(spec(), bound)) value(*bound);
    });
    return every_item(element, [&](Id item) { return contains(*domain.element, item); });
  }
  if (settle(domain)) return contains(interpreter.extent(domain), element);
  if (domain.kind == DomainKind::range) {
    const Id above = circuit.at_most(value(*domain.low), element);
    return domain.high ? circuit.all({above, circuit.at_most(element, value(*domain.high))}) : above;
  }
  if (domain.kind == DomainKind::items) {
    const auto differs = [&](Id item) { return circuit.negation(same(item, element)); };
    return circuit.negation(every_item(value(*domain.collection), differs));
  }
  std::vector<Id> matches = values(domain.members);
  for (Id& member : matches) member = same(member, element);
  return circuit.any(matches);
}

Choices Lowerer::choices(const model::Extent& extent) {
  if (!extent.finite()) throw Unsupported("a binder's domain is infinite");
  if (extent.size() == 0) return {};
  if (extent.is_range())
    return {circuit.constant(machine_integer(*extent.low())),
            circuit.constant(machine_integer(*extent.high()))};
  spend(extent.size());
  model::Values listed(extent.size());
  for (size_t i = 0; i < listed.size(); ++i) listed[i] = extent.at(i);
  return choices(std::move(listed));
}

Choices Lowerer::choices(model::Values listed) {
  if (listed.empty()) return {};
  const auto has_gap = [](const model::Value& a, const model::Value& b) {
    return machine_integer(a) + 1 != machine_integer(b);
  };
  if (!listed[0].is_collection() && std::adjacent_find(listed.begin(), listed.end(), has_gap) == listed.end())
    return {circuit.constant(machine_integer(listed[0])), circuit.constant(machine_integer(listed.back()))};
  return {Circuit::no, circuit.constant(static_cast<int64_t>(listed.size()) - 1), std::move(listed)};
}

Choices Lowerer::choices(const model::Domain& domain) {
  using DomainKind = model::Domain::Kind;
  if (domain.type.kind == model::Type::Kind::real)
    throw Unsupported("a binder over reals cannot be compiled");
  if (settle(domain)) {
    return domain.kind == DomainKind::items ? choices(interpreter.evaluate(*domain.collection).items())
                                            : choices(interpreter.extent(domain));
  }
  if (domain.kind == DomainKind::range && domain.high) {
    const Id low = value(*domain.low);
    return {low, value(*domain.high)};
  }
  if (domain.kind == DomainKind::items) return items_of(value(*domain.collection));
  if (domain.kind != DomainKind::set || domain.members.empty())
    throw Unsupported("a binder's domain cannot be compiled");
  const std::vector<Id> members = values(domain.members);
  Range all_members;
  for (const Id member : members) all_members = all_members.join(circuit.range(member));
  if (domain.type.is_collection() || all_members.size() > most_sifted_values) {
    const Id listed = list_of(members);
    const Id sorted =
        circuit.joined({listed}, true, domain.type.is_collection() ? nesting_of(domain.type) + 1 : 0);
    return items_of(members.size() == 1 ? sorted : distinct(sorted, [](Id) { return Circuit::yes; }));
  }
  Choices result = {members[0], members[0], {}, &domain};
  for (const Id member : members) {
    result.low = circuit.binary(Kind::minimum, result.low, member);
    result.high = circuit.binary(Kind::maximum, result.high, member);
  }
  return result;
}

Choices Lowerer::items_of(Id list) {
  const Id size =
      circuit.binary(Kind::minimum, circuit.size(list), circuit.constant(circuit.most_items(list)));
  return {Circuit::no, circuit.offset(size, -1), {}, nullptr, list};
}

Range Lowerer::counters(const Choices& choices) const {
  return {circuit.range(choices.low).low, circuit.range(choices.high).high};
}

Id Lowerer::chosen(const Choices& choices, Id counter) {
  if (choices.list) return circuit.item(*choices.list, counter);
  return choices.values.empty() ? counter : entry(choices.values, counter);
}

Id Lowerer::admitted(const Choices& choices, Id counter) {
  if (choices.filter) return contains(*choices.filter, counter);
  return circuit.all({circuit.at_most(choices.low, counter), circuit.at_most(counter, choices.high)});
}

}  // namespace pagoda::native
