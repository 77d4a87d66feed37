#include "tests/witness/subjects/echo_driver.hpp"

namespace cuperturb::witness {
namespace {

Result remember(std::string_view symbol, const Arguments& arguments) {
  echo().symbol = symbol;
  echo().arguments = arguments;
  if (symbol.starts_with("cuGetProcAddress")) {
    const bool is_offered = static_cast<int>(arguments[2]) >= echo().offered_since;
    *pointer_in<DriverFunction>(arguments[1]) =
        bound_function(is_offered ? echo().offered : "cuInit");
  }
  return Result::success;
}

}  // namespace

Echo& echo() {
  static Echo last;
  return last;
}

#define WATCH(symbol, ...)                                  \
  Result symbol(CUPERTURB_DRIVER_PARAMETERS) {              \
    return remember(#symbol, {CUPERTURB_DRIVER_ARGUMENTS}); \
  }
#include "injection/witness/entry_points.def"

}  // namespace cuperturb::witness
