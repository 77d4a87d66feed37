// Applies the recorder's edits of the loader's tables to a real libcupti, and ends just before a
// client's call would reach it, since it needs a driver: later_client_program LIBRARY
#include <cupti.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "injection/recorder/later_clients.hpp"
#include "injection/recorder/loader_tables.hpp"

namespace {

using cuperturb::recorder::SharedLibrary;

bool answers_to_a_soname(const SharedLibrary& library) {
  return SharedLibrary::already_loaded("libcupti.so.12") == library ||
         SharedLibrary::already_loaded("libcupti.so.13") == library;
}

}  // namespace

int main(int /*count*/, char** arguments) try {
  const auto cupti = SharedLibrary::try_load(arguments[1]);
  const auto print = [](const std::string& reason) {
    std::puts(reason.c_str());
    std::exit(0);
  };
  if (!cupti || !hide_soname(*cupti) || answers_to_a_soname(*cupti) ||
      !watch_for_later_clients(*cupti, print)) {
    return 1;
  }
  const auto register_callbacks =
      cupti->find<decltype(&cuptiActivityRegisterCallbacks)>("cuptiActivityRegisterCallbacks");
  register_callbacks(nullptr, nullptr);
  return 1;
} catch (const std::exception& problem) {
  std::puts(problem.what());
  return 1;
}
