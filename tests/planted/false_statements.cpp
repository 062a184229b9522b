// Usage: planted [PLANT]
// Tries to prove the false statement of each plant in the tables beside this file, or of one.
// Exits 1 if one is proved or raises its alarm, and 2 if one cannot be tried or is not known to be false.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "certificate/parts.hpp"
#include "elaborate/load.hpp"
#include "logic/text.hpp"
#include "prove/attempt.hpp"
#include "scratch.hpp"
#include "search/searcher.hpp"
#include "search/shortcuts/shortcut.hpp"
#include "search/whole_scope.hpp"
#include "smt/solver.hpp"
#include "tactics/tactic.hpp"

namespace {

using namespace pagoda;
using model::Verdict;
using Plant = std::map<std::string, std::string>;

constexpr double solver_seconds = 2;

std::vector<Plant> read_plants(const std::string& path) {
  std::ifstream table(path);
  if (!table) throw std::runtime_error("cannot read " + path);
  std::vector<Plant> blocks(1);
  for (std::string line; std::getline(table, line);) {
    if (line.empty() || line.starts_with('#')) {
      blocks.emplace_back();
      continue;
    }
    const size_t colon = line.find(": ");
    std::string& value = blocks.back()[line.substr(0, colon)];
    value += (value.empty() ? "" : " ") + line.substr(colon + 2);
  }
  std::vector<Plant> plants;
  Plant shared;
  for (const Plant& block : blocks) {
    if (block.contains("plant")) {
      plants.emplace_back(block).insert(shared.begin(), shared.end());
    } else if (!block.empty()) {
      shared = block;
    }
  }
  return plants;
}

std::string written_out(std::string text) {
  for (const auto& [name, meaning] :
       {std::pair("SUM", "(sum (i) ROW (a i))"), {"ROW", "(and (<= 0 i) (< i n))"}}) {
    for (size_t at = 0; (at = text.find(name, at)) != std::string::npos;) text.replace(at, 3, meaning);
  }
  return text;
}

std::vector<std::string> arguments_of(Plant& plant) {
  const std::string text = written_out(plant["arguments"]);
  std::vector<std::string> arguments;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 3) {
    end = std::min(text.find(" | ", begin), text.size());
    arguments.push_back(text.substr(begin, end - begin));
  }
  return arguments;
}

struct Trial {
  bool is_proved = false;
  bool is_shown_false = false;  // by means that use no rule and no tactic
};

Trial try_rule(Plant& plant) {
  const testing::Scratch folder;
  if (plant.contains("other")) folder.write("other.pgd", "game Other " + plant["other"]);
  const model::SpecPtr spec =
      elaborate::load_text("game G " + plant["game"] + " " + plant["spec"], folder / "spec.pgd");
  search::Options interpreted;
  interpreted.interpret = true;
  search::Searcher searcher(interpreted);

  evidence::Question question{spec, spec->claims.back()};
  const Verdict truth = plant.contains("why") ? Verdict::unknown : searcher.decide(question, {}).verdict;
  evidence::RuleUse use{plant["rule"], arguments_of(plant)};
  for (size_t lemma = 1; lemma + 1 < spec->claims.size(); ++lemma) {
    if (searcher.decide({spec, spec->claims[lemma]}, {}).verdict == Verdict::refuted)
      throw std::runtime_error("a lemma is false");
    question.facts.push_back({lemma});
    use.lemmas.push_back(spec->claims[lemma].name);
  }
  const prove::Options options;
  const Deadline never;
  const bool is_proved =
      prove::Attempts(question, options, never).make(use, solver_seconds * 1e6).derivation.has_value();
  return {is_proved, truth == (plant.contains("refutes") ? Verdict::proved : Verdict::refuted)};
}

// The games are finite, so search decides the claim and each of its parts.
Trial try_parts(Plant& plant) {
  const model::SpecPtr spec = elaborate::load_text("game G " + plant["game"] + " " + plant["spec"]);
  search::Options interpreted;
  interpreted.interpret = true;
  search::Searcher searcher(interpreted);
  const std::vector<parts::Part> all = parts::parts_of(*spec, spec->claims.size() - 1);
  std::vector<evidence::PartResult> results;
  std::set<std::string> met;  // as in `check`, which tries no further part for such a need
  for (const parts::Part& part : all) {
    if (met.contains(part.need)) continue;
    if (searcher.decide({part.spec, part.spec->claims[0]}, {}).verdict == Verdict::refuted) continue;
    evidence::PartResult& result = results.emplace_back();
    result.name = part.name;
    result.result.spec = part.spec;
    result.result.claims.emplace_back().finding = searcher.decide({part.spec, part.spec->claims.back()}, {});
    if (result.result.claims[0].finding.verdict == Verdict::proved) met.insert(part.need);
  }
  const evidence::Question question{spec, spec->claims.back()};
  const bool refutes = plant.contains("refutes");
  return {certificate::finding_of_parts(question, all, results).verdict ==
              (refutes ? Verdict::refuted : Verdict::proved),
          searcher.decide(question, {}).verdict == (refutes ? Verdict::proved : Verdict::refuted)};
}

Trial try_shortcut(Plant& plant) {
  const model::SpecPtr spec = elaborate::load_text("game G " + plant["game"] + " " + plant["spec"]);
  const evidence::Question question{spec, spec->claims.back()};
  const search::Shortcut* shortcut = search::shortcut_named(plant["shortcut"]);
  if (shortcut == nullptr) throw std::runtime_error("there is no such shortcut");
  search::Options interpreted;
  interpreted.interpret = true;
  search::Searcher searcher({});
  return {search::search_whole_scope(searcher, question, {}, shortcut).verdict == Verdict::proved,
          !plant.contains("why") &&
              search::Searcher(interpreted).decide(question, {}).verdict == Verdict::refuted};
}

Trial try_tactic(Plant& plant) {
  logic::Goal goal{{}, logic::parse(written_out(plant["goal"]))};
  if (plant.contains("given")) goal.assume(logic::parse(written_out(plant["given"])));
  if (plant.contains("lemma")) goal.assume(logic::parse(plant["lemma"]), "lemma");
  const auto ask = [](const logic::Goal& asked) {
    return smt::solve(smt::script(asked), {}, Deadline().limited_to(solver_seconds * 1e6)).status;
  };
  Trial trial;
  trial.is_shown_false =
      !plant.contains("why") && smt::query(goal).exact && ask(goal) == smt::Answer::Status::sat;
  try {
    const tactics::Goals left = tactics::apply(plant["tactic"], arguments_of(plant), goal);
    trial.is_proved = std::all_of(left.begin(), left.end(), [&](const logic::Goal& part) {
      return ask(part) == smt::Answer::Status::unsat;
    });
  } catch (const Unsupported&) {
    trial.is_proved = false;
  }
  return trial;
}

int exit_code_for(Plant& plant) {
  try {
    const Trial trial = plant.contains("parts")      ? try_parts(plant)
                        : plant.contains("shortcut") ? try_shortcut(plant)
                        : plant.contains("rule")     ? try_rule(plant)
                                                     : try_tactic(plant);
    if (!trial.is_shown_false && !plant.contains("why"))
      throw std::runtime_error("nothing shows that its statement is false");
    if (trial.is_proved) fmt::print("{}: a false statement is proved\n", plant["plant"]);
    return trial.is_proved ? 1 : 0;
  } catch (const std::exception& error) {
    fmt::print("{}: {}\n", plant["plant"], error.what());
    return plant.contains("alarm") && std::string_view(error.what()).find(plant["alarm"]) != std::string::npos
               ? 1
               : 2;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  int worst = 0;
  size_t tried = 0;
  for (const auto& table : std::filesystem::directory_iterator("tests/planted")) {
    if (table.path().extension() != ".plants") continue;
    for (Plant& plant : read_plants(table.path())) {
      if (argc > 1 && plant["plant"] != argv[1]) continue;
      worst = std::max(worst, exit_code_for(plant));
      ++tried;
    }
  }
  fmt::print("{} false statements tried\n", tried);
  return tried == 0 ? 2 : worst;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
