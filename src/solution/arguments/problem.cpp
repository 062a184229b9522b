// The rules in words, since a reader does not see the spec.
#include "elaborate/build.hpp"
#include "report/text.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_orientations = 8;

Binders tidy_domains(const Pen& pen, Binders binders) {
  for (Binder& binder : binders)
    binder.domain =
        elaborate::with_parts(binder.domain, false, [&](auto& part) { return pen.algebra().tidied(part); });
  return binders;
}

Text range_in_words(const Pen& outer, const ExprPtr& value, const Binders& indices, const DomainPtr& given) {
  const Pen pen = outer.with(indices);
  const DomainPtr domain = tidy_domains(pen, Binders{{"", 0, given}})[0].domain;
  const Text each = indices.empty() ? Text() : pen.say(" for each {}", tidy_domains(pen, indices));
  if (domain->type == elaborate::bool_type) return pen.say("a truth value {}{}", value, each);
  if (domain->element)
    return pen.say(domain->type.kind == Type::Kind::bag
                       ? "a multiset {} with items in {}{}"
                       : "a sequence {} (numbered from 0) with items in {}{}",
                   value, domain->element, each);
  const ExprPtr fits = domain->kind == Domain::Kind::range
                           ? all_of({domain->low ? at_most(domain->low, value) : nullptr,
                                     domain->high ? at_most(value, domain->high) : nullptr})
                           : member(value, domain);
  if (!model::is_number(domain->type)) return pen.say("a value {}{}", fits, each);
  const Text noun = domain->type == elaborate::int_type ? "an integer " : "a real number ";
  return noun + pen.text(domain->kind == Domain::Kind::whole || is_true(fits) ? value : fits) + each;
}

// Indices with no names get some.
Binders lettered(Binders indices) {
  for (size_t i = 0; i < indices.size(); ++i) {
    const bool is_hidden =
        indices[i].name.empty() || indices[i].name.find_first_of(". ") != std::string::npos;
    if (is_hidden)
      indices[i].name = indices.size() == 1 ? "i"
                        : i < 3             ? std::string(1, "xyz"[i])
                                            : "i" + std::to_string(i);
  }
  return indices;
}

Text story_of(const model::Spec& spec) {
  Texts words;
  for (std::string line : report::split_lines(spec.source->text)) {
    if (!line.starts_with('#')) break;
    if (line.ends_with('\r')) line.pop_back();
    words.emplace_back(line.substr(std::min(line.find_first_not_of("# "), line.size())));
  }
  return joined(words, " ");
}

Text start_of(const Pen& pen, const model::Spec& spec) {
  Texts parts, open;
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const model::Variable& each = spec.variables[i];
    const Pen inner = pen.with(lettered(each.indices));
    const ExprPtr cell = variable(spec, i, mapped(each.indices, local)),
                  value = pen.algebra().tidied(each.initial);
    if (!value) open.push_back(inner.text(cell));
    if (value && cell->type != elaborate::bool_type) parts.push_back(inner.text(equal(cell, value)));
    if (value && cell->type == elaborate::bool_type)
      parts.push_back(
          inner.say(value->op == Op::literal ? "{} is {}" : "{} is true just if {}", cell, value));
  }
  if (!open.empty()) parts.push_back(listed(open) + " may have any value");
  const Text condition =
      spec.start_conditions.empty() ? Text() : ", provided that " + tidy(pen, all_of(spec.start_conditions));
  return parts.empty() ? Text() : "At the start " + joined(parts, "; ") + condition + ".";
}

// A placement is read from hidden tables, by its orientation. Each orientation is written out instead.
Blocks orientations_of(const Pen& outer, size_t index) {
  const model::Move& move = outer.spec().moves[index];
  Algebra& algebra = outer.algebra();
  const auto is_table = [&](const ExprPtr& part) {
    return part->op == Op::constant &&
           outer.spec().constants[part->index].name.find('.') != std::string::npos;
  };
  const Exprs tables = parts_of(all_of({move.guard}), is_table, true);
  if (tables.empty()) return {};
  Binders open = tidy_domains(outer, move.arguments);
  const auto way = std::ranges::find_if(open, [&](const Binder& each) { return reads(tables[0], {each}); });
  const auto place = static_cast<size_t>(way - open.begin());
  const auto ways = way == open.end() ? Exprs{nullptr}
                                      : algebra.values_of(*way->domain, most_orientations).value_or(Exprs());
  if (way != open.end()) open.erase(way);
  const Pen pen = outer.with(move.arguments);
  Blocks items;
  for (const ExprPtr& each : ways) {
    Exprs arguments = mapped(move.arguments, local);
    if (each) arguments[place] = each;
    const Effect effect = play(algebra, {}, index, arguments);
    Texts stores;
    for (const auto& [array, cells] : effect.next.stores) {
      for (const Store& store : cells) {
        if (!store.over.empty()) return {};
        stores.push_back(pen.say("{} to {}{}",
                                 algebra.simplified(variable(pen.spec(), array, store.subscripts)),
                                 store.value, is_true(store.when) ? Text() : pen.say(" if {}", store.when)));
      }
    }
    for (const auto& [scalar, value] : effect.next.values)
      stores.push_back(pen.say("{} to {}", variable(pen.spec(), scalar), value));
    const Text who = move.player ? "Only for " + pen.player(*move.player) + ". " : "";
    items.push_back(
        item(pen.move(index, arguments) + ".",
             {paragraph(who +
                        pen.say("Choose {} such that {}. Set {}.",
                                listed(mapped(open, [&](const Binder& one) { return pen.text(local(one)); })),
                                effect.legal, listed(stores)))}));
  }
  return move.cost ? Blocks() : items;
}

Blocks move_in_words(const Pen& outer, size_t index) {
  const model::Move& move = outer.spec().moves[index];
  try {
    if (Blocks items = orientations_of(outer, index); !items.empty()) return items;
  } catch (const Unsupported&) {
    // Then it is told with its tables.
  }
  const Pen pen = outer.with(move.arguments);
  Text text = move.player ? "Only for " + pen.player(*move.player) + ". " : "";
  const ExprPtr guard = pen.algebra().tidied(all_of({move.guard}));
  if (!move.arguments.empty())
    text += pen.say(is_true(guard) ? "Choose {}. " : "Choose {} such that {}. ",
                    tidy_domains(pen, move.arguments), is_true(guard) ? Text() : pen.text(guard));
  if (move.arguments.empty() && !is_true(guard)) text += pen.say("This needs {}. ", guard);
  text += move.body.empty() ? "Nothing changes." : capitalised(statements_in_words(pen, move.body)) + ".";
  if (move.cost) text += " It costs " + tidy(pen, move.cost) + ".";
  return {item(pen.move(index, mapped(move.arguments, local)) + ".", {paragraph(text)})};
}

Text ending_of(const Pen& pen, const model::Spec& spec) {
  Texts sentences;
  for (const model::EndRule& rule : spec.end_rules)
    sentences.push_back((sentences.empty() ? "" : "Failing that, ") +
                        (rule.winner ? pen.player(*rule.winner) + " wins" : "it is a draw") + " as soon as " +
                        tidy(pen, rule.condition) + ".");
  bool is_settled = !spec.players || spec.payoff;
  for (const model::StuckRule& rule : spec.stuck_rules) {
    const char* verb = rule.outcome == model::Outcome::win    ? "wins"
                       : rule.outcome == model::Outcome::draw ? "draws"
                                                              : "loses";
    sentences.push_back(filled("A player who cannot move {}{}.",
                               {verb, rule.condition ? " if " + tidy(pen, rule.condition) : Text()}));
    is_settled = is_settled || !rule.condition;
  }
  if (!is_settled)
    sentences.emplace_back(spec.stuck_rules.empty() ? "A player who cannot move loses."
                                                    : "Otherwise such a player loses.");
  if (spec.payoff)
    sentences.push_back(filled("At the end {} pays {} the amount {}.",
                               {pen.player(1), pen.player(0), tidy(pen, spec.payoff)}));
  return joined(sentences, " ");
}

}  // namespace

Text statements_in_words(Pen pen, const model::Block& block) {
  using enum model::Statement::Kind;
  Texts parts;
  for (const model::Statement& statement : block) {
    const Text value = tidy(pen, statement.value);
    if (statement.kind == let || statement.kind == loop) pen = pen.with({statement.binder});
    const auto inner = [&](const model::Block& body) {
      return body.size() == 1 ? statements_in_words(pen, body) : "(" + statements_in_words(pen, body) + ")";
    };
    const auto all = [&](const Exprs& exprs) {
      return joined(mapped(exprs, [&](const ExprPtr& each) { return tidy(pen, each); }), ", ");
    };
    switch (statement.kind) {
      case assign:
        parts.push_back(
            pen.say(statement.targets.size() == 1 ? "set {} to {}" : "set ({}) to ({}), all at once",
                    all(statement.targets), all(statement.values)));
        break;
      case let: parts.push_back(pen.say("let {} be {}", local(statement.binder), value)); break;
      case branch:
        parts.push_back(
            "if " + value + ", " + inner(statement.body) +
            (statement.otherwise.empty() ? Text() : ", and otherwise " + inner(statement.otherwise)));
        break;
      case loop:
        parts.push_back(
            pen.say("for each {}, {}", tidy_domains(pen, Binders{statement.binder}), inner(statement.body)));
        break;
      case require: parts.push_back("the move is allowed only if now " + value); break;
      case again: parts.emplace_back("the same player moves again"); break;
    }
  }
  return joined(parts, "; ");
}

Text script_in_words(const Pen& outer, const model::Script& script) {
  using enum model::PlanStep::Kind;
  Pen pen = outer;
  Texts parts;
  for (const model::PlanStep& step : script) {
    const Text value = tidy(pen, step.value);
    if (step.kind == let || step.kind == loop) pen = pen.with({step.binder});
    const Exprs arguments =
        mapped(step.arguments, [&](const ExprPtr& each) { return pen.algebra().tidied(each); });
    const auto inner = [&](const model::Script& body) {
      return body.size() == 1 ? script_in_words(pen, body) : "(" + script_in_words(pen, body) + ")";
    };
    const Text keeping =
        step.keeping ? ", which keeps " + tidy(pen.with({step.moves}), step.keeping) : Text();
    switch (step.kind) {
      case move: parts.push_back("play " + pen.move(step.callee, arguments)); break;
      case plan:
        parts.push_back("carry out " +
                        Text(call_math(pen.spec().plans[step.callee].name,
                                       mapped(arguments, [&](auto& each) { return pen.math(each); }))));
        break;
      case let: parts.push_back(pen.say("let {} be {}", local(step.binder), value)); break;
      case branch:
        parts.push_back("if " + value + ", " + inner(step.body) +
                        (step.otherwise.empty() ? Text() : ", and otherwise " + inner(step.otherwise)));
        break;
      case loop:
        parts.push_back(
            pen.say("for each {} in turn, {}", tidy_domains(pen, Binders{step.binder}), inner(step.body)) +
            keeping);
        break;
      case repeat: parts.push_back("as long as " + value + ", " + inner(step.body) + keeping); break;
    }
  }
  return joined(parts, "; ");
}

Blocks rules_of(const Pen& pen, const model::Spec& spec) {
  Blocks blocks;
  write(blocks, story_of(spec));
  Texts given, state;
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    const model::Parameter& each = spec.parameters[i];
    const DomainPtr& domain = each.cell ? each.cell : each.domain;
    given.push_back(range_in_words(
        pen, elaborate::make_reference(Op::parameter, domain->type, i, mapped(each.indices, local), {}),
        lettered(each.indices), domain));
  }
  for (size_t i = 0; i < spec.variables.size(); ++i) {
    const model::Variable& each = spec.variables[i];
    state.push_back(range_in_words(pen, variable(spec, i, mapped(each.indices, local)),
                                   lettered(each.indices), each.domain));
  }
  Blocks moves;
  for (size_t i = 0; i < spec.moves.size(); ++i) append(moves, move_in_words(pen, i));
  const Text assumed =
      spec.assumptions.empty() ? Text() : ", such that " + tidy(pen, all_of(spec.assumptions));
  const Text turns =
      spec.players ? pen.player(0) + " and " + pen.player(1) + " move in turn, " + pen.player(0) + " first."
                   : Text();
  blocks.push_back(
      paragraph(joined({given.empty() ? Text() : "We are given " + listed(given) + assumed + ".",
                        state.empty() ? Text() : "A position consists of " + joined(state, "; ") + ".",
                        start_of(pen, spec), turns,
                        spec.moves.empty()  ? ""
                        : moves.size() == 1 ? "There is one kind of move."
                                            : "The moves are:"},
                       " "),
                "The rules."));
  append(blocks, moves);
  write(blocks, ending_of(pen, spec));
  return blocks;
}

}  // namespace pagoda::solution
