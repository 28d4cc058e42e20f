"""What every suite is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from keyx_spark.errors import RunError, UsageError

ROOT = Path(__file__).resolve().parent.parent
FIGURES = ROOT / "docs" / "figures"
MB = 1_000_000

Cell = str | int | float | None


@dataclass(frozen=True)
class Bench:
    corpora: Path
    work: Path  # the peers' environment, their predictions and the generated corpora
    scale: float
    results: Path

    def scaled(self, size: float, least: int = 1) -> int:
        return max(least, round(size * self.scale))

    def corpus_path(self, name: str) -> Path:
        path = self.corpora / f"{name}.parquet"
        if not path.is_file():
            raise UsageError(f"{path} is missing. Name the folder of corpora with --corpora.")
        return path

    def corpus(self, name: str) -> pa.Table:
        return pq.read_table(self.corpus_path(name))

    def texts(self, *names: str) -> list[str]:
        """The distinct texts of some corpora."""
        texts = (text for name in names for text in self.corpus(name)["text"].to_pylist())
        return list(dict.fromkeys(texts))


@dataclass(frozen=True)
class Table:
    name: str  # its key in the results file
    title: str
    method: str
    rows: list[dict[str, Cell]]

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        cells = [columns, *([_format(row.get(c)) for c in columns] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
        return "\n".join([f"## {self.title}", "", *lines, "", self.method, ""])


def analysed(results: pa.Table) -> pa.Table:
    """Extractor's results, unless a document failed: failing is fast, and would flatter keyx."""
    if failures := set(results["status"].unique().to_pylist()) - {"ok", "empty"}:
        details = results["detail"].drop_null().unique().to_pylist()
        raise RunError(f"Documents ended in {', '.join(sorted(failures))}: {details[:3]}")
    return results


def _format(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.1f}" if abs(cell) >= 4 else f"{cell:#.3g}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return cell or ""
