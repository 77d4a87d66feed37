#include "analysis/measure/ledger.hpp"

#include <unordered_map>

#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

/// Finds accounts by the address of their name, which spares comparing long symbols.
class Clerk {
 public:
  Clerk(Ledger& ledger, const Timeline& host, const Places& places)
      : ledger_(ledger), host_(host), places_(places) {}

  void enter_calls() {
    for (const HostCall& call : host_.calls) {
      if (is_programs_own(call) && call.returned) {
        enter({Scope::call, &host_.names[call.api]}, &Account::calls, call.duration());
      }
    }
  }

  void enter_submit(const HostCall& call, Operations work) {
    const std::string& stream = places_.stream_of_call(call);
    if (Account* kernel = account_of({Scope::kernel, &host_.names[call.kernel], call.amount})) {
      const std::uint64_t earlier = launches_[call.kernel]++;
      kernel->earlier_launches = kernel->calls.count == 0 ? earlier : kernel->earlier_launches;
      kernel->calls.add(static_cast<double>(call.duration()));
    }
    enter({Scope::stream, &stream}, &Account::calls, call.duration());
    for (const Operation* operation : work) {
      enter_on_stream(stream, *operation);
      for (const std::string* range : places_.ranges_of(call)) {
        enter({Scope::range, range}, &Account::on_gpu, operation->duration());
      }
    }
  }

  /// `stream` must outlive the clerk's use.
  void enter_on_stream(const std::string& stream, const Operation& operation) {
    enter({Scope::stream, &stream}, &Account::on_gpu, operation.duration());
  }

  void enter_kernels(const Timeline& gpu) {
    for (const Operation& operation : gpu.operations) {
      if (operation.kind == OperationKind::kernel) {
        enter({Scope::kernel, &gpu.names[operation.name], operation.amount}, &Account::on_gpu,
              operation.duration());
      }
    }
  }

 private:
  struct Key {
    Scope scope = Scope::kernel;
    const std::string* name = nullptr;
    std::uint64_t shape = 0;

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept {
      return std::hash<const std::string*>{}(key.name) + key.shape;
    }
  };

  /// Null for what has no name.
  Account* account_of(const Key& key) {
    if (key.name->empty()) {
      return nullptr;
    }
    Account*& account = known_[key];
    if (account == nullptr) {
      account = &ledger_[{key.scope, *key.name, key.shape}];
    }
    return account;
  }

  void enter(const Key& key, Total Account::*total, Nanoseconds duration) {
    if (Account* account = account_of(key)) {
      (account->*total).add(static_cast<double>(duration));
    }
  }

  Ledger& ledger_;
  const Timeline& host_;
  const Places& places_;
  std::unordered_map<Key, Account*, KeyHash> known_;
  std::unordered_map<NameId, std::uint64_t> launches_;
};

}  // namespace

void enter_process(Ledger& ledger, const Timeline& host, const Timeline* gpu,
                   const std::vector<Burst>& bursts, const Places& places) {
  Clerk clerk(ledger, host, places);
  clerk.enter_calls();
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      clerk.enter_submit(*submit.call, submit.operations);
    }
  }
  if (gpu != nullptr) {
    clerk.enter_kernels(*gpu);
  }
}

void enter_process(Ledger& ledger, const Timeline& traced, const WorkLinks& links,
                   const Places& places) {
  Clerk clerk(ledger, traced, places);
  clerk.enter_calls();
  for (const HostCall& call : traced.calls) {
    if (is_submit(call) && is_programs_own(call)) {
      clerk.enter_submit(call, links.work_of(call));
    }
  }
  clerk.enter_kernels(traced);
  std::unordered_map<std::uint32_t, std::string> streams;
  for (const Operation* orphan : traced.can_tell.streams ? links.orphans() : Operations{}) {
    const auto [stream, is_new] = streams.try_emplace(orphan->stream);
    if (is_new) {
      stream->second = traced_stream_name(links.handle_of(orphan->stream));
    }
    clerk.enter_on_stream(stream->second, *orphan);
  }
}

}  // namespace cuperturb
