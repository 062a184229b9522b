#include "logic/text.hpp"

#include <cctype>
#include <unordered_map>

#include "logic/binder.hpp"
#include "logic/node.hpp"
#include "logic/operators.hpp"
#include "logic/sexpr.hpp"
#include "support/errors.hpp"

namespace pagoda::logic {
namespace {

constexpr size_t largest_repeated_term = 24;

std::string sort_suffix(Sort sort) {
  return sort == Sort::integer ? "" : sort == Sort::real ? ":real" : ":bool";
}

// A name is written so that it cannot be taken for anything else: odd bytes as %XX, and a $ before a keyword.
std::string escape_name(const std::string& name) {
  std::string text;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 128 &&
        (std::isalnum(byte) != 0 || std::string_view("_.!'@[],#").find(letter) != std::string::npos)) {
      text += letter;
    } else {
      text += {'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
    }
  }
  static const std::set<std::string_view> keywords = {"true", "false", "let", "lambda", "abs", "min", "max"};
  const bool plain = !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                     !keywords.contains(text) && !op_named(text);
  return plain ? text : "$" + text;
}

Function read_symbol(std::string word) {
  Function symbol;
  for (const Sort sort : {Sort::real, Sort::boolean}) {
    if (!word.ends_with(sort_suffix(sort))) continue;
    symbol.range = sort;
    word.resize(word.size() - sort_suffix(sort).size());
  }
  for (size_t at = word.starts_with('$') ? 1 : 0; at < word.size(); ++at) {
    const std::string code = word.substr(at + 1, 2);
    if (word[at] == '%' && code.size() == 2 &&
        code.find_first_not_of("0123456789ABCDEF") == std::string::npos) {
      symbol.name += static_cast<char>(std::stoi(code, nullptr, 16));
      at += 2;
    } else {
      symbol.name += word[at];
    }
  }
  if (escape_name(symbol.name) != word) throw Unsupported("a term has a malformed name or operator");
  return symbol;
}

// Writes one scope: a whole term, or a part of a binder.
class Printer {
 public:
  Printer(size_t bound, size_t& shared_count) : bound_(bound), shared_count_(shared_count) {}

  std::string scope(const Term& term) {
    count_uses(term);
    const std::string body = write(term);
    return definitions_.empty() ? body : "(let (" + definitions_.substr(1) + ") " + body + ")";
  }

 private:
  void count_uses(const Term& term) {
    if (++uses_[term] > 1 || term.is_binder()) return;
    for (const Term& part : term.arguments()) count_uses(part);
  }

  std::string write(const Term& term) {
    if (uses_[term] < 2 || term.size() <= largest_repeated_term) return write_out(term);
    if (const auto known = shared_.find(term); known != shared_.end()) return known->second;
    const std::string text = write_out(term);
    const std::string name = "&" + std::to_string(shared_count_++);
    definitions_ += " (" + name + " " + text + ")";
    return shared_[term] = name;
  }

  std::string write_out(const Term& term) {
    if (term.is_constant()) {
      if (term.sort() == Sort::boolean) return term.is_true() ? "true" : "false";
      return term.value().get_str() + (term.sort() == Sort::real && term.value().get_den() == 1 ? ".0" : "");
    }
    if (term.is(Op::algebraic)) return "(root " + term.name() + ")";
    if (term.is(Op::bound)) return "?" + std::to_string(bound_ - 1 - term.node().index);
    if (term.is_binder()) return write_binder(term);
    const bool named = term.is(Op::variable) || term.is(Op::application);
    std::string text =
        named ? escape_name(term.name()) + sort_suffix(term.sort()) : std::string(row_of(term.op()).word);
    if (term.is(Op::variable)) return text;
    for (const Term& part : term.arguments()) text += " " + write(part);
    return "(" + text + ")";
  }

  std::string write_binder(const Term& binder) {
    std::string text = "(" + std::string(row_of(binder.op()).word) + " (";
    size_t bound = bound_;
    for (const Sort sort : bound_sorts(binder)) {
      text += bound == bound_ ? "?" : " ?";
      text += std::to_string(bound++) + sort_suffix(sort);
    }
    text += ")";
    for (size_t i = is_fold(binder.op()) ? 0 : 1; i < binder.arguments().size(); ++i) {
      text += " " + Printer(bound, shared_count_).scope(binder[i]);
    }
    return text + ")";
  }

  size_t bound_;
  size_t& shared_count_;
  std::unordered_map<Term, size_t> uses_;
  std::unordered_map<Term, std::string> shared_;
  std::string definitions_;
};

using Scope = std::map<std::string, Term>;
Term read_term(const Sexpr& text, const Scope& scope);

Terms read_terms(const Sexpr& list, size_t first, const Scope& scope) {
  Terms terms;
  for (size_t i = first; i < list.items.size(); ++i) terms.push_back(read_term(list.items[i], scope));
  return terms;
}

Term read_binder(Op op, const Sexpr& text, Scope scope) {
  const std::vector<Sort> sorts = mapped(text.at(1).items, [](const Sexpr& item) {
    return item.word.ends_with(":real")   ? Sort::real
           : item.word.ends_with(":bool") ? Sort::boolean
                                          : Sort::integer;
  });
  const Placeholders bound(sorts);
  for (size_t i = 0; i < sorts.size(); ++i) {
    const std::string& word = text.at(1).items[i].word;
    scope[word] = scope[word.substr(0, word.find(':'))] = bound[i];
  }
  const Terms parts = read_terms(text, 2, scope);
  const auto is_inside = [&](const Term& end) { return contains_any(end, bound.variables()); };
  if (op == Op::path) {
    if (parts.empty() || std::any_of(parts.begin() + 1, parts.end(), is_inside))
      throw Unsupported("a path needs a hop, and ends that lie outside it");
    return path(bound.variables(), parts[0], {parts.begin() + 1, parts.end()});
  }
  if (row_of(op).kind == OpRow::Kind::quantifier && parts.size() == 1)
    return close({op, bound.variables(), boolean(true), parts[0]});
  if (parts.size() != 2) throw Unsupported("a binder has the wrong number of parts");
  return fold(op, bound.variables(), parts[0], parts[1]);
}

Term read_root(const Terms& numbers) {
  std::vector<mpz_class> values;
  for (const Term& value : numbers) {
    if (!value.is_constant() || value.sort() != Sort::integer)
      throw Unsupported("a root needs int coefficients");
    values.push_back(value.value().get_num());
  }
  if (values.empty() || !values[0].fits_uint_p()) throw Unsupported("a root needs an index");
  return algebraic({values.begin() + 1, values.end()}, values[0].get_ui());
}

Term read_term(const Sexpr& text, const Scope& scope) {
  if (!text.is_list) {
    if (const auto known = scope.find(text.word); known != scope.end()) return known->second;
    if (text.word == "true" || text.word == "false") return boolean(text.word == "true");
    if (const auto value = read_numeral(text.word)) return *value;
    return read_symbol(text.word)({});
  }
  const std::string& head = text.at(0).word;
  if (const auto op = op_named(head); op >= Op::forall) return read_binder(*op, text, scope);
  if (head == "let") {
    Scope inner = scope;
    for (const Sexpr& item : text.at(1).items) inner[item.at(0).word] = read_term(item.at(1), inner);
    return read_term(text.at(2), inner);
  }
  const Terms arguments = read_terms(text, 1, scope);
  if (head == "root") return read_root(arguments);
  if (const auto result = apply_operator(head, arguments)) return *result;
  Function function = read_symbol(head);
  function.domain = mapped(arguments, &Term::sort);
  return function(arguments);
}

Sexpr read_one(std::string_view text) {
  Sexpr all = read_sexprs(text);
  if (all.items.size() != 1) throw Unsupported("exactly one term was expected");
  return std::move(all.items[0]);
}

}  // namespace

std::string print(const Term& term) {
  size_t shared_count = 0;
  return Printer(term.node().loose, shared_count).scope(term);
}

std::string print(const Lambda& lambda) {
  std::string parameters;
  for (const Term& parameter : lambda.parameters)
    parameters += (parameters.empty() ? "" : " ") + print(parameter);
  return "(lambda (" + parameters + ") " + print(lambda.body) + ")";
}

Term parse(std::string_view text) { return read_term(read_one(text), {}); }

Lambda parse_lambda(std::string_view text) {
  const Sexpr whole = read_one(text);
  if (whole.at(0).word != "lambda" || whole.items.size() != 3) throw Unsupported("a lambda was expected");
  Lambda lambda{read_terms(whole.at(1), 0, {}), read_term(whole.at(2), {})};
  for (const Term& parameter : lambda.parameters) {
    if (!parameter.is(Op::variable) || std::ranges::count(lambda.parameters, parameter) > 1) {
      throw Unsupported("a lambda needs distinct variables");
    }
  }
  return lambda;
}

}  // namespace pagoda::logic
