// Modules, kernel launches and graphs. Every module holds a kernel of every name.
#include <mutex>
#include <set>
#include <string>

#include "tests/doubles/driver/entry_points.hpp"
#include "tests/doubles/driver/simulated_gpu.hpp"

using cuperturb::doubles::gpu;
using cuperturb::doubles::Graph;
using cuperturb::doubles::ObservedCall;
using cuperturb::doubles::or_per_thread;
using cuperturb::doubles::Rendezvous;

namespace {

constexpr std::uint64_t shortest_kernel_ns = 2000;

/// A handle is the address of its name. Functions and library kernels have separate ones.
class NamedHandles {
 public:
  template <typename Handle>
  Handle handle_of(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return reinterpret_cast<Handle>(const_cast<std::string*>(&*names_.insert(name).first));
  }

 private:
  std::mutex mutex_;
  std::set<std::string> names_;
};

NamedHandles& function_handles = *new NamedHandles;
NamedHandles& kernel_handles = *new NamedHandles;

const std::string& name_of(const void* handle) {
  return *static_cast<const std::string*>(handle);
}

template <typename Value>
Value parameter(void** parameters, std::size_t index) {
  return *static_cast<Value*>(parameters[index]);
}

CUresult launch_kernel(const ObservedCall& call, CUfunction function, unsigned blocks,
                       unsigned threads, CUstream stream, void** parameters) {
  if (function == nullptr) {
    return CUDA_ERROR_INVALID_HANDLE;
  }
  const std::string& name = name_of(function);
  cuperturb::doubles::Work work;
  work.operation.kind = cuperturb::format::OperationKind::kernel;
  work.operation.name = name.c_str();
  work.operation.blocks = blocks;
  work.operation.threads_per_block = threads;
  work.duration_ns = shortest_kernel_ns;
  if (name.starts_with("spin")) {
    work.duration_ns = parameter<std::uint64_t>(parameters, 0);
  } else if (name.ends_with("_wait")) {
    work.awaits = parameter<Rendezvous*>(parameters, 0);
    work.duration_ns = parameter<std::uint64_t>(parameters, 1);
  } else if (name.ends_with("_signal")) {
    work.signals = parameter<Rendezvous*>(parameters, 0);
  }
  gpu().submit(call, stream, work);
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  const ObservedCall call(__func__, module, image);
  // The real driver may wait for the device here, which is what can deadlock a careless tool.
  gpu().wait_until(gpu().end_of_all_work());
  *module = reinterpret_cast<CUmodule>(&function_handles);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  const ObservedCall call(__func__, module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  const ObservedCall call(__func__, function, module, name);
  *function = function_handles.handle_of<CUfunction>(name);
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  const ObservedCall call(__func__, kernel, library, name);
  *kernel = kernel_handles.handle_of<CUkernel>(name);
  return CUDA_SUCCESS;
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  const ObservedCall call(__func__, function, kernel);
  *function = function_handles.handle_of<CUfunction>(name_of(kernel));
  return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  const ObservedCall call(__func__, name, function);
  *name = name_of(function).c_str();
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  const ObservedCall call(__func__, function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                          shared_bytes, stream, parameters, extra);
  return launch_kernel(call, function, grid_x * grid_y * grid_z, block_x * block_y * block_z,
                       stream, parameters);
}

CUresult cuLaunchKernel_ptsz(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                             unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned shared_bytes, CUstream stream, void** parameters,
                             void** extra) {
  const ObservedCall call(__func__, function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                          shared_bytes, stream, parameters, extra);
  return launch_kernel(call, function, grid_x * grid_y * grid_z, block_x * block_y * block_z,
                       or_per_thread(stream), parameters);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
  const ObservedCall call(__func__, executable, graph, flags);
  *executable = reinterpret_cast<CUgraphExec>(new Graph(*reinterpret_cast<Graph*>(graph)));
  return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  std::vector<Graph::Node>& all = reinterpret_cast<Graph*>(graph)->nodes;
  *count = nodes == nullptr ? all.size() : std::min(*count, all.size());
  for (std::size_t index = 0; nodes != nullptr && index < *count; ++index) {
    nodes[index] = reinterpret_cast<CUgraphNode>(&all[index]);
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  const auto kind = reinterpret_cast<Graph::Node*>(node)->work.operation.kind;
  *type = kind == cuperturb::format::OperationKind::kernel ? CU_GRAPH_NODE_TYPE_KERNEL
                                                           : CU_GRAPH_NODE_TYPE_MEMSET;
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  const ObservedCall call(__func__, graph);
  delete reinterpret_cast<Graph*>(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  const ObservedCall call(__func__, executable);
  delete reinterpret_cast<Graph*>(executable);
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  const ObservedCall call(__func__, executable, stream);
  gpu().launch(call, stream, *reinterpret_cast<Graph*>(executable));
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch_ptsz(CUgraphExec executable, CUstream stream) {
  const ObservedCall call(__func__, executable, stream);
  gpu().launch(call, or_per_thread(stream), *reinterpret_cast<Graph*>(executable));
  return CUDA_SUCCESS;
}
