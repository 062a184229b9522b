#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/results.hpp"

// Results as text for people and for programs. Nothing here prints, and each text ends in a newline
// unless it is empty.
namespace pagoda::report {

struct Style {
  bool colour = false;
  size_t width = 100;    // of the terminal; boards are set side by side within it
  bool explain = false;  // write out each proof, and leave no step out of a trace
  // With `explain`, the lines of a claim's solution, at most so wide. They show its play too.
  std::function<std::vector<std::string>(const evidence::SpecResult&, const evidence::ClaimResult&,
                                         const Style&)>
      solution = {};
};

namespace html {
class Element;
}
// Puts a claim's solution in the element, if it has one.
using SolutionWriter =
    std::function<void(const html::Element&, const evidence::SpecResult&, const evidence::ClaimResult&)>;

struct Explored {
  std::string file;
  model::SpecPtr spec;
  std::vector<evidence::Exploration> instances;
};

struct Solved {
  std::string file;
  model::SpecPtr spec;
  std::vector<evidence::Solution> instances;
};

using Results = std::vector<evidence::SpecResult>;

// `check` and `verify`: one spec's claims, its warnings and its certificate problems.
std::string claims_text(const evidence::SpecResult& result, const Style& style);
// What belongs on standard error: the spec's errors, and faults in pagoda itself.
std::string errors_text(const evidence::SpecResult& result, const Style& style);
std::string error_text(const Diagnostic& error, const Style& style);
std::string summary_text(const Results& results, const Style& style);
// For `--stats`.
std::string effort_text(const evidence::SpecResult& result);
std::string rates_text(const std::vector<evidence::SearchRate>& rates);

// `discover`: valid spec text, with all that is not a declaration in comments.
std::string discovered_text(const evidence::SpecResult& result, const Style& style);
std::string explored_text(const Explored& explored, const Style& style);
// `most_listed` bounds the positions listed one by one; a + and - table needs all of them in `solved`.
std::string solved_text(const Solved& solved, const Style& style, size_t most_listed = 20);

// One line with no newline and no control codes, at most `width` wide.
std::string progress_line(const evidence::Progress& progress, size_t width);

// `check`, `verify` and `discover`.
std::string results_json(const Results& results);
std::string explored_json(const Explored& explored);
std::string solved_json(const Solved& solved);
// For any command that bad input ended before it had a result.
std::string errors_json(const std::vector<Diagnostic>& errors);

std::string junit_xml(const Results& results);
std::string sarif_json(const Results& results, std::string_view pagoda_version);

// One file that works offline.
std::string results_html(const Results& results, const SolutionWriter& add_working = {});
std::string solved_html(const Solved& solved);

}  // namespace pagoda::report
