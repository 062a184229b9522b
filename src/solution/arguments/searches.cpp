// Verdicts that rest on a search or on one play.
#include "solution/arguments/searches.hpp"
#include "model/describe.hpp"
#include "report/storyboard.hpp"
#include "solution/arguments/graph.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_rows = 70;
constexpr size_t most_listed = 150;
constexpr size_t most_instances_shown = 4;
constexpr size_t longest_best_play = 60;
constexpr Work work_per_graph = 2e6;

// A reason quotes the spec in backquotes.
Text unquoted(std::string words) {
  std::erase(words, '`');
  return words;
}

bool is_about_results(Form form) {
  return row_of(form).about >= model::FormRow::About::results && form != Form::value;
}

// What a reader can take from the graph of one instance.
class Atlas {
 public:
  Atlas(const Desk& desk, const Graph& graph)
      : desk_(desk), graph_(graph), artist_(graph.instance, {&graph.nodes[0].state}, {}) {}

  Blocks blocks() {
    const Form form = desk_.claim().form;
    if (form == Form::grundy) return grundy_values();
    if (!is_about_results(form)) return levels();
    if (form == Form::losing_iff || graph_.starts > 1) return outcomes();
    Blocks blocks;
    const std::optional<model::Outcome> result = graph_.nodes[0].outcome;
    for (const size_t player : {size_t{0}, size_t{1}}) {
      if (result != (player == 0 ? model::Outcome::loss : model::Outcome::win))
        write(blocks, replies_of(player));
    }
    return blocks;
  }

 private:
  Text position(const Graph::Node& node) {
    const std::string text = report::one_line(artist_.draw(node.state, nullptr));
    return desk_.spec().players && !desk_.spec().impartial &&
                   (desk_.claim().form == Form::losing_iff || graph_.starts > 1)
               ? text + ", " + desk_.player(node.state.turn) + " to move"
               : text;
  }
  Text move(const model::Action& action) const { return model::describe(desk_.spec(), action); }

  Blocks levels() {
    const bool lists = graph_.nodes.size() <= most_listed;
    std::vector<Texts> cells(graph_.nodes.back().depth + 1);
    if (cells.size() > most_rows) return {};
    for (const Graph::Node& node : graph_.nodes) cells[node.depth].push_back(lists ? position(node) : Text());
    const Form form = desk_.claim().form;
    if (lists && graph_.nodes.size() <= most_rows &&
        (form == Form::terminates || form == Form::finally || form == Form::longest || form == Form::plays ||
         form == Form::eventually || form == Form::cheapest || form == Form::value))
      return successors();
    std::vector<Texts> rows{{"moves", lists ? "positions that are first reached then" : "new positions"}};
    for (const Texts& level : cells)
      rows.push_back(
          {std::to_string(rows.size() - 1), lists ? joined(level, "; ") : model::grouped(level.size())});
    return {
        paragraph(
            "Make every legal move from each position found so far, and note the positions that are new."),
        table(rows),
        paragraph("One more move gives nothing new, so these " +
                  model::counted(graph_.nodes.size(), "position") + " are all that play can reach.")};
  }

  Blocks successors() {
    std::vector<Texts> rows{{"number", "position", "moves lead to"}};
    for (const Graph::Node& node : graph_.nodes) {
      const Texts targets =
          mapped(node.moves, [](const auto& each) { return Text(std::to_string(each.second + 1)); });
      rows.push_back(
          {std::to_string(rows.size()), position(node), targets.empty() ? "none" : joined(targets, ", ")});
    }
    return {paragraph("Here is every position that play can reach, from the start on, with all its moves."),
            table(rows)};
  }

  Blocks grundy_values() {
    model::Interpreter interpreter(graph_.instance, report::illustration_limit());
    std::vector<Texts> rows{{"position", "values one move on", "value"}};
    const auto value = [&](size_t node) {
      return interpreter.evaluate(*desk_.claim().subject, {&graph_.nodes[node].state}).number();
    };
    for (size_t i = 0; i < graph_.nodes.size() && i < most_rows; ++i) {
      std::set<Number> next;
      for (const auto& each : graph_.nodes[i].moves) next.insert(value(each.second));
      rows.push_back({position(graph_.nodes[i]),
                      joined(mapped(next, [](const Number& each) { return Text(each.text()); }), ", "),
                      value(i).text()});
    }
    return {
        paragraph(
            std::string("The Grundy value of a position is the least whole number that no move leads to. ") +
            (graph_.nodes.size() > most_rows ? "The table begins:" : "Each row bears that out:")),
        table(rows)};
  }

  Blocks outcomes() {
    Texts lost, drawn;
    std::vector<Texts> rows{{"won position", "winning move", "which leaves"}};
    for (const Graph::Node& node : graph_.nodes) {
      if (node.outcome != model::Outcome::win) {
        Texts& list = node.outcome == model::Outcome::loss ? lost : drawn;
        if (list.size() <= most_listed) list.push_back(position(node));
      } else if (!node.moves.empty() && rows.size() <= most_rows) {
        const auto& [action, next] = best_move(graph_, node);
        rows.push_back({position(node), move(action), position(graph_.nodes[next])});
      }
    }
    Blocks blocks{
        paragraph("Work backwards from the finished games: a position is won for the player to move if some "
                  "move leaves a lost one, and lost if every move leaves a won one.")};
    write(blocks,
          (lost.size() > most_listed ? "The first lost positions are: " : "The lost positions are: ") +
              joined(lost, "; ") + ".");
    if (!drawn.empty())
      write(blocks, "Neither player can force a win from: " + joined(drawn, "; ") +
                        (drawn.size() > most_listed ? "; and more." : "."));
    write(blocks, std::string("No move leads from one lost position to another. ") +
                      (rows.size() > most_rows ? "Here are winning moves for the first of the won ones:"
                                               : "From each won one there is a move to a lost one:"));
    blocks.push_back(table(rows));
    return blocks;
  }

  Blocks replies_of(size_t player) {
    std::vector<Texts> rows{{"position", "move"}};
    std::vector<size_t> met{0};
    for (size_t i = 0; i < met.size() && rows.size() <= most_rows; ++i) {
      const Graph::Node& node = graph_.nodes[met[i]];
      if (node.state.turn == player && !node.moves.empty()) {
        rows.push_back({position(node), move(best_move(graph_, node).first)});
        add_once(met, best_move(graph_, node).second);
      }
      for (size_t k = 0; node.state.turn != player && k < node.moves.size(); ++k)
        add_once(met, node.moves[k].second);
    }
    const std::string name = desk_.player(player);
    if (rows.size() == 1) return {paragraph("The game is decided before " + name + " has to choose a move.")};
    if (rows.size() <= most_rows)
      return {paragraph("This table gives " + name +
                        "'s move in every position that the opponent can bring about. Following it, " + name +
                        " never loses."),
              table(rows)};
    rows.resize(std::min(graph_.nodes[0].moves.size() + 2, most_rows / 4));
    evidence::Trace play{graph_.instance->parameters, {{std::nullopt, graph_.nodes[0].state}}};
    for (const Graph::Node* node = graph_.nodes.data();
         !node->moves.empty() && play.steps.size() < longest_best_play;) {
      const auto& [action, next] = best_move(graph_, *node);
      node = &graph_.nodes[next];
      play.steps.push_back({action, node->state});
    }
    Blocks blocks{paragraph(name + "'s whole strategy is too long to print. It begins so:"), table(rows),
                  paragraph("With best play on both sides the game goes:")};
    append(blocks, play_shown(desk_, play));
    return blocks;
  }

  const Desk& desk_;
  const Graph& graph_;
  report::Artist artist_;
};

std::optional<Graph> graph_for(const Desk& desk, const model::Values& parameters) {
  const model::InstancePtr instance = report::instance_if_sound(desk.results().spec, parameters);
  const bool keeps_turn =
      row_of(desk.claim().form).about == model::FormRow::About::player || desk.claim().form == Form::drawn;
  return instance ? graph_of(instance, desk.claim(), keeps_turn, desk.deadline().limited_to(work_per_graph))
                  : std::nullopt;
}

Blocks atlas_of(const Desk& desk, const model::Values& parameters) {
  const auto graph = graph_for(desk, parameters);
  return graph && !graph->nodes.empty() ? Atlas(desk, *graph).blocks() : Blocks();
}

}  // namespace

Text scope_in_brackets(const Desk& desk) {
  const std::string& scope = desk.finding().scope;
  const size_t method = scope.starts_with("by ") ? 0 : scope.rfind(", by ");
  return method == 0 || scope.empty() ? Text() : " (" + unquoted(scope.substr(0, method)) + ")";
}

Blocks the_play(const Desk& desk, const std::string& opening) {
  const evidence::Trace& play = *desk.finding().trace;
  const std::string sizes = play.parameters.empty()
                                ? ""
                                : "Take " + model::describe_parameters(desk.spec(), play.parameters) + ". ";
  Blocks blocks{paragraph(sizes + opening)};
  const ExprPtr& subject = desk.claim().subject;
  Exprs watched;
  if (subject && !desk.claim().lemma && !desk.claim().after) {
    const ExprPtr plain = primed(desk.algebra().simplified(subject), false);
    watched = model::is_number(plain->type) ? Exprs{plain} : parts_of(plain, is_total);
    for (const ExprPtr& each : watched) desk.algebra().name(each, "STUVW");
  }
  append(blocks, play_shown(desk, play, watched));
  return blocks;
}

Argument argue_search(Desk& desk) {
  if (std::optional<Argument> argument = argue_shortcut(desk)) return *argument;
  const model::Claim& claim = desk.claim();
  const evidence::Finding& finding = desk.finding();
  Argument argument;
  const bool play_is_proof =
      finding.trace &&
      (claim.form == Form::line || (claim.form == Form::reachable && !claim.count && !claim.exactly_when));
  if (finding.trace)
    argument.steps = the_play(desk, play_is_proof ? "Each move of this play is legal, and it ends as claimed:"
                                                  : "Here is such a play:");
  if (play_is_proof) {
    if (finding.searched.size() > 1)
      write(argument.steps,
            "The computer found such a play in each of the other cases too" + scope_in_brackets(desk) + ".");
    argument.idea = "One play is enough.";
    argument.hints = {"Try working backwards from the goal.",
                      "It can be done in " + model::counted(finding.trace->steps.size() - 1, "move") + "."};
    return argument;
  }
  argument.idea = "There are only finitely many cases, and they can be gone through one by one.";
  argument.hints = {is_about_results(claim.form)
                        ? "Work backwards from the finished games."
                        : "List the positions that one move can reach, then two, and so on."};
  if (claim.strategy) write(argument.steps, strategy_in_words(desk, desk.spec().strategies[*claim.strategy]));
  argument.steps.push_back(
      paragraph("This proof is an exhaustive search, made by computer (" + unquoted(finding.scope) + ")."));
  if (claim.strategy) write(argument.steps, "It followed the strategy against every play of the opponent's.");
  const size_t shown = claim.strategy                                    ? 0
                       : finding.searched.size() <= most_instances_shown ? finding.searched.size()
                                                                         : 1;
  for (size_t i = 0; i < shown; ++i) {
    const model::Values& parameters =
        finding.searched[shown == 1 ? finding.searched.size() / 2 : i].parameters;
    const Blocks atlas = atlas_of(desk, parameters);
    if (finding.searched.size() == 1) write(argument.steps, atlas);
    if (finding.searched.size() > 1 && !atlas.empty())
      argument.steps.push_back(item((shown == 1 ? "For example, with " : "With ") +
                                        model::describe_parameters(desk.spec(), parameters) + ".",
                                    atlas));
  }
  if (claim.form == Form::reachable && claim.count)
    write(argument.steps,
          "No position that meets the goal is reached in fewer moves than the play above has.");
  if (is_about_states(claim.form)) write(argument.steps, "The claim holds in each position.");
  return argument;
}

std::optional<Argument> argue_by_table(Desk& desk) {
  const model::Claim& claim = desk.claim();
  const bool suits = is_about_results(claim.form) || claim.form == Form::always ||
                     claim.form == Form::never || claim.form == Form::terminates ||
                     claim.form == Form::finally;
  model::Values parameters;
  for (const logic::Term& parameter : desk.context().encoder().parameters()) {
    if (!parameter.is_constant()) return std::nullopt;
    parameters.emplace_back(Number(parameter.value()));
  }
  const auto graph = suits && !claim.strategy && !claim.lemma ? graph_for(desk, parameters) : std::nullopt;
  if (!graph || !graph->has_all_starts || graph->nodes.empty() || graph->nodes.size() > most_rows)
    return std::nullopt;
  Argument argument{"There are few enough positions to go through them all.",
                    {is_about_results(claim.form) ? "Work backwards from the finished games."
                                                  : "List the positions that play can reach."},
                    Atlas(desk, *graph).blocks()};
  write(argument.steps, "The claim can be read off.");
  return argument;
}

Argument argue_refutation(Desk& desk) {
  const evidence::Finding& finding = desk.finding();
  Argument argument{finding.trace ? "One example shows that the claim is false." : "The claim is false.",
                    {"Try small cases before you try to prove it."}};
  const std::optional<Argument> by_shortcut = argue_shortcut(desk);
  if (by_shortcut) {
    argument = *by_shortcut;
  } else if (finding.trace) {
    argument.steps =
        the_play(desk, finding.trace->steps.size() > 1 ? "Consider this play:" : "Consider this start:");
  }
  if (!finding.reason.empty())
    write(argument.steps,
          (by_shortcut ? "So the claim fails: " : "The claim fails here: ") + unquoted(finding.reason) + ".");
  if (by_shortcut) return argument;
  if (finding.derivation) {
    const Texts lemmas = mapped(finding.derivation->use.lemmas, cited);
    write(argument.steps, lemmas.empty()
                              ? "That is checked by the solver."
                              : "That follows from " + listed(lemmas) + ", with these values put in.");
    return argument;
  }
  const Form form = desk.claim().form;
  const bool needs_all = (is_about_results(form) && !desk.claim().strategy && form != Form::grundy) ||
                         form == Form::reachable || form == Form::exactly;
  if (!needs_all) return argument;
  write(argument.steps, "That was found by an exhaustive search.");
  write(argument.steps, atlas_of(desk, finding.trace              ? finding.trace->parameters
                                       : finding.searched.empty() ? model::Values()
                                                                  : finding.searched.back().parameters));
  return argument;
}

}  // namespace pagoda::solution
