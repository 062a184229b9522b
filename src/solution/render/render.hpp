#pragma once

#include "report/html/document.hpp"
#include "report/text.hpp"
#include "solution/document.hpp"

// One solution in each medium.
namespace pagoda::solution {

std::string plain_text(const Math& math);
// For a terminal. It has no hints, since they could not be kept hidden.
report::Lines terminal_lines(const Solution& solution, bool with_rules, const report::Style& style);

// With MathML, and with each hint folded inside the one before. It needs no script.
void add_html(const report::html::Element& parent, const Solution& solution);

struct Sheet {
  std::string title;
  std::vector<Solution> solutions;  // with the same rules
};
// A whole file for pdflatex, in ASCII.
std::string latex_of(const std::vector<Sheet>& sheets);

}  // namespace pagoda::solution
