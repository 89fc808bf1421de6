"""Times wgx beside other tuners, whole process against whole process, and measures how good its winners are.

Every tool uses the first device of the first platform. OCL_ICD_VENDORS chooses another.
"""

import argparse
import importlib.util
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

from workloads import HERE, LONG_WORKLOADS, WORKLOADS, Workload, size_text

PLAIN = "plain loop"
BARE = "bare loop"
STAGES = ["Start and builds", "Checked launches", "Race and pilots", "The rest"]


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str
    errors: str


class Tools:
    def __init__(self, build: Path, peers: list[str]) -> None:
        self.wgx = str(build / "bin" / "wgx")
        loop = str(build / "tests" / "benchmark_plain_loop")
        self.peers = {BARE: ["env", "BARE=1", "CUDA_DEVICE_MAX_CONNECTIONS=1", loop], PLAIN: [loop]}
        if importlib.util.find_spec("kernel_tuner"):
            self.peers["Kernel Tuner"] = [sys.executable, str(HERE / "kernel_tuner_peer.py")]
        self.peers |= {name: shlex.split(command) for name, command in (peer.split("=", 1) for peer in peers)}

    def run(self, name: str, workload: Workload, cache: str, rounds: int = 1) -> Run:
        command = ([self.wgx, *workload.wgx_arguments(), "--device", "0"] if name == "wgx"
                   else self.peers[name] + workload.peer_arguments())
        environment = os.environ | {"XDG_CACHE_HOME": cache, "POCL_CACHE_DIR": f"{cache}/pocl",
                                    "CUDA_CACHE_PATH": f"{cache}/nvidia", "ROUNDS": str(rounds), "WGX_TIMELINE": "1"}
        start = time.perf_counter()
        with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            assert process.stdout
            # The bare loop prints at its end, and the driver's teardown after that does not count.
            output = process.stdout.readline() if name == BARE else process.communicate()[0]
            seconds = time.perf_counter() - start
            process.wait()
            errors.seek(0)
            run = Run(seconds, output, errors.read())
        if process.returncode != 0:
            sys.exit(f"{name} failed on {workload.kernel}: {run.errors[-1000:]}")
        return run


def figures_of(plain: Run) -> dict[str, float]:
    return {name: float(value) for name, value in map(str.split, plain.output.splitlines())}


def stages_of(sweep: Run) -> list[float]:
    """The milliseconds in each of STAGES, from the timeline."""
    requests = [(kind, float(start), float(length))
                for start, kind, length in re.findall(r"(\S+) ms +worker +(\w+) +(\S+) ms", sweep.errors)]
    checks, race = (sum(length for kind, _, length in requests if kind == wanted) for wanted in ("Check", "Time"))
    verdict = max(start + length for kind, start, length in requests if kind == "Check")
    return [verdict - checks - race, checks, race, 1e3 * sweep.seconds - verdict]


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def compare_speed(tools: Tools, workloads: list[Workload], cold_runs: int, warm_runs: int) -> None:
    names = ["wgx", *tools.peers]
    # Otherwise the first tool would pay for reading the driver's compiler from the disk.
    with tempfile.TemporaryDirectory() as cache:
        for name in ("wgx", PLAIN):
            tools.run(name, workloads[0], cache)
    print_heading("Seconds, cold / warm", *names, "Plain loop over wgx", "Fastest tuner over wgx",
                  "Over the bare loop")
    profiles = []
    for workload in workloads:
        cold: dict[str, list[Run]] = {name: [] for name in names}
        warm: dict[str, list[Run]] = {name: [] for name in names}
        with tempfile.TemporaryDirectory() as caches:
            for repeat in range(cold_runs + warm_runs):
                for name in names:
                    # A driver may still be tearing the last process down.
                    time.sleep(0.15)
                    run = tools.run(name, workload, f"{caches}/{names.index(name)}-{min(repeat, cold_runs - 1)}")
                    (cold if repeat < cold_runs else warm)[name].append(run)
        times = [{name: median(run.seconds for run in runs[name]) for name in names} for runs in (cold, warm)]

        def ratios(rivals: list[str], base: str = "wgx") -> str:
            return " / ".join(f"{min(each[name] for name in rivals) / each[base]:.1f}"
                              for each in times) if rivals else "none installed"

        print_row(workload.kernel, *(f"{times[0][name]:.2f} / {times[1][name]:.2f}" for name in names),
                  ratios([PLAIN]), ratios(names[3:]), ratios(names[3:], BARE))
        stages = [map(median, zip(*map(stages_of, runs["wgx"]))) for runs in (cold, warm)]
        profiles.append([workload.kernel, *(f"{first:.0f} / {later:.0f}" for first, later in zip(*stages))])
    print_heading("Milliseconds in wgx, cold / warm", *STAGES)
    for profile in profiles:
        print_row(*profile)


def compare_long_kernels(tools: Tools, workloads: list[Workload], runs: int) -> None:
    print_heading("Seconds, start-up aside", "wgx", PLAIN, "Ratio")
    for workload in workloads:
        with tempfile.TemporaryDirectory() as cache:
            tools.run("wgx", workload, cache)
            kernels = [json.loads(tools.run("wgx", workload, cache).output)["kernels"][0] for _ in range(runs)]
            ours = median(kernel["seconds"] - kernel["start_up_seconds"] for kernel in kernels)
            theirs = figures_of(tools.run(PLAIN, workload, cache))["seconds"]
        print_row(workload.kernel, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}")


def long_measurement(tools: Tools, workload: Workload, cache: str, seconds: float,
                     processes: int = 1) -> tuple[dict[str, float], int]:
    """Each size's relative time, and the launches behind it. Each process has its buffers in other places."""
    rounds = max(3, round(seconds / processes / figures_of(tools.run(PLAIN, workload, cache))["seconds"]))
    runs = [figures_of(tools.run(PLAIN, workload, cache, rounds)) for _ in range(processes)]
    sizes = [size_text(size) for size in workload.sizes]
    paces = [geometric_mean(run[size] for size in sizes) for run in runs]
    return ({size: median(run[size] / pace for run, pace in zip(runs, paces)) for size in sizes},
            7 * rounds * processes)


def measure_winners(tools: Tools, workloads: list[Workload], runs: int, truth_seconds: float) -> None:
    print_heading("Winner's true time over the best", "Within 2%", "Median", "Worst", "Winners", "Launches a size")
    for workload in workloads:
        with tempfile.TemporaryDirectory() as cache:
            for name in ("wgx", PLAIN):
                tools.run(name, workload, cache)
            first_times, _ = long_measurement(tools, workload, cache, truth_seconds)
            reports = [json.loads(tools.run("wgx", workload, cache).output) for _ in range(runs)]
            winners = [size_text(report["kernels"][0]["best"]["local"]) for report in reports]
            # The least of many noisy medians is too low, so the leaders and the winners are measured afresh.
            sizes = sorted(workload.sizes, key=lambda size: first_times[size_text(size)])
            sizes = [size for place, size in enumerate(sizes) if place < 8 or size_text(size) in winners]
            true_times, launches = long_measurement(tools, replace(workload, sizes=sizes), cache, 2 * truth_seconds, 5)
        losses = [true_times[winner] / min(true_times.values()) - 1 for winner in winners]
        named = ", ".join(f"{size} ({count})" for size, count in Counter(winners).most_common())
        print_row(workload.kernel, f"{sum(loss <= 0.02 for loss in losses)} of {runs}", f"{median(losses):.1%}",
                  f"{max(losses):.1%}", named, str(launches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help="the workloads to run (default: all)")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND",
                        help="another tuner, which takes the arguments that workloads.py describes")
    parser.add_argument("--cold", type=int, default=1, help="runs with an empty compiler cache; 0 skips the peers")
    parser.add_argument("--warm", type=int, default=3, help="runs with a full one")
    parser.add_argument("--winners", type=int, default=20, help="sweeps to hold against the true times")
    parser.add_argument("--truth", type=float, default=10, help="seconds for measuring each workload's true times")
    options = parser.parse_args()

    tools = Tools(options.build, options.peer)
    device = json.loads(subprocess.check_output([tools.wgx, "devices", "--json", "-"]))["devices"][0]
    print(f"{device['name']}, driver {device['driver_version']}, {os.cpu_count()} cores")
    short, long = ([each for each in group if each.kernel in (options.kernels or [each.kernel])]
                   for group in (WORKLOADS, LONG_WORKLOADS if device["type"] == "gpu" else []))
    if options.cold and short:
        compare_speed(tools, short, options.cold, options.warm)
    if options.cold and long:
        compare_long_kernels(tools, long, options.warm)
    if options.winners:
        measure_winners(tools, short + long, options.winners, options.truth)


if __name__ == "__main__":
    main()
