#include "cli/play_command.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>

#include "cli/terminal.hpp"
#include "play/session.hpp"
#include "report/storyboard.hpp"
#include "support/files.hpp"

namespace pagoda::cli {
namespace {

constexpr size_t largest_saved_report = size_t{256} << 20;

size_t place_of_name(const std::string& name, const report::Lines& names, const std::string& kind) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  throw InputError(Diagnostic{{},
                              "the spec has no " + kind + " named `" + name + "`",
                              names.empty() ? "" : "it has " + report::listed(names)});
}

template <class Declaration>
std::optional<size_t> declaration_named(const std::string& name, const std::vector<Declaration>& declarations,
                                        const std::string& kind) {
  if (name.empty()) return std::nullopt;
  report::Lines names;
  names.reserve(declarations.size());
  for (const Declaration& declaration : declarations) names.push_back(declaration.name);
  return place_of_name(name, names, kind);
}

play::Seating seating_for(const PlayOptions& options, std::optional<size_t> strategy, size_t to_move) {
  const model::Spec& spec = *options.spec;
  if (options.as == "both" || (!spec.players && options.as.empty())) return {{true, true}, strategy};
  size_t user = strategy ? 1 - spec.strategies[*strategy].player : to_move;
  if (!options.as.empty()) {
    user = place_of_name(options.as,
                         spec.players ? spec.enumerations[*spec.players].members : report::Lines{}, "player");
  }
  return {{user == 0, user == 1}, strategy};
}

}  // namespace

int run_play(const PlayOptions& options) {
  const auto strategy = declaration_named(options.strategy, options.spec->strategies, "strategy");
  play::Opening opening =
      options.from.empty()
          ? play::fresh_opening(options.spec, options.settings, options.start, strategy)
          : play::saved_opening(options.spec, read_file(options.from, largest_saved_report), options.claim);
  if (options.from.empty()) opening.claim = declaration_named(options.claim, options.spec->claims, "claim");
  const play::Seating seating = seating_for(options, strategy, opening.steps.back().state.turn);
  play::Advisor advisor(opening.instance, options.timeout, options.search.memory_bytes,
                        options.search.threads);
  play::Session session(std::move(opening), seating, std::move(advisor), options.style);

  // A game has no partial result to keep, so Ctrl-C just ends it.
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  print(session.greeting());
  for (std::string line; !session.has_quit();) {
    print(session.prompt());
    if (!std::getline(std::cin, line)) {
      print("\n");
      break;
    }
    print(session.respond(line));
  }
  return 0;
}

}  // namespace pagoda::cli
