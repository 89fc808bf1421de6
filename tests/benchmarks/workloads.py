"""The sweeps that every tuner is timed on."""

from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path

HERE = Path(__file__).resolve().parent
Size = tuple[int, ...]


def size_text(size: Size) -> str:
    return "x".join(map(str, size))


@dataclass(frozen=True)
class Workload:
    kernel: str
    problem: Size
    sizes: list[Size]
    # By name: "i:" an int, "f:" a float, "r:" so many random floats, or "z:" so many zeros.
    arguments: dict[str, str]
    # Whether it reads LOCAL_X and LOCAL_Y, and so is built once for each size.
    has_macros: bool = False
    # The bundled example that holds it, if it has no file of its own here.
    example: str = ""

    @property
    def source(self) -> str:
        return str(HERE.parents[1] / "kernels" / self.example if self.example else HERE / "kernels" / f"{self.kernel}.cl")

    def peer_arguments(self) -> list[str]:
        """What every peer takes: SOURCE KERNEL GLOBAL SIZE,... HAS_MACROS ARGUMENT..."""
        sizes = ",".join(map(size_text, self.sizes))
        return [self.source, self.kernel, size_text(self.problem), sizes, str(int(self.has_macros)),
                *self.arguments.values()]

    def wgx_arguments(self) -> list[str]:
        forms = {"i": "{}", "f": "{}", "r": "random({})", "z": "zeros({})"}
        words = ["sweep", self.source, "--kernel", self.kernel, "--global", size_text(self.problem),
                 "--local", ",".join(map(size_text, self.sizes)), "--json", "-"]
        for name, spec in self.arguments.items():
            words += ["--arg", f"{name}={forms[spec[0]].format(spec[2:])}"]
        return words + (["-D", "LOCAL_X={local.x}", "-D", "LOCAL_Y={local.y}"] if self.has_macros else [])


POWERS = [2**exponent for exponent in range(11)]
LINES: list[Size] = [(size,) for size in sorted({*POWERS, *range(32, 1025, 32)})]
SHAPES: list[Size] = [shape for shape in product(POWERS, POWERS) if prod(shape) <= 1024]
BOXES: list[Size] = [box for box in product(POWERS[2:8], POWERS[:5], POWERS[:4]) if 64 <= prod(box) <= 512]
N = 2048 * 2048
IMAGE = {"in": f"r:{N}", "out": f"z:{N}", "width": "i:2048", "height": "i:2048"}


def rms(kernel: str, rows: int = 2**21) -> Workload:
    arguments = {"counts": f"r:{rows * 40}", "costs": "r:40", "totals": f"z:{rows}", "rows": f"i:{rows}",
                 "columns": "i:40"}
    return Workload(kernel, (rows,), LINES, arguments, example="rms.cl")


WORKLOADS = [
    Workload("saxpy", (N,), LINES, {"x": f"r:{N}", "y": f"r:{N}", "a": "f:2", "n": f"i:{N}"}, example="saxpy.cl"),
    Workload("stencil", (2048, 2048), SHAPES, IMAGE, example="stencil_2d.cl"),
    Workload("row_sum", (2048,), LINES, {"matrix": f"r:{N}", "sums": "z:2048", "rows": "i:2048", "columns": "i:2048"}),
    Workload("tiled_blur", (2048, 2048), SHAPES, IMAGE, has_macros=True),
    Workload("transpose", (2048, 2048), SHAPES, IMAGE),
    Workload("diffuse", (128, 128, 128), BOXES, {"in": f"r:{128**3}", "out": f"z:{128**3}", "side": "i:128"},
             example="stencil_3d.cl"),
    Workload("tiled", (512, 512), [(side, side) for side in POWERS[:6]],
             {"a": f"r:{512**2}", "b": f"r:{512**2}", "c": f"z:{512**2}", "side": "i:512"}, has_macros=True,
             example="matrix_multiply.cl"),
    Workload("dot_product", (N,), [(size,) for size in POWERS], {"a": f"r:{N}", "b": f"r:{N}", "partial": f"z:{N}"}),
    Workload("escape_time", (1024, 1024), SHAPES, {"steps": f"z:{1024**2}", "width": "i:1024", "height": "i:1024"}),
    Workload("max_pool", (128, 128, 128), BOXES, {"in": f"r:{256**3}", "out": f"z:{128**3}", "side": "i:128"}),
    Workload("tiled_rows", (2048, 2048), [shape for shape in SHAPES if 64 <= prod(shape) <= 512], IMAGE, has_macros=True),
    Workload("squared_norm", (N,), LINES, {"values": f"r:{N}", "partial": f"z:{N}", "count": f"i:{N}"}),
    Workload("edge_strength", (2048, 1024), SHAPES, IMAGE | {"height": "i:1024"}),
    Workload("swap_axes", (128, 128, 128), BOXES, {"in": f"r:{128**3}", "out": f"z:{128**3}", "side": "i:128"}),
    Workload("tiled_columns", (1024, 1024), [shape for shape in SHAPES if 64 <= prod(shape) <= 256],
             {"in": f"r:{1024**2}", "out": f"z:{1024**2}", "width": "i:1024", "height": "i:1024"}, has_macros=True),
    Workload("total_variation", (N // 16,), [(size,) for size in POWERS],
             {"values": f"r:{N}", "partial": f"z:{N // 16}", "count": f"i:{N}"}),
    Workload("shear", (1536, 1536), SHAPES, IMAGE | {"width": "i:1536", "height": "i:1536"}),
    Workload("divergence", (160, 160, 160), BOXES,
             {"field": f"r:{3 * 160**3}", "out": f"z:{160**3}", "side": "i:160"}),
    Workload("tiled_mirror", (2048, 2048), [shape for shape in SHAPES if 128 <= prod(shape) <= 256], IMAGE,
             has_macros=True),
    Workload("group_peak", (N // 4,), [(size,) for size in POWERS],
             {"values": f"r:{N}", "peaks": f"z:{N // 4}", "count": f"i:{N}"}),
    # Held out: wgx is not tuned on these.
    Workload("halve", (1024, 1024), SHAPES, IMAGE | {"out": f"z:{N // 4}"}),
    Workload("advect", (192, 192, 192), BOXES,
             {"dye": f"r:{192**3}", "speed": f"r:{192**3}", "out": f"z:{192**3}", "side": "i:192"}),
    Workload("tiled_erode", (2048, 1024), [shape for shape in SHAPES if 128 <= prod(shape) <= 512],
             IMAGE | {"height": "i:1024"}, has_macros=True),
    Workload("entropy", (N // 8,), [(size,) for size in POWERS],
             {"chances": f"r:{N}", "partial": f"z:{N // 8}", "count": f"i:{N}"}),
]
# For a GPU, where a launch takes a millisecond or more.
LONG_WORKLOADS = [rms("rms_row"), rms("rms_column")]
