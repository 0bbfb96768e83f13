import bonetrack
import numpy as np
import pytest


@pytest.fixture
def ct(tmp_path):
    """Two balls in flesh, in voxels of 1 mm."""
    z, y, x = np.mgrid[:90, :30, :30]
    inside = (np.hypot(np.hypot(x - 15, y - 15), z - 15) < 9) | (
        np.hypot(np.hypot(x - 15, y - 15), z - 75) < 7
    )
    values = np.where(inside, 800, np.where(x < 2, -1000, 40)).astype("<i2")
    header = "NRRD0004\ntype: short\ndimension: 3\nsizes: 30 30 90\n"
    header += "spacings: 1 1 1\nendian: little\nencoding: raw\n\n"
    (tmp_path / "ct.nrrd").write_bytes(header.encode() + values.tobytes())
    return tmp_path / "ct.nrrd"


def test_seeds_are_pairs_or_text(ct):
    def names(**options):
        return [bone["name"] for bone in bonetrack.segment(ct, ct.with_name("out.seg.nrrd"), **options)]

    small = bonetrack.segment(ct, ct.with_name("out.seg.nrrd"))[1]
    assert small["point"] == pytest.approx([15, 15, 75], abs=1)
    assert names(seed=("a", small["point"])) == ["a", "bone_1"]
    assert names(seed=[("a", np.array(small["point"])), "b:15,15,15"]) == ["a", "b"]
    assert names(seed=["b:15,15,15", ("", (15, 15, 75))]) == ["b"]
    with pytest.raises(bonetrack.InputError, match="near no bone"):
        names(seed=("a", (15, 15, 45)))
