#include "discover/candidates.hpp"

#include <algorithm>

#include "discover/guess/conditions.hpp"
#include "discover/guess/monovariants.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t largest_cover = 8;
constexpr int dependence_surcharge = 6;
constexpr Work kLookup = 0.01;

Term condition_of(const Guess& guess) {
  if (guess.form == Form::always) return guess.subject;
  const Relation relation = guess.form == Form::invariant       ? Relation::equal
                            : guess.form == Form::nonincreasing ? Relation::at_most
                                                                : Relation::at_least;
  return related(guess.subject, relation, at_start(guess.subject));
}

}  // namespace

Candidates::Candidates(Quantities& quantities, Subterms subterms)
    : quantities_(quantities), subterms_(std::move(subterms)), invariants_(quantities) {}

std::vector<size_t> Candidates::add(Guesses guesses) {
  std::vector<size_t> added;
  for (Guess& guess : guesses) {
    const Term condition = condition_of(guess);
    if (!conditions_.insert(condition).second) continue;
    added.push_back(entries_.size());
    entries_.push_back({std::move(guess), condition});
  }
  return added;
}

// 1 if it holds, -1 if it fails, and 0 if it has no value.
int Candidates::truth_at(size_t index, size_t point) const {
  constexpr int8_t unknown = 2;
  const Entry& entry = entries_[index];
  spend(kLookup);
  if (point >= entry.truths.size()) entry.truths.resize(point + 1, unknown);
  if (entry.truths[point] == unknown) {
    const std::optional<model::Number> value = quantities_.samples().value(entry.condition, point);
    entry.truths[point] = static_cast<int8_t>(!value ? 0 : *value == 0 ? -1 : 1);
  }
  return entry.truths[point];
}

const std::vector<Basis>& Candidates::bases(Family family) {
  if (!bases_.contains(family)) bases_[family] = bases_of(quantities_, family, subterms_);
  return bases_[family];
}

Terms Candidates::plain_terms() const {
  const Samples& samples = quantities_.samples();
  const Terms own =
      merged({scalar_terms(*samples.spec()), total_terms(*samples.spec()), number_terms(samples, 6)});
  return merged({spread(own, 20), spread(subterms_.numbers, 10)});
}

void Candidates::grow(Family family) {
  if (!grown_.insert(family).second) return;
  const Samples& samples = quantities_.samples();
  for (const Basis& basis : bases(family)) add(invariants_.linear(basis));
  if (family == Family::plain)
    add(invariants_.among(merged({opaque_terms(samples), spread(subterms_.numbers, 20)}), 5));
  for (const Board& board : quantities_.boards()) {
    if (family != Family::periodic || is_endless(samples.spec()->variables[board.cells().array])) continue;
    // The sum of the places of all that is on the board.
    for (const Term& index : board.cells().indices) add(invariants_.modulo_parameters({board.sum(index)}));
  }
}

void Candidates::grow_conditions(Family family) {
  if (!conditions_grown_.insert(family).second) return;
  const Samples& samples = quantities_.samples();
  if (family == Family::plain) {
    add(bounds_and_residues(quantities_, plain_terms()));
    add(invariants_.modulo_parameters(merged({number_terms(samples, 6), total_terms(*samples.spec())})));
    add(clauses(samples, subterms_));
    add(cell_conditions(samples));
    add(monotone_terms(quantities_, plain_terms(), 7));
    add(ending_conditions(quantities_, plain_terms()));
  }
  if (family == Family::shaped) {
    const auto sums = [](const Term& a, const Term& b) { return Terms{a + b, a - b}; };
    const Terms terms = merged({shape_terms(samples), for_pairs(spread(number_terms(samples, 4), 5), sums)});
    add(invariants_.modulo_parameters(terms));
    add(monotone_terms(quantities_, merged({terms, opaque_terms(samples)}), 9));
  }
}

void Candidates::grow_against(Family family, const std::vector<size_t>& goals, const Term& goal) {
  if (family == Family::periodic) add(geometric_weights(quantities_, goal));
  for (const Basis& basis : bases(family)) {
    if (goals.empty() || cover(goals, true, conditions())) return;
    add(separating_weights(quantities_.samples(), basis, goals));
  }
}

bool Candidates::looks_inductive(size_t index) {
  const Entry& entry = entries_[index];
  if (entry.guess.form != Form::always) return !entry.guess.needs_lemmas;
  const std::vector<Edge>& strays = quantities_.samples().stray_moves();
  return std::none_of(strays.begin(), strays.begin() + std::min<std::ptrdiff_t>(std::ssize(strays), 300),
                      [&](const Edge& edge) {
                        return fails_at(index, edge.to) && truth_at(index, edge.from) > 0 &&
                               !unexcluded({edge.from}).empty();
                      });
}

std::vector<size_t> Candidates::unexcluded(std::vector<size_t> points) const {
  spend(kLookup * static_cast<Work>(entries_.size()));
  for (size_t index = 0; index < entries_.size(); ++index) {
    if (entries_[index].status == Status::proved)
      std::erase_if(points, [&](size_t point) { return fails_at(index, point); });
  }
  return points;
}

std::vector<size_t> Candidates::conditions() const {
  std::vector<size_t> indices = open();
  std::erase_if(indices, [&](size_t index) { return entries_[index].guess.form != Form::always; });
  return indices;
}

std::vector<size_t> Candidates::open() const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].status == Status::open) indices.push_back(i);
  }
  std::stable_sort(indices.begin(), indices.end(),
                   [&](size_t a, size_t b) { return entries_[a].guess.cost < entries_[b].guess.cost; });
  return indices;
}

std::optional<std::vector<size_t>> Candidates::cover(std::vector<size_t> points, bool inductive_only,
                                                     const std::vector<size_t>& except) {
  std::vector<size_t> candidates = open();
  const std::set<size_t> barred(except.begin(), except.end());
  std::erase_if(candidates, [&](size_t index) { return barred.contains(index); });
  std::vector<size_t> chosen;
  while (!points.empty()) {
    std::optional<size_t> best;
    double least_price = 1e9;
    for (const size_t index : candidates) {
      const Entry& entry = entries_[index];
      const auto price = [&](int surcharge, std::ptrdiff_t excluded) {
        return (entry.guess.cost + surcharge + 4.0) / static_cast<double>(excluded);
      };
      if (price(0, std::ssize(points)) >= least_price) break;
      const auto excluded =
          std::count_if(points.begin(), points.end(), [&](size_t point) { return fails_at(index, point); });
      if (excluded == 0 || price(0, excluded) >= least_price) continue;
      const int surcharge = looks_inductive(index) ? 0 : dependence_surcharge;
      if ((surcharge > 0 && inductive_only) || price(surcharge, excluded) >= least_price) continue;
      best = index;
      least_price = price(surcharge, excluded);
    }
    if (!best || chosen.size() == largest_cover) return std::nullopt;
    chosen.push_back(*best);
    std::erase_if(points, [&](size_t point) { return fails_at(*best, point); });
  }
  return chosen;
}

void Candidates::refute(const std::vector<size_t>& points) {
  for (const size_t index : open()) {
    const auto fails = [&](size_t point) { return fails_at(index, point); };
    if (std::ranges::any_of(points, fails)) entries_[index].status = Status::failed;
  }
}

}  // namespace pagoda::discover
