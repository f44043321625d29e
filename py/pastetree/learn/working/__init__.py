"""The working: what a method computes at a node, written out for a student to check."""

from pastetree.learn.working.node import explain, growth_order, threshold_curve, tie_at
from pastetree.learn.working.sheet import Curve, Option, Step, Working
from pastetree.learn.working.text import working_text

__all__ = ["Curve", "Option", "Step", "Working", "explain", "growth_order", "threshold_curve", "tie_at", "working_text"]
