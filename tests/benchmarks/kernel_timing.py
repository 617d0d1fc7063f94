"""CPU time of the solver's kernel and of baseline.c, in microseconds a hand."""

import os
import subprocess
import time
from pathlib import Path

import numba
import numpy as np

from numdeck_service.numbers_game.solver.job import Workspace
from numdeck_service.numbers_game.solver.kernel import TEXT, count_slice, solve_slice
from numdeck_service.numbers_game.solver.records import layout
from numdeck_service.numbers_game.solver.rules import encode


def stay_on_one_core():
    """Child processes inherit this, so the baseline runs on the same core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def build_baseline(folder):
    program = Path(folder) / "baseline"
    source = Path(__file__).with_name("baseline.c")
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-o", program, source], check=True)
    return program


def time_baseline(program, hands):
    text = "".join(" ".join(map(str, hand)) + "\n" for hand in hands)
    run = subprocess.run([program], input=text, capture_output=True, text=True, check=True)
    return float(run.stdout.split()[-1])


def time_solving(warm_up, calls, rules):
    """Calls of (numbers, targets) in a compiled loop, down to the text of expressions and steps.

    The tables hold only what the warm-up's calls left in them.
    """
    hands, targets = (np.array(column) for column in zip(*warm_up, *calls, strict=True))
    memory, start = _empty_workspace(), len(warm_up)
    style = (encode(rules), False, TEXT, np.zeros(0, np.int64))  # not gentle, and with no points
    _solve_each(memory, hands[:start], targets[:start], *style)
    timed = cpu_microseconds(_solve_each, memory, hands[start:], targets[start:], *style)
    return timed / len(calls)


def time_sweep(hands, targets, rules):
    """Counts for every hand and target, from empty tables."""
    fewest = np.zeros((len(hands), len(targets)), np.uint8)
    job = (np.array(hands), np.array(targets), encode(rules), fewest)
    memory = _empty_workspace()

    def sweep():
        is_first_slice = True
        while not count_slice(memory, is_first_slice, *job):
            is_first_slice = False

    return cpu_microseconds(sweep) / len(hands)


def cpu_microseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return (time.process_time() - start) * 1e6


def _empty_workspace():
    return np.zeros(1, layout(Workspace))


@numba.njit
def _solve_each(memory, hands, targets, *style):
    for call in range(len(hands)):
        slices = 0
        while not solve_slice(memory, slices == 0, hands[call], targets[call], *style):
            slices += 1
