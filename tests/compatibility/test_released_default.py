"""The default run's baseline, as it was released, before the stories' gold was pooled."""

import lzma
from pathlib import Path

STORED = Path(__file__).with_name("released-default.json.xz")


def test_it_is_scored_again_on_the_new_gold_and_compares(project, cli):
    project.write("baselines/released.json", lzma.decompress(STORED.read_bytes()))
    ran = cli("run", "--compare", "released")
    assert ran.code == 0, ran.out + ran.err
    assert "the gold of hamlet" in ran.out
