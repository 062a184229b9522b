#pragma once

#include "native/engine/context.hpp"
#include "native/store/visited.hpp"

namespace pagoda::native {

// A position of a finished search, and those within the windows that its moves lead to.
struct Moves {
  const uint64_t* state = nullptr;
  uint64_t place = 0;
  const uint64_t* states = nullptr;  // as they are stored
  const uint64_t* places = nullptr;
  const uint8_t* again = nullptr;  // for each, whether the same player moves next; null with no extra turns
  size_t count = 0;
  bool unsure = false;  // some moves lead outside the windows
};

// Generates moves again, for one worker. It takes many positions at once, so that their places can be fetched
// from memory together.
class alignas(64) MoveFinder {
 public:
  MoveFinder(Context& context, const Visited& visited, size_t worker)
      : context_(context), visited_(visited), worker_(worker) {}

  // Of the first few positions. They last until the worker next expands a state.
  const std::vector<Moves>& find(const uint64_t* states, size_t count);

 private:
  Context& context_;
  const Visited& visited_;
  size_t worker_;
  std::vector<Moves> found_;
  std::vector<uint64_t> places_;  // of the next positions, and then of the positions themselves
  std::vector<uint8_t> again_;
  std::vector<uint64_t> outside_;
};

}  // namespace pagoda::native
