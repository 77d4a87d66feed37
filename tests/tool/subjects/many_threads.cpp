// Has 200 threads alive at once.
#include <latch>
#include <thread>
#include <vector>

int main() {
  constexpr int count = 200;
  std::latch all_started(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&all_started] { all_started.arrive_and_wait(); });
  }
}
