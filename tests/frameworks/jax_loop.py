"""Applies a compiled JAX function again and again."""

import os

# Otherwise it takes most of the GPU's memory, and picks kernels by timing them.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_FLAGS"] = "--xla_gpu_autotune_level=0"

import jax
import jax.numpy as jnp

step = jax.jit(lambda values: jnp.tanh(values - values.mean(axis=0)) + 0.5)
values = jnp.arange(1 << 20, dtype=jnp.float32).reshape(1024, 1024)
for _ in range(300):
    values = step(values).block_until_ready()
print(f"result: {float(values.sum()):.2f}")
