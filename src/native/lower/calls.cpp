// Lowers defs: in line where that is small, else as functions.
#include <utility>

#include "native/circuit/facts.hpp"
#include "native/lower/moves.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t most_inlined = 160;
constexpr uint64_t most_inlined_when_ground = 2500;
constexpr int exact_versions = 3;
constexpr size_t stuck_function = ~size_t{0};

// One of a few ranges, so that a def has few versions.
Range rounded(Range range) {
  for (const int bits : {7, 15, 31}) {
    const Range wider = {-(int64_t{1} << bits), int64_t{1} << bits};
    if (wider.contains(range)) return wider;
  }
  return {-saturation, saturation};
}

}  // namespace

Id Lowerer::call(const model::Expr& expr) {
  const model::Definition& definition = spec().definitions[expr.index];
  if (is_remembered(definition)) return call_remembered(expr);
  std::vector<Id> arguments = values(expr.operands);
  const Frame caller = now;
  if (expr.primed) now = next;
  for (size_t i = 0; i < arguments.size(); ++i) {
    fault_unless(contains(*definition.arguments[i].domain, arguments[i]));
    bind(definition.arguments[i], arguments[i]);
  }
  if (!reads(*definition.body).state()) now = {};
  Id result = Circuit::no;
  if (const std::optional<Term> body = inlined(expr.index, arguments)) {
    troubles_.push_back(body->trouble);
    result = body->value;
  } else {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const model::Domain& domain = *definition.arguments[i].domain;
      const Range valid = hull(model::is_finite(domain) && settle(domain) ? interpreter.extent(domain)
                                                                          : model::Extent::range({}, {}));
      if (!valid.empty()) arguments[i] = circuit.clamp(arguments[i], valid);
    }
    result = invoke(function_for(expr.index, arguments), now, arguments);
  }
  now = caller;
  return result;
}

std::optional<Term> Lowerer::inlined(size_t definition, const std::vector<Id>& arguments) {
  const model::Expr& body = *spec().definitions[definition].body;
  // A hop's circuit shows which places are joined only if it has no calls.
  if (reads(body).primes || (in_hop_ && tuning.inlining)) return term(body);
  const auto key = std::make_tuple(definition, now, arguments);
  if (const auto found = inlined_.find(key); found != inlined_.end()) return found->second;
  // A function takes and gives only ints.
  if (body.type.is_collection() ||
      std::ranges::any_of(arguments, [&](Id id) { return circuit.is_list(id); })) {
    return inlined_[key] = term(body);
  }
  const bool ground = std::ranges::all_of(arguments, [&](Id id) { return circuit.known(id).has_value(); });
  const auto situation = std::make_tuple(definition, ground, now.writes.empty());
  if (!tuning.inlining || not_inlined_.contains(situation)) return std::nullopt;
  const Term result = term(body);
  uint64_t allowed = ground && now.writes.empty() ? most_inlined_when_ground : most_inlined;
  for (const Id argument : arguments) {
    // An item is as large as its list, which is made once however often the item is read.
    const uint64_t size = circuit[argument].size;
    allowed =
        capped_sum(allowed, capped_product(4, circuit.has_heap() ? size : std::min(size, most_inlined)));
  }
  if (circuit[result.value].size > allowed || circuit[result.trouble].size > 2 * allowed) {
    not_inlined_.insert(situation);
    return std::nullopt;
  }
  inlined_.emplace(key, result);
  return result;
}

Term Lowerer::function_body(const std::function<Id()>& lower) {
  const Frame caller = std::exchange(now, {false, now.writes.empty() ? now.view : View::loose});
  const size_t caller_level = std::exchange(level, 0);
  Term body = gather(lower);
  body.trouble = Facts(circuit).simplify(body.trouble);
  now = caller;
  level = caller_level;
  return body;
}

// The first few calls get versions for their very arguments' ranges; later ones share.
Term Lowerer::function_for(size_t index, const std::vector<Id>& arguments) {
  const model::Definition& definition = spec().definitions[index];
  const View view = now.writes.empty() ? now.view : View::loose;
  std::vector<Range> ranges(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) ranges[i] = circuit.range(arguments[i]);
  if (!functions_.contains({index, view, ranges}) && ++versions_[index] > exact_versions) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const model::Domain& domain = *definition.arguments[i].domain;
      const bool fixed =
          model::is_finite(domain) && model::reads_of(spec(), domain).free_slots.empty() && settle(domain);
      ranges[i] = fixed ? hull(interpreter.extent(domain)).join(ranges[i]) : rounded(ranges[i]);
    }
  }
  const Signature signature = {index, view, ranges};
  if (const auto found = functions_.find(signature); found != functions_.end()) return found->second;
  for (size_t i = 0; i < arguments.size(); ++i) bind(definition.arguments[i], circuit.argument(i, ranges[i]));
  const Term body = function_body([&] { return value(*definition.body); });
  return functions_.emplace(signature, body).first->second;
}

Id Lowerer::invoke(const Term& body, const Frame& frame, const std::vector<Id>& arguments) {
  std::vector<Id> operands = {materialise(frame)};
  append(operands, arguments);
  troubles_.push_back(circuit.call(body.trouble, operands));
  return circuit.call(body.value, operands);
}

Id Lowerer::stuck(const model::Expr& expr) {
  const Frame caller = now;
  if (expr.primed) now = next;
  const Signature signature = {stuck_function, now.view, {}};
  if (!functions_.contains(signature)) {
    const Term body = function_body([&] { return lower_stuck(*this); });
    functions_.emplace(signature, body);
  }
  const Id result = invoke(functions_.at(signature), now, {});
  now = caller;
  return result;
}

}  // namespace pagoda::native
