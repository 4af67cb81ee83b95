import subprocess
import sys

import narrbench_core
from narrbench_core import open_session, public


def test_each_public_name_is_the_one_that_public_lists():
    assert all(narrbench_core.__getattr__(n) is getattr(public, n) for n in public.__all__)


def test_asking_a_generator_loads_none_of_the_machinery_of_a_run():
    script = (
        "import sys; from narrbench_core import ask, open_session, print_styled\n"
        "print({'rich', 'narrbench_core.running.runner'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_text_that_is_held_stays_shared_however_many_follow():
    context = open_session(config={}).context()
    held = context.segment("First.", "en")
    for number in range(2000):
        context.segment(str(number), "en")
    assert context.segment("First.", "en") is held
