// Writes a profile with new times, as the JSON that Perfetto and PyTorch's tools open.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/imported_trace.hpp"
#include "analysis/model/trace.hpp"
#include "analysis/read/input.hpp"

namespace cuperturb {

/// Kineto has no category for a graph that was traced as a whole, so it is a kernel of this name.
inline constexpr std::string_view whole_graph_name = "CUDA graph";

/// Takes the file piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// The new times of what lies on a thread, on a stream, or on neither.
struct Retiming {
  std::function<Window(std::uint32_t, Window)> on_thread;
  std::function<Window(std::uint32_t, Window)> on_stream;
  std::function<Window(Window)> elsewhere;
};

/// What the file says about itself.
struct RebuiltMark {
  std::vector<std::string> sentences{};  ///< The first also becomes an event, which viewers show.
  double wait_error = 0;
  double error_bound = 0;
  std::uint64_t waits = 0;
  std::uint64_t replayed_operations = 0;
  std::uint64_t fitted_operations = 0;
};

/// The member "cuperturb" of the file's object.
std::string mark_member(const RebuiltMark& mark);
std::string mark_event(const RebuiltMark& mark, Nanoseconds time);

/// With its quotes. Bytes that are not UTF-8 are replaced.
std::string quoted_json(const std::string& text);
void append_microseconds(std::string& text, Nanoseconds time);

/// What the reader added to every time of Kineto's file.
Nanoseconds base_time_of(const Source& source);

/// PyTorch's operators, which the reader leaves out, on the reader's clock. Throws InputError.
std::vector<NamedSpan> read_operators(const Source& source, NameTable& names);

/// Copies Kineto's file, of which `process` was read, and changes nothing but `ts` and `dur`. It
/// holds a few events at a time. Throws InputError.
void rewrite_kineto(const Source& source, const ImportedProcess& process, const Retiming& retiming,
                    const RebuiltMark& mark, const TextSink& sink);

/// Writes the calls, the ranges and the work that `is_wanted` accepts, in Kineto's terms.
void write_as_kineto(const Trace& trace, std::uint32_t pid,
                     const std::function<bool(const Operation&)>& is_wanted,
                     const Retiming& retiming, const RebuiltMark& mark, const TextSink& sink);

}  // namespace cuperturb
