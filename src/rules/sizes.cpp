#include "rules/sizes.hpp"

#include "logic/text.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

Term size_symbol(const std::string& value) { return logic::variable("@size" + value, logic::Sort::integer); }

Term hide_sizes(const Arguments& arguments, encode::Encoder& encoder) {
  const auto is_int = [](const Term& term) {
    return term.is_constant() && term.sort() == logic::Sort::integer;
  };
  const Terms symbols = mapped(arguments.values("size"), size_symbol);
  const Terms values = mapped(arguments.values("size"), logic::parse);
  if (!std::ranges::all_of(values, is_int)) throw Unsupported("a size is not an int");
  // A term with any other name in it could reach into the encoding, as into a def's own equation.
  const auto read = [&](const std::string& text) {
    const Term term = logic::parse(text);
    const auto is_foreign = [&](const Term& part) {
      return part.is(logic::Op::application) || part.is_binder() ||
             (part.is(logic::Op::variable) && !is_in(part, symbols));
    };
    if (logic::any_subterm({term}, is_foreign)) throw Unsupported("a term reads more than the sizes");
    return term;
  };
  for (const Term& term : mapped(arguments.values("numeral"), read)) {
    const Term numeral = logic::substitute(term, symbols, values);
    if (!is_int(numeral) || term.sort() != numeral.sort()) throw Unsupported("a term stands for no numeral");
    encoder.read_as(numeral, term);
  }
  const Term given = logic::logical_and(mapped(arguments.values("given"), read));
  if (!logic::substitute(given, symbols, values).is_true())
    throw Unsupported("what is given of the sizes is false");
  return given;
}

}  // namespace pagoda::rules
