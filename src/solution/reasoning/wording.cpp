// Says a goal once.
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

bool looks_like(const Math& a, const Math& b) {
  return a.kind == b.kind && a.text == b.text && std::ranges::equal(a.parts, b.parts, looks_like);
}

bool is_stated(const Pen& pen, const Blocks& steps, const ExprPtr& goal) {
  const Math wanted = pen.math(goal);
  return std::ranges::any_of(steps, [&](const Block& block) {
    return std::ranges::any_of(block.text.pieces,
                               [&](auto& piece) { return looks_like(piece.math, wanted); });
  });
}

}  // namespace

Blocks framed(const Pen& pen, const ExprPtr& goal, const Blocks& steps, const Text& before,
              const Text& after) {
  const bool is_told =
      std::ranges::all_of(steps, [](const Block& block) { return block.kind == Block::Kind::paragraph; }) &&
      goal->binders.empty() &&
      (is_stated(pen, steps, goal) ||
       std::ranges::all_of(operands_of(Op::logical_and, goal),
                           [&](auto& part) { return is_stated(pen, steps, part); }));
  Blocks blocks = is_told ? Blocks() : Blocks{paragraph(before)};
  write(blocks, steps);
  if (is_told) write(blocks, after);
  return blocks;
}

}  // namespace pagoda::solution
