#include "solution/author.hpp"

#include "model/describe.hpp"
#include "model/follower.hpp"
#include "report/sample.hpp"
#include "solution/arguments/arguments.hpp"

namespace pagoda::solution {
namespace {

using evidence::ClaimResult, evidence::SpecResult;
using model::Verdict;

constexpr size_t most_watched = 3;
constexpr const char* by_computer = "This was established by computer, and could not be written out.";

bool is_settled(const ClaimResult& result) {
  return !result.skipped &&
         (result.finding.verdict == Verdict::proved || result.finding.verdict == Verdict::refuted);
}

// Those that its proof rests on, each after its own.
std::vector<const ClaimResult*> lemmas_of(const SpecResult& results, const ClaimResult& result) {
  std::vector<const ClaimResult*> found;
  for (const ClaimResult& lemma : results.claims) {
    if (&lemma == &result || !result.finding.derivation ||
        !is_in(results.spec->claims[lemma.claim].name, result.finding.derivation->use.lemmas))
      continue;
    for (const ClaimResult* earlier : lemmas_of(results, lemma)) add_once(found, earlier);
    add_once(found, &lemma);
  }
  return found;
}

// What the solver was asked, for a rule or a game that has no readable account.
Argument by_the_solver(const evidence::Derivation& derivation) {
  Argument argument{
      {},
      {},
      {paragraph("This step has no readable form here. Each of the following is checked by the solver.")}};
  std::set<std::string> told;
  for (evidence::Obligation obligation : derivation.obligations) {
    std::erase(obligation.meaning, '`');
    if (!obligation.name.starts_with("value") &&
        obligation.meaning.find("has a value") == std::string::npos && told.insert(obligation.meaning).second)
      argument.steps.push_back(item({}, {paragraph(capitalised(obligation.meaning + "."))}));
  }
  return argument;
}

Argument argument_at(Desk& desk) {
  using Writer = Argument (*)(Desk&);
  static const std::map<std::string, Writer> writers{
      {"initially", argue_initially}, {"step", argue_step},         {"induction", argue_induction},
      {"lemma", argue_lemma},         {"descent", argue_descent},   {"kernel", argue_kernel},
      {"grundy", argue_grundy},       {"strategy", argue_strategy}, {"known_result", argue_known_result},
      {"stealing", argue_stealing},   {"line", argue_line},         {"approach", argue_approach}};
  const evidence::Finding& finding = desk.finding();
  if (finding.verdict == Verdict::refuted) return argue_refutation(desk);
  if (!finding.derivation) {
    const Argument searched = argue_search(desk);  // first, as counting may use up the work
    return argue_by_counting(desk).value_or(searched);
  }
  const auto writer = writers.find(desk.rule());
  if (desk.claim().is_imported) return {{}, {}, {paragraph("This standard fact is checked by the solver.")}};
  const Argument argument =
      writer == writers.end() ? by_the_solver(*finding.derivation) : writer->second(desk);
  return mentions(argument.steps, "solver") ? argue_by_table(desk).value_or(argument) : argument;
}

// How the parts of a compound claim come to be its parts.
Text division_of(const Pen& pen, const model::Claim& claim) {
  switch (claim.form) {
    case Form::greatest:
    case Form::least:
      return "There are two things to show: that the value is a bound, and that some play attains it.";
    case Form::longest:
      return "There are two things to show: that no play is longer, and that some play is that long. Where "
             "it is needed, moves_made counts the moves so far.";
    case Form::cheapest:
      return "Let cost_so_far be the total cost of the moves made. There are two things to show: that no "
             "play to the goal costs less, and that one costs just so much.";
    case Form::eventually:
      return pen.say(
          "Stop play as soon as {}. It is enough to show that this shorter game always ends, and only in "
          "that way.",
          pen.algebra().tidied(claim.subject));
    case Form::unbounded: return "Let mark be any number. We show that play can reach it.";
    case Form::terminates_iff:
      return pen.say(
          "The first part below is about the starts where {}. The second is about the others, and may "
          "confine itself to some of the moves: if one of them is always possible, play can go on for ever.",
          pen.algebra().tidied(claim.exactly_when));
    case Form::plays:
      return "We give a formula for the number of plays from each position. It is right if play ends, the "
             "formula is 1 where play stops, and elsewhere it is the sum of its values after each move.";
    default:
      return "We show that each player can make sure of a payoff at least as good as this. In each part, to "
             "win means to do so.";
  }
}

}  // namespace

// The arguments about one spec, which share their names for quantities.
class Author::Chapter {
 public:
  Chapter(const model::Spec& spec, Allowance& allowance) : algebra_(spec), allowance_(allowance) {}

  Pen pen() { return Pen(algebra_); }

  const Argument& argument_for(const SpecResult& results, const ClaimResult& result) {
    if (arguments_.contains(result.claim)) return arguments_.at(result.claim);
    Argument& argument = arguments_[result.claim];
    const bool is_written = attempt(results, result, [&](Desk& desk) { argument = argument_at(desk); });
    if (!is_written && result.finding.derivation) argument = by_the_solver(*result.finding.derivation);
    if (!is_written && !result.finding.derivation) argument.steps = in_brief(result.finding);
    if (argument.steps.empty()) write(argument.steps, "This is immediate.");
    return argument;
  }

  Blocks example(const SpecResult& results, const ClaimResult& result,
                 const std::vector<const ClaimResult*>& lemmas) {
    Blocks blocks;
    attempt(results, result, [&](Desk& desk) {
      Exprs watched;
      const auto watch = [&](const model::Claim& claim) {
        Exprs quantities = claim.hints.measure;
        if (is_about_a_change(claim.form) || claim.form == Form::grundy) quantities.push_back(claim.subject);
        if (claim.form == Form::losing_iff)
          append(quantities, parts_of(algebra_.simplified(claim.subject), [](auto& part) {
                   return part->op == Op::modulo || (part->op == Op::fold && model::is_number(part->type));
                 }));
        for (const ExprPtr& each : claim.lemma ? Exprs() : quantities) {
          if (watched.size() < most_watched) add_new(watched, algebra_.simplified(each));
        }
      };
      watch(desk.claim());
      for (const ClaimResult* lemma : lemmas) watch(results.spec->claims[lemma->claim]);
      if (!desk.claim().lemma && !desk.finding().trace && (!watched.empty() || desk.claim().strategy))
        blocks = example_for(desk, watched);
    });
    return blocks;
  }

 private:
  Blocks in_brief(const evidence::Finding& finding) {
    Blocks blocks{paragraph(by_computer)};
    if (!finding.trace) return blocks;
    write(blocks,
          "It gave this play" + report::with_parameters(algebra_.spec(), finding.trace->parameters) + ":");
    append(blocks, play_shown(pen(), *finding.trace));
    return blocks;
  }

  // False if the work or the time runs out, or the rules cannot be written as formulas. No verdict rests on a
  // solution, so nothing that goes wrong in one may end the run.
  bool attempt(const SpecResult& results, const ClaimResult& result, const std::function<void(Desk&)>& job) {
    const Allowance::Share share(allowance_);
    const Deadline deadline = report::illustration_limit(share.work());
    try {
      deadline.enforce();
      const Enforced enforced(report::illustration_limit(2 * share.work()));
      Desk desk(algebra_, results, result, deadline);
      job(desk);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  Algebra algebra_;
  Allowance& allowance_;
  std::map<size_t, Argument> arguments_;
};

// Puts one solution together from the arguments for a claim, its parts and their lemmas.
class Assembly {
 public:
  Assembly(Author& author, Solution& solution) : author_(author), solution_(solution) {}

  bool turns_on_a_quantity() const { return rank_ == 3; }
  Text idea() const { return ideas_.empty() ? Text() : joined(ideas_, " "); }

  Blocks section(const SpecResult& results, const ClaimResult& result, std::set<std::string> known,
                 bool is_whole) {
    const model::Claim& claim = results.spec->claims[result.claim];
    Author::Chapter& chapter = author_.chapter_for(results.spec, &claim);
    // The lemmas go first, since they name the quantities.
    for (const ClaimResult* lemma : lemmas_of(results, result)) {
      if (is_about_moves(results.spec->claims[lemma->claim].form) ||
          is_about_states(results.spec->claims[lemma->claim].form))
        chapter.argument_for(results, *lemma);
    }
    std::vector<const ClaimResult*> lemmas;
    gather_cited(chapter, results, result, lemmas);
    std::map<std::string, std::string> numbers;
    Blocks blocks;
    for (const ClaimResult* lemma : lemmas) {
      const model::Claim& stated = results.spec->claims[lemma->claim];
      const std::string& label = numbers[stated.name] = "Lemma " + std::to_string(++lemmas_);
      Author::Chapter& own = chapter_of_lemma(chapter, results, *lemma);
      Blocks proof = proof_of(own, results, *lemma, known);
      if (std::set<std::string> named = known; &own != &chapter)
        append(proof, definitions_in(own.pen(), proof, named));
      blocks.push_back(paragraph(capitalised(statement_of(chapter.pen(), stated)) + ".", label + "."));
      if (solution_.hints.size() < 5 && !stated.is_imported)
        later_hints_.push_back("Show that " + statement_of(chapter.pen(), stated) + ".");
      append(blocks, labelled(proof, "Proof."));
    }
    append(blocks, labelled(proof_of(chapter, results, result, known),
                            result.finding.verdict == Verdict::refuted ? "Disproof."
                            : lemmas.empty()                           ? "Proof."
                                                                       : "Proof of the claim."));
    if (is_whole && result.finding.verdict == Verdict::proved)
      append(blocks, chapter.example(results, result, lemmas));
    for_each_text(blocks, [&](Text& text) {
      for (size_t i = 0; i < text.pieces.size(); ++i) {
        const auto piece = text.pieces.begin() + static_cast<std::ptrdiff_t>(i);
        if (piece->words.starts_with("Recall ") && !recalled_.insert(piece->words).second)
          text.pieces.erase(piece, piece + (i + 1 < text.pieces.size() ? 2 : 1));
      }
      for (Text::Piece& piece : text.pieces) {
        if (piece.kind == Text::Piece::Kind::lemma)
          piece = {Text::Piece::Kind::words,
                   numbers.contains(piece.words) ? numbers[piece.words] : "an earlier result"};
      }
    });
    Blocks mentions = blocks;
    mentions.push_back(paragraph(idea()));
    Blocks all = definitions_in(chapter.pen(), mentions, known);
    if (!all.empty() && all[0].kind == Block::Kind::display) all.insert(all.begin(), paragraph("We write"));
    if (!all.empty()) all[0].label = "Definitions.";
    append(all, blocks);
    if (is_whole)
      append(solution_.hints,
             later_hints_.size() > 2 ? Texts(later_hints_.end() - 2, later_hints_.end()) : later_hints_);
    return all;
  }

 private:
  Author::Chapter& chapter_of_lemma(Author::Chapter& users, const SpecResult& results,
                                    const ClaimResult& lemma) {
    const model::Claim& claim = results.spec->claims[lemma.claim];
    return model::remembers(*results.spec, claim) ? author_.chapter_for(results.spec, &claim) : users;
  }

  // A proof may assume a lemma that its written form does without. What is left to the solver may need any.
  void gather_cited(Author::Chapter& chapter, const SpecResult& results, const ClaimResult& result,
                    std::vector<const ClaimResult*>& lemmas) {
    if (!result.finding.derivation) return;
    Blocks steps = chapter_of_lemma(chapter, results, result).argument_for(results, result).steps;
    std::set<std::string> names;
    const bool needs_all = mentions(steps, "solver.") || mentions(steps, "the lemmas");
    for_each_text(steps, [&](const Text& text) {
      for (const Text::Piece& piece : text.pieces) {
        if (piece.kind == Text::Piece::Kind::lemma) names.insert(piece.words);
      }
    });
    for (const ClaimResult& lemma : results.claims) {
      const std::string& name = results.spec->claims[lemma.claim].name;
      if (!is_in(name, result.finding.derivation->use.lemmas) || (!needs_all && !names.contains(name)) ||
          is_in(&lemma, lemmas))
        continue;
      gather_cited(chapter, results, lemma, lemmas);
      lemmas.push_back(&lemma);
    }
  }

  static Blocks labelled(Blocks blocks, const Text& label) {
    if (blocks[0].kind != Block::Kind::paragraph || !blocks[0].label.empty())
      blocks.insert(blocks.begin(), paragraph({}));
    blocks[0].label = label;
    write(blocks, "∎");
    return blocks;
  }

  Blocks proof_of(Author::Chapter& chapter, const SpecResult& results, const ClaimResult& result,
                  const std::set<std::string>& known) {
    const model::Claim& claim = results.spec->claims[result.claim];
    if (result.parts.empty()) {
      const Argument& argument = chapter.argument_for(results, result);
      // An invariant or a strategy is more of an idea than the bounds that help it along.
      const int rank =
          argument.hints.empty()                                                                        ? 0
          : is_about_a_change(claim.form) || row_of(claim.form).about >= model::FormRow::About::results ? 3
          : claim.form == Form::terminates                                                              ? 1
                                                                                                        : 2;
      if (!argument.idea.empty() && rank >= rank_) {
        if (rank > rank_ || !is_about_a_change(claim.form) || ideas_.size() > 1 || claim.restriction)
          ideas_.clear();
        ideas_.push_back(argument.idea);
        solution_.hints = argument.hints;
        rank_ = rank;
      }
      return argument.steps;
    }
    const bool is_refuted = result.finding.verdict == Verdict::refuted;
    Blocks blocks{paragraph(division_of(chapter.pen(), claim))};
    size_t number = 0;
    for (const evidence::PartResult& part : result.parts) {
      const ClaimResult* found = part.find();
      if (!found || !is_settled(*found)) continue;
      const Pen pen = author_.chapter_for(part.result.spec).pen();
      const Blocks steps = section(part.result, *found, known, false);
      const Text said = statement_of(pen, part.result.spec->claims[found->claim]);
      blocks.push_back(paragraph(
          is_refuted ? "It would follow that " + said + ", but that is false." : capitalised(said) + ".",
          "Part " + std::to_string(++number) + "."));
      append(blocks, steps);
    }
    blocks.push_back(
        paragraph(is_refuted ? "So the claim is false." : "Together the parts prove the claim."));
    return blocks;
  }

  Author& author_;
  Solution& solution_;
  std::set<std::string> recalled_;
  Texts ideas_;
  Texts later_hints_;
  int rank_ = 0;
  size_t lemmas_ = 0;
};

Author::Author() = default;
Author::~Author() = default;

Author::Chapter& Author::chapter_for(const model::SpecPtr& spec, const model::Claim* claim) {
  const bool remembers = claim && model::remembers(*spec, *claim);
  std::unique_ptr<Chapter>& chapter = chapters_[{spec, remembers ? claim->strategy : std::nullopt}];
  if (!chapter)
    chapter = std::make_unique<Chapter>(*(remembers ? model::with_memory(spec, *claim) : spec), allowance_);
  return *chapter;
}

std::optional<Solution> Author::solution_of(const SpecResult& results, const ClaimResult& result,
                                            bool is_one_of_many) {
  if (!is_settled(result)) return std::nullopt;
  allowance_.turn_to(results.spec.get(), is_one_of_many);
  const auto [place, is_new] = solutions_.try_emplace({results.spec, result.claim});
  try {
    if (is_new) place->second = compose(results, result);
  } catch (const std::exception&) {
    place->second = {results.spec->claims[result.claim].name, {}, {}, {}, {paragraph(by_computer)}};
  }
  return place->second;
}

Solution Author::compose(const SpecResult& results, const ClaimResult& result) {
  const model::Claim& claim = results.spec->claims[result.claim];
  const Pen pen = chapter_for(results.spec).pen();
  Solution solution{claim.name, rules_of(pen, *results.spec), {}, {}, {}};
  std::set<std::string> known;
  const auto add_definitions = [&](Blocks& blocks) {
    const Blocks definitions = definitions_in(pen, blocks, known);
    if (!definitions.empty() && definitions[0].kind == Block::Kind::display)
      blocks.push_back(paragraph("Here"));
    append(blocks, definitions);
  };
  add_definitions(solution.rules);
  const bool is_refuted = result.finding.verdict == Verdict::refuted;
  Assembly assembly(*this, solution);
  Texts settings;
  for (const model::Setting& setting : results.settings) {
    const model::Parameter& parameter = results.spec->parameters[setting.parameter];
    const auto value = [&](const model::Value& each) {
      return model::describe(*results.spec, parameter.domain->type, each);
    };
    settings.emplace_back(parameter.name +
                          (setting.items ? " = " + value(*setting.items)
                           : setting.low == setting.high
                               ? " = " + value(setting.low)
                               : " from " + value(setting.low) + " to " + value(setting.high)));
  }
  const Text statement =
      (settings.empty() ? Text() : "for " + listed(settings) + ", ") + statement_of(pen, claim);
  solution.task = {paragraph(
      (is_refuted ? "Is it true that " + statement + "?" : "Show that " + statement + "."), "Problem.")};
  if (claim.form == Form::line && result.finding.verdict == Verdict::proved && !result.finding.derivation)
    write(solution.task, "The moves are: " + script_in_words(pen, claim.line) + ".");
  if (claim.strategy && is_refuted)
    append(solution.task, strategy_in_words(chapter_for(results.spec, &claim).pen(),
                                            results.spec->strategies[*claim.strategy]));
  add_definitions(solution.task);
  const Blocks section = assembly.section(results, result, known, true);
  const bool compares = !is_refuted && assembly.turns_on_a_quantity() &&
                        (is_about_states(claim.form) || claim.form == Form::finally);
  const Text comparison = !compares ? ""
                          : claim.form == Form::never
                              ? " Then compare the start with the position in question."
                              : " Its value at the start then tells us about every later position.";
  if (!assembly.idea().empty()) solution.body.push_back(paragraph(assembly.idea() + comparison, "Idea."));
  append(solution.body, section);
  solution.body.push_back(
      paragraph(is_refuted ? "No: it is false that " + statement + "." : capitalised(statement) + ".",
                result.answer.empty() ? "Conclusion." : "Answer."));
  return solution;
}

const ClaimResult* user_of(const SpecResult& results, const ClaimResult& result) {
  for (auto later = results.claims.rbegin(); later != results.claims.rend(); ++later) {
    const bool is_shown = later->claim != 0 && !later->discovered && is_settled(*later);
    if (is_shown && is_in(&result, lemmas_of(results, *later))) return &*later;
  }
  return nullptr;
}

}  // namespace pagoda::solution
