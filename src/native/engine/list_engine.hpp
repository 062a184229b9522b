#pragma once

#include "native/engine/counters.hpp"
#include "native/engine/engine.hpp"
#include "native/store/bitmap_set.hpp"
#include "native/store/hash_set.hpp"

namespace pagoda::native {

// Layers are lists of states, expanded one by one with generated code. The visited set begins as a hash
// table, and becomes a bitmap once that would be no great waste.
class ListEngine final : public Engine {
 public:
  // With `block_bits`, it asks for the block engine if the states turn out to be dense among that many bits.
  ListEngine(Context& context, std::optional<unsigned> block_bits);

  Layer start() override;
  Layer advance(const Layer& layer, const BatchVisitor& marked) override;
  void scan(const Layer& layer, const StatesVisitor& visit) override;
  Layer thinned(const Layer& layer, size_t /*count*/, uint64_t /*seed*/) const override { return layer; }
  Successors successors(const uint64_t* state) override;
  uint64_t time_for_a_state() const override { return (counters_ ? 2 : 20) + context_.program.cost / 8; }
  std::vector<bool> moves_played() const override;
  size_t record_words() const override { return context_.words; }
  std::string method() const override;
  std::unique_ptr<Labelling> solve(const std::vector<Layer>& layers) override;

 private:
  Visited& visited() { return bitmap_ ? static_cast<Visited&>(*bitmap_) : *hashed_; }
  void make_hash_set();
  void choose_storage(const Layer& layer);
  bool is_saturated() const;
  void store(size_t worker, bool alone, uint64_t* states, size_t count);
  bool counts(const Layer& layer) const;
  void advance_counters(const Layer& layer, const BatchVisitor& keep);
  Layer collect();

  Context& context_;
  std::optional<unsigned> block_bits_;
  std::optional<Index> index_;
  std::optional<Counters> counters_;
  bool counted_ = true;  // the last layer was theirs, if there are any
  bool sampled_ = false;
  bool forgets_ = false;  // the layers before the last, since no move leads back to one
  std::optional<HashSet> hashed_;
  std::optional<BitmapSet> bitmap_;
  HashSet cut_off_;
  uint64_t stored_ = 0;
  uint64_t forgotten_ = 0;  // of those
  std::vector<Appender> fresh_;
  std::vector<Appender> fresh_cut_off_;
  std::vector<std::vector<uint64_t>> sifted_;
};

// `direct` says that the set's places are those of the context's strides.
std::unique_ptr<Labelling> label_lists(Context& context, const std::vector<Layer>& layers,
                                       const Visited& visited, uint64_t places, bool direct);
uint8_t decisive_label();

}  // namespace pagoda::native
