// Chameleons from (3000,3001,3002): depth-first over a direct-indexed bitmap.
// The total is constant, so (a,b) is the index.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

constexpr uint32_t A = 3000, B = 3001, C = 3002, TOTAL = A + B + C, SIDE = TOTAL + 1;

int main() {
  std::vector<uint64_t> seen(SIDE * SIDE / 64 + 1);
  std::unique_ptr<uint32_t[]> stack(new uint32_t[SIDE * (SIDE + 1) / 2]);
  size_t top = 0;
  uint64_t states = 0, transitions = 0;
  auto visit = [&](uint32_t a, uint32_t b) {
    uint32_t i = a * SIDE + b;
    uint64_t bit = uint64_t{1} << (i & 63);
    if (seen[i >> 6] & bit) return;
    seen[i >> 6] |= bit;
    stack[top++] = a << 16 | b;
  };
  visit(A, B);
  while (top) {
    uint32_t s = stack[--top], a = s >> 16, b = s & 0xffff, c = TOTAL - a - b;
    ++states;
    if (a && b) ++transitions, visit(a - 1, b - 1);
    if (b && c) ++transitions, visit(a + 2, b - 1);
    if (a && c) ++transitions, visit(a - 1, b + 2);
  }
  std::printf("states %llu transitions %llu\n", (unsigned long long)states, (unsigned long long)transitions);
}
