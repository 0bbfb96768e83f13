"""A command reads a project once."""

import pytest
from program import run
from watch import Watch


@pytest.mark.parametrize(
    "command",
    [
        "track P --frames 0 --bones 0 --backend cpu -o P",
        "track P --start P --truth P --frames 0 --bones 0 --backend cpu -o P",
        "smooth P --cutoff 10 -o P",
        "smooth trial.cfg --poses P --fill-only -o out.tra",
        "convert P --save-as copy -o P",
        "convert truth.tra -o P",
        "new --from P --frame-rate 50 -o P",
        "compare P P",
        "joints P --neutral-poses P",
        "export P -o out.csv",
    ],
)
def test_a_project_is_read_once(project, command):
    with Watch(project) as watch:
        run(*[project if word == "P" else word for word in command.split()])
        assert watch.opens() == 1
