#include "libtracker/io/meshes/inventor.h"

#include <gmock/gmock.h>

#include "libtracker/io/meshes/mesh_file.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

using testing::HasSubstr;

const std::string kPoints = " [ 0 0 0, 1 0 0, 0 2 0, 0 0 3 ] ";
const std::string kFaces = " coordIndex [ 0, 2, 1, -1, 0, 1, 3, -1,\n1, 2, 3, -1, 2, 0, 3 ] ";
const std::string kShape = "Coordinate3 { point" + kPoints + "} IndexedFaceSet {" + kFaces + "}";

Mesh parsed(const std::string& content, LengthUnit unit = LengthUnit::kMillimetre) {
  return parse_inventor(decode_text("a.iv", content), unit);
}

double enclosed_mm3(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c]));
  return sum / 6;
}

TEST(Inventor, EachWayToWriteATetrahedronGivesIt) {
  for (const std::string& content : std::vector<std::string>{
           "#VRML V1.0 ascii\r\n# { a comment\r\nSeparator{" + kShape + "}",
           "#Inventor V2.1 ascii\nInfo { string \"a } \\\" b\" } Material { diffuseColor 1 0 0 } "
           "IndexedFaceSet {"
           "vertexProperty VertexProperty { orderedRGBA 0xff00ffff vertex" +
               kPoints + "}" + kFaces + "}",
           "#VRML V2.0 utf8\nTransform { children [ Shape { geometry IndexedFaceSet { solid TRUE coord DEF c "
           "Coordinate { point" +
               kPoints + "}" + kFaces + "} } ] }",
           "Coordinate3 { point" + kPoints + "} IndexedTriangleStripSet { coordIndex [ 0 2 1 3 0 2 -1 ] }",
           "Separator { Scale { scaleFactor 5 5 5 } } Switch { whichChild 1 Cube { } Group {" + kShape +
               "} }"}) {
    const Mesh mesh = parsed(content);
    EXPECT_EQ(mesh.triangles.size(), 4U) << content;
    EXPECT_NEAR(std::abs(enclosed_mm3(mesh)), 1, 1e-12) << content;
  }
}

TEST(Inventor, TransformsAndUnitsApplyOnce) {
  // The corner at (0, 0, 3) has the greatest z in each.
  const auto top = [](const Mesh& mesh) { return std::ranges::max(mesh.vertices, {}, &Vec3::z); };
  EXPECT_LT(
      norm(top(parsed(
               "Transform { translation 5 0 0 rotation 0 0 1 1.5707963268 center 1 0 0 scaleFactor 1 1 2 }" +
               kShape)) -
           Vec3{6, -1, 6}),
      1e-6);
  EXPECT_EQ(top(parsed("MatrixTransform { matrix 0 1 0 0 -1 0 0 0 0 0 1 0 7 8 9 1 }" + kShape)),
            (Vec3{7, 8, 12}));
  EXPECT_EQ(top(parsed(kShape, LengthUnit::kCentimetre)), (Vec3{0, 0, 30}));
  EXPECT_EQ(top(parsed("Units { units CENTIMETERS }" + kShape, LengthUnit::kCentimetre)), (Vec3{0, 0, 30}));
  EXPECT_EQ(top(parsed("DEF a Separator {" + kShape + "} Translation { translation 0 0 10 } USE a")),
            (Vec3{0, 0, 13}));
}

TEST(Inventor, WhatCannotBeReadIsNamed) {
  EXPECT_THAT(refusal([] { parsed("Separator {" + kShape); }), HasSubstr("ends inside a node"));
  EXPECT_THAT(refusal([] { parsed(kShape + "Sphere { }"); }), HasSubstr("'sphere' node"));
  EXPECT_THAT(refusal([] { parsed("DEF a Group { USE a }"); }), HasSubstr("before it is defined"));
  EXPECT_THAT(refusal([] { parsed(kShape + "IndexedFaceSet { coordIndex [ 0 1 4 ] }"); }),
              HasSubstr("point 4 of 4"));
  EXPECT_THAT(refusal([] { parsed("Coordinate3 { point [ 1,5 2,5 3,5, ] }"); }), HasSubstr("decimal commas"));
  TemporaryFolder folder;
  EXPECT_THAT(refusal([&] { read_mesh(folder.write("a.IV", "#Inventor V2.1 binary\n")); }),
              HasSubstr("save it as ASCII"));
}

TEST(Inventor, ALabsCalcaneusIsAClosedSurface) {
  SKIP_WITHOUT_REAL_DATA();
  const Mesh mesh = read_mesh(real_data("lab-files/SQ07_cal.iv"));
  EXPECT_EQ(mesh.triangles.size(), 27900U);
  EXPECT_EQ(2 * mesh.vertices.size(), mesh.triangles.size() + 4);
}

}  // namespace
}  // namespace bonetrack::test
