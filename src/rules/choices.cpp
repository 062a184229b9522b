#include "rules/choices.hpp"

#include "logic/binder.hpp"
#include "rules/distance.hpp"
#include "rules/witness.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

constexpr int max_choice_offset = 1'000'000;

size_t place_in(const Arguments& words, const std::string& key, size_t count) {
  if (!words.value(key)) throw Unsupported("a choice lacks its " + key);
  return static_cast<size_t>(words.number(key, 0, 0, static_cast<int>(count) - 1));
}

encode::Values chosen_arguments(const Arguments& words, const model::Move& move,
                                const encode::Values& names) {
  encode::Values arguments;
  for (const model::Binder& argument : move.arguments) {
    const std::string place = std::to_string(arguments.size());
    const logic::Sort sort = encode::sort_of(argument.domain->type);
    const int plus = words.number("plus" + place, 0, -max_choice_offset, max_choice_offset);
    Term value = sort == logic::Sort::boolean ? logic::boolean(plus != 0) : logic::number(plus, sort);
    if (words.value("name" + place)) {
      const encode::Value& name = names[place_in(words, "name" + place, names.size())];
      if (name.is_collection() || name.term().sort() != sort)
        throw Unsupported("a choice does not fit its move");
      value = plus == 0 ? name.term() : name.term() + value;
    }
    arguments.emplace_back(value);
  }
  return arguments;
}

// If any of finitely many ints is selected then so is a least, and a greatest.
Term is_extreme(Context& context, const Arguments& words, const model::Expr& fold, const encode::Binding& one,
                const Term& selected) {
  if (!words.has("least") && !words.has("greatest")) return logic::boolean(true);
  if (!has_extremes(fold)) throw Unsupported("a choice has no least or greatest value");
  const Term& value = one.variables.at(0);
  const Term rival = context.encoder().fresh(logic::Sort::integer);
  return logic::forall({rival}, logic::implies(logic::substitute(selected, {value}, {rival}),
                                               words.has("least") ? logic::less_equal(value, rival)
                                                                  : logic::less_equal(rival, value)));
}

}  // namespace

void require_choices(Context& context, const Situation& here, const std::string& occasion,
                     const Target& target) {
  encode::Encoder& encoder = context.encoder();
  Terms can_choose;
  for (const std::string& argument : context.arguments().values("choice")) {
    const Arguments words = words_in(argument);
    const std::vector<Selection> all = selections_in(context.spec(), claim_named_in(context, words));
    const Selection& selection = all[place_in(words, "selection", all.size())];
    const size_t move = place_in(words, "move", context.spec().moves.size());
    const model::Expr& fold = *selection.fold;
    const std::string text = occasion + ", `" + context.spec().moves[move].name + "` where " +
                             quoted(fold.operands[1]) + (selection.truth ? " holds" : " fails");
    for (const encode::Binding& one : encoder.bind(fold.binders, here.frame(), {}, "@choice.").cases) {
      const Term body = encoder.encode(*fold.operands[1], one.frame).term();
      const Term selected =
          logic::logical_and({one.condition, encoder.encode(*fold.operands[0], one.frame).term(),
                              selection.truth ? body : logic::logical_not(body)});
      can_choose.push_back(logic::exists(one.variables, selected));
      const Situation chosen =
          here.assuming(selected).assuming(is_extreme(context, words, fold, one, selected));
      const encode::Transition played =
          encoder.play(here.now, move, chosen_arguments(words, context.spec().moves[move], one.values));
      context.require("choice: legal", text + " is legal", chosen, can_be_played(context, chosen, played),
                      Role::method);
      target.require("choice", text, context.after(chosen, played));
    }
  }
  context.require("choice: covered", occasion + ", there is a place for such a move", here,
                  logic::logical_or(can_choose), Role::method);
}

}  // namespace pagoda::rules
