#include "search/graph/position_table.hpp"

#include "native/store/memory.hpp"

namespace pagoda::search {

namespace {

constexpr ActionId kMostActions = (1U << 30) - 1;  // as Edge has room for

}  // namespace

PositionTable::PositionTable(const model::InstancePtr& instance, const model::Reach& reach,
                             size_t memory_bytes)
    : interpreter_(instance),
      reach_(reach),
      memory_limit_(memory_bytes),
      store_(instance->cell_count, instance->spec->players && !instance->spec->impartial) {}

size_t PositionTable::ActionHash::operator()(const model::Action& action) const {
  size_t hash = action.move;
  for (const model::Value& argument : action.arguments) hash = hash * 1'000'003 + argument.hash();
  return hash;
}

void PositionTable::note_obstacle(const Unsupported& error) {
  if (obstacle_.empty()) obstacle_ = error.what();
}

bool PositionTable::within_windows(const model::State& state) {
  try {
    return interpreter_.within_windows(state, reach_);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
  } catch (const model::Fault& fault) {
    note_obstacle(Unsupported(std::string("a window faults: ") + fault.what()));
  }
  return false;
}

PositionId PositionTable::intern(const model::State& state) {
  // If time ran out while the last new position was looked at, it has no entry yet.
  if (entries_.size() < store_.size()) add_entry(store_.at(static_cast<PositionId>(entries_.size())));
  // A growing vector briefly needs its old space and the new.
  if (memory_bytes() > memory_limit_ / 2) throw native::OutOfMemory();
  const PositionId position = store_.intern(state);
  if (position == entries_.size()) add_entry(state);
  return position;
}

void PositionTable::add_entry(const model::State& state) {
  entries_.push_back({.knowledge = within_windows(state) ? Knowledge::unexpanded : Knowledge::cut_off});
}

Edge PositionTable::edge_for(const model::State& from, const model::Action& action, const model::State& to) {
  const auto [entry, added] = action_ids_.try_emplace(action, static_cast<ActionId>(actions_.size()));
  if (added) actions_.push_back(&entry->first);
  if (actions_.size() >= kMostActions) throw native::OutOfMemory();
  return {intern(to), entry->second & kMostActions, from.turn != 0, to.turn != from.turn};
}

const Starts& PositionTable::starts(const model::ExprPtr& from, int64_t widening, size_t most) {
  const auto known = starts_.find({from, widening});
  if (known != starts_.end() && (!known->second.truncated || known->second.positions.size() >= most)) {
    return known->second;
  }
  Starts found;
  const auto keep = [&](const model::State& state) {
    found.truncated =
        found.positions.size() == most || (!found.positions.empty() && memory_bytes() > memory_limit_ / 4);
    if (!found.truncated) found.positions.push_back(intern(state));
    return !found.truncated;
  };
  try {
    found.whole = interpreter_.for_each_start(keep, {.widening = widening}, from) == model::Coverage::all;
  } catch (const model::Fault&) {
    found.faulted = true;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
  }
  return starts_[{from, widening}] = std::move(found);
}

Knowledge PositionTable::list_moves(const model::State& state, size_t most, Entry& entry) {
  const auto keep = [&](const model::Action& action, model::State&& next) {
    successors_.push_back(edge_for(state, action, next));
    return successors_.size() - entry.first <= most;
  };
  const model::Coverage coverage = interpreter_.for_each_move(state, keep, reach_);
  if (coverage == model::Coverage::stopped) return Knowledge::unexpanded;
  if (coverage == model::Coverage::partial) return Knowledge::open;
  if (successors_.size() == entry.first) {
    const auto declared = interpreter_.declared_outcome(state);
    entry.ending = static_cast<uint8_t>(declared ? *declared : interpreter_.stuck_outcome(state));
  }
  return Knowledge::complete;
}

bool PositionTable::expand(PositionId position, size_t most) {
  if (knowledge(position) != Knowledge::unexpanded) return entries_[position].count <= most;
  Entry entry{.first = successors_.size()};
  try {
    entry.knowledge = list_moves(state(position), most, entry);
  } catch (const model::Fault&) {
    entry.knowledge = Knowledge::faulted;
  } catch (const OutOfTime&) {
    successors_.resize(entry.first);
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
    entry.knowledge = Knowledge::open;
  }
  if (entry.knowledge == Knowledge::unexpanded || entry.knowledge == Knowledge::faulted) {
    successors_.resize(entry.first);
  }
  entry.count = static_cast<uint32_t>(successors_.size() - entry.first);
  entries_[position] = entry;
  return entry.knowledge != Knowledge::unexpanded;
}

std::span<const Edge> PositionTable::successors(PositionId position) const {
  return {successors_.data() + entries_[position].first, entries_[position].count};
}

std::optional<model::Outcome> PositionTable::ending(PositionId position) const {
  const Entry& entry = entries_[position];
  if (entry.knowledge != Knowledge::complete || entry.count > 0) return std::nullopt;
  return static_cast<model::Outcome>(entry.ending);
}

size_t PositionTable::memory_bytes() const {
  constexpr size_t kBytesPerAction = 200;
  constexpr size_t kBytesPerSlot = 64;
  return store_.memory_bytes() + entries_.capacity() * sizeof(Entry) + successors_.capacity() * sizeof(Edge) +
         actions_.size() * kBytesPerAction + (spec().slot_count + instance().cell_count) * kBytesPerSlot;
}

std::shared_ptr<PositionTable> TableCache::table_for(const model::InstancePtr& instance, int64_t widening) {
  if (bytes() > memory_bytes_ / 8) clear();
  others_bytes_ = bytes();
  auto& table = tables_[{instance->spec, instance->parameters, widening}];
  if (table) others_bytes_ -= table->memory_bytes();
  if (!table) table = std::make_shared<PositionTable>(instance, model::Reach{widening}, memory_bytes_);
  return last_ = table;
}

}  // namespace pagoda::search
