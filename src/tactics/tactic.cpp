#include "tactics/tactic.hpp"

#include "logic/text.hpp"
#include "tactics/general.hpp"
#include "tactics/numeration.hpp"
#include "tactics/paths.hpp"
#include "tactics/periodic.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics {
namespace {

struct Tactic {
  std::string_view name;
  Goals (*apply)(const Goal& goal, const Arguments& arguments);
};

constexpr Tactic tactic_table[] = {{"keep", keep_labels},
                                   {"drop", drop_hypotheses},
                                   {"split", split_conclusion},
                                   {"cases", split_cases},
                                   {"values", split_values},
                                   {"residues", split_residues},
                                   {"rewrite", rewrite_by_equation},
                                   {"have", have_first},
                                   {"induct", assume_smaller_cases},
                                   {"simplify", simplify},
                                   {"skolemise", name_witnesses},
                                   {"instantiate", instantiate},
                                   {"fix", fix_variables},
                                   {"witness", give_witness},
                                   {"instances", add_instances},
                                   {"ground", drop_quantifiers},
                                   {"unroll", unroll_binders},
                                   {"paths", encode_paths},
                                   {"reach", name_paths},
                                   {"extrema", describe_extrema},
                                   {"expand", expand_products},
                                   {"lift", lift_conditionals},
                                   {"quotients", name_quotients},
                                   {"opaque", hide_opaque},
                                   {"linearise", linearise},
                                   {"facts", add_facts},
                                   {"binary", decide_binary},
                                   {"places", name_places},
                                   {"merge", merge_quantifiers},
                                   {"root", rewrite_root},
                                   {"floors", split_floors},
                                   {"relax", relax_ints},
                                   {"generalise", hide_nonlinear},
                                   {"periodic", decide_periodic},
                                   {"sum_updates", sums::sum_updates},
                                   {"sum_witness", sums::sum_witness},
                                   {"product_witness", sums::product_witness},
                                   {"xorsum_witness", sums::xorsum_witness},
                                   {"fold_compare", sums::fold_compare},
                                   {"fold_converges", sums::fold_converges},
                                   {"fold_peel", sums::fold_peel},
                                   {"fold_rearrange", sums::fold_rearrange},
                                   {"fold_same_items", sums::fold_same_items},
                                   {"sum_flatten", sums::sum_flatten},
                                   {"sum_out", sums::sum_out},
                                   {"first_change", sums::first_change},
                                   {"choose_inverse", sums::choose_inverse},
                                   {"sum_closed_form", sums::sum_closed_form},
                                   {"fold_induction", sums::fold_induction},
                                   {"power_order", sums::power_order},
                                   {"power_steps", sums::power_steps},
                                   {"power_product", sums::power_product},
                                   {"power_residues", sums::power_residues},
                                   {"fold_trim", sums::fold_trim}};

}  // namespace

Goals apply(std::string_view name, const Arguments& arguments, const logic::Goal& goal) {
  for (const Tactic& tactic : tactic_table) {
    if (tactic.name == name) return tactic.apply(goal, arguments);
  }
  throw Unsupported("there is no tactic `" + std::string(name) + "`");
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
