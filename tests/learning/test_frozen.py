"""Products with a frozen matrix, on both sides of the size at which the kernel changes."""

import pytest
import torch
from torch.nn import functional as F

from embodiflow.learning.frozen import Frozen


@pytest.mark.parametrize("rows", [0, 1, 256, 257])
def test_values_and_gradients_equal_the_plain_product_s(rows):
    torch.manual_seed(0)
    weight, bias = torch.randn(24, 16), torch.randn(24)
    x, a, b = (torch.randn(shape, requires_grad=True) for shape in [(rows, 16), (4, 16), (24, 4)])
    ours, plain = Frozen(weight, bias)(x, a, b), F.linear(x, weight + b @ a, bias)
    found, expected = (torch.autograd.grad(y.sin().sum(), [x, a, b]) for y in (ours, plain))
    torch.testing.assert_close([ours, *found], [plain, *expected], atol=1e-3, rtol=1e-3)
