/* The built-in functions of gcc that generated code uses and tcc lacks. */
#define __INT64_TYPE__ long long
#define __UINT64_TYPE__ unsigned long long
#define __builtin_popcountll count_ones
#define __builtin_ctzll count_trailing_zeros
#define __builtin_mul_overflow product_overflows

static int count_ones(unsigned long long word) {
  int count = 0;
  for (; word != 0; word &= word - 1) count++;
  return count;
}

static int count_trailing_zeros(unsigned long long word) { return count_ones((word & -word) - 1); }

static int product_overflows(long long a, long long b, long long* product) {
  *product = (long long)((unsigned long long)a * (unsigned long long)b);
  if (a == -1) return b != 0 && *product == b;
  return a != 0 && *product / a != b;
}
