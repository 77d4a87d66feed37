"""Decodes as an inference server does: one CUDA graph for each token, which the host then reads."""

import sys

import own_clock
import torch
from torch import nn

TOKENS = 1000
WIDTH = 512
HEADS = 8
CONTEXT = 256
VOCABULARY = 8192
# A server captures a graph for each batch size, and some do so only when they meet it.
RECAPTURE = 25 if "--recapture" in sys.argv else TOKENS


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.mix = nn.Linear(WIDTH, 3 * WIDTH)
        self.feed = nn.Sequential(
            nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
        )
        self.register_buffer("cache", torch.zeros(2, HEADS, CONTEXT, WIDTH // HEADS))

    def forward(self, state, position):
        mixed = self.mix(self.norm(state)).view(3, HEADS, 1, -1)
        self.cache.index_copy_(2, position, mixed[1:])
        weights = (mixed[0] @ self.cache[0].transpose(1, 2)).softmax(-1)
        state = state + (weights @ self.cache[1]).view(1, WIDTH)
        return state + self.feed(self.norm(state))


torch.manual_seed(0)
torch.set_grad_enabled(False)
with torch.device("cuda"):
    embedding = nn.Embedding(VOCABULARY, WIDTH)
    layers = [Layer() for _ in range(12)]
    head = nn.Linear(WIDTH, VOCABULARY)
    token = torch.zeros(1, dtype=torch.long)
    position = torch.zeros(1, dtype=torch.long)


def decode():
    state = embedding(token)
    for layer in layers:
        state = layer(state, position)
    token.copy_(head(state).argmax(-1))
    position.add_(1).remainder_(CONTEXT)


decode()
text = []
for number in range(TOKENS):
    if number % RECAPTURE == 0:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            decode()
    graph.replay()
    text.append(token.item())
    own_clock.tick()
print(f"result: {hash(tuple(text))}")
