#include <fmt/core.h>
#include <fmt/ranges.h>

#include <sstream>

#include "cli/usage.hpp"

namespace pagoda::cli {
namespace {

// One line of text, of which roff takes nothing for a request and changes no sign.
std::string roff(std::string_view text) {
  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    result += c == '\\'   ? "\\e"
              : c == '-'  ? "\\-"
              : c == '\'' ? "\\(aq"
              : c == '`'  ? "\\(ga"
                          : std::string{c};
  }
  return result;
}

std::string flag_entries(const Usage& usage) {
  std::string text;
  for (const Usage::Flag& flag : usage.flags) {
    const std::string names = roff(fmt::format("{}", fmt::join(flag.names, ", ")));
    text += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", names,
                        names.empty() || flag.value.empty() ? "" : " ", roff(flag.value), roff(flag.purpose));
  }
  return text;
}

// A footer is prose, with indented lines that are to stay as they are.
std::string footer_text(const std::string& footer) {
  std::string text = ".PP\n";
  std::istringstream lines(footer);
  for (std::string line; std::getline(lines, line);)
    text += line.empty()            ? ".PP\n"
            : line.starts_with(' ') ? ".nf\n" + roff(line) + "\n.fi\n"
                                    : roff(line) + "\n";
  return text;
}

}  // namespace

std::string manual_page(const Usage& usage) {
  std::string synopsis;
  std::string commands;
  for (const Usage& command : usage.commands) {
    std::string arguments;
    for (const Usage::Flag& flag : command.flags)
      arguments += flag.names.empty() ? " \\fI" + roff(flag.value) + "\\fR" : "";
    synopsis += fmt::format("\\fBpagoda {}\\fR [\\fIflags\\fR]{}\n", command.name, arguments);
    commands += fmt::format(".SS pagoda {}\n{}.\n{}{}", command.name, roff(command.purpose),
                            flag_entries(command), footer_text(command.footer));
  }
  return fmt::format(R"(.TH PAGODA 1 "" "pagoda {}" "User Commands"
.ad l
.nh
.SH NAME
pagoda \- {}
.SH SYNOPSIS
.nf
{}.fi
.SH DESCRIPTION
A spec is a text file, \fINAME\fR.pgd, with the rules of a game or puzzle and claims about it.
{}.SH OPTIONS
{}.SH COMMANDS
{}.SH SEE ALSO
The tutorial and the reference of the language, in \fIshare/doc/pagoda/docs\fR under the prefix where pagoda is installed.
)",
                     PAGODA_VERSION, roff(usage.purpose), synopsis, footer_text(usage.footer),
                     flag_entries(usage), commands);
}

}  // namespace pagoda::cli
