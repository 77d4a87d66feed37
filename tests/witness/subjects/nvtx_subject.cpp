// Calls NVTX through the Toolkit's own headers, and prints what it gets back.
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <string>
#include <thread>

#include "tests/witness/subjects/scenario.hpp"

namespace cuperturb::testing {
namespace {

nvtxEventAttributes_t saying(nvtxMessageType_t type, nvtxMessageValue_t message) {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = type;
  attributes.message = message;
  return attributes;
}

void print_depth(int depth) {
  std::printf("depth %d\n", depth);
}

void use_core_forms() {
  const auto narrow = saying(NVTX_MESSAGE_TYPE_ASCII, {.ascii = "ex"});
  nvtxMarkA("mark-a");
  nvtxMarkW(L"mark-\u00E9\u20AC\U0001F600");
  nvtxMarkEx(&narrow);
  print_depth(nvtxRangePushA("push-a"));
  print_depth(nvtxRangePushW(L"push-w"));
  print_depth(nvtxRangePushEx(&narrow));
  for (int count = 0; count < 3; ++count) {
    print_depth(nvtxRangePop());
  }
  const nvtxRangeId_t first = nvtxRangeStartA("start-a");
  const nvtxRangeId_t second = nvtxRangeStartW(L"start-w");
  const nvtxRangeId_t third = nvtxRangeStartEx(&narrow);
  std::thread([first] { nvtxRangeEnd(first); }).join();
  nvtxRangeEnd(second);
  nvtxRangeEnd(third);
  nvtxNameCategoryA(1, "category");
}

void use_every_form() {
  use_core_forms();
  nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
  std::printf("domain %s\n", domain == nullptr ? "null" : "given");
  const auto wide = saying(NVTX_MESSAGE_TYPE_UNICODE, {.unicode = L"domain-mark"});
  const auto pushed = saying(NVTX_MESSAGE_TYPE_REGISTERED,
                             {.registered = nvtxDomainRegisterStringA(domain, "registered-a")});
  const auto started = saying(NVTX_MESSAGE_TYPE_REGISTERED,
                              {.registered = nvtxDomainRegisterStringW(domain, L"registered-w")});
  nvtxDomainMarkEx(domain, &wide);
  print_depth(nvtxDomainRangePushEx(domain, &pushed));
  print_depth(nvtxDomainRangePop(domain));
  nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &started));
  nvtxMarkA("last");
}

void interleave_domains() {
  nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
  const auto inner = saying(NVTX_MESSAGE_TYPE_ASCII, {.ascii = "ends-last"});
  nvtxRangePushA("ends-first");
  nvtxDomainRangePushEx(domain, &inner);
  nvtxRangePop();
  nvtxDomainRangePop(domain);
}

void misuse_then_die() {
  auto truncated = saying(NVTX_MESSAGE_TYPE_ASCII, {.ascii = "beyond its size"});
  truncated.size = sizeof(std::uint64_t);
  errno = EDOM;
  nvtxRangePop();
  expect(errno == EDOM, "errno is untouched");
  nvtxRangeEnd(12345);
  nvtxRangePushA("never popped");
  nvtxMarkA(nullptr);
  nvtxMarkEx(nullptr);
  nvtxMarkEx(&truncated);
  nvtxMarkW(std::wstring(100000, L'x').c_str());
  kill(getpid(), SIGKILL);
}

/// As a profiler's launcher that respects a value which the user has set.
void launch_under_tool() {
  if (std::getenv("NVTX_INJECTION64_PATH") == nullptr) {
    setenv("NVTX_INJECTION64_PATH", std::getenv("TOOL"), 0);
  }
  execl("/proc/self/exe", "nvtx_subject", "every-form", nullptr);
}

}  // namespace
}  // namespace cuperturb::testing

int main(int /*count*/, char** arguments) {
  using namespace cuperturb::testing;
  return play_scenario(arguments[1], {{"every-form", use_every_form},
                                      {"interleave-domains", interleave_domains},
                                      {"misuse-then-die", misuse_then_die},
                                      {"launch-under-tool", launch_under_tool}});
}
