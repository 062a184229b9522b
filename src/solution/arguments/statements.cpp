// Claims and definitions in words.
#include "elaborate/build.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

const std::map<std::string, std::string> signs{
    {"⟦", "A statement in double brackets stands for 1 if it is true, and for 0 if not."},
    {"#", "The sign # counts the cases in the braces after it."},
    {"⊕", "The nim-sum ⊕ adds binary digits without carrying."},
    {"⨁", "The sign ⨁ is the nim-sum of all the terms: their binary digits are added without carrying."}};

Text result_in_words(const Pen& pen, const model::Claim& claim) {
  Text text =
      claim.form == Form::drawn
          ? "neither player can force a win"
          : pen.player(claim.player) + (claim.form == Form::wins ? " can force a win" : " can avoid losing");
  if (claim.strategy) text += " with the strategy “" + pen.spec().strategies[*claim.strategy].name + "”";
  if (claim.count)
    text += " with at most " + tidy(pen, claim.count) +
            (value_of(claim.count) == Number(1) ? " move" : " moves") + " of their own";
  if (claim.from) text += " from every start where " + tidy(pen, claim.from);
  if (claim.exactly_when) text += " if and only if " + tidy(pen, claim.exactly_when);
  return text;
}

Text unrestricted(const Pen& outer, const model::Claim& claim) {
  const Pen pen = outer.with(claim.after ? claim.after->arguments : Binders());
  const Text subject = tidy(pen, claim.subject), count = tidy(pen, claim.count),
             when = tidy(pen, claim.exactly_when);
  const Text from = claim.from ? " from every start where " + tidy(pen, claim.from) : Text();
  if (claim.lemma) return subject;
  switch (claim.form) {
    case Form::well_formed:
      return "the rules always make sense: every value that they compute exists and lies in its range";
    case Form::initially: return "at the start " + subject;
    case Form::always: return "in every position that play can reach, " + subject;
    case Form::never: return "play never reaches a position where " + subject;
    case Form::invariant: return "no move changes " + subject;
    case Form::decreases: return "every move lowers " + subject;
    case Form::increases: return "every move raises " + subject;
    case Form::nonincreasing: return "no move raises " + subject;
    case Form::nondecreasing: return "no move lowers " + subject;
    case Form::step:
      return filled(
          "on every move{}, with primes for the values after it, {}",
          {claim.after ? " " + pen.move(claim.after->move, mapped(claim.after->arguments, local)) : Text(),
           subject});
    case Form::terminates:
      return "every play ends" +
             (!claim.count ? Text()
                           : (claim.count_is_exact ? " after exactly " : " within ") + count + " moves");
    case Form::finally: return "every play ends, and at its end " + subject;
    case Form::reachable:
      return "some play reaches a position where " + subject +
             (claim.count ? ", and the shortest takes " + count + " moves" : Text()) +
             (claim.exactly_when ? ", if and only if " + when : Text());
    case Form::exactly:
      return "play can reach exactly " + count + " positions" +
             (claim.subject ? " where " + subject : Text());
    case Form::line:
      return "the given moves can be played" + from +
             (claim.subject ? ", and lead to a position where " + subject : Text()) +
             (claim.count ? ", within " + count + " moves" : Text());
    case Form::losing_iff: return "the player to move loses if " + subject + ", and wins otherwise";
    case Form::grundy: return "the Grundy value of each position is " + subject;
    case Form::wins:
    case Form::never_loses:
    case Form::drawn: return result_in_words(pen, claim);
    case Form::isomorphic:
      return "this is the game " + claim.other->name + " in disguise, where " +
             listed(mapped(claim.mappings, [&](const model::Mapping& each) {
               const Pen inner = pen.with(each.indices);
               const std::string& name = each.to_parameter ? claim.other->parameters[each.target].name
                                                           : claim.other->variables[each.target].name;
               return "its " +
                      Text(call_math(name,
                                     mapped(each.indices,
                                            [&](const Binder& index) { return inner.math(local(index)); }))) +
                      " is " + tidy(inner, each.value);
             }));
    case Form::greatest:
    case Form::least:
      return filled("the {} value that {} can reach is {}",
                    {std::string(row_of(claim.form).word), subject, count});
    case Form::longest: return "the longest play has " + count + " moves";
    case Form::eventually: return "every play passes through a position where " + subject;
    case Form::unbounded: return subject + " can be made as large as we like";
    case Form::terminates_iff: return "every play ends if and only if at the start " + when;
    case Form::plays:
      return "there are exactly " + count + " plays" +
             (claim.subject ? " that stop on reaching " + subject : Text());
    case Form::cheapest: return "the cheapest play to a position where " + subject + " costs " + count;
    case Form::value: return "with best play on both sides the payoff is " + count + from;
  }
  return {};
}

}  // namespace

Text tidy(const Pen& pen, const ExprPtr& expr) {
  if (!expr) return {};
  Algebra& algebra = pen.algebra();
  return pen.text(rewritten(algebra.tidied(expr), [&](const ExprPtr& part) -> ExprPtr {
    const bool may_be_named = model::is_number(part->type) && part->op != Op::call &&
                              contains(part, Op::fold) && !algebra.abbreviation(part);
    const ExprPtr plain = may_be_named ? algebra.simplified(part) : nullptr;
    return plain && algebra.abbreviation(plain) ? plain : nullptr;
  }));
}

Text statement_of(const Pen& pen, const model::Claim& claim) {
  return (claim.restriction ? "provided that " + tidy(pen, claim.restriction) + ", " : Text()) +
         unrestricted(pen, claim);
}

Blocks definitions_in(const Pen& pen, const Blocks& blocks, std::set<std::string>& known) {
  std::set<std::string> used;
  for_each_name(blocks, [&](const std::string& name) { used.insert(name); });
  const auto is_wanted = [&](const std::string& name) {
    return used.contains(name) && known.insert(name).second;
  };
  Blocks found;
  const auto add = [&](const Block& definition) {
    append(found, definitions_in(pen, {definition}, known));
    found.push_back(definition);
  };
  const model::Spec& spec = pen.spec();
  for (size_t i = 0; i < spec.constants.size(); ++i) {
    const model::Constant& each = spec.constants[i];
    if (!is_wanted(each.name)) continue;
    if (each.condition) {
      const auto value =
          pen.algebra().evaluate(elaborate::make_reference(Op::constant, each.type, i, {}, {}));
      add(paragraph(pen.with({each.unknown})
                        .say("Let {} be the real number with {}{}.", name_math(each.name),
                             pen.algebra().tidied(each.condition),
                             value ? pen.say(", that is {}", number(value->number())) : Text())));
      continue;
    }
    Exprs entries = mapped(each.entries, [&](const ExprPtr& entry) { return pen.algebra().tidied(entry); });
    for (size_t axis = each.shape.size(); axis-- > 0;) {
      Exprs rows;
      for (auto first = entries.begin(); each.shape[axis] > 0 && first != entries.end();
           first += static_cast<std::ptrdiff_t>(each.shape[axis]))
        rows.push_back(elaborate::make(Op::collection,
                                       elaborate::collection_type(Type::Kind::sequence, (*first)->type),
                                       {first, first + static_cast<std::ptrdiff_t>(each.shape[axis])}, {}));
      entries = std::move(rows);
    }
    if (!entries.empty()) add(display({{name_math(each.name), "=", pen.in_full(entries[0])}}));
  }
  for (size_t i = 0; i < spec.definitions.size(); ++i) {
    const model::Definition each = spec.definitions[i];
    if (!is_wanted(each.name)) continue;
    const Pen inner = pen.with(each.arguments);
    const ExprPtr call = elaborate::make_reference(Op::call, each.body->type, i,
                                                   mapped(each.arguments, local), {}),
                  body = pen.algebra().tidied(each.body);
    add(body->type == elaborate::bool_type ? paragraph(inner.say("Write {} to mean that {}.", call, body))
                                           : display({{inner.math(call), "=", inner.in_full(body)}}));
  }
  for (const auto& [sign, meaning] : signs) {
    if (is_wanted(sign)) found.insert(found.begin(), paragraph(meaning));
  }
  return found;
}

}  // namespace pagoda::solution
