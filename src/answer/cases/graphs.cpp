// What each form asks of a graph.
#include <fmt/format.h>

#include "answer/cases/readings.hpp"
#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "search/figures/figures.hpp"
#include "search/games/payoffs.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::answer {
namespace {

using model::Outcome;
using search::Node;

Objection out_of_reach(const model::Claim& claim, const model::Instance& instance) {
  return {fmt::format("no play leads to `{}`{}", model::quote(claim.subject->span), in_instance(instance))};
}

class GraphReader {
 public:
  GraphReader(const model::Claim& claim, const search::StateGraph& graph)
      : claim_(claim), graph_(graph), rules_(graph.table().interpreter()) {}

  Cases read() && {
    switch (claim_.form) {
      case Form::losing_iff:
      case Form::grundy: read_positions(); break;
      case Form::wins: claim_.count&& claim_.strategy ? read_strategy() : read_wins(); break;
      case Form::reachable: read_distance(); break;
      case Form::exactly: read_count(); break;
      case Form::terminates:
      case Form::terminates_iff:
      case Form::longest: read_lengths(); break;
      case Form::greatest:
        add(0, search::greatest_value(graph_, *claim_.subject), "there is no start");
        break;
      case Form::least: add(0, search::least_value(graph_, *claim_.subject), "there is no start"); break;
      case Form::plays:
        add(0, search::number_of_plays({graph_, claim_.subject}, claim_.subject != nullptr),
            "there are infinitely many plays");
        break;
      case Form::cheapest:
        add(0, search::least_cost(graph_, claim_.subject),
            fmt::format("no play leads to `{}`", model::quote(claim_.subject->span)));
        break;
      case Form::value: read_values(); break;
      default: throw Unsupported("this form has no `?`");
    }
    return std::move(cases_);
  }

 private:
  void add_case(Node node, model::Values values) {
    cases_.list.push_back({rules_.shared_instance(),
                           level_of(claim_) == Level::instance ? model::State() : graph_.state(node),
                           std::move(values)});
  }

  void add(Node node, const std::optional<model::Value>& value, bool is_certain = true) {
    cases_.is_whole = cases_.is_whole && value && is_certain;
    if (!value) return;
    add_case(node, {*value});
    cases_.list.back().is_presumed = !is_certain;
  }

  void add(Node node, const search::Figure& figure, const std::string& why_absent) {
    if (figure.is_absent) return object(node, why_absent, figure.play);
    const bool is_lowered = claim_.form == Form::least || claim_.form == Form::cheapest;
    add(node, is_lowered ? figure.at_most : figure.at_least, figure.known().has_value());
  }

  void object(Node node, const std::string& reason, const std::optional<evidence::Trace>& play) {
    add_case(node, {});
    if (cases_.objection) return;
    cases_.objection = {reason + in_instance(rules_.instance())};
    if (play) cases_.objection->plays.push_back({evidence::Note::Kind::advice, reason, play});
  }

  // The play is worked out only for the first case that has no answer.
  void object_at(Node node, const std::string& reason) {
    object(node, reason, cases_.objection ? std::nullopt : std::optional(graph_.trace_to(node)));
  }

  bool holds(Node node) const {
    return rules_.holds(claim_.subject, search::NodeStates(graph_, node).moment());
  }

  void read_positions() {
    const search::Cycles cycles(graph_);
    if (claim_.form == Form::grundy && cycles.any()) return object(0, "play need not end", cycles.lasso());
    std::vector<std::optional<uint32_t>> grundy(graph_.size());
    if (search::has_grundy_values(graph_.spec())) grundy = search::grundy_values(graph_, cycles);
    const search::SolvedGame game(graph_);
    cases_.is_whole = graph_.complete();
    for (Node node = 0; node < graph_.size(); ++node) {
      const std::optional<Outcome> outcome = game.outcome(node);
      if (outcome == Outcome::draw) {
        object_at(node, "a position is drawn");
      } else if (claim_.form == Form::grundy ? grundy[node].has_value() : outcome.has_value()) {
        add(node, claim_.form == Form::grundy ? model::Value(int64_t{*grundy[node]})
                                              : model::Value::boolean(outcome == Outcome::loss));
        if (grundy[node]) cases_.list.back().grundy = int64_t{*grundy[node]};
      }
    }
  }

  void read_wins() {
    const search::SolvedGame game(graph_, search::SolvedGame::Count::winners_moves);
    const Outcome wanted = claim_.player == 0 ? Outcome::win : Outcome::loss;
    for (Node start = 0; start < graph_.start_count(); ++start) {
      const std::optional<uint64_t> most = game.at_most(start, wanted);
      const std::optional<uint64_t> least = game.at_least(start, wanted);
      if (claim_.exactly_when) {
        add(start, model::Value::boolean(most.has_value()), most || !least);
      } else if (!least) {
        object_at(start,
                  model::player_name(graph_.spec(), claim_.player) + " cannot force a win from some start");
      } else {
        add(start, most ? std::optional<model::Value>(static_cast<int64_t>(*most)) : std::nullopt,
            most == least);
      }
    }
  }

  void read_strategy() {
    const search::Cycles cycles(graph_);
    if (cycles.any()) return object(0, "play by the strategy need not end", cycles.lasso());
    const search::PlayLengths lengths(graph_, cycles, claim_.player);
    for (Node start = 0; start < graph_.start_count(); ++start)
      add(start, int64_t{lengths.longest(start)}, graph_.complete());
  }

  void read_distance() {
    for (Node node = 0; node < graph_.size(); ++node) {
      try {
        if (holds(node)) return add(0, claim_.count ? static_cast<int64_t>(graph_.level_of(node)) : 1);
      } catch (const model::Fault&) {
        continue;  // a dead end
      }
    }
    if (!claim_.count) return add(0, model::Value::boolean(false), graph_.complete());
    if (!graph_.complete()) return add(0, std::nullopt);
    add_case(0, {});
    cases_.objection = out_of_reach(claim_, rules_.instance());
  }

  void read_count() {
    int64_t count = 0;
    for (Node node = 0; node < graph_.size(); ++node) count += holds(node) ? 1 : 0;
    add(0, count, graph_.complete());
  }

  void read_lengths() {
    const search::Plays plays(graph_, nullptr);
    const search::LongestPlays longest(plays);
    for (Node start = 0; start < graph_.start_count(); ++start) {
      search::Figure length = longest.from(start);
      if (claim_.exactly_when) {
        add(start, model::Value::boolean(length.known().has_value()), length.is_absent || length.known());
        continue;
      }
      if (length.is_absent && !cases_.objection) length = longest.with_play(start);
      add(start, length, "play need not end");
    }
  }

  void read_values() {
    const std::vector<std::optional<Number>> values = search::game_values(graph_);
    for (Node start = 0; start < graph_.start_count(); ++start) add(start, values[start]);
  }

  const model::Claim& claim_;
  const search::StateGraph& graph_;
  model::Interpreter& rules_;
  Cases cases_{{}, true};
};

}  // namespace

std::string in_instance(const model::Instance& instance) {
  if (instance.parameters.empty()) return "";
  return ", with " + model::describe_parameters(*instance.spec, instance.parameters);
}

search::Product product_for(const model::Spec& spec, const model::Claim& claim) {
  const model::Reads reads = model::reads_of(spec, claim.subject);
  return {reads.turn, reads.start,
          claim.strategy && claim.count ? &spec.strategies[*claim.strategy] : nullptr};
}

Cases read_graph(const model::Claim& claim, const search::StateGraph& graph) try {
  return GraphReader(claim, graph).read();
} catch (const search::ClaimFault& fault) {
  const std::string reason = fmt::format("`{}` faults", model::quote(claim.subject->span));
  return {{},
          true,
          Objection{reason + in_instance(graph.table().instance()),
                    {{evidence::Note::Kind::advice, reason + " where this play ends", fault.trace}}}};
}

Cases read_by_search(const evidence::Question& question, const model::InstancePtr& instance,
                     const search::Options& options, const Deadline& deadline) {
  const model::Claim& asked = question.claim;
  const bool counts_states = asked.form == Form::exactly && !asked.subject;
  const bool asks_winner = asked.form == Form::wins && asked.exactly_when && !has_free_start(*question.spec);
  if (asked.form != Form::reachable && !counts_states && !asks_winner) return {};
  evidence::Question plain{
      question.spec,
      discover::claim_of(asked.name, counts_states ? Form::well_formed : asked.form, asked.subject)};
  plain.claim.player = asked.player;
  for (const model::Value& value : instance->parameters) {
    const Number number = value.is_collection() ? 0 : value.number();
    plain.settings.push_back({plain.settings.size(), number, number});
    if (value.is_collection()) plain.settings.back().items = value;
  }
  const evidence::Finding finding = search::Searcher(options).decide(plain, deadline);
  const bool is_true = finding.verdict == model::Verdict::proved;
  if (!is_true && (finding.verdict != model::Verdict::refuted || counts_states)) return {};
  Case found{instance, {}, {model::Value::boolean(is_true)}};
  if (asks_winner) found.state = instance->fixed_start;
  if (counts_states) found.values = {static_cast<int64_t>(finding.searched.at(0).states)};
  if (asked.form != Form::reachable || !asked.count) return {{found}, true};
  if (!is_true) return {{{instance}}, true, out_of_reach(asked, *instance)};
  if (!finding.trace) return {};
  found.values = {std::ssize(finding.trace->steps) - 1};
  return {{found}, true};
}

}  // namespace pagoda::answer
