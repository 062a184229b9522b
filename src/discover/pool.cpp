#include "discover/pool.hpp"

#include <algorithm>

#include "discover/guess/conditions.hpp"
#include "discover/guess/monovariants.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t largest_cover = 8;
constexpr int leak_surcharge = 6;

}  // namespace

Pool::Pool(Quantities& quantities, Mentions mentions)
    : quantities_(quantities), mentions_(std::move(mentions)), invariants_(quantities) {}

std::vector<size_t> Pool::add(Guesses guesses) {
  std::erase_if(guesses, [&](const Guess& guess) {
    return !statements_.insert(guess.statement() + guess.subject.helper).second;
  });
  std::vector<Phrase> conditions;
  conditions.reserve(guesses.size());
  for (const Guess& guess : guesses) conditions.push_back(guess.condition());
  std::vector<Probe> probes = Probe::conditions(quantities_.samples(), conditions);
  std::vector<size_t> added;
  added.reserve(guesses.size());
  for (size_t i = 0; i < guesses.size(); ++i) {
    added.push_back(entries_.size());
    entries_.push_back({std::move(guesses[i]), std::move(probes[i])});
  }
  return added;
}

const std::vector<Basis>& Pool::bases(Tier tier) {
  if (!bases_.contains(tier)) bases_[tier] = bases_of(quantities_, tier, mentions_);
  return bases_[tier];
}

Texts Pool::plain_terms() const {
  const Samples& samples = quantities_.samples();
  const Texts own =
      merged(merged(scalar_terms(*samples.spec()), total_terms(*samples.spec())), number_terms(samples, 6));
  return merged(spread(own, 20), spread(mentions_.numbers, 10));
}

// The sum of the places of all that is on each board.
Texts Pool::positional_terms() const {
  Texts terms;
  for (const size_t board : quantities_.boards()) {
    const Channel& channel = quantities_.channel(board);
    if (is_endless(quantities_.samples().spec()->variables[channel.variable])) continue;
    for (const std::string& index : channel.cells.indices)
      terms.push_back(quantities_.sum_text(board, index));
  }
  return terms;
}

void Pool::grow(Tier tier) {
  if (!grown_.insert(tier).second) return;
  const Samples& samples = quantities_.samples();

  Guesses invariants;
  for (const Basis& basis : bases(tier)) {
    for (Guess& guess : invariants_.linear(basis)) invariants.push_back(std::move(guess));
  }
  add(std::move(invariants));
  if (tier == Tier::plain)
    add(invariants_.among(merged(opaque_terms(samples), spread(mentions_.numbers, 20)), 5));
  if (tier == Tier::periodic && !quantities_.boards().empty())
    add(invariants_.modulo_parameters(positional_terms()));
}

void Pool::grow_conditions(Tier tier) {
  if (!conditions_grown_.insert(tier).second) return;
  const Samples& samples = quantities_.samples();
  if (tier == Tier::plain) {
    add(bounds_and_residues(quantities_, plain_terms()));
    add(invariants_.modulo_parameters(merged(number_terms(samples, 6), total_terms(*samples.spec()))));
    add(clauses(samples, mentions_));
    add(cell_conditions(samples));
    add(monotone_terms(quantities_, plain_terms(), 7));
    add(ending_conditions(quantities_, plain_terms()));
  }
  if (tier == Tier::shaped) {
    Texts terms = shape_terms(samples);
    const Texts numbers = spread(number_terms(samples, 4), 5);
    for (size_t i = 0; i < numbers.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        terms = merged(terms, {numbers[j] + " + " + numbers[i], numbers[j] + " - " + numbers[i]});
    }
    for (std::string& term : terms) term = bracketed(term);
    add(invariants_.modulo_parameters(terms));
    add(monotone_terms(quantities_, merged(terms, opaque_terms(samples)), 9));
  }
}

void Pool::grow_against(Tier tier, const std::vector<size_t>& goals, const model::ExprPtr& goal) {
  if (tier == Tier::periodic) add(geometric_weights(quantities_, goal));
  for (const Basis& basis : bases(tier)) {
    if (goals.empty() || cover(goals, true, conditions())) return;
    add(separating_weights(quantities_, basis, goals));
  }
}

bool Pool::is_solid(size_t index) {
  const Entry& entry = entries_[index];
  if (entry.guess.kind != Guess::Kind::always) return !entry.guess.needs_lemmas;
  const std::vector<Edge>& strays = quantities_.samples().stray_moves();
  return std::none_of(strays.begin(), strays.begin() + std::min<std::ptrdiff_t>(std::ssize(strays), 300),
                      [&](const Edge& edge) {
                        return entry.condition.fails_at(edge.to) && entry.condition.holds_at(edge.from) &&
                               !unexcluded({edge.from}).empty();
                      });
}

std::vector<size_t> Pool::unexcluded(std::vector<size_t> points) const {
  for (const Entry& entry : entries_) {
    if (entry.status == Status::proved)
      std::erase_if(points, [&](size_t point) { return entry.condition.fails_at(point); });
  }
  return points;
}

std::vector<size_t> Pool::conditions() const {
  std::vector<size_t> indices = open();
  std::erase_if(indices, [&](size_t index) { return entries_[index].guess.kind != Guess::Kind::always; });
  return indices;
}

std::vector<size_t> Pool::open() const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].status == Status::open) indices.push_back(i);
  }
  std::stable_sort(indices.begin(), indices.end(),
                   [&](size_t a, size_t b) { return entries_[a].guess.cost < entries_[b].guess.cost; });
  return indices;
}

std::optional<std::vector<size_t>> Pool::cover(std::vector<size_t> points, bool solid_only,
                                               const std::vector<size_t>& except) {
  std::vector<size_t> candidates = open();
  const std::set<size_t> barred(except.begin(), except.end());
  std::erase_if(candidates, [&](size_t index) { return barred.contains(index); });
  std::vector<size_t> chosen;
  while (!points.empty()) {
    quantities_.samples().deadline().enforce();
    std::optional<size_t> best;
    double least_price = 1e9;
    for (const size_t index : candidates) {
      const Entry& entry = entries_[index];
      const auto price = [&](int surcharge, std::ptrdiff_t excluded) {
        return (entry.guess.cost + surcharge + 4.0) / static_cast<double>(excluded);
      };
      if (price(0, std::ssize(points)) >= least_price) break;
      const auto excluded = std::count_if(points.begin(), points.end(),
                                          [&](size_t point) { return entry.condition.fails_at(point); });
      if (excluded == 0 || price(0, excluded) >= least_price) continue;
      const int surcharge = is_solid(index) ? 0 : leak_surcharge;
      if ((surcharge > 0 && solid_only) || price(surcharge, excluded) >= least_price) continue;
      best = index;
      least_price = price(surcharge, excluded);
    }
    if (!best || chosen.size() == largest_cover) return std::nullopt;
    chosen.push_back(*best);
    std::erase_if(points, [&](size_t point) { return entries_[*best].condition.fails_at(point); });
  }
  return chosen;
}

void Pool::refute(const std::vector<size_t>& points) {
  for (Entry& entry : entries_) {
    const auto fails = [&](size_t point) { return entry.condition.fails_at(point); };
    if (entry.status == Status::open && std::any_of(points.begin(), points.end(), fails))
      entry.status = Status::failed;
  }
}

}  // namespace pagoda::discover
