// Lets cuperturb's own traces stand beside those of other tools.
#pragma once

#include "analysis/measure/program.hpp"
#include "analysis/model/imported_trace.hpp"
#include "analysis/read/native/native_trace.hpp"

namespace cuperturb {

inline constexpr const char* native_format = "cuperturb";

/// All of the traces, as one program.
Program program_in(const TraceFolder& content);

/// What is wrong with them.
std::vector<std::string> native_warnings(const TraceFolder& content);

/// One timeline for each process that the recorder traced. Its calls are the witness's where that
/// watched the process too, and else the recorder's own.
ImportedTrace as_imported(const TraceFolder& content);

}  // namespace cuperturb
