#include "native/code/kernel.hpp"

#include <utility>

#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

constexpr uint64_t most_next_words = uint64_t{1} << 25;
constexpr uint64_t most_long_trips = uint64_t{1} << 30;
constexpr uint64_t short_loop = 64;
constexpr uint64_t cheap_effect = 24;

// Generated code cannot be stopped within a state, so one state must not take long. Short loops do not
// count: where they nest deeply, as in chess, guards skip nearly all their trips.
void require_brief(const Program& program) {
  const Circuit& circuit = program.circuit;
  if (circuit.has_heap()) return;  // the code counts its steps
  const auto counted = [](uint64_t trips) { return trips > short_loop ? trips : 1; };
  std::vector<Id> nodes;
  circuit.walk(program.roots(), [&](Id id) { nodes.push_back(id); });
  std::sort(nodes.begin(), nodes.end());  // each after its operands
  std::unordered_map<Id, uint64_t> trips;
  uint64_t most = 1;
  for (const Id id : nodes) {
    const Node& node = circuit[id];
    uint64_t own = node.kind == Kind::call ? trips[static_cast<Id>(node.value)] : 1;
    for (const Id operand : node.operands) own = std::max(own, trips[operand]);
    if (node.kind == Kind::fold || node.kind == Kind::gathered)
      own = capped_product(
          own,
          counted(Range{circuit.range(node.operands[0]).low, circuit.range(node.operands[1]).high}.size()));
    most = std::max(most, trips[id] = own);
  }
  if (capped_product(most, counted(program.most_moves)) > most_long_trips)
    throw Unsupported("the loops in the rules are too long to compile");
}

class KernelWriter {
 public:
  KernelWriter(Program& program, const Packing& packing)
      : program_(program), circuit_(program.circuit), packing_(packing), writer_(program, packing, true) {}

  std::string write(const std::optional<Strides>& strides) {
    for (size_t probe = 0; probe < program_.probes.size(); ++probe) write_probe(probe);
    write_expand();
    write_inspect();
    write_sift();
    writer_.open("i outcome(const S*s0)");
    find_heap();
    begin_state();
    write_result(program_.ending.outcome);
    writer_.close();
    if (!program_.probes.empty() && !program_.probes[0].on_moves) write_measure();
    if (strides && can_judge()) write_judge(*strides);
    return writer_.finish();
  }

 private:
  using Commit = std::function<void(const Rule&)>;

  void find_heap() {
    if (circuit_.has_heap()) writer_.line("H*h=own_heap();");
  }
  void begin_state() {
    if (circuit_.has_heap()) writer_.line("{{char top;begin(h,&top);}}");
  }
  void write_result(Id result) {
    writer_.line("return {}{};", circuit_.has_heap() ? "h->fuel<=0?TROUBLE:" : "", writer_.value(result));
  }

  void write_probe(size_t index) {
    const Watch& probe = program_.probes[index];
    std::string heading =
        fmt::format("static i p{}({}const S*s0,const S*s1", index, circuit_.has_heap() ? "H*h," : "");
    for (size_t i = 0; probe.after && i < probe.after->arguments.size(); ++i)
      heading += fmt::format(",i a{}", i);
    writer_.open(heading + ")");
    writer_.line("if({})return TROUBLE;", writer_.value(program_.probe_terms[index].trouble));
    write_result(program_.probe_terms[index].value);
    writer_.close();
  }

  void write_measure() {
    writer_.open("i measure(const S*s0)");
    find_heap();
    begin_state();
    writer_.line("return p0({}s0,s0);", circuit_.has_heap() ? "h," : "");
    writer_.close();
  }

  void write_marking(size_t probe, const std::string& arguments) {
    writer_.line("{{i r=p{}({}{});mark|=r==TROUBLE?{}u:r*{}u;}}", probe, circuit_.has_heap() ? "h," : "",
                 arguments, fault_mark(probe), match_mark(probe));
  }

  bool follows(size_t probe, size_t move) const {
    return program_.probes[probe].after && program_.probes[probe].after->move == move;
  }
  bool is_followed(size_t move) const {
    for (size_t probe = 0; probe < program_.probes.size(); ++probe) {
      if (follows(probe, move)) return true;
    }
    return false;
  }

  void lift_out_of_loops(const Rule& rule, size_t first) {
    std::vector<Id> within;
    uint64_t counters = 0;
    for (size_t at = first; at < rule.steps.size(); ++at) {
      const Step& step = rule.steps[at];
      if (step.action == Step::Action::loop) counters |= uint64_t{1} << step.mark;
      within.insert(within.end(), {step.node, step.low, step.high});
    }
    for (const Write& write : rule.writes) within.push_back(write.value);
    writer_.lift_lists(within, counters);
  }

  // Writes the steps from `first` on, and then `commit`. With `last_test`, the final tests go to that
  // instead.
  void write_steps(const Rule& rule, size_t first, bool signals, const Commit& commit,
                   const std::function<void(const std::string&)>& last_test) {
    if (first == rule.steps.size()) return commit(rule);
    const Step& step = rule.steps[first];
    size_t next = first + 1;
    if (step.action == Step::Action::loop) {
      lift_out_of_loops(rule, first);
      writer_.open_loop(step.mark, step.low, step.high);
    } else if (step.action == Step::Action::signal) {
      writer_.lift_lists({step.node}, 0);  // a list that is checked is then used
      if (signals) writer_.line("if({})mark|={};", writer_.value(step.node), step.mark);
      writer_.open(signals && step.mark != open_mark ? "else" : "");
    } else {
      std::vector<Id> tests = {step.node};
      for (; next < rule.steps.size() && rule.steps[next].action == Step::Action::test; ++next)
        tests.push_back(rule.steps[next].node);
      if (circuit_.all(tests) == Circuit::no) return;
      const std::string condition = writer_.conjunction(circuit_.conjuncts(circuit_.all(tests)));
      if (next == rule.steps.size() && last_test) return last_test(condition);
      writer_.open(fmt::format("if({})", condition));
    }
    write_steps(rule, next, signals, commit, last_test);
    writer_.close();
  }

  void write_next_state(const Rule& rule) {
    writer_.line("*o=*s0;");
    writer_.store("o", rule.writes);
  }

  void write_rule(const Rule& rule) {
    const Commit commit = [&](const Rule&) {
      write_next_state(rule);
      for (size_t probe = 0; probe < program_.probes.size(); ++probe) {
        if (!follows(probe, rule.move)) continue;
        std::string arguments = "s0,o";
        for (size_t i = 0; i < program_.probes[probe].after->arguments.size(); ++i)
          arguments += "," + writer_.value(rule.arguments[i]);
        write_marking(probe, arguments);
      }
      writer_.line("o++;");
      if (program_.counts_moves) writer_.line("if(o-first>={})o--,h->fuel=0;", most_counted_moves);
    };
    uint64_t cost = 2 * packing_.words();
    for (const Write& write : rule.writes)
      cost = capped_sum(cost, circuit_[write.address].cost + circuit_[write.value].cost + 1);
    const bool loops =
        std::ranges::any_of(rule.steps, [](const Step& step) { return step.action == Step::Action::loop; });
    if (cost > cheap_effect || loops || is_followed(rule.move))
      return write_steps(rule, 0, true, commit, nullptr);
    // Writing the next state whether it is wanted or not is cheaper than a branch.
    write_steps(rule, 0, true, commit, [&](const std::string& legal) {
      write_next_state(rule);
      writer_.line("o+={};", legal);
    });
  }

  void lift_out_of_rules() {
    std::vector<std::vector<Id>> users;
    for (const Rule& rule : program_.rules) {
      std::vector<Id>& within = users.emplace_back();
      for (const Step& step : rule.steps) within.push_back(step.node);
      for (const Write& write : rule.writes) within.push_back(write.value);
    }
    writer_.lift_paths(users, ~uint64_t{0});
  }

  void write_move(size_t move) {
    std::vector<Masks> masked;
    writer_.line("before=o;");
    for (const Rule& rule : program_.rules) {
      if (rule.move != move) continue;
      if (auto masks = program_.tuning.masks && !is_followed(move) ? masks_of(rule, program_, packing_)
                                                                   : std::nullopt) {
        masked.push_back(std::move(*masks));
      } else {
        write_rule(rule);
      }
    }
    write_masked(std::move(masked), program_, packing_, writer_);
    writer_.line("played[{}]|=(u)(o!=before)<<{};", move / 64, move % 64);
  }

  void write_expand() {
    const size_t moves = program_.interpreter.spec().moves.size();
    const Ending& ending = program_.ending;
    writer_.open("u expand(const S*states,u count,S*next,u room,unsigned*ends,u*marks,u*report)");
    writer_.line("S*o=next,*full=next+room,*before;u n,all=0,played[{}]={{0}};", moves / 64 + 1);
    find_heap();
    writer_.open("for(n=0;n<count&&o<=full;n++)");
    begin_state();
    writer_.line("const S now=states[n],*s0=&now;S*first=o;");
    writer_.line("u mark={};", writer_.value(ending.ended.trouble));
    writer_.open(fmt::format("if(!mark&&!{})", writer_.value(ending.ended.value)));
    lift_out_of_rules();
    for (size_t move = 0; move < moves; ++move) write_move(move);
    writer_.open("if(o==first&&!mark)");
    writer_.line("mark={};", writer_.value(ending.stuck_trouble));
    writer_.close();
    writer_.close();
    for (size_t probe = 0; probe < program_.probes.size(); ++probe) {
      if (!program_.probes[probe].on_moves || program_.probes[probe].after) continue;
      writer_.line("for(S*t=first;t!=o;t++)");
      write_marking(probe, "s0,t");
    }
    if (circuit_.has_heap()) writer_.line("if(h->fuel<=0)mark={};", uint64_t{trouble_mark});
    writer_.line("ends[n]=o-next;marks[n]=mark;all|=mark;");
    writer_.close();
    writer_.line("report[0]=all;");
    for (size_t word = 0; word <= moves / 64; ++word) writer_.line("report[{}]|=played[{}];", word + 1, word);
    writer_.line("return n;");
    writer_.close();
  }

  void write_inspect() {
    writer_.line("u inspect(const S*states,u count,u*marks){{");
    find_heap();
    writer_.line("u all=0;for(u n=0;n<count;n++){{u mark=0;");
    for (size_t probe = 0; probe < program_.probes.size(); ++probe) {
      if (program_.probes[probe].on_moves) continue;
      begin_state();
      write_marking(probe, "states+n,states+n");
    }
    writer_.line("marks[n]=mark;all|=mark;}}return all;}}");
  }

  // The windows read only the state's own lists, which the heap always has room for.
  void write_sift() {
    writer_.open("u sift(S*states,u count,S*cut_off)");
    writer_.line("u kept=0;");
    find_heap();
    writer_.open("for(u n=0;n<count;n++)");
    begin_state();
    writer_.line("const S now=states[n],*s0=&now;");
    writer_.line("if({})states[kept++]=now;else*cut_off++=now;", writer_.value(program_.within_windows));
    writer_.close();
    writer_.line("return kept;");
    writer_.close();
  }

  // Only where the rules have loops does stopping at the first good move repay a second copy of them.
  bool can_judge() const {
    const auto is_fixed = [&](const Write& write) { return circuit_.known(write.address).has_value(); };
    return program_.has_loops() && !circuit_.has_heap() && program_.within_windows == Circuit::yes &&
           (program_.marks & open_mark) == 0 && std::ranges::all_of(program_.rules, [&](const Rule& rule) {
             return std::ranges::all_of(rule.writes, is_fixed);
           });
  }

  Id place_after(const Rule& rule, const Strides& strides) {
    Form place = {strides.offset, {}};
    for (size_t index = 0; index < strides.of_cell.size(); ++index) {
      const Cell& cell = program_.cells[index];
      const Id address = circuit_.constant(static_cast<int64_t>(index));
      Id value = circuit_.load(circuit_.state(false), cell.array, address, cell.inner());
      for (const Write& write : rule.writes) value = write.address == address ? write.value : value;
      place.add(circuit_.form(value), strides.of_cell[index]);
    }
    return circuit_.linear(place);
  }

  // It runs only on states that `expand` has found free of trouble.
  void write_judge(const Strides& strides) {
    writer_.open("u judge(const S*state,const unsigned char*labels)");
    writer_.line("const S now=*state,*s0=&now;u seen=0;");
    writer_.line("if({})return 0;", writer_.value(program_.ending.ended.value));
    const Commit commit = [&](const Rule& rule) {
      const std::string place = writer_.value(place_after(rule, strides));
      writer_.line("{{u label=labels[{0}];if(label=={1})return 1<<{1};seen|=(u)1<<label;}}", place,
                   strides.decisive);
    };
    for (const Rule& rule : program_.rules) write_steps(rule, 0, false, commit, nullptr);
    writer_.line("return seen;");
    writer_.close();
  }

  Program& program_;
  Circuit& circuit_;
  const Packing& packing_;
  Writer writer_;
};

}  // namespace

Kernel::Kernel(Program& program, const Packing& packing, const std::optional<Strides>& strides,
               const Deadline& deadline)
    : report_words(program.interpreter.spec().moves.size() / 64 + 2) {
  if (capped_product(program.most_moves, packing.words()) > most_next_words)
    throw Unsupported("a state may have too many moves to compile");
  require_brief(program);
  library = compile(KernelWriter(program, packing).write(strides), program.tuning, deadline);
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(library->symbol(name));
  };
  find(expand, "expand");
  find(inspect, "inspect");
  find(sift, "sift");
  int64_t (*compiled_outcome)(const uint64_t*) = nullptr;
  find(compiled_outcome, "outcome");
  outcome = [compiled_outcome](const uint64_t* state) {
    const int64_t result = compiled_outcome(state);
    if (result == -saturation) throw Unsupported("the end rules take too much work for generated code");
    return result;
  };
  find(measure, "measure");
  find(judge, "judge");
  if (!expand || !sift || !compiled_outcome || !inspect)
    throw Unsupported("the C compiler made a library that lacks its functions");
}

}  // namespace pagoda::native
