#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/instance.hpp"

// Values as a spec would write them, and back.
namespace pagoda::model {

// For people: an irrational number may be rounded.
std::string describe(const Spec& spec, const Type& type, const Value& value);
std::string describe(const Spec& spec, const Action& action);                 // jump(0, 1), or pass
std::string describe_parameters(const Spec& spec, const Values& parameters);  // W = 2, H = 3
std::string describe_cell(const Spec& spec, size_t variable, const Values& subscripts);  // peg[0, 1]
std::string describe(const Spec& spec, const Type& type);
std::string_view name_of(Verdict verdict);
std::string_view name_of(Outcome outcome);                 // won, lost or drawn
std::string player_name(const Spec& spec, size_t player);  // empty in a puzzle
std::string grouped(std::string digits);                   // 12,988,816
inline std::string grouped(uint64_t number) { return grouped(std::to_string(number)); }
std::string counted(uint64_t number, std::string_view noun);  // 1 move, 2,000 moves

// Exact, so that the matching `parse` gives the value back. These return none for any other text.
std::string exact_text(const Spec& spec, const Type& type, const Value& value);
std::string exact_text(const Spec& spec, const Action& action);
std::optional<Value> parse_value(const Spec& spec, const Type& type, std::string_view text);
std::optional<Action> parse_action(const Spec& spec, std::string_view text);
std::string exact_cell_text(const Spec& spec, const SparseCell& cell);
std::optional<SparseCell> parse_cell(const Spec& spec, std::string_view text);

// Source text on one line, without comments.
std::string quote(const Span& span);

}  // namespace pagoda::model
