"""Keeps the tables of the manual in step with the last measurement."""

import re

from benchmarks.bench import ROOT, Table


def publish(table: Table) -> None:
    """Rewrite what stands between `<!-- table NAME -->` and `<!-- end -->` on any page."""
    place = re.compile(f"(<!-- table {re.escape(table.name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in (ROOT / "docs").glob("*.md"):
        old = page.read_text("utf-8")
        new = place.sub(lambda found: f"{found[1]}#{table.markdown()}{found[2]}", old)
        if new != old:
            page.write_text(new, "utf-8")
