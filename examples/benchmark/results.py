"""The tables and the figure of docs/benchmark.md, from the output of `golfgym compare`."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tasks import Task

BEGIN, END = "<!-- results -->\n", "<!-- end of results -->\n"
IMAGE = "![The learning curves of four learners on the four tasks](images/benchmark.svg)"
SVG = "http://www.w3.org/2000/svg"


def estimate(mean: float | None, ci95: list[float] | None, percent: bool = False) -> str:
    if mean is None or ci95 is None:
        return "not stored"
    if percent:  # Such intervals are lopsided near zero.
        return f"{mean:.1%} ({100 * ci95[0]:.1f} to {100 * ci95[1]:.1f})"
    return f"{mean:.2f} ± {(ci95[1] - ci95[0]) / 2:.2f}"


def table(task: Task, learners: dict[str, Any], fixed: dict[str, Any]) -> str:
    """Return a task's section, with the best agent first."""
    wins = task.objective == "win"
    regret = "win_regret" if wins else "regret"
    lines = [f"### {task.title}", ""]
    if best := learners.get("optimal_win" if wins else "optimal"):
        score = f"wins {best['mean']:.1%} of games" if wins else f"leaves {best['mean']:.2f} cards"
        lines += [f"Best play {score} on these deals.", ""]
    lines += ["| agent | regret | cards left | games won |", "|---|---|---|---|"]
    agents = learners["agents"] + fixed["agents"]
    for agent in sorted(agents, key=lambda a: -a["win_rate"] if wins else a["mean"]):
        cells = [
            f"**{agent['name']}**" if "seeds" in agent else f"`{agent['name']}`",
            estimate(agent.get(regret), agent.get(f"{regret}_ci95"), wins),
            estimate(agent["mean"], agent["ci95"]),
            estimate(agent["win_rate"], agent["win_ci95"], percent=True),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def page(text: str, tables: list[str]) -> str:
    """Return the page with new results between its markers."""
    results = "\n\n".join([IMAGE, *tables])
    return f"{text[: text.index(BEGIN)]}{BEGIN}\n{results}\n\n{text[text.index(END) :]}"


def figure(panels: dict[str, Path]) -> str:
    """Return the figures in two columns, each under its title."""
    ElementTree.register_namespace("", SVG)
    roots = {title: ElementTree.parse(path).getroot() for title, path in panels.items()}
    width = max(int(root.attrib["width"]) for root in roots.values())
    height = max(int(root.attrib["height"]) for root in roots.values()) + 30
    box = f"0 0 {2 * width} {height * ((len(roots) + 1) // 2)}"
    whole = ElementTree.Element(f"{{{SVG}}}svg", viewBox=box, width=str(2 * width))
    ElementTree.SubElement(whole, "rect", width="100%", height="100%", fill="#ffffff")
    for i, (title, root) in enumerate(roots.items()):
        x, y = i % 2 * width, i // 2 * height + 30
        root.attrib |= {"x": str(x), "y": str(y)}
        whole.append(root)
        font = "font: bold 16px Helvetica, Arial, sans-serif; text-anchor: middle"
        ElementTree.SubElement(whole, "text", x=str(x + 258), y=str(y), style=font).text = title
    return ElementTree.tostring(whole, encoding="unicode") + "\n"


def write(path: Path, text: str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
