// The driver's functions under their own names, for programs that are linked to the driver.
#include "injection/witness/symbols.hpp"
#include "injection/witness/usual_call.hpp"

namespace cuperturb::witness {

#define WATCH(symbol, ...)                                                                   \
  CUPERTURB_INTERPOSER __attribute__((flatten)) Result symbol(CUPERTURB_DRIVER_PARAMETERS) { \
    const DriverFunction target = linked_function(entry_of(EntryId::id_##symbol));           \
    return target == nullptr                                                                 \
               ? Result::not_found                                                           \
               : watch_entry<EntryId::id_##symbol>(target, __builtin_return_address(0),      \
                                                   CUPERTURB_DRIVER_ARGUMENTS);              \
  }
#include "injection/witness/entry_points.def"

}  // namespace cuperturb::witness
