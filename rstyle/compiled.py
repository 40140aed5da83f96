"""The decorators for scalar loops. Importing this loads numba, so import kernels on first use.

numba refreshes a kernel's cache only when the kernel's own file changes. After editing a kernel
that another file's kernels call, delete `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, cast

import numba


def compiled[Kernel: Callable[..., Any]](kernel: Kernel) -> Kernel:
    """Compile on the first call. Arithmetic is IEEE's, in the order written, and never raises.

    The kernel counts no references to arrays, which can cost several times its own work. So it
    may neither make an array nor be handed a new one by a kernel that it calls.
    """
    return _compile(kernel, fastmath=False, _nrt=False)


def vectorized[Kernel: Callable[..., Any]](kernel: Kernel) -> Kernel:
    """Like `compiled`, but sums may be reordered and products fused, so that loops use SIMD."""
    return _compile(kernel, fastmath={"reassoc", "contract"}, _nrt=False)


def allocating[Kernel: Callable[..., Any]](kernel: Kernel) -> Kernel:
    """Like `compiled`, for a kernel that has arrays of its own."""
    return _compile(kernel, fastmath=False, _nrt=True)


def _compile[Kernel: Callable[..., Any]](kernel: Kernel, **options: Any) -> Kernel:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Kernel, numba.njit(cache=True, **options)(kernel))
    except RuntimeError:
        # No folder for the cache can be written to, so each process compiles for itself.
        return cast(Kernel, numba.njit(**options)(kernel))
