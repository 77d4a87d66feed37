// A driver whose start fails with the error in REFUSAL.
#include <cstdlib>

extern "C" int cuInit(unsigned /*flags*/) {
  const char* const code = std::getenv("REFUSAL");
  return code != nullptr ? std::atoi(code) : 0;
}
