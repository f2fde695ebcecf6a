"""Times one forecast by the same network in PyTorch. The weights are random, which costs the same."""

import statistics
import sys
import time
import warnings

import torch
from torch import nn

BLOCKS, SEQUENCE, COMMON, ALIGNED, HORIZONS, PATTERNS, STATE, HEAD = map(int, sys.argv[1:])


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(SEQUENCE, STATE, bidirectional=True)
        self.shared = nn.Linear(2 * STATE + COMMON, HEAD, bias=False)
        self.from_aligned = nn.Parameter(torch.randn(ALIGNED, HEAD))
        self.hidden_bias = nn.Parameter(torch.randn(HORIZONS, HEAD))
        self.output = nn.Parameter(torch.randn(HORIZONS, HEAD))
        self.linear = nn.Linear(COMMON + HORIZONS * ALIGNED, (PATTERNS + 1) * HORIZONS)
        self.ends = nn.Parameter(torch.randn(3, HORIZONS))

    def forward(self, blocks, common, aligned):
        _, (states, _) = self.lstm(blocks)
        shared = self.shared(torch.cat([states.flatten(), common]))
        hidden = torch.relu(aligned @ self.from_aligned + self.hidden_bias + shared)
        linear = self.linear(torch.cat([common, aligned.flatten()])).view(-1, HORIZONS)
        return (hidden * self.output).sum(1) + linear[1] + linear[-1].clamp(min=0.03) * self.ends


def median_microseconds(model, inputs):
    times = []
    with torch.inference_mode():
        for _ in range(2000):
            start = time.perf_counter()
            model(*inputs)
            times.append(time.perf_counter() - start)
    return round(1e6 * statistics.median(times))


warnings.simplefilter("ignore")
torch.set_num_threads(1)
model = Forecaster().eval()
inputs = (torch.randn(BLOCKS, 1, SEQUENCE), torch.randn(COMMON), torch.randn(HORIZONS, ALIGNED))
frozen = torch.jit.freeze(torch.jit.trace(model, inputs))
eager_us, frozen_us = median_microseconds(model, inputs), median_microseconds(frozen, inputs)
print(f"PyTorch {torch.__version__} {eager_us}, as frozen TorchScript {frozen_us}")
