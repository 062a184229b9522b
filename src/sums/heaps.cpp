#include "sums/heaps.hpp"

#include <fmt/ranges.h>

#include "model/describe.hpp"
#include "sums/sequence.hpp"

namespace pagoda::sums {
namespace {

using model::State, model::Value;

constexpr int64_t kMostCopies = 1 << 16;
constexpr int64_t kSmallHeap = 48;  // sooner worked out than its rules are recognised
constexpr size_t kMostRows = 4096;
constexpr Work kListedOption = 0.5;

// The lowest two bits tell a collection, a natural and a negative number apart.
void put_value(std::string& key, const Value& value) {
  if (value.is_collection()) {
    put_number(key, 4 * value.items().size());
    for (const Value& item : value.items()) put_value(key, item);
    return;
  }
  const model::Number size = abs(value.number());
  if (!size.is_small() || size.small() >= int64_t{1} << 62)
    throw Unsupported("a part holds a fraction or a vast number");
  put_number(key, 4 * static_cast<uint64_t>(size.small()) + (value.number() < 0 ? 2 : 1));
}

Value take_value(Key& key) {
  const uint64_t number = take_number(key);
  const auto size = static_cast<int64_t>(number / 4);
  if (number % 4 != 0) return number % 4 == 1 ? size : -size;
  model::Values items;
  for (int64_t i = 0; i < size; ++i) items.push_back(take_value(key));
  return Value::sequence(std::move(items));
}

// A key is the number of a row, or 0, and then the values that make up the part.
class Heaps : public Family {
 public:
  Heaps(model::InstancePtr instance, Group group, native::Budget& budget)
      : instance_(std::move(instance)),
        group_(std::move(group)),
        budget_(budget),
        first_(instance_->layout[group_.variables.empty() ? 0 : group_.variables[0]]),
        blank_(model::Interpreter(instance_).blank_state()) {
    const size_t rows = has_rows() ? first_.indices[0].size() : 1;
    if (rows > kMostRows) throw Unsupported("there are too many rows");
    rows_.resize(rows);
    for (size_t i = 0; has_rows() && i < group_.moves.size(); ++i) {
      const model::Binder& row = instance_->spec->moves[group_.moves[i]].arguments[group_.row_arguments[i]];
      if (!first_.indices[0].includes(model::Evaluator(instance_).extent(*row.domain)))
        throw Unsupported("a move names a row that is not there");
    }
    for (const size_t variable : group_.variables) {
      const model::VariableLayout& layout = instance_->layout[variable];
      for (size_t position = layout.offset; position < layout.offset + layout.count; ++position) {
        const std::optional<size_t> row =
            has_rows() ? first_.indices[0].position_of(layout.subscripts_of(position)[0]) : 0;
        if (!row) throw Unsupported("the arrays have different rows");
        rows_[*row].cells.emplace_back(variable, position);
        if (group_.kind == Group::Kind::counts) blank_.cells[position] = 0;
      }
    }
  }

  std::vector<Piece> split(const State& state, bool with_names) override {
    std::vector<Piece> pieces;
    for (size_t row = 0; row < rows_.size(); ++row) {
      write_keys(state, row);
      for (const std::string& key : texts_) pieces.push_back({key, with_names ? name_of(key) : ""});
    }
    return pieces;
  }

  void for_each_option(Key part, size_t player, const OptionVisitor& visit) override {
    State state = showcase(part).value().state;
    state.turn = player;
    const size_t row = take_number(part);
    std::unique_ptr<model::Interpreter>& rules = rows_[row].rules;
    if (!rules) rules = std::make_unique<model::Interpreter>(game_of(instance_, group_, subscript_of(row)));
    const auto list = [&](const model::Action&, State&& next) {
      write_keys(next, row);
      keys_.assign(texts_.begin(), texts_.end());
      return visit(keys_);
    };
    if (rules->for_each_move(state, list) == model::Coverage::partial)
      throw Unsupported("there are infinitely many moves");
  }

  std::optional<Nimber> known_value(Key part) override {
    if (!is_heap(*instance_->spec, group_)) return std::nullopt;
    const size_t row = take_number(part);
    const model::Number size = take_value(part).number();
    std::unique_ptr<Sequence>& sequence = rows_[row].sequence;
    if (size <= kSmallHeap) return std::nullopt;
    if (!sequence) sequence = std::make_unique<Sequence>(heap_at(instance_, group_, row), budget_);
    return sequence->has_code() ? sequence->value_if_sound(size) : std::nullopt;
  }

  std::optional<Showcase> showcase(Key part) override {
    const size_t row = take_number(part);
    Showcase shown{blank_, subscript_of(row)};
    if (group_.kind == Group::Kind::counts) {
      shown.state.cells[take_number(part)] = 1;
    } else if (group_.kind == Group::Kind::items) {
      shown.state.cells[first_.offset] = Value::bag({take_value(part)});
    } else {
      for (const auto& [variable, position] : rows_[row].cells)
        shown.state.cells[position] = take_value(part);
    }
    return shown;
  }

 private:
  struct Row {
    std::vector<std::pair<size_t, size_t>> cells;  // the variable, and the place in State::cells
    std::unique_ptr<model::Interpreter> rules;
    std::unique_ptr<Sequence> sequence;
  };

  bool has_rows() const { return group_.kind == Group::Kind::rows; }
  std::optional<Value> subscript_of(size_t row) const {
    return has_rows() ? std::optional(first_.indices[0].at(row)) : std::nullopt;
  }

  void write_keys(const State& state, size_t row) {
    texts_.clear();
    const auto new_key = [&]() -> std::string& {
      put_number(texts_.emplace_back(), row);
      return texts_.back();
    };
    if (group_.kind == Group::Kind::counts) {
      for (const auto& [variable, position] : rows_[row].cells) {
        const model::Number& copies = state.cells[position].number();
        if (copies == 0) continue;
        if (copies < 0 || copies + std::ssize(texts_) > kMostCopies)
          throw Unsupported("a count is negative or vast");
        for (int64_t copy = 0; copy < copies.small(); ++copy) put_number(new_key(), position);
      }
    } else if (group_.kind == Group::Kind::items) {
      for (const Value& item : state.cells[first_.offset].items()) put_value(new_key(), item);
    } else {
      std::string& key = new_key();
      for (const auto& [variable, position] : rows_[row].cells) put_value(key, state.cells[position]);
    }
    spend(kListedOption + static_cast<Work>(rows_[row].cells.size() + texts_.size()) / 100);
  }

  std::string name_of(Key part) const {
    const model::Spec& spec = *instance_->spec;
    const auto cell_name = [&](size_t variable, size_t position) {
      return describe_cell(spec, variable, instance_->layout[variable].subscripts_of(position));
    };
    const size_t row = take_number(part);
    if (group_.kind == Group::Kind::counts)
      return "one of " + cell_name(group_.variables[0], take_number(part));
    std::vector<std::string> names;
    for (const auto& [variable, position] : rows_[row].cells) {
      const model::Type& type = spec.variables[variable].domain->type;
      names.push_back(group_.kind == Group::Kind::items
                          ? describe(spec, *type.element, take_value(part)) + " in " +
                                cell_name(variable, position)
                          : cell_name(variable, position) + " = " + describe(spec, type, take_value(part)));
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  model::InstancePtr instance_;
  Group group_;
  native::Budget& budget_;
  const model::VariableLayout& first_;
  State blank_;
  std::vector<Row> rows_;
  std::vector<std::string> texts_;
  std::vector<Key> keys_;
};

}  // namespace

std::unique_ptr<Family> heaps_of(const model::InstancePtr& instance, const Group& group,
                                 native::Budget& budget) {
  if (instance->layout.empty()) throw Unsupported("the game has no variables");
  return std::make_unique<Heaps>(instance, group, budget);
}

}  // namespace pagoda::sums
