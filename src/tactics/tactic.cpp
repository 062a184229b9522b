#include "tactics/tactic.hpp"

#include "logic/text.hpp"
#include "tactics/general.hpp"
#include "tactics/periodic.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics {
namespace {

const std::vector<Tactic>& registry() {
  static const std::vector<Tactic> tactics = [] {
    std::vector<Tactic> all = sums::all();
    all.insert(all.end(), {
                              {"keep", 1, keep_labels},         {"drop", 1, drop_hypotheses},
                              {"split", 1, split_conclusion},   {"cases", 1, split_cases},
                              {"values", 1, split_values},      {"residues", 1, split_residues},
                              {"have", 1, have_lemma},          {"induction", 1, induct},
                              {"simplify", 1, simplify},        {"instantiate", 1, instantiate},
                              {"witness", 1, give_witness},     {"instances", 1, add_instances},
                              {"ground", 1, drop_quantifiers},  {"unroll", 1, unroll_binders},
                              {"paths", 1, encode_paths},       {"extrema", 1, describe_extrema},
                              {"expand", 1, expand_products},   {"lift", 1, lift_conditionals},
                              {"quotients", 1, name_quotients}, {"opaque", 1, hide_opaque},
                              {"linearise", 1, linearise},      {"facts", 1, add_facts},
                              {"binary", 1, decide_binary},     {"generalise", 1, hide_nonlinear},
                              {"periodic", 1, decide_periodic},
                          });
    return all;
  }();
  return tactics;
}

}  // namespace

Goals apply(std::string_view name, int version, const Arguments& arguments, const logic::Goal& goal) {
  for (const Tactic& tactic : registry()) {
    if (tactic.name == name && tactic.version == version) return tactic.apply(goal, arguments);
  }
  throw Unsupported("there is no version " + std::to_string(version) + " of a tactic `" + std::string(name) +
                    "`");
}

int latest_version(std::string_view name) {
  int latest = 0;
  for (const Tactic& tactic : registry()) {
    if (tactic.name == name) latest = std::max(latest, tactic.version);
  }
  return latest;
}

void require(bool condition, std::string_view otherwise) {
  if (!condition) throw Unsupported(std::string(otherwise));
}

logic::Term term_argument(const Arguments& arguments, size_t index) {
  require(index < arguments.size(), "a tactic lacks an argument");
  return logic::parse(arguments[index]);
}

logic::Term term_argument(const Arguments& arguments, size_t index, logic::Sort sort) {
  logic::Term term = term_argument(arguments, index);
  if (sort == logic::Sort::real) return logic::to_real(term);
  require(term.sort() == sort, "a tactic's argument has the wrong sort");
  return term;
}

long number_argument(const Arguments& arguments, size_t index, long least, long greatest) {
  const logic::Term term = term_argument(arguments, index, logic::Sort::integer);
  require(term.is_constant() && term.value() >= least && term.value() <= greatest,
          "a tactic's number is out of range");
  return term.value().get_num().get_si();
}

}  // namespace pagoda::tactics
