#include "native/explore.hpp"

#include "native/engine/search.hpp"

namespace pagoda::native {

Survey explore(const Request& request, const Options& options, const Deadline& deadline) {
  return std::move(Search::run(request, {}, options, deadline)->survey);
}

namespace {

using Packed = std::array<uint64_t, Packing::most_words>;

// None for a cut-off state.
std::optional<Packed> representative(Search& search, const model::State& state) {
  if (!search.labelling) throw Unsupported("the game was not solved");
  Context& context = search.context;
  Packed packed = {};
  context.packing.pack(state, packed.data());
  context.canonicalise(packed.data(), 1);
  if (context.program.within_windows != Circuit::yes &&
      context.kernel().sift(packed.data(), 1, packed.data()) == 0)
    return std::nullopt;
  return packed;
}

}  // namespace

Solved::Solved(const Request& request, const Options& options, const Deadline& deadline) {
  if (request.depth || std::ranges::any_of(request.watches, &Watch::on_moves))
    throw Unsupported("a game is solved whole, and by its states");
  search_ = Search::run(request, {.solving = true}, options, deadline);
  if (survey().end == Survey::End::exhausted) tally_ = search_->labelling->tally();
}

Solved::Solved(Solved&&) noexcept = default;
Solved::~Solved() = default;

const Survey& Solved::survey() const { return search_->survey; }

Worth Solved::worth(const model::State& state) const {
  const std::optional<Packed> packed = representative(*search_, state);
  return packed ? search_->labelling->worth(packed->data()) : Worth::hidden;
}

Search& Solved::detailed(const Deadline& deadline) {
  if (search_->labelling && search_->labelling->has_details()) return *search_;
  if (!detailed_) {
    Options options = search_->context.options;
    options.memory_bytes = search_->context.budget.left();
    std::unique_ptr<Search> again = Search::run(
        {search_->request.game}, {.solving = true, .blocks = Plan::Blocks::no}, options, deadline);
    deadline.enforce();
    if (!again->labelling) throw OutOfMemory();
    detailed_ = std::move(again);
  }
  return *detailed_;
}

Solved::Detail Solved::detail(const model::State& state, const Deadline& deadline) {
  Search& search = detailed(deadline);
  const std::optional<Packed> packed = representative(search, state);
  search.context.deadline = deadline;
  return packed ? search.labelling->detail(packed->data()).value() : Detail{};
}

std::optional<uint64_t> Solved::distance(const model::State& state, const Deadline& deadline) {
  if (const Worth own = worth(state); own != Worth::won && own != Worth::lost) return std::nullopt;
  Search& search = detailed(deadline);
  const std::optional<uint64_t> known =
      search.labelling->known_distance(representative(search, state).value().data());
  return known ? known : detail(state, deadline).distance;
}

ValueBounds Solved::value(const model::State& state, const Deadline& deadline) {
  // A symmetry keeps who wins, but perhaps not by how much.
  if (search_->context.symmetries) throw Unsupported("a payoff may differ within a class of states");
  const std::optional<Packed> packed = representative(*search_, state);
  search_->context.deadline = deadline;
  return packed ? search_->labelling->value(packed->data()) : ValueBounds{};
}

}  // namespace pagoda::native
