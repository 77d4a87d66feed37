// The report's own words and tables.
#include <fmt/format.h>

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

/// `link` is an anchor, or empty.
std::string cell_html(const outline::Table& table, const std::string& cell, const std::string& link,
                      std::size_t most) {
  if (const auto whole = table.whole_names.find(cell); whole != table.whole_names.end()) {
    return fmt::format("<details class=\"name\"><summary>{}</summary><code>{}</code></details>",
                       bounded(cell, most), bounded(whole->second, most));
  }
  return link.empty() ? bounded(cell, most)
                      : fmt::format(R"(<a href="#{}">{}</a>)", link, bounded(cell, most));
}

/// Without an index it is the head.
std::string row_html(const outline::Table& table, std::optional<std::size_t> index,
                     std::size_t most) {
  const outline::Row& row = index ? table.rows[*index] : table.head;
  std::string html = "<tr>";
  for (std::size_t column = 0; column < std::min(row.size(), most); ++column) {
    const auto link = index ? table.links.find({*index, column}) : table.links.end();
    html += fmt::format(
        "<{0}{1}>{2}</{0}>", index ? "td" : "th",
        table.is_to_the_right(column) ? " class=\"number\"" : "",
        cell_html(table, row[column], link != table.links.end() ? link->second : "", most));
  }
  return html + "</tr>\n";
}

std::string prose_html(const outline::Prose& prose, std::size_t most) {
  std::string open;
  std::string folded;
  for (std::size_t index = 0; index < std::min(prose.size(), most); ++index) {
    const outline::Passage& passage = prose[index];
    std::string& html = passage.is_quiet() ? folded : open;
    if (!passage.label.empty()) {
      html += fmt::format("<b>{}</b>", bounded(passage.label, most));
    }
    html += fmt::format(
        "<p>{}{}</p>\n", bounded(passage.text, most),
        passage.literal.empty() ? "" : " <code>" + bounded(passage.literal, most) + "</code>");
  }
  const auto framed = [](const std::string& html) {
    return html.empty() ? "" : "<div class=\"prose\">\n" + html + "</div>\n";
  };
  return framed(open) + folded_html("quiet", "Checks that found nothing", framed(folded)) +
         left_out_html(prose.size() - std::min(prose.size(), most), "passage");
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

std::string folded_html(const char* style, const char* summary, const std::string& content) {
  return content.empty()
             ? ""
             : fmt::format("<details class=\"{}\"><summary>{}</summary>\n{}</details>\n", style,
                           summary, content);
}

std::string table_html(const outline::Table& table, std::size_t most) {
  std::string html = "<div class=\"wide\"><table>\n";
  if (!std::ranges::all_of(table.head, &std::string::empty)) {
    html += "<thead>" + row_html(table, std::nullopt, most) + "</thead>\n";
  }
  const std::size_t shown = std::min(table.rows.size(), most);
  for (std::size_t index = 0; index < shown; ++index) {
    html += row_html(table, index, most);
  }
  html += "</table></div>\n" + left_out_html(table.rows.size() - shown, "row");
  for (const std::string& note : table.notes) {
    html += fmt::format("<p class=\"note\">{}</p>\n", bounded(note, most));
  }
  return html;
}

std::string section_html(const outline::Section& section, int level, std::size_t most,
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
      title.empty() ? "" : fmt::format("<h{0}>{1}</h{0}>", level, bounded(title, most));
  const bool is_folded = section.weight != outline::Weight::main && !heading.empty();
  std::vector<std::string_view> styles;
  if (is_folded) {
    styles.emplace_back(section.weight == outline::Weight::supporting ? "supporting" : "detail");
  }
  if (section.verdict) {
    styles.insert(styles.end(), {"verdict", name_of(*section.verdict)});
  }
  if (section.topic == outline::Topic::profiler || section.topic == outline::Topic::trace) {
    styles.emplace_back("evidence");
  }
  const std::string attributes =
      (styles.empty() ? "" : fmt::format(R"( class="{}")", fmt::join(styles, " "))) +
      (section.anchor.empty() ? ""
                              : fmt::format(R"( id="{}" data-profiler="{}")", section.anchor,
                                            bounded(section.profiler, most)));
  return is_folded ? fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", attributes,
                                 heading, content)
                   : fmt::format("<section{}>{}\n{}</section>\n", attributes, heading, content);
}

}  // namespace cuperturb::drawn
