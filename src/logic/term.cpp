#include "logic/term.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "logic/node.hpp"
#include "logic/operators.hpp"
#include "support/deadline.hpp"
#include "support/errors.hpp"
#include "support/tuning.hpp"

namespace pagoda::logic {
namespace {

constexpr size_t deepest_term = 3000;
constexpr size_t most_recent_terms = 8192;
constexpr size_t saturated_size = size_t{1} << 40;
constexpr size_t most_constant_bits = size_t{1} << 22;

// The order of terms depends on this hash, so a change to it means that stored proofs are derived again.
uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return (hash ^ (hash >> 29)) + 1;
}

uint64_t residue_hash(const mpz_class& value) { return mpz_fdiv_ui(value.get_mpz_t(), 4294967291UL); }

uint64_t op_bit(Op op) { return uint64_t{1} << static_cast<int>(op); }

void summarise(Node& node) {
  node.hash = mix(mix(static_cast<uint64_t>(node.op), static_cast<uint64_t>(node.sort)), node.index);
  node.hash = mix(mix(node.hash, residue_hash(node.value.get_num())), residue_hash(node.value.get_den()));
  for (const char letter : node.name) node.hash = mix(node.hash, static_cast<unsigned char>(letter));
  for (const Sort sort : node.binds) node.hash = mix(node.hash, static_cast<uint64_t>(sort));
  node.ops = op_bit(node.op);
  node.loose = node.op == Op::bound ? node.index + 1 : 0;
  node.has_placeholder = node.op == Op::variable && node.name.starts_with('%');
  for (const Term& argument : node.arguments) {
    const Node& part = argument.node();
    node.hash = mix(node.hash, part.hash);
    node.ops |= part.ops;
    node.size = std::min(saturated_size, node.size + part.size);
    node.depth = std::max(node.depth, part.depth + 1);
    node.loose = std::max(node.loose, part.loose);
    node.has_placeholder |= part.has_placeholder;
  }
  node.loose -= std::min(node.loose, node.binds.size());
}

bool same_content(const Node& a, const Node& b) {
  return a.op == b.op && a.sort == b.sort && a.index == b.index && a.arguments == b.arguments &&
         a.value == b.value && a.name == b.name && a.binds == b.binds;
}

class NodeTable {
 public:
  std::shared_ptr<const Node> find_or_add(Node node) {
    const std::lock_guard lock(mutex_);
    for (auto [entry, last] = nodes_.equal_range(node.hash); entry != last;) {
      auto known = entry->second.lock();
      if (known && same_content(*known, node)) return known;
      entry = known ? std::next(entry) : nodes_.erase(entry);
    }
    auto added = std::make_shared<const Node>(std::move(node));
    nodes_.emplace(added->hash, added);
    if (nodes_.size() > sweep_at_) {
      std::erase_if(nodes_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = 2 * nodes_.size() + 4096;
    }
    return added;
  }

 private:
  std::mutex mutex_;
  std::unordered_multimap<uint64_t, std::weak_ptr<const Node>> nodes_;
  size_t sweep_at_ = 4096;
};

void check_name(const std::string& name) {
  if (name.starts_with('%')) throw Unsupported("a name may not start with %");
}

}  // namespace

Term intern(Node node) {
  static auto* const table = new NodeTable;  // outlives the threads that may still run at exit
  spend(tuning::kTerm);
  summarise(node);
  if (node.depth > deepest_term) throw Unsupported("a formula is nested more than 3000 deep");
  return Term(table->find_or_add(std::move(node)));
}

Term make_node(Op op, Sort sort, Terms arguments) {
  return intern({.op = op, .sort = sort, .arguments = std::move(arguments)});
}

void check_sort(const Term& term, Sort sort) {
  if (!term || term.sort() != sort) throw Unsupported("a term has the wrong sort");
}

Sort number_sort(const Terms& parts) {
  Sort sort = Sort::integer;
  for (const Term& part : parts) {
    if (part && part.sort() == Sort::real) {
      sort = Sort::real;
    } else {
      check_sort(part, Sort::integer);
    }
  }
  return sort;
}

Term convert(const Term& term, Sort sort) {
  if (sort == Sort::real) return to_real(term);
  check_sort(term, sort);
  return term;
}

bool is_ground(const Term& term) {
  const uint64_t allowed =
      op_bit(Op::constant) | op_bit(Op::algebraic) | op_bit(Op::add) | op_bit(Op::multiply);
  return (term.node().ops & ~allowed) == 0;
}

const Node& Term::node() const {
  if (!node_) throw InternalError("a term is read where there is none");
  return *node_;
}

Op Term::op() const { return node().op; }
Sort Term::sort() const { return node().sort; }
const Terms& Term::arguments() const { return node().arguments; }
const mpq_class& Term::value() const { return node().value; }
const std::string& Term::name() const { return node().name; }
uint64_t Term::hash() const { return node().hash; }
bool Term::is_true() const { return is_constant() && sort() == Sort::boolean && value() != 0; }
bool Term::is_false() const { return is_constant() && sort() == Sort::boolean && value() == 0; }
bool Term::is_number(long wanted) const {
  return is_constant() && sort() != Sort::boolean && value() == wanted;
}
bool Term::has(Op wanted) const { return (node().ops & op_bit(wanted)) != 0; }
bool Term::is_closed() const { return node().loose == 0 && !node().has_placeholder; }
size_t Term::size() const { return node().size; }

std::strong_ordering operator<=>(const Term& a, const Term& b) {
  if (a == b) return std::strong_ordering::equal;
  if (!a || !b) return static_cast<bool>(a) <=> static_cast<bool>(b);
  const Node& x = a.node();
  const Node& y = b.node();
  if (x.op != y.op) return x.op <=> y.op;
  if (x.op == Op::constant && x.value != y.value) return cmp(x.value, y.value) <=> 0;
  if (x.name != y.name) return x.name <=> y.name;
  if (x.index != y.index) return y.index <=> x.index;
  if (x.hash != y.hash) return x.hash <=> y.hash;
  if (x.sort != y.sort) return x.sort <=> y.sort;
  return x.binds != y.binds ? x.binds <=> y.binds : x.arguments <=> y.arguments;
}

Term boolean(bool value) {
  static const std::array<Term, 2> truths = [] {
    const Unmetered once;
    const Enforced never({});
    return std::array{intern({.value = 0}), intern({.value = 1})};
  }();
  return truths[value ? 1 : 0];
}

Term number(const mpq_class& value, Sort sort) {
  if (value.get_den() == 0) throw Unsupported("a constant has the denominator 0");
  Node node{.sort = sort, .value = value};
  node.value.canonicalize();
  if (sort == Sort::boolean || (sort == Sort::integer && node.value.get_den() != 1)) {
    throw Unsupported("a constant has the wrong sort");
  }
  if (mpz_sizeinbase(value.get_num_mpz_t(), 2) + mpz_sizeinbase(value.get_den_mpz_t(), 2) >
      most_constant_bits) {
    throw Unsupported("a constant has more than 2^22 binary digits");
  }
  return intern(std::move(node));
}

Term zero(Sort sort) { return sort == Sort::boolean ? boolean(false) : number(0, sort); }
Term integer(const mpz_class& value) { return number(mpq_class(value), Sort::integer); }
Term real(const mpq_class& value) { return number(value, Sort::real); }

Term variable(const std::string& name, Sort sort) {
  check_name(name);
  return intern({.op = Op::variable, .sort = sort, .name = name});
}

Term Function::operator()(Terms arguments) const {
  if (arguments.size() != domain.size()) throw Unsupported("a function has the wrong number of arguments");
  if (arguments.empty()) return variable(name, range);
  check_name(name);
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = convert(arguments[i], domain[i]);
  return intern({.op = Op::application, .sort = range, .arguments = std::move(arguments), .name = name});
}

Function function_of(const Term& application) {
  return {application.name(), mapped(application.arguments(), &Term::sort), application.sort()};
}

Term rebuild(const Term& term, const Terms& arguments) {
  if (arguments == term.arguments()) return term;
  if (term.is(Op::application)) return function_of(term)(arguments);
  const auto build = row_of(term.op()).build;
  if (build == nullptr) throw InternalError("rebuild was given a binder or a leaf");
  // Unrolling and substitution build the same few terms over and over. Each is paid for as if it were new,
  // so that what is spent does not depend on what was built before.
  struct Built {
    Op op = Op::constant;
    Terms arguments;
    Term result;
    Work cost = 0;
  };
  thread_local std::vector<Built> recent(most_recent_terms);
  uint64_t hash = op_bit(term.op());
  for (const Term& argument : arguments) hash = mix(hash, argument.hash());
  Built& built = recent[hash % recent.size()];
  if (built.op == term.op() && built.arguments == arguments) {
    spend(built.cost);
    return built.result;
  }
  const Work before = spent();
  const Term result = build(arguments);
  built = {term.op(), arguments, result, spent() - before};
  return result;
}

}  // namespace pagoda::logic
