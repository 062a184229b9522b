#pragma once

#include <optional>
#include <vector>

#include "discover/text.hpp"
#include "model/instance.hpp"

namespace pagoda::discover {

// A way to pair the cells of a game's boards.
struct Symmetry {
  enum class Axis { kept, reversed, turned };  // `turned` goes half-way round a circle
  std::string name;
  std::vector<size_t> boards;
  std::vector<Axis> axes;
  bool transposed = false;
  std::optional<std::pair<size_t, size_t>> exchanged =
      {};  // two members of an enum, which are each other's image

  bool holds(const model::Instance& instance, const model::State& state) const;
  std::string condition(const model::Spec& spec) const;
};

// The half turn first, then the reflections.
std::vector<Symmetry> symmetries_of(const model::Spec& spec);
// That the middle cell, or a middle line, of a board holds some value.
Texts centre_conditions(const model::Spec& spec);

}  // namespace pagoda::discover
