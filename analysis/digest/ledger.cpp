#include "analysis/digest/ledger.hpp"

namespace cuperturb {
namespace {

/// Finds accounts by the address of their name, which spares comparing long symbols.
class Clerk {
 public:
  explicit Clerk(Ledger& ledger) : ledger_(ledger) {}

  /// Null for what has no name.
  Account* account_of(Scope scope, const std::string& name, std::uint64_t shape) {
    if (name.empty()) {
      return nullptr;
    }
    Account*& account = known_[{scope, &name, shape}];
    if (account == nullptr) {
      account = &ledger_[{scope, name, shape}];
    }
    return account;
  }

  void enter(Scope scope, const std::string& name, std::uint64_t shape, Total Account::*total,
             Nanoseconds duration) {
    if (Account* account = account_of(scope, name, shape)) {
      (account->*total).add(static_cast<double>(duration));
    }
  }

 private:
  Ledger& ledger_;
  std::map<std::tuple<Scope, const std::string*, std::uint64_t>, Account*> known_;
};

}  // namespace

void enter_process(Ledger& ledger, const Timeline& host, const Timeline* gpu,
                   const std::vector<Burst>& bursts, const Places& places) {
  Clerk clerk(ledger);
  for (const HostCall& call : host.calls) {
    if (is_programs_own(call) && call.returned) {
      clerk.enter(Scope::call, host.names[call.api], 0, &Account::calls, call.duration());
    }
  }
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      const HostCall& call = *submit.call;
      const std::string& stream = places.stream_of_call(call);
      clerk.enter(Scope::kernel, host.names[call.kernel], call.amount, &Account::calls,
                  call.duration());
      clerk.enter(Scope::stream, stream, 0, &Account::calls, call.duration());
      for (const Operation* operation : submit.operations) {
        clerk.enter(Scope::stream, stream, 0, &Account::on_gpu, operation->duration());
        for (const std::string* range : places.ranges_of(call)) {
          clerk.enter(Scope::range, *range, 0, &Account::on_gpu, operation->duration());
        }
      }
    }
  }
  if (gpu == nullptr) {
    return;
  }
  std::map<NameId, std::uint64_t> launches;
  for (const Operation& operation : gpu->operations) {
    if (operation.kind == OperationKind::kernel) {
      if (Account* account =
              clerk.account_of(Scope::kernel, gpu->names[operation.name], operation.amount);
          account != nullptr && account->on_gpu.count == 0) {
        account->earlier_launches = launches[operation.name];
      }
      ++launches[operation.name];
      clerk.enter(Scope::kernel, gpu->names[operation.name], operation.amount, &Account::on_gpu,
                  operation.duration());
    }
  }
}

}  // namespace cuperturb
