// The driver's functions under their own names, for programs that are linked to the driver.
#include "injection/witness/symbols.hpp"
#include "injection/witness/watched_call.hpp"

namespace cuperturb::witness {
namespace {

[[gnu::noinline]] Result call_linked(EntryId id, const Arguments& arguments, const void* caller) {
  const Entry& entry = entry_of(id);
  const DriverFunction target = linked_function(entry);
  return target == nullptr ? Result::not_found : watch_call(entry, target, arguments, caller);
}

}  // namespace

#define WATCH(symbol, ...)                                                 \
  CUPERTURB_INTERPOSER Result symbol(CUPERTURB_DRIVER_PARAMETERS) {        \
    return call_linked(EntryId::id_##symbol, {CUPERTURB_DRIVER_ARGUMENTS}, \
                       __builtin_return_address(0));                       \
  }
#include "injection/witness/entry_points.def"

}  // namespace cuperturb::witness
