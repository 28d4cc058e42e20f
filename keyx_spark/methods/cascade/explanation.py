"""Why the cascade ranks each phrase where it does."""

from typing import Any

import numpy as np

from keyx_spark.methods.cascade import ACCEPTED_FROM, decide
from keyx_spark.methods.cascade.columns import CHEAP_FEATURES, RANKER_FEATURES
from keyx_spark.model.boosting import load_booster
from keyx_spark.model.folder import GATE_FILE, RANKER_FILE
from keyx_spark.recipe import Recipe
from keyx_spark.text.reader import Batch


def explain(batch: Batch, recipe: Recipe) -> list[dict[str, Any]]:
    """For each keyphrase of a batch of one document: the stage that decided, and its reasons.

    A reason is a group of features with its share of the log-odds, from XGBoost's SHAP values.
    """
    stage, features, chosen = decide(batch, recipe)
    places = [stage.kept.row.tolist().index(row) for row in chosen.top(recipe.settings.top_k).row]
    by_gate = _reasons(recipe.model.files[GATE_FILE], features[places], CHEAP_FEATURES)
    by_ranker = _reasons(recipe.model.files[RANKER_FILE], features[places], RANKER_FEATURES)
    explanations = []
    for place, gate_reasons, ranker_reasons in zip(places, by_gate, by_ranker, strict=True):
        phrase, gate = stage.candidates.rows[stage.kept.row[place]], stage.kept.score[place]
        facts = {
            "occurrences": int(phrase["count"]),
            "standing alone": int(phrase["alone"]),
            "first at word": int(phrase["first_token"]) + 1,
            "first stage": f"{gate:.2f}, place {place + 1} of {len(stage.candidates.rows)}",
        }
        accepted = gate >= ACCEPTED_FROM
        explanations.append(
            {
                "decided_by": "first stage" if accepted else "second stage",
                "reasons": gate_reasons if accepted else ranker_reasons,
                "facts": facts,
            }
        )
    return explanations


def _reasons(
    native: bytes, features: np.ndarray, groups: dict[str, str]
) -> list[list[tuple[str, float]]]:
    import xgboost

    rows = xgboost.DMatrix(features[:, : len(groups)], feature_names=list(groups))
    reasons = []
    for contributions in load_booster(native).predict(rows, pred_contribs=True).tolist():
        totals = dict.fromkeys(groups.values(), 0.0)
        for group, contribution in zip(groups.values(), contributions[:-1], strict=True):
            totals[group] += contribution
        reasons.append(sorted(totals.items(), key=lambda reason: -abs(reason[1])))
    return reasons
