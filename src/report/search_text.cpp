#include "report/search_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/describe.hpp"
#include "report/report.hpp"
#include "report/sign_table.hpp"
#include "report/storyboard.hpp"

namespace pagoda::report {
namespace {

constexpr size_t most_depths = 200;
constexpr size_t most_table_rows = 64;

}  // namespace

void write_title(Page& page, const model::Spec& spec, const std::string& file, bool has_instances) {
  page.line(0, fmt::format("{} ({})", paint(page.style(), Ink::bold, spec.name), printable(file)));
  if (!has_instances) page.line(2, "No instance lies within the search windows.");
}

void write_extent(Page& page, const model::SpecPtr& spec, const evidence::Exploration& exploration,
                  const std::string& counts) {
  const std::string parameters =
      exploration.parameters.empty() ? "" : model::describe_parameters(*spec, exploration.parameters) + ":";
  const char* extent = exploration.complete    ? ""
                       : exploration.is_pruned ? " (pruned)"
                       : exploration.hit_limit ? " (stopped early)"
                                               : " (incomplete)";
  page.paragraph(2, counts + extent, parameters);
  page.paragraph(4, exploration.remark);
  if (!exploration.fault) return;
  page.paragraph(4, exploration.fault->reason, "The rules fault:", Ink::bad);
  if (exploration.fault->trace)
    page.lines(6, trace_lines(spec, *exploration.fault->trace, {}, page.within(6)));
}

void write_levels(Page& page, const std::vector<uint64_t>& counts, const std::string& level) {
  const size_t shown = std::min(counts.size(), most_depths);
  size_t column = 0;
  for (size_t depth = 0; depth < shown; ++depth) {
    column = std::max({column, grouped(counts[depth]).size() + 2, std::to_string(depth).size() + 2});
  }
  const size_t abreast = std::max<size_t>(
      1, page.within(4 + std::max<size_t>(level.size(), 6)).width / std::max<size_t>(column, 1));
  for (size_t first = 0; first < shown; first += abreast) {
    std::string depths = pad_right(level, 6);
    std::string states = pad_right("states", level.size());
    for (size_t depth = first; depth < std::min(first + abreast, shown); ++depth) {
      depths += pad_left(std::to_string(depth), column);
      states += pad_left(grouped(counts[depth]), column);
    }
    page.lines(4, {paint(page.style(), Ink::faint, depths), states});
  }
  if (shown < counts.size()) {
    page.line(4, fmt::format("… and on to {} {}; --json has every level", level, grouped(counts.size() - 1)));
  }
}

namespace {

std::string painted_sign(const evidence::SolvedPosition* position, const Style& style) {
  if (!position) return " ";
  const char sign = sign_of(*position);
  return paint(style, sign == '-' ? Ink::changed : sign == '+' ? Ink::faint : Ink::cautious, {&sign, 1});
}

Lines strip_lines(const SignTable& table, const Style& style) {
  const size_t column = std::max<size_t>(2, widest(table.columns) + 1);
  const size_t margin = std::max<size_t>(width_of(table.x_name), 6) + 1;
  const size_t abreast = std::max<size_t>(1, (style.width - std::min(style.width, margin)) / column);
  Lines lines;
  for (size_t first = 0; first < table.columns.size(); first += abreast) {
    std::string labels = pad_right(printable(table.x_name), margin);
    std::string signs(margin, ' ');
    std::string values = pad_right("Grundy", margin);
    bool has_values = false;
    for (size_t i = first; i < std::min(first + abreast, table.columns.size()); ++i) {
      const evidence::SolvedPosition* entry = table.entries[i];
      labels += pad_left(table.columns[i], column);
      signs += pad_left(painted_sign(entry, style), column);
      values += pad_left(entry && entry->grundy ? std::to_string(*entry->grundy) : "", column);
      has_values |= entry && entry->grundy;
    }
    if (table.cropped && first > 0 && first + abreast > table.columns.size()) break;
    if (first > 0) lines.emplace_back();
    lines.insert(lines.end(), {labels, signs});
    if (has_values) lines.push_back(paint(style, Ink::faint, values));
  }
  return lines;
}

Lines plane_lines(const SignTable& table, const Style& style) {
  const size_t margin = std::max(width_of(table.y_name), widest(table.rows));
  const size_t label_width = widest(table.columns);
  const bool roomy = table.columns.size() * (label_width + 1) + margin + 4 <= style.width;
  const size_t column = roomy ? label_width + 1 : 2;
  Lines lines{pad_left(paint(style, Ink::bold, table.y_name), margin)};
  for (size_t row = 0; row < table.rows.size(); ++row) {
    lines.push_back(pad_left(table.rows[row], margin) + " ");
    for (size_t i = 0; i < table.columns.size(); ++i) {
      lines.back() += pad_left(painted_sign(table.entries[row * table.columns.size() + i], style), column);
    }
  }
  std::string labels;
  for (size_t i = 0; i < table.columns.size(); i += roomy ? 1 : 5) {
    const size_t end = margin + 1 + (i + 1) * column;
    labels += pad_left(table.columns[i], end - std::min(end, labels.size()));
  }
  lines.push_back(labels + "  " + paint(style, Ink::bold, table.x_name));
  return lines;
}

void write_table(Page& page, const SignTable& table) {
  page.line(0, "");
  page.paragraph(4, table.title);
  page.lines(4, (table.y_name.empty() ? strip_lines : plane_lines)(table, page.within(4)));
  if (table.cropped) page.line(4, "… the table goes on; --html draws more of it");
}

void write_starts(Page& page, const model::InstancePtr& instance, const evidence::Solution& solution,
                  size_t most_listed) {
  const auto is_start = [](const evidence::SolvedPosition& position) { return position.is_start; };
  const auto starts = static_cast<size_t>(std::ranges::count_if(solution.positions, is_start));
  const model::Spec& spec = *instance->spec;
  if (starts == 1) {
    page.paragraph(4, start_sentence(spec, solution.positions[0]));
    return;
  }
  page.lines(4, tabulated(start_rows(instance, solution, most_listed)));
  if (starts > most_listed && most_listed > 0) page.line(4, "… and more starts; --json lists them");
}

}  // namespace

std::string explored_text(const Explored& explored, const Style& style) {
  Page page(style);
  write_title(page, *explored.spec, explored.file, !explored.instances.empty());
  for (const evidence::Exploration& instance : explored.instances) {
    write_extent(page, explored.spec, instance, counted(instance.states, "state"));
    write_levels(page, instance.by_depth, "depth");
  }
  return page.text();
}

std::string solved_text(const Solved& solved, const Style& style, size_t most_listed) {
  Page page(style);
  write_title(page, *solved.spec, solved.file, !solved.instances.empty());
  bool has_table = false;
  for (const evidence::Solution& solution : solved.instances) {
    write_extent(page, solved.spec, solution.exploration, counts_text(solution));
    const model::InstancePtr instance = instance_if_sound(solved.spec, solution.exploration.parameters);
    if (!instance) continue;
    const auto tables = sign_tables(*instance, solution, page.within(12).width / 2, most_table_rows);
    write_starts(page, instance, solution, tables.empty() || solved.spec->payoff ? most_listed : 0);
    for (const SignTable& table : tables) write_table(page, table);
    if (!tables.empty()) page.line(0, "");
    has_table |= !tables.empty();
  }
  page.line(0, has_table ? "For the player to move: + won, - lost, = drawn, ? hidden by a window."
                         : "Won and lost are for the player to move.");
  if (solved.spec->payoff) page.line(0, "A value is the payoff to " + player_name(*solved.spec, 0) + ".");
  return page.text();
}

std::string progress_line(const evidence::Progress& progress, size_t width) {
  const auto rate =
      static_cast<uint64_t>(static_cast<double>(progress.states) / std::max(progress.seconds, 1e-3));
  return shortened(
      fmt::format("{}, depth {}, {} a second, {} MB, {:.0f} s", counted(progress.states, "state"),
                  progress.depth, grouped(rate), grouped(progress.memory_bytes >> 20), progress.seconds),
      width);
}

}  // namespace pagoda::report
