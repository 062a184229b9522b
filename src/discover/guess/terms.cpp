#include "discover/guess/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/inspect.hpp"

namespace pagoda::discover {
namespace {

using Kind = model::Type::Kind;

void add_once(Texts& texts, std::string text) {
  if (std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(std::move(text));
}

size_t most_cells_of(const Samples& samples, size_t variable) {
  size_t most = 0;
  for (const World& world : samples.worlds()) {
    if (world.played) most = std::max(most, world.rules->instance().layout[variable].count);
  }
  return most;
}

// The cells of a row, a bag or a board, and how to fold over them.
class Folds {
 public:
  Folds(const model::Spec& spec, size_t variable)
      : spec_(spec),
        variable_(spec.variables[variable]),
        first_(cell_text(spec, variable)),
        second_(cell_text(spec, variable,
                          first_.indices.size() > 1 ? Texts{"u", "v", "w"} : Texts{"j", "y", "k"})) {}

  const CellText& cells() const { return first_; }
  std::string over(std::string_view fold, const std::string& body) const {
    return fmt::format("{}({}: {})", fold, first_.binders, replaced(body, "@", first_.cell));
  }

  void add_numeric(Texts& terms) const {
    for (const char* body : {"@ * @", "abs(@)"}) terms.push_back(over("sum", body));
    for (const char* fold : {"max", "min"}) terms.push_back(over(fold, "@"));
    terms.push_back(over("count", "@ > 0"));
    if (first_.type.kind == Kind::integer) terms.push_back(over("count", "@ % 2 == 1"));
  }

  // Weights that fall or rise along a row and are never negative.
  void add_positional(Texts& terms) const {
    const auto [low, high] = ends(0);
    if (low.empty() || high.empty()) return;
    const std::string& i = first_.indices[0];
    const std::string from_low = low == "0" ? i : fmt::format("({} - {})", i, low);
    const std::string to_high = fmt::format("({} - {})", high, i);
    for (const std::string& weight : {from_low, to_high, "2 ^ " + from_low, "2 ^ " + to_high}) {
      if (is_numeric(first_.type)) terms.push_back(over("sum", weight + " * @"));
      for (const std::string& test : tests_of(spec_, first_.type, first_.cell)) {
        terms.push_back(fmt::format("sum({} where {}: {})", first_.binders, test, weight));
      }
    }
  }

  void add_inversions(Texts& terms) const {
    const std::string pairs = fmt::format("{}, {}", first_.binders, second_.binders);
    const std::string before = first_.indices[0] + " < " + second_.indices[0];
    if (is_numeric(first_.type)) {
      for (const char* sign : {">", "<"}) {
        terms.push_back(
            fmt::format("count({}: {} and {} {} {})", pairs, before, first_.cell, sign, second_.cell));
      }
    }
    const Texts firsts = tests_of(spec_, first_.type, first_.cell);
    const Texts seconds = tests_of(spec_, first_.type, second_.cell);
    for (size_t a = 0; a < firsts.size() && firsts.size() <= 3; ++a) {
      for (size_t b = 0; b < seconds.size(); ++b) {
        if (a != b)
          terms.push_back(fmt::format("count({}: {} and {} and {})", pairs, before, firsts[a], seconds[b]));
      }
    }
  }

  void add_neighbours(Texts& terms) const {
    for (size_t axis = 0; axis < first_.indices.size(); ++axis) {
      const auto [low, high] = ends(axis);
      if (low.empty() || high.empty()) return;
      const std::string& i = first_.indices[axis];
      const std::string next = shifted(axis, i + " + 1");
      const std::string inside = fmt::format("{} < {}", i, high);
      if (first_.type.kind == Kind::boolean)
        terms.push_back(over("count", fmt::format("{} and @ and {}", inside, next)));
      terms.push_back(over("count", fmt::format("{} and @ != {}", inside, next)));
    }
  }

  void add_cyclic(Texts& terms) const {
    const auto [low, high] = ends(0);
    if (low != "0" || high.empty()) return;
    const bool numeral = high.find_first_not_of("0123456789") == std::string::npos;
    const std::string size = numeral                  ? std::to_string(std::stoll(high) + 1)
                             : high.ends_with(" - 1") ? bracketed(high.substr(0, high.size() - 4))
                                                      : "(" + high + " + 1)";
    const auto ahead = [&](int step) {
      return shifted(0, fmt::format("({} + {}) % {}", first_.indices[0], step, size));
    };
    terms.push_back(over("count", "@ != " + ahead(1)));
    if (!is_numeric(first_.type)) return;
    for (const int step : {1, 2}) terms.push_back(over("sum", fmt::format("(@ - {}) ^ 2", ahead(step))));
    terms.push_back(over("sum", fmt::format("abs(@ - {})", ahead(1))));
  }

 private:
  std::string shifted(size_t axis, const std::string& index) const {
    Texts indices = first_.indices;
    indices[axis] = index;
    return fmt::format("{}[{}]", variable_.name, joined(indices, ", "));
  }

  // Empty where the axis has no such end.
  std::pair<std::string, std::string> ends(size_t axis) const {
    if (variable_.indices.empty()) return {"0", fmt::format("size({}) - 1", variable_.name)};
    const model::Domain& domain = *variable_.indices[axis].domain;
    if (domain.kind != model::Domain::Kind::range || !domain.high) return {};
    return {bracketed(text_of(spec_, *domain.low)), text_of(spec_, *domain.high)};
  }

  const model::Spec& spec_;
  const model::Variable& variable_;
  CellText first_;
  CellText second_;
};

}  // namespace

bool is_numeric(const model::Type& type) { return type.kind == Kind::integer || type.kind == Kind::real; }

bool has_cells(const model::Variable& variable) {
  return variable.indices.empty() == variable.domain->type.is_collection();
}

bool has_fixed_shape(const model::Spec& spec, const model::Variable& variable) {
  return !variable.indices.empty() &&
         std::all_of(variable.indices.begin(), variable.indices.end(), [&](const model::Binder& index) {
           return model::is_finite(*index.domain) && model::reads_of(spec, *index.domain).parameters.empty();
         });
}

Texts tests_of(const model::Spec& spec, const model::Type& type, const std::string& cell) {
  if (type.kind == Kind::boolean) return {cell, "not " + cell};
  Texts tests;
  if (type.kind != Kind::enumeration) return tests;
  for (const std::string& member : spec.enumerations[type.enumeration].members) {
    tests.push_back(fmt::format("{} == {}", cell, member));
  }
  return tests;
}

Texts scalar_terms(const model::Spec& spec) {
  Texts terms;
  for (const model::Variable& variable : spec.variables) {
    if (!variable.indices.empty()) continue;
    if (is_numeric(variable.domain->type)) terms.push_back(variable.name);
    const Texts tests = tests_of(spec, variable.domain->type, variable.name);
    for (size_t i = 0; i + 1 < tests.size(); ++i) terms.push_back("int(" + tests[i] + ")");
  }
  if (spec.players && !spec.impartial) {
    terms.push_back(fmt::format("int(turn == {})", spec.enumerations[*spec.players].members[1]));
  }
  return terms;
}

Texts number_terms(const Samples& samples, size_t most_cells) {
  const model::Spec& spec = *samples.spec();
  Texts terms;
  for (size_t index = 0; index < spec.variables.size() && !samples.worlds().empty(); ++index) {
    const model::Variable& variable = spec.variables[index];
    if (!is_numeric(variable.domain->type)) continue;
    if (variable.indices.empty()) terms.push_back(variable.name);
    const model::VariableLayout& layout = samples.worlds().front().rules->instance().layout[index];
    if (!has_fixed_shape(spec, variable) || layout.count > most_cells) continue;
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell) {
      terms.push_back(model::describe_cell(spec, index, layout.subscripts_of(cell)));
    }
  }
  return terms;
}

Texts total_terms(const model::Spec& spec) {
  Texts terms;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    const model::Variable& variable = spec.variables[index];
    if (!has_cells(variable)) continue;
    const Folds folds(spec, index);
    if (variable.indices.empty()) {
      const std::string item = binder_names(spec, 1, {"x", "v"}).front();
      terms.push_back("size(" + variable.name + ")");
      if (is_numeric(folds.cells().type))
        terms.push_back(fmt::format("sum({0} in {1}: {0})", item, variable.name));
      for (const std::string& test : tests_of(spec, folds.cells().type, item))
        terms.push_back(fmt::format("count({} in {}: {})", item, variable.name, test));
      continue;
    }
    if (is_numeric(folds.cells().type) && !is_endless(variable)) terms.push_back(folds.over("sum", "@"));
    for (const std::string& test : tests_of(spec, folds.cells().type, "@")) {
      if (!is_endless(variable)) terms.push_back(folds.over("count", test));
      if (variable.indices.size() != 1 || !is_endless(variable)) continue;
      // An endless row may be a word, with its length in a scalar.
      for (const model::Variable& length : spec.variables) {
        if (!length.indices.empty() || length.domain->type.kind != Kind::integer) continue;
        terms.push_back(fmt::format("count({} in 0..{} - 1: {})", folds.cells().indices[0], length.name,
                                    replaced(test, "@", folds.cells().cell)));
      }
    }
  }
  return terms;
}

Texts shape_terms(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  Texts terms;
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    if (!has_cells(spec.variables[index]) || samples.worlds().empty()) continue;
    const size_t cells = most_cells_of(samples, index);
    if (samples.worlds().front().rules->instance().layout[index].sparse || cells > 400) continue;
    const Folds folds(spec, index);
    if (is_numeric(folds.cells().type)) folds.add_numeric(terms);
    folds.add_neighbours(terms);
    if (folds.cells().indices.size() != 1 || cells > 64) continue;
    folds.add_positional(terms);
    folds.add_cyclic(terms);
    if (cells <= 36) folds.add_inversions(terms);
  }
  return terms;
}

Texts opaque_terms(const Samples& samples) {
  const model::Spec& spec = *samples.spec();
  const Texts numbers = number_terms(samples, 4);
  Texts terms;
  for (size_t i = 0; i < numbers.size() && numbers.size() <= 5; ++i) {
    for (size_t j = i + 1; j < numbers.size(); ++j) {
      for (const char* shape : {"gcd(@1, @2)", "(@1 xor @2)", "max(@1, @2)", "min(@1, @2)", "abs(@1 - @2)",
                                "(@1 / @2)", "(1 / @1 + 1 / @2)"}) {
        terms.push_back(replaced(replaced(shape, "@1", numbers[i]), "@2", numbers[j]));
      }
    }
  }
  if (numbers.size() > 2 && numbers.size() <= 8) {
    std::string common = numbers.back();
    for (size_t i = numbers.size() - 1; i-- > 0;) common = fmt::format("gcd({}, {})", numbers[i], common);
    terms.push_back(common);
    terms.push_back("(" + joined(numbers, " xor ") + ")");
    terms.push_back(joined(numbers, " * "));
  }
  for (size_t index = 0; index < spec.variables.size(); ++index) {
    if (!has_cells(spec.variables[index]) || is_endless(spec.variables[index]) ||
        most_cells_of(samples, index) > 200)
      continue;
    const Folds folds(spec, index);
    if (!is_numeric(folds.cells().type)) continue;
    for (const char* body : {"@", "@ + 1", "@ - 1", "2 * @ + 1", "2 * @ - 1", "@ + 2", "1 - @", "1 - 2 * @",
                             "1 / @ - 1", "1 / @ + 1"}) {
      terms.push_back(folds.over("product", body));
    }
    for (const char* body : {"1 / @", "@ ^ 3", "1 / @ ^ 2"}) terms.push_back(folds.over("sum", body));
    if (folds.cells().type.kind == Kind::integer) terms.push_back(folds.over("xorsum", "@"));
  }
  return terms;
}

Texts monomials(const Texts& terms, size_t degree) {
  std::vector<std::pair<std::string, size_t>> products;  // with the last factor
  products.reserve(terms.size());
  for (size_t i = 0; i < terms.size(); ++i) products.emplace_back(terms[i], i);
  for (size_t begin = 0; degree > 1; --degree) {
    const size_t end = products.size();
    for (; begin < end; ++begin) {
      for (size_t i = products[begin].second; i < terms.size(); ++i) {
        products.emplace_back(products[begin].first + " * " + terms[i], i);
      }
    }
  }
  Texts result;
  result.reserve(products.size());
  for (auto& [text, last] : products) result.push_back(std::move(text));
  return result;
}

Texts parameter_terms(const model::Spec& spec) {
  Texts terms;
  for (const model::Parameter& parameter : spec.parameters) {
    if (is_numeric(parameter.domain->type)) terms.push_back(parameter.name);
  }
  return terms;
}

Texts merged(Texts first, const Texts& second) {
  for (const std::string& text : second) add_once(first, text);
  return first;
}

}  // namespace pagoda::discover
