#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "libtracker/base/random.h"
#include "libtracker/geometry/pose.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/meshes/obj_ply.h"
#include "libtracker/io/meshes/stl.h"
#include "libtracker/mesh/mesh_bone.h"
#include "libtracker/mesh/voxelize.h"
#include "libtracker/workflows/open.h"
#include "tests/support/files.h"
#include "tests/support/meshes.h"
#include "tests/support/refusal.h"

namespace bonetrack {
namespace {

using test::box_mesh;
using test::refusal;
using testing::HasSubstr;

double enclosed_mm3(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c]));
  return sum / 6;
}

double solid_mm3(const Volume& volume) {
  return std::accumulate(volume.voxels.begin(), volume.voxels.end(), 0.0) / volume.full_scale *
         determinant(volume.bone_from_voxel.linear);
}

double fill_at(const Volume& volume, const Vec3& point) {
  return sample(volume, inverse(volume.bone_from_voxel) * point) / volume.full_scale;
}

Mesh joined(Mesh mesh, const Mesh& other) {
  const int offset = static_cast<int>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles)
    mesh.triangles.push_back({a + offset, b + offset, c + offset});
  return mesh;
}

Mesh inside_out(Mesh mesh) {
  for (auto& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  return mesh;
}

Mesh brick() {
  return box_mesh({0, 0, 0}, {20, 10, 5});
}

std::string stl_refusal(const std::string& bytes) {
  return refusal([&] { parse_stl("part.stl", bytes); });
}

constexpr const char* kAsciiStl =
    "solid one vertex short\r\n facet normal 0 0 1\r\n  outer loop\r\n   vertex 0 0 0\r\n   VERTEX 1.5e1 0 "
    "0\r\n"
    "   vertex\t0 +2 0\r\n  endloop\r\n endfacet\r\nendsolid\r\n";

TEST(Stl, BinaryComesBackWithItsVerticesJoined) {
  const Mesh mesh = parse_stl("part.stl", format_stl(brick()));
  EXPECT_EQ(mesh.vertices.size(), 8U);
  EXPECT_DOUBLE_EQ(enclosed_mm3(mesh), 1000);
}

TEST(Stl, BinaryMayBeginWithSolid) {
  EXPECT_EQ(parse_stl("part.stl", format_stl(brick()).replace(0, 6, "solid ")).triangles.size(), 12U);
}

TEST(Stl, AWrongCountIsIgnoredWhenTheFacetsAreWhole) {
  for (const std::string& count :
       {std::string(4, '\0'), std::string("\3\0\0\0", 4), std::string(4, '\xff')}) {
    EXPECT_EQ(parse_stl("part.stl", format_stl(brick()).replace(80, 4, count)).triangles.size(), 12U);
  }
}

TEST(Stl, EveryCutOfABinaryFileIsRefused) {
  const std::string whole = format_stl(brick());
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(stl_refusal(whole.substr(0, size)), HasSubstr("part.stl")) << size;
  }
}

TEST(Stl, ACornerThatIsNoNumberIsRefused) {
  EXPECT_THAT(stl_refusal(format_stl(brick()).replace(96, 4, "\xff\xff\xff\x7f")), HasSubstr("triangle 1"));
}

TEST(Stl, AsciiIsReadInAnyCaseAndSpacing) {
  const Mesh mesh = parse_stl("part.stl", kAsciiStl);
  ASSERT_EQ(mesh.triangles.size(), 1U);
  EXPECT_EQ(mesh.vertices[mesh.triangles[0][1]], (Vec3{15, 0, 0}));
  EXPECT_EQ(mesh.vertices[mesh.triangles[0][2]], (Vec3{0, 2, 0}));
}

TEST(Stl, AsciiFaultsAreNamed) {
  std::string text = kAsciiStl;
  EXPECT_THAT(stl_refusal(text.substr(0, text.find("endsolid"))), HasSubstr("cut short"));
  EXPECT_THAT(stl_refusal("solid\nendsolid\n"), HasSubstr("no triangles"));
  EXPECT_THAT(stl_refusal(text.replace(text.find("1.5e1"), 5, "wide")), testing::ContainsRegex("5.*wide"));
}

TEST(Stl, DamageGivesAMeshOrAnInputError) {
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = round % 2 == 0 ? format_stl(brick()) : kAsciiStl;
    for (int hit = 0; hit < 3; ++hit) bytes[random.bits() % bytes.size()] = static_cast<char>(random.bits());
    refused += stl_refusal(bytes).starts_with("part.stl") ? 1 : 0;
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 1900);
}

constexpr const char* kPly =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 4\nproperty list uchar int vertex_indices\nend_header\n"
    "0 0 0\n6 0 0\n0 6 0\n0 0 6\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";

TEST(MeshFile, ObjAndPlyAreReadWhereTheBuildHasThem) {
  test::TemporaryFolder folder;
  const auto obj = folder.write("pyramid.OBJ",
                                "mtllib absent.mtl\nv 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 0 0 4\n"
                                "f 1 4 3 2\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf -2 -5 -1");
  if (!reads_obj_and_ply()) {
    EXPECT_THAT(refusal([&] { read_mesh(obj); }), HasSubstr("only STL"));
    return;
  }
  EXPECT_DOUBLE_EQ(enclosed_mm3(read_mesh(obj)), 12);
  EXPECT_DOUBLE_EQ(enclosed_mm3(read_mesh(folder.write("corner.ply", kPly))), 36);
}

TEST(MeshFile, BadObjAndPlyAreRefused) {
  const std::string ply = kPly;
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(ply).replace(ply.find(from), from.size(), to);
  };
  for (const std::string& bad :
       {ply.substr(0, 60), ply.substr(0, ply.size() - 16), changed("vertex 4", "vertex 2000000000"),
        changed("3 1 2 3", "3 1 2 999"), changed("ascii", "binary_little_endian")}) {
    EXPECT_THAT(refusal([&] { parse_obj_or_ply("part.ply", bad); }), HasSubstr("part.ply")) << bad;
  }
  EXPECT_THAT(refusal([] { parse_obj_or_ply("part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"); }),
              HasSubstr("part.obj"));
}

TEST(Voxelize, ARotatedBoxKeepsItsVolumeCentreAndFaces) {
  const Pose pose = pose_from_six({100, -50, 7, 20, 35, -10});
  Mesh mesh = brick();
  for (Vec3& vertex : mesh.vertices) vertex = pose * vertex;
  const Bone bone = mesh_bone("brick", mesh);
  EXPECT_EQ(bone.kind, BoneKind::kOpaque);
  EXPECT_NEAR(solid_mm3(*bone.volume), 1000, 1);
  EXPECT_LT(norm(bone.centre - pose * Vec3{10, 5, 2.5}), 0.005);
  EXPECT_DOUBLE_EQ(std::round(1000 * fill_at(*bone.volume, bone.centre)), 1000);
  // Half full on the face itself: 0.1 is 0.04 mm.
  for (int x = 2; x < 19; ++x) EXPECT_NEAR(fill_at(*bone.volume, pose * Vec3{1.0 * x, 4, 5}), 0.5, 0.1);
}

TEST(Voxelize, TheVoxelSuitsTheSize) {
  EXPECT_DOUBLE_EQ(voxel_size(voxelize(brick())).x, 0.3);
  EXPECT_DOUBLE_EQ(voxel_size(voxelize(box_mesh({}, {3.2, 1, 1}))).x, 0.05);
  EXPECT_DOUBLE_EQ(voxel_size(voxelize(box_mesh({}, {400, 10, 10}))).x, 1);
}

TEST(Voxelize, FlippedAndRepeatedTrianglesChangeNothing) {
  Mesh mesh = brick();
  mesh.triangles.push_back(mesh.triangles[3]);
  mesh.triangles.push_back(inside_out(mesh).triangles[7]);
  for (const int index : {0, 4, 9}) std::swap(mesh.triangles[index][0], mesh.triangles[index][1]);
  EXPECT_EQ(voxelize(mesh).voxels, voxelize(brick()).voxels);
  EXPECT_EQ(voxelize(inside_out(brick())).voxels, voxelize(brick()).voxels);
}

TEST(Voxelize, HolesAreClosed) {
  Mesh mesh = brick();
  for (int removed = 0; removed < 5; ++removed) {
    mesh.triangles.erase(mesh.triangles.begin());
    EXPECT_NEAR(solid_mm3(voxelize(mesh)), 1000, 20) << removed;
  }
}

TEST(Voxelize, HolesThatEveryAxisLooksThroughAreCapped) {
  const Mesh whole = brick();
  Mesh mesh{whole.vertices};
  for (std::size_t index = 0; index < whole.triangles.size(); ++index) {
    const std::array<int, 3>& outer = whole.triangles[index];
    if (index / 2 % 2 == 1) {
      mesh.triangles.push_back(outer);
      continue;
    }
    // Of one face of each pair, only a narrow frame around each triangle is left.
    const Vec3 middle = (whole.vertices[outer[0]] + whole.vertices[outer[1]] + whole.vertices[outer[2]]) / 3;
    const int inner = static_cast<int>(mesh.vertices.size());
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      mesh.vertices.push_back(0.9 * whole.vertices[outer[corner]] + 0.1 * middle);
      mesh.triangles.push_back({outer[corner], outer[next], inner + next});
      mesh.triangles.push_back({outer[corner], inner + next, inner + corner});
    }
  }
  EXPECT_NEAR(solid_mm3(voxelize(mesh)), 1000, 20);
}

TEST(Voxelize, OverlappingShellsUniteAndAnInnerOneIsACavity) {
  const Mesh other = box_mesh({10, 2, 1}, {30, 7, 3});
  EXPECT_NEAR(solid_mm3(voxelize(joined(brick(), other))), 1100, 15);
  EXPECT_NEAR(solid_mm3(voxelize(joined(brick(), inside_out(other)))), 1100, 15);
  const Volume hollow = voxelize(joined(brick(), inside_out(box_mesh({5, 2, 1}, {15, 7, 3}))));
  EXPECT_EQ(fill_at(hollow, {10, 5, 2}), 0);
}

TEST(MeshBone, ASheetOrAMeshInMetresIsRefusedByName) {
  test::TemporaryFolder folder;
  const auto sheet = folder.write("sheet.stl", kAsciiStl);
  EXPECT_THAT(refusal([&] { load_mesh_bone(sheet); }),
              testing::ContainsRegex("sheet.stl.*encloses no volume"));
  const auto metres = folder.write("metres.stl", format_stl(box_mesh({}, {0.07, 0.06, 0.05})));
  EXPECT_THAT(refusal([&] { load_mesh_bone(metres); }),
              testing::ContainsRegex("metres.stl.*export it in mm"));
}

TEST(MeshBone, TheRealImplantsFillWhatTheirSurfacesEnclose) {
  SKIP_WITHOUT_REAL_DATA();
  const Trial trial = load_trial(test::real_data("knee-implant/knee.cfg"), {});
  ASSERT_EQ(trial.bones.size(), 2U);
  for (const Bone& bone : trial.bones) {
    EXPECT_EQ(bone.kind, BoneKind::kOpaque);
    EXPECT_NEAR(solid_mm3(*bone.volume) / enclosed_mm3(*bone.surface), 1, 0.002) << bone.name;
  }
}

}  // namespace
}  // namespace bonetrack
