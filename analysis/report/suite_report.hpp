#pragma once

#include <filesystem>

#include "analysis/read/stored/suite_folder.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// `folder` holds the suite's experiments. Throws InputError if options.workload is not in it.
Report report_suite(const Suite& suite, const std::filesystem::path& folder,
                    const AnalysisOptions& options);

}  // namespace cuperturb
