"""A rank of a job under torchrun or mpirun. Ranks may share a GPU, which NCCL would refuse."""

import os

import torch

rank = int(os.environ.get("RANK", os.environ.get("OMPI_COMM_WORLD_RANK", "0")))
torch.cuda.set_device(rank % torch.cuda.device_count())
values = torch.full((1 << 20,), float(rank), device="cuda")
for _ in range(200):
    for _ in range(10):
        values.add_(1)
    torch.cuda.synchronize()
print(f"result: {values[0].item():.0f}")
