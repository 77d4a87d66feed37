#include "tests/doubles/driver/observation.hpp"

#include <atomic>

namespace cuperturb::doubles {
namespace {

std::atomic<const DriverObserver*> current_observer{nullptr};

template <typename Hook, typename Subject>
void notify(Hook DriverObserver::*hook, const Subject& subject) {
  const DriverObserver* const observer = current_observer;
  if (observer != nullptr && observer->*hook != nullptr) {
    (observer->*hook)(subject);
  }
}

}  // namespace

ObservedCall::~ObservedCall() {
  notify(&DriverObserver::call_leaving, call_);
}

void ObservedCall::announce(SimulatedOperation operation) const {
  operation.correlation = call_.correlation;
  notify(&DriverObserver::operation_scheduled, operation);
}

std::uint32_t ObservedCall::next_correlation() {
  static std::atomic<std::uint32_t> last{0};
  return ++last;
}

void ObservedCall::announce_entry() const {
  notify(&DriverObserver::call_entered, call_);
}

}  // namespace cuperturb::doubles

void fake_driver_observe(const cuperturb::doubles::DriverObserver* observer) {
  cuperturb::doubles::current_observer = observer;
}
