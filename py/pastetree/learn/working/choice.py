"""Which rule a method is judged by."""

from pastetree.learn.places import Place
from pastetree.learn.working.binary import Binary
from pastetree.learn.working.gain_ratio import C45
from pastetree.learn.working.multiway import Id3, PurestBranch
from pastetree.learn.working.rules import Rule

_RULES: dict[str, type[Rule]] = {"id3": Id3, "purest-branch": PurestBranch, "c45": C45}


def rule_at(place: Place) -> Rule:
    return _RULES.get(place.settings.method, Binary)(place)
