#pragma once

#include <filesystem>

#include "analysis/read/stored/suite_folder.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// `folder` holds the suite's experiments. Throws InputError if options.workload is not in it.
Study study_suite(const Suite& suite, const std::filesystem::path& folder,
                  const AnalysisOptions& options);

/// An experiment as a suite of its parts, or of its one program.
Suite suite_of_one(const Experiment& plan);

/// The plan of a suite result, or of an experiment as a suite of one. Throws InputError.
Suite suite_in(const std::filesystem::path& folder);

/// A workload without a result must not pass for a clean one.
Judgement without_result(const std::string& profiler, const std::string& workload);

}  // namespace cuperturb
