"""Regenerate the tables of both papers, with the published figures beside keyx's, as Markdown."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from keyx_spark.errors import KeyxError
from reproduction import indian, paper1, paper2, published

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "reproduction.md"
# The page's tables stand below this line.
MARK = "<!-- Written by scripts/reproduce --update-docs. -->\n"


def sections(folder: Path) -> Iterator[str]:
    rows = paper1.training_rows(folder)
    models = {name: paper1.train(rows, name) for name in published.CLASSIFIERS}
    yield "## Paper 1"
    yield paper1.cross_validation_table(rows)
    yield from paper1.held_out_tables(folder, models)
    yield from indian.tables(folder, models["XGB"])
    yield "## Paper 2"
    yield from paper2.tables(folder)


def main() -> int:
    parser = argparse.ArgumentParser("scripts/reproduce", description=__doc__)
    parser.add_argument(
        "--corpora", type=Path, default=ROOT.parent / "shared" / "corpora", metavar="DIR"
    )
    parser.add_argument("--update-docs", action="store_true", help=f"also rewrite {PAGE.name}")
    arguments = parser.parse_args()
    written = []
    try:
        for section in sections(arguments.corpora):
            print(section, end="\n\n", flush=True)
            written.append(section)
    except (KeyxError, OSError) as error:
        print(f"reproduce: {error}", file=sys.stderr)
        return 2
    if arguments.update_docs:
        prose = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
        PAGE.write_text(prose + "\n".join([MARK, *(f"{each}\n" for each in written)]), "utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
