#include "search/position_table.hpp"

namespace pagoda::search {

PositionTable::PositionTable(const model::InstancePtr& instance, const model::Reach& reach)
    : interpreter_(instance),
      reach_(reach),
      store_(instance->cell_count, instance->spec->players && !instance->spec->impartial) {}

size_t PositionTable::ActionHash::operator()(const model::Action& action) const {
  size_t hash = action.move;
  for (const model::Value& argument : action.arguments) hash = hash * 1'000'003 + argument.hash();
  return hash;
}

void PositionTable::note_obstacle(const Unsupported& error) {
  if (obstacle_.empty()) obstacle_ = error.what();
}

PositionId PositionTable::intern(const model::State& state) {
  const PositionId position = store_.intern(state);
  if (position < entries_.size()) return position;
  // It counts as cut off until it is known not to be, whatever stops the test.
  entries_.push_back({.knowledge = Knowledge::cut_off});
  try {
    if (interpreter_.within_windows(state, reach_)) entries_.back().knowledge = Knowledge::unexpanded;
  } catch (const OutOfTime&) {
    interpreter_.set_deadline({});
    if (interpreter_.within_windows(state, reach_)) entries_.back().knowledge = Knowledge::unexpanded;
    throw;
  } catch (const Unsupported& error) {
    note_obstacle(error);
  }
  return position;
}

ActionId PositionTable::intern(const model::Action& action) {
  const auto [entry, added] = action_ids_.try_emplace(action, static_cast<ActionId>(actions_.size()));
  if (added) actions_.push_back(&entry->first);
  return entry->second;
}

const Starts& PositionTable::starts(const model::ExprPtr& from, int64_t widening, size_t most) {
  const auto known = starts_.find({from, widening});
  if (known != starts_.end() && (!known->second.truncated || known->second.positions.size() >= most)) {
    return known->second;
  }
  Starts found;
  const auto keep = [&](const model::State& state) {
    found.truncated = found.positions.size() == most;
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
    successors_.push_back({intern(action), intern(next)});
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

std::span<const Successor> PositionTable::successors(PositionId position) const {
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
  return store_.memory_bytes() + entries_.capacity() * sizeof(Entry) +
         successors_.capacity() * sizeof(Successor) + actions_.size() * kBytesPerAction +
         (spec().slot_count + instance().cell_count) * kBytesPerSlot;
}

}  // namespace pagoda::search
