#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "evidence/question.hpp"
#include "evidence/results.hpp"
#include "native/options.hpp"
#include "support/deadline.hpp"

namespace pagoda::search {

using native::Symmetry;
struct Shortcut;

struct Options {
  unsigned threads = 1;
  size_t memory_bytes = size_t{4} << 30;
  bool interpret = false;  // never generate code
  bool digests = false;    // fill SearchedInstance::digest
  Symmetry symmetry = Symmetry::automatic;
  std::optional<native::Tuning> forced_code = {};  // generate code however small the search, tuned so
  std::function<void(const evidence::Progress&)> progress;
  bool labels_all = false;  // `solve` does, however many the positions

  native::Options for_native() const {
    return {threads, memory_bytes, symmetry, forced_code.value_or(native::Tuning::from_environment()),
            progress};
  }
};

// Decides claims by exhaustive search. Claims about one spec share the graphs that it has built.
// One thread at a time may use it.
class Searcher {
 public:
  explicit Searcher(Options options);
  ~Searcher();
  const Options& options() const;

  // Within the windows. At the deadline it says what it covered until then. An incomplete search that never
  // met the claim's condition gives `unknown`. A fault of the rules refutes
  // `well_formed` and leaves any other claim unknown. Throws InputError where a sum diverges.
  evidence::Finding decide(const evidence::Question& question, const Deadline& deadline,
                           const Shortcut* shortcut = nullptr);
  // Looks beyond the windows, and depth first, for a counterexample or a play that bears out `reachable`.
  evidence::Finding hunt(const evidence::Question& question, const Deadline& deadline);
  // Does again the search that `earlier` records, for a certificate. It does not ask whether that met
  // the claim's condition, as earlier releases did not.
  evidence::Finding repeat(const evidence::Question& question, const evidence::Finding& earlier,
                           const Deadline& deadline);

  // A start that the claim's `for` and `from` allow. Verdict `proved`, with the start as its trace;
  // `refuted` if there is certainly none; else `unknown`.
  evidence::Finding find_start(const evidence::Question& question, const Deadline& deadline);
  // Moves that were never legal, and left sides of `->` that never held, in what has been searched.
  std::vector<Diagnostic> warnings(const model::SpecPtr& spec);
  // What each engine has done since this was last asked.
  std::vector<evidence::SearchRate> take_rates();
  // After a search that was stopped at no fixed point: what later ones spend must not depend on where.
  void forget_graphs();

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace pagoda::search
