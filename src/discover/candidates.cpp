#include "discover/candidates.hpp"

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

Term conjunction_of(const Group& group) {
  return conjunction(mapped(group, [](const Candidate* one) { return one->condition; }));
}

Group Candidates::add(Guesses guesses) {
  Group added;
  for (Guess& guess : guesses) {
    const Term condition = condition_of(guess);
    if (conditions_.insert(condition).second)
      added.push_back(&all_.emplace_back(Candidate{std::move(guess), condition}));
  }
  return added;
}

void Candidates::grow(Family family) {
  if (bases_.contains(family)) return;
  for (const Basis& basis : bases_[family] = bases_of(quantities_, family, subterms_))
    add(invariants_.linear(basis));
  if (family == Family::plain)
    add(invariants_.among(merged({opaque_terms(samples_), spread(subterms_.numbers, 20)}), 5));
  for (const Board& board : quantities_.boards()) {
    if (family != Family::periodic || is_endless(samples_.spec()->variables[board.cells().array])) continue;
    // The sum of the places of all that is on the board.
    for (const Term& index : board.cells().indices) add(invariants_.modulo_parameters({board.sum(index)}));
  }
}

void Candidates::grow_conditions(Family family) {
  if (!conditions_grown_.insert(family).second) return;
  if (family == Family::plain) {
    const Terms terms = merged({spread(plain_terms(samples_, 6), 20), spread(subterms_.numbers, 10)});
    add(bounds_and_residues(quantities_, terms));
    add(invariants_.modulo_parameters(merged({number_terms(samples_, 6), total_terms(*samples_.spec())})));
    add(clauses(samples_, subterms_));
    add(cell_conditions(samples_));
    add(monotone_terms(quantities_, terms, 7));
    add(ending_conditions(quantities_, terms));
  }
  if (family == Family::shaped) {
    const auto sums = [](const Term& a, const Term& b) { return Terms{a + b, a - b}; };
    const Terms terms =
        merged({shape_terms(samples_), for_pairs(spread(number_terms(samples_, 4), 5), sums)});
    add(invariants_.modulo_parameters(terms));
    add(monotone_terms(quantities_, merged({terms, opaque_terms(samples_)}), 9));
  }
}

void Candidates::grow_against(Family family, const std::vector<size_t>& goals, const Term& goal) {
  grow(family);
  if (family == Family::periodic) add(geometric_weights(quantities_, goal));
  for (const Basis& basis : bases_[family]) {
    if (goals.empty() || !cover(goals, true, std::not_fn(&Candidate::is_condition)).empty()) return;
    add(separating_weights(samples_, basis, goals));
  }
}

Group Candidates::open(const Filter& filter) {
  spend(10 * kLookup * static_cast<Work>(all_.size()));
  Group group;
  for (Candidate& one : all_) {
    if (one.status == Candidate::Status::open && filter(one)) group.push_back(&one);
  }
  std::ranges::stable_sort(group, {}, &Candidate::cost);
  return group;
}

// 1 if it holds, -1 if it fails, and 0 if it has no value.
int Candidates::truth_at(Candidate& candidate, size_t point) {
  constexpr int8_t unknown = 2;
  spend(kLookup);
  if (point >= candidate.truths.size()) candidate.truths.resize(point + 1, unknown);
  if (candidate.truths[point] == unknown) {
    const std::optional<model::Number> value = samples_.value(candidate.condition, point);
    candidate.truths[point] = static_cast<int8_t>(!value ? 0 : *value == 0 ? -1 : 1);
  }
  return candidate.truths[point];
}

bool Candidates::is_excluded(size_t point) {
  spend(kLookup * static_cast<Work>(all_.size()));
  return std::ranges::any_of(
      all_, [&](Candidate& one) { return one.status == Candidate::Status::proved && fails_at(one, point); });
}

bool Candidates::looks_inductive(Candidate& candidate) {
  if (!candidate.is_condition()) return !candidate.needs_lemmas;
  const std::vector<Edge>& strays = samples_.stray_moves();
  return std::none_of(
      strays.begin(), strays.begin() + std::min<ptrdiff_t>(std::ssize(strays), 300), [&](const Edge& edge) {
        return fails_at(candidate, edge.to) && truth_at(candidate, edge.from) > 0 && !is_excluded(edge.from);
      });
}

Group Candidates::cover(std::vector<size_t> points, bool inductive_only, const Filter& filter) {
  const Group allowed = open(filter);
  Group chosen;
  while (!points.empty()) {
    Candidate* best = nullptr;
    double least_price = 1e9;
    for (Candidate* one : allowed) {
      const auto price = [&](int surcharge, ptrdiff_t excluded) {
        return (one->cost + surcharge + 4.0) / static_cast<double>(excluded);
      };
      if (price(0, std::ssize(points)) >= least_price) break;
      const auto excluded =
          std::ranges::count_if(points, [&](size_t point) { return fails_at(*one, point); });
      if (excluded == 0 || price(0, excluded) >= least_price) continue;
      const int surcharge = looks_inductive(*one) ? 0 : dependence_surcharge;
      if ((surcharge > 0 && inductive_only) || price(surcharge, excluded) >= least_price) continue;
      best = one;
      least_price = price(surcharge, excluded);
    }
    if (best == nullptr || chosen.size() == largest_cover) return {};
    chosen.push_back(best);
    std::erase_if(points, [&](size_t point) { return fails_at(*best, point); });
  }
  return chosen;
}

}  // namespace pagoda::discover
