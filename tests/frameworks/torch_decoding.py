"""Generates text with a small, untrained Llama, and prints its own time for a token."""

import time

import own_clock
import torch
from transformers import LlamaConfig, LlamaForCausalLM

TOKENS = 48

torch.manual_seed(0)
config = LlamaConfig(
    hidden_size=512, intermediate_size=1536, num_hidden_layers=6, num_attention_heads=8
)
with torch.device("cuda"):
    model = LlamaForCausalLM(config).to(torch.bfloat16).eval()


def note_token(_, scores):
    own_clock.tick()
    return scores


def generate(prompt_length):
    prompt = torch.randint(3, config.vocab_size, (2, prompt_length), device="cuda")
    model.generate(
        prompt,
        attention_mask=torch.ones_like(prompt),
        min_new_tokens=TOKENS,
        max_new_tokens=TOKENS,
        do_sample=True,
        pad_token_id=0,
        logits_processor=[note_token],
    )
    torch.cuda.synchronize()


# cuDNN's attention makes a plan for each length, which would be all that is measured.
torch.backends.cuda.enable_cudnn_sdp(False)
generate(16)
lengths = [24, 90, 200, 50]
start = time.perf_counter()
for length in lengths:
    generate(length)
print(f"{1e3 * (time.perf_counter() - start) / (TOKENS * len(lengths)):.3f} ms a token")
