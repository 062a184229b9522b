#pragma once

#include <string_view>

#include "report/report.hpp"

// Standard output and standard error, and the progress line that shares a terminal with them.
namespace pagoda::cli {

// Ctrl-C ends the work with its partial result; a second one ends the program.
void handle_signals();

report::Style style_for(int descriptor);

// Throws InputError if the output is closed or the disk is full.
void print(std::string_view text);
void print_error(std::string_view text);

// Shown only on a terminal, until the next thing is printed.
void show_progress(const evidence::Progress& progress);

}  // namespace pagoda::cli
