#include "report/html/scene.hpp"

#include "evidence/dependence.hpp"
#include "report/sample.hpp"
#include "report/wording.hpp"

namespace pagoda::report::html {
namespace {

constexpr size_t most_openings_seen = 400;

Json number_json(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

bool is_connected(std::vector<Values> rest) {
  std::vector<Values> reached{rest.back()};
  rest.pop_back();
  for (size_t i = 0; i < reached.size(); ++i) {
    const auto apart = std::partition(rest.begin(), rest.end(), [&](const Values& cell) {
      Number steps;
      for (size_t axis = 0; axis < cell.size(); ++axis)
        steps = steps + abs(cell[axis].number() - reached[i][axis].number());
      return steps != Number(1);
    });
    reached.insert(reached.end(), apart, rest.end());
    rest.erase(apart, rest.end());
  }
  return rest.empty();
}

// Tells whether moves lay pieces on a board of bools: each covers cells that hang together, the same cells
// wherever it is played, and none uncovers any.
class PieceWatch {
 public:
  PieceWatch(const model::InstancePtr& instance, size_t board) : reader_(instance), board_(board) {}

  bool see(const Passing& move) {
    const std::vector<Values> cells = differences(reader_.instance(), board_, *move.before, *move.after);
    if (cells.empty()) return true;
    for (const Values& cell : cells) results_.insert(reader_.read(*move.after, board_, cell).truth());
    sizes_.insert(cells.size());
    const auto [known, is_new] = pieces_.try_emplace({move.action->move, move.action->arguments}, cells);
    are_pieces_ &= results_.size() == 1 && (is_new ? is_connected(cells) : known->second == cells);
    return are_pieces_;
  }

  // A piece on cells that became empty would show them the wrong way round if the moves are really taking
  // things away. So that needs a flat board, and no move that takes a single thing.
  std::string_view covered() const {
    if (!are_pieces_ || sizes_.empty() || *sizes_.rbegin() < 2) return {};
    if (results_.contains(true)) return full_square;
    const bool is_flat = reader_.spec().variables[board_].indices.size() == 2;
    return is_flat && !sizes_.contains(1) ? empty_square : std::string_view();
  }

 private:
  model::Evaluator reader_;
  size_t board_;
  std::map<std::pair<size_t, Values>, std::vector<Values>> pieces_;
  std::set<bool> results_;
  std::set<size_t> sizes_;
  bool are_pieces_ = true;
};

std::string_view covered_mark(const model::InstancePtr& instance, const DrawnBoard& board,
                              const std::vector<Passing>& moves) try {
  if (!board.variable || moves.empty() || board.viewport.lattice != model::Lattice::square) return {};
  const model::Variable& array = instance->spec->variables[*board.variable];
  const auto is_int = [](const model::Binder& index) {
    return index.domain->type.kind == model::Type::Kind::integer;
  };
  if (array.domain->type.kind != model::Type::Kind::boolean || !std::ranges::all_of(array.indices, is_int))
    return {};
  PieceWatch watch(instance, *board.variable);
  if (!std::ranges::all_of(moves, [&](const Passing& move) { return watch.see(move); })) return {};
  // The moves that were not made say as much about the rules.
  size_t seen = 0;
  model::Interpreter interpreter(instance, illustration_limit());
  for (const State* state : {moves[0].before, moves[0].after}) {
    interpreter.for_each_move(*state, [&](const model::Action& action, State&& next) {
      return watch.see({state, &action, &next}) && ++seen < most_openings_seen;
    });
  }
  return watch.covered();
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

Focus focus_of(const evidence::SpecResult& spec, const evidence::ClaimResult& result) {
  const model::Claim& claim = claim_of(spec, result);
  Focus focus{quantities_of(*spec.spec, claim), &claim, {&claim}};
  const bool has_own = !focus.quantities.empty() || claim.subject;
  for (const size_t index : evidence::lemmas_of(*spec.spec, result.finding)) {
    const model::Claim& lemma = spec.spec->claims[index];
    focus.colourings.push_back(&lemma);
    if (!has_own && focus.quantities.empty() && !model::remembers(*spec.spec, lemma))
      focus.quantities = quantities_of(*spec.spec, lemma);
  }
  return focus;
}

size_t Dictionary::place_of(const Json& item) {
  const auto [place, is_new] = places_.try_emplace(compact(item), items_.size());
  if (is_new) items_.push_back(item);
  return place->second;
}

Scene::Scene(model::InstancePtr instance, const std::vector<DrawnBoard>& boards,
             const std::vector<const State*>& states, const std::vector<Passing>& moves, const Focus& focus)
    : instance_(std::move(instance)), tokens_(TokenBoard::of(instance_, states)) {
  for (const DrawnBoard& board : boards) {
    Dressing dressing{covered_mark(instance_, board, moves), std::nullopt};
    for (const model::Claim* claim : focus.colourings) {
      if (!dressing.weights) dressing.weights = weights_on(instance_, *claim, board);
    }
    dressings_.push_back(std::move(dressing));
  }
  if (!focus.claim) return;
  for (const size_t variable : model::reads_of(*instance_->spec, focus.claim->subject).variables)
    subjects_.push_back(instance_->spec->variables[variable].name);
}

void Scene::add(Picture picture, const State& state) {
  if (tokens_) picture.grids.push_back(tokens_->draw(state));
  if (pictures_.empty()) first_ = picture.grids;
  Json grids = Json::array();
  for (size_t which = 0; which < first_.size(); ++which) {
    const std::vector<Square>& squares = picture.grids[which].squares;
    std::vector<size_t> changes;
    for (size_t i = 0; i < squares.size(); ++i) {
      if (squares[i].text != first_[which].squares[i].text)
        append(changes, {i, marks_.place_of(squares[i].text)});
    }
    grids.push_back(changes);
  }
  const auto place_of = [&](const Reading& reading) {
    return readings_.place_of(
        {{"name", reading.name}, {"text", reading.text}, {"number", number_json(reading.number)}});
  };
  pictures_.push_back(
      Json::array({grids, mapped(picture.variables, place_of), mapped(picture.quantities, place_of)}));
}

Json Scene::json() const {
  Json boards = Json::array();
  for (size_t which = 0; which < first_.size(); ++which) {
    const bool is_of_tokens = which == dressings_.size();
    const Dressing dressing = is_of_tokens ? Dressing() : dressings_[which];
    boards.push_back({{"grid", grid_json(first_[which])},
                      {"covered", dressing.covered},
                      {"weights", dressing.weights ? grid_json(*dressing.weights) : Json()},
                      {"legend", is_of_tokens ? tokens_->legend() : ""}});
  }
  return {{"boards", std::move(boards)},
          {"marks", marks_.items()},
          {"readings", readings_.items()},
          {"pictures", pictures_},
          {"subjects", subjects_}};
}

Json grid_json(const Grid& grid) {
  Json absent = Json::array();
  for (size_t i = 0; i < grid.squares.size(); ++i) {
    if (grid.squares[i].is_off_board) absent.push_back(i);
  }
  return {{"name", grid.name},
          {"columns", grid.columns},
          {"rows", grid.rows},
          {"partial", grid.partial},
          {"squares", mapped(grid.squares, &Square::text)},
          {"numbers", mapped(grid.squares, [](const Square& square) { return number_json(square.number); })},
          {"absent", absent},
          {"lattice", name_of(grid.lattice)}};
}

std::string with_argument_names(const model::Spec& spec, const model::Action& action) {
  const std::vector<model::Binder>& arguments = spec.moves[action.move].arguments;
  std::string named;
  size_t depth = 0;
  size_t next = 0;
  char last = 0;
  for (const char letter : model::describe(spec, action)) {
    named += letter;
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    const bool opens_argument = depth == 1 && (letter == '(' || last == ',');
    if (opens_argument && next < arguments.size()) named += arguments[next++].name + " = ";
    last = letter;
  }
  return named;
}

std::string compact(const Json& json) {
  std::string text = document(json, -1);
  text.pop_back();
  return text;
}

}  // namespace pagoda::report::html
