#include "discover/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace pagoda::discover {
namespace {

bool is_name_byte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

template <class Declarations>
bool any_named(const Declarations& declarations, const std::string& name) {
  return std::any_of(declarations.begin(), declarations.end(),
                     [&](const auto& one) { return one.name == name; });
}

bool names_a_value(const model::Spec& spec, const std::string& name) {
  const auto is_member = [&](const model::Enumeration& enumeration) {
    return std::count(enumeration.members.begin(), enumeration.members.end(), name) > 0;
  };
  return any_named(spec.parameters, name) || any_named(spec.constants, name) ||
         any_named(spec.variables, name) || any_named(spec.definitions, name) ||
         any_named(spec.enumerations, name) ||
         std::any_of(spec.enumerations.begin(), spec.enumerations.end(), is_member);
}

}  // namespace

std::string bracketed(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    if (c == '(' || c == '[') ++depth;
    if (depth == 0 && !is_name_byte(c) && c != '$') return "(" + text + ")";
    if (c == ')' || c == ']') --depth;
  }
  return text;
}

std::string unbracketed(const std::string& text) {
  int depth = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return text;
  }
  return depth == 0 ? text : text.substr(1, text.size() - 2);
}

std::string joined(const Texts& texts, std::string_view separator) {
  std::string result;
  for (const std::string& text : texts) {
    if (&text != &texts.front()) result += separator;
    result += text;
  }
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

bool mentions(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_byte(text[at - 1])) && (end == text.size() || !is_name_byte(text[end])))
      return true;
  }
  return false;
}

std::string combination(const std::vector<mpz_class>& coefficients, const Texts& terms) {
  std::vector<size_t> order;
  for (size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] != 0) order.push_back(i);
  }
  if (order.empty()) return "0";
  // The constant goes last, and a positive term first if there is one.
  std::stable_partition(order.begin(), order.end(), [&](size_t i) { return !terms[i].empty(); });
  const auto positive =
      std::find_if(order.begin(), order.end(), [&](size_t i) { return coefficients[i] > 0; });
  if (positive != order.end()) std::rotate(order.begin(), positive, positive + 1);

  std::string text;
  for (const size_t i : order) {
    const bool negative = coefficients[i] < 0;
    const std::string size = mpz_class(abs(coefficients[i])).get_str();
    const bool divides = terms[i].find_first_of("%/") != std::string::npos;
    const std::string factor = divides ? bracketed(terms[i]) : terms[i];
    if (!text.empty()) text += negative ? " - " : " + ";
    if (text.empty() && negative) text += "-";
    if (terms[i].empty()) {
      text += size;
    } else {
      text += size == "1" ? (text == "-" ? factor : terms[i]) : fmt::format("{} * {}", size, factor);
    }
  }
  return text;
}

std::string comparison(const std::vector<mpz_class>& coefficients, const Texts& terms,
                       std::string_view sign) {
  std::vector<mpz_class> left(coefficients.size());
  std::vector<mpz_class> right(coefficients.size());
  for (size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] > 0 && !terms[i].empty()) {
      left[i] = coefficients[i];
    } else {
      right[i] = -coefficients[i];
    }
  }
  return fmt::format("{} {} {}", combination(left, terms), sign, combination(right, terms));
}

std::string membership(const std::string& term, const std::vector<int64_t>& values) {
  if (values.empty()) return "false";
  if (values.size() == 1) return fmt::format("{} == {}", term, values.front());
  Texts members;
  members.reserve(values.size());
  for (const int64_t value : values) members.push_back(std::to_string(value));
  return fmt::format("{} in {{{}}}", term, joined(members, ", "));
}

Texts binder_names(const model::Spec& spec, size_t count, const Texts& preferred) {
  Texts names;
  const auto offer = [&](const std::string& name) {
    const bool taken = std::count(names.begin(), names.end(), name) > 0 || names_a_value(spec, name);
    if (names.size() < count && !taken) names.push_back(name);
  };
  for (const std::string& name : preferred) offer(name);
  for (size_t i = 1; names.size() < count; ++i) offer(fmt::format("{}{}", preferred.front(), i));
  return names;
}

std::string fresh_name(const model::Spec& spec, const std::string& stem) {
  for (size_t number = 1;; ++number) {
    std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    if (!names_a_value(spec, name) && !any_named(spec.types, name) && !any_named(spec.claims, name) &&
        !any_named(spec.strategies, name)) {
      return name;
    }
  }
}

CellText cell_text(const model::Spec& spec, size_t variable, const Texts& preferred) {
  const model::Variable& array = spec.variables[variable];
  const model::Type& type = array.domain->type;
  const auto names = [&](size_t count, const Texts& usual) {
    return binder_names(spec, count, preferred.empty() ? usual : preferred);
  };
  CellText result;
  if (array.indices.empty() && type.kind == model::Type::Kind::bag) {
    result.cell = names(1, {"x", "v"}).front();
    result.binders = result.cell + " in " + array.name;
    result.type = *type.element;
    return result;
  }
  if (array.indices.empty()) {
    result.domains = {fmt::format("0..size({}) - 1", array.name)};
    result.type = *type.element;
  } else {
    for (const model::Binder& index : array.indices) result.domains.push_back(text_of(spec, *index.domain));
    result.type = type;
  }
  const size_t count = result.domains.size();
  result.indices = names(count, count == 1 ? Texts{"i", "j", "k"} : Texts{"x", "y", "z", "i", "j", "k"});
  Texts binders;
  binders.reserve(count);
  for (size_t i = 0; i < count; ++i) binders.push_back(result.indices[i] + " in " + result.domains[i]);
  result.binders = joined(binders, ", ");
  result.cell = fmt::format("{}[{}]", array.name, joined(result.indices, ", "));
  return result;
}

}  // namespace pagoda::discover
