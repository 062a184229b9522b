#pragma once

#include <functional>

#include "model/instance.hpp"

// What the text of the rules shows to be independent.
namespace pagoda::sums {

// The players alternate, and the game ends just when the player to move cannot, who then loses.
bool is_normal_play(const model::Spec& spec);

// Some variables, and all the moves that read or write any of them. Those moves use no other variable.
struct Group {
  enum class Kind {
    items,   // one bag: a move looks at one item, and otherwise only adds and removes
    counts,  // likewise, with the bag kept as an array of counts, as a bag of tuples is
    rows,    // arrays: a move keeps to the first subscript that one of its arguments names
    whole,
  };
  Kind kind = Kind::whole;
  std::vector<size_t> variables;
  std::vector<size_t> moves;
  std::vector<size_t> row_arguments = {};  // for each move
};

std::vector<Group> groups_of(const model::Spec& spec);

// Whether every cell that it reads has the local in `slot` as its first subscript.
bool keeps_to_row(const model::Spec& spec, const model::ExprPtr& expr, size_t slot);

// The same instance with only the group's moves and, if a row is given, only those in that row.
model::InstancePtr game_of(const model::InstancePtr& instance, const Group& group,
                           const std::optional<model::Value>& row = {});

// Calls `visit` on the move's guard, and on each expression of its arguments and its body.
void for_each_part(const model::Move& move, const std::function<void(const model::ExprPtr&)>& visit);

model::ExprPtr literal_of(const model::Type& type, model::Value value);

}  // namespace pagoda::sums
