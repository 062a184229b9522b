#pragma once

#include <functional>
#include <set>

#include "model/expr.hpp"

// Plans: procedures that play moves. In a plan, `start(...)` reads the state in which the plan was called.
namespace pagoda::model {

struct Spec;
struct PlanStep;
using Script = std::vector<PlanStep>;

struct PlanStep {
  enum class Kind {
    move,    // callee(arguments)
    plan,    // likewise
    let,     // binder = value
    branch,  // if value then body else otherwise
    loop,    // for binder: body
    repeat,  // while value: body
  };
  Kind kind = Kind::move;
  size_t callee = 0;
  std::vector<ExprPtr> arguments = {};
  Binder binder = {};
  ExprPtr value = {};
  Script body = {};
  Script otherwise = {};
  // The hints of a loop. They may read `moves`, the number played so far in the plan or the line.
  Binder moves = {};
  ExprPtr keeping = {};
  std::vector<ExprPtr> measure = {};
  Span span = {};
};

struct Plan {
  std::string name;
  std::vector<Binder> arguments;
  Script body;  // calls only earlier plans and this one
  // Its contract, which is a hint. Just the plans that call themselves have a measure.
  std::vector<ExprPtr> measure;
  ExprPtr needs;
  std::vector<ExprPtr> gives;  // read at the end, with `moves`; `takes` is among them
  Binder moves;
  Span span;
};

// What a script may play, through the plans that it calls too.
struct Repertoire {
  std::set<size_t> moves;
  std::set<size_t> plans;
};
Repertoire repertoire_of(const Spec& spec, const Script& script);

// Visits the expressions that decide what the script plays, in its plans too. Hints are left out.
void for_each_part(const Spec& spec, const Script& script, const std::function<void(const ExprPtr&)>& visit);

}  // namespace pagoda::model
