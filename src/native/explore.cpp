#include "native/explore.hpp"

#include "native/stepper.hpp"

namespace pagoda::native {
namespace {
[[noreturn]] void no_generator() { throw Unsupported("there is no code generator"); }
}  // namespace

Survey explore(const Request&, const Options&, const Deadline&) { no_generator(); }

struct Solved::Parts {};
Solved::Solved(const Request&, const Options&, const Deadline&) { no_generator(); }
Solved::Solved(Solved&&) noexcept = default;
Solved::~Solved() = default;
const Survey& Solved::survey() const { no_generator(); }
const Solved::Tally& Solved::tally() const { no_generator(); }
Worth Solved::worth(const model::State&) const { no_generator(); }
Solved::Detail Solved::detail(const model::State&, const Deadline&) { no_generator(); }
void Solved::for_each_position(size_t, const std::function<bool(const model::State&, uint64_t)>&) const {
  no_generator();
}

struct Stepper::Parts {};
Stepper::Stepper(const Game&, const std::vector<model::ExprPtr>&, const Options&, const Deadline&) {
  no_generator();
}
Stepper::~Stepper() = default;
size_t Stepper::words() const { no_generator(); }
const std::vector<uint64_t>& Stepper::starts() const { no_generator(); }
bool Stepper::all_starts() const { no_generator(); }
void Stepper::pack(const model::State&, uint64_t*) const { no_generator(); }
model::State Stepper::unpack(const uint64_t*) const { no_generator(); }
bool Stepper::within_windows(const uint64_t*) const { no_generator(); }
Stepper::Expansion Stepper::expand(const uint64_t*, std::vector<uint64_t>&) const { no_generator(); }
std::optional<int64_t> Stepper::evaluate(size_t, const uint64_t*, const uint64_t*) const { no_generator(); }

}  // namespace pagoda::native
