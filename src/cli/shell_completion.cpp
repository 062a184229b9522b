#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/usage.hpp"
#include "support/lists.hpp"

namespace pagoda::cli {
namespace {

// What can be offered for a value, told from how --help shows it.
enum class Offered { nothing, choices, files, folders, specs };

Offered offered_for(const Usage::Flag& flag) {
  const std::string& value = flag.value;
  if (value.find('|') != std::string::npos &&
      value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-|") == std::string::npos)
    return Offered::choices;
  if (value.starts_with("PATH") || value.starts_with("SPEC")) return Offered::specs;
  if (value == "DIR") return Offered::folders;
  return value.find("FILE") != std::string::npos || value == "BOARD" ? Offered::files : Offered::nothing;
}

std::string choices_of(const Usage::Flag& flag) {
  std::string choices = flag.value;
  std::ranges::replace(choices, '|', ' ');
  return choices;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text)
    result += special.find(c) != std::string_view::npos ? std::string{'\\', c} : std::string{c};
  return result;
}

std::string quoted_for_sh(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? "'\\''" : std::string{c};
  return result + "'";
}

std::string bash_offer(const Usage::Flag& flag) {
  switch (offered_for(flag)) {
    case Offered::choices: return fmt::format("_pagoda_offer -W '{}'", choices_of(flag));
    case Offered::files: return "_pagoda_files -f";
    case Offered::folders: return "_pagoda_files -d";
    case Offered::specs: return "_pagoda_files -o plusdirs -f -X '!*.[pP][gG][dD]'";
    case Offered::nothing: break;
  }
  return ":";
}

std::string bash_cases(const Usage& usage, const std::string& command) {
  std::string cases;
  std::vector<std::string> flags;
  std::string otherwise =
      fmt::format("_pagoda_offer -W '{}'", fmt::join(mapped(usage.commands, &Usage::name), " "));
  for (const Usage::Flag& flag : usage.flags) {
    append(flags, flag.names);
    if (flag.names.empty()) otherwise = bash_offer(flag);
    for (const std::string& name : flag.value.empty() ? std::vector<std::string>() : flag.names)
      cases += fmt::format("    '{} {} '*) {} ;;\n", command, name, bash_offer(flag));
  }
  return cases + fmt::format("    '{0} '*' -') _pagoda_offer -W '{1}' ;;\n    '{0} '*) {2} ;;\n", command,
                             fmt::join(flags, " "), otherwise);
}

std::string bash_script(const Usage& usage) {
  std::string cases = bash_cases(usage, "");
  for (const Usage& command : usage.commands) cases += bash_cases(command, command.name);
  return R"(# Completion for bash, written by `pagoda completion bash`.
_pagoda_offer() { mapfile -t COMPREPLY < <(compgen "$@" -- "$word"); }
_pagoda_files() { compopt -o filenames 2>/dev/null; _pagoda_offer "$@"; }
_pagoda() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} command=
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  # bash takes --flag=value for three words.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  [[ $word == = ]] && word=
  COMPREPLY=()
  case "$command $before ${word:0:1}" in
)" + cases +
         "  esac\n}\ncomplete -F _pagoda pagoda\n";
}

std::string zsh_action(const Usage::Flag& flag) {
  switch (offered_for(flag)) {
    case Offered::choices: return "(" + choices_of(flag) + ")";
    case Offered::files: return "_files";
    case Offered::folders: return "_files -/";
    case Offered::specs: return "_files -g \"*.(#i)pgd(-.)\"";
    case Offered::nothing: break;
  }
  return " ";
}

std::string zsh_arguments(const Usage& usage) {
  std::string text = "_arguments";
  for (const Usage::Flag& flag : usage.flags) {
    const std::string value =
        flag.value.empty() ? "" : fmt::format(":{}:{}", with_backslashes(flag.value, ":"), zsh_action(flag));
    if (flag.names.empty())
      text += " \\\n      " + quoted_for_sh((flag.value.ends_with("...") ? "*" : "") + value);
    for (const std::string& name : flag.names) {
      text += " \\\n      " + quoted_for_sh(fmt::format("*{}{}[{}]{}", name, value.empty() ? "" : "=",
                                                        with_backslashes(flag.purpose, "[]\\"), value));
    }
  }
  return text;
}

std::string zsh_script(const Usage& usage) {
  std::string commands;
  std::string cases;
  for (const Usage& command : usage.commands) {
    commands += "    " + quoted_for_sh(command.name + ":" + command.purpose) + "\n";
    cases += fmt::format("    {}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"(#compdef pagoda
# Completion for zsh, written by `pagoda completion zsh`.
_pagoda() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then
    if [[ $PREFIX == -* ]]; then
      {}
    else
      _describe command subcommands
    fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _pagoda ]]; then _pagoda "$@"; else compdef _pagoda pagoda; fi
)",
                     commands, zsh_arguments(usage), cases);
}

std::string fish_offer(const Usage::Flag& flag) {
  switch (offered_for(flag)) {
    case Offered::choices: return " -a '" + choices_of(flag) + "'";
    case Offered::files: return " -F";
    case Offered::folders: return " -a '(__fish_complete_directories)'";
    case Offered::specs: return " -a '(__pagoda_specs)'";
    case Offered::nothing: break;
  }
  return "";
}

std::string fish_lines(const Usage& usage, const std::string& condition) {
  const std::string start = fmt::format("complete -c pagoda -n '{}'", condition);
  const auto described = [](const std::string& purpose) {
    return " -d '" + with_backslashes(purpose, "'\\") + "'\n";
  };
  std::string lines;
  for (const Usage::Flag& flag : usage.flags) {
    lines += start;
    for (const std::string& name : flag.names)
      lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!flag.names.empty() && !flag.value.empty())
      lines += offered_for(flag) == Offered::files ? " -r" : " -x";
    lines += fish_offer(flag) + described(flag.purpose);
  }
  for (const Usage& command : usage.commands)
    lines += start + " -a " + command.name + described(command.purpose);
  return lines;
}

std::string fish_script(const Usage& usage) {
  std::string script = R"(# Completion for fish, written by `pagoda completion fish`.
function __pagoda_runs
  set -l words (commandline -opc)
  test "$words[2]" = "$argv[1]"
end
function __pagoda_specs
  __fish_complete_path (commandline -ct) | string replace -r '\t.*' '' | string match -eri '(?:/|\.pgd)$'
end
complete -c pagoda -f
)" + fish_lines(usage, "__pagoda_runs");
  for (const Usage& command : usage.commands) script += fish_lines(command, "__pagoda_runs " + command.name);
  return script;
}

}  // namespace

std::string completion_script(const Usage& usage, const std::string& shell) {
  return shell == "bash" ? bash_script(usage) : shell == "zsh" ? zsh_script(usage) : fish_script(usage);
}

}  // namespace pagoda::cli
