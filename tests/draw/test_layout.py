"""Whatever the sizes and the shape of the tree, nothing overlaps."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastetree.draw.layout import Block, Spacing, bundle_room, lay_out
from pastetree.draw.routes import fan, fan_breadth, lanes

DIRECTIONS = ["down", "right", "outline"]
SIZES = st.tuples(st.integers(40, 170), st.integers(26, 76), st.integers(12, 150), st.sampled_from([17, 32]))
SHAPES = st.recursive(
    st.tuples(SIZES, st.sampled_from([1, 5, 60])),
    lambda below: st.tuples(SIZES, st.lists(below, min_size=1, max_size=6)),
    max_leaves=16,
)


def rows_in(shape):
    return shape[1] if isinstance(shape[1], int) else sum(map(rows_in, shape[1]))


def blocks_of(shape):
    blocks, waiting = [], [(shape, -1)]
    while waiting:
        item, parent = waiting.pop()
        width, height, *label = item[0]
        ribbon = max(32 * rows_in(item) / rows_in(shape), 1.5)
        if not isinstance(item[1], int):
            waiting.extend((child, len(blocks)) for child in reversed(item[1]))
        least = bundle_room(ribbon) + 14
        label = label if blocks else (0, 0)
        blocks.append(Block(parent, max(width, least), max(height, least - 8), ribbon, *label))
    return blocks


def rectangles(blocks, layout):
    """Each box and label, by its block's index and its kind."""
    found = {}
    for index, (block, place) in enumerate(zip(blocks, layout.places, strict=True)):
        found[index, "box"] = (place.x, place.y, place.x + place.width, place.y + block.height)
        if index:
            corner = (place.label_x, place.label_y)
            found[index, "label"] = (*corner, corner[0] + block.label_width, corner[1] + block.label_height)
    return found


def points_along(route, offset=0):
    """Points x 2, on the line that runs so far beside a route."""
    steps, pieces = np.linspace(0, 1, 40), []
    for start, end in pairwise(route):
        if end.radius:
            heading = start.heading + steps * (end.heading - start.heading)
            x = start.x + end.radius * (np.sin(heading) - math.sin(start.heading))
            y = start.y - end.radius * (np.cos(heading) - math.cos(start.heading))
            assert (x[-1], y[-1]) == pytest.approx((end.x, end.y), abs=1e-6)
        else:
            heading, x, y = end.heading, start.x + steps * (end.x - start.x), start.y + steps * (end.y - start.y)
        pieces.append(np.column_stack([x + offset * np.sin(heading), y - offset * np.cos(heading)]))
    return np.concatenate(pieces)


@pytest.mark.parametrize("direction", DIRECTIONS)
@settings(max_examples=60)
@given(SHAPES, st.sampled_from([Spacing(), Spacing(28, 14, 40)]))
def test_nothing_overlaps_or_leaves_the_frame(direction, shape, spacing):
    blocks = blocks_of(shape)
    layout = lay_out(blocks, direction, spacing)
    found = rectangles(blocks, layout)
    for left, top, right, bottom in found.values():
        assert min(left, top, layout.width - right, layout.height - bottom) > -0.6
    for (name, a), (other, b) in combinations(found.items(), 2):
        assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) <= 0, (name, other)
    for index, block in enumerate(blocks[1:], start=1):
        route = layout.places[index].route
        x, y = np.concatenate([points_along(route, side * block.ribbon / 2) for side in (-1, 0, 1)]).T
        for name, (left, top, right, bottom) in found.items():
            if (name, direction) != ((index, "label"), "down"):
                assert not np.any((x > left + 0.6) & (x < right - 0.6) & (y > top + 0.6) & (y < bottom - 0.6)), name


@pytest.mark.parametrize("direction", DIRECTIONS)
@settings(max_examples=30)
@given(SHAPES)
def test_ribbons_join_their_boxes_and_branches_keep_their_order(direction, shape):
    blocks = blocks_of(shape)
    layout = lay_out(blocks, direction, Spacing())
    found, latest = rectangles(blocks, layout), {}
    for index, block in enumerate(blocks[1:], start=1):
        route = layout.places[index].route
        for point, owner in ((route[0], block.parent), (route[-1], index)):
            left, top, right, bottom = found[owner, "box"]
            assert min(point.x - left, right - point.x, point.y - top, bottom - point.y) == pytest.approx(0, abs=1e-6)
        position = route[-1].x if direction == "down" else route[-1].y
        assert position > latest.get(block.parent, -1)
        latest[block.parent] = position


@given(st.lists(st.tuples(st.floats(1.5, 20), st.floats(30, 300)), min_size=2, max_size=6), st.floats(0, 1))
def test_ribbons_in_a_fan_never_run_into_each_other(branches, balance):
    bundle = lanes([width for width, _ in branches], room=math.inf)
    reach = np.cumsum([distance for _, distance in branches])
    ends = (reach - reach[0] - balance * (reach[-1] - reach[0])).tolist()
    courses = [points_along(route) for route in fan(bundle, ends, fan_breadth(bundle, ends) + 22)]
    for (left, first), (right, second) in pairwise(zip(bundle, courses, strict=True)):
        nearest = np.linalg.norm(first[:, None] - second[None], axis=2).min()
        assert nearest > (left.width + right.width) / 2 - 0.6


def test_a_subtree_tucks_under_a_leaf():
    leaf = ((100, 26, 12, 17), 1)
    layout = lay_out(blocks_of((leaf[0], [leaf, (leaf[0], [leaf, leaf])])), "down", Spacing())
    assert layout.width == pytest.approx(265)  # Three leaves abreast would take 320.


def test_leaves_between_two_subtrees_are_spread_evenly():
    leaf = ((50, 26, 12, 17), 1)
    subtree = (leaf[0], [leaf] * 6)
    blocks = blocks_of((leaf[0], [subtree, leaf, leaf, subtree]))
    places = lay_out(blocks, "down", Spacing()).places
    middles = [place.x + place.width / 2 for place, block in zip(places, blocks, strict=True) if block.parent == 0]
    assert np.diff(middles) == pytest.approx([120] * 3, abs=4)
