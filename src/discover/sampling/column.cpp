#include "discover/sampling/column.hpp"

namespace pagoda::discover {

const std::optional<model::Number>& Column::at(size_t point) const {
  const auto known = values_.find(point);
  return (known != values_.end() ? known : values_.emplace(point, samples_.value(term_, point)).first)
      ->second;
}

std::optional<bool> Column::obeys(Form form, const Edge& move) const {
  const std::optional<model::Number>& before = at(move.from);
  const std::optional<model::Number>& after = at(move.to);
  if (!before || !after) return std::nullopt;
  return *after == *before || form == (*after < *before ? Form::nonincreasing : Form::nondecreasing);
}

bool Column::is_obeyed(Form form, const std::vector<Edge>& moves) const {
  return std::ranges::all_of(moves, [&](const Edge& move) { return obeys(form, move).value_or(false); });
}

bool Column::is_broken(Form form, const std::vector<Edge>& moves) const {
  return std::ranges::any_of(moves, [&](const Edge& move) { return !obeys(form, move).value_or(true); });
}

}  // namespace pagoda::discover
