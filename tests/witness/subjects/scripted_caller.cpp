// Calls the echo driver: scripted_caller linked|dlsym|proc-address SCRIPT
// A line of the script is SYMBOL VERSION ARGUMENT...; the argument 0 becomes a pointer to zeros.
#include <dlfcn.h>

#include <fstream>
#include <sstream>
#include <string>

#include "tests/witness/subjects/echo_driver.hpp"
#include "tests/witness/subjects/scenario.hpp"

namespace cuperturb::witness {
namespace {

using testing::expect;

DriverFunction find_by_dlsym(const std::string& symbol) {
  return reinterpret_cast<DriverFunction>(
      dlsym(dlopen("libecho_driver.so", RTLD_LAZY), symbol.c_str()));
}

DriverFunction ask(DriverFunction get_proc_address, const std::string& symbol, int version) {
  const std::string base_name = symbol.substr(0, symbol.find('_'));
  const Word flags = symbol.ends_with("_ptsz") || symbol.ends_with("_ptds") ? 2 : 0;
  DriverFunction function = nullptr;
  echo().offered = symbol;
  echo().offered_since = version;
  invoke(get_proc_address,
         {to_word(base_name.c_str()), to_word(&function), to_word(version), flags});
  return function;
}

/// As the CUDA runtime does it: even cuGetProcAddress comes from cuGetProcAddress.
DriverFunction find_by_proc_address(const std::string& symbol, int version) {
  return ask(ask(find_by_dlsym("cuGetProcAddress_v2"), "cuGetProcAddress", 11030), symbol, version);
}

void call_line(std::string_view route, const std::string& line) {
  static std::array<Word, 4096> zeros{};
  std::istringstream words(line);
  std::string symbol;
  int version = 0;
  words >> symbol >> version;
  Arguments arguments{};
  std::size_t count = 0;
  for (Word word = 0; words >> word;) {
    arguments.at(count++) = word == 0 ? to_word(zeros.data()) : word;
  }
  const DriverFunction function = route == "linked"  ? bound_function(symbol)
                                  : route == "dlsym" ? find_by_dlsym(symbol)
                                                     : find_by_proc_address(symbol, version);
  expect(invoke(function, arguments) == Result::success, line.c_str());
  expect(echo().symbol == symbol && echo().arguments == arguments, line.c_str());
}

}  // namespace
}  // namespace cuperturb::witness

int main(int count, char** arguments) {
  cuperturb::testing::expect(count == 3, "there is a route and a script");
  std::ifstream script(arguments[2]);
  for (std::string line; std::getline(script, line);) {
    cuperturb::witness::call_line(arguments[1], line);
  }
}
