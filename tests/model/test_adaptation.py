import numpy as np
import pytest

from keyx_spark.model.folder import bundled_model
from tests.model.support import SAMPLE, hit_rate, planted, results, train

pytestmark = pytest.mark.usefixtures("small_forests")


def test_a_planted_pattern_is_learned_once_and_the_first_stage_stays():
    start, documents, unseen = bundled_model(), planted(60, seed=0), planted(30, seed=1)
    model = train(documents)
    assert hit_rate(model, unseen) > hit_rate(start, unseen) + 0.3
    assert model.manifest["training"]["adapted_from"] == start.checksum
    assert len(model.trained_on) == len(start.trained_on) + 60
    assert all(model.files[name] == start.files[name] for name in ("words.json", "gate.json"))

    again = train(documents, start=model)
    assert again.manifest["training"]["known_documents"] == 60
    assert all(again.files[name] == model.files[name] for name in ("ranker.json", "memory.npy"))


@pytest.mark.parametrize("seed", range(2))
def test_adapting_to_noise_does_not_make_it_worse(seed):
    random, documents, unseen = np.random.default_rng(seed), SAMPLE[:20], SAMPLE[20:]
    noise = [
        (text, [phrase["text"] for phrase in random.choice(row["keyphrases"], 4, replace=False)])
        for (text, _), row in zip(
            documents, results(bundled_model(), documents, top_k=16), strict=True
        )
    ]
    assert hit_rate(train(noise), unseen, 5) >= hit_rate(bundled_model(), unseen, 5) - 0.03


def test_too_few_documents_change_nothing_and_can_be_used_later():
    model, start = train(SAMPLE[:1]), bundled_model()
    assert model.manifest["training"]["added_trees"] == 0
    assert model.manifest["files"] == start.manifest["files"]
