#include <fmt/core.h>

#include <algorithm>
#include <queue>

#include "analysis/model/names.hpp"
#include "analysis/model/places.hpp"
#include "analysis/model/time_set.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

using Slices = std::vector<Slice>;
using GpuStream = std::pair<std::uint8_t, std::uint32_t>;  // device and stream

void add_detail(SliceLabel& label, const std::string& detail) {
  label.detail += (label.detail.empty() || detail.empty() ? "" : ", ") + detail;
}

const char* copy_name(CopyDirection direction) {
  constexpr EnumNames<CopyDirection, 4> names{{{{CopyDirection::to_device, "copy to the GPU"},
                                                {CopyDirection::to_host, "copy to the host"},
                                                {CopyDirection::on_device, "copy on the GPU"},
                                                {CopyDirection::peer, "copy between GPUs"}}}};
  return *names.of(direction) != 0 ? names.of(direction) : "copy";
}

SliceLabel label_of(const Operation& operation, const NameTable& names) {
  if (operation.kind == OperationKind::graph) {
    return {SliceKind::kernel, "graph"};
  }
  if (operation.kind == OperationKind::kernel) {
    const std::string name = kernel_name(names[operation.name]);
    return {SliceKind::kernel, name.empty() ? "kernel" : name, shape_text(operation.amount)};
  }
  SliceLabel label{
      SliceKind::copy,
      operation.kind == OperationKind::copy ? copy_name(operation.direction) : "memset",
      operation.amount > 0 ? counted(operation.amount, "byte") : ""};
  add_detail(label, operation.pageable ? "pageable" : "");
  return label;
}

SliceLabel label_of(const HostCall& call, const NameTable& names) {
  const SliceKind kind = is_wait(call)     ? SliceKind::wait
                         : is_submit(call) ? SliceKind::submit
                                           : SliceKind::call;
  const bool is_tools = call.has(format::call_by_tool);
  SliceLabel label{is_tools ? SliceKind::overhead : kind, names[call.api]};
  (is_made_submit(call) ? label.launches : label.detail) = kernel_name(names[call.kernel]);
  add_detail(label, is_tools ? "made by the profiler" : "");
  add_detail(label, call.has(format::call_captured) ? "captured into a graph" : "");
  add_detail(label, call.returned ? "" : "never returned");
  return label;
}

/// Streams have the numbers that findings give them, where a call tells which is which.
std::map<GpuStream, std::string> stream_numbers(const ShownProcess& process) {
  std::map<GpuStream, std::string> numbers;
  if (!process.trace) {
    return numbers;
  }
  const Places places(*process.trace);
  for (const Burst& burst : process.bursts) {
    for (const Submit& submit : burst.submits) {
      // The nodes of a graph run on streams of the driver's own.
      if (!submit.operations.empty() && !submit.operations.front()->in_graph) {
        const Operation& work = *submit.operations.front();
        numbers.try_emplace({work.device, work.stream}, places.stream_of_call(*submit.call));
      }
    }
  }
  return numbers;
}

/// For each operation of `gpu`. `trace` may be null.
std::vector<Nanoseconds> queued_times(const Timeline& gpu, const Trace* trace) {
  std::vector<Nanoseconds> times(gpu.operations.size());
  if (trace == nullptr) {
    return times;
  }
  for (const HostCall& call : trace->host().calls) {
    for (const Operation* work : is_launch(call) ? trace->work_of(call) : Operations{}) {
      times[work - gpu.operations.data()] = work->start - call.begin;
    }
  }
  return times;
}

class TrackBuilder {
 public:
  TrackBuilder(TimelineView& view, const ShownProcess& process, const std::string& name,
               Nanoseconds origin)
      : view_(view), process_(process), name_(name), origin_(origin) {}

  void add_gpus(const Timeline& gpu) {
    std::map<std::uint8_t, TimeSet> devices;
    for (const Operation& work : gpu.operations) {
      devices[work.device].add({work.start - origin_, std::max(work.start, work.end) - origin_});
    }
    for (const auto& [device, at_work] : devices) {
      const std::vector<Window>& parts = at_work.parts();
      GpuRow row{name_,
                 devices.size() == 1 ? "whole GPU" : fmt::format("whole GPU {}", device),
                 {parts.front().begin, parts.back().end}};
      for (std::size_t index = 1; index < parts.size(); ++index) {
        row.gaps.push_back({{parts[index - 1].end, parts[index].begin}});
      }
      view_.gpus.push_back(std::move(row));
    }
  }

  void add_streams(const Timeline& gpu) {
    std::map<GpuStream, Slices> streams;
    std::map<std::tuple<OperationKind, NameId, std::uint64_t, CopyDirection, bool>, Label> labels;
    const std::vector<Nanoseconds> queued = queued_times(gpu, process_.trace.get());
    for (const Operation& work : gpu.operations) {
      Label& label = labels[{work.kind, work.name, work.amount, work.direction, work.pageable}];
      Slice next = slice(work.start, work.end, label, [&] { return label_of(work, gpu.names); });
      next.queued_ns = queued[&work - gpu.operations.data()];
      streams[{work.device, work.stream}].push_back(next);
    }
    const auto numbers = stream_numbers(process_);
    // Beside the witness's numbers, a tracer's own must not be taken for one.
    const Timeline* const host = process_.host;
    const std::string foreign = host != nullptr && host != &gpu ? "id " : "";
    // Shorter numbers are smaller ones, and "default" goes before them all.
    std::multimap<std::tuple<std::uint8_t, std::size_t, std::string>, Slices*> in_order;
    for (auto& [stream, slices] : streams) {
      const auto known = numbers.find(stream);
      const std::string number =
          known != numbers.end() ? known->second : foreign + std::to_string(stream.second);
      in_order.emplace(std::tuple(stream.first, number == "default" ? 0 : number.size(), number),
                       &slices);
    }
    for (const auto& [key, slices] : in_order) {
      const auto& [device, digits, number] = key;
      const bool is_only_device = streams.begin()->first.first == streams.rbegin()->first.first;
      const std::string name = !gpu.can_tell.streams ? "all streams"
                               : number == "default" ? "default stream"
                                                     : "stream " + number;
      add_rows((is_only_device ? "" : fmt::format("GPU {} ", device)) + name, std::move(*slices));
    }
  }

  void add_calls(const Timeline& host) {
    std::map<std::size_t, Slices> threads;
    std::map<std::tuple<NameId, NameId, CallKind, std::uint8_t, bool>, Label> labels;
    for (const HostCall& call : host.calls) {
      Label& label = labels[{call.api, call.kernel, call.kind, call.flags, call.returned}];
      threads[number_of(call.thread)].push_back(
          slice(call.begin, call.end, label, [&] { return label_of(call, host.names); }));
    }
    add_threads("calls", threads);
  }

  void add_ranges(const Timeline& marked) {
    std::map<std::size_t, Slices> threads;
    std::map<NameId, Label> labels;
    for (const NamedSpan& span : marked.ranges) {
      threads[number_of(span.thread)].push_back(slice(span.begin, span.end, labels[span.name], [&] {
        return SliceLabel{SliceKind::range, marked.names[span.name]};
      }));
    }
    add_threads("NVTX", threads);
  }

  void add_overheads(const Timeline& gpu) {
    Slices slices;
    std::map<NameId, Label> labels;
    for (const NamedSpan& span : gpu.overheads) {
      slices.push_back(slice(span.begin, span.end, labels[span.name], [&] {
        return SliceLabel{SliceKind::overhead, gpu.names[span.name]};
      }));
    }
    add_rows("profiler", std::move(slices));
  }

 private:
  using Label = std::optional<std::uint32_t>;

  /// A label is made once, since demangling is slow.
  template <typename MakeLabel>
  Slice slice(Nanoseconds begin, Nanoseconds end, Label& label, MakeLabel make_label) {
    if (!label) {
      label = static_cast<std::uint32_t>(view_.labels.size());
      view_.labels.push_back(make_label());
    }
    return {{begin - origin_, std::max(begin, end) - origin_}, *label};
  }

  /// Unlike its id, a thread's number is the same in every run.
  std::size_t number_of(std::uint32_t thread) {
    return thread_numbers_.try_emplace(thread, thread_numbers_.size() + 1).first->second;
  }

  void add_threads(const char* title, std::map<std::size_t, Slices>& threads) {
    for (auto& [number, slices] : threads) {
      add_rows(fmt::format("thread {} {}", number, title), std::move(slices));
    }
  }

  /// Each slice takes the first row that is free, which for nested ranges is their depth.
  void add_rows(const std::string& name, Slices slices) {
    std::ranges::stable_sort(slices, [](const Slice& a, const Slice& b) {
      return std::pair(a.span.begin, b.span.end) < std::pair(b.span.begin, a.span.end);
    });
    using BusyRow = std::pair<Nanoseconds, std::size_t>;  // until when, and its track
    std::priority_queue<BusyRow, std::vector<BusyRow>, std::greater<>> busy;
    std::set<std::size_t> free;
    for (const Slice& next : slices) {
      for (; !busy.empty() && busy.top().first <= next.span.begin; busy.pop()) {
        free.insert(busy.top().second);
      }
      if (free.empty()) {
        free.insert(view_.tracks.size());
        view_.tracks.push_back({name_, name, static_cast<int>(busy.size())});
      }
      const std::size_t track = free.extract(free.begin()).value();
      view_.tracks[track].slices.push_back(next);
      busy.emplace(next.span.end, track);
    }
  }

  TimelineView& view_;
  const ShownProcess& process_;
  const std::string& name_;
  Nanoseconds origin_;
  std::map<std::uint32_t, std::size_t> thread_numbers_;
};

}  // namespace

void add_tracks(TimelineView& view, const ShownProcess& process, const std::string& name,
                Nanoseconds origin) {
  const Timeline* const host = process.host;
  const Timeline* const gpu = process.gpu;
  TrackBuilder builder(view, process, name, origin);
  if (gpu != nullptr) {
    builder.add_gpus(*gpu);
    builder.add_streams(*gpu);
  }
  if (host != nullptr) {
    builder.add_calls(*host);
  }
  if (const Timeline* marked = host != nullptr && !host->ranges.empty() ? host : gpu) {
    builder.add_ranges(*marked);
  }
  if (gpu != nullptr) {
    builder.add_overheads(*gpu);
  }
}

}  // namespace cuperturb
