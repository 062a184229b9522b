// Invariants that are a list: the game, seen modulo something, has few states.
#include <set>

#include "discover/guess/templates.hpp"

namespace pagoda::discover {
namespace {

constexpr size_t most_classes = 64;
constexpr size_t most_coordinates = 6;
constexpr size_t few_values = 12;

using Classes = std::set<Row>;

class ClassSearch {
 public:
  ClassSearch(Quantities& quantities, const std::vector<size_t>& points)
      : quantities_(quantities), samples_(quantities.samples()), points_(points) {}

  // Null unless the classes hold no point, and no sampled move leaves them.
  Term condition_of(Terms coordinates) {
    if (!will_do(coordinates, 8 * most_classes)) return {};
    // Two residues may matter only by their sum.
    for (size_t i = 0; i + 1 < coordinates.size(); ++i) {
      const Term& a = coordinates[i];
      const Term& b = coordinates[i + 1];
      if (!a.is(Op::modulo) || !b.is(Op::modulo)) continue;
      Terms fewer = coordinates;
      fewer[i + 1] = (a.operand(0) + b.operand(0)) % a.operand(1);
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      if (will_do(fewer, 8 * most_classes)) coordinates = std::move(fewer);
    }
    for (size_t i = coordinates.size(); i-- > 0;) {
      Terms fewer = coordinates;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      if (will_do(fewer, 8 * most_classes)) coordinates = std::move(fewer);
    }
    if (!will_do(coordinates, most_classes)) return {};
    return disjunction(mapped(classes_of(coordinates), [&](const Row& values) {
      Terms parts;
      for (size_t i = 0; i < values.size(); ++i)
        parts.push_back(equal(coordinates[i], literal(coordinates[i]->type, values[i])));
      return conjunction(parts);
    }));
  }

  Classes classes_of(const Terms& coordinates) {
    Classes classes;
    for (const size_t point : samples_.reached()) classes.insert(class_of(coordinates, point));
    return classes;
  }

 private:
  Row class_of(const Terms& coordinates, size_t point) {
    return mapped(coordinates,
                  [&](const Term& term) { return quantities_.column(term).at(point).value_or(0); });
  }

  bool will_do(const Terms& coordinates, size_t most) {
    spend(static_cast<Work>(samples_.reached().size()));
    const Classes classes = classes_of(coordinates);
    const auto is_inside = [&](size_t point) { return classes.contains(class_of(coordinates, point)); };
    const auto leaves = [&](const Edge& move) { return is_inside(move.from) && !is_inside(move.to); };
    return classes.size() <= most && 3 * classes.size() <= samples_.reached().size() &&
           std::ranges::none_of(points_, is_inside) && std::ranges::none_of(samples_.stray_moves(), leaves);
  }

  Quantities& quantities_;
  const Samples& samples_;
  const std::vector<size_t>& points_;
};

}  // namespace

Guesses reached_classes(Quantities& quantities, const std::vector<size_t>& points) {
  const Samples& samples = quantities.samples();
  Terms scalars = number_terms(samples, most_coordinates);
  for (size_t index = 0; index < samples.spec()->variables.size(); ++index) {
    const Term scalar = variable(*samples.spec(), index);
    if (scalar && !tests_of(*samples.spec(), scalar).empty()) scalars.push_back(scalar);
  }
  if (points.empty() || scalars.empty() || scalars.size() > most_coordinates) return {};
  ClassSearch search(quantities, points);
  for (const int64_t modulus : {2, 3, 4, 5, 6, 8, 7, 9, 10}) {
    const Terms coordinates = mapped(scalars, [&](const Term& scalar) {
      return search.classes_of({scalar}).size() <= few_values ? scalar : scalar % modulus;
    });
    if (is_in(Term(), coordinates)) break;
    if (const Term condition = search.condition_of(coordinates))
      return {{Guess::Kind::classes, condition, 10}};
  }
  return {};
}

}  // namespace pagoda::discover
