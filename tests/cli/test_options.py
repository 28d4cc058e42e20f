import argparse
import re
import runpy
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from keyx_spark.cli import options
from keyx_spark.errors import UsageError
from keyx_spark.settings.base import SettingGroup, setting
from keyx_spark.settings.extraction import ExtractionSettings

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class OtherSettings(SettingGroup):
    quick: bool = setting(True, "100% quick.")
    sizes: tuple[int, ...] = setting((5,), "Sizes.")
    notes: tuple[str, ...] = setting((), "Notes.")


def values(*argv):
    groups = (ExtractionSettings, OtherSettings)
    parser = argparse.ArgumentParser("keyx test", allow_abbrev=False)
    parser.add_argument("paths", nargs="*")
    options.add_flags(parser, groups)
    return options.chosen_values(options.parse(parser, [*map(str, argv)]), groups)


def test_flags_take_their_types_from_the_settings():
    flags = "a --top-k 3 b --no-quick --sizes 1,2 --sizes 3 --notes x,y --notes z --threshold .1"
    assert values(*flags.split()) == {
        "top_k": 3,
        "threshold": 0.1,
        "quick": False,
        "sizes": [1, 2, 3],
        "notes": ["x,y", "z"],
    }


def test_flags_win_over_the_config_file_and_other_commands_keys_are_ignored(tmp_path):
    config = tmp_path / "keyx.toml"
    config.write_bytes('\ufefftop_k = 3\r\ntop-words = 4\r\nid_col = "url"\r\n'.encode())
    assert values("--config", config, "--top-k", 7) == {"top_k": 7, "top_words": 4}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("topk = 3", "Did you mean top_k"),
        ("method = three-way", "not valid TOML.*line 1"),
        ("[index]\ntop_k = 3", r"section \[index\]"),
        ("top_k = 3\ntop-k = 4", "twice"),
    ],
)
def test_a_bad_config_file_is_explained(tmp_path, content, message):
    (tmp_path / "keyx.toml").write_text(content)
    with pytest.raises(UsageError, match=message):
        values("--config", tmp_path / "keyx.toml")


def test_a_mistyped_flag_or_config_path_is_explained():
    with pytest.raises(UsageError, match="Did you mean --top-k"):
        values("--top_k", 3)
    with pytest.raises(UsageError, match=r"absent\.toml"):
        values("--config", "absent.toml")


def test_no_two_settings_share_a_name():
    names = Counter(name for group in options.all_groups() for name in group.names())
    assert [name for name, count in names.items() if count > 1] == []


def test_the_shipped_config_is_current_and_valid(tmp_path):
    text = (ROOT / "conf/keyx.toml").read_text(encoding="utf-8")
    render = runpy.run_path(str(ROOT / "scripts/build-config"))["render"]
    assert text == render(), "Run scripts/build-config."
    (tmp_path / "all.toml").write_text(re.sub(r"(?m)^# (?=\w+ = )", "", text), encoding="utf-8")
    written = options.read_config(tmp_path / "all.toml")
    assert written.keys() == {name for group in options.all_groups() for name in group.names()}
    for group in options.all_groups():
        with_default = {k: v for k, v in written.items() if getattr(group(), k, None) is not None}
        assert group.pick(with_default) == group()
