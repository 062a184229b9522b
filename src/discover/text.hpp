#pragma once

#include <gmpxx.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec.hpp"

// Writes spec text.
namespace pagoda::discover {

using Texts = std::vector<std::string>;

// An expression, which may need a table or an algebraic constant of its own. In both strings `$` stands for
// the name of that helper, which is chosen only when the phrase is used.
struct Phrase {
  std::string text;
  std::string helper = {};   // its declaration
  std::string picture = {};  // comment lines that explain it
};

// `locals` names the free slots.
std::string text_of(const model::Spec& spec, const model::Expr& expr,
                    const std::map<size_t, std::string>& locals = {});
std::string text_of(const model::Spec& spec, const model::Domain& domain,
                    const std::map<size_t, std::string>& locals = {});

// In brackets, unless it is a name, a numeral, a call or a cell.
std::string bracketed(const std::string& text);
std::string unbracketed(const std::string& text);
std::string joined(const Texts& texts, std::string_view separator);
std::string replaced(std::string text, std::string_view from, std::string_view to);
bool mentions(std::string_view text, std::string_view name);

// 2 * a - b + 3, where the empty term stands for 1. No term is looser than a product.
std::string combination(const std::vector<mpz_class>& coefficients, const Texts& terms);
// The same sum compared with 0, with the negative terms moved to the right.
std::string comparison(const std::vector<mpz_class>& coefficients, const Texts& terms, std::string_view sign);
// The term takes one of the values, which ascend.
std::string membership(const std::string& term, const std::vector<int64_t>& values);

// Names for bound variables that hide nothing that the spec's expressions can read.
Texts binder_names(const model::Spec& spec, size_t count, const Texts& preferred);
// `stem`, with a number if the spec has used that.
std::string fresh_name(const model::Spec& spec, const std::string& stem);

// How to speak of every cell of an array, or every item of a bag or a sequence.
struct CellText {
  Texts indices;        // x, y; none for a bag
  Texts domains;        // of the indices
  std::string binders;  // x in 0..N-1, y in 0..N-1
  std::string cell;     // free[x, y]
  model::Type type;     // of a cell
};
CellText cell_text(const model::Spec& spec, size_t variable, const Texts& preferred = {});

}  // namespace pagoda::discover
