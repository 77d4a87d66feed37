#include "analysis/study/upgrade/sides.hpp"

#include <algorithm>
#include <regex>

#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/suite_folder.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

bool holds_file(const fs::path& folder, const char* name) {
  std::error_code error;
  return fs::exists(folder / name, error);
}

bool holds_runs(const fs::path& folder) {
  return holds_file(folder, suite_file_name) || holds_file(folder, experiment_file_name);
}

bool is_plan_file(const fs::path& path) {
  return path.filename() == suite_file_name || path.filename() == experiment_file_name;
}

/// Without those that file systems and archivers add.
std::vector<fs::path> folders_in(const fs::path& folder) {
  std::vector<fs::path> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error) && !name.starts_with('.') && name != "lost+found" &&
        name != "__MACOSX") {
      folders.push_back(entry.path());
    }
  }
  return folders;
}

}  // namespace

bool holds_a_result(const fs::path& folder) {
  return holds_file(folder, small_result_file_name) || holds_runs(folder);
}

bool was_started(const Member& member, const fs::path& folder) {
  return !member.gpu.empty() || holds_a_result(folder) ||
         holds_file(folder, saved_parts_folder_name);
}

std::optional<std::string> single_node_of(const fs::path& before, const fs::path& after) {
  static const std::regex gpu_folder("gpu(\\d|[1-9]\\d)");
  const auto name_of_folder = [](const fs::path& folder) {
    return (fs::absolute(folder) / "").lexically_normal().parent_path().filename().string();
  };
  const auto holds_only_gpus = [](const fs::path& folder) {
    return std::ranges::all_of(members_of(folder), [](const auto& entry) {
      return !was_started(entry.first, entry.second) ||
             std::regex_match(entry.first.name(), gpu_folder);
    });
  };
  const std::string node = name_of_folder(after);
  return node == name_of_folder(before) && holds_only_gpus(before) && holds_only_gpus(after)
             ? std::optional(node)
             : std::nullopt;
}

SideKind kind_of_side(const fs::path& path) {
  if (std::error_code error; !fs::exists(path, error)) {
    throw InputError("cannot read " + path.string() + ": " +
                     (error ? error.message() : "No such file or directory"));
  }
  if (is_plan_file(path) || holds_runs(path) || is_small_result(path)) {
    return SideKind::result;
  }
  return std::ranges::any_of(members_of(path),
                             [](auto& member) { return was_started(member.first, member.second); })
             ? SideKind::fleet
             : SideKind::other;
}

SmallResult load_result(const fs::path& path, const std::vector<Metric>& metrics) {
  const fs::path folder = !is_plan_file(path)      ? path
                          : path.has_parent_path() ? path.parent_path()
                                                   : ".";
  const bool is_digested =
      !is_plan_file(path) && metrics.empty() && holds_file(folder, small_result_file_name);
  if (holds_runs(folder) && !is_digested) {
    return make_small_result(folder, metrics);
  }
  if (!metrics.empty()) {
    throw InputError(path.string() +
                     " is a small result, whose output is gone, so --metric cannot read it");
  }
  return read_small_result(small_result_file(path));
}

std::map<Member, fs::path> members_of(const fs::path& fleet) {
  std::map<Member, fs::path> members;
  for (const fs::path& node : folders_in(fleet)) {
    std::vector<fs::path> gpus = holds_a_result(node) ? std::vector<fs::path>{} : folders_in(node);
    std::erase_if(gpus,
                  [](const fs::path& gpu) { return !gpu.filename().string().starts_with("gpu"); });
    for (const fs::path& gpu : gpus) {
      members[{node.filename(), gpu.filename()}] = gpu;
    }
    if (gpus.empty()) {
      members[{node.filename(), ""}] = node;
    }
  }
  return members;
}

}  // namespace cuperturb
