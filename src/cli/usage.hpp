#pragma once

#include <string>
#include <vector>

// The command line as plain data, and what is written from it.
namespace pagoda::cli {

struct Usage {
  struct Flag {
    std::vector<std::string> names;  // with their dashes; none for a positional argument
    std::string value;               // as --help shows it: FILE, or on|off; empty if it takes none
    std::string purpose;
  };
  std::string name;
  std::string purpose;
  std::string footer;
  std::vector<Flag> flags;
  std::vector<Usage> commands;
};

// `App` is CLI::App, whose header is too slow to include twice.
template <class App>
Usage usage_of(const App& app) {
  Usage usage{app.get_name(), app.get_description(), app.get_footer(), {}, {}};
  for (const auto* option : app.get_options()) {
    Usage::Flag& flag = usage.flags.emplace_back();
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    flag.purpose = option->get_description();
    flag.value = option->get_option_text();
    if (flag.value.empty() && option->get_items_expected_max() > 0)
      flag.value = flag.names.empty() ? option->get_name() : "VALUE";
    if (flag.names.empty() && option->get_allow_extra_args()) flag.value += "...";
  }
  for (const App* command : app.get_subcommands({})) usage.commands.push_back(usage_of(*command));
  return usage;
}

std::string completion_script(const Usage& usage, const std::string& shell);  // bash, zsh or fish
std::string manual_page(const Usage& usage);

}  // namespace pagoda::cli
