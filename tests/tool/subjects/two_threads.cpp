// Sleeps in a second thread and then in the main one.
#include <unistd.h>

#include <thread>

int main() {
  constexpr useconds_t nap_us = 20'000;
  std::thread([] { usleep(nap_us); }).join();
  usleep(nap_us);
}
