#include <fmt/format.h>

#include <set>

#include "analysis/model/symbols.hpp"
#include "analysis/read/corrected/corrected_file.hpp"

namespace cuperturb {
namespace {

/// As Kineto words it, since its readers take the direction and the kind of memory from the name.
std::string name_of_copy(const Operation& copy, bool knows_memory) {
  const char* host = !knows_memory ? "Host" : copy.pageable ? "Pageable" : "Pinned";
  switch (copy.direction) {
    case CopyDirection::to_device:
      return fmt::format("Memcpy HtoD ({} -> Device)", host);
    case CopyDirection::to_host:
      return fmt::format("Memcpy DtoH (Device -> {})", host);
    case CopyDirection::on_device:
      return "Memcpy DtoD (Device -> Device)";
    case CopyDirection::peer:
      return "Memcpy PtoP (Device -> Device)";
    case CopyDirection::on_host:
      return "Memcpy HtoH";
    default:
      return "Memcpy";
  }
}

class KinetoWriter {
 public:
  KinetoWriter(const Trace& trace, std::uint32_t pid, const Retiming& retiming,
               const TextSink& sink)
      : trace_(trace),
        pid_(pid),
        retiming_(retiming),
        sink_(sink),
        host_name_(trace.host().names, [](auto name) { return quoted_json(std::string(name)); }),
        kernel_name_(trace.gpu()->names,
                     [](auto name) { return quoted_json(kernel_name(std::string(name))); }) {}

  void add_call(const HostCall& call) {
    const Window time = retiming_.on_thread(call.thread, {call.begin, call.end});
    const Operations work = trace_.work_of(call);
    const std::uint32_t id = work.empty() ? call.correlation : work.front()->correlation;
    const bool is_runtime = trace_.host().names[call.api].starts_with("cuda");
    add_span(is_runtime ? "cuda_runtime" : "cuda_driver", host_name_(call.api), {pid_, call.thread},
             time, id == 0 ? "" : fmt::format(R"("correlation": {})", id));
    if (!work.empty()) {
      add_flow(R"("ph": "s")", id, {pid_, call.thread}, time.begin);
    }
  }

  void add_range(const NamedSpan& range) {
    add_span("user_annotation", host_name_(range.name), {pid_, range.thread},
             retiming_.on_thread(range.thread, {range.begin, range.end}), "");
  }

  void add_operation(const Operation& work) {
    const Window time = retiming_.on_stream(work.stream, {work.start, work.end});
    const Row row{work.device, work.stream};
    streams_.insert(row);
    std::string arguments = fmt::format(R"("device": {}, "stream": {}, "correlation": {})",
                                        row.first, work.stream, work.correlation);
    if (work.kind == OperationKind::kernel) {
      // Only the products of the grid's and the block's dimensions are kept.
      arguments +=
          fmt::format(R"(, "blocks": {}, "threads per block": {}, "registers per thread": {})",
                      format::blocks_in(work.amount), format::threads_in(work.amount),
                      work.registers_per_thread);
      add_span("kernel", kernel_name_(work.name), row, time, arguments);
    } else if (work.kind == OperationKind::graph) {
      add_span("kernel", quoted_json(std::string(whole_graph_name)), row, time, arguments);
    } else {
      const bool is_copy = work.kind == OperationKind::copy;
      add_span(is_copy ? "gpu_memcpy" : "gpu_memset",
               quoted_json(is_copy ? name_of_copy(work, trace_.gpu()->can_tell.memory_kinds)
                                   : "Memset (Device)"),
               row, time, arguments + fmt::format(R"(, "bytes": {})", work.amount));
    }
    if (work.correlation != 0) {
      add_flow(R"("ph": "f", "bp": "e")", work.correlation, row, time.begin);
    }
  }

  void finish(const std::string& last_event) {
    constexpr auto name_of_row =
        R"({{"ph": "M", "name": "{}_name", "pid": {}, "tid": {}, "args": {{"name": "{} {}"}}}},)"
        "\n";
    std::set<std::uint32_t> devices;
    for (const auto& [device, stream] : streams_) {
      text_ += fmt::format(name_of_row, "thread", device, stream, "stream", stream);
      if (devices.insert(device).second) {
        text_ += fmt::format(name_of_row, "process", device, 0, "GPU", device);
      }
    }
    sink_(text_ + last_event + "\n]}\n");
  }

 private:
  using Row = std::pair<std::uint32_t, std::uint32_t>;  // pid and tid

  void add_span(const char* category, const std::string& name, Row row, Window time,
                const std::string& arguments) {
    text_ += fmt::format(R"({{"ph": "X", "cat": "{}", "name": {}, "pid": {}, "tid": {}, "ts": )",
                         category, name, row.first, row.second);
    append_microseconds(text_, time.begin);
    text_ += R"(, "dur": )";
    append_microseconds(text_, time.length());
    text_ += R"(, "args": {)" + arguments + "}},\n";
    constexpr std::size_t piece = 256 * std::size_t{1024};
    if (text_.size() >= piece) {
      sink_(text_);
      text_.clear();
    }
  }

  void add_flow(const char* edge, std::uint32_t id, Row row, Nanoseconds time) {
    text_ += fmt::format(
        R"({{{}, "cat": "ac2g", "name": "ac2g", "id": {}, "pid": {}, "tid": {}, "ts": )", edge, id,
        row.first, row.second);
    append_microseconds(text_, time);
    text_ += "},\n";
  }

  const Trace& trace_;
  std::uint32_t pid_;
  const Retiming& retiming_;
  const TextSink& sink_;
  PerName<std::string> host_name_;
  PerName<std::string> kernel_name_;
  std::set<Row> streams_;
  std::string text_;
};

}  // namespace

void write_as_kineto(const Trace& trace, std::uint32_t pid,
                     const std::function<bool(const Operation&)>& is_wanted,
                     const Retiming& retiming, const RebuiltMark& mark, const TextSink& sink) {
  std::vector<std::string> devices;
  for (const Device& device : trace.gpu()->devices) {
    devices.push_back(fmt::format(R"({{"id": {}, "name": {}, "numSms": {}}})", device.id,
                                  quoted_json(device.name), device.multiprocessors));
  }
  sink(fmt::format("{{{},\n\"schemaVersion\": 1, \"deviceProperties\": [{}],\n\"traceEvents\": [\n",
                   mark_member(mark), fmt::join(devices, ", ")));
  KinetoWriter writer(trace, pid, retiming, sink);
  for (const NamedSpan& range : trace.host().ranges) {
    writer.add_range(range);
  }
  for (const HostCall& call : trace.host().calls) {
    const Operations work = trace.work_of(call);
    // Without their flags, those that submitted nothing would read as launches whose work is lost.
    if ((is_submit(call) ? is_programs_own(call)
                         : !call.has(format::call_nested) && !call.has(format::call_by_tool)) &&
        (work.empty() || is_wanted(*work.front()))) {
      writer.add_call(call);
    }
  }
  for (const Operation& work : trace.gpu()->operations) {
    if (is_wanted(work)) {
      writer.add_operation(work);
    }
  }
  const Nanoseconds first = trace.host().calls.at(0).begin;
  writer.finish(mark_event(mark, retiming.elsewhere({first, first}).begin));
}

}  // namespace cuperturb
