#include "discover/sampling/samples.hpp"

#include <algorithm>
#include <set>

#include "support/tuning.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_points = 900;
constexpr size_t most_cells = 200000;
constexpr int64_t largest_value = int64_t{1} << 40;

int64_t scale_for(size_t round) {
  constexpr int64_t scales[] = {2, 6, 25, 3, 400, 10};
  return scales[round % std::size(scales)];
}

}  // namespace

bool survives(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    return false;
  } catch (const model::Fault&) {
    return false;
  } catch (const InputError&) {
    return false;
  }
}

Samples::Samples(const evidence::Question& question, Deadline deadline, std::optional<Conduct> conduct)
    : spec_(question.spec),
      deadline_(std::move(deadline)),
      dice_(numerals_of(*spec_)),
      conduct_(std::move(conduct)) {
  const auto instances = sample_instances(spec_, question.settings, question.claim.restriction, deadline_);
  std::vector<size_t> modest;
  for (const model::InstancePtr& instance : instances) {
    const std::optional<size_t> world = add_world(instance);
    if (world && (instance->cell_count <= 150 || modest.size() < 2)) modest.push_back(*world);
  }
  const std::vector<size_t> chosen = spread(modest, spec_->parameters.size() > 1 ? 20 : 12);
  for (const size_t world : chosen) {
    const size_t cells = std::max<size_t>(worlds_[world].rules->instance().cell_count, 1);
    play_in(world, std::max<size_t>(std::min(has_endless_array(*spec_) ? most_points / 3 : most_points,
                                             most_cells / cells) /
                                        chosen.size(),
                                    16));
  }
  std::vector<size_t> in_play;
  std::copy_if(reached_.begin(), reached_.end(), std::back_inserter(in_play),
               [&](size_t point) { return worlds_[points_[point].world].played; });
  const size_t strays = std::min<size_t>(300, 12 * in_play.size());
  for (size_t i = 0; i < strays && (i < in_play.size() || points_[in_play.back()].state.cells.size() < 50);
       ++i) {
    survives([&] { stray_from(in_play[dice_.below(in_play.size())]); });
  }
}

std::optional<size_t> Samples::add_world(const model::InstancePtr& instance) {
  worlds_.push_back({std::make_unique<model::Interpreter>(instance, deadline_), {}, false});
  survives([&] { add_starts(worlds_.size() - 1, 1); });
  if (!worlds_.back().starts.empty()) return worlds_.size() - 1;
  worlds_.pop_back();
  return std::nullopt;
}

size_t Samples::add_reached(size_t world, model::State state, std::optional<size_t> start) {
  const size_t index = points_.size();
  points_.push_back({world, std::move(state), start.value_or(index)});
  reached_.push_back(index);
  if (!start) worlds_[world].starts.push_back(index);
  return index;
}

size_t Samples::add_stray(size_t world, model::State state) {
  const std::vector<size_t>& starts = worlds_[world].starts;
  points_.push_back({world, std::move(state), starts[dice_.below(starts.size())]});
  return points_.size() - 1;
}

void Samples::add_starts(size_t world, size_t wanted) {
  model::Interpreter& rules = *worlds_[world].rules;
  const model::ExprPtr from = conduct_ ? conduct_->from : nullptr;
  std::set<model::State> known;
  for (const size_t start : worlds_[world].starts) known.insert(points_[start].state);
  const auto offer = [&](const model::State& state) {
    const model::Moment moment{&state, nullptr, &state};
    if (!rules.holds(from, moment)) return;
    const bool opens = conduct_ && conduct_->player == 0;
    const std::optional<model::State> first = opens ? conduct_->answer(rules, dice_, moment, nullptr) : state;
    if (first && known.insert(*first).second) add_reached(world, *first, std::nullopt);
  };
  const bool one_start =
      std::all_of(spec_->variables.begin(), spec_->variables.end(),
                  [](const model::Variable& variable) { return variable.initial != nullptr; });
  const size_t draws = one_start ? 1 : 20 + 8 * wanted;
  for (size_t draw = 0; draw < draws && known.size() < wanted; ++draw) {
    if (const auto state = dice_.start(rules, scale_for(draw))) offer(*state);
  }
  if (one_start || 2 * known.size() >= wanted) return;
  // `init` lets few states through, so those in the windows are listed.
  std::vector<model::State> listed;
  const size_t most = wanted == 1 ? 1 : 40 * wanted;
  rules.set_deadline(deadline_.limited_to(tuning::kSampledStarts));
  try {
    rules.for_each_start(
        [&](const model::State& state) {
          listed.push_back(state);
          return listed.size() < most;
        },
        {}, from);
  } catch (const OutOfTime&) {
    deadline_.enforce();
  }
  rules.set_deadline(deadline_);
  for (const model::State& state : spread(listed, wanted - known.size())) offer(state);
}

std::optional<std::pair<model::Action, model::State>> Samples::step(size_t world, const model::State& state,
                                                                    size_t start, int64_t scale) {
  model::Interpreter& interpreter = *worlds_[world].rules;
  auto move = dice_.move(interpreter, state, scale);
  if (!move || !conduct_) return move;
  const model::Moment moment{&move->second, nullptr, &points_[start].state};
  std::optional<model::State> answered = conduct_->answer(interpreter, dice_, moment, &move->first);
  if (!answered || interpreter.declared_outcome(*answered)) return std::nullopt;
  return std::pair(move->first, std::move(*answered));
}

void Samples::walk(size_t start, size_t length, int64_t scale) {
  const size_t world = points_[start].world;
  model::Interpreter& interpreter = *worlds_[world].rules;
  // A walk that keeps to one kind of move while it can gets to the edges of what is reachable.
  const int insistence = dice_.one_in(2) && spec_->moves.size() > 1 ? 4 : 0;
  const size_t favourite = insistence > 0 ? dice_.below(spec_->moves.size()) : 0;
  size_t here = start;
  const size_t first_step = points_.size();
  for (size_t left = length; left > 0; --left) {
    const model::State& state = points_[here].state;
    auto move = step(world, state, start, scale);
    if (!move) {
      if (magnitude(state) <= 3000 && !has_endless_array(*spec_) && interpreter.is_stuck(state))
        ends_.push_back(here);
      return;
    }
    for (int again = 0; again < insistence && move->first.move != favourite; ++again) {
      if (auto other = step(world, state, start, scale)) move = std::move(other);
    }
    if (magnitude(move->second) > std::max(largest_value, magnitude(points_[start].state))) return;
    for (size_t earlier = first_step; earlier < points_.size() && !has_cycle_; ++earlier)
      has_cycle_ = points_[earlier].state == move->second;
    const size_t next = add_reached(world, std::move(move->second), start);
    moves_.push_back({here, next, std::move(move->first)});
    here = next;
  }
}

void Samples::play_in(size_t world, size_t budget) {
  worlds_[world].played = true;
  const size_t end = points_.size() + budget;
  survives([&] { add_starts(world, 2 + budget / 10); });
  const std::vector<size_t> starts = worlds_[world].starts;
  for (size_t round = 0; round < budget && points_.size() < end; ++round) {
    deadline_.enforce();
    const size_t length = starts.size() > 1 ? (round % 8 == 7 ? 40 : 8) : (round % 3 == 0 ? 80 : 12);
    survives([&] { walk(starts[round % starts.size()], length, scale_for(round / 2)); });
  }
}

void Samples::stray_from(size_t point) {
  const size_t world = points_[point].world;
  model::Interpreter& interpreter = *worlds_[world].rules;
  model::State state = points_[point].state;
  const int64_t scale = scale_for(dice_.below(6));
  const size_t size = std::min<size_t>(state.cells.size(), 200) + 2;
  for (size_t left = 1 + dice_.below(dice_.one_in(2) ? 3 * size : 3); left > 0; --left) {
    dice_.mutate(interpreter, state, scale);
  }
  if (spec_->players && !conduct_) state.turn = dice_.below(2);
  auto move = dice_.move(interpreter, state, scale);
  if (!move) return;
  const size_t from = add_stray(world, std::move(state));
  const size_t to = add_stray(world, std::move(move->second));
  points_[from].start = points_[to].start = points_[point].start;
  stray_moves_.push_back({from, to, std::move(move->first)});
}

std::vector<size_t> Samples::add_trace(const evidence::Trace& trace, bool is_play) {
  std::optional<size_t> world;
  for (size_t i = 0; i < worlds_.size(); ++i) {
    if (worlds_[i].rules->instance().parameters == trace.parameters) world = i;
  }
  survives([&] {
    const model::InstancePtr instance = world ? nullptr : model::instantiate(spec_, trace.parameters);
    if (instance && instance->cell_count <= most_cells / 20) world = add_world(instance);
  });
  std::vector<size_t> added;
  if (!world) return added;
  for (const evidence::Step& step : trace.steps) {
    const std::optional<size_t> start =
        added.empty() ? std::nullopt : std::optional(points_[added.front()].start);
    added.push_back(is_play ? add_reached(*world, step.state, start) : add_stray(*world, step.state));
    if (!start || !step.action) continue;
    points_.back().start = *start;
    (is_play ? moves_ : stray_moves_).push_back({added[added.size() - 2], added.back(), *step.action});
  }
  return added;
}

void Samples::broaden() {
  if (std::exchange(broadened_, true)) return;
  std::vector<size_t> sources;
  for (const World& world : worlds_) {
    if (world.played) sources.push_back(world.starts.front());
  }
  for (const Edge& edge : spread(stray_moves_, 30)) sources.push_back(edge.from);
  for (const size_t from : sources) {
    const size_t most = stray_moves_.size() + (from == sources.front() ? 1200 : 40);
    if (magnitude(points_[from].state) > 3000 || points_[from].state.cells.size() > 300) continue;
    survives([&] {
      rules(from).for_each_move(points_[from].state, [&](const model::Action& action, model::State&& next) {
        stray_moves_.push_back({from, add_stray(points_[from].world, std::move(next)), action});
        return stray_moves_.size() < most;
      });
    });
  }
}

}  // namespace pagoda::discover
