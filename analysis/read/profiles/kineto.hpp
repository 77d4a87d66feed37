// Reads the JSON of PyTorch's profiler, Kineto, from 2021 on.
#pragma once

#include <string>

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/profiles/byte_stream.hpp"

namespace cuperturb {

/// The text is UTF-8. Times are counted from 1970. Throws InputError if it holds no GPU work.
ImportedTrace read_kineto(ByteStream& text, const std::string& origin, const ImportLimits& limits);

}  // namespace cuperturb
