#include "workloads/program/catalog.hpp"

#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {

// Each is defined in the file of its name.
Listing concurrent_kernels();
Listing copy_overlap();
Listing rendezvous();
Listing short_kernels();
Listing deep_queue();
Listing launch_storm();
Listing graph_replay();
Listing dependent_launch();
Listing event_queue();
Listing host_threads();
Listing api_latency();
Listing block_sweep();
Listing warp_read();
Listing pageable_copy();
Listing default_stream();
Listing implicit_sync();
Listing lazy_loading();
Listing gpu_full();
Listing gpu_underfilled();
Listing queue_limit();
Listing launch_blocking();
Listing host_bound();
Listing narrow_affinity();

const std::vector<Listing>& catalog() {
  static const std::vector<Listing> listings{
      concurrent_kernels(), copy_overlap(), rendezvous(),       short_kernels(),   deep_queue(),
      launch_storm(),       graph_replay(), dependent_launch(), event_queue(),     host_threads(),
      api_latency(),        block_sweep(),  warp_read(),        pageable_copy(),   default_stream(),
      implicit_sync(),      lazy_loading(), gpu_full(),         gpu_underfilled(), queue_limit(),
      launch_blocking(),    host_bound(),   narrow_affinity(),
  };
  return listings;
}

const Listing* find_listing(std::string_view name) {
  for (const Listing& listing : catalog()) {
    if (name == listing.name) {
      return &listing;
    }
  }
  return nullptr;
}

const Listing& require_listing(const std::string& name) {
  const Listing* const listing = find_listing(name);
  if (listing == nullptr) {
    throw Failure("there is no workload '" + name + "' (see --list)", ExitStatus::bad_usage);
  }
  return *listing;
}

}  // namespace cuperturb::workloads
