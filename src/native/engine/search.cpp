#include "native/engine/search.hpp"

#include "native/blocks/block_engine.hpp"
#include "native/engine/list_engine.hpp"
#include "support/tuning.hpp"

namespace pagoda::native {
namespace {

constexpr unsigned widest_group = 10;

constexpr unsigned block_bits_from_the_start = 30;
constexpr size_t bytes_for_a_layer = 192;
constexpr Work work_for_a_layer = 0.3;
constexpr size_t bytes_kept_for_a_watch = size_t{1} << 30;
constexpr size_t bytes_kept_for_a_fault = size_t{8} << 20;

}  // namespace

StateKeys::StateKeys(const Program& program, const Packing& packing)
    : cells_(program.cells), packing_(packing) {
  if (!cells_.turn()) fixed_ = StateDigest::turn_term(0);
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    const Field& field = packing[cell];
    if (cells_[cell].role != Cell::Role::value) {
      if (cells_[cell].role == Cell::Role::size && cells_[cell].exists) sizes_.push_back(cell);
      continue;
    }
    if (field.width == 0) {
      fixed_ += term(cell, field.low);
      continue;
    }
    if (field.width > widest_group) {
      wide_.push_back(cell);
      continue;
    }
    const Field last = groups_.empty() ? Field{} : groups_.back().field;
    if (groups_.empty() || last.word != field.word || last.shift + last.width != field.shift ||
        last.width + field.width > widest_group) {
      groups_.push_back({{field.word, field.shift, 0, 0}, {0}});
    }
    Group& group = groups_.back();
    std::vector<uint64_t> terms;
    terms.reserve(group.terms.size() << field.width);
    for (uint64_t bits = 0; bits <= field.ones(); ++bits) {
      const uint64_t own = term(cell, field.low + static_cast<int64_t>(bits));
      for (const uint64_t others : group.terms) terms.push_back(others + own);
    }
    group.terms = std::move(terms);
    group.field.width += field.width;
  }
}

uint64_t StateKeys::term(size_t index, int64_t value) const {
  const Cell& cell = cells_[index];
  if (cell.position) return StateDigest::cell_term(*cell.position, value);
  if (index == cells_.turn()) return StateDigest::turn_term(static_cast<size_t>(value));
  return value == cell.initial ? 0 : StateDigest::change_term({cell.array, cell.subscripts}, value);
}

uint64_t StateKeys::key_of(const uint64_t* state) const {
  uint64_t key = fixed_;
  for (const Group& group : groups_) key += group.terms[static_cast<size_t>(group.field.get(state))];
  for (const size_t cell : wide_) key += term(cell, packing_[cell].get(state));
  for (const size_t cell : sizes_)
    key += StateDigest::cell_term(*cells_[cell].position, packing_.collection(cell, state));
  return key;
}

Search::Search(const Request& request, std::shared_ptr<const Starts> starts, const Plan& plan,
               const Options& options, const Deadline& deadline)
    : request(request), starts(std::move(starts)), context(request, *this->starts, plan, options, deadline) {
  survey.all_starts = this->starts->all;
  survey.sightings.resize(request.watches.size());
  survey.moves_played.resize(request.game.instance->spec->moves.size());
  if (request.digest) keys_.emplace(context.program, context.packing);
}

std::unique_ptr<Search> Search::run(const Request& request, Plan plan, const Options& options,
                                    const Deadline& deadline) {
  const Enforced enforced(deadline);
  const auto starts = std::make_shared<const Starts>(find_starts(request.game, options.memory_bytes));
  for (;;) {
    auto search = std::make_unique<Search>(request, starts, plan, options, deadline);
    try {
      search->explore();
      return search;
    } catch (const Restart& restart) {
      plan = restart.plan;
    } catch (const RankingFailed&) {
      plan.ranking = false;
    }
  }
}

void Search::choose_engine() {
  const Options& options = context.options;
  const Plan& plan = context.plan;
  const auto reduce = [&] {
    if (std::optional<SymmetryGroup> group = find_symmetries(context.program, context.packing))
      context.symmetries.emplace(std::move(*group), context.packing);
  };
  if (options.symmetry == Symmetry::classes) reduce();
  if (context.symmetries) survey.reduction = context.symmetries->describe();
  std::optional<BlockRules> rules;
  // Blocks are labelled as if the players alternated, and only with who wins.
  const model::Spec& spec = context.program.interpreter.spec();
  const bool needs_lists =
      context.program.cells.turn_marks_passes() || (plan.solving && (spec.has_extra_turns || spec.payoff));
  if (!needs_lists && !context.symmetries && options.tuning.blocks && options.tuning.bitmap &&
      plan.blocks != Plan::Blocks::no) {
    rules = block_rules(context.program, context.packing, options.memory_bytes / (plan.solving ? 8 : 3));
  }
  if (rules && (rules->space.bits() <= block_bits_from_the_start || plan.blocks == Plan::Blocks::yes)) {
    engine = std::make_unique<BlockEngine>(context, std::move(*rules));
    return;
  }
  // A digest is of all the states, and a symmetry need not keep a payoff. Rules with loops are quicker to
  // solve by Kernel::judge, which knows no symmetry.
  const bool is_solved_whole = plan.solving && (spec.payoff || context.program.has_loops());
  if (options.symmetry == Symmetry::automatic && options.tuning.symmetry && plan.symmetry &&
      !request.digest && !is_solved_whole)
    reduce();
  const bool may_switch = rules && survey.reduction.empty();
  engine =
      std::make_unique<ListEngine>(context, may_switch ? std::optional(rules->space.bits()) : std::nullopt);
}

void Search::explore() {
  try {
    context.budget.charge(starts->bytes + context.program.circuit.bytes());
    choose_engine();
    watcher_.emplace(context, *engine, layers, request.watches);
    cross_check_.emplace(context, *engine);
    survey.end = walk();
  } catch (const OutOfTime&) {
    if (!engine) throw;
    survey.end = Survey::End::deadline;
  } catch (const std::bad_alloc&) {
    survey.end = Survey::End::memory;
  }
  if (request.digest) survey.digest = digest_.text();
  if (!engine) return;
  survey.moves_played = engine->moves_played();
  survey.method = engine->method() + (context.symmetries ? ", " + context.symmetries->describe() : "");
}

Survey::End Search::walk() {
  Layer first = engine->start();
  spend_on(first.count);
  StateDigest digest;
  const uint64_t count = count_states(first, digest);
  admit(std::move(first), count, digest, blank_sightings());
  std::optional<Survey::End> end;
  while (!end) end = step();
  if (context.plan.solving && end == Survey::End::exhausted) solve();
  return *end;
}

// Paid before the threads share out the work, so the moves are guessed from the last layer's.
void Search::spend_on(uint64_t states) const {
  const auto images = static_cast<Work>(context.symmetries ? context.symmetries->image_count() : 1);
  spend(static_cast<Work>(states) *
        (tuning::kCompiledState * (1 + moves_a_state_ * (2 + images) / 4) + context.program.price()));
}

void Search::solve() {
  spend_on(survey.states);
  labelling = engine->solve(layers);
  cross_check_->check_worths(*labelling);
  std::vector<Sighting> sightings = survey.sightings;
  for (size_t depth = 0; depth < layers.size() && watcher_->watches_states(); ++depth)
    watcher_->watch_states(depth, labelling.get(), sightings);
  survey.sightings = std::move(sightings);
}

// With no counts, and an empty play wherever the survey has one.
std::vector<Sighting> Search::blank_sightings() const {
  std::vector<Sighting> sightings(survey.sightings.size());
  for (size_t watch = 0; watch < sightings.size(); ++watch) {
    if (survey.sightings[watch].trace) sightings[watch].trace.emplace();
    if (survey.sightings[watch].fault) sightings[watch].fault.emplace();
  }
  return sightings;
}

bool Search::is_sighted() const {
  bool any = false;
  for (size_t watch = 0; watch < request.watches.size() && !context.plan.solving; ++watch) {
    const Watch& own = request.watches[watch];
    if (!own.ends_search && !own.fault_ends_search) continue;
    if (!is_over(own, survey.sightings[watch])) return false;
    any = true;
  }
  return any;
}

// The survey takes a layer only once all is known about it, so that a limit leaves it whole.
std::optional<Survey::End> Search::step() {
  const size_t depth = layers.size() - 1;
  if (layers.back().count == 0) return Survey::End::exhausted;
  if (is_sighted()) return Survey::End::sighted;
  if (request.depth == depth) return Survey::End::depth;
  if (request.gives_up && request.gives_up(survey.by_depth)) return Survey::End::budget;
  spend(work_for_a_layer);
  spend_on(layers.back().count);
  context.pulse(0);
  context.moves_made = 0;
  Layer next = engine->advance(layers.back(),
                               [&](size_t worker, const Batch& batch) { watcher_->note(worker, batch); });
  // The last layer may be expanded only in part, and how far depends on the threads.
  if (next.count > 0)
    moves_a_state_ = static_cast<double>(context.moves_made) / static_cast<double>(layers.back().count);
  const uint64_t marks = watcher_->noted();
  if ((marks & (outgrown_mark | crowded_mark)) != 0) {
    Plan roomier = context.plan;
    roomier.guess = with_more_room(roomier.guess, context.program.cells, marks);
    throw Restart(roomier);
  }
  if ((marks & trouble_mark) != 0) {
    survey.fault = watcher_->fault_trace(depth);
    return Survey::End::fault;
  }
  if (next.count == 0) cross_check_->check_last(layers.back());
  StateDigest digest;
  const uint64_t count = count_states(next, digest);
  if (request.most_states && count > 0 && survey.states + count > *request.most_states)
    return Survey::End::budget;
  std::vector<Sighting> sightings = blank_sightings();
  watcher_->watch_moves(depth, sightings);
  survey.all_moves = survey.all_moves && (marks & open_mark) == 0;
  admit(std::move(next), count, digest, std::move(sightings));
  release_old_layers();
  return std::nullopt;
}

uint64_t Search::count_states(const Layer& layer, StateDigest& digest) {
  if (!keys_ && !context.weighs()) return layer.count;
  struct alignas(64) Part {
    uint64_t count = 0;
    StateDigest digest;
  };
  std::vector<Part> parts(context.workers.count());
  engine->scan(layer, [&](size_t worker, const uint64_t* states, size_t count) {
    for (const uint64_t* state = states; state != states + count * context.words; state += context.words) {
      parts[worker].count += context.weight(state);
      if (keys_) parts[worker].digest.add_key(keys_->key_of(state));
    }
  });
  uint64_t total = 0;
  for (const Part& part : parts) {
    total += part.count;
    digest.merge(part.digest);
  }
  if (capped_sum(total, survey.states) == saturation) throw Unsupported("there are too many states to count");
  return total;
}

void Search::admit(Layer layer, uint64_t count, const StateDigest& digest, std::vector<Sighting> sightings) {
  context.budget.charge(bytes_for_a_layer);
  uint64_t cut_off = 0;
  for (const Run& run : layer.cut_off) {
    for (size_t i = 0; i < run.count; ++i) cut_off += context.weight(run.records + i * context.words);
  }
  kept_ += record_count(layer.states) * engine->record_words() * sizeof(uint64_t);
  layers.push_back(std::move(layer));
  cross_check_->check_layer(layers.back());
  if (!context.plan.solving && watcher_->watches_states())
    watcher_->watch_states(layers.size() - 1, nullptr, sightings);
  for (size_t watch = 0; watch < sightings.size(); ++watch) {
    Sighting& kept = survey.sightings[watch];
    kept.states += sightings[watch].states;
    kept.cut_off += sightings[watch].cut_off;
    if (!kept.trace) kept.trace = std::move(sightings[watch].trace);
    if (!kept.fault) kept.fault = std::move(sightings[watch].fault);
  }
  survey.states += count;
  survey.cut_off += cut_off;
  if (count > 0) survey.by_depth.push_back(count);
  digest_.merge(digest);
  context.progress.states = survey.states;
  context.progress.depth = layers.size() - 1;
}

// Old layers serve only to rebuild a play. If one is wanted after they have gone, the search runs again.
void Search::release_old_layers() {
  if (context.plan.solving || context.plan.keep_levels) return;
  bool may_sight = false;
  for (size_t watch = 0; watch < request.watches.size(); ++watch)
    may_sight = may_sight || (request.watches[watch].traces_match && !survey.sightings[watch].trace);
  if (watcher_->can_trace && !context.options.tuning.force_growing_store &&
      kept_ <=
          std::min(context.budget.limit() / 4, may_sight ? bytes_kept_for_a_watch : bytes_kept_for_a_fault))
    return;
  watcher_->can_trace = false;
  for (; released_ + 1 < layers.size(); ++released_) layers[released_] = {};
}

}  // namespace pagoda::native
