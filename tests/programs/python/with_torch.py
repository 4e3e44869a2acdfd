"""Runs builds/plugin.cu on a tensor, between kernels of PyTorch's own. Usage: with_torch.py LIBRARY"""

import ctypes
import sys

import torch

torch.ops.load_library(sys.argv[1])
data = torch.ones(64, 64, device="cuda")
data = (data @ data).relu()[0].contiguous()
ctypes.CDLL(sys.argv[1]).scale_into(ctypes.c_void_p(data.data_ptr()), ctypes.c_float(2))
print(data.sum().item())
