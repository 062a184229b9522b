#pragma once

#include "report/text.hpp"
#include "solution/author.hpp"

namespace pagoda::solution {

// The solutions of one run, as `--explain`, `--html` and `--latex` show them. Use it from one thread at a
// time.
class Handouts {
 public:
  explicit Handouts(std::vector<std::string> asked_claims) : asked_(std::move(asked_claims)) {}

  // These two give nothing if the claim gets no solution.
  report::Lines text(const evidence::SpecResult& results, const evidence::ClaimResult& result,
                     const report::Style& style);
  void html(const report::html::Element& parent, const evidence::SpecResult& results,
            const evidence::ClaimResult& result);
  std::string latex(const report::Results& all);

 private:
  bool is_asked(const evidence::SpecResult& results, const evidence::ClaimResult& result) const;
  bool is_wanted(const evidence::SpecResult& results, const evidence::ClaimResult& result) const;
  bool stands_alone(const evidence::SpecResult& results, const evidence::ClaimResult& result) const;
  Solution solution_of(const evidence::SpecResult& results, const evidence::ClaimResult& result);

  std::vector<std::string> asked_;
  Author author_;
};

}  // namespace pagoda::solution
