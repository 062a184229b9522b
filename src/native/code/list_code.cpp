// Writes lists as C. Each lives on the stack until the end of the block that makes it.
#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

// Of all lists together, which is far more than are on a thread's stack at once.
constexpr int64_t most_buffered_items = int64_t{1} << 18;

}  // namespace

std::string Writer::define_list(const std::string& expression) {
  std::string name = fresh_name();
  line("L {}={};", name, expression);
  return name;
}

// With a spare place, for a store that is then not counted.
std::string Writer::buffer_for(const Node& node) {
  buffered_items_ += node.numbers[0] + 1;
  if (buffered_items_ > most_buffered_items)
    throw Unsupported("the bags and sequences may be too long to compile");
  std::string name = fresh_name();
  line("i {}[{}];", name, node.numbers[0] + 1);
  return name;
}

std::string Writer::list(const Node& node) {
  const std::vector<std::string> parts =
      mapped(node.operands, [&](const Id operand) { return value(operand); });
  if (node.kind == Kind::either) return define_list(fmt::format("{}?{}:{}", parts[0], parts[1], parts[2]));
  if (node.kind == Kind::slice)
    return define_list(fmt::format("slice({},{},{})", parts[0], parts[1], parts[2]));
  return define_list(
      fmt::format("{{{0},without({0},{1},{2},{3})}}", buffer_for(node), node.numbers[0], parts[0], parts[1]));
}

std::string Writer::listed(const Node& node) {
  if (node.operands.empty()) return define_list("{0,0}");
  std::string items;
  bool fixed = true;
  for (const Id item : node.operands) {
    items += value(item) + ",";
    fixed = fixed && circuit_.known(item);
  }
  const std::string name = fresh_name();
  line("{}const i {}[]={{{}}};", fixed ? "static " : "", name, items);
  return define_list(fmt::format("{{{},{}}}", name, node.operands.size()));
}

std::string Writer::joined(const Node& node) {
  const std::string buffer = buffer_for(node);
  const std::string adding = node.value == 0   ? "append("
                             : node.value == 1 ? "insert("
                                               : fmt::format("insert_lists(h,{},", node.value - 1);
  std::string size = "0";
  for (const Id part : node.operands) {
    size = define(fmt::format("{}{},{},{},{})", adding, buffer, size, node.numbers[0], value(part)));
  }
  check_room(node, size);
  return define_list(fmt::format("{{{},{}}}", buffer, size));
}

std::string Writer::gathered(const Node& node) {
  const Id wanted = node.operands[2];
  const Id part = node.operands[3];
  const bool single = circuit_[part].kind == Kind::list && circuit_[part].operands.size() == 1;
  const Id added = single ? circuit_[part].operands[0] : part;
  const std::string buffer = buffer_for(node);
  const std::string size = define("0");
  lift_lists({wanted, added}, uint64_t{1} << node.value);
  open_loop(static_cast<size_t>(node.value), node.operands[0], node.operands[1]);
  const std::string condition = value(wanted);
  if (single) {
    line("{0}[{1}]={2};{1}+={3};", buffer, size, value(added), condition);
  } else {
    line("if({3}){1}=append({0},{1},{4},{2});", buffer, size, value(added), condition, node.numbers[0]);
  }
  check_room(node, size);
  close();
  return define_list(fmt::format("{{{},{}}}", buffer, size));
}

}  // namespace pagoda::native
