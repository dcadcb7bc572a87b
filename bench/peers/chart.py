"""Panels of horizontal bars, side by side, as SVG."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

LABELS_WIDTH, PANEL_WIDTH, LONGEST_BAR = 200, 240, 155
TOP, ROW_HEIGHT, BAR_HEIGHT = 44, 28, 16

# It paints its own background, so it stays readable on a page whose theme is not the system's.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.back { fill: #ffffff } .bar { fill: #8c959f } .bar.ours { fill: #0969da }
text.ours, .title { font-weight: bold } .title { font-size: 12px }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .back { fill: #0d1117 } .bar { fill: #6e7681 } .bar.ours { fill: #4493f8 }
}
"""


class Panel(NamedTuple):
    title: str
    bars: list[tuple[float, str]]  # for each row, a size and its caption


def text(x: float, y: float, words: str, style: str, anchor: str = "start") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" class="{style}" text-anchor="{anchor}">'
            f'{escape(words)}</text>')


def draw_panel(panel: Panel, left: int, styles: list[str]) -> Iterator[str]:
    yield text(left, TOP - 18, panel.title, "title")
    largest = max(size for size, _ in panel.bars) or 1
    for row, (size, caption) in enumerate(panel.bars):
        top, length = TOP + row * ROW_HEIGHT, max(1, LONGEST_BAR * size / largest)
        yield (f'<rect x="{left}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" '
               f'class="bar {styles[row]}"/>')
        yield text(left + length + 6, top + BAR_HEIGHT - 3, caption, styles[row])


def bars(labels: list[str], panels: list[Panel], highlight: str) -> str:
    width = LABELS_WIDTH + PANEL_WIDTH * len(panels)
    height = TOP + ROW_HEIGHT * len(labels) + 4
    styles = ["ours" if label == highlight else "peer" for label in labels]
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             f'viewBox="0 0 {width} {height}" role="img">',
             f"<title>{escape('. '.join(panel.title for panel in panels))}.</title>",
             f"<style>{STYLE}</style>",
             f'<rect class="back" width="{width}" height="{height}" rx="6"/>']
    for row, label in enumerate(labels):
        baseline = TOP + row * ROW_HEIGHT + BAR_HEIGHT - 3
        lines.append(text(LABELS_WIDTH - 12, baseline, label, styles[row], "end"))
    for column, panel in enumerate(panels):
        lines += draw_panel(panel, LABELS_WIDTH + column * PANEL_WIDTH, styles)
    return "\n".join([*lines, "</svg>\n"])
