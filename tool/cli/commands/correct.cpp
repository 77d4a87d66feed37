#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "analysis/model/lists.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/correction/corrected_profile.hpp"
#include "analysis/study/study.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/formats/outline/trust.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/profilers/nsys_export.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {
namespace {

std::filesystem::path requested_new_file(const CommandLine& line) {
  const std::filesystem::path file = line.text("output").value_or("");
  if (file.empty()) {
    throw InputError("'correct' needs the name of a new file: -o OUT.json");
  }
  if (file.extension() == ".gz") {
    throw InputError(
        "'correct' writes plain JSON; leave out .gz, and compress the file afterwards");
  }
  if (std::error_code unknown;
      std::filesystem::exists(std::filesystem::symlink_status(file, unknown))) {
    throw InputError(file.string() + " exists already, and is left as it is; name a new file");
  }
  return file;
}

std::filesystem::path folder_to_correct(const CommandLine& line) {
  const std::filesystem::path folder = line.operands().front();
  const auto candidate = line.has("driver")
                             ? candidate_named(suite_in(folder).candidates, line.text("driver"))
                             : std::nullopt;
  return candidate ? candidate_folder(folder, *candidate) : folder;
}

/// Leaves no part of the file behind if it fails or is interrupted.
void write_corrected(const CorrectedProfile& corrected, const std::filesystem::path& path) {
  const auto fail = [&path] {
    throw InputError("cannot write " + path.string() + ": " +
                     std::generic_category().message(errno));
  };
  SignalWatch signals;
  const auto close = [](std::FILE* open) { std::fclose(open); };
  std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wx"));
  if (!file) {
    fail();
  }
  try {
    corrected.write(texts_of(corrected.messages()), [&](std::string_view text) {
      if (signals.interrupted()) {
        throw Interrupted();
      }
      if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size()) {
        fail();
      }
    });
    if (std::fclose(file.release()) != 0) {
      fail();
    }
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
    throw;
  }
}

std::string table_of(const ProfileFigures& profiled, const ProfileFigures& rebuilt) {
  std::vector<TableRow> rows{{"", "profiled", "rebuilt"}};
  if (profiled.step_ns && rebuilt.step_ns) {
    rows.push_back({"step", duration_text(*profiled.step_ns), duration_text(*rebuilt.step_ns)});
  }
  append(rows, outline::rebuilt_rows(profiled, rebuilt));
  return aligned(rows, "lr");
}

}  // namespace

ExitStatus correct_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(
      {"correct",
       "EXPERIMENT -o OUT.json",
       "Writes a profile as it would be without the profiler: its GPU work, replayed on the calls\n"
       "of one of the experiment's unprofiled runs. It needs no GPU.",
       {{"output,o", "FILE", "a new file for the result, in the JSON of torch.profiler"},
        {"trace", "FILE", "a profile of the same work (the one that a profiled run left)"},
        {"profiler,p", "NAME", "whose profile to take (the first that left one)"},
        {"driver", "NAME|installed", "of a driver trial: the runs under this one"},
        {"rank", "N", "of an experiment under a launcher: this rank"}}},
      arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  if (line->operands().size() != 1) {
    throw InputError("'correct' takes one path: an experiment's folder");
  }
  if (line->has("trace") && line->has("profiler")) {
    throw InputError("--trace and --profiler both name the profile; give one of them");
  }
  const std::filesystem::path output = requested_new_file(*line);
  CorrectionRequest request{.experiment = folder_to_correct(*line),
                            .trace = line->text("trace"),
                            .profiler = line->text("profiler"),
                            .export_nsys = export_with_nsys};
  if (const auto rank = line->whole_number("rank", 0, most_ranks)) {
    request.rank = static_cast<int>(*rank);
  }
  const CorrectedProfile corrected(request);
  if (corrected.outcome() == CorrectedProfile::Outcome::other_work) {
    throw InputError(text_of(corrected.messages().front()));
  }
  const bool is_trusted = corrected.outcome() == CorrectedProfile::Outcome::trusted;
  if (is_trusted) {
    write_corrected(corrected, output);
    fmt::print("Wrote {}.\n\n{}\n", printable(output.string()),
               table_of(corrected.as_profiled(), corrected.as_rebuilt()));
  } else {
    fmt::print("Nothing was written.\n\n");
  }
  for (const std::string& sentence : texts_of(corrected.messages())) {
    fmt::print("{}", paragraph("", 0, sentence));
  }
  return is_trusted ? ExitStatus::finished : ExitStatus::gated_inconclusive;
}

}  // namespace cuperturb
