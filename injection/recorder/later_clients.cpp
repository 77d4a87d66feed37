#include "injection/recorder/later_clients.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "cuperturb/environment.hpp"
#include "injection/recorder/cupti_search.hpp"
#include "injection/recorder/failure.hpp"
#include "injection/recorder/loader_tables.hpp"

namespace cuperturb::recorder {
namespace {

constexpr std::array claiming_functions{"cuptiSubscribe", "cuptiSubscribe_v2",
                                        "cuptiActivityRegisterCallbacks",
                                        "cuptiActivityRegisterCallbacks_v2", "cuptiFinalize"};

/// None of them takes more than four pointers, which all travel in registers.
using Claim = int (*)(void*, void*, void*, void*);

std::array<std::atomic<Claim>, claiming_functions.size()> originals{};
std::atomic<ClientHandler> client_handler = nullptr;

std::string file_name_at(const void* address) {
  Dl_info module{};
  if (dladdr(address, &module) == 0 || module.dli_fname == nullptr ||
      std::string_view(module.dli_fname).ends_with("libcuperturb_witness.so")) {
    return "the program";
  }
  const std::string path = module.dli_fname;
  return path.substr(path.rfind('/') + 1);
}

template <std::size_t Index>
int announce_claim(void* first, void* second, void* third, void* fourth) {
  const void* const caller = __builtin_return_address(0);
  shielded([caller] {
    client_handler.load()("the program uses CUPTI itself: " + file_name_at(caller) + " called " +
                          claiming_functions[Index]);
  });
  return originals[Index].load()(first, second, third, fourth);
}

template <std::size_t... Indices>
constexpr auto make_announcers(std::index_sequence<Indices...> /*all*/) {
  return std::array<Claim, sizeof...(Indices)>{announce_claim<Indices>...};
}

}  // namespace

bool has_earlier_client() {
  void* const witness = dlsym(RTLD_DEFAULT, "cuperturb_are_cupti_records_taken");
  dlerror();
  return witness != nullptr && reinterpret_cast<bool (*)()>(witness)();
}

bool watch_for_later_clients(const SharedLibrary& cupti, ClientHandler handler) {
  constexpr auto announcers = make_announcers(std::make_index_sequence<originals.size()>{});
  client_handler = handler;
  bool complete = true;
  for (std::size_t index = 0; index < originals.size(); ++index) {
    originals[index] = cupti.find<Claim>(claiming_functions[index]);
    if (originals[index] != nullptr) {  // The later forms are missing from older releases.
      complete &= redirect_export(cupti, claiming_functions[index],
                                  reinterpret_cast<void*>(announcers[index]));
    }
  }
  return complete;
}

CuptiCopies::CuptiCopies() : known_(loaded_libraries(cupti_stem)) {}

std::optional<std::string> CuptiCopies::describe_newcomer() const {
  for (const std::string& copy : loaded_libraries(cupti_stem)) {
    if (std::find(known_.begin(), known_.end(), copy) == known_.end()) {
      return "the program loaded another CUPTI, " + copy +
             "; to record with that one, name it in " + environment::cupti_path;
    }
  }
  return std::nullopt;
}

}  // namespace cuperturb::recorder
