typedef __INT64_TYPE__ i;
typedef __UINT64_TYPE__ u;
typedef struct {
  u w[WORDS];
} S;
typedef struct {
  const i* at;
  i size;
} L;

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
  if (base == 2) return exponent < 61 ? (i)1 << exponent : LIMIT;
  if (base >= -1 && base <= 1) return exponent % 2 ? base : base * base;
  for (; exponent > 0 && result < LIMIT && result > -LIMIT; --exponent) result = product(result, base);
  return result;
}

static inline i quotient(i a, i b) { return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0)); }

static inline i modulo(i a, i b) { return b == 0 ? 0 : a - quotient(a, b) * b; }

static inline i root(i a) {
  if (a <= 0) return 0;
  /* Newton's steps fall to the root from any start above it. */
  i guess = 1;
  for (i rest = a; rest > 0; rest >>= 2) guess *= 2;
  for (i next; (next = (guess + a / guess) / 2) < guess;) guess = next;
  return guess;
}

static inline i gcd(i a, i b) {
  while (b != 0) {
    const i rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

/* The bits of `word` that are in `from`, moved in order to those of `to`. */
static inline u move_bits(u word, u from, u to) {
#ifdef __BMI2__
  return __builtin_ia32_pdep_di(__builtin_ia32_pext_di(word, from), to);
#else
  u moved = 0;
  for (; from != 0; from &= from - 1, to &= to - 1) moved |= word & from & -from ? to & -to : 0;
  return moved;
#endif
}

static inline i item(L list, i place, i otherwise) {
  return (u)place < (u)list.size ? list.at[place] : otherwise;
}

static inline L slice(L list, i from, i to) {
  return from < 0 || to < from || to > list.size ? (L){list.at, 0} : (L){list.at + from, to - from};
}

/* These three write at most `room` items to `to`, and return how many it then has. */
static inline i append(i* to, i size, i room, L list) {
  for (i k = 0; k < list.size && size < room; k++) to[size++] = list.at[k];
  return size;
}

static inline i insert(i* to, i size, i room, L list) {
  for (i k = 0; k < list.size && size < room; k++) {
    const i added = list.at[k];
    i place = size++;
    for (; place > 0 && to[place - 1] > added; place--) to[place] = to[place - 1];
    to[place] = added;
  }
  return size;
}

static inline i without(i* to, i room, L whole, L part) {
  i size = 0;
  for (i k = 0, taken = 0; k < whole.size && k < room; k++) {
    const i gone = taken < part.size && part.at[taken] == whole.at[k];
    to[size] = whole.at[k];
    size += !gone;
    taken += gone;
  }
  return size;
}
