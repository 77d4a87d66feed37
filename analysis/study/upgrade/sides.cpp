#include "analysis/study/upgrade/sides.hpp"

#include <algorithm>

#include "analysis/read/regex.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

bool holds_file(const fs::path& folder, const char* name) {
  std::error_code error;
  return fs::exists(folder / name, error);
}

/// Without those that file systems and archivers add.
std::vector<fs::path> folders_in(const fs::path& folder, const char* prefix = "") {
  std::vector<fs::path> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error) && name.starts_with(prefix) && !name.starts_with('.') &&
        name != "lost+found" && name != "__MACOSX") {
      folders.push_back(entry.path());
    }
  }
  return folders;
}

std::string name_of_folder(const fs::path& folder) {
  return (fs::absolute(folder) / "").lexically_normal().parent_path().filename();
}

}  // namespace

bool holds_a_result(const fs::path& folder) {
  return holds_file(folder, small_result_file_name) || is_stored_experiment(folder);
}

SmallResult load_result(const fs::path& path, const std::vector<Metric>& metrics,
                        MakeSmallResult make) {
  if (is_stored_experiment(path) &&
      !(metrics.empty() && holds_file(path, small_result_file_name))) {
    const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
    return make(folder.empty() ? "." : folder, metrics);
  }
  if (!metrics.empty()) {
    throw InputError(path.string() +
                     " is a small result, whose output is gone, so --metric cannot read it");
  }
  return read_small_result(path);
}

std::map<Member, fs::path> members_of(const fs::path& fleet, Hosts* strays) {
  std::map<Member, fs::path> members;
  for (const fs::path& node : folders_in(fleet)) {
    const auto gpus = holds_a_result(node) ? std::vector<fs::path>{} : folders_in(node, "gpu");
    for (const fs::path& gpu : gpus) {
      members[{node.filename(), gpu.filename()}] = gpu;
    }
    if (gpus.empty() && (holds_a_result(node) || holds_file(node, saved_parts_folder_name))) {
      members[{node.filename(), ""}] = node;
    } else if (gpus.empty() && strays != nullptr) {
      strays->insert(node.filename());
    }
  }
  return members;
}

std::map<Member, MemberFolders> pair_members(const std::vector<fs::path>& before,
                                             const fs::path& after,
                                             const std::optional<Hosts>& upgraded, Hosts& strays) {
  // A node that only an earlier BEFORE has was retired.
  std::map<Member, fs::path> started = members_of(after, &strays);
  started.merge(members_of(before.back(), &strays));
  // The folders of one node's GPUs look like a fleet of hosts called gpuN, but for having the same
  // name on both sides.
  static const Regex gpu_folder("^gpu(\\d|[1-9]\\d)$");
  const std::string node = name_of_folder(after);
  const bool is_one_node =
      !upgraded && node == name_of_folder(before.back()) &&
      std::ranges::all_of(started, [](auto& each) { return gpu_folder.is_in(each.first.name()); });
  std::map<Member, MemberFolders> members;
  Hosts absent = upgraded.value_or(Hosts{});
  for (const auto& [member, folder] : started) {
    MemberFolders& folders = members[is_one_node ? Member{node, member.node} : member];
    for (const fs::path& fleet : before) {
      if (holds_a_result(fleet / member.name())) {
        folders.before.push_back(fleet / member.name());
      }
    }
    if (holds_a_result(after / member.name())) {
      folders.after = after / member.name();
    }
    absent.erase(member.node);
  }
  if (upgraded && absent.size() == upgraded->size()) {
    throw InputError("--nodes names no node of the fleets, which have such as '" +
                     members.begin()->first.node + "'");
  }
  for (const std::string& missing : absent) {
    members.try_emplace({missing, ""});
  }
  for (const auto& entry : members) {
    strays.erase(entry.first.node);
  }
  return members;
}

}  // namespace cuperturb
