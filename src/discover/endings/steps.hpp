#pragma once

#include "discover/sampling/samples.hpp"

namespace pagoda::discover::endings {

// The moves to which measures are fitted. They come from the smaller instances, since many terms are read on
// each.
class Steps {
 public:
  // Without `with_strays` there are only those in play.
  Steps(Samples& samples, bool with_strays);

  Samples& samples() const { return samples_; }
  // A measure that falls on all needs no lemma. Those in play are all that a measure must fall on.
  const std::vector<Edge>& moves(bool in_play) const { return in_play ? in_play_ : all_; }
  // Points with no move.
  const std::vector<size_t>& ends(bool in_play) const { return in_play ? ends_in_play_ : all_ends_; }
  const std::vector<size_t>& starts() const { return starts_; }
  // Grows with what is learnt.
  size_t size() const { return all_.size() + all_ends_.size(); }

  // Drops the stray moves from these states.
  void rule_out(const std::function<bool(size_t)>& is_impossible);
  // Adds the step at which a proof failed, or moves from the state if it is just one. With `in_play`, no
  // lemma was found to rule it out.
  void learn(const std::vector<size_t>& points, bool in_play);

 private:
  void add(const Edge& move, bool in_play);
  std::optional<size_t> move_from(size_t point, int64_t scale, bool in_play);
  void stray_from(size_t point, const std::vector<int64_t>& scales);

  Samples& samples_;
  std::vector<Edge> in_play_;
  std::vector<Edge> all_;
  std::vector<size_t> ends_in_play_;
  std::vector<size_t> all_ends_;
  std::vector<size_t> starts_;
};

}  // namespace pagoda::discover::endings
