"""Chances in words. Only the impossible reads 0%, and only the certain 100%."""

from companion.views.language import _


def percent(chance: float) -> str:
    whole = round(chance * 100)
    number = "<1" if chance > 0 and whole == 0 else ">99" if chance < 1 and whole == 100 else whole
    return _("{number}%", number=number)


def tenths(estimate: float) -> int:
    """An estimate rests on a guess about how people play, so it is shown no finer."""
    return min(9, max(1, round(estimate * 10))) if 0 < estimate < 1 else round(estimate * 10)


def defence_chance(estimate: float) -> str:
    if estimate >= 1:
        return _("can defend")
    if estimate <= 0:
        return _("no defence")
    return _("about {tenths} in 10 to defend", tenths=tenths(estimate))
