#include "analysis/read/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/profiles/database.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

using namespace std::string_view_literals;

// The first that takes a file reads it.
constexpr std::array readers{
    &nsys_reader,         &nvprof_reader,       &kineto_reader,         &nsys_table_reader,
    &nvprof_table_reader, &cuda_profile_reader, &simple_streams_reader,
};

constexpr std::size_t bytes_to_tell_a_file = 64 * std::size_t{1024};

/// One that is known, but not read.
struct ForeignFormat {
  std::string_view magic;
  const char* what;
  const char* advice;
  std::size_t offset = 0;
};

constexpr const char* unpack_first = "unpack it first";
constexpr const char* export_as_sqlite =
    "if Nsight Systems exported it, export again with --type sqlite";

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"NVR\0"sv, "an Nsight Compute report",
     "it holds the counters of single kernels, and no timeline. Record one with nsys profile or "
     "cuperturb record"},
    {"NVIDIA Nsight Systems Stream", "a raw Nsight Systems recording (.qdstrm)",
     "turn it into a report with the QdstrmImporter of the same version, and give that", 8},
    {"PK\x03\x04", "a zip archive", unpack_first},
    {"\xFD\x37zXZ", "compressed with xz", unpack_first},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", unpack_first},
    {"1AY&SY", "compressed with bzip2", unpack_first, 4},
    {"ustar", "a tar archive", unpack_first, 257},
    {"\x89HDF", "an HDF5 file", export_as_sqlite},
    {"ARROW1", "an Arrow file", export_as_sqlite},
    {"PAR1", "a Parquet file", export_as_sqlite},
    {"\177ELF", "a program", "to trace it, use cuperturb record"},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the trace with git lfs pull"},
});

/// One that is known by a mark anywhere in its beginning.
struct ForeignOutput {
  const char* mark;
  const char* what;
  const char* advice;
};

constexpr const char* use_nsys = "trace the program with nsys profile, or with cuperturb record";
constexpr const char* use_torch_on_amd =
    "on AMD GPUs cuperturb reads the traces of torch.profiler alone";

constexpr auto foreign_outputs = std::to_array<ForeignOutput>({
    {R"(Time ?\(%\)\W+Total Time)", "a summary from nsys stats, which has no timeline",
     "give the .sqlite or .nsys-rep file, or the output of nsys stats --report cuda_gpu_trace"},
    {R"(Time\(%\)\W+Time\W+Calls)", "a summary from nvprof, which has no timeline",
     "run nvprof with --print-gpu-trace, or with --export-profile FILE"},
    {R"(Self CPU %)", "a summary from torch.profiler, which has no timeline",
     "save the trace with export_chrome_trace()"},
    {R"("Metric Name"|==PROF==)", "output of Nsight Compute, which has no timeline", use_nsys},
    {R"(BeginNs|Start_Timestamp|TotalDurationNs|rocprofiler-sdk-tool|rocpd_)", "output of rocprof",
     use_torch_on_amd},
    {R"(\x12[\x01-\x3F](/host:|/device:[GT]PU|Task Environment))",
     "an xplane.pb file of TensorFlow's or JAX's profiler", use_nsys},
    {R"("/(job:|device:[GT]PU|host:CPU)|"cat": ?"Op")", "a timeline of TensorFlow or JAX",
     use_nsys},
    {R"("frame"\s*:\s*\{|"call_stack")", "a profile of Triton's Proton", use_nsys},
});

/// Empty unless it is one of those.
std::string about_foreign_output(std::string_view first) {
  for (const ForeignOutput& output : foreign_outputs) {
    if (Regex(output.mark).is_in(first)) {
      return fmt::format("is {}; {}", output.what, output.advice);
    }
  }
  return "";
}

std::string readable_formats() {
  std::string list = "cuperturb reads";
  for (const Reader* reader : readers) {
    const char* before = reader == readers.back() ? " and " : ", ";
    list.append(reader == readers.front() ? " " : before).append(reader->title);
  }
  return list;
}

std::string about_other_database(const Database& database) {
  constexpr std::ptrdiff_t most_named = 3;
  const std::vector<std::string>& tables = database.tables();
  const auto last_named = tables.begin() + std::min(std::ssize(tables), most_named);
  return fmt::format("is an SQLite database, but from neither Nsight Systems nor nvprof: {}{}{}",
                     tables.empty() ? "it has no tables" : "its tables are ",
                     fmt::join(tables.begin(), last_named, ", "),
                     last_named == tables.end() ? "" : " and more");
}

std::string about_foreign_content(std::string_view first) {
  if (is_native_trace(first)) {
    return "is one of cuperturb's own traces; give it as a plain file, or give its folder";
  }
  for (const ForeignFormat& format : foreign_formats) {
    if (first.substr(std::min(format.offset, first.size())).starts_with(format.magic)) {
      return fmt::format("is {}; {}", format.what, format.advice);
    }
  }
  const auto text = first.substr(std::min(first.find_first_not_of(" \t\r\n"), first.size()));
  if (text.empty()) {
    return "is empty";
  }
  if (text.find('\0') != std::string_view::npos) {
    return "is a binary file of no known kind; " + readable_formats();
  }
  if (text.starts_with("<!DOCTYPE html") || text.starts_with("<!doctype html") ||
      text.starts_with("<html")) {
    return "is a web page, not a trace; if it was downloaded, fetch the raw file";
  }
  if (text.find("\"traceEvents\"") != std::string_view::npos) {
    return "has other text before its JSON trace; remove all that comes before the first \"{\"";
  }
  if (text.front() == '<') {
    return "is an XML file, as a Visual Profiler session (.nvvp) can be, and has no timeline; give "
           "the SQLite database that nvprof --export-profile writes";
  }
  if (text.front() == '[' && text.find_first_not_of("[]0123456789.,+-eE \t\r\n") == text.npos) {
    return "is a JSON file, but no trace: it holds only numbers";
  }
  return "is a text file, but no trace; " + readable_formats();
}

}  // namespace

ImportedTrace read_trace_file(const Source& source, bool is_in_a_folder) {
  Input input(source);
  const std::string first(input.peek(bytes_to_tell_a_file));
  std::string refusal;
  try {
    for (const Reader* reader : readers) {
      if ((reader->can_be_a_rank || !is_in_a_folder) && reader->recognizes(first)) {
        if (auto trace = reader->read(input)) {
          trace->format = reader->format;
          return std::move(*trace);
        }
      }
    }
    refusal =
        source.origin + " " +
        (is_sqlite(first) ? about_other_database(Database(input)) : about_foreign_content(first));
  } catch (const NotATrace& other) {
    refusal = other.what();
  }
  const std::string known = about_foreign_output(first);
  throw NotATrace(known.empty() ? refusal : source.origin + " " + known);
}

std::string_view preset_of_format(std::string_view format) {
  const auto* reader = std::ranges::find(readers, format, &Reader::format);
  return reader == readers.end() ? "" : (*reader)->preset;
}

}  // namespace cuperturb
