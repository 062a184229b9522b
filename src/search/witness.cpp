#include "search/witness.hpp"
namespace pagoda::search {
std::optional<evidence::Trace> find_witness(const WitnessRequest&, const Deadline&) { return std::nullopt; }
}  // namespace pagoda::search
