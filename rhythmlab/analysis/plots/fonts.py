"""Japanese, Korean and Chinese titles, on a machine that has no font for them."""

import base64
import io
from functools import lru_cache
from importlib.resources import files

FONT_FILE = str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf")
PAGE_FONTS = "rhythmlab, var(--jp-content-font-family, system-ui), sans-serif"


def east_asian(text: str) -> str:
    """The characters of `text` that the usual fonts lack, each once.

    >>> east_asian("Zoë’s 夜 → 밤 夜")
    '夜밤'
    """
    return "".join(sorted(c for c in set(text) if "\u1100" <= c < "\u1200" or c >= "\u2e80"))


def font_style(page: str) -> str:
    """A <style> element that gives `PAGE_FONTS` just the glyphs which a page needs, or ""."""
    characters = east_asian(page)
    return _font_style(characters) if characters else ""


@lru_cache(maxsize=32)
def _font_style(characters: str) -> str:
    from fontTools import subset  # type: ignore[import-untyped]

    options = subset.Options(
        layout_features=[],
        hinting=False,
        drop_tables=["GPOS", "GSUB", "BASE"],
        flavor="woff",
        name_IDs=["*"],
    )
    font, small = subset.load_font(FONT_FILE, options, dontLoadGlyphNames=True), io.BytesIO()
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters)
    cutter.subset(font)
    subset.save_font(font, small, options)
    font.close()
    source = f"url(data:font/woff;base64,{base64.b64encode(small.getvalue()).decode()})"
    # With a range each, the fonts of several outputs add up under the one name.
    span = ",".join(f"U+{ord(character):X}" for character in characters)
    face = f"font-family: rhythmlab; src: {source}; unicode-range: {span}"
    return f"<style>@font-face {{ {face} }}</style>"
