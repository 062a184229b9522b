typedef __INT64_TYPE__ i;
typedef __UINT64_TYPE__ u;
typedef struct {
  u w[WORDS];
} S;

#define LIMIT ((i)1 << 61)
#define TROUBLE (-LIMIT)

static inline i saturate(i a) { return a > LIMIT ? LIMIT : a < -LIMIT ? -LIMIT : a; }

static inline i product(i a, i b) {
  i result;
  if (__builtin_mul_overflow(a, b, &result)) return (a < 0) == (b < 0) ? LIMIT : -LIMIT;
  return saturate(result);
}

static inline i power(i base, i exponent) {
  i result = 1;
  if (exponent <= 0) return 1;
  if (base >= -1 && base <= 1) return exponent % 2 ? base : base * base;
  for (; exponent > 0 && result < LIMIT && result > -LIMIT; --exponent) result = product(result, base);
  return result;
}

static inline i quotient(i a, i b) { return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0)); }

static inline i modulo(i a, i b) { return b == 0 ? 0 : a - quotient(a, b) * b; }

static inline i gcd(i a, i b) {
  while (b != 0) {
    const i rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}
