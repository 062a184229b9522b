#include "discover/guess/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace pagoda::discover {
namespace {

int64_t residue(int64_t value, int64_t modulus) { return (value % modulus + modulus) % modulus; }

std::string monomial_text(const Site& exponents, const Texts& indices) {
  Texts factors;
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    factors.insert(factors.end(), static_cast<size_t>(exponents[axis]), indices[axis]);
  }
  return joined(factors, " * ");
}

}  // namespace

Weighting Weighting::polynomial(size_t dimensions, int degree) {
  Weighting family;
  family.dimensions_ = dimensions;
  for (int64_t total = 0; total <= degree; ++total) {
    for (int64_t x = total; x >= 0; --x) {
      for (int64_t y = total - x; y >= 0; --y) {
        const Site exponents{x, y, total - x - y};
        const auto* const unused = exponents.begin() + dimensions;
        if (std::all_of(unused, exponents.end(), [](int64_t e) { return e == 0; }))
          family.exponents_.push_back(exponents);
      }
    }
  }
  return family;
}

Weighting Weighting::stripes(const Site& form, int64_t period) {
  Weighting family;
  family.kind_ = Kind::stripes;
  family.form_ = form;
  family.sizes_[0] = period;
  return family;
}

Weighting Weighting::tiles(size_t dimensions, int64_t period) {
  Weighting family;
  family.kind_ = Kind::tiles;
  family.dimensions_ = dimensions;
  std::fill_n(family.sizes_.begin(), dimensions, period);
  return family;
}

Weighting Weighting::cells(size_t dimensions, const Site& low, const Site& sizes) {
  Weighting family;
  family.kind_ = Kind::cells;
  family.dimensions_ = dimensions;
  family.low_ = low;
  family.sizes_ = sizes;
  return family;
}

size_t Weighting::width() const {
  return kind_ == Kind::polynomial ? exponents_.size()
                                   : static_cast<size_t>(sizes_[0] * sizes_[1] * sizes_[2]);
}

size_t Weighting::class_of(const Site& site) const {
  int64_t result = 0;
  for (size_t axis = 0; axis < site.size(); ++axis) {
    result = kind_ == Kind::stripes ? residue(result + form_[axis] * site[axis], sizes_[0])
                                    : result * sizes_[axis] + residue(site[axis] - low_[axis], sizes_[axis]);
  }
  return static_cast<size_t>(result);
}

void Weighting::accumulate(const Site& site, const model::Number& amount, Row& row, size_t offset) const {
  if (kind_ != Kind::polynomial) {
    model::Number& entry = row[offset + class_of(site)];
    entry = entry + amount;
    return;
  }
  for (size_t i = 0; i < exponents_.size(); ++i) {
    model::Number term = amount;
    for (size_t axis = 0; axis < dimensions_; ++axis) {
      for (int64_t left = exponents_[i][axis]; left > 0; --left) term = term * site[axis];
    }
    row[offset + i] = row[offset + i] + term;
  }
}

model::Number Weighting::weight(const Site& site, const Integers& coefficients) const {
  Row row(width());
  accumulate(site, 1, row, 0);
  model::Number total;
  for (size_t i = 0; i < row.size(); ++i) total = total + row[i] * model::Number(coefficients[i]);
  return total;
}

std::string Weighting::table(const Integers& coefficients, size_t axis, size_t begin) const {
  if (axis == dimensions_) return coefficients[begin].get_str();
  const auto size = static_cast<size_t>(sizes_[axis]);
  Texts entries;
  entries.reserve(size);
  for (size_t i = 0; i < size; ++i) entries.push_back(table(coefficients, axis + 1, begin * size + i));
  return "[" + joined(entries, ", ") + "]";
}

Phrase Weighting::striped(const Integers& coefficients, const Texts& indices) const {
  const Integers form(form_.begin(), form_.begin() + indices.size());
  const std::string stripe = fmt::format("{} % {}", bracketed(combination(form, indices)), sizes_[0]);
  std::map<mpz_class, std::vector<int64_t>> classes;
  for (size_t i = 0; i < coefficients.size(); ++i)
    classes[coefficients[i]].push_back(static_cast<int64_t>(i));
  // The commonest weight goes last, under `else`.
  std::vector<std::pair<mpz_class, std::vector<int64_t>>> cases(classes.begin(), classes.end());
  std::sort(cases.begin(), cases.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.second.size(), a.first == 0, a.second[0]) <
           std::tuple(b.second.size(), b.first == 0, b.second[0]);
  });
  std::string text;
  for (size_t i = 0; i + 1 < cases.size(); ++i) {
    text += fmt::format("if {} then {} else ", membership(stripe, cases[i].second), cases[i].first.get_str());
  }
  return {text + cases.back().first.get_str()};
}

Phrase Weighting::phrase(const Integers& coefficients, const Texts& indices) const {
  if (kind_ == Kind::stripes) return striped(coefficients, indices);
  Texts parts;
  if (kind_ == Kind::polynomial) {
    for (const Site& exponents : exponents_) parts.push_back(monomial_text(exponents, indices));
    return {combination(coefficients, parts)};
  }
  for (size_t axis = 0; axis < dimensions_; ++axis) {
    parts.push_back(kind_ == Kind::tiles ? fmt::format("{} % {}", indices[axis], sizes_[axis])
                                         : combination({1, -low_[axis]}, {indices[axis], ""}));
  }
  return {"$[" + joined(parts, ", ") + "]", "const $ = " + table(coefficients, 0, 0)};
}

std::string draw_board(const Site& low, const Site& sizes,
                       const std::function<std::string(const Site&)>& label) {
  Texts labels;
  size_t width = 0;
  for (int64_t y = sizes[1] - 1; y >= 0; --y) {
    for (int64_t x = 0; x < sizes[0]; ++x) {
      labels.push_back(label({low[0] + x, low[1] + y, 0}));
      width = std::max(width, labels.back().size());
    }
  }
  std::string picture;
  const auto columns = static_cast<size_t>(sizes[0]);
  for (size_t i = 0; i < labels.size(); ++i) {
    picture += fmt::format("{} {:>{}}{}", i % columns == 0 ? "#  " : "", labels[i], width,
                           (i + 1) % columns == 0 ? "\n" : "");
  }
  return picture;
}

}  // namespace pagoda::discover
