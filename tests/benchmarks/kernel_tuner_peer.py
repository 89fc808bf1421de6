"""Sweeps one workload with Kernel Tuner, set up for its best speed, on the first device of the first platform."""

import sys
from math import prod
from typing import Any

# It imports these where they are installed, which takes seconds and is of no use to OpenCL.
for unused in ("torch", "cupy", "cuda", "pynvml"):
    sys.modules[unused] = None  # type: ignore[assignment]

import numpy
from kernel_tuner import tune_kernel


def argument(spec: str) -> Any:
    kind, value = spec.split(":")
    if kind in "if":
        return numpy.int32(value) if kind == "i" else numpy.float32(value)
    if kind == "z":
        return numpy.zeros(int(value), numpy.float32)
    return numpy.random.default_rng(1).random(int(value), numpy.float32)


def main(source: str, kernel: str, problem: str, size_list: str, has_macros: str, *specs: str) -> None:
    sizes = [tuple(map(int, size.split("x"))) for size in size_list.split(",")]
    names = [f"block_size_{axis}" for axis in "xyz"[:len(sizes[0])]]
    values = {name: sorted({size[axis] for size in sizes}) for axis, name in enumerate(names)}
    # With no defines the source is the same for each size, so the driver's cache serves all but the first.
    defines = {f"LOCAL_{name[-1].upper()}": name for name in names} if has_macros == "1" else {}
    items = [prod(size) for size in sizes]
    rules = [f"{min(items)} <= {' * '.join(names)} <= {max(items)}"] if len(names) > 1 else []
    if len(names) == 2 and all(x == y for x, y in sizes):
        rules = [" == ".join(names)]
    results, _ = tune_kernel(kernel, source, tuple(map(int, problem.split("x"))), [argument(spec) for spec in specs],
                             values, lang="OpenCL", defines=defines, quiet=True,
                             restrictions=rules or None)
    if len(results) != len(sizes):
        sys.exit(f"{len(results)} of {len(sizes)} sizes ran")


if __name__ == "__main__":
    main(*sys.argv[1:])
