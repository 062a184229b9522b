#include <fmt/format.h>

#include <algorithm>

#include "algebra/number.hpp"

namespace pagoda::algebra {
namespace {

std::optional<mpz_class> parse_digits(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  return mpz_class(std::string(text), 10);
}

std::optional<Number> parse_rational(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const size_t mark = text.find_first_of("./");
  const auto whole = parse_digits(text.substr(0, mark));
  if (!whole) return std::nullopt;
  Number value(*whole);
  if (mark != std::string_view::npos) {
    const auto rest = parse_digits(text.substr(mark + 1));
    if (!rest || (text[mark] == '/' && *rest == 0)) return std::nullopt;
    const auto places = static_cast<int64_t>(text.size() - mark - 1);
    value = text[mark] == '/' ? value / Number(*rest) : value + Number(*rest) / power(10, places);
  }
  return negative ? -value : value;
}

// "2; -1, 1, 1"
std::optional<Number> parse_root(std::string_view text) {
  std::vector<Number> fields;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find_first_of(";,", begin), text.size());
    const auto field = parse_rational(text.substr(begin, end - begin));
    if (!field) return std::nullopt;
    fields.push_back(*field);
    begin = end + 2;
  }
  if (fields.size() < 3 || fields.back() == 0) return std::nullopt;
  const std::vector<Number> roots = Number::real_roots({fields.begin() + 1, fields.end()});
  const Number& place = fields.front();
  if (!place.is_small() || place < 1 || place > static_cast<int64_t>(roots.size())) return std::nullopt;
  return roots[static_cast<size_t>(place.small() - 1)];
}

// A root of ax² + bx + c is (-b ± √(b² - 4ac)) / 2a. Empty if that would be too long to read.
std::string as_surd(const Number& number, const Integers& polynomial) {
  constexpr long kLargestRadicand = 1000;
  const mpz_class discriminant = polynomial[1] * polynomial[1] - 4 * polynomial[2] * polynomial[0];
  for (long radicand = 2; radicand <= kLargestRadicand; ++radicand) {
    const mpz_class square = discriminant / radicand;
    if (discriminant % radicand != 0 || mpz_perfect_square_p(square.get_mpz_t()) == 0) continue;
    const mpz_class divisor =
        ::gcd(::gcd(polynomial[1], mpz_class(sqrt(square))), mpz_class(2 * polynomial[2]));
    const mpz_class whole = -polynomial[1] / divisor;
    const mpz_class multiple = sqrt(square) / divisor;
    const mpz_class denominator = 2 * polynomial[2] / divisor;
    const bool plus = number > Number(whole) / Number(denominator);
    std::string text = fmt::format("{}√{}", multiple == 1 ? "" : multiple.get_str(), radicand);
    if (whole == 0) {
      text = (plus ? "" : "-") + text;
    } else {
      text = fmt::format("{} {} {}", whole.get_str(), plus ? '+' : '-', text);
      if (denominator != 1) text = "(" + text + ")";
    }
    return denominator == 1 ? text : text + "/" + denominator.get_str();
  }
  return "";
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
  constexpr std::string_view kRoot = "root(";
  if (!text.starts_with(kRoot) || !text.ends_with(')')) return parse_rational(text);
  return parse_root(text.substr(kRoot.size(), text.size() - kRoot.size() - 1));
}

std::string Number::text() const {
  if (is_small()) return std::to_string(small_);
  if (is_rational()) return rational().get_str();
  std::string listed;
  for (const mpz_class& each : minimal_polynomial()) listed += (listed.empty() ? "" : ", ") + each.get_str();
  return fmt::format("root({}; {})", root_index() + 1, listed);
}

std::string Number::display() const {
  constexpr size_t kLongestSurd = 24;
  if (is_rational()) return text();
  const Integers polynomial = minimal_polynomial();
  const std::string surd = polynomial.size() == 3 ? as_surd(*this, polynomial) : "";
  return surd.empty() || surd.size() > kLongestSurd ? fmt::format("≈{:.8g}", approximate()) : surd;
}

}  // namespace pagoda::algebra
