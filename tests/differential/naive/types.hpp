#pragma once

#include "differential/naive/program.hpp"
#include "differential/naive/scope.hpp"

namespace pagoda::naive {

// Values do not settle two things: whether the base of a power is an int, and whether one side of a join is
// an item of the other. A type is a `B` for each bag and an `S` for each sequence, then `i` for int, `r` for
// real, `o` for any other single value, `n` for one that is not known, or `?` for the items of `{}` or `[]`.
using Type = std::string;

class Types {
 public:
  explicit Types(const Program& program) : program_(program) {}

  const Type& of(const Node& node, const Local* locals);

  enum class Item { neither, left, right };
  static Item item_in_join(const Type& left, const Type& right);
  static Type of_join(const Type& left, const Type& right);

 private:
  Type work_out(const Node& node, const Local* locals);
  Type of_name(const Node& node, const Local* locals);
  Type of_call(const Node& node, const Local* locals);
  Type of_index(const Node& node, const Local* locals);
  Type of_chain(const Node& node, const Local* locals);
  Type of_all(const std::vector<Node>& nodes, size_t first, const Local* locals);
  Type of_members(const Node& domain, const Local* locals);
  Type under(const std::vector<Binding>& bindings, const Node& node, bool is_domain, const Local* locals);

  const Program& program_;
  std::unordered_map<const Node*, Type> known_;
};

}  // namespace pagoda::naive
