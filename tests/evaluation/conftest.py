import pytest

from keyx_spark.evaluation.measures import Plan
from keyx_spark.evaluation.summary import Evaluation, summarise
from keyx_spark.evaluation.systems import System
from keyx_spark.evaluation.tally import merge, tally
from keyx_spark.settings.evaluation import EvaluationSettings


@pytest.fixture(scope="session")
def summary_of():
    """The summary of documents and {system's name: answers}, tallied in batches."""

    def summarised(documents, answers, batch=7, keyword_rows=None, **values):
        settings = EvaluationSettings(samples=2_000, **values)
        plan = Plan.of(settings, top_k=10)
        parts = [
            tally(plan, documents[at : at + batch], [a[at : at + batch] for a in answers.values()])
            for at in range(0, len(documents), batch)
        ]
        inputs = [f"corpus-{source}" for source in sorted({each.source for each in documents})]
        systems = [System(name, predictions=name) for name in answers]
        columns = [("keyphrases", "keywords")] * len(systems)
        return summarise(
            Evaluation(inputs, settings, plan, systems, columns, merge(parts), 0, (), keyword_rows)
        )

    return summarised
