// Writes the C that uses the heap, `h`: functions, and lists within lists.
#include "native/code/writer.hpp"

namespace pagoda::native {
namespace {

constexpr std::string_view heap_source =
#include "heap.c.inc"
    ;

}  // namespace

std::string Writer::heap_prelude() const {
  if (!circuit_.has_heap()) return "";
  return fmt::format("#define HEAP_WORDS {}\n#define MOST_BOXED {}\n{}", heap_words, most_boxed_items,
                     heap_source);
}

std::string Writer::recur(const Node& node) {
  const std::string wanted = value(node.operands[1]);
  std::string arguments = value(node.operands[0]);
  for (size_t i = 2; i < node.operands.size(); ++i) arguments += "," + value(node.operands[i]);
  return define(fmt::format("{}?{}(h,{}):0", wanted, function_, arguments));
}

// The key is all that the result depends on: the function, its arguments, and the state if it reads that.
void Writer::write_remembered(Id body, size_t arguments) {
  bool reads_state = false;
  circuit_.walk({body}, [&](Id id) { reads_state = reads_state || circuit_[id].kind == Kind::load; });
  const size_t words = reads_state ? packing_.words() : 0;
  std::string key = std::to_string(body);
  for (size_t i = 0; i < arguments; ++i) key += fmt::format(",a{}", i);
  for (size_t word = 0; word < words; ++word) key += fmt::format(",s0->w[{}]", word);
  line("const i key[]={{{}}};i*kept=result_of(h,key,{},{});", key, 1 + arguments + words,
       arguments == 1 && words == 0 ? circuit_[body].value : 0);
  line("if(!kept)return {};if(*kept!=NO_RESULT)return *kept;", literal(circuit_.range(body).low));
  line("return *kept={};", value(circuit_[body].operands[0]));
}

std::string Writer::nested_list(const Node& node) {
  const std::string operand = value(node.operands[0]);
  if (node.kind == Kind::unboxed) return define_list(fmt::format("unbox(h,{})", operand));
  const std::string buffer = buffer_for(node);
  if (node.kind == Kind::parsed) {
    const std::string rest = define_list(operand);
    return define_list(fmt::format("{{{0},parse(h,{1},{1},{0},&{2})}}", buffer, node.value, rest));
  }
  return define_list(fmt::format("{{{0},append_tokens(h,{1},{1},{0},0,{2},{3})}}", buffer, node.value,
                                 node.numbers[0], operand));
}

// With a heap, a list may have less room than it could need.
void Writer::check_room(const Node& node, const std::string& size) {
  if (circuit_.has_heap() && node.numbers[0] == most_items_with_heap)
    line("if({}=={})h->fuel=0;", size, most_items_with_heap);
}

}  // namespace pagoda::native
