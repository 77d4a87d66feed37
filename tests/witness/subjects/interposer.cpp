// Somebody else's preloaded library.
#include <dlfcn.h>

#include <cstdio>

/// Finds the next definition by scope. If dlsym takes the witness for its caller, that is itself.
extern "C" int getloadavg(double* loads, int count) {
  const auto next = reinterpret_cast<int (*)(double*, int)>(dlsym(RTLD_NEXT, "getloadavg"));
  std::puts(next == nullptr || dlsym(RTLD_DEFAULT, "getloadavg") == reinterpret_cast<void*>(next)
                ? "next is wrong"
                : "next is libc's");
  return next(loads, count);
}

/// Finds the driver's definition by handle, and so gets a wrapper from the witness.
extern "C" int cuInit(unsigned flags) {
  std::puts("interposed cuInit");
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(flags);
}
