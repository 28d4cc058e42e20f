"""An evaluation's summary on the terminal."""

from typing import Any

from keyx_spark.cli.terminal import printable
from keyx_spark.evaluation.tables import Table, comparison_tables, score_table


def summary_text(summary: dict[str, Any]) -> str:
    """The headline's scores, the keywords' or keyphrases' beside them, and the comparisons."""
    match, gold = summary["headline"]["match"], summary["headline"]["gold"]
    tables = [score_table(summary, match, gold)]
    if match != "keywords":
        tables.append(score_table(summary, "keywords", gold, whole_lists=True))
    documents = f"{summary['documents']:,} document{'s' * (summary['documents'] != 1)}"
    blocks = [
        printable(f"{documents} of {', '.join(summary['inputs'])}. Scores are in percent."),
        *(_aligned(table) for table in tables + comparison_tables(summary) if table.rows),
        "\n".join(f"Note: {printable(note)}" for note in summary["notes"]),
    ]
    return "\n\n".join(filter(None, blocks))


def _aligned(table: Table) -> str:
    rows = [list(map(printable, row)) for row in (table.header, *table.rows)]
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows
    ]
    return "\n".join([printable(table.title), *map(str.rstrip, lines)])
