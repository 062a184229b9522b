// Peg solitaire, 5 x 6, hole at (0,0): depth-first over a direct-indexed bitmap.
// Jumps preserve four parities (the position class), which fix the 2 x 2 block
// at the origin given the other cells, so the index has 26 bits instead of 30.
// -DFULL_INDEX does without that knowledge.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int W = 5, H = 6;
constexpr uint32_t FULL = (1u << W * H) - 1;
constexpr uint32_t COLUMN = FULL / ((1u << W) - 1);
constexpr uint32_t ACROSS_STARTS = COLUMN * ((1u << (W - 2)) - 1);
constexpr uint32_t ACROSS = 7, DOWN = 1 | 1u << W | 1u << 2 * W;

#ifdef FULL_INDEX
constexpr int BITS = W * H;
static uint32_t slot(uint32_t s) { return s; }
#else
constexpr int BITS = W * H - 4;
static uint32_t slot(uint32_t s) { return (s >> 2 & 7) | (s >> 7) << 3; }
#endif

int main() {
  std::vector<uint64_t> seen(size_t{1} << (BITS - 6));
  uint32_t stack[W * H * 76];  // depth times the number of jumps
  size_t top = 0;
  uint64_t states = 0, transitions = 0;
  auto visit = [&](uint32_t s) {
    uint32_t i = slot(s);
    uint64_t word = seen[i >> 6];
    stack[top] = s;
    top += ~word >> (i & 63) & 1;
    seen[i >> 6] = word | uint64_t{1} << (i & 63);
  };
  visit(FULL - 1);
  while (top) {
    uint32_t s = stack[--top];
    ++states;
    // A line can be jumped when its middle is full and its ends differ.
    uint32_t across = s >> 1 & (s ^ s >> 2) & ACROSS_STARTS;
    uint32_t down = s >> W & (s ^ s >> 2 * W) & FULL >> 2 * W;
    uint64_t moves = across | uint64_t{down} << 32;
    transitions += __builtin_popcountll(moves);
    for (; moves; moves &= moves - 1) {
      int i = __builtin_ctzll(moves);
      visit(s ^ (i < 32 ? ACROSS : DOWN) << (i & 31));
    }
  }
  std::printf("states %llu transitions %llu\n", (unsigned long long)states, (unsigned long long)transitions);
}
