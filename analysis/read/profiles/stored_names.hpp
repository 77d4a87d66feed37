// The names that a database's rows refer to by number.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>

#include "analysis/read/profiles/records.hpp"

namespace cuperturb {

/// Fetches each name once, and only those that are asked for: the table also holds the host's
/// environment and its list of processes.
class StoredNames {
 public:
  explicit StoredNames(std::function<std::string(std::int64_t)> fetch) : fetch_(std::move(fetch)) {}

  NameId name(ProcessRecords& process, std::int64_t id) {
    return known(process, id,
                 [&](const std::string& text) { return Api{process.timeline.names.intern(text)}; })
        .name;
  }

  const Api& api(ProcessRecords& process, std::int64_t id) {
    return known(process, id, [&](const std::string& text) { return process.api_named(text); });
  }

 private:
  using Known = std::unordered_map<std::int64_t, Api>;

  template <typename Learn>
  const Api& known(ProcessRecords& process, std::int64_t id, Learn learn) {
    if (&process != last_process_) {
      last_process_ = &process;
      last_known_ = &by_process_[&process];
    }
    const auto found = last_known_->find(id);
    return found != last_known_->end() ? found->second
                                       : last_known_->emplace(id, learn(fetch_(id))).first->second;
  }

  std::function<std::string(std::int64_t)> fetch_;
  std::unordered_map<const ProcessRecords*, Known> by_process_;
  const ProcessRecords* last_process_ = nullptr;
  Known* last_known_ = nullptr;
};

}  // namespace cuperturb
