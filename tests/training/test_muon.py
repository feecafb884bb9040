"""Our Muon takes the steps that PyTorch's takes."""

import pytest
import torch

from incparse.training import muon


def change_after_three_steps(make_optimizer, shape):
    torch.manual_seed(0)
    start = torch.randn(shape)
    weights = start.clone().requires_grad_()
    optimizer = make_optimizer([{"params": [weights], "lr": 0.1, "weight_decay": 0.05}])
    for _ in range(3):
        weights.grad = torch.randn(shape)
        optimizer.step()
    return weights.detach() - start


@pytest.mark.parametrize("shape", [(12, 20), (20, 12)])
@pytest.mark.parametrize(("bfloat16", "tolerance"), [(True, 1e-5), (False, 0.05)])
def test_it_agrees_with_pytorch(monkeypatch, shape, bfloat16, tolerance):
    monkeypatch.setattr(muon, "has_bfloat16", lambda device: bfloat16)
    ours = change_after_three_steps(muon.Muon, shape)
    theirs = change_after_three_steps(
        lambda groups: torch.optim.Muon(groups, adjust_lr_fn="match_rms_adamw"), shape
    )
    assert (ours - theirs).norm() < tolerance * theirs.norm()
