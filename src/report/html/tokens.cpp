#include "report/html/tokens.hpp"

#include <fmt/core.h>

#include <cctype>

#include "report/text.hpp"

namespace pagoda::report::html {
namespace {

using Token = TokenBoard::Token;

constexpr size_t most_tokens = 8;
constexpr size_t longest_token_name = 6;
constexpr size_t longest_unnamed_axis = 16;

// The customary names of coordinates, the one across first.
constexpr std::array<std::array<std::string_view, 2>, 5> axis_words{
    {{"x", "y"}, {"file", "rank"}, {"column", "row"}, {"col", "row"}, {"c", "r"}}};

// What two names such as `cat_x` and `cat_y` have in common; none unless they are a pair of coordinates.
std::optional<std::string> common_stem(std::string across, std::string up) {
  for (std::string* name : {&across, &up}) {
    for (char& letter : *name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::erase(*name, '_');
  }
  for (const auto& [x, y] : axis_words) {
    if (across.ends_with(x) && up == across.substr(0, across.size() - x.size()) + std::string(y))
      return across.substr(0, across.size() - x.size());
    if (across.starts_with(x) && up == std::string(y) + across.substr(x.size()))
      return across.substr(x.size());
  }
  return std::nullopt;
}

bool holds_ints(const model::Instance& instance, size_t variable) {
  return instance.spec->variables[variable].domain->type.kind == model::Type::Kind::integer &&
         !instance.layout[variable].sparse && instance.layout[variable].indices.size() <= 1;
}

// Tuples, and neighbouring variables that are named as coordinates. An array of either has a token per index.
std::vector<Token> named_tokens(const model::Instance& instance) {
  const model::Spec& spec = *instance.spec;
  std::vector<Token> tokens;
  for (size_t first = 0; first + 1 < spec.variables.size(); ++first) {
    size_t x = first;
    size_t y = first + 1;
    if (!holds_ints(instance, x) || !holds_ints(instance, y) ||
        instance.layout[x].count != instance.layout[y].count)
      continue;
    std::optional<std::string> name;
    if (const auto whole = composite_at(instance, x)) {
      if (whole->rank == 2 && whole->variable == x) name = whole->name;
    } else if (name = common_stem(spec.variables[x].name, spec.variables[y].name); !name) {
      std::swap(x, y);
      name = common_stem(spec.variables[x].name, spec.variables[y].name);
    }
    if (!name) continue;
    const model::VariableLayout& layout = instance.layout[x];
    for (size_t i = 0; i < layout.count; ++i) {
      const std::string index =
          layout.indices.empty()
              ? ""
              : model::describe(spec, spec.variables[x].indices[0].domain->type, layout.indices[0].at(i));
      tokens.push_back(
          {index.empty() ? *name : index, {x, y}, {layout.offset + i, instance.layout[y].offset + i}});
    }
    ++first;
  }
  return tokens;
}

// A position that is just two small numbers is a point too, as it is in the + and - table.
bool is_a_point(model::Evaluator& evaluator) {
  const model::Instance& instance = evaluator.instance();
  if (instance.spec->variables.size() != 2) return false;
  return std::ranges::all_of(std::array<size_t, 2>{0, 1}, [&](size_t variable) {
    if (!holds_ints(instance, variable) || !instance.layout[variable].indices.empty()) return false;
    const model::Extent values = evaluator.extent(*instance.spec->variables[variable].domain);
    return values.finite() && values.size() > 1 && values.size() <= longest_unnamed_axis;
  });
}

// The IR keeps only the box round a tuple's board, so the board is found by its name in the declaration.
std::optional<model::View> board_named_in(const model::Spec& spec, const Span& declaration) {
  const std::string text = model::quote(declaration);
  const size_t begin = text.find_first_not_of(' ', text.find(':') + 1);
  const auto view = view_of(spec, text.substr(begin, text.find_first_of(" =;", begin) - begin));
  return view && view->kind == model::View::Kind::board ? view : std::nullopt;
}

// The first letter where that tells the tokens apart.
std::string token_mark(const Token& token, const std::vector<Token>& all) {
  if (all.size() == 1 || token.name.empty()) return std::string(full_square);
  const auto starts_alike = [&](const Token& other) { return other.name[0] == token.name[0]; };
  const bool is_letter = std::isalpha(static_cast<unsigned char>(token.name[0])) != 0;
  if (is_letter && std::ranges::count_if(all, starts_alike) == 1) return token.name.substr(0, 1);
  return shortened(token.name, longest_token_name);
}

}  // namespace

std::optional<TokenBoard> TokenBoard::of(const model::InstancePtr& instance,
                                         const std::vector<const State*>& states) try {
  const model::Spec& spec = *instance->spec;
  if (spec.show) return std::nullopt;
  model::Evaluator evaluator(instance, illustration_limit());
  TokenBoard board;
  board.instance_ = instance;
  board.tokens_ = named_tokens(*instance);
  if (board.tokens_.empty() && is_a_point(evaluator)) board.tokens_ = {{"", {0, 1}, {0, 1}}};
  if (board.tokens_.empty() || board.tokens_.size() > most_tokens) return std::nullopt;

  board.viewport_.axes.resize(2);
  for (const Token& token : board.tokens_) {
    const model::Variable& x = spec.variables[token.variables[0]];
    const model::Variable& y = spec.variables[token.variables[1]];
    if (!model::reads_of(spec, *x.domain).free_slots.empty() ||
        !model::reads_of(spec, *y.domain).free_slots.empty())
      return std::nullopt;
    board.axes_ = {{x.name, spec.slot_count, x.domain}, {y.name, spec.slot_count, y.domain}};
    const std::vector<Values> places = mapped(states, [&](const State* state) {
      return Values{state->cells[token.cells[0]], state->cells[token.cells[1]]};
    });
    const Viewport own = viewport_of(evaluator, board.axes_, places);
    for (size_t axis = 0; axis < 2; ++axis) {
      Values& values = board.viewport_.axes[axis];
      append(values, own.axes[axis]);
      sort_unique(values);
      // Numbers that lie far apart are no places on a board.
      const auto is_shown = [&](const Values& place) { return is_in(place[axis], values); };
      if (values.empty() || values.back().number() - values[0].number() != Number(std::ssize(values) - 1) ||
          !std::ranges::all_of(places, is_shown))
        return std::nullopt;
    }
    board.viewport_.partial |= own.partial;
  }
  const model::Variable& first = spec.variables[board.tokens_[0].variables[0]];
  if (model::part_named(first.name)) {
    if (const auto view = board_named_in(spec, first.span)) add_outline(evaluator, *view, board.viewport_);
  } else if (board.tokens_.size() == 1) {
    board.legend_ = fmt::format("Across: {}. Up: {}.", board.axes_[0].name, board.axes_[1].name);
  }
  return board;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

Grid TokenBoard::draw(const State& state) const {
  return grid_of(*instance_->spec, axes_, viewport_, [&](const Values& place) {
    Lines here;
    for (const Token& token : tokens_) {
      if (state.cells[token.cells[0]] == place[0] && state.cells[token.cells[1]] == place[1])
        here.push_back(token_mark(token, tokens_));
    }
    return Square{here.empty() ? std::string(empty_square) : joined(here, " ")};
  });
}

}  // namespace pagoda::report::html
