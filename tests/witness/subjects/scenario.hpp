// The frame of a subject: a program whose first argument chooses what it does.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace cuperturb::testing {

struct Scenario {
  std::string_view name;
  void (*play)();
};

inline void expect(bool holds, const char* claim) {
  if (!holds) {
    std::fprintf(stderr, "not true: %s\n", claim);
    std::abort();
  }
}

inline int play_scenario(const char* name, std::initializer_list<Scenario> scenarios) {
  for (const Scenario& scenario : scenarios) {
    if (name != nullptr && scenario.name == name) {
      scenario.play();
      return EXIT_SUCCESS;
    }
  }
  std::fputs("no such scenario\n", stderr);
  return EXIT_FAILURE;
}

}  // namespace cuperturb::testing
