#include "native/engine/move_finder.hpp"

#include <cstring>

namespace pagoda::native {

const std::vector<Moves>& MoveFinder::find(const uint64_t* states, size_t count) {
  const Batch batch = context_.expand_some(worker_, states, count);
  const size_t words = context_.words;
  const bool has_windows = context_.program.within_windows != Circuit::yes;
  const bool has_extra_turns = context_.program.interpreter.spec().has_extra_turns;
  found_.resize(batch.count);
  places_.resize(std::max(places_.size(), batch.next_count() + batch.count));
  again_.resize(places_.size());
  if (has_windows) outside_.resize(places_.size() * words);
  size_t kept = 0;
  for (size_t i = 0, first = 0; i < batch.count; first = batch.ends[i++]) {
    Moves& moves = found_[i];
    uint64_t* const next = batch.next + kept * words;
    const size_t all = batch.ends[i] - first;
    moves = {states + i * words, 0, next, &places_[kept], nullptr, all, (batch.marks[i] & open_mark) != 0};
    if (has_windows) {
      std::memmove(next, batch.next + first * words, all * words * sizeof(uint64_t));
      moves.count = context_.kernel().sift(next, all, outside_.data());
      moves.unsure = moves.unsure || moves.count != all;
    }
    if (has_extra_turns) {
      const Field& turn = context_.packing[context_.program.cells.turn().value()];
      moves.again = &again_[kept];
      for (size_t k = 0; k < moves.count; ++k)
        again_[kept + k] = turn.get(next + k * words) == turn.get(moves.state) ? 1 : 0;
    }
    kept += moves.count;
  }
  // Only the heap can do this to a position that the search has expanded, as less may be remembered now.
  if ((batch.all_marks & unfinished_marks) != 0)
    throw Unsupported("a position takes too much work for generated code");
  context_.canonicalise(batch.next, kept);
  visited_.locate(batch.next, kept, places_.data());
  visited_.locate(states, batch.count, &places_[kept]);
  for (size_t i = 0; i < batch.count; ++i) found_[i].place = places_[kept + i];
  return found_;
}

}  // namespace pagoda::native
