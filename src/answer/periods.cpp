#include "answer/periods.hpp"

#include <fmt/ranges.h>

#include "model/describe.hpp"
#include "search/scope/instances.hpp"
#include "search/whole_scope.hpp"
#include "sums/appraise.hpp"
#include "sums/sizes.hpp"

namespace pagoda::answer {
namespace {

using evidence::GrundySequence;

constexpr int64_t kSeenInSmallCases = 12;
constexpr Work kFindingPeriods = 1e6;

uint64_t grundy_at(const GrundySequence& sequence, int64_t size) {
  if (size >= sequence.period_from)
    size = sequence.period_from + (size - sequence.period_from) % sequence.period;
  return size < sequence.first ? 0 : sequence.values[static_cast<size_t>(size - sequence.first)];
}

// Of the sizes with that remainder, one that is past the irregular ones.
int64_t late_size(const GrundySequence& sequence, int64_t remainder) {
  return remainder + sequence.period * sequence.period_from;
}

// By remainders and exceptions.
std::string where_lost(const GrundySequence& sequence, const std::string& size, bool negated) {
  const auto is_lost = [&](int64_t remainder) {
    return grundy_at(sequence, late_size(sequence, remainder)) == 0;
  };
  int64_t modulus = 1;
  for (int64_t remainder = 0; remainder < sequence.period; ++remainder) {
    if (is_lost(remainder) == is_lost(remainder + modulus)) continue;
    ++modulus;
    remainder = -1;
  }
  std::vector<int64_t> remainders;
  std::vector<int64_t> also;
  std::vector<int64_t> but;
  for (int64_t remainder = 0; remainder < modulus; ++remainder) {
    if (is_lost(remainder)) remainders.push_back(remainder);
  }
  for (int64_t early = sequence.first; early < sequence.period_from; ++early) {
    if ((grundy_at(sequence, early) == 0) != is_lost(early)) (is_lost(early) ? but : also).push_back(early);
  }
  const auto among = [](const std::string& number, const std::vector<int64_t>& listed, bool is_in) {
    return fmt::format("{} {} {{{}}}", number, is_in ? "in" : "not in", fmt::join(listed, ", "));
  };
  std::vector<std::string> ways;
  if (!remainders.empty()) ways.push_back(among(fmt::format("{} % {}", size, modulus), remainders, !negated));
  if (!but.empty())
    ways[0] = fmt::format("({} {} {})", ways[0], negated ? "or" : "and", among(size, but, negated));
  if (!also.empty()) ways.push_back(among(size, also, !negated));
  return ways.empty() ? fmt::format("{}", negated)
                      : fmt::format("{}", fmt::join(ways, negated ? " and " : " or "));
}

// The name that the size of the game's only heap has in the claim, if it has one.
std::string only_size(const model::Spec& spec, const model::Claim& claim) {
  const model::Variable& heap = spec.variables[0];
  if (spec.variables.size() != 1 || !heap.indices.empty()) return "";
  model::ExprPtr start = claim.form == Form::wins ? heap.initial : nullptr;
  if (start && start->op == model::Op::collection && start->operands.size() == 1) start = start->operands[0];
  if (start && start->op == model::Op::parameter && start->operands.empty())
    return spec.parameters[start->index].name;
  return heap.domain->type.is_collection() ? "" : heap.name;
}

std::string add_term(const model::Variable& heap, const GrundySequence& sequence, std::string& declarations) {
  std::vector<uint64_t> early;
  std::vector<uint64_t> late;
  for (int64_t size = 0; size < sequence.period_from; ++size) early.push_back(grundy_at(sequence, size));
  for (int64_t size = 0; size < sequence.period; ++size)
    late.push_back(grundy_at(sequence, late_size(sequence, size)));
  std::string value = fmt::format("Period_of_{}[n % {}]", heap.name, sequence.period);
  if (!early.empty()) {
    declarations += fmt::format("const Early_{} = [{}]\n", heap.name, fmt::join(early, ", "));
    value = fmt::format("if n < {} then Early_{}[n] else {}", early.size(), heap.name, value);
  }
  declarations += fmt::format("const Period_of_{0} = [{1}]\ndef grundy_of_{0}(n: int) = {2}\n", heap.name,
                              fmt::join(late, ", "), value);
  if (!heap.indices.empty())
    return fmt::format("xorsum(i in {1}: grundy_of_{0}({0}[i]))", heap.name,
                       model::quote(heap.indices[0].domain->span));
  return heap.domain->type.is_collection()
             ? fmt::format("xorsum(item in {0}: grundy_of_{0}(item))", heap.name)
             : fmt::format("grundy_of_{0}({0})", heap.name);
}

std::optional<Candidate> written(const model::Spec& spec, const model::Claim& claim,
                                 const std::vector<GrundySequence>& sequences) {
  const auto is_long = [](const GrundySequence& one) {
    return one.period_from + one.period > kSeenInSmallCases;
  };
  if (sequences.size() != spec.variables.size() || std::ranges::none_of(sequences, is_long) ||
      !std::ranges::all_of(sequences, &GrundySequence::period)) {
    return std::nullopt;
  }
  Candidate candidate{"", "", "the Grundy values of the heaps repeat"};
  const bool asks_for_wins = claim.form == Form::wins && claim.player == 0;
  if (const std::string size = only_size(spec, claim); !size.empty() && claim.form != Form::grundy) {
    candidate.text = where_lost(sequences[0], size, asks_for_wins);
    return candidate;
  }
  std::vector<std::string> terms;
  for (size_t i = 0; i < sequences.size(); ++i)
    terms.push_back(add_term(spec.variables[i], sequences[i], candidate.declarations));
  candidate.text = fmt::format("{}{}", fmt::join(terms, " xor "),
                               claim.form == Form::grundy ? ""
                               : asks_for_wins            ? " != 0"
                                                          : " == 0");
  return candidate;
}

}  // namespace

std::optional<Candidate> from_periods(const evidence::Question& question, const Effort& effort) {
  std::optional<Candidate> found;
  if (!sums::suits(*question.spec, question.claim) || !sums::has_heaps(*question.spec)) return found;
  discover::survives_within(kFindingPeriods, effort.deadline, [&] {
    const search::Instances instances = search::instances_of(question);
    if (instances.list.empty()) return;
    sums::Sum sum(
        model::instantiate(search::without_windows(question.spec), instances.list.back()->parameters),
        effort.search.memory_bytes);
    found = written(*question.spec, question.claim, sums::sequences_of(sum));
  });
  return found;
}

}  // namespace pagoda::answer
