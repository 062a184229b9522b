/* One thread's lists within lists, and the results of its functions. A state never holds a handle, so nothing
   that a search finds depends on what is here. An entry is a header, a result and then the items, and its
   handle is where it begins. It is a list, or the key of a call. The header's low half is the size, doubled,
   plus 1 for a key. A list's result is that of the function in the high half, if there is one. */
#define PLACES (HEAP_WORDS / 2)
#define NO_RESULT (-2 * LIMIT)

typedef struct {
  i owner;
  i used;
  i fuel; /* steps left for this state; once it has none, nothing that is worked out means anything */
  const char* stack;
  unsigned places[PLACES]; /* a handle, and above it some bits of the entry's hash */
  i words[HEAP_WORDS];
} H;

static H* (*own_heap)(void);
static i serial;

void attach(H* (*heap)(void), i number) {
  own_heap = heap;
  serial = number;
}

/* Before each state. It is left at least half of the heap. */
static inline void begin(H* h, const void* stack) {
  if (h->owner != serial || h->fuel <= 0 || h->used > HEAP_WORDS / 2) {
    if (h->used > 2)
      for (i k = 0; k < PLACES / 2; k++) ((u*)h->places)[k] = 0;
    h->owner = serial;
    h->used = 2;
    h->words[0] = 0;
    h->words[1] = NO_RESULT;
  }
  h->fuel = (i)1 << 28;
  h->stack = stack;
}

static inline L unbox(H* h, i handle) { return (L){h->words + handle + 2, (unsigned)h->words[handle] / 2}; }

static i enter(H* h, const i* items, i size, i is_key) {
  const unsigned header = 2 * size + is_key;
  u hash = (u)header << 48;
  for (i k = 0; k < size; k++) hash = (hash ^ hash >> 29 ^ items[k]) * 0x9e3779b97f4a7c15u;
  const unsigned tag = (unsigned)(hash >> 8) & -(unsigned)HEAP_WORDS;
  u place = hash / (~(u)0 / PLACES + 1);
  for (unsigned held; (held = h->places[place % PLACES]) != 0; place++) {
    const unsigned handle = held ^ tag;
    if (handle >= HEAP_WORDS || (unsigned)h->words[handle] != header) continue;
    i k = 0;
    while (k < size && h->words[handle + 2 + k] == items[k]) k++;
    if (k == size) return handle;
  }
  const i handle = h->used;
  if (handle + size + 2 > HEAP_WORDS) return h->fuel = 0;
  h->used += size + 2;
  h->places[place % PLACES] = tag | handle;
  h->words[handle] = header;
  h->words[handle + 1] = NO_RESULT;
  for (i k = 0; k < size; k++) h->words[handle + 2 + k] = items[k];
  return handle;
}

static inline i box(H* h, L list) {
  if (list.size > MOST_BOXED) return h->fuel = 0;
  return list.size == 0 ? 0 : enter(h, list.at, list.size, 0);
}

/* Where the result of a call is kept, or null if there is no going on. The key begins with the function. If
   the rest is one handle, the list's own entry saves a search. */
static inline i* result_of(H* h, const i* key, i size, i is_of_a_list) {
  if ((u)(h->stack - (const char*)key + (4 << 20)) > (6 << 20)) h->fuel = 0;
  if ((h->fuel -= 16) <= 0) return 0;
  if (is_of_a_list) {
    i* const header = h->words + key[1];
    if (*header >> 32 == 0) *header |= key[0] << 32;
    if (*header >> 32 == key[0]) return header + 1;
  }
  const i entry = enter(h, key, size, 1);
  return entry == 0 ? 0 : h->words + entry + 1;
}

/* Of two items of a list with that nesting. Lists are in the order of a dictionary. */
static inline i precedes(H* h, i a, i b, i nesting) {
  for (; nesting > 0 && a != b; nesting--) {
    const L x = unbox(h, a), y = unbox(h, b);
    i k = 0;
    while (k < x.size && k < y.size && x.at[k] == y.at[k]) k++;
    if (k == x.size || k == y.size) return x.size < y.size;
    a = x.at[k];
    b = y.at[k];
  }
  return a < b;
}

/* These two write at most `room` items to `to`, and return how many it then has. */
static i insert_lists(H* h, i nesting, i* to, i size, i room, L list) {
  const i all = append(to, size, room, list);
  i gap = 1; /* Shell's sort, which for a short list is insertion */
  while (list.size > 32 && gap < all / 3) gap = 3 * gap + 1;
  for (i first = gap > 1 ? 0 : size; gap > 0; gap /= 3) {
    for (i k = first; k < all; k++) {
      const i added = to[k];
      i place = k;
      for (; place >= gap && precedes(h, added, to[place - gap], nesting); place -= gap)
        to[place] = to[place - gap];
      to[place] = added;
    }
  }
  return all;
}

static i append_tokens(H* h, i nesting, i raise, i* to, i size, i room, L list) {
  for (i k = 0; k < list.size && size < room; k++) {
    const i item = list.at[k];
    if (nesting > 0) size = append_tokens(h, nesting - 1, raise, to, size, room, unbox(h, item));
    if (size < room) to[size++] = nesting > 0 ? nesting - 1 : item < 0 ? item : saturate(item + raise);
  }
  return size;
}

/* Each item takes a token, so `to` needs no more room than there are tokens. */
static i parse(H* h, i nesting, i raise, i* to, L* tokens) {
  i size = 0;
  while (tokens->size > 0) {
    const i token = *tokens->at;
    const i ends = token == nesting && nesting < raise;
    if (ends || nesting == 0) tokens->at++, tokens->size--;
    if (ends) break;
    const i item = nesting > 0 ? box(h, (L){to + size, parse(h, nesting - 1, raise, to + size, tokens)})
                   : token < 0 ? token
                               : token - raise;
    to[size++] = item;
  }
  return size;
}
