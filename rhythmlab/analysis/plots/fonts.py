"""Installed fonts for titles and names in scripts that matplotlib's own font lacks."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


def fallback_families(text: str) -> list[str]:
    """The font families that `text` needs besides the usual one."""
    families = (_family_with(character) for character in text if not character.isascii())
    return list(dict.fromkeys(filter(None, families)))


def drawable(text: str) -> str:
    """`text`, with "?" for each character that no installed font has."""
    return "".join(c if c.isascii() or _family_with(c) is not None else "?" for c in text)


@cache
def _family_with(character: str) -> str | None:
    """A family that has the character: "" for the usual one, and None if there is none."""
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    if usual.get_char_index(ord(character)):
        return ""
    return next((name for name, codes in _installed() if ord(character) in codes), None)


@cache
def _installed() -> list[tuple[str, frozenset[int]]]:
    """Each upright font family with its characters. Sans-serif ones come first."""
    manager = font_manager.fontManager
    # matplotlib lists the fonts once, and would never see one that was installed later.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    upright = [font for font in manager.ttflist if font.style == "normal"]
    upright.sort(key=lambda font: ("Sans" not in font.name, font.weight != 400, font.name))
    families: dict[str, frozenset[int]] = {}
    for font in upright:
        # "Last Resort" has a box for every character.
        if font.name not in families and "lastresort" not in font.name.lower().replace(" ", ""):
            with suppress(OSError, RuntimeError):
                families[font.name] = frozenset(FT2Font(font.fname).get_charmap())
    return list(families.items())
