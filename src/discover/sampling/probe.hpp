#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "discover/sampling/samples.hpp"
#include "discover/text.hpp"

namespace pagoda::discover {

// A phrase that the interpreter reads on sampled points.
class Probe {
 public:
  // One for each phrase. A phrase that does not load, as when the spec hides a built-in, has no value
  // anywhere.
  static std::vector<Probe> conditions(const Samples& samples, const std::vector<Phrase>& phrases);
  static std::vector<Probe> numbers(const Samples& samples, const std::vector<Phrase>& phrases);

  bool is_integer() const { return expr_ && expr_->type.kind == model::Type::Kind::integer; }
  // None for a fault, or where the interpreter cannot tell.
  const std::optional<model::Number>& at(size_t point) const;
  bool holds_at(size_t point) const { return at(point) && at(point)->sign() != 0; }
  bool fails_at(size_t point) const { return at(point) && at(point)->sign() == 0; }
  bool holds_at_all(const std::vector<size_t>& points) const;

 private:
  struct Batch;
  static void load(const Samples& samples, const std::vector<Phrase>& phrases, const std::string& form,
                   size_t begin, size_t end, std::vector<Probe>& probes);

  std::shared_ptr<Batch> batch_;
  model::ExprPtr expr_;
  mutable std::unordered_map<size_t, std::optional<model::Number>> values_;
};

std::vector<Phrase> as_phrases(const Texts& texts);

}  // namespace pagoda::discover
