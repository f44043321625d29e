"""A sentence for each leaf."""

from pastetree.conditions import leaf_conditions, rule_text
from pastetree.errors import InputError
from pastetree.tree import Tree

MAX_LENGTH = 20_000_000


def write(tree: Tree) -> str:
    """A line a leaf. Every row, with blanks and unseen categories too, meets the conditions of exactly one."""
    sentences, length = [], 0
    for leaf, found in leaf_conditions(tree):
        sentences.append(" ".join(rule_text(tree, leaf, exact=True, found=found).splitlines()))
        if (length := length + len(sentences[-1])) > MAX_LENGTH:
            raise InputError("This tree is too large to write as rules. Limit its depth or its number of leaves.")
    return "\n".join(sentences)
