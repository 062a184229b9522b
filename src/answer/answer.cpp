#include "answer/answer.hpp"

#include <fmt/format.h>

#include "answer/formulas.hpp"
#include "answer/periods.hpp"
#include "discover/quote.hpp"
#include "discover/scaling/general.hpp"
#include "elaborate/build.hpp"
#include "elaborate/load.hpp"
#include "model/describe.hpp"
#include "model/inspect.hpp"

namespace pagoda::answer {
namespace {

// Each round has four times the work of the last, and twice the breadth.
constexpr Work kFirstTable = 100e3;
constexpr int kRounds = 4;
constexpr int kRoundsForAnyCase = 5;
constexpr int kRoundsBeforeGeneralising = 2;
constexpr Work kPlainFit = 200e3;
constexpr Work kThoroughFit = 1.5e6;
constexpr Work kTryingOnCases = 300e3;
constexpr size_t kFewCases = 6;
constexpr size_t kAmpleCases = 60;
constexpr double kShareOfConfirming = 0.3;  // of the time that is left, most of which is for the proof
constexpr size_t kMostFarExceptions = 2;
constexpr int kMostRefits = 4;
constexpr size_t kLongestPlainNumber = 15;

std::vector<model::Type> types_of(const model::Claim& claim) {
  if (claim.form != Form::finally) return {claim.hole->type};
  return mapped(asked_values(claim), [](const Term& one) { return one->type; });
}

// The parts of the answer in a claim that has been filled in.
Terms answer_in(const model::Claim& claim, const model::Claim& asked) {
  if (claim.form != Form::finally)
    return {level_of(claim) == Level::state ? claim.subject
            : claim.exactly_when            ? claim.exactly_when
                                            : claim.count};
  const bool is_left = asked.hole->span.begin < asked_values(asked).front()->span.begin;
  return mapped(model::conjuncts(claim.subject),
                [&](const Term& equation) { return equation.operand(is_left ? 0 : 1); });
}

// Where values are presumed only from some size on, most likely the search just stopped too soon there.
void drop_hasty_presumptions(std::vector<Case>& cases) {
  const auto is_certain = [](const Case& one) { return !one.is_presumed; };
  const auto tail = std::find_if(cases.rbegin(), cases.rend(), is_certain).base();
  if (std::ranges::count_if(cases, is_certain) >= 3 && cases.end() - tail < 4 * (tail - cases.begin()))
    cases.erase(tail, cases.end());
}

// A few cases say little, and a condition that seems to have settled may be about to change again.
int rounds_to_confirm(const std::vector<Case>& cases, bool is_condition) {
  const auto later = cases.begin() + std::ssize(cases) / 2;
  const bool has_settled =
      std::all_of(later, cases.end(), [&](const Case& one) { return one.values == later->values; });
  if (cases.size() < kFewCases && is_condition) return kRounds;
  return cases.size() <= kFewCases || (is_condition && has_settled && cases.size() < 3 * kAmpleCases) ? 3 : 2;
}

}  // namespace

model::SpecPtr filled(const model::SpecPtr& spec, size_t claim, const Candidate& candidate) {
  return elaborate::with_answer(
      candidate.declarations.empty() ? spec : elaborate::extend(spec, candidate.declarations), claim,
      candidate.text);
}

Guesser::Guesser(evidence::Question question, size_t claim, const search::Options& options,
                 const Deadline& deadline)
    : question_(std::move(question)), claim_(claim), effort_{kFirstTable, 1, deadline, options} {}

std::optional<Candidate> Guesser::next(bool is_needed) {
  const Enforced enforced(effort_.deadline);
  if (round_ == 0 && offered_.empty()) {
    if (const auto periodic = from_periods(question_, effort_); periodic && !misfit(*periodic))
      offer({*periodic});
  }
  while (waiting_.empty() && is_needed && !cases_.objection) {
    if (std::exchange(has_news_, false)) {
      offer(confirmed());
    } else if (may_generalise_ && round_ >= kRoundsBeforeGeneralising && !cases_.is_whole) {
      may_generalise_ = false;
      offer(from_smaller_sizes());
    } else if (!cases_.is_whole && round_ < (cases_.list.empty() ? kRoundsForAnyCase : kRounds)) {
      tabulate_more(1);
    } else {
      if (cases_.list.empty() && question_.claim.hole->type == elaborate::bool_type)
        offer({{"true"}, {"false"}});
      break;
    }
  }
  if (waiting_.empty()) return std::nullopt;
  Candidate first = std::move(waiting_.front());
  waiting_.pop_front();
  return first;
}

void Guesser::learn(const evidence::Trace& counterexample) {
  const Enforced enforced(effort_.deadline);
  Effort effort = effort_;
  effort.work = std::max(effort.work, kThoroughFit);
  Cases more = cases_of(counterexample, question_, effort);
  append(learnt_, more.list);
  if (!cases_.objection) cases_.objection = more.objection;
  // What was presumed may be just what is wrong.
  if (std::erase_if(cases_.list, [](const Case& one) { return one.is_presumed; }) > 0)
    cases_.is_whole = false;
  append(cases_.list, more.list);
  has_news_ = !cases_.list.empty();
  std::erase_if(waiting_, [&](const Candidate& one) { return cases_.objection || misfit(one); });
}

bool Guesser::tabulate_more(double share) {
  if (round_++ > 0) {
    effort_.work *= 4;
    effort_.breadth *= 2;
  }
  Effort hurried = effort_;
  hurried.deadline = effort_.deadline.within(share * effort_.deadline.seconds_left());
  Cases more;
  try {
    more = tabulate(question_, hurried);
  } catch (const OutOfTime&) {
    effort_.deadline.enforce();
    return false;
  }
  if (level_of(question_.claim) == Level::instance && !more.is_whole) drop_hasty_presumptions(more.list);
  append(more.list, learnt_);
  if (more.list.size() <= cases_.list.size() && !more.objection && !more.is_whole) return true;
  cases_ = std::move(more);
  has_news_ = !cases_.list.empty();
  return true;
}

// A formula is offered only once it has held for another round of cases, if there can be one.
std::vector<Candidate> Guesser::confirmed() {
  std::vector<Candidate> found = fitting();
  const bool is_condition = question_.claim.hole->type == elaborate::bool_type;
  for (const int first = round_;
       !found.empty() && !cases_.is_whole && round_ < kRounds &&
       (round_ == first || round_ < rounds_to_confirm(cases_.list, is_condition));) {
    if ((round_ > 1 || !is_condition) && round_ == first && cases_.list.size() >= kAmpleCases) break;
    if (!tabulate_more(kShareOfConfirming)) break;
    if (cases_.objection || misfit(found.front())) return {};
  }
  std::erase_if(found, [&](const Candidate& one) { return misfit(one); });
  for (Candidate& one : found) one.basis = "it fits " + model::counted(cases_.list.size(), "case");
  return found;
}

std::vector<Candidate> Guesser::fitting() {
  const bool is_short_list = cases_.is_whole && cases_.list.size() <= kFewCases &&
                             question_.claim.hole->type == elaborate::bool_type;
  if (std::vector<Candidate> found = is_short_list ? listed() : std::vector<Candidate>(); !found.empty())
    return found;
  for (const bool is_thorough : {false, true}) {
    if (is_thorough && round_ == 1 && !cases_.is_whole) break;
    for (int refits = 0; refits < kMostRefits; ++refits) {
      std::vector<Candidate> found = formulas(is_thorough, false);
      bool has_learnt = false;
      std::erase_if(found, [&](const Candidate& one) {
        const std::optional<size_t> wrong = misfit(one);
        if (wrong && *wrong < cases_.list.size())
          has_learnt |= !std::exchange(cases_.list[*wrong].is_telling, true);
        return wrong || is_in(one.text, offered_);
      });
      if (!found.empty()) return found;
      if (!has_learnt) break;
    }
  }
  if (!cases_.is_whole && !learnt_.empty() && learnt_.size() <= kMostFarExceptions)
    return formulas(true, true);
  return cases_.is_whole ? listed() : std::vector<Candidate>();
}

std::vector<Candidate> Guesser::formulas(bool is_thorough, bool excepts_learnt) const {
  const Material exceptions = material_for(question_, excepts_learnt ? learnt_ : std::vector<Case>());
  Material usual = material_for(question_, cases_.list);
  std::erase_if(usual.cases, [&](const Case& one) {
    return std::ranges::any_of(exceptions.cases, [&](const Case& other) {
      return one.instance->parameters == other.instance->parameters && one.state == other.state;
    });
  });
  Notation notation(*usual.question.spec);
  const Fitting how{usual.question, notation, is_thorough, is_thorough ? kThoroughFit : kPlainFit,
                    effort_.deadline};
  const Inputs excepted(exceptions.question, exceptions.cases, effort_.deadline);
  std::vector<Terms> parts;
  for (const model::Type& type : types_of(question_.claim)) {
    const size_t part = parts.size();
    parts.push_back(mapped(usual.cases.empty() ? Terms() : formulas_for(how, usual.cases, part, type),
                           [&](const Term& term) { return with_exceptions(term, excepted, part, type); }));
    if (parts.back().empty()) return {};
  }
  std::vector<Candidate> found;
  Terms chosen = mapped(parts, [](const Terms& terms) { return terms.front(); });
  for (const Term& first : parts.front()) {
    chosen.front() = first;
    discover::survives([&] {
      const Notation::Text text = notation.print(chosen, question_.claim.form == Form::finally);
      found.push_back({text.expression, text.declarations});
    });
  }
  return found;
}

std::vector<Candidate> Guesser::listed() const {
  const Material all = material_for(question_, cases_.list);
  const Inputs inputs(all.question, all.cases, effort_.deadline);
  Terms parts;
  for (const model::Type& type : types_of(question_.claim))
    parts.push_back(listing_for(inputs, parts.size(), type));
  if (is_in(Term(), parts)) return {};
  const Notation::Text text =
      Notation(*all.question.spec).print(parts, question_.claim.form == Form::finally);
  return {{text.expression, text.declarations}};
}

// A problem that is posed at one large size has the answer of its smaller copies.
std::vector<Candidate> Guesser::from_smaller_sizes() {
  if (cases_.list.size() > 2) return {};
  for (const discover::Generalisation& general : discover::generalisations(question_, claim_)) {
    evidence::Question wider = general.question;
    auto spec = std::make_shared<model::Spec>(*wider.spec);
    spec->claims[claim_] = wider.claim;
    wider.spec = spec;
    Guesser guesser(wider, claim_, effort_.search, effort_.deadline);
    guesser.may_generalise_ = false;
    const std::optional<Candidate> law = guesser.next(true);
    if (!law || law->basis.empty()) continue;
    const model::SpecPtr answered = filled(wider.spec, claim_, *law);
    const Terms parts = answer_in(answered->claims[claim_], wider.claim);
    Candidate posed{law->text, general.constants_for(law->text, *question_.spec) + law->declarations,
                    fmt::format("`{}` fits the same problem at smaller sizes", law->text)};
    discover::survives_within(kTryingOnCases, effort_.deadline, [&] {
      if (general.sizes.size() < spec->parameters.size() || parts.size() > 1 ||
          model::reads_of(*answered, parts[0].expr()).state())
        return;
      model::Values sizes(general.sizes.size());
      for (const discover::Size& size : general.sizes) sizes[size.parameter->index] = size.value;
      const model::Value value =
          model::Evaluator(model::partial_instance(answered, sizes)).evaluate(*parts[0].expr());
      const Notation::Text text =
          Notation(*question_.spec).print({discover::literal(parts[0]->type, value)}, false);
      if (text.expression.size() <= kLongestPlainNumber)
        posed = {text.expression, text.declarations, posed.basis};
    });
    if (!misfit(posed)) return {posed};
  }
  return {};
}

std::optional<size_t> Guesser::misfit(const Candidate& candidate) const {
  model::SpecPtr spec;
  try {
    spec = filled(question_.spec, claim_, candidate);
  } catch (const InputError&) {
    return cases_.list.size();
  }
  const Terms parts = answer_in(spec->claims[claim_], question_.claim);
  std::map<model::Values, std::unique_ptr<model::Interpreter>> interpreters;
  Rows order = discover::spread(all_rows(cases_.list.size()), 50);
  append(order, all_rows(cases_.list.size()));
  std::stable_partition(order.begin(), order.end(),
                        [&](size_t place) { return cases_.list[place].is_telling; });
  std::optional<size_t> wrong;
  discover::survives_within(kTryingOnCases, effort_.deadline, [&] {
    for (auto place = order.begin(); place != order.end() && !wrong; ++place) {
      const Case& one = cases_.list[*place];
      std::unique_ptr<model::Interpreter>& rules = interpreters[one.instance->parameters];
      if (!rules)
        rules = std::make_unique<model::Interpreter>(model::instantiate(spec, one.instance->parameters));
      const auto value_of = [&](const Term& part) {
        return rules->evaluate(*part.expr(), {&one.state, nullptr, &one.state});
      };
      try {
        if (mapped(parts, value_of) != one.values) wrong = *place;
      } catch (const model::Fault&) {
        wrong = *place;
      }
    }
  });
  return wrong;
}

void Guesser::offer(const std::vector<Candidate>& candidates) {
  for (const Candidate& one : candidates) {
    if (add_once(offered_, one.text)) waiting_.push_back(one);
  }
}

evidence::Table Guesser::table() const {
  return cases_.list.empty() ? evidence::Table() : Inputs(question_, cases_.list, {}).table();
}

evidence::Finding Guesser::failure() const {
  evidence::Finding finding;
  finding.obstacle.kind = evidence::Obstacle::Kind::stuck;
  if (cases_.objection) {
    finding.reason = "the question has no answer: " + cases_.objection->reason;
    finding.notes = cases_.objection->plays;
  } else if (cases_.list.empty()) {
    finding.reason = "no case is small enough to work out";
  } else {
    finding.reason =
        "no formula was found for the " + model::counted(cases_.list.size(), "case") + " worked out";
  }
  return finding;
}

}  // namespace pagoda::answer
