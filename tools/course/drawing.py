"""Boxes, arrows and words, as SVG."""

from html import escape

INK, GREY = "#1c1b29", "#6b6a7a"
BLUE, GREEN, ORANGE, RED, PLAIN = "#cfe8fa", "#cdf0df", "#fde6bf", "#fbd3d0", "#ececf1"
WIDTH = 720

Point = tuple[float, float]


class Drawing:
    """A diagram on a white card, so that it reads in a dark notebook too."""

    def __init__(self, height: int) -> None:
        self.height = height
        self.parts: list[str] = []

    def text(
        self,
        x: float,
        y: float,
        words: str,
        align: str = "middle",
        is_bold: bool = False,
        colour: str = INK,
    ) -> None:
        """Lines of text, centred on the height `y`."""
        lines, weight = words.split("\n"), ' font-weight="bold"' if is_bold else ""
        for number, line in enumerate(lines):
            baseline = y + 5 + 18 * (number - (len(lines) - 1) / 2)
            self.parts.append(
                f'<text x="{x:g}" y="{baseline:g}" text-anchor="{align}" fill="{colour}"{weight}>'
                f"{escape(line)}</text>"
            )

    def box(
        self, x: float, y: float, width: float, height: float, words: str = "", fill: str = BLUE
    ) -> None:
        """A box by its top left corner. The first line of its words is bold if more follow."""
        self.parts.append(
            f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="6" '
            f'fill="{fill}" stroke="{GREY}"/>'
        )
        lines = words.split("\n") if words else []
        for number, line in enumerate(lines):
            middle = y + height / 2 + 18 * (number - (len(lines) - 1) / 2)
            self.text(x + width / 2, middle, line, is_bold=number == 0 and len(lines) > 1)

    def row(self, y: float, height: float, *boxes: tuple[str, str], gap: float = 32) -> None:
        """(words, fill) boxes across the whole width, with an arrow from each to the next."""
        width = (WIDTH - 32 + gap) / len(boxes) - gap
        for number, (words, fill) in enumerate(boxes):
            x = round(16 + number * (width + gap))
            self.box(x, y, round(width), height, words, fill)
            if number:
                self.arrow((x - gap, y + height / 2), (x, y + height / 2))

    def line(self, *points: Point, is_dashed: bool = False, has_head: bool = False) -> None:
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        dashes = ' stroke-dasharray="4 4"' if is_dashed else ""
        head = ' marker-end="url(#head)"' if has_head else ""
        self.parts.append(
            f'<polyline points="{path}" fill="none" stroke="{INK}" stroke-width="1.5"'
            f"{dashes}{head}/>"
        )

    def arrow(self, *points: Point) -> None:
        self.line(*points, has_head=True)

    def svg(self) -> str:
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{self.height}" '
                f'viewBox="0 0 {WIDTH} {self.height}" font-size="14" '
                'font-family="Helvetica, Arial, sans-serif">',
                '<marker id="head" markerWidth="7" markerHeight="6" refX="7" refY="3" '
                f'orient="auto"><path d="M0,0 L7,3 L0,6 z" fill="{INK}"/></marker>',
                '<rect width="100%" height="100%" rx="8" fill="white"/>',
                *self.parts,
                "</svg>\n",
            ]
        )
