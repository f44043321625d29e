"""How long the picture takes to draw, natively and in Pyodide."""

from helpers.pyodide import pyodide

WORKLOADS = """
import dataclasses, time
from helpers.pictures import bushy, chain, prices, wide
from pastetree.draw.picture import View, draw

def milliseconds(tree, view, rows=None):
    taken = []
    for _ in range(5):
        fresh = dataclasses.replace(tree)  # Without what an earlier round has cached on it.
        start = time.perf_counter()
        draw(fresh, view, rows)
        taken.append(time.perf_counter() - start)
    return 1000 * min(taken)

small, rows = prices()
result = {"5 leaves, with histograms": milliseconds(small, View(), rows)}
for name, tree in {"5,000 leaves": bushy(5000), "1,500 deep": chain(1500), "5,000 branches": wide(5000)}.items():
    result[name] = milliseconds(tree, View())
for name, make, sizes in (("leaves", bushy, (500, 5000)), ("deep", chain, (150, 1500))):
    for size in sizes:
        result[f"{size:,} {name}, unfolded"] = milliseconds(make(size), View("down", budget=None))
"""


def main():
    native = {}
    exec(WORKLOADS, native)
    with pyodide() as python:
        python.add_tests()
        in_browser = python.run(WORKLOADS)
    print(f"{'Drawing, best of 5':28}{'native':>10}{'Pyodide':>10}")
    for name, taken in native["result"].items():
        print(f"{name:28}{taken:7.0f} ms{in_browser[name]:7.0f} ms")
