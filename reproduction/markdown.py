"""Figures as Markdown tables."""

from collections.abc import Iterable, Sequence


def triple(scores: Sequence[float]) -> str:
    precision, recall, f1 = scores
    return f"{precision:.1f} / {recall:.1f} / **{f1:.1f}**"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(map(str, row))} |" for row in lines)])
