// What machine integers cannot do, such as floor(k * phi), the interpreter does once for each value of the
// ints that go into it. So it does for a recursive def, where those are few.
#include "native/lower/lowerer.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t most_table_entries = uint64_t{1} << 17;

bool fits_machine(const model::Value& value) {
  if (value.is_collection()) return std::ranges::all_of(value.items(), fits_machine);
  return is_machine_integer(value);
}

model::ExprPtr with_inputs(const model::ExprPtr& expr, const std::map<const model::Expr*, int64_t>& inputs,
                           const model::Spec& spec, const std::set<const model::Expr*>& opened) {
  if (const auto input = inputs.find(expr.get()); input != inputs.end())
    return std::make_shared<const model::Expr>(model::Expr{.type = expr->type, .value = input->second});
  if (!opened.contains(expr.get())) return expr;
  if (expr->op == model::Op::call && expr->operands.empty())
    return with_inputs(spec.definitions[expr->index].body, inputs, spec, opened);
  auto copy = std::make_shared<model::Expr>(*expr);
  for (model::ExprPtr& operand : copy->operands) operand = with_inputs(operand, inputs, spec, opened);
  return copy;
}

}  // namespace

struct Lowerer::Inputs {
  struct Input {
    Id value = 0;
    const model::Expr* operand = nullptr;  // or else it is a slot
    size_t slot = 0;
  };
  std::vector<Input> list;
  std::set<const model::Expr*> opened;  // those that have inputs below them
  const model::Expr* root = nullptr;
};

bool Lowerer::is_native(const model::Expr& expr) {
  const auto is_exotic = [](const model::ExprPtr& operand) { return operand && !has_circuit(operand->type); };
  if (std::ranges::any_of(expr.operands, is_exotic) || expr.op == model::Op::start) return false;
  if (expr.op != model::Op::fold || reads(expr).state()) return true;
  return std::ranges::all_of(expr.binders, [](const model::Binder& binder) {
    return model::is_finite(*binder.domain) && has_circuit(binder.domain->type);
  });
}

// A table is quicker than the heap, and a constant than a loop.
bool Lowerer::prefers_table(const model::Expr& expr) {
  const auto is_nested = [](const model::ExprPtr& operand) {
    return operand && nesting_of(operand->type) > 0;
  };
  if (expr.op == model::Op::call && spec().definitions[expr.index].measure) return true;
  if (nesting_of(expr.type) == 0 && std::ranges::any_of(expr.operands, is_nested)) return true;
  if ((expr.op != model::Op::fold && !expr.type.is_collection()) || reads(expr).state()) return false;
  const auto is_list = [](const model::Binder& binder) { return binder.domain->type.is_collection(); };
  return reads(expr).free_slots.empty() || std::ranges::any_of(expr.binders, is_list);
}

bool Lowerer::find_inputs(const model::ExprPtr& expr, Inputs& inputs) {
  spend(1);
  const model::Reads& read = reads(*expr);
  if (!read.state() && !read.start && read.free_slots.empty()) return true;
  if (expr.get() != inputs.root && is_machine_type(expr->type)) {
    inputs.list.push_back({value(*expr), expr.get()});
    return true;
  }
  const bool at_start = expr->op == model::Op::start && starts_.single();
  const bool binds = !expr->binders.empty() || expr->domain;
  if (at_start || (binds && !read.state() && !read.start)) {
    for (const size_t slot : read.free_slots) {
      if (circuit.is_list(slots_[slot])) return false;
      inputs.list.push_back({slots_[slot], nullptr, slot});
    }
    return true;
  }
  const model::ExprPtr body = expr->op == model::Op::call ? spec().definitions[expr->index].body : nullptr;
  const bool opens =
      body && expr->operands.empty() && !expr->primed && !spec().definitions[expr->index].measure;
  if (binds || expr->op == model::Op::start || expr->op == model::Op::local ||
      expr->op == model::Op::variable || (body && !opens && (reads(*body).state() || reads(*body).start))) {
    return false;
  }
  inputs.opened.insert(expr.get());
  if (opens) return find_inputs(body, inputs);
  return std::ranges::all_of(expr->operands,
                             [&](const model::ExprPtr& operand) { return find_inputs(operand, inputs); });
}

// None where it faults, or is no machine integer.
std::optional<model::Value> Lowerer::table_entry(const model::Expr& expr, const Inputs& inputs,
                                                 const std::vector<int64_t>& values) {
  const auto [known, added] = entries_.try_emplace({&expr, values});
  if (!added) return known->second;
  spend(32);
  std::map<const model::Expr*, int64_t> operands;
  for (size_t i = 0; i < values.size(); ++i) {
    if (inputs.list[i].operand) {
      operands.emplace(inputs.list[i].operand, values[i]);
    } else {
      interpreter.bind({"", inputs.list[i].slot, nullptr}, values[i]);
    }
  }
  try {
    const model::ExprPtr whole =
        with_inputs(model::ExprPtr(model::ExprPtr(), &expr), operands, spec(), inputs.opened);
    const model::Value result = interpreter.evaluate(*whole, {nullptr, nullptr, starts_.listed.data()});
    if (fits_machine(result)) known->second = result;
  } catch (const model::Fault&) {
    return std::nullopt;
  }
  return known->second;
}

std::optional<Id> Lowerer::tabulate(const model::Expr& expr) {
  Inputs inputs;
  inputs.root = &expr;
  const Term found = gather([&] {
    return find_inputs(model::ExprPtr(model::ExprPtr(), &expr), inputs) ? Circuit::yes : Circuit::no;
  });
  if (found.value == Circuit::no) return std::nullopt;
  std::map<Id, uint64_t> strides;  // an input that occurs twice counts once
  uint64_t count = 1;
  Form position;
  for (const Inputs::Input& input : inputs.list) {
    if (!strides.emplace(input.value, count).second) continue;
    const Range range = circuit.range(input.value);
    if (capped_product(count, range.size()) > most_table_entries) return std::nullopt;
    position.add(circuit.form(circuit.offset(input.value, -range.low)), count);
    count *= range.size();
  }
  troubles_.push_back(found.trouble);
  model::Values results(count, expr.type.is_collection() ? model::Value::sequence({}) : model::Value());
  std::vector<int64_t> sound(count);
  std::vector<int64_t> values(inputs.list.size());
  for (uint64_t place = 0; place < count; ++place) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Range range = circuit.range(inputs.list[i].value);
      values[i] = range.low + static_cast<int64_t>(place / strides[inputs.list[i].value] % range.size());
    }
    const std::optional<model::Value> result = table_entry(expr, inputs, values);
    if (result) results[place] = *result;
    sound[place] = result ? 1 : 0;
  }
  spend(count);
  const Id at = circuit.linear(position);
  fault_unless(circuit.table(sound, at));
  return entry(results, at);
}

}  // namespace pagoda::native
