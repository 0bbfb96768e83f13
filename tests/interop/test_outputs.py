"""No output replaces an input, a source or another of the run's outputs."""

import os

import pytest
from program import refusal, run

WRITERS = [
    "track trial.cfg --start start.tra --truth truth.tra --method pso --filters edges.vie -o",
    "track trial.cfg --truth truth.tra -o out.tra --report",
    "smooth trial.cfg --poses truth.tra --fill-only -o",
    "smooth trial.cfg --poses truth.tra --fill-only -o out.tra --residual",
    "joints trial.cfg --poses truth.tra -o",
    "compare start.tra truth.tra --trial trial.cfg -o",
    "report trial.cfg --poses truth.tra -o",
    "convert truth.tra -o",
]


@pytest.mark.parametrize("command", WRITERS)
def test_no_output_replaces_an_input_or_a_source(project, trial, command):
    (trial / "link.tra").symlink_to("truth.tra")
    os.link("truth.tra", "twin.tra")
    sources = [
        "trial.cfg",
        "calibration/cam1.txt",
        "cam2/000003.tif",
        "edges.vie",
        *(trial / "volumes").iterdir(),
    ]
    for target in [*sources, "truth.tra", "cam1/../truth.tra", "link.tra", "twin.tra"]:
        content = (trial / target).read_bytes()
        assert "would be lost" in refusal(*command.split(), target)
        assert (trial / target).read_bytes() == content


def test_the_other_inputs_and_outputs_are_guarded_too(project, trial):
    (trial / "axes.csv").write_text("0,0,0\n0,0,1\n0,1,0\n")
    for command in [
        "joints p.bonetrack --distal-frame axes.csv -o axes.csv",
        "joints p.bonetrack --neutral-poses truth.tra -o truth.tra",
        "convert truth.tra --layout six -o calibration/cam2.txt",
        "joints trial.cfg --poses truth.tra -o p.bonetrack",
        "track p.bonetrack -o out.tra --report out.tra",
        "track p.bonetrack -o out.tra --report p.bonetrack",
        "track p.bonetrack --start truth.tra --truth truth.tra -o truth.tra",
        "new --from trial.cfg --poses p.bonetrack --force -o p.bonetrack",
    ]:
        assert "would be lost" in refusal(*command.split())
    (trial / "summary.csv").write_text("trial\ntrial.cfg\n")
    assert "would replace this table" in refusal("study", "summary.csv", "-o", ".", "--status")
    assert "camera 0's video" in refusal("render", project, "-o", "cam1")


def test_earlier_results_are_replaced(project):
    for command in [
        "joints -o o.csv",
        "joints --json -o o.json",
        "export -o o.gltf",
        "export -o o.glb",
        "export -o o.mot",
        "export -o o.csv",
        "convert -o o.txt",
        "report --backend cpu --worst 0 --frames 0 -o o.html",
    ] * 2:
        run(command.split()[0], project, *command.split()[1:])
