#include "injection/witness/symbols.hpp"

#include <dlfcn.h>

#include "injection/common/host_state.hpp"

namespace cuperturb::witness {
namespace {

#if defined(__x86_64__)
constexpr const char* oldest_glibc_version = "GLIBC_2.2.5";
#else
constexpr const char* oldest_glibc_version = "GLIBC_2.17";
#endif

/// Every glibc has dlsym under its oldest version, and dlvsym skips unversioned interposers.
void* find_in_libc(const char* name) {
  return dlvsym(RTLD_NEXT, name, oldest_glibc_version);
}

void* without_error(void* found) {
  if (found == nullptr) {
    dlerror();
  }
  return found;
}

/// The handle is never closed, so what we cache of the driver stays valid.
void* open_if_loaded(const char* library) {
  return without_error(dlopen(library, RTLD_LAZY | RTLD_NOLOAD));
}

constinit LazySymbol<Dlsym, find_in_libc> dlsym_of_libc("dlsym");
constinit NextFunction<Dlsym> dlsym_after_ours("dlsym");
constinit LazySymbol<void*, open_if_loaded> driver_library("libcuda.so.1");

}  // namespace

Dlsym libc_dlsym() {
  return dlsym_of_libc.get();
}

Dlsym next_dlsym() {
  return dlsym_after_ours.get();
}

void* next_symbol(const char* name) {
  return without_error(libc_dlsym()(RTLD_NEXT, name));
}

void* driver_symbol(const char* name) {
  const injection::HostStateGuard guard;
  void* const library = driver_library.get();
  return library == nullptr ? nullptr : without_error(libc_dlsym()(library, name));
}

DriverFunction symbols_detail::find_linked_function(const Entry& entry) {
  void* found = next_symbol(entry.symbol.data());
  if (found == nullptr) {  // RTLD_NEXT does not reach a driver that came with RTLD_LOCAL.
    found = driver_symbol(entry.symbol.data());
  }
  return linked_functions[entry.index] = reinterpret_cast<DriverFunction>(found);
}

}  // namespace cuperturb::witness
