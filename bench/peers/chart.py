"""A plot on logarithmic axes above panels of horizontal bars, as SVG."""

import math
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

LABELS_WIDTH, PANEL_WIDTH, LONGEST_BAR = 190, 185, 105
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, PLOT_BOTTOM, LINE_HEIGHT = 70, 660, 44, 284, 16
TOP, ROW_HEIGHT, BAR_HEIGHT = 370, 24, 16

# It paints its own background, so it stays readable on a page whose theme is not the system's.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.back { fill: #ffffff } .bar { fill: #8c959f } .bar.ours { fill: #0969da }
.grid { stroke: #8c959f; stroke-opacity: 0.25 }
.curve, .lead { fill: none; stroke: #8c959f } .curve { stroke-width: 1.5 }
.curve.ours, .lead.ours { stroke: #0969da } .curve.ours { stroke-width: 3 }
.curve.worst { stroke-dasharray: 7 5 } .lead { stroke-dasharray: 1 2 }
text.ours, .title { font-weight: bold } .title { font-size: 12px }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .back { fill: #0d1117 } .bar { fill: #6e7681 } .bar.ours { fill: #4493f8 }
  .curve.ours, .lead.ours { stroke: #4493f8 }
}
"""


class Panel(NamedTuple):
    title: str
    bars: list[tuple[float, str]]  # for each row, a size and its caption


class Plot(NamedTuple):
    title: str
    lengths_us: list[int]
    curves: dict[str, list[float]]  # nanoseconds, at each length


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


def line(points: list[tuple[float, float]], style: str) -> str:
    return f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in points)}" class="{style}"/>'


def draw_plot(plot: Plot, styles: dict[str, str]) -> Iterator[str]:
    highest = max(max(curve) for curve in plot.curves.values())
    decades = max(2, math.ceil(math.log10(highest)) - 1)  # from 10 ns up
    first, last = plot.lengths_us[0], plot.lengths_us[-1]
    xs = [PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * math.log(length / first, last / first)
          for length in plot.lengths_us]

    def y_of(ns: float) -> float:
        return PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * math.log10(max(ns, 10) / 10) / decades

    yield text(PLOT_LEFT, PLOT_TOP - 18, plot.title, "title")
    for ns in (10 ** power for power in range(1, decades + 2)):
        yield line([(PLOT_LEFT, y_of(ns)), (PLOT_RIGHT, y_of(ns))], "grid")
        caption = f"{ns} ns" if ns < 1000 else f"{ns // 1000} µs"
        yield text(PLOT_LEFT - 8, y_of(ns) + 4, caption, "axis", "end")
    for x, length in zip(xs, plot.lengths_us):
        yield line([(x, PLOT_TOP), (x, PLOT_BOTTOM)], "grid")
        yield text(x, PLOT_BOTTOM + 20, f"{length} µs", "axis", "middle")

    # Each name stands beside the end of its curve, or as far below as the names above push it.
    name_y = 0.0
    for label, curve in sorted(plot.curves.items(), key=lambda item: -item[1][-1]):
        style, end_y = styles.get(label, "peer"), y_of(curve[-1])
        name_y = max(name_y + LINE_HEIGHT, end_y)
        yield line(list(zip(xs, map(y_of, curve))), f"curve {style}")
        yield line([(PLOT_RIGHT, end_y), (PLOT_RIGHT + 24, name_y)], f"lead {style}")
        yield text(PLOT_RIGHT + 28, name_y + 4, label, style)


def draw(plot: Plot, labels: list[str], panels: list[Panel], styles: dict[str, str]) -> str:
    width = LABELS_WIDTH + PANEL_WIDTH * len(panels)
    height = TOP + ROW_HEIGHT * len(labels) + 4
    row_styles = [styles.get(label, "peer") for label in labels]
    titles = [plot.title, *(panel.title for panel in panels)]
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             f'viewBox="0 0 {width} {height}" role="img">',
             f"<title>{escape('. '.join(titles))}.</title>",
             f"<style>{STYLE}</style>",
             f'<rect class="back" width="{width}" height="{height}" rx="6"/>',
             *draw_plot(plot, styles)]
    for row, label in enumerate(labels):
        baseline = TOP + row * ROW_HEIGHT + BAR_HEIGHT - 3
        lines.append(text(LABELS_WIDTH - 12, baseline, label, row_styles[row], "end"))
    for column, panel in enumerate(panels):
        lines += draw_panel(panel, LABELS_WIDTH + column * PANEL_WIDTH, row_styles)
    return "\n".join([*lines, "</svg>\n"])
