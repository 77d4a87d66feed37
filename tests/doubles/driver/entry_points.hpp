// The driver's API as the double exports it: cuda.h, and the forms that cuda.h hides or may lack.
#pragma once

#include <cuda.h>

#undef cuGetProcAddress

extern "C" {
CUresult cuProfilerStart();
CUresult cuProfilerStop();
CUresult cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags);
CUresult cuCtxSynchronize_v2(CUcontext context);
CUresult cuFuncGetName(const char** name, CUfunction function);
decltype(cuLaunchKernel) cuLaunchKernel_ptsz;
decltype(cuGraphLaunch) cuGraphLaunch_ptsz;
decltype(cuStreamSynchronize) cuStreamSynchronize_ptsz;
decltype(cuStreamQuery) cuStreamQuery_ptsz;
decltype(cuEventRecord) cuEventRecord_ptsz;
}
