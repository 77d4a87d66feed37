// Interposes pthread_create, so that each thread says who started it and on which CPUs.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <new>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/affinity.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/syscall.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness {
namespace {

using ThreadRoutine = void* (*)(void*);

constinit NextFunction<int (*)(pthread_t*, const pthread_attr_t*, ThreadRoutine, void*)>
    next_pthread_create("pthread_create");

/// What the creator tells the new thread.
struct Birth {
  ThreadRoutine routine;
  void* argument;
  pid_t creator;
  bool serves_tool;
  bool has_own_mask;
  /// A copy, for the creator's library may be unloaded before the thread runs.
  std::array<char, NAME_MAX + 1> creator_module;
};

/// Attributes without a mask report one with every bit set.
bool sets_mask(const pthread_attr_t* attributes) {
  if (attributes == nullptr) {
    return false;
  }
  alignas(cpu_set_t) std::array<unsigned char, max_mask_bytes> mask{};
  return pthread_attr_getaffinity_np(attributes, mask.size(),
                                     reinterpret_cast<cpu_set_t*>(mask.data())) != 0 ||
         std::any_of(mask.begin(), mask.end(),
                     [](unsigned char bits) { return bits != UCHAR_MAX; });
}

void announce(const Birth& birth) {
  const auto* const routine = reinterpret_cast<const void*>(birth.routine);
  const Module home = module_at(routine);
  thread_serves_tool = birth.serves_tool;
  record_thread_start(birth.creator, home.file_name, to_word(routine) - home.load_bias);
  if (birth.has_own_mask) {
    record_affinity_change(0, birth.creator_module.data());
  }
}

void* run_thread(void* data) {
  auto* const birth = static_cast<Birth*>(data);
  announce(*birth);
  const ThreadRoutine routine = birth->routine;
  void* const argument = birth->argument;
  std::free(birth);
  return routine(argument);
}

}  // namespace

CUPERTURB_INTERPOSER int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                        ThreadRoutine routine, void* argument) noexcept {
  ensure_started();
  void* const memory = std::malloc(sizeof(Birth));
  if (memory == nullptr) {
    injection::count_lost_records(1);
    return next_pthread_create.get()(thread, attributes, routine, argument);
  }
  const std::string_view caller = module_at(__builtin_return_address(0)).file_name;
  const bool serves_tool =
      thread_serves_tool || is_tool_library(module_at(reinterpret_cast<void*>(routine)).file_name);
  auto* const birth = new (memory)
      Birth{routine, argument, current_thread_id(), serves_tool, sets_mask(attributes), {}};
  std::copy_n(caller.begin(), std::min<std::size_t>(caller.size(), NAME_MAX),
              birth->creator_module.begin());

  const int result = next_pthread_create.get()(thread, attributes, run_thread, birth);
  if (result != 0) {
    std::free(birth);
  }
  return result;
}

}  // namespace cuperturb::witness
