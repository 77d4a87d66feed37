#include <algorithm>

#include "tool/formats/formats.hpp"
#include "tool/formats/outline.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/formats/text_picture.hpp"

namespace cuperturb {
namespace {

std::string text_of(const outline::Prose& prose) {
  constexpr std::size_t label_width = 16;
  const std::size_t margin = prose.front().label.empty() ? 0 : label_width;
  std::string text;
  for (const outline::Passage& passage : prose) {
    const std::string label = printable(passage.label);
    const std::string literal = printable(passage.literal);
    if (literal.empty() && passage.text.empty() && !label.empty()) {
      text += label + ":\n";
    } else if (literal.empty()) {
      text += paragraph(label, margin, passage.text);
    } else if (passage.text.empty()) {
      text += padded_right(label, margin) + literal + "\n";
    } else if (margin == 0) {
      text += printable(passage.text) + " " + literal + "\n";
    } else {
      text += paragraph(label, margin, passage.text) + std::string(margin, ' ') + literal + "\n";
    }
  }
  return text;
}

std::string text_of(const outline::Table& table) {
  std::vector<TableRow> rows = table.rows;
  if (std::any_of(table.head.begin(), table.head.end(), [](auto& cell) { return !cell.empty(); })) {
    rows.insert(rows.begin(), table.head);
  }
  for (TableRow& row : rows) {
    std::transform(row.begin(), row.end(), row.begin(), printable);
  }
  std::string text = aligned(rows, table.sides) + (table.notes.empty() ? "" : "\n");
  for (const std::string& note : table.notes) {
    text += paragraph("", 2, note);
  }
  return text;
}

std::string text_of(const outline::Picture& picture) {
  return picture_text(picture);
}

std::string title_text(const outline::Section& section, bool with_emphasis) {
  const bool is_sentence = section.title.ends_with('.');
  const std::string title = paragraph("", 0, section.title + (is_sentence ? "" : ":"));
  return section.verdict && with_emphasis ? "\033[1m" + title + "\033[0m" : title;
}

}  // namespace

std::string render_text(const outline::Sections& sections, TextStyle style) {
  std::string text;
  const auto add = [&text](const std::string& lines) {
    text += (text.empty() ? "" : "\n") + lines;
  };
  for (const outline::Section& section : sections) {
    if (section.weight >= outline::Weight::background && !style.with_details) {
      continue;
    }
    if (!section.title.empty()) {
      add(title_text(section, style.with_emphasis));
    }
    for (const outline::Block& block : section.blocks) {
      add(std::visit([](const auto& each) { return text_of(each); }, block));
    }
  }
  return text;
}

std::string render_text(const Report& report, TextStyle style) {
  return render_text(outline::of(report), style);
}

}  // namespace cuperturb
