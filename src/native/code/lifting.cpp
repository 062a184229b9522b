// Works nodes out ahead of the loops and branches that use them. That is always safe, since nodes are pure.
#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t least_shared_size = 256;
constexpr uint64_t much_sharing = 32;  // a node's size as a tree, over the number of different nodes in it

}  // namespace

void Writer::lift(Id id, uint64_t counters, const std::function<bool(Id)>& wanted, std::set<Id>& seen) {
  if (known_.contains(id) || !seen.insert(id).second) return;
  spend(work_for_a_gate);
  const Node& node = circuit_[id];
  for (const Id operand : node.operands) lift(operand, counters | counters_bound_by(node), wanted, seen);
  if ((node.locals & counters) == 0 && wanted(id)) value(id);
}

void Writer::lift_lists(const std::vector<Id>& roots, uint64_t counters) {
  if (counters != 0) lift_paths({roots, roots}, counters);  // for two rounds of the loop
  if (!circuit_.has_lists()) return;
  std::set<Id> seen;
  for (const Id root : roots)
    lift(
        root, counters, [&](Id id) { return circuit_.is_list(id) || circuit_[id].kind == Kind::box; }, seen);
}

// Each conditional store in a `for` loop reads the one before it on both of its branches. Were that written
// out in each branch, the code would double with every round.
void Writer::lift_shared(const std::vector<Id>& roots) {
  const auto is_wanted = [&](Id id) {
    return (circuit_[id].kind == Kind::choose || circuit_.is_list(id)) && is_much_shared(id);
  };
  std::set<Id> seen;
  for (const Id root : roots) {
    if (circuit_[root].size >= least_shared_size || program_.tuning.force_dense_code)
      lift(root, 0, is_wanted, seen);
  }
}

bool Writer::is_much_shared(Id id) {
  if (program_.tuning.force_dense_code) return true;
  if (circuit_[id].size < least_shared_size) return false;
  const auto [at, added] = much_shared_.try_emplace(id);
  if (added) {
    uint64_t nodes = 0;
    circuit_.walk({id}, [&](Id) { ++nodes; });
    at->second = circuit_[id].size / much_sharing > nodes;
  }
  return at->second;
}

}  // namespace pagoda::native
