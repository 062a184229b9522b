#include "discover/guess/weights.hpp"

namespace pagoda::discover {

model::Number dot(const Row& row, const Integers& coefficients) {
  model::Number total;
  for (size_t i = 0; i < row.size(); ++i) {
    if (coefficients[i] != 0) total = total + row[i] * model::Number(coefficients[i]);
  }
  return total;
}

Weighting Weighting::polynomial(size_t dimensions, int degree) {
  Weighting weighting;
  weighting.monomials_ = {{}};
  for (size_t i = 0; i < weighting.monomials_.size() && std::ssize(weighting.monomials_[i]) < degree; ++i) {
    const std::vector<size_t> lower = weighting.monomials_[i];
    for (size_t axis = lower.empty() ? 0 : lower.back(); axis < dimensions; ++axis)
      weighting.monomials_.emplace_back(lower).push_back(axis);
  }
  return weighting;
}

Weighting Weighting::stripes(const Place& form, int64_t period) {
  Weighting weighting;
  weighting.axes_ = {{form, 0, period}};
  return weighting;
}

Weighting Weighting::table(size_t dimensions, const Place& low, const Place& sizes, bool repeats) {
  Weighting weighting;
  weighting.repeats_ = repeats;
  for (size_t axis = 0; axis < dimensions; ++axis)
    weighting.axes_.emplace_back(Axis{{}, low[axis], sizes[axis]}).form[axis] = 1;
  return weighting;
}

size_t Weighting::width() const {
  size_t width = std::max<size_t>(monomials_.size(), 1);
  for (const Axis& axis : axes_) width *= static_cast<size_t>(axis.size);
  return width;
}

bool Weighting::is_even(const Integers& coefficients) const {
  const mpz_class rest = axes_.empty() ? 0 : coefficients.front();
  return std::all_of(coefficients.begin() + 1, coefficients.end(),
                     [&](const mpz_class& one) { return one == rest; });
}

void Weighting::accumulate(const Place& place, const model::Number& amount, Row& row, size_t offset) const {
  for (const std::vector<size_t>& factors : monomials_) {
    model::Number term = amount;
    for (const size_t axis : factors) term = term * place[axis];
    row[offset] = row[offset] + term;
    ++offset;
  }
  if (axes_.empty()) return;
  int64_t position = 0;
  for (const auto& [form, low, size] : axes_) {
    const int64_t level = form[0] * place[0] + form[1] * place[1] + form[2] * place[2];
    position = position * size + remainder_of(level - low, size);
  }
  model::Number& entry = row[offset + static_cast<size_t>(position)];
  entry = entry + amount;
}

model::Number Weighting::weight(const Place& place, const Integers& coefficients) const {
  Row row(width());
  accumulate(place, 1, row, 0);
  return dot(row, coefficients);
}

Term Weighting::term(const Integers& coefficients, const Terms& indices) const {
  Terms parts;
  for (const std::vector<size_t>& factors : monomials_) {
    Term& product = parts.emplace_back(1);
    for (const size_t axis : factors) product = product * indices[axis];
  }
  if (axes_.empty()) return combination(coefficients, parts);
  std::vector<size_t> sizes;
  for (const auto& [form, low, size] : axes_) {
    const Term level = combination(Integers(form.begin(), form.begin() + indices.size()), indices) - low;
    parts.push_back(repeats_ ? level % size : level);
    sizes.push_back(static_cast<size_t>(size));
  }
  if (!repeats_ || axes_.size() > 1) return table_entry(coefficients, sizes, parts);

  std::map<mpz_class, std::vector<int64_t>> classes;
  for (size_t i = 0; i < coefficients.size(); ++i)
    classes[coefficients[i]].push_back(static_cast<int64_t>(i));
  // The commonest weight comes first, to go under the last `else`.
  std::vector<std::pair<mpz_class, std::vector<int64_t>>> cases(classes.begin(), classes.end());
  std::ranges::sort(cases, std::greater<>(), [](const auto& one) {
    return std::tuple(one.second.size(), one.first == 0, one.second[0]);
  });
  Term result;
  for (const auto& [weight, stripes] : cases) {
    const Term own = numeral(model::Number(weight));
    result = result ? choice(membership(parts[0], stripes), own, result) : own;
  }
  return result;
}

}  // namespace pagoda::discover
