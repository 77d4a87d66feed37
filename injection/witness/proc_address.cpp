#include "injection/witness/proc_address.hpp"

#include <array>
#include <cstdio>

#include <atomic>
#include "injection/common/trace_writer.hpp"
#include "injection/witness/entry_table.hpp"
#include "injection/witness/wrappers.hpp"

namespace cuperturb::witness {
namespace {

constexpr Word per_thread_default_stream_flag = 2;

/// A later CUDA version may give the name other parameters, which we would misread.
bool is_known_function(DriverFunction target, const char* name, Word flags, const void* function) {
  void* known = nullptr;
  invoke(target, {to_word(name), to_word(&known), newest_known_version, flags});
  return known == function;
}

/// The runtime asks for every function that it knows, so only a call shows that one is missed.
Result call_unknown_form(const Entry& entry, DriverFunction target, const Arguments& arguments,
                         const void* /*caller*/) {
  static constinit std::array<std::atomic<bool>, entry_count> was_noted{};
  if (!was_noted[entry.index].exchange(true)) {
    std::array<char, 160> text{};
    std::snprintf(text.data(), text.size(),
                  "the program calls a form of %.*s that is newer than this cuperturb",
                  static_cast<int>(entry.base_name.size()), entry.base_name.data());
    injection::append_notice(format::NoticeCode::failed, text.data());
  }
  return invoke(target, arguments);
}

}  // namespace

Result get_proc_address(DriverFunction target, const Arguments& arguments) {
  const auto* const name = pointer_in<const char>(arguments[0]);
  auto* const function = pointer_in<void*>(arguments[1]);
  const auto version = static_cast<int>(arguments[2]);
  const Word flags = arguments[3];

  const Result result = invoke(target, arguments);
  if (result != Result::success || name == nullptr || function == nullptr || *function == nullptr) {
    return result;
  }
  const Entry* const entry =
      find_entry(name, version, (flags & per_thread_default_stream_flag) != 0);
  if (entry == nullptr) {
    return result;
  }
  if (version <= newest_known_version || is_known_function(target, name, flags, *function)) {
    *function = wrapper_for(*entry, *function);
  } else {
    *function = wrapper_calling(call_unknown_form, *entry, *function);
  }
  return result;
}

}  // namespace cuperturb::witness
