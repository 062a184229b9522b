#pragma once

#include <map>

#include "native/lower/program.hpp"

// Circuits as tables of cases, each of which says only which values some cells have. All here throws
// Unsupported for a cell with over 64 values, for bags and paths, and where the cases are too many.
namespace pagoda::prune {

using Choice = uint64_t;  // some values of a cell: a bit for each, from the least that it can hold
using Case = std::map<size_t, Choice>;

class Cases {
 public:
  // The values of a circuit's free counters and arguments, and the state that it reads.
  struct Scope {
    std::array<int64_t, native::Circuit::most_levels + 1> locals = {};
    std::vector<int64_t> arguments = {};
    size_t state = 0;
  };

  explicit Cases(const native::Program& program) : circuit_(program.circuit), cells_(program.cells) {}

  Choice all_values(size_t cell) const;
  Choice only(size_t cell, int64_t value) const;  // none if the cell cannot hold it

  // Splits a case into ones in which the node has a single value.
  std::vector<std::pair<Case, int64_t>> split(native::Id id, const Case& within, Scope& scope);
  // Cases that together are just the part of `within` where the condition is `truth`. They may overlap.
  std::vector<Case> where(native::Id id, bool truth, const Case& within, Scope& scope);

 private:
  struct Overlay {
    size_t under = 0;
    std::vector<std::pair<int64_t, int64_t>> stores;  // addresses and values, in order
  };
  using Part = std::function<std::vector<Case>(size_t index, const Case& within)>;

  void step();
  std::optional<int64_t> value(native::Id id, const Case& within, Scope& scope);
  std::optional<int64_t> combine(const native::Node& node, const std::vector<int64_t>& operands,
                                 const Case& within, Scope& scope);
  std::optional<int64_t> load(size_t state, int64_t address, const Case& within);
  std::optional<int64_t> fold(const native::Node& node, const Case& within, Scope& scope);
  std::vector<Case> join(bool needs_all, size_t count, const Case& within, const Part& part);
  std::optional<std::vector<Case>> by_structure(native::Id id, bool truth, const Case& within, Scope& scope);

  const native::Circuit& circuit_;
  const native::Cells& cells_;
  std::vector<Overlay> overlays_ = {{}};
  size_t asked_ = 0;  // the cell that the last evaluation lacked
  uint64_t steps_ = 0;
};

}  // namespace pagoda::prune
