#pragma once

#include <nlohmann/json.hpp>
#include <string>

// For this module's own sources.
namespace pagoda::report {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;
constexpr int64_t largest_exact_double = int64_t{1} << 53;

// A path need not be UTF-8, and must not cost the user the report.
inline std::string document(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pagoda::report
