// Solves a game with no stored edges: each position's moves are generated again when it is looked at.
#include <array>
#include <limits>
#include <utility>

#include "native/engine/labels.hpp"
#include "native/engine/list_engine.hpp"
#include "native/engine/move_finder.hpp"

namespace pagoda::native {
namespace {

constexpr size_t steps_between_pulses = 256;

class ListLabelling final : public Labelling {
 public:
  ListLabelling(Context& context, const std::vector<Layer>& layers, const Visited& visited, uint64_t places,
                bool direct)
      : context_(context),
        kernel_(context.kernel()),
        words_(context.words),
        layers_(layers),
        visited_(visited),
        places_(places),
        judges_(direct && kernel_.judge),
        labels_(context.budget, places),
        tallies_(context.workers.count()) {
    for (size_t worker = 0; worker < tallies_.size(); ++worker)
      finders_.emplace_back(context, visited, worker);
    // Where moves lead only to the next layer, this labels everything.
    if (judges_) {
      judge_layers();
    } else {
      go_backwards(labels_, [&](size_t worker, const Moves& moves) { decide(worker, moves); });
    }
    if (labelled() == positions()) return;
    const Settle settle = [&](const uint64_t* state) {
      return judges_ ? judge(state) : decide(0, look(state));
    };
    std::vector<uint64_t> unsettled = depth_first(labels_, settle);
    sweep(unsettled, settle);
    // What is left is neither won nor lost, unless by way of something that a window hides.
    sweep(unsettled, [&](const uint64_t* state) {
      const bool unsure = !judges_ && (ahead(look(state)).labels & bit_of(hidden_label)) != 0;
      if (unsure) set_label(0, state, place_of(state), hidden_label);
      return unsure;
    });
    for (size_t at = 0; at < unsettled.size(); at += words_)
      set_label(0, &unsettled[at], place_of(&unsettled[at]), drawn_label);
  }

  Worth worth(const uint64_t* state) const override {
    return static_cast<Worth>(label(place_of(state)) - lost_label);
  }

  Solved::Tally tally() override {
    Solved::Tally sum;
    for (const Counts& own : tallies_) {
      sum = {sum.won + own.states[won_label], sum.lost + own.states[lost_label],
             sum.drawn + own.states[drawn_label], sum.hidden + own.states[hidden_label]};
    }
    return sum;
  }

  bool has_details() const override { return true; }

  std::optional<uint64_t> known_distance(const uint64_t* state) const override {
    const unsigned plies = plies_in(byte_at(labels_, place_of(state)));
    return plies == untimed ? std::nullopt : std::optional<uint64_t>(plies);
  }

  std::optional<Solved::Detail> detail(const uint64_t* state) override {
    if (!has_details_) find_details();
    const Numbers& numbers = numbers_.as<Numbers>()[place_of(state)];
    const auto known = [](uint32_t stored) {
      return stored == 0 ? std::nullopt : std::optional<uint64_t>(stored - 1);
    };
    return Solved::Detail{known(numbers.distance), known(numbers.grundy)};
  }

  ValueBounds value(const uint64_t* state) override {
    if (!has_values_) find_values();
    const auto known = [](int32_t bound) {
      return bound == no_bound || bound == -no_bound ? std::nullopt : std::optional<model::Number>(bound);
    };
    const Bounds& bounds = values_.as<Bounds>()[place_of(state)];
    return {known(bounds.low), known(bounds.high)};
  }

 private:
  static constexpr int32_t no_bound = std::numeric_limits<int32_t>::max();
  struct Bounds {
    int32_t low;
    int32_t high;
    friend bool operator==(const Bounds&, const Bounds&) = default;
  };
  // Each is one more than it stands for, or 0 where there is none.
  struct Numbers {
    uint32_t distance;
    uint32_t grundy;
  };
  struct alignas(64) Counts {
    uint64_t positions = 0;
    std::array<uint64_t, hidden_label + 1> states = {};  // that those stand for, by label
  };
  using Settle = std::function<bool(const uint64_t*)>;
  // Works something out for a position from the next ones. Returns whether that has changed.
  using Improve = bool (ListLabelling::*)(size_t worker, const Moves& moves);

  // A worker that sees a byte sees what was stored for the position before it.
  static uint8_t byte_at(const Pages& bytes, uint64_t place) {
    return std::atomic_ref(bytes.as<uint8_t>()[place]).load(std::memory_order_acquire);
  }
  static void set_byte(const Pages& bytes, uint64_t place, uint8_t byte) {
    std::atomic_ref(bytes.as<uint8_t>()[place]).store(byte, std::memory_order_release);
  }

  Label label(uint64_t place) const { return label_in(byte_at(labels_, place)); }
  const Ahead& after(const Moves& moves, size_t i) const {
    return ahead_of[byte_at(labels_, moves.places[i]) + (moves.again ? 256U * moves.again[i] : 0)];
  }
  void set_label(size_t worker, const uint64_t* state, uint64_t place, Label label,
                 unsigned plies = untimed) {
    set_byte(labels_, place, byte_for(label, plies));
    ++tallies_[worker].positions;
    tallies_[worker].states[label] += context_.weight(state);
  }

  uint64_t positions() const {
    uint64_t count = 0;
    for (const Layer& layer : layers_) count += layer.count;
    return count;
  }
  uint64_t labelled() const {
    uint64_t count = 0;
    for (const Counts& own : tallies_) count += own.positions;
    return count;
  }

  uint64_t place_of(const uint64_t* state) const {
    uint64_t place = 0;
    visited_.locate(state, 1, &place);
    if (place >= places_) throw InternalError("a position that the search never reached has no value");
    return place;
  }

  const Moves& look(const uint64_t* state) { return finders_[0].find(state, 1)[0]; }

  // Visits each position once, the last layer first, with the bytes of it and of the next ones at hand.
  template <typename Visit>
  void go_backwards(const Pages& bytes, const Visit& visit) {
    const Unmetered shared_among_threads;
    const StatesVisitor visit_all = [&](size_t worker, const uint64_t* states, size_t count) {
      for (size_t done = 0; done < count;) {
        const std::vector<Moves>& found = finders_[worker].find(states + done * words_, count - done);
        const uint64_t* const end = found.back().places + found.back().count + found.size();
        for (const uint64_t* place = found[0].places; context_.options.tuning.prefetch && place != end;
             ++place)
          __builtin_prefetch(bytes.as<uint8_t>() + *place);
        for (const Moves& moves : found) visit(worker, moves);
        done += found.size();
      }
    };
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer)
      context_.scan(layer->states, context_.is_worth_sharing(layer->count), visit_all);
  }

  void judge_layers() {
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
      context_.scan(layer->states, false, [&](size_t, const uint64_t* states, size_t count) {
        for (size_t i = 0; i < count; ++i) judge(states + i * words_);
      });
    }
  }

  Ahead ahead(const Moves& moves) const {
    Ahead all = {static_cast<uint8_t>(moves.unsure ? bit_of(hidden_label) : 0)};
    for (size_t i = 0; i < moves.count; ++i) {
      const Ahead& one = after(moves, i);
      all = {static_cast<uint8_t>(all.labels | one.labels), std::min(all.quickest, one.quickest),
             std::max(all.slowest, one.slowest)};
    }
    return all;
  }

  // From a bit for each label ahead. Each label follows from final ones alone, so the order in which they are
  // given does not matter.
  Label label_for(const uint64_t* state, uint64_t seen) const {
    if ((seen & bit_of(lost_label)) != 0) return won_label;
    if ((seen & undecided_labels) != 0) return pending;
    if (seen == 0) return static_cast<Label>(lost_label + kernel_.outcome(state));
    return seen == bit_of(won_label)            ? lost_label
           : (seen & bit_of(hidden_label)) != 0 ? hidden_label
                                                : drawn_label;
  }

  bool judge(const uint64_t* state) {
    const Label result = label_for(state, kernel_.judge(state, labels_.as<uint8_t>()));
    if (result != pending) set_label(0, state, place_of(state), result);
    return result != pending;
  }

  bool decide(size_t worker, const Moves& moves) {
    const Ahead all = ahead(moves);
    const Label result = label_for(moves.state, all.labels);
    if (result == pending) return false;
    const unsigned plies = result == lost_label || moves.count == 0 ? all.slowest
                           : all.quickest == 0                      ? untimed
                                                                    : all.quickest;
    set_label(worker, moves.state, moves.place, result, plies);
    return true;
  }

  // Tries to settle each position whose status is `unvisited`: at once, or else after those that it leads
  // to. Returns those that a cycle leaves unsettled, each after the ones that it led to.
  std::vector<uint64_t> depth_first(const Pages& statuses, const Settle& settle) {
    auto* const status = statuses.as<uint8_t>();
    std::vector<uint64_t> unsettled;
    std::vector<uint64_t> stack;  // a state, then its place, doubled, plus 1 if it has been opened
    std::vector<uint64_t> state(words_);
    const auto push = [&](const uint64_t* pushed, uint64_t entry) {
      stack.insert(stack.end(), pushed, pushed + words_);
      stack.push_back(entry);
    };
    const auto step = [&] {
      const uint64_t place = stack.back() / 2;
      const bool opened = stack.back() % 2 == 1;
      std::copy_n(&stack[stack.size() - words_ - 1], words_, state.begin());
      stack.resize(stack.size() - words_ - 1);
      if ((!opened && status[place] != unvisited) || settle(state.data())) return;
      if (opened) {
        append(unsettled, state);
        return;
      }
      status[place] = pending;
      push(state.data(), 2 * place + 1);
      const Moves& moves = look(state.data());
      for (size_t i = 0; i < moves.count; ++i) {
        if (status[moves.places[i]] == unvisited) push(moves.states + i * words_, 2 * moves.places[i]);
      }
    };
    std::vector<uint64_t> places(Context::most_in_a_batch);
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
      context_.scan(layer->states, false, [&](size_t, const uint64_t* states, size_t count) {
        visited_.locate(states, count, places.data());
        for (size_t i = 0; i < count; ++i) {
          if (status[places[i]] == unvisited) push(states + i * words_, 2 * places[i]);
          for (; !stack.empty(); pace(stack.capacity() + unsettled.capacity())) step();
        }
      });
    }
    return unsettled;
  }

  void pace(size_t words_held) {
    if (++steps_ % steps_between_pulses != 0) return;
    context_.pulse(0);
    if (words_held * sizeof(uint64_t) > context_.budget.left()) throw OutOfMemory();
  }

  // Removes those that settle, going to and fro until no more do.
  void sweep(std::vector<uint64_t>& states, const Settle& settle) {
    for (size_t before = 0; before != states.size();) {
      before = states.size();
      std::vector<uint64_t> left;
      for (size_t at = before; at > 0; at -= words_, pace(before)) {
        const uint64_t* state = &states[at - words_];
        if (!settle(state)) left.insert(left.end(), state, state + words_);
      }
      states = std::move(left);
    }
  }

  // Distances only ever fall, from none, so repeating this reaches the true ones where there are cycles.
  bool improve_numbers(size_t /*worker*/, const Moves& moves) {
    auto* const numbers = numbers_.as<Numbers>();
    const uint64_t place = moves.place;
    uint32_t quickest = ~uint32_t{0};  // less 1, so that none is the greatest
    uint32_t slowest = 0;
    bool changed = false;
    bool has_grundy = !moves.unsure;
    thread_local std::vector<uint8_t> taken;
    taken.assign(moves.count + 2, 0);
    for (size_t i = 0; i < moves.count; ++i) {
      const Numbers& next = numbers[moves.places[i]];
      if (after(moves, i).labels == bit_of(lost_label)) quickest = std::min(quickest, next.distance - 1);
      slowest = std::max(slowest, next.distance - 1);
      has_grundy = has_grundy && next.grundy != 0;
      if (next.grundy < taken.size()) taken[next.grundy] = 1;
    }
    if (label(place) == won_label || label(place) == lost_label) {
      const uint32_t next = label(place) == won_label ? quickest : slowest;
      const uint32_t distance = moves.count == 0 ? 1 : next == ~uint32_t{0} ? 0 : next + 2;
      changed = distance != numbers[place].distance;
      numbers[place].distance = distance;
    }
    if (has_grundy)
      numbers[place].grundy =
          static_cast<uint32_t>(std::find(taken.begin() + 1, taken.end(), 0) - taken.begin());
    return changed;
  }

  // Values begin at 0, which endless play pays. As this is repeated, they move away from 0 only as far as a
  // player can force an end that pays so much, and so they reach the true ones where there are cycles.
  bool improve_value(size_t worker, const Moves& moves) {
    auto* const values = values_.as<Bounds>();
    const bool maximises = context_.packing[context_.program.cells.turn().value()].get(moves.state) == 0;
    const auto better = [&](int32_t a, int32_t b) { return maximises ? std::max(a, b) : std::min(a, b); };
    const int32_t worst = maximises ? -no_bound : no_bound;
    Bounds best = moves.unsure ? Bounds{-no_bound, no_bound} : Bounds{worst, worst};
    if (moves.count == 0 && !moves.unsure) best.low = best.high = payoff_in(worker, moves.state);
    for (size_t i = 0; i < moves.count; ++i) {
      const uint64_t next = moves.places[i];
      best = {better(best.low, values[next].low), better(best.high, values[next].high)};
    }
    return std::exchange(values[moves.place], best) != best;
  }

  int32_t payoff_in(size_t worker, const uint64_t* state) {
    const model::Number payoff = context_.oracle(worker).payoff(context_.packing.unpack(state));
    if (!payoff.is_small() || abs(payoff) >= no_bound)
      throw Unsupported("a payoff does not fit a machine integer");
    return static_cast<int32_t>(payoff.small());
  }

  void find_details() {
    numbers_ = Pages(context_.budget, places_ * sizeof(Numbers));
    improve_all(&ListLabelling::improve_numbers);
    has_details_ = true;
  }

  void find_values() {
    values_ = Pages(context_.budget, places_ * sizeof(Bounds));
    improve_all(&ListLabelling::improve_value);
    has_values_ = true;
  }

  void improve_all(Improve improve) {
    const Pages statuses(context_.budget, places_);
    const auto is_final = [&](const Moves& moves) {
      return std::all_of(moves.places, moves.places + moves.count,
                         [&](uint64_t next) { return byte_at(statuses, next) > pending; });
    };
    std::atomic<bool> is_done = true;
    go_backwards(statuses, [&](size_t worker, const Moves& moves) {
      if (!is_final(moves)) return is_done.store(false, std::memory_order_relaxed);
      (this->*improve)(worker, moves);
      set_byte(statuses, moves.place, pending + 1);
    });
    if (is_done) return;
    bool changed = true;
    const Settle settle = [&](const uint64_t* state) {
      const Moves& moves = look(state);
      changed = (this->*improve)(0, moves) || changed;
      if (!is_final(moves)) return false;
      set_byte(statuses, moves.place, pending + 1);
      return true;
    };
    const std::vector<uint64_t> cyclic = depth_first(statuses, settle);
    for (bool backwards = true; std::exchange(changed, false); backwards = !backwards) {
      for (size_t at = 0; at < cyclic.size(); at += words_, pace(cyclic.size()))
        settle(&cyclic[backwards ? cyclic.size() - words_ - at : at]);
    }
  }

  Context& context_;
  const Kernel& kernel_;
  size_t words_;
  const std::vector<Layer>& layers_;
  const Visited& visited_;
  uint64_t places_;
  bool judges_;
  Pages labels_;
  std::vector<Counts> tallies_;  // for each worker
  std::vector<MoveFinder> finders_;
  uint64_t steps_ = 0;
  Pages numbers_;
  bool has_details_ = false;
  Pages values_;
  bool has_values_ = false;
};

}  // namespace

uint8_t decisive_label() { return lost_label; }

std::unique_ptr<Labelling> label_lists(Context& context, const std::vector<Layer>& layers,
                                       const Visited& visited, uint64_t places, bool direct) {
  return std::make_unique<ListLabelling>(context, layers, visited, places, direct);
}

}  // namespace pagoda::native
