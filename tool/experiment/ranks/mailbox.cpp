#include "tool/experiment/ranks/mailbox.hpp"

#include <fstream>

#include "tool/experiment/output_folder.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {

Mailbox Mailbox::to_agents(const std::filesystem::path& run_folder) {
  return Mailbox(run_folder / "to-agents");
}

Mailbox Mailbox::from_agents(const std::filesystem::path& run_folder) {
  return Mailbox(run_folder / "from-agents");
}

void Mailbox::create() const {
  create_new_folder(folder_);
}

void Mailbox::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Mailbox::post(const std::string& subject, const std::string& value) const {
  const std::ofstream message(folder_ / (subject + "=" + value));
}

void Mailbox::collect(bool at_once) {
  constexpr Nanoseconds reading_period = 100 * millisecond;
  if (!at_once && clock_now() < next_reading_) {
    return;
  }
  next_reading_ = clock_now() + reading_period;
  messages_.clear();
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const std::size_t equals = name.find('=');
    messages_.emplace(name.substr(0, equals), name.substr(equals + 1));
  }
  is_gone_ = error == std::errc::no_such_file_or_directory;
}

std::size_t Mailbox::count(const std::string& subject) const {
  return messages_.count(subject);
}

std::vector<std::string> Mailbox::values(const std::string& subject) const {
  std::vector<std::string> found;
  for (auto [message, end] = messages_.equal_range(subject); message != end; ++message) {
    found.push_back(message->second);
  }
  return found;
}

}  // namespace cuperturb
