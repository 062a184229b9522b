#pragma once

#include <algorithm>
#include <map>

#include "model/spec.hpp"
#include "support/work.hpp"

namespace pagoda::solution {

// The work that arguments may take. Most need little, and one that needs much seldom comes off. So where a
// spec has many problems, each argument gets half of what the earlier ones have left.
class Allowance {
 public:
  void turn_to(const model::Spec* spec, bool has_many_problems) {
    used_ = &used_by_spec_[spec];
    is_shared_ = has_many_problems;
  }

  // Of one argument, which is charged with all that is spent while this lives.
  class Share {
   public:
    explicit Share(Allowance& allowance) : allowance_(allowance) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { *allowance_.used_ += spent() - before_; }

    Work work() const {
      return allowance_.is_shared_ ? std::max(least_share, (work_per_spec - *allowance_.used_) / 2)
                                   : work_for_a_lone_problem;
    }

   private:
    Allowance& allowance_;
    Work before_ = spent();
  };

 private:
  static constexpr Work work_for_a_lone_problem = 5e6;
  static constexpr Work work_per_spec = 3e6;
  static constexpr Work least_share = 0.8e6;

  std::map<const model::Spec*, Work> used_by_spec_;
  Work* used_ = nullptr;
  bool is_shared_ = false;
};

}  // namespace pagoda::solution
