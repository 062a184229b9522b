#pragma once

#include <string>
#include <vector>

#include "model/spec.hpp"

// What the user names on a command line. Each of these throws InputError.
namespace pagoda::check {

// The paths, with each folder replaced by the .pgd files below it, in order. A link or a folder that cannot
// be read may hide specs, so it is listed too, and loading it says what is wrong.
std::vector<std::string> files_at(const std::vector<std::string>& paths);
// The same, with no spec twice.
std::vector<std::string> spec_files(const std::vector<std::string>& paths);

// Reads N=8 and N=2..12. With `must_exist` false, a setting for a parameter that the spec lacks is passed
// over.
model::Settings parse_settings(const model::Spec& spec, const std::vector<std::string>& texts,
                               bool must_exist = true);
std::string setting_name(const std::string& text);

}  // namespace pagoda::check
