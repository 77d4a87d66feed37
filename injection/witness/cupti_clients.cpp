#include "injection/witness/cupti_clients.hpp"

#include <dlfcn.h>
#include <link.h>
#include <algorithm>
#include <array>
#include <utility>
#include "injection/common/host_state.hpp"
#include "injection/common/trace_writer.hpp"
#include "injection/witness/canary.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness {
namespace {

enum class ClientAction { takes_records, enables, disables };

struct CuptiFunction {
  std::string_view symbol;
  ClientAction action;
  std::size_t position_of_kind;
};

constexpr std::array cupti_functions{
#define CUPTI_FUNCTION(symbol, action, position) \
  CuptiFunction{#symbol, ClientAction::action, position},
#include "injection/witness/cupti_functions.def"
};

/// None takes more, and all travel in registers.
using CuptiArguments = std::array<Word, 3>;
using CuptiTarget = int (*)(Word, Word, Word);

/// A process can hold CUPTI in several releases.
constexpr std::size_t most_copies = 4;

constinit std::array<std::atomic<void*>, cupti_functions.size() * most_copies> looked_up{};
constinit std::atomic<bool> are_records_taken = false;

constexpr std::size_t index_of_function(std::string_view name) {
  return std::ranges::find(cupti_functions, name, &CuptiFunction::symbol) - cupti_functions.begin();
}

int call_and_note(const CuptiFunction& function, void* target, const CuptiArguments& arguments,
                  const void* caller) {
  // CUPTI_ACTIVITY_KIND_KERNEL and _CONCURRENT_KERNEL.
  constexpr std::array<std::uint32_t, 2> kernel_kinds{3, 10};
  ensure_started();
  const int result =
      reinterpret_cast<CuptiTarget>(target)(arguments[0], arguments[1], arguments[2]);
  if (result != 0 || is_tool_library(module_at(caller).file_name)) {
    return result;
  }
  const auto kind = static_cast<std::uint32_t>(arguments[function.position_of_kind]);
  if (function.action == ClientAction::takes_records) {
    are_records_taken = true;
  } else if (std::ranges::count(kernel_kinds, kind) > 0) {
    const injection::HostStateGuard guard;
    const bool is_on = function.action == ClientAction::enables;
    injection::append(format::CuptiClientRecord{{}, is_on ? 1U : 0U, ticks()});
    note_profilers_window(is_on);
  }
  return result;
}

/// In that library, or in one that it needs.
void* in_library(const char* path, const char* name) {
  void* const library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void* const found = library != nullptr ? libc_dlsym()(library, name) : nullptr;
  if (library != nullptr) {
    dlclose(library);
  }
  dlerror();
  return found != nullptr && !is_in_witness(found) ? found : nullptr;
}

void* in_any_cupti(const char* name) {
  const char* path = nullptr;
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    *static_cast<const char**>(found) = library->dlpi_name;
    return file_name_of(library->dlpi_name).starts_with("libcupti") ? 1 : 0;
  };
  void* const next = next_symbol(name);
  return next == nullptr && dl_iterate_phdr(visit, static_cast<void*>(&path)) != 0
             ? in_library(path, name)
             : next;
}

/// The caller's own copy comes first: Python's modules see neither each other's nor ours.
int call_as_linked(const char* name, const CuptiArguments& arguments, const void* caller) {
  constexpr int not_initialized = 15;
  Dl_info library{};
  void* target = dladdr(caller, &library) != 0 ? in_library(library.dli_fname, name) : nullptr;
  target = target != nullptr ? target : in_any_cupti(name);
  return target == nullptr
             ? not_initialized
             : call_and_note(cupti_functions[index_of_function(name)], target, arguments, caller);
}

template <std::size_t Slot>
int call_as_looked_up(Word first, Word second, Word third) {
  return call_and_note(cupti_functions[Slot / most_copies], looked_up[Slot], {first, second, third},
                       __builtin_return_address(0));
}

constexpr auto cupti_wrappers = []<std::size_t... Slots>(std::index_sequence<Slots...>) {
  return std::array<CuptiTarget, looked_up.size()>{call_as_looked_up<Slots>...};
}
(std::make_index_sequence<looked_up.size()>{});

void* find_cupti_function(void* handle, const char* name) {
  void* const found = next_dlsym()(handle, name);
  if (found != nullptr && is_in_witness(found) && in_any_cupti(name) == nullptr) {
    // Our export must not pass for CUPTI. This fails, and leaves its message for dlerror.
    void* const volatile nothing = libc_dlsym()(RTLD_NEXT, name);  // volatile: no tail call
    return nothing;
  }
  if (found == nullptr || is_in_witness(found) ||
      is_tool_library(module_at(__builtin_return_address(0)).file_name)) {
    return found;
  }
  const std::size_t first = index_of_function(name) * most_copies;
  for (std::size_t slot = first; slot < first + most_copies; ++slot) {
    if (void* bound = nullptr;
        looked_up[slot].compare_exchange_strong(bound, found) || bound == found) {
      return reinterpret_cast<void*>(cupti_wrappers[slot]);
    }
  }
  return found;
}

}  // namespace

Dlsym dlsym_for_cupti(const char* name, bool by_scope) {
  // A search by scope meets our own export wherever it should.
  return index_of_function(name) == cupti_functions.size() ||
                 (by_scope && in_any_cupti(name) != nullptr)
             ? nullptr
             : find_cupti_function;
}

#define CUPTI_FUNCTION(symbol, action, position)                                         \
  CUPERTURB_INTERPOSER int symbol(Word first, Word second, Word third) {                 \
    return call_as_linked(#symbol, {first, second, third}, __builtin_return_address(0)); \
  }
#include "injection/witness/cupti_functions.def"

/// For the recorder: CUPTI would let it take the records away, and has no call that tells.
extern "C" [[gnu::visibility("default")]] bool cuperturb_are_cupti_records_taken() {
  return are_records_taken;
}

}  // namespace cuperturb::witness
