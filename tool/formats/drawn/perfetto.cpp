// Each run is a process of the trace, and each row of slices a thread. No two slices of a thread
// overlap, which Perfetto would answer by dropping one.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cuperturb/error.hpp"
#include "tool/formats/drawn/drawn.hpp"
#include "tool/formats/drawn/json_text.hpp"

namespace cuperturb::drawn {
namespace {

/// Perfetto multiplies by 1000 and cuts the rest off, so 1.001 would lose a nanosecond.
double microseconds_of(std::int64_t nanoseconds) {
  constexpr double scale = 1000;
  const double nearest = static_cast<double>(nanoseconds) / scale;
  return static_cast<std::int64_t>(nearest * scale) < nanoseconds
             ? std::nextafter(nearest, HUGE_VAL)
             : nearest;
}

/// The fields that say what a slice is.
std::string event_fields(std::string_view category, std::string_view name,
                         const std::map<std::string_view, std::string>& arguments) {
  std::vector<std::string> known;
  for (const auto& [key, value] : arguments) {
    if (!value.empty()) {
      known.push_back(fmt::format(R"("{}":{})", key, json_string(value)));
    }
  }
  return fmt::format(R"("cat":"{}","name":{})", category, json_string(name)) +
         (known.empty() ? "" : fmt::format(R"(,"args":{{{}}})", fmt::join(known, ",")));
}

class TraceEventWriter {
 public:
  /// Perfetto takes no negative times, so every run's first submit lies at `first_submit`.
  explicit TraceEventWriter(std::int64_t first_submit) : first_submit_(first_submit) {}

  void add_timeline(const TimelineView& view, const std::string& title) {
    std::vector<std::string> labels;
    labels.reserve(view.labels.size());
    for (const SliceLabel& label : view.labels) {
      const std::string& detail = label.launches.empty() ? label.detail : label.launches;
      labels.push_back(event_fields(name_of(label.kind), label.name, {{"detail", detail}}));
    }
    const std::string* process = nullptr;
    for (const Track& track : view.tracks) {
      if (process == nullptr || *process != track.process) {
        begin_process(fmt::format("{} ({})", title, track.process));
      }
      if (process == nullptr) {
        add_remarks(view);
      }
      process = &track.process;
      begin_thread(track.row == 0 ? track.name
                                  : fmt::format("{}, row {}", track.name, track.row + 1));
      for (const Slice& slice : track.slices) {
        add_slice(slice.span, labels[slice.label]);
      }
    }
  }

  std::string finish() && {
    text_.resize(text_.size() - std::string_view(",\n").size());
    text_ += "\n]}\n";
    return std::move(text_);
  }

 private:
  void add_remarks(const TimelineView& view) {
    begin_thread("run");
    add_slice(view.work, event_fields("run",
                                      view.shows_gpu ? "first submit to last wait"
                                                     : "first submit to last wait (calls only)",
                                      {{"note", view.note}}));
    for (const Mark& mark : view.marks) {
      const char* const category = mark.is_cause ? "cause" : "finding";
      begin_thread(fmt::format("{}: {}", category, mark.kind));
      const std::string fields =
          event_fields(category, mark.kind,
                       {{"summary", mark.summary},
                        {"place", mark.is_located ? "where it costs most"
                                                  : "not tied to one place in the run"}});
      for (const Span& span : mark.spans) {
        add_slice(span, fields);
      }
    }
  }

  void begin_process(const std::string& name) {
    process_ = ++last_id_;
    describe("process", name);
  }

  void begin_thread(const std::string& name) {
    ++last_id_;
    describe("thread", name);
  }

  void describe(const char* what, const std::string& name) {
    const std::string head = fmt::format(R"("ph":"M","pid":{},"tid":{})", process_, last_id_);
    text_ += fmt::format(R"({{{},"name":"{}_name","args":{{"name":{}}}}},)"
                         "\n",
                         head, what, json_string(name));
    text_ += fmt::format(R"({{{},"name":"{}_sort_index","args":{{"sort_index":{}}}}},)"
                         "\n",
                         head, what, last_id_);
  }

  void add_slice(Span span, const std::string& fields) {
    text_ += fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},{}}},)"
                         "\n",
                         process_, last_id_, microseconds_of(first_submit_ + span.begin),
                         microseconds_of(span.length()), fields);
  }

  std::int64_t first_submit_;
  int last_id_ = 0;  // processes and threads share the numbers, as they do on Linux
  int process_ = 0;
  std::string text_ = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
};

/// Absent if there is no slice.
std::optional<std::int64_t> longest_set_up(const Views& views) {
  std::optional<std::int64_t> longest;
  for (const WorkloadViews& workload : views.workloads) {
    for (const TimelineView& view : workload.timelines) {
      for (const Track& track : view.tracks) {
        longest = std::max(longest.value_or(0), -track.slices.front().span.begin);
      }
      for (const Mark& mark : view.marks) {
        longest = std::max(longest.value_or(0), -mark.spans.front().begin);
      }
    }
  }
  return longest;
}

const char* why_no_timeline(const Report& report) {
  if (report.upgrade && report.upgrade->fleet) {
    return "the results of a fleet keep no traces";
  }
  if (!report.traces.empty() || report.timeline) {
    return "its trace does not say when anything ran";
  }
  return "it keeps no trace of a run that called CUDA";
}

}  // namespace
}  // namespace cuperturb::drawn

namespace cuperturb {

std::string render_perfetto(const Report& report) {
  const auto set_up = report.views ? drawn::longest_set_up(*report.views) : std::nullopt;
  if (!set_up) {
    throw InputError(fmt::format("this report has no timeline for Perfetto: {}; try --format html",
                                 drawn::why_no_timeline(report)));
  }
  drawn::TraceEventWriter writer(*set_up);
  const std::vector<WorkloadViews>& workloads = report.views->workloads;
  for (const WorkloadViews& workload : workloads) {
    for (const TimelineView& view : workload.timelines) {
      writer.add_timeline(view,
                          (workloads.size() > 1 ? workload.workload + ": " : "") + view.title);
    }
  }
  return std::move(writer).finish();
}

}  // namespace cuperturb
