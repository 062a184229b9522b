#include "differential/generate/edits.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pagoda::differential {
namespace {

using naive::Declaration;
using naive::Node;
using naive::Site;
using naive::Statement;

void add_variations(const Site& site, std::vector<Edit>& edits) {
  static const std::multimap<std::string, std::string> other_signs = {
      {"<", "<="}, {"<=", "<"},   {">", ">="}, {">=", ">"}, {"==", "<="}, {"==", "!="},
      {"!=", "<"}, {"or", "and"}, {"+", "-"},  {"-", "+"},  {"xor", "+"}, {"and", "or"}};
  const Node& node = *site.node;
  for (const syntax::Name& sign : node.operators) {
    for (auto [other, end] = other_signs.equal_range(sign.text); other != end; ++other)
      edits.push_back(Edit::of(sign.span, other->second));
  }
  if (site.role != Site::Role::value) return;
  const std::string& word = node.word.text;
  if (node.kind == Node::Kind::comparison) edits.push_back(Edit::of(node.span, "true"));
  // A binder with no `where` has a `true` that is not written.
  if (node.kind == Node::Kind::name && node.span.text() != word) return;
  if (word == "true" || word == "false") {
    edits.push_back(Edit::of(node.span, word == "true" ? "false" : "true"));
  } else if (node.kind == Node::Kind::number || (node.kind == Node::Kind::name && site.is_local(word))) {
    for (const char* change : {" + 1)", " - 1)"}) edits.push_back(Edit::of(node.span, "(" + word + change));
  }
}

void add_simplifications(const Node& node, std::vector<Edit>& edits) {
  for (const char* plain : {"0", "true", "1", "false"}) edits.push_back(Edit::of(node.span, plain));
  for (size_t place = 0; place < node.children.size(); ++place) {
    const Node& child = node.children[place];
    edits.push_back(Edit::of(node.span, std::string(child.span.text())));
    if (place > 0 && (node.kind == Node::Kind::list || !node.operators.empty()))
      edits.push_back({node.children[place - 1].span.end, child.span.end, ""});
  }
}

std::string text_of_block(const std::vector<Statement>& block) {
  std::string text;
  for (const Statement& statement : block)
    text += (text.empty() ? "" : "; ") + std::string(statement.span.text());
  return text;
}

// The larger cuts come first.
std::vector<Edit> reductions(const naive::Program& program) {
  std::vector<Edit> edits;
  for (auto each = program.own().rbegin(); each != program.own().rend(); ++each) {
    const Span& span = (*each)->span;
    if ((*each)->kind != Declaration::Kind::game) edits.push_back({span.begin, span.end + 1, ""});
  }
  const size_t whole_declarations = edits.size();
  for (const Declaration* declaration : program.own()) {
    naive::walk(*declaration, {[&](const Site& site) { add_simplifications(*site.node, edits); },
                               [&](const Statement& statement) {
                                 edits.push_back(Edit::of(statement.span, ""));
                                 for (const auto* block : {&statement.body, &statement.otherwise}) {
                                   if (!block->empty())
                                     edits.push_back(Edit::of(statement.span, text_of_block(*block)));
                                 }
                               }});
  }
  const auto saving = [](const Edit& edit) {
    return static_cast<ptrdiff_t>(edit.end - edit.begin) - static_cast<ptrdiff_t>(edit.replacement.size());
  };
  std::stable_sort(edits.begin() + static_cast<ptrdiff_t>(whole_declarations), edits.end(),
                   [&](const Edit& a, const Edit& b) { return saving(a) > saving(b); });
  std::erase_if(edits, [&](const Edit& edit) { return saving(edit) <= 1; });
  return edits;
}

}  // namespace

std::string bracketed(const Node& node) {
  // A binder with no `where` has a `true` that is not written.
  const bool is_true = node.kind == Node::Kind::name && node.word.text == "true";
  return is_true ? "true" : "(" + std::string(node.span.text()) + ")";
}

std::vector<Edit> mutations(const naive::Program& program) {
  std::vector<Edit> edits;
  for (const Declaration* declaration : program.own()) {
    naive::walk(*declaration,
                {[&](const Site& site) { add_variations(site, edits); },
                 [&](const Statement& statement) { edits.push_back(Edit::of(statement.span, "")); }});
  }
  return edits;
}

std::string shrink(std::string text, const std::string& path,
                   const std::function<bool(const std::string&)>& still_fails) {
  std::vector<Edit> edits = reductions(naive::Program(text, path));
  for (bool shrank = true; std::exchange(shrank, false);) {
    for (size_t next = 0; next < edits.size();) {
      std::string smaller = edits[next].applied_to(text);
      try {
        const naive::Program program(smaller, path);
        if (still_fails(smaller)) {
          text = std::move(smaller);
          edits = reductions(program);
          shrank = true;
          continue;
        }
      } catch (const InputError&) {
        // The part was needed.
      }
      ++next;
    }
  }
  return text;
}

}  // namespace pagoda::differential
