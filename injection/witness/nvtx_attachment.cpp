#include "injection/witness/nvtx_attachment.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "cuperturb/environment.hpp"
#include "injection/witness/bound_wrappers.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/nvtx_calls.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness::nvtx {
namespace {

/// One module's callback slots, and what they held before a tool came: stubs that start NVTX.
/// NVTX clears whichever stubs are left when the initializer returns.
class Slots {
 public:
  explicit Slots(const CallbackTables& tables) {
    for (int group = 1; group <= static_cast<int>(Group::last); ++group) {
      Callback** places = nullptr;
      unsigned count = 0;
      if (tables.get_slots(static_cast<Group>(group), &places, &count) == 0 || places == nullptr) {
        continue;
      }
      for (unsigned id = 1; id < count && id < max_ids && places[id] != nullptr; ++id) {
        slots_[group][id] = {places[id], *places[id]};
      }
    }
  }

  void undo_tool() const {
    for (const auto& group : slots_) {
      for (const auto& [place, stub] : group) {
        if (place != nullptr) {
          *place = stub;
        }
      }
    }
  }

  void wrap(bool has_tool) const {
    for (const WatchedCallback& watched : watched_callbacks()) {
      const auto& [place, stub] = slots_[static_cast<int>(watched.group)][watched.id];
      if (place != nullptr) {
        const bool is_filled = *place != stub && *place != nullptr;
        const Callback stand_in = has_tool ? watched.when_left_out : watched.without_tool;
        *place = watched.around(is_filled ? *place : stand_in);
      }
    }
  }

 private:
  static constexpr unsigned max_ids = 32;

  struct Slot {
    Callback* place;
    Callback stub;
  };
  std::array<std::array<Slot, max_ids>, static_cast<int>(Group::last) + 1> slots_{};
};

/// The module whose tool is initializing on this thread. A tool may pass it on to another
/// library's initializer, which it also finds through us.
constinit thread_local ExportTableGetter module_in_hand = nullptr;

int initialize_module(Initializer tool, ExportTableGetter module) {
  if (module == nullptr || module == module_in_hand) {
    return tool(module);
  }
  const auto* const tables = static_cast<const CallbackTables*>(module(callback_tables_id));
  if (tables == nullptr || tables->struct_bytes < sizeof *tables) {
    return tool(module);
  }
  ensure_started();
  const Slots slots(*tables);
  const ExportTableGetter outer = std::exchange(module_in_hand, module);
  const bool has_tool = tool(module) != 0;
  module_in_hand = outer;
  if (!has_tool) {
    slots.undo_tool();
  }
  slots.wrap(has_tool);
  return 1;
}

int decline(ExportTableGetter /*module*/) {
  return 0;
}

bool is_witness(const void* library) {
  // Never closed, as the witness is never unloaded.
  const char* const path = own_path();
  return path != nullptr && library == dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
}

}  // namespace

bool is_watched() {
  const char* const setting = std::getenv(environment::watch_nvtx);
  return setting == nullptr || std::string_view(setting) != "0";
}

const char* own_path() {
  Dl_info witness{};
  return dladdr(reinterpret_cast<void*>(&own_path), &witness) != 0 ? witness.dli_fname : nullptr;
}

// The witness exports no initializer, which would take the place of a preloaded tool's own.
void* find_initializer(void* library, const char* name) {
  const Initializer tool =
      is_witness(library) ? decline : reinterpret_cast<Initializer>(next_dlsym()(library, name));
  return tool == nullptr
             ? nullptr
             : reinterpret_cast<void*>(BoundWrappers<Initializer, initialize_module>::around(tool));
}

}  // namespace cuperturb::witness::nvtx
