#include "solution/render/escape.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <map>

#include "report/text.hpp"

namespace pagoda::solution {
namespace {

using Spellings = std::map<char32_t, std::string_view>;

// clang-format off
const Spellings in_text{
    {U'#', R"(\#)"}, {U'$', R"(\textdollar{})"}, {U'%', R"(\%)"}, {U'&', R"(\&)"}, {U'_', R"(\_)"}, {U'{', R"(\ensuremath{\{})"},
    {U'}', R"(\ensuremath{\}})"}, {U'~', R"(\~{})"}, {U'^', R"(\^{})"}, {U'"', "''"}, {U'`', R"(\`{})"}, {U'[', "{[}"}, {U']', "{]}"},
    {U'*', "{*}"}, {U'-', "{-}"}, {U'“', "``"}, {U'”', "''"}, {U'‘', "`"}, {U'’', "'"}, {U'–', "--"}, {U'—', "---"},
    {U'ß', R"(\ss{})"}, {U'ø', R"(\o{})"}, {U'Ø', R"(\O{})"}, {U'ł', R"(\l{})"}, {U'Ł', R"(\L{})"}, {U'æ', R"(\ae{})"},
    {U'Æ', R"(\AE{})"}, {U'œ', R"(\oe{})"}, {U'\u00a0', "~"}};

const Spellings in_math{
    {U'\\', R"(\backslash)"}, {U'<', "<"}, {U'>', ">"}, {U'|', "|"}, {U'−', "-"}, {U'≤', R"(\le)"}, {U'≥', R"(\ge)"},
    {U'≠', R"(\ne)"}, {U'≡', R"(\equiv)"}, {U'≢', R"(\not\equiv)"}, {U'≈', R"(\approx)"}, {U'∈', R"(\in)"},
    {U'∉', R"(\notin)"}, {U'⊕', R"(\oplus)"}, {U'·', R"(\cdot)"}, {U'×', R"(\times)"}, {U'…', R"(\ldots)"},
    {U'′', R"({}^\prime)"}, {U'∑', R"(\sum)"}, {U'∏', R"(\prod)"}, {U'⨁', R"(\bigoplus)"}, {U'ℤ', R"(\mathbb{Z})"},
    {U'ℝ', R"(\mathbb{R})"}, {U'⌊', R"(\lfloor)"}, {U'⌋', R"(\rfloor)"}, {U'⟦', R"([\![)"}, {U'⟧', R"(]\!])"},
    {U'√', R"(\surd)"}, {U'∎', R"(\blacksquare)"}, {U'●', R"(\bullet)"}, {U'○', R"(\circ)"}, {U'→', R"(\to)"},
    {U'↔', R"(\leftrightarrow)"}, {U'∪', R"(\cup)"}, {U'∩', R"(\cap)"}, {U'∅', R"(\emptyset)"}, {U'∞', R"(\infty)"},
    {U'¬', R"(\neg)"}, {U'∧', R"(\wedge)"}, {U'∨', R"(\vee)"}, {U'⊆', R"(\subseteq)"}, {U'²', "{}^2"}, {U'³', "{}^3"},
    {U'α', R"(\alpha)"}, {U'β', R"(\beta)"}, {U'γ', R"(\gamma)"}, {U'δ', R"(\delta)"}, {U'ε', R"(\varepsilon)"},
    {U'ζ', R"(\zeta)"}, {U'η', R"(\eta)"}, {U'θ', R"(\theta)"}, {U'ι', R"(\iota)"}, {U'κ', R"(\kappa)"},
    {U'λ', R"(\lambda)"}, {U'μ', R"(\mu)"}, {U'ν', R"(\nu)"}, {U'ξ', R"(\xi)"}, {U'π', R"(\pi)"}, {U'ρ', R"(\rho)"},
    {U'σ', R"(\sigma)"}, {U'τ', R"(\tau)"}, {U'φ', R"(\varphi)"}, {U'χ', R"(\chi)"}, {U'ψ', R"(\psi)"},
    {U'ω', R"(\omega)"}, {U'Γ', R"(\Gamma)"}, {U'Δ', R"(\Delta)"}, {U'Θ', R"(\Theta)"}, {U'Λ', R"(\Lambda)"},
    {U'Π', R"(\Pi)"}, {U'Σ', R"(\Sigma)"}, {U'Φ', R"(\Phi)"}, {U'Ψ', R"(\Psi)"}, {U'Ω', R"(\Omega)"}};

const Spellings accents{
    {0x300, "`"}, {0x301, "'"}, {0x302, "^"}, {0x303, "~"}, {0x304, "="}, {0x306, "u"}, {0x307, "."}, {0x308, "\""},
    {0x30a, "r"}, {0x30b, "H"}, {0x30c, "v"}, {0x327, "c"}};
// clang-format on

std::u32string characters_of(std::string_view text) {
  const std::string valid = report::printable(text);
  std::u32string characters;
  for (size_t place = 0; place < valid.size();) {
    utf8proc_int32_t code = 0;
    place +=
        static_cast<size_t>(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(valid.data() + place),
                                             static_cast<utf8proc_ssize_t>(valid.size() - place), &code));
    characters += static_cast<char32_t>(code);
  }
  return characters;
}

std::string character_in_text(char32_t character) {
  if (in_text.contains(character)) return std::string(in_text.at(character));
  if (in_math.contains(character)) return fmt::format(R"(\ensuremath{{{}}})", in_math.at(character));
  if (character < 0x7f) return {static_cast<char>(character)};
  std::array<utf8proc_int32_t, 4> parts{};
  int boundary = 0;
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(character), parts.data(),
                                             parts.size(), UTF8PROC_DECOMPOSE, &boundary);
  const auto accent = accents.find(static_cast<char32_t>(parts[1]));
  if (count == 2 && parts[0] < 0x7f && std::isalpha(parts[0]) != 0 && accent != accents.end())
    return fmt::format(R"(\{}{{{}}})", accent->second, static_cast<char>(parts[0]));
  return fmt::format("{{[}}U+{:04X}{{]}}", static_cast<uint32_t>(character));
}

}  // namespace

std::string latex_text(std::string_view text) {
  std::string escaped;
  for (const char32_t character : characters_of(text)) escaped += character_in_text(character);
  return escaped;
}

std::string latex_sign(std::string_view sign) {
  if (sign == "{" || sign == "}" || sign == "#") return "\\" + std::string(sign);
  const std::u32string characters = characters_of(sign);
  if (characters.size() == 1 && in_math.contains(characters[0]))
    return std::string(in_math.at(characters[0])) + " ";
  const bool is_plain = sign.find_first_not_of("0123456789()[]+=:/.") == std::string_view::npos;
  return is_plain ? std::string(sign) : "\\text{" + latex_text(sign) + "}";
}

}  // namespace pagoda::solution
