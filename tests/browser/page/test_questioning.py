"""Looking at the tree, checking its working, and shaping it."""

import random
import re

import pytest
from playwright.sync_api import expect

from helpers.page import CARS, PENGUINS, TENNIS, orders


def noise(n_rows):
    draw = random.Random(0)
    return "a,b,side\n" + "".join(f"{draw.random()},{draw.random()},{draw.choice('LR')}\n" for _ in range(n_rows))


def width(app):
    return app.tree.locator("svg").first.bounding_box()["width"]


def test_the_textbook_gains_and_their_arithmetic(app):
    app.load(TENNIS, Method="ID3")
    app.node("").click()
    app.section("The working")
    for column, gain in {"Outlook": "0.246", "Humidity": "0.151", "Wind": "0.048", "Temperature": "0.029"}.items():
        expect(app.panel.locator(".options > tbody > tr:not(.detail)", has_text=column)).to_contain_text(gain)
    expect(app.panel.locator(".arithmetic").first).to_contain_text(re.compile(r"9/14.*0\.940"))
    app.press("Next split")
    expect(app.panel).to_contain_text("Split 2 of 3")
    expect(app.page.get_by_test_id("rule")).to_contain_text("Outlook is Rain")


def test_a_numeric_column_has_its_curve(app):
    app.load(orders(), Method="CART")
    app.node("").click()
    app.section("The working")
    expect(app.panel.get_by_role("img", name="Score against threshold")).to_be_visible()


def test_edits_change_the_counts_warn_and_are_undone(app):
    app.load(orders(), Method="CART")
    app.node("").click()
    app.section("Change it by hand")
    app.choose("Threshold", "30")
    below = sum(float(line.split("\t")[0]) < 30 for line in orders().splitlines()[1:])
    expect(app.node("0")).to_contain_text(f"{below} of {below}")
    app.scored()
    expect(app.page.locator(".summary")).to_contain_text("optimistic")
    app.node("1").click()
    app.press("Grow from here")
    expect(app.leaves).to_have_count(3)
    app.press("Cut to a leaf")
    expect(app.leaves).to_have_count(2)
    app.choose("Split on", "region")
    app.shows("region")
    app.choose("west", "A new branch")
    expect(app.page.get_by_label("west")).to_be_visible()
    app.press("Drop my edits")
    expect(app.tree).not_to_contain_text("region")
    app.press("Undo")
    app.shows("region")


def split_on_region(app):
    app.load(
        "region\tsize\tfate\n" + "".join(f"{'NESW'[n % 4]}\t{n}\t{'ab'[n > 19]}\n" for n in range(41)), Method="CART"
    )
    app.node("").click()
    app.section("Change it by hand")
    app.choose("Split on", "region")
    expect(app.page.get_by_label("W", exact=True)).to_be_visible()
    app.scored()


def test_quick_edits_all_count_in_their_order(app):
    split_on_region(app)
    with app.python_held():
        app.choose("W", "A new branch")
        app.choose("S", "A new branch")
        app.choose("Blanks and new categories follow", "N")
    expect(app.leaves).to_have_count(3)
    expect(app.panel).to_contain_text("Blanks and new categories follow “N”")
    expect(app.tree).to_contain_text("S, W")


@pytest.mark.parametrize(("button", "column"), [("Drop my edits", "size"), ("Undo", "region"), ("Stop", "region")])
def test_an_edit_on_its_way_does_not_outlive_taking_it_back(app, button, column):
    split_on_region(app)
    with app.python_held():
        app.press("Cut to a leaf")
        app.press(button)
    app.scored().settled()
    expect(app.node("")).to_contain_text(column)
    expect(app.leaves).to_have_count(2)


def test_a_threshold_that_is_no_number_is_explained(app):
    app.load(orders(), Method="CART")
    app.node("").click()
    app.section("Change it by hand")
    app.choose("Threshold", "many")
    expect(app.message).to_contain_text("“many” is not a number")
    expect(app.leaves).to_have_count(2)


def test_the_slider_prunes_and_one_undo_goes_back(app):
    app.load(PENGUINS, Method="CART")
    grown = app.page.get_by_role("button", name="Size:").inner_text()
    app.press(grown)
    slider = app.page.get_by_role("slider")
    slider.fill("1")
    expect(app.leaves).to_have_count(2)
    slider.press("ArrowRight")
    expect(app.leaves).to_have_count(3)
    app.press("Undo")
    expect(app.page.get_by_role("button", name=grown)).to_be_visible()


def test_zoom_pan_fit_and_turn(app):
    app.load(PENGUINS, Method="CART")
    before = width(app)
    for _ in range(4):
        app.press("Zoom in")
    assert width(app) > 2 * before
    frame, left = app.tree.bounding_box(), app.node("").bounding_box()["x"]
    app.page.mouse.move(frame["x"] + 200, frame["y"] + 8)
    app.page.mouse.down()
    app.page.mouse.move(frame["x"] + 150, frame["y"] + 8)
    app.page.mouse.up()
    assert round(app.node("").bounding_box()["x"] - left) == -50
    app.press("Fit the whole tree")
    assert width(app) <= frame["width"]
    turn = app.page.get_by_role("button", name=re.compile("^Draw "))
    wanted = "right" if "right" in turn.get_attribute("aria-label") else "down"
    turn.click()
    expect(app.tree.locator(f"svg.{wanted}")).to_be_visible()


def test_a_large_tree_is_folded_and_a_stub_opens(app):
    app.load(noise(3000), Method="CART")
    assert app.tree.locator(".node").count() < 80
    path = app.tree.locator(".node.folded").first.get_attribute("data-path")
    app.node(path).click()
    expect(app.node(f"{path}.0")).to_be_attached()
    app.node(path).click()
    app.press("Fold")
    expect(app.node(f"{path}.0")).to_have_count(0)


def test_the_legend_stays_in_sight_while_the_picture_is_panned(app):
    app.load(PENGUINS, Method="CART")
    for _ in range(4):
        app.press("Zoom in")
    app.tree.evaluate("(box) => box.scrollTo(box.scrollWidth, 0)")
    expect(app.tree.locator(".legend")).to_be_in_viewport(ratio=0.99)


def test_the_keyboard_walks_folds_and_selects(app):
    app.load(TENNIS, Method="ID3")
    app.tree.focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        app.page.keyboard.press(key)
    expect(app.page.get_by_test_id("rule")).to_contain_text("Outlook is Overcast")
    for key in ("ArrowDown", "ArrowLeft"):
        app.page.keyboard.press(key)
    expect(app.page.get_by_role("treeitem")).to_have_count(6)
    expect(app.page.locator(":focus")).to_contain_text("2 leaves, folded")


def test_scores_of_classes(app):
    app.load(PENGUINS, Method="CART", Greatest_depth="2").scored()
    app.press("Scores")
    counts = app.panel.get_by_role("group", name="Confusion matrix").locator("td").all_inner_texts()
    assert sum(map(int, counts)) == 344
    app.section("On the table’s own rows")
    expect(app.panel.locator("details[open]")).to_contain_text("own training rows")
    app.section("On the table’s own rows")
    app.section("Which columns matter")
    expect(app.panel.locator("details[open] .bars")).to_contain_text("points")
    app.section("How stable is the tree")
    expect(app.panel.locator("details[open]").last.locator(".bars").first).to_contain_text("%")
    app.section("Compare with a forest")
    app.press("Look through the forest’s trees")
    app.press("Next tree")
    expect(app.page.locator(".members")).to_contain_text("Tree 2 of 100")


def test_scores_of_numbers(app):
    app.load(CARS, Method="CART", Greatest_depth="2").scored()
    app.press("Scores")
    expect(app.panel).to_contain_text("RMSE")
    expect(app.panel.get_by_role("img", name="Predicted against actual")).to_be_visible()


def test_a_second_table_gives_the_score(app):
    app.load(orders(), Method="CART")
    app.press("Scores")
    app.section("Test on a second table")
    later = "outcome,basket,region\n" + "kept,10,north\n" * 3 + "kept,90,north\n"
    app.open_file("later.csv", later.encode(), button="Open a table to test on")
    expect(app.quality).to_contain_text("75")


def test_a_leak_is_named_and_left_out_with_one_click(app):
    lines = noise(200).splitlines()
    app.load("echo,a,b,side\n" + "".join(f"{line[-1].lower()}!,{line}\n" for line in lines[1:]))
    warning = app.page.locator(".tree-notes .warning")
    expect(warning).to_contain_text("echo")
    warning.get_by_role("button").first.click()
    expect(app.tree).not_to_contain_text("echo")
    expect(app.cell(-1, 0)).to_contain_text("left out")


def test_an_impossible_setting_is_explained(app):
    app.load(TENNIS, Method="CART")
    app.press("Settings")
    app.choose("Greatest depth", "-1")
    expect(app.message).not_to_be_empty()
    app.choose("Greatest depth", "1")
    app.shows("Outlook")


def test_long_work_stops_and_goes_on(app):
    app.load(noise(3000), Method="Random forest", wait=False)
    app.press("Stop")
    expect(app.page.locator(".quality")).to_contain_text("Stopped")
    app.load(TENNIS).shows("Outlook")
