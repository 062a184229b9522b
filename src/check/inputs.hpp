#pragma once

#include <string>
#include <vector>

#include "model/spec.hpp"

// What the user names on a command line. Each of these throws InputError.
namespace pagoda::check {

// The paths, with each folder replaced by the .pgd files below it, in order.
std::vector<std::string> spec_files(const std::vector<std::string>& paths);

// Reads N=8 and N=2..12. With `must_exist` false, a setting for a parameter that the spec lacks is passed
// over.
model::Settings parse_settings(const model::Spec& spec, const std::vector<std::string>& texts,
                               bool must_exist = true);
std::string setting_name(const std::string& text);

}  // namespace pagoda::check
