#include "smt/model_text.hpp"

#include <map>

#include "logic/algebraic.hpp"
#include "logic/polynomial.hpp"
#include "logic/sexpr.hpp"
#include "support/errors.hpp"

namespace pagoda::smt {
namespace {

using logic::Sexpr;
using logic::Sort;
using logic::Term;
using logic::Terms;

Sort read_sort(const Sexpr& text) {
  return text.word == "Bool" ? Sort::boolean : text.word == "Real" ? Sort::real : Sort::integer;
}

Term read_signed_bits(const std::string& word) {
  const size_t digit_width = word.starts_with("#x") ? 4 : 1;
  mpz_class value;
  if (value.set_str(word.substr(2), 1 << digit_width) != 0) throw Unsupported("a malformed bit-vector");
  const mpz_class wrap = mpz_class(1) << (digit_width * (word.size() - 2));
  return logic::integer(2 * value >= wrap ? mpz_class(value - wrap) : value);
}

class ModelReader {
 public:
  explicit ModelReader(const Sexpr& definitions) {
    for (const Sexpr& item : definitions.items) {
      if (item.at(0).word == "define-fun") texts_[item.at(1).word] = &item;
    }
  }

  const logic::Lambda* definition(const std::string& name) {
    if (const auto known = read_.find(name); known != read_.end()) return &known->second;
    const auto entry = texts_.extract(name);  // so that a circular definition ends
    if (!entry) return nullptr;
    const Sexpr& text = *entry.mapped();
    logic::Lambda lambda;
    Scope scope;
    for (const Sexpr& parameter : text.at(2).items) {
      const std::string& word = parameter.at(0).word;
      lambda.parameters.push_back(scope[word] = logic::variable(word, read_sort(parameter.at(1))));
    }
    lambda.body = read(text.at(4), scope);
    if (read_sort(text.at(3)) == Sort::real) lambda.body = logic::to_real(lambda.body);
    return &(read_[name] = lambda);
  }

 private:
  using Scope = std::map<std::string, Term>;

  Term read(const Sexpr& text, const Scope& scope) {
    if (!text.is_list) {
      if (const auto known = scope.find(text.word); known != scope.end()) return known->second;
      if (text.word == "true" || text.word == "false") return logic::boolean(text.word == "true");
      if (text.word.starts_with('#')) return read_signed_bits(text.word);
      const auto numeral = logic::read_numeral(text.word);
      return numeral ? *numeral : call(text.word, {});
    }
    if (text.at(0).word == "root-obj") return read_root(text);
    if (text.at(0).word == "let") {
      Scope inner = scope;
      for (const Sexpr& item : text.at(1).items) inner[item.at(0).word] = read(item.at(1), scope);
      return read(text.at(2), inner);
    }
    Terms arguments;
    for (size_t i = 1; i < text.items.size(); ++i) arguments.push_back(read(text.items[i], scope));
    return call(text.at(0).word, arguments);
  }

  Term call(const std::string& name, const Terms& arguments) {
    if (const logic::Lambda* lambda = definition(name)) return (*lambda)(arguments);
    if (name == "to_int" && arguments.size() == 1) return logic::floor(arguments[0]);
    if ((name == "mod" || name == "div") && arguments.size() == 2) {
      const Term rest = logic::modulo(arguments[0], logic::absolute(arguments[1]));
      return name == "mod" ? rest : logic::floor_divide(arguments[0] - rest, arguments[1]);
    }
    if (const auto result = logic::apply_operator(name, arguments)) return *result;
    throw Unsupported("a model uses an unknown function");
  }

  Term read_root(const Sexpr& text) {
    const Term x = logic::variable("x", Sort::integer);
    std::vector<mpz_class> coefficients;
    for (const auto& part : logic::Polynomial::of(read(text.at(1), {{"x", x}})).coefficients_in(x)) {
      const auto value = part.constant();
      if (!value) throw Unsupported("a model has a root of too high a degree");
      coefficients.push_back(value->get_num());
    }
    return logic::algebraic(coefficients, read(text.at(2), {}).value().get_num().get_ui() - 1);
  }

  std::map<std::string, const Sexpr*> texts_;
  std::map<std::string, logic::Lambda> read_;
};

}  // namespace

std::optional<logic::Model> read_model(std::string_view text, const Query& query) {
  try {
    const Sexpr definitions = logic::read_sexprs(text);
    ModelReader reader(definitions);
    logic::Model model;
    for (const auto& [name, function] : query.symbols) {
      const logic::Lambda* lambda = reader.definition(name);
      if (lambda == nullptr) continue;
      if (function.domain.empty()) {
        model.variables[function({})] = lambda->body;
      } else {
        model.functions[function] = *lambda;
      }
    }
    return model;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace pagoda::smt
