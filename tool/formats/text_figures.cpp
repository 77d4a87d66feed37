#include "tool/formats/text_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/report/wording.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t lane_cells = 32;

std::string value_text(std::optional<double> value, const std::string& unit) {
  constexpr double mebibyte = 1 << 20;
  if (!value) {
    return "-";
  }
  if (unit == "ns") {
    return duration_text(*value);
  }
  if (unit == "share") {
    return share_text(*value);
  }
  if (unit == "bytes") {
    return fmt::format("{:.1f} MiB", *value / mebibyte);
  }
  if (unit == "kernels") {
    return fmt::format("{:.1f}", *value);
  }
  return unit == "count" ? fmt::format("{:.0f}", *value) : fmt::format("{:.4g}", *value);
}

std::int64_t end_of(const std::vector<Lane>& lanes) {
  std::int64_t end = 1;
  for (const Lane& lane : lanes) {
    for (const Lane::Stretch& stretch : lane.stretches) {
      end = std::max(end, stretch.end_ns);
    }
  }
  return end;
}

/// Each cell shows what the stream is doing at the middle of it.
std::string lane_text(const std::vector<Lane>& lanes, std::size_t index, std::int64_t scale_ns) {
  if (index >= lanes.size()) {
    return "";
  }
  std::string text = fmt::format("s{} ", index + 1);
  const auto& stretches = lanes[index].stretches;
  for (std::size_t cell = 0; cell < lane_cells; ++cell) {
    const auto moment = std::llround((static_cast<double>(cell) + 0.5) / lane_cells *
                                     static_cast<double>(scale_ns));
    const auto at_work = std::find_if(stretches.begin(), stretches.end(), [moment](auto& stretch) {
      return stretch.begin_ns <= moment && moment < stretch.end_ns;
    });
    text += at_work == stretches.end() ? " " : at_work->is_copy ? "░" : "█";
  }
  return text;
}

}  // namespace

TableRow evidence_row(const Evidence& evidence) {
  const bool is_text = !evidence.baseline_text.empty();
  std::string change;
  if (evidence.ratio && evidence.low && evidence.high) {
    change = change_text(*evidence.ratio, *evidence.low, *evidence.high);
  } else if (is_text && evidence.baseline_text == evidence.profiled_text) {
    change = "same";
  } else if (evidence.source == "inferred") {
    change = "inferred";
  } else if (evidence.ratio && !is_text && evidence.unit != "kernels") {
    change = change_text(*evidence.ratio);
  }
  return {printable(evidence.metric),
          is_text ? evidence.baseline_text : value_text(evidence.baseline, evidence.unit),
          is_text ? evidence.profiled_text : value_text(evidence.profiled, evidence.unit), change};
}

std::string evidence_table(const std::vector<Evidence>& rows) {
  std::vector<TableRow> table{{"", "baseline", "profiled", "change"}};
  for (const Evidence& evidence : rows) {
    if (const TableRow row = evidence_row(evidence);
        std::find(table.begin(), table.end(), row) == table.end()) {
      table.push_back(row);
    }
  }
  return aligned(table, "lrrl");
}

std::string picture_text(const BurstPicture& picture) {
  constexpr std::size_t half_width = lane_cells + 7;
  const std::int64_t scale_ns = std::max(end_of(picture.reference), end_of(picture.profiled));
  std::string text =
      fmt::format("  {}profiled  (█ kernel, ░ copy)\n", padded_right("reference", half_width));
  for (std::size_t lane = 0; lane < std::max(picture.reference.size(), picture.profiled.size());
       ++lane) {
    text += without_trailing_blanks(
        "  " + padded_right(lane_text(picture.reference, lane, scale_ns), half_width) +
        lane_text(picture.profiled, lane, scale_ns));
  }
  return text;
}

std::string timeline_table(const TimelineSummary& timeline) {
  std::string text;
  const auto add = [&text](const char* label, std::optional<double> value, const char* unit) {
    if (value) {
      text += fmt::format("  {:<30}{}\n", label, padded_left(value_text(value, unit), 10));
    }
  };
  add("kernels", timeline.kernels, "count");
  add("copies", timeline.copies, "count");
  add("devices", timeline.devices, "count");
  add("streams", timeline.streams, "count");
  add("kernel time, summed", timeline.kernel_time_ns, "ns");
  add("time with a kernel running", timeline.kernel_busy_ns, "ns");
  add("most kernels at once", timeline.peak_concurrent_kernels, "count");
  add("time with a kernel and a copy", timeline.copy_compute_overlap_ns, "ns");
  add("share of the shorter hidden", timeline.overlap_share, "share");
  if (timeline.communication_ns > 0) {
    add("time communicating", timeline.communication_ns, "ns");
    add("of that, beside other kernels", timeline.communication_compute_overlap_ns, "ns");
  }
  return text;
}

}  // namespace cuperturb
