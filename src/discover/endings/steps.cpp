#include "discover/endings/steps.hpp"

namespace pagoda::discover::endings {
namespace {

constexpr size_t kSmallState = 56;     // values
constexpr size_t kValuesInAll = 4000;  // of the states in play, and again of the strays
constexpr size_t kFewestSteps = 40;
constexpr size_t kMostSteps = 500;
constexpr Work kStraying = 200e3;

// Random bags and sequences are short, and a floor might hold by that alone.
void lengthen(model::Value& collection, bool is_bag, Random& random) {
  model::Values items = collection.items();
  if (items.empty()) return;
  const model::Value item = items[random.below(items.size())];
  items.insert(items.begin() + static_cast<ptrdiff_t>(random.below(items.size() + 1)),
               random.below(kSmallState / 2), item);
  collection = is_bag ? model::Value::bag(std::move(items)) : model::Value::sequence(std::move(items));
}

}  // namespace

Steps::Steps(Samples& samples, bool with_strays) : samples_(samples) {
  const auto size_at = [&](size_t point) { return values_in(samples.point(point).state); };
  std::vector<size_t> sizes = mapped(samples.moves(), [&](const Edge& move) { return size_at(move.from); });
  if (sizes.empty()) sizes = mapped(samples.reached(), size_at);
  if (sizes.empty()) return;
  std::ranges::sort(sizes);
  const size_t largest = std::max(kSmallState, sizes[sizes.size() / 5]);
  const size_t wanted =
      std::clamp(kValuesInAll / std::min(largest, sizes[sizes.size() / 2]), kFewestSteps, kMostSteps);
  const auto small_ones = [&](std::vector<size_t> points, size_t count) {
    std::erase_if(points, [&](size_t point) { return size_at(point) > largest; });
    return spread(points, count);
  };

  std::ranges::copy_if(samples.moves(), std::back_inserter(in_play_),
                       [&](const Edge& move) { return size_at(move.from) <= largest; });
  all_ = in_play_ = spread(in_play_, wanted);
  all_ends_ = ends_in_play_ = small_ones(samples.ends(), wanted / 4);
  for (const SampledInstance& instance : samples.instances()) append(starts_, spread(instance.starts, 60));
  starts_ = small_ones(starts_, wanted / 4);
  if (!with_strays) return;

  std::vector<size_t> sources = small_ones(samples.reached(), wanted);
  append(sources, mapped(in_play_, &Edge::from));
  std::vector<int64_t> scales = {1, 2, 4, 10, 30, 2000};
  if (std::ranges::none_of(samples.spec()->variables, has_cells)) scales.push_back(1000000);
  const Work end = spent() + kStraying;
  for (size_t draw = 0; draw < 3 * wanted && all_.size() < in_play_.size() + wanted && spent() < end;
       ++draw) {
    const auto stray = [&] { stray_from(sources[samples.random().below(sources.size())], scales); };
    // A move may take as long as its numbers are large.
    const Work before = spent();
    survives_within(kStraying / 8, samples.limits().deadline, stray);
    if (spent() - before > kStraying / 40 && scales.size() > 4) scales.pop_back();
  }
}

void Steps::rule_out(const std::function<bool(size_t)>& is_impossible) {
  std::erase_if(all_, [&](const Edge& move) { return is_impossible(move.from); });
  std::erase_if(all_ends_, is_impossible);
}

void Steps::add(const Edge& move, bool in_play) {
  all_.push_back(move);
  if (in_play) in_play_.push_back(move);
}

std::optional<size_t> Steps::move_from(size_t point, int64_t scale, bool in_play) {
  const Point& here = samples_.point(point);
  model::Interpreter& rules = samples_.rules(point);
  if (auto move = samples_.random().move(rules, here.state, scale)) {
    add({point, samples_.add_stray(here.instance, std::move(move->second), here.start),
         std::move(move->first)},
        in_play);
    return all_.back().to;
  }
  if (magnitude(here.state) <= 3000 && !has_endless_array(*samples_.spec()) && rules.is_stuck(here.state)) {
    all_ends_.push_back(point);
    if (in_play) ends_in_play_.push_back(point);
  }
  return std::nullopt;
}

// A proof knows that a variable is as it started if no move stores to it. Each of the others gets a scale of
// its own, since a floor that is only the least value sampled shows where one number dwarfs the rest.
void Steps::stray_from(size_t point, const std::vector<int64_t>& scales) {
  Random& random = samples_.random();
  const auto any_scale = [&] { return scales[random.below(scales.size())]; };
  model::Interpreter& rules = samples_.rules(point);
  const model::State& origin = samples_.point(point).state;
  model::State state = origin;
  const int64_t common = random.one_in(2) ? any_scale() : 0;
  for (size_t left = 1 + random.below(3 * std::min<size_t>(state.cells.size(), 100) + 3); left > 0; --left)
    random.mutate(rules, state, common > 0 ? common : any_scale());
  for (size_t index = 0; index < rules.spec().variables.size(); ++index) {
    const model::VariableLayout& layout = rules.instance().layout[index];
    for (size_t cell = layout.offset; !is_stored(rules.spec(), index) && cell < layout.offset + layout.count;
         ++cell)
      state.cells[cell] = origin.cells[cell];
    const model::Type& type = samples_.spec()->variables[index].domain->type;
    if (is_stored(rules.spec(), index) && type.is_collection() && layout.indices.empty() && random.one_in(8))
      lengthen(state.cells[layout.offset], type.kind == model::Type::Kind::bag, random);
  }
  if (samples_.spec()->players) state.turn = random.below(2);
  std::optional<size_t> here =
      samples_.add_stray(samples_.point(point).instance, std::move(state), samples_.point(point).start);
  for (int made = 0; made < 2 && here; ++made) here = move_from(*here, any_scale(), false);
}

void Steps::learn(const std::vector<size_t>& points, bool in_play) {
  const std::vector<Edge>& known = samples_.stray_moves();
  if (points.size() > 1 && !known.empty() && known.back().to == points.back()) add(known.back(), in_play);
  for (int tries = 0; tries < 3 && points.size() == 1; ++tries)
    samples_.attempt([&] { move_from(points.front(), 4, in_play); });
}

}  // namespace pagoda::discover::endings
