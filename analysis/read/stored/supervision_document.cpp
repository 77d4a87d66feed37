#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/native/trace_clock.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/json_fields.hpp"

namespace cuperturb {
namespace storage {
namespace {

Nanoseconds load_time(const Json& stored) {
  return plausible_time(stored.get<double>());
}

Json store_mask(const MaskSample& mask) {
  return {{"time_ns", mask.time}, {"cpus", mask.allowed.to_list()}};
}

MaskSample load_mask(const Json& stored) {
  return {load_time(stored.at("time_ns")), CpuSet::from_list(stored.at("cpus").get<std::string>())};
}

Json store_thread(const SampledThread& thread) {
  return {{"id", thread.id},
          {"name", store_text(thread.name)},
          {"first_seen_ns", thread.first_seen},
          {"last_seen_ns", thread.last_seen},
          {"cpu_time_ns", thread.cpu_time},
          {"migrations", store_optional(thread.migrations)},
          {"involuntary_switches", store_optional(thread.involuntary_switches)},
          {"masks", store_each(thread.masks, store_mask)},
          {"cpu_wait_ns", store_optional(thread.cpu_wait)}};
}

SampledThread load_thread(const Json& stored) {
  return {stored.at("id"),
          load_text(stored.at("name")),
          load_time(stored.at("first_seen_ns")),
          load_time(stored.at("last_seen_ns")),
          load_time(stored.at("cpu_time_ns")),
          load_optional<std::uint64_t>(stored.at("migrations")),
          load_optional<std::uint64_t>(stored.at("involuntary_switches")),
          load_each(stored.at("masks"), load_mask),
          stored.value("cpu_wait_ns", Json()).is_null()
              ? std::nullopt
              : std::optional(load_time(stored.at("cpu_wait_ns")))};
}

Json store_image(const SampledImage& image) {
  return {{"first_seen_ns", image.first_seen},
          {"arguments", store_each(image.arguments, store_text)}};
}

SampledImage load_image(const Json& stored) {
  return {load_time(stored.at("first_seen_ns")), load_each(stored.at("arguments"), load_text)};
}

Json store_process(const SampledProcess& process) {
  return {{"pid", process.pid},
          {"parent_pid", process.parent_pid},
          {"first_seen_ns", process.first_seen},
          {"last_seen_ns", process.last_seen},
          {"images", store_each(process.images, store_image)},
          {"threads", store_each(process.threads, store_thread)}};
}

SampledProcess load_process(const Json& stored) {
  return {stored.at("pid"),
          stored.at("parent_pid"),
          load_time(stored.at("first_seen_ns")),
          load_time(stored.at("last_seen_ns")),
          load_each(stored.at("images"), load_image),
          load_each(stored.at("threads"), load_thread)};
}

Json store_gpu(const std::optional<GpuCondition>& gpu) {
  if (!gpu) {
    return nullptr;
  }
  return {{"throttled", gpu->throttled},
          {"other_processes", gpu->other_processes},
          {"clock_mhz", gpu->clock_mhz},
          {"near_cpus", gpu->near_cpus.to_list()}};
}

std::optional<GpuCondition> load_gpu(const Json& stored) {
  if (stored.is_null()) {
    return std::nullopt;
  }
  return GpuCondition{stored.at("throttled"), stored.at("other_processes"), stored.at("clock_mhz"),
                      CpuSet::from_list(stored.value("near_cpus", ""))};
}

Json store_measured(const std::optional<Window>& window) {
  return window ? Json{{"begin_ns", window->begin}, {"end_ns", window->end}} : Json();
}

std::optional<Window> load_measured(const Json& stored) {
  if (stored.is_null()) {
    return std::nullopt;
  }
  return Window{load_time(stored.at("begin_ns")), load_time(stored.at("end_ns"))};
}

Json store_supervision(const Supervision& supervision) {
  return {{"ending", ending_names.of(supervision.ending)},
          {"code", supervision.code},
          {"root_pid", supervision.root_pid},
          {"started_ns", supervision.started},
          {"root_ended_ns", supervision.root_ended},
          {"all_ended_ns", supervision.all_ended},
          {"longest_sampling_gap_ns", supervision.longest_sampling_gap},
          {"cpu_time_ns", supervision.cpu_time},
          {"peak_memory_bytes", supervision.peak_memory_bytes},
          {"processes", store_each(supervision.processes, store_process)},
          {"gpu", store_gpu(supervision.gpu)},
          {"measured", store_measured(supervision.measured)},
          {"leftovers_ended", supervision.leftovers_ended}};
}

Supervision load_supervision(const Json& stored) {
  return {load_enum(stored.at("ending"), ending_names),
          stored.at("code"),
          stored.at("root_pid"),
          load_time(stored.at("started_ns")),
          load_time(stored.at("root_ended_ns")),
          load_time(stored.at("all_ended_ns")),
          load_time(stored.at("longest_sampling_gap_ns")),
          load_time(stored.at("cpu_time_ns")),
          stored.at("peak_memory_bytes"),
          load_each(stored.at("processes"), load_process),
          load_gpu(stored.at("gpu")),
          load_measured(stored.value("measured", Json())),
          stored.value("leftovers_ended", std::uint64_t{0})};
}

}  // namespace
}  // namespace storage

std::string supervision_document(const Supervision& supervision) {
  return storage::store_supervision(supervision).dump() + "\n";
}

Run read_run(const std::filesystem::path& folder) {
  Supervision supervision =
      storage::load_document(folder / supervision_file_name, storage::load_supervision);
  TraceFolder content = read_trace_folder(folder);
  return {std::move(supervision), std::move(content.traces), std::move(content.unreadable),
          read_named_windows(folder / window_file_name)};
}

}  // namespace cuperturb
