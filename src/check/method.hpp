#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "check/options.hpp"
#include "discover/discover.hpp"
#include "evidence/dependence.hpp"

namespace pagoda::check {

enum class Purpose {
  glance,  // a short look by each engine, within the windows
  lemma,   // the prover alone, for a claim that nobody asked about
  full,
};

// One claim to decide.
struct Task {
  evidence::Question question;
  size_t claim = 0;
  Purpose purpose = Purpose::full;
  const Options& options;
  search::Searcher& searcher;  // has the graphs of the spec's earlier claims; one method alone may use it
  double patience = 1;         // scales the work that a glance may take
};

// Decided, or else `finding.obstacle` says why not.
struct Outcome {
  evidence::Finding finding;                        // over fault-free play
  std::optional<discover::Outcome> discovery = {};  // if the finding rests on one
  std::vector<evidence::SearchRate> rates = {};
};

struct Method;

// How far a method had come when a round began.
struct Progress {
  const Method* method = nullptr;
  Work spent = 0;
  std::optional<Outcome> outcome = {};            // once it has ended
  mutable std::optional<bool> is_promising = {};  // of a shortcut, once that has been asked
};
using Board = std::vector<Progress>;

// A way to decide claims. What it finds and what it spends must depend on the task alone.
struct Method {
  std::string_view name;
  Engine engine;
  std::function<Outcome(const Task&, const Deadline&)> run;
  // Its part of the next round's work; 0 if it must wait, or is not for this task.
  std::function<double(const Task&, const Board&)> share;
  Work bettering;  // it spends no more than this to improve on a verdict that is good enough
};

// Otherwise a search can do no more than check the claim, or refute it.
bool search_may_settle(const Task& task);

// In the order in which they win a round.
std::span<const Method> methods();

}  // namespace pagoda::check
