#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

std::vector<Tactic> all() {
  return {
      {"sum_updates", 1, sum_updates},
      {"sum_witness", 1, sum_witness},
      {"product_witness", 1, product_witness},
      {"xorsum_witness", 1, xorsum_witness},
      {"fold_compare", 1, fold_compare},
      {"fold_converges", 1, fold_converges},
      {"fold_peel", 1, fold_peel},
      {"fold_rearrange", 1, fold_rearrange},
      {"sum_flatten", 1, sum_flatten},
      {"sum_closed_form", 1, sum_closed_form},
      {"fold_induction", 1, fold_induction},
      {"power_order", 1, power_order},
      {"power_steps", 1, power_steps},
      {"power_product", 1, power_product},
      {"power_residues", 1, power_residues},
      {"fold_trim", 1, fold_trim},
  };
}

}  // namespace pagoda::tactics::sums
