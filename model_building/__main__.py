import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.bench import FIGURES, Table
from benchmarks.pages import publish
from model_building import studies
from model_building.bundled import build_bundled_model
from model_building.corpora import ROOT

STUDIES = {
    "cross-validate": ("cross-validation", studies.cross_validation),
    "ablate": ("ablation", studies.ablation),
    "leave-out": ("leave-out", studies.leave_out),
    "learning-curve": ("learning-curve", studies.learning_curve),
    "calibration": ("calibration", studies.calibration),
}


def as_table(name: str, method: str, figures: dict[str, Any]) -> Table:
    rows = [
        {"": row} | (cells if isinstance(cells, dict) else {"F1@10": cells})
        for row, cells in figures.items()
    ]
    return Table(name, name.replace("-", " ").capitalize(), method, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/build-model",
        description="Rebuild keyx_spark/model/bundled. With a study's flag, measure instead, "
        "and write the figures to docs/figures.",
    )
    parser.add_argument("--corpora", type=Path, default=ROOT.parent / "shared" / "corpora")
    for flag, (_, study) in STUDIES.items():
        summary = (study.__doc__ or "").partition("\n")[0]
        parser.add_argument(f"--{flag}", dest=flag, action="store_true", help=summary)
    arguments = vars(parser.parse_args())
    folder = arguments["corpora"]
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder. docs/cascade.md says where the corpora are from.")
    chosen = [STUDIES[flag] for flag in STUDIES if arguments[flag]]
    for name, study in chosen:
        figures = study(folder)
        (FIGURES / f"{name}.json").write_text(json.dumps(figures, indent=1) + "\n")
        table = as_table(name, study.__doc__ or "", figures)
        print(table.markdown(), flush=True)
        publish(table)
    if not chosen:
        print("Built model", build_bundled_model(folder).checksum)


if __name__ == "__main__":
    main()
