#include "native/store/hash_set.hpp"

#include <bit>

namespace pagoda::native {
namespace {

constexpr size_t outbox_states = 512;
constexpr size_t states_worth_a_lock = 256;
constexpr size_t fetch_distance = 24;
constexpr uint64_t least_slots = 64;

}  // namespace

template <size_t Words>
struct HashSet::Table {
  const HashSet& set;

  size_t words() const { return Words != 0 ? Words : set.words_; }

  uint64_t hash(const uint64_t* state) const {
    uint64_t hash = 0;
    for (size_t i = 0; i < words(); ++i) {
      hash = (hash ^ state[i]) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32;
    }
    hash *= 0xd6e8feb86659fd93;
    return hash ^ hash >> 32;
  }
  size_t shard_of(uint64_t hash) const { return hash >> 1 >> (63 - set.shard_bits_); }

  uint64_t any_bits(const uint64_t* state) const {
    uint64_t bits = 0;
    for (size_t i = 0; i < words(); ++i) bits |= state[i];
    return bits;
  }
  bool is_zero(const uint64_t* state) const { return any_bits(state) == 0; }
  uint64_t differences(const uint64_t* a, const uint64_t* b) const {
    uint64_t bits = 0;
    for (size_t i = 0; i < words(); ++i) bits |= a[i] ^ b[i];
    return bits;
  }
  void copy(const uint64_t* from, uint64_t* to) const {
    for (size_t i = 0; i < words(); ++i) to[i] = from[i];
  }

  // The slot that holds the state, or the empty one where it belongs.
  uint64_t* find(uint64_t* slots, uint64_t mask, const uint64_t* state, uint64_t hash) const {
    for (;; ++hash) {
      uint64_t* slot = slots + (hash & mask) * words();
      if (std::min(differences(slot, state), any_bits(slot)) == 0) return slot;  // one branch for both
    }
  }

  void make_room(Shard& shard, uint64_t count) const {
    if (4 * count <= 3 * shard.capacity) return;
    const uint64_t capacity = std::max(least_slots, std::bit_ceil(count + count / 3 + 1));
    Pages slots(set.budget_, capacity * words() * sizeof(uint64_t));
    for (uint64_t place = 0; place < shard.capacity; ++place) {
      const uint64_t* state = shard.slots.as<uint64_t>() + place * words();
      if (!is_zero(state)) copy(state, find(slots.as<uint64_t>(), capacity - 1, state, hash(state)));
    }
    shard.slots = std::move(slots);
    shard.capacity = capacity;
  }

  // At most `outbox_states`.
  void insert(Shard& shard, const uint64_t* states, size_t count, Appender& fresh) const {
    make_room(shard, shard.count + count);
    auto* const slots = shard.slots.as<uint64_t>();
    const uint64_t mask = shard.capacity - 1;
    std::array<uint64_t, outbox_states> hashes;
    for (size_t i = 0; i < count; ++i) hashes[i] = hash(states + i * words());
    const auto fetch = [&](size_t i) {
      if (!set.prefetch_ || i >= count) return;
      const uint64_t* slot = slots + (hashes[i] & mask) * words();
      __builtin_prefetch(slot, 1);
      if (words() > 1) __builtin_prefetch(slot + 2 * words() - 1, 1);
    };
    for (size_t i = 0; i < fetch_distance; ++i) fetch(i);
    uint64_t* const out = fresh.reserve(count);
    size_t added = 0;
    for (size_t i = 0; i < count; ++i) {
      fetch(i + fetch_distance);
      const uint64_t* state = states + i * words();
      copy(state, out + added * words());
      if (is_zero(state)) [[unlikely]] {
        added += shard.has_zero ? 0 : 1;
        shard.has_zero = true;
        continue;
      }
      uint64_t* slot = find(slots, mask, state, hashes[i]);
      added += is_zero(slot) ? 1 : 0;
      copy(state, slot);
    }
    shard.count += added;
    fresh.commit(added);
  }

  // A shard that another worker holds can wait, while there is room.
  void deliver(Shard& shard, Outbox& outbox, size_t index, bool must, Appender& fresh) const {
    std::unique_lock lock(shard.mutex, std::try_to_lock);
    if (!lock && !must) return;
    if (!lock) lock.lock();
    insert(shard, &outbox.states[index * outbox_states * words()], outbox.counts[index], fresh);
    outbox.counts[index] = 0;
  }
};

template <typename Work>
void HashSet::with_table(const Work& work) const {
  switch (words_) {
    case 1: return work(Table<1>{*this});
    case 2: return work(Table<2>{*this});
    case 3: return work(Table<3>{*this});
    default: return work(Table<0>{*this});
  }
}

// There are several shards even for one worker, so that growing one needs little spare memory.
HashSet::HashSet(Budget& budget, size_t words, size_t workers, bool prefetch)
    : budget_(budget),
      words_(words),
      prefetch_(prefetch),
      shard_bits_(static_cast<unsigned>(std::min<size_t>(std::bit_width(4 * workers + 3), 8))),
      shards_(size_t{1} << shard_bits_),
      outboxes_(workers) {}

void HashSet::insert(size_t worker, bool /*alone*/, const uint64_t* states, size_t count, Appender& fresh) {
  Outbox& outbox = outboxes_[worker];
  if (outbox.counts.empty() && count > 0) {
    outbox.states.resize(shards_.size() * outbox_states * words_);
    outbox.counts.resize(shards_.size());
  }
  with_table([&](const auto& table) {
    uint64_t* const waiting = outbox.states.data();
    size_t* const counts = outbox.counts.data();
    for (const uint64_t *state = states, *end = states + count * table.words(); state != end;
         state += table.words()) {
      const size_t index = table.shard_of(table.hash(state));
      const size_t held = counts[index]++;
      table.copy(state, waiting + (index * outbox_states + held) * table.words());
      if (held + 1 >= states_worth_a_lock && (held + 1) % 32 == 0) [[unlikely]] {
        table.deliver(shards_[index], outbox, index, held + 1 == outbox_states, fresh);
      }
    }
  });
}

void HashSet::flush(size_t worker, Appender& fresh) {
  Outbox& outbox = outboxes_[worker];
  with_table([&](const auto& table) {
    for (size_t index = 0; index < outbox.counts.size(); ++index) {
      if (outbox.counts[index] > 0) table.deliver(shards_[index], outbox, index, true, fresh);
    }
  });
}

uint64_t HashSet::number_states() {
  uint64_t places = 1;  // the first is the zero state's
  for (Shard& shard : shards_) {
    shard.first_place = places;
    places += shard.capacity;
  }
  return places;
}

void HashSet::locate(const uint64_t* states, size_t count, uint64_t* places) const {
  with_table([&](const auto& table) {
    for (size_t i = 0; i < count; ++i) {
      places[i] = table.hash(states + i * table.words());
      const Shard& shard = shards_[table.shard_of(places[i])];
      if (prefetch_ && shard.capacity > 0)
        __builtin_prefetch(shard.slots.as<uint64_t>() + (places[i] & (shard.capacity - 1)) * table.words());
    }
    for (size_t i = 0; i < count; ++i) {
      const uint64_t* state = states + i * table.words();
      const Shard& shard = shards_[table.shard_of(places[i])];
      if (table.is_zero(state) || shard.capacity == 0) {
        places[i] = shard.has_zero ? 0 : absent;
        continue;
      }
      auto* const slots = shard.slots.as<uint64_t>();
      const uint64_t* slot = table.find(slots, shard.capacity - 1, state, places[i]);
      places[i] = table.is_zero(slot)
                      ? absent
                      : shard.first_place + static_cast<uint64_t>(slot - slots) / table.words();
    }
  });
}

void HashSet::for_each(const std::function<void(const uint64_t*)>& visit) const {
  const Table<0> table = {*this};
  for (const Shard& shard : shards_) {
    if (shard.has_zero) visit(std::vector<uint64_t>(words_).data());
    for (uint64_t place = 0; place < shard.capacity; ++place) {
      const uint64_t* state = shard.slots.as<uint64_t>() + place * words_;
      if (!table.is_zero(state)) visit(state);
    }
  }
}

}  // namespace pagoda::native
