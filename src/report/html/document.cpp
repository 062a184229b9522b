#include "report/html/document.hpp"

#include <fmt/core.h>

#include <sstream>

#include "report/text.hpp"

namespace pagoda::report::html {
namespace {

constexpr const char* style_sheet =
#include "report.css.inc"
#include "solution.css.inc"
    ;

constexpr const char* script =
#include "boards.js.inc"
#include "contents.js.inc"
#include "drawing.js.inc"
#include "game.js.inc"
#include "graph.js.inc"
#include "page.js.inc"
#include "plot.js.inc"
#include "scene.js.inc"
#include "signs.js.inc"
#include "stepper.js.inc"
#include "tiling.js.inc"
    "drawPage();\n";

constexpr std::string_view skeleton = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}
<style>{}</style>
</head>
<body>
{}
<script>{}</script>
</body>
</html>
)";

std::string markup_of(const pugi::xml_node& node) {
  std::ostringstream out;
  node.print(out, "",
             pugi::format_raw | pugi::format_no_empty_element_tags | pugi::format_attribute_single_quote);
  return out.str();
}

}  // namespace

Element Element::add(const char* tag, std::string_view css_class, std::string_view text) const {
  const Element child(pugi::xml_node(node_).append_child(tag));
  if (!css_class.empty()) child.set("class", std::string(css_class));
  return child.text(text);
}

const Element& Element::set(const char* attribute, const std::string& value) const {
  pugi::xml_node(node_).append_attribute(attribute).set_value(value.c_str());
  return *this;
}

const Element& Element::text(std::string_view text) const {
  std::string clean;
  for (std::string line : split_lines(text)) {
    if (line.ends_with('\r')) line.pop_back();
    clean += printable(line) + "\n";
  }
  if (clean.empty()) return *this;
  clean.pop_back();
  pugi::xml_node(node_).append_child(pugi::node_pcdata).set_value(clean.c_str());
  return *this;
}

const Element& Element::prose(std::string_view words) const {
  for (size_t open = words.find('`'); open != std::string_view::npos; open = words.find('`')) {
    const size_t close = words.find('`', open + 1);
    if (close == std::string_view::npos) break;
    text(words.substr(0, open));
    add("code", "", words.substr(open + 1, close - open - 1));
    words.remove_prefix(close + 1);
  }
  return text(words);
}

void Element::figure(const char* kind, const std::string& data, std::string_view caption) const {
  if (data.empty()) return;
  const Element figure = add("figure", kind).set("data-figure", data);
  if (!caption.empty()) figure.add("figcaption").prose(caption);
  figure.add("noscript", "", "This picture needs JavaScript.");
}

void Element::drop_if_bare() const {
  if (node_.first_child() == node_.last_child()) node_.parent().remove_child(node_);
}

std::string Document::finish(std::string_view title) const {
  pugi::xml_document head;
  Element(head).add("title", "", title);
  return fmt::format(skeleton, markup_of(head), style_sheet, markup_of(xml_), script);
}

}  // namespace pagoda::report::html
