"""The tree as indented text, one line a node."""

from pastetree.questions import printable, question_text
from pastetree.tree import Tree
from pastetree.wording import count_text, label_text


def write(tree: Tree) -> str:
    lines = [tree.schema.target.name + _outcome(tree, 0)]
    waiting = _branches(tree, 0, "")
    while waiting:
        node, line, indent = waiting.pop()
        lines.append(line)
        waiting.extend(_branches(tree, node, indent))
    return "".join(printable(line) + "\n" for line in lines)


def _branches(tree: Tree, node: int, indent: str) -> list[tuple[int, str, str]]:
    """Each child with its line and the indent of its own children, last child first."""
    split = tree.split(node)
    if split is None:
        return []
    field = tree.schema.inputs[split.column]
    found = []
    for branch, child in enumerate(tree.children(node)):
        corner, below = ("└─ ", "   ") if branch == split.n_branches - 1 else ("├─ ", "│  ")
        found.append(
            (child, indent + corner + question_text(field, split, branch) + _outcome(tree, child), indent + below)
        )
    return found[::-1]


def _outcome(tree: Tree, node: int) -> str:
    """Such as " (14 rows)" for a question and " → Yes (4 of 5 rows)" for a leaf."""
    is_leaf = not tree.n_children[node]
    answer = f" → {label_text(tree.schema, tree.label(node))}" if is_leaf else ""
    if not tree.has_counts:
        return answer
    rows = int(tree.rows[node])
    right = int(tree.counts[node, int(tree.prediction[node])]) if is_leaf and tree.schema.classes else rows
    return f"{answer} ({'' if right == rows else f'{right:,} of '}{count_text(rows, 'row')})"
