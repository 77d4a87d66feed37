// Totals for each kernel, stream, call and range.

#include <boost/functional/hash.hpp>

#include "analysis/measure/gpu_work.hpp"

namespace cuperturb {
namespace {

/// Finds subjects by the address of their name, which spares comparing long symbols.
class TotalsIndex {
 public:
  explicit TotalsIndex(Totals& totals) : totals_(totals) {}

  /// `name` must outlive the index. What has no name is added to nothing.
  SubjectTotals& of(Scope scope, const std::string& name, std::uint64_t shape = 0) {
    if (name.empty()) {
      return unnamed_;
    }
    SubjectTotals*& known = known_[{scope, &name, shape}];
    known = known != nullptr ? known : &totals_[{scope, name, shape}];
    return *known;
  }

 private:
  using Key = std::tuple<Scope, const std::string*, std::uint64_t>;
  Totals& totals_;
  SubjectTotals unnamed_;
  std::unordered_map<Key, SubjectTotals*, boost::hash<Key>> known_;
};

double length_of(const auto& span) {
  return static_cast<double>(span.duration());
}

}  // namespace

void add_totals(Totals& totals, const Trace& trace, const Places& places) {
  TotalsIndex index(totals);
  const NameTable& names = trace.host().names;
  std::unordered_map<NameId, std::uint64_t> launches;
  for (const HostCall& call : trace.host().calls) {
    if (!is_programs_own(call) || !call.returned) {
      continue;
    }
    index.of(Scope::call, names[call.api]).calls.add(length_of(call));
    if (!is_submit(call)) {
      continue;
    }
    SubjectTotals& kernel = index.of(Scope::kernel, names[call.kernel], call.amount);
    const std::uint64_t earlier = launches[call.kernel]++;
    kernel.earlier_launches = kernel.calls.count == 0 ? earlier : kernel.earlier_launches;
    kernel.calls.add(length_of(call));
    SubjectTotals& stream = index.of(Scope::stream, places.stream_of_call(call));
    stream.calls.add(length_of(call));
    for (const Operation* operation : trace.work_of(call)) {
      stream.on_gpu.add(length_of(*operation));
      for (const std::string* range : places.ranges_of(call)) {
        index.of(Scope::range, *range).on_gpu.add(length_of(*operation));
      }
    }
  }
  const Timeline* const gpu = trace.gpu();
  if (gpu == nullptr) {
    return;
  }
  for (const Operation& work : gpu->operations) {
    if (work.kind == OperationKind::kernel) {
      index.of(Scope::kernel, gpu->names[work.name], work.amount).on_gpu.add(length_of(work));
    }
  }
  // The witness's streams are known only through their calls.
  if (!trace.is_witnessed() && gpu->can_tell.streams) {
    std::unordered_map<std::uint32_t, std::string> streams;
    for (const Operation* orphan : trace.orphans()) {
      std::string& name = streams[orphan->stream];
      name = name.empty() ? Trace::stream_name(trace.handle_of(orphan->stream)) : name;
      index.of(Scope::stream, name).on_gpu.add(length_of(*orphan));
    }
  }
}

}  // namespace cuperturb
