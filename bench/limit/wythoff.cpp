// Wythoff's game on heaps 0..599 x 0..599 by plain move enumeration: every move
// of every position is looked at, with no early exit and no closed form.
// The labels are kept by row, column and diagonal so that each scan vectorises.
#include <algorithm>
#include <cstdint>
#include <cstdio>

constexpr int N = 600;
static uint8_t by_row[N][N], by_column[N][N], by_diagonal[2 * N][N];

static uint8_t any_cold(const uint8_t* line, int n) {
  uint8_t any = 0;
  for (int i = 0; i < n; ++i) any |= line[i];
  return any;
}

int main() {
  uint64_t transitions = 0;
  int cold = 0;
  for (int a = 0; a < N; ++a)
    for (int b = 0; b < N; ++b) {
      int both = std::min(a, b), d = N + a - b;
      uint8_t is_cold =
          !(any_cold(by_row[a], b) | any_cold(by_column[b], a) | any_cold(by_diagonal[d], both));
      by_row[a][b] = by_column[b][a] = by_diagonal[d][both] = is_cold;
      transitions += a + b + both;
      cold += is_cold;
    }
  std::printf("states %d transitions %llu cold %d\n", N * N, (unsigned long long)transitions, cold);
}
