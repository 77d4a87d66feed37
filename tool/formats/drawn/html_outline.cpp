// The report's own words and tables.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/wording.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

std::string bounded(const std::string& text, std::size_t most) {
  constexpr std::size_t characters_for_each_row = 50;
  const std::string kept = shortened(text, most * characters_for_each_row);
  return xml_text(kept) + (kept.size() < text.size() ? "…" : "");
}

std::string cell_html(const outline::Table& table, const std::string& cell, std::size_t most) {
  const auto whole = table.whole_names.find(cell);
  return whole == table.whole_names.end()
             ? bounded(cell, most)
             : fmt::format("<details class=\"name\"><summary>{}</summary><code>{}</code></details>",
                           bounded(cell, most), bounded(whole->second, most));
}

std::string row_html(const outline::Table& table, const outline::Row& row, const char* tag,
                     std::size_t most) {
  std::string html = "<tr>";
  for (std::size_t column = 0; column < std::min(row.size(), most); ++column) {
    html += fmt::format("<{0}{1}>{2}</{0}>", tag,
                        table.is_to_the_right(column) ? " class=\"number\"" : "",
                        cell_html(table, row[column], most));
  }
  return html + "</tr>\n";
}

std::string prose_html(const outline::Prose& prose, std::size_t most) {
  std::string html = "<div class=\"prose\">\n";
  for (std::size_t index = 0; index < std::min(prose.size(), most); ++index) {
    const outline::Passage& passage = prose[index];
    if (!passage.label.empty()) {
      html += fmt::format("<b>{}</b>", bounded(passage.label, most));
    }
    html += fmt::format(
        "<p>{}{}</p>\n", bounded(passage.text, most),
        passage.literal.empty() ? "" : " <code>" + bounded(passage.literal, most) + "</code>");
  }
  return html + "</div>\n" + left_out_html(prose.size() - std::min(prose.size(), most), "passage");
}

std::string block_html(const outline::Block& block, std::size_t most) {
  if (const auto* prose = std::get_if<outline::Prose>(&block)) {
    return prose_html(*prose, most);
  }
  if (const auto* table = std::get_if<outline::Table>(&block)) {
    return table_html(*table, most);
  }
  return picture_html(std::get<outline::Picture>(block));
}

}  // namespace

std::string left_out_html(std::size_t count, const std::string& noun) {
  return count == 0 ? ""
                    : fmt::format("<p class=\"note\">Left out to keep the page small: {}.</p>\n",
                                  counted(count, noun));
}

std::string table_html(const outline::Table& table, std::size_t most) {
  std::string html = "<div class=\"wide\"><table>\n";
  if (!std::ranges::all_of(table.head, &std::string::empty)) {
    html += "<thead>" + row_html(table, table.head, "th", most) + "</thead>\n";
  }
  const std::size_t shown = std::min(table.rows.size(), most);
  for (std::size_t index = 0; index < shown; ++index) {
    html += row_html(table, table.rows[index], "td", most);
  }
  html += "</table></div>\n" + left_out_html(table.rows.size() - shown, "row");
  for (const std::string& note : table.notes) {
    html += fmt::format("<p class=\"note\">{}</p>\n", bounded(note, most));
  }
  return html;
}

std::string section_html(const outline::Section& section, bool is_first, std::size_t most,
                         const std::string& figure) {
  std::string content;
  const std::size_t shown = std::min(section.blocks.size(), most);
  for (std::size_t index = 0; index < shown; ++index) {
    content += block_html(section.blocks[index], most);
  }
  content += left_out_html(section.blocks.size() - shown, "part") + figure;
  // A verdict of several sentences has only the first in large type.
  const std::size_t stop = section.verdict ? section.title.find(". ") : std::string::npos;
  if (stop != std::string::npos) {
    content.insert(0,
                   "<p class=\"lead\">" + bounded(section.title.substr(stop + 2), most) + "</p>");
  }
  const std::string title =
      stop != std::string::npos ? section.title.substr(0, stop + 1) : section.title;
  const std::string heading =
      title.empty() ? "" : fmt::format("<h{0}>{1}</h{0}>", is_first ? 1 : 2, bounded(title, most));
  if (section.weight != outline::Weight::main && !heading.empty()) {
    return fmt::format("<details class=\"{}\"><summary>{}</summary>\n{}</details>\n",
                       section.weight == outline::Weight::supporting ? "supporting" : "detail",
                       heading, content);
  }
  const std::string verdict =
      section.verdict ? fmt::format(" class=\"verdict {}\"", name_of(*section.verdict)) : "";
  return fmt::format("<section{}>{}\n{}</section>\n", verdict, heading, content);
}

}  // namespace cuperturb::drawn
