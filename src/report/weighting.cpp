#include <fmt/core.h>

#include <map>
#include <set>

#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "report/sample.hpp"
#include "report/text.hpp"

namespace pagoda::report {
namespace {

using CellWeights = std::map<Values, Number>;

std::optional<size_t> sole_board(const model::Spec& spec, const model::ExprPtr& quantity) {
  std::optional<size_t> board;
  for (const size_t variable : model::reads_of(spec, quantity).variables) {
    const model::Variable& array = spec.variables[variable];
    if (array.indices.empty()) continue;
    const bool weighable =
        array.domain->type.kind == model::Type::Kind::boolean || is_number(array.domain->type);
    if (board || array.indices.size() > 2 || !weighable) return std::nullopt;
    board = variable;
  }
  return board;
}

// Each cell's weight is what the sum gains when that cell alone is filled. The sum is taken to be linear if
// those weights predict it on a few other patterns.
std::optional<CellWeights> weigh(model::Interpreter& interpreter, const model::Expr& sum, size_t board,
                                 const std::vector<Values>& cells) {
  std::optional<model::State> start;
  interpreter.for_each_start([&](const model::State& state) { return !(start = state); });
  if (!start) return std::nullopt;
  model::State cleared = *start;
  for (const Values& cell : cells) interpreter.write(cleared, board, cell, 0);
  const auto value = [&](const model::State& state) {
    return interpreter.evaluate(sum, {&state, nullptr, &*start}).number();
  };
  const Number base = value(cleared);
  CellWeights weights;
  for (const Values& cell : cells) {
    model::State state = cleared;
    interpreter.write(state, board, cell, 1);
    weights[cell] = value(state) - base;
  }
  const int64_t height = is_number(interpreter.spec().variables[board].domain->type) ? 2 : 1;
  for (const size_t stride : {size_t{1}, size_t{2}, size_t{3}}) {
    model::State state = cleared;
    Number predicted = base;
    for (size_t i = 0; i < cells.size(); i += stride) {
      interpreter.write(state, board, cells[i], height);
      predicted = predicted + weights[cells[i]] * height;
    }
    if (value(state) != predicted) return std::nullopt;
  }
  return weights;
}

Square weight_square(const Number& weight) {
  constexpr size_t longest_exact = 5;
  const std::string exact = weight.is_rational() ? weight.text() : "";
  if (weight.is_integer() || (!exact.empty() && exact.size() <= longest_exact)) {
    return {exact, false, weight.approximate()};
  }
  std::string rounded = fmt::format("{:.3f}", weight.approximate());
  if (rounded.starts_with("0.")) rounded.erase(0, 1);
  return {rounded, false, weight.approximate()};
}

// Where moves only ever clear cells, one that starts clear is no part of the board; and so for filling.
bool is_hole(model::Interpreter& interpreter, const evidence::Trace& play, size_t board, const Values& cell) {
  if (is_number(interpreter.spec().variables[board].domain->type)) return false;
  const model::Value first = interpreter.read(play.steps[0].state, board, cell);
  bool is_played_on = false;
  for (size_t step = 1; step < play.steps.size(); ++step) {
    const model::State& state = play.steps[step].state;
    for (const Values& changed :
         differences(interpreter.instance(), board, play.steps[step - 1].state, state)) {
      if (interpreter.read(state, board, changed) != first) return false;
      is_played_on = true;
    }
  }
  return is_played_on;
}

// The number that a claim is about, and the one board that it reads.
struct BoardSum {
  model::ExprPtr quantity;
  size_t board = 0;
};

std::optional<BoardSum> board_sum_of(const model::Spec& spec, const model::Claim& claim) {
  model::ExprPtr quantity = is_about_a_quantity(claim.form) ? claim.subject : nullptr;
  if (claim.form == model::Form::always &&
      (claim.subject->op == model::Op::equal || claim.subject->op == model::Op::less_equal)) {
    quantity = claim.subject->operands[0];
  }
  if (!quantity || !is_number(quantity->type)) return std::nullopt;
  const std::optional<size_t> board = sole_board(spec, quantity);
  return board ? std::optional(BoardSum{quantity, *board}) : std::nullopt;
}

std::optional<Weighting> draw_weights(model::Interpreter& interpreter, const BoardSum& subject,
                                      const Viewport& viewport, const std::optional<evidence::Trace>& play) {
  const model::Spec& spec = interpreter.spec();
  const size_t board = subject.board;
  model::ExprPtr sum = unwrapped(spec, subject.quantity);
  std::optional<Number> modulus;
  if (sum->op == model::Op::modulo && !model::reads_of(spec, sum->operands[1]).state()) {
    modulus = interpreter.evaluate(*sum->operands[1]).number();
    sum = sum->operands[0];
  }
  const auto& indices = spec.variables[board].indices;
  std::vector<Values> cells;
  grid_of(spec, indices, viewport, [&](const Values& cell) { return cells.push_back(cell), Square{}; });

  auto weights = modulus == Number(0) ? std::nullopt : weigh(interpreter, *sum, board, cells);
  if (!weights) return std::nullopt;
  std::set<Number> distinct;
  for (auto& [cell, weight] : *weights) distinct.insert(weight = modulus ? modulo(weight, *modulus) : weight);
  if (distinct.size() < 2) return std::nullopt;
  const Values& parameters = interpreter.instance().parameters;
  return Weighting{
      fmt::format("What each cell of `{}` counts for in `{}`{}{}", spec.variables[board].name,
                  shortened(model::quote(subject.quantity->span), 40),
                  modulus ? ", modulo " + modulus->text() : "",
                  parameters.empty() ? "" : "," + with_parameters(spec, parameters)),
      grid_of(spec, indices, viewport, [&](const Values& cell) {
        return play && is_hole(interpreter, *play, board, cell) ? Square{} : weight_square(weights->at(cell));
      })};
}

}  // namespace

std::optional<Weighting> weighting_of(const evidence::SpecResult& spec, const model::Claim& claim) try {
  const std::optional<BoardSum> sum = board_sum_of(*spec.spec, claim);
  if (!sum) return std::nullopt;
  const std::vector<model::InstancePtr> instances = sample_instances(spec, claim);
  if (instances.empty()) return std::nullopt;
  std::optional<evidence::Trace> play = sample_play(spec, claim);
  if (play && play->parameters != instances[0]->parameters) play.reset();
  model::Interpreter interpreter(instances[0], illustration_limit());
  std::vector<Values> cells;
  for (const model::Claim& each : spec.spec->claims)
    add_named_cells(interpreter, each.subject, sum->board, cells);
  return draw_weights(interpreter, *sum,
                      viewport_of(interpreter, spec.spec->variables[sum->board].indices, cells), play);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

std::optional<Grid> weights_on(const model::InstancePtr& instance, const model::Claim& claim,
                               const DrawnBoard& drawn) try {
  const std::optional<BoardSum> sum = board_sum_of(*instance->spec, claim);
  if (!sum) return std::nullopt;
  model::Interpreter interpreter(instance, illustration_limit());
  const auto& indices = instance->spec->variables[sum->board].indices;
  // A `show` with the same cells is taken to be of that board.
  if (drawn.variable ? drawn.variable != sum->board
                     : viewport_of(interpreter, indices, {}).axes != drawn.viewport.axes)
    return std::nullopt;
  const std::optional<Weighting> weighting = draw_weights(interpreter, *sum, drawn.viewport, std::nullopt);
  return weighting ? std::optional(weighting->grid) : std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace pagoda::report
