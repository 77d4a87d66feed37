"""Runs CuPy's elementwise kernels on two streams."""

import cupy

streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
arrays = [cupy.zeros(1 << 22, dtype=cupy.float32) for _ in streams]
cupy.cuda.Device().synchronize()
for _ in range(300):
    for stream, array in zip(streams, arrays):
        with stream:
            array += 1
            cupy.sqrt(array, out=array)
    cupy.cuda.Device().synchronize()
print(f"result: {float(arrays[0][0]):.6f}")
