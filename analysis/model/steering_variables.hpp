// The variables that steer CUDA, OpenMP, NCCL and MPI.
#pragma once

#include <array>
#include <string_view>

namespace cuperturb {

/// Whole names, since prefixes such as NCCL_ and OMPI_ also cover addresses and keys.
inline constexpr auto steering_variables =
    std::to_array<std::string_view>({"CUDA_AUTO_BOOST",
                                     "CUDA_CACHE_DISABLE",
                                     "CUDA_CACHE_MAXSIZE",
                                     "CUDA_DEVICE_MAX_CONNECTIONS",
                                     "CUDA_DEVICE_MAX_COPY_CONNECTIONS",
                                     "CUDA_DEVICE_ORDER",
                                     "CUDA_DISABLE_PTX_JIT",
                                     "CUDA_FORCE_PTX_JIT",
                                     "CUDA_GRAPHS_USE_NODE_PRIORITY",
                                     "CUDA_LAUNCH_BLOCKING",
                                     "CUDA_MODULE_DATA_LOADING",
                                     "CUDA_MODULE_LOADING",
                                     "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
                                     "CUDA_PROFILE",
                                     "CUDA_SCALE_LAUNCH_QUEUES",
                                     "CUDA_VISIBLE_DEVICES",
                                     "CUBLAS_WORKSPACE_CONFIG",
                                     "NVIDIA_TF32_OVERRIDE",
                                     "PYTORCH_CUDA_ALLOC_CONF",
                                     "TEARDOWN_CUPTI",

                                     "GOMP_CPU_AFFINITY",
                                     "KMP_AFFINITY",
                                     "MKL_NUM_THREADS",
                                     "OMP_DYNAMIC",
                                     "OMP_NUM_THREADS",
                                     "OMP_PLACES",
                                     "OMP_PROC_BIND",
                                     "OMP_WAIT_POLICY",

                                     "NCCL_ALGO",
                                     "NCCL_BUFFSIZE",
                                     "NCCL_CUMEM_ENABLE",
                                     "NCCL_DEBUG",
                                     "NCCL_IB_DISABLE",
                                     "NCCL_IGNORE_CPU_AFFINITY",
                                     "NCCL_LAUNCH_MODE",
                                     "NCCL_MAX_NCHANNELS",
                                     "NCCL_MIN_NCHANNELS",
                                     "NCCL_NET_GDR_LEVEL",
                                     "NCCL_NTHREADS",
                                     "NCCL_NVLS_ENABLE",
                                     "NCCL_P2P_DISABLE",
                                     "NCCL_P2P_LEVEL",
                                     "NCCL_PROTO",
                                     "NCCL_SHM_DISABLE",

                                     "I_MPI_PIN",
                                     "I_MPI_PIN_DOMAIN",
                                     "MPICH_GPU_SUPPORT_ENABLED",
                                     "MV2_ENABLE_AFFINITY",
                                     "MV2_USE_CUDA",
                                     "OMPI_MCA_btl",
                                     "OMPI_MCA_hwloc_base_binding_policy",
                                     "OMPI_MCA_pml",
                                     "UCX_TLS"});

}  // namespace cuperturb
