"""A short PyTorch script for the benchmark."""

import torch

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(256, 256), torch.nn.ReLU(), torch.nn.Linear(256, 1)).cuda()
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
inputs = torch.randn(512, 256, device="cuda")
for _ in range(20):
    optimiser.zero_grad()
    loss = (model(inputs) - inputs[:, :1]).square().mean()
    loss.backward()
    optimiser.step()
print(f"loss {loss.item():.3f}")
