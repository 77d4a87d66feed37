// Brings its own libstdc++, and starts the recorder as the driver would. The driver double cannot
// do that here, since it needs the real libstdc++.
#include <dlfcn.h>

#include <cstdio>

extern "C" const char* whose_cxx_library();

int main() {
  void* const initialize = dlsym(RTLD_DEFAULT, "InitializeInjection");
  std::puts(whose_cxx_library());
  return initialize != nullptr && reinterpret_cast<int (*)()>(initialize)() == 1 ? 0 : 1;
}
