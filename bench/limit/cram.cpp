// Cram, 5 x 6: labels every reachable position, with no symmetry and no cut-off.
// A position is the set of covered cells; the player to move follows from it.
// A move only sets bits, so index order is a topological order: one ascending
// sweep of a bitmap finds the positions and one descending sweep labels them.
// The number of covered cells is even, so cell 0 is left out of the index.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int W = 5, H = 6;
constexpr uint32_t FULL = (1u << W * H) - 1;
constexpr uint32_t COLUMN = FULL / ((1u << W) - 1);
constexpr uint32_t ACROSS_STARTS = FULL & ~(COLUMN << (W - 1));
constexpr uint32_t WORDS = 1u << (W * H - 7);

static uint32_t position(uint32_t slot) { return slot << 1 | __builtin_parity(slot); }

// Calls f with the slot of s after toggling each domino that lies within `cells`.
template <class F>
static void each_domino(uint32_t s, uint32_t cells, F f) {
  uint64_t m = (cells & cells >> 1 & ACROSS_STARTS) | uint64_t{cells & cells >> W} << 32;
  for (; m; m &= m - 1) {
    int i = __builtin_ctzll(m);
    f((s ^ (i < 32 ? 3 : 1 | 1u << W) << (i & 31)) >> 1);
  }
}

int main() {
  std::vector<uint64_t> reached(WORDS), won(WORDS);
  uint64_t states = 0, transitions = 0, lost = 0;

  reached[0] = 1;
  for (uint32_t w = 0; w < WORDS; ++w)
    for (uint64_t done = 0, todo; (todo = reached[w] & ~done);) {
      done |= todo;
      for (; todo; todo &= todo - 1) {
        uint32_t s = position(w << 6 | __builtin_ctzll(todo));
        ++states;
        each_domino(s, FULL & ~s, [&](uint32_t t) {
          ++transitions;
          reached[t >> 6] |= uint64_t{1} << (t & 63);
        });
      }
    }

  // Retrograde: a position not yet marked won is lost, and its predecessors win.
  for (uint32_t w = WORDS; w--;)
    for (uint64_t todo = reached[w]; (todo &= ~won[w]);) {
      int bit = 63 - __builtin_clzll(todo);
      todo ^= uint64_t{1} << bit;
      uint32_t s = position(w << 6 | bit);
      ++lost;
      each_domino(s, s, [&](uint32_t t) { won[t >> 6] |= uint64_t{1} << (t & 63); });
    }

  std::printf("states %llu transitions %llu lost %llu winner %s\n", (unsigned long long)states,
              (unsigned long long)transitions, (unsigned long long)lost, won[0] & 1 ? "first" : "second");
}
