#include <gmock/gmock.h>

#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

using testing::HasSubstr;

Landmarks parsed(const std::string& content) {
  return parse_landmarks(decode_text("F.csv", content));
}

TEST(Landmarks, EveryFormGivesThePointsInLpsAndMillimetres) {
  const std::string fcsv = "# Markups fiducial file version = 4.11\n# CoordinateSystem = ";
  const std::string columns = "\n# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n";
  const std::string rest = ",0,0,0,1,1,1,0,\"head, of it\",,";
  const std::string ras_rows = "1,-12.5,-15,-30" + rest + "\n2,-14,-18,0" + rest + "\n3,-16,-45,-28" + rest;
  for (const std::string& content : std::vector<std::string>{
           "12.5,15,-30\n14,18,0\n16,45,-28",
           "Radius 2024\r\n\r\nstyloid tip;12,5;15;-30\r\nB;14;18;0\r\n;;;\r\nC;16;45;-28\r\n",
           "x,y,z\nA,12.5,15,-30\nB,14,18,0\nC,16,45,-28",
           "id\tZ (cm)\tY (cm)\tX (cm)\n1\t-3\t1,5\t1,25\n2\t0\t1,8\t1,4\n3\t-2,8\t4,5\t1,6",
           "label,r,a,s\nF-0,-12.5,-15,-30\nF-1,-14,-18,0\nF-2,-16,-45,-28",
           "A title;;;\nLabel;L;P;S;defined;description\nF 0;12,5;15;-30;1;a b\nF 1;14;18;0;1;\n" +
               std::string("F 2;16;45;-28;1;"),
           fcsv + "RAS" + columns + ras_rows, "A title\n" + fcsv + "0" + columns + ras_rows,
           fcsv + "LPS" + columns + "a,12.5,15,-30" + rest + ",2,0\nb,14,18,0" + rest + ",2,0\nc,16,45,-28" +
               rest + ",2,0",
           R"({"markups": [{"coordinateSystem": "RAS", "coordinateUnits": ["um", "UCUM", "micrometer"],
               "controlPoints": [{"position": [-12500, -15000, -30000]}]},
               {"controlPoints": [{"position": [14, 18, 0]}, {"position": [16, 45, -28]}]}]})"}) {
    const std::vector<Vec3> points = parsed(content).points;
    ASSERT_EQ(points.size(), 3U) << content;
    EXPECT_LT(norm(points[0] - Vec3{12.5, 15, -30}) + norm(points[1] - Vec3{14, 18, 0}) +
                  norm(points[2] - Vec3{16, 45, -28}),
              1e-9)
        << content;
  }
}

TEST(Landmarks, RasIsHeededWhereverItIsNamed) {
  const std::string rows = "\na,-12,-15,-30\nb,-14,-18,0\nc,-16,-45,-28";
  for (const std::string top :
       {"# CoordinateSystem = RAS\nlabel,x,y,z", "# CoordinateSystem = 0", "Radius (RAS)",
        "label,x_RAS,y_RAS,z_RAS", "label,x (RAS),y (RAS),z (RAS)", "label,Right,Anterior,Superior",
        "label,pos_r,pos_a,pos_s", "label,tipR,tipA,tipS", "# label,r,a,s", "From LPS to RAS\nlabel,r,a,s"}) {
    EXPECT_EQ(parsed(top + rows).points.at(0), (Vec3{12, 15, -30})) << top;
  }
  EXPECT_FALSE(parsed("RAS,1,2,3\nLAS,4,5,6\nSacrum,7,8,0").space);
  for (const std::string top : {"# LPS\nlabel,r,a,s", "# RAS or LPS", "label,Left,Anterior,Superior"})
    EXPECT_THAT(refusal([&] { parsed(top + rows); }), HasSubstr("LPS or RAS")) << top;
}

TEST(Landmarks, AMatrixMayBeRepeatedForEachFrame) {
  const std::string row = "0,1,0,0,-1,0,0,0,0,0,1,0,12,15,-30,1\n";
  const Pose wanted{from_columns({0, 1, 0}, {-1, 0, 0}, {0, 0, 1}), {12, 15, -30}};
  for (const std::string& content : {"acs.rxx,acs.t1\n" + row + row + row, "frame,acs\n1," + row + "2," + row,
                                     std::string("x,y,z,t\n0,-1,0,12\n1,0,0,15\n0,0,1,-30\n0,0,0,1")}) {
    EXPECT_EQ(parsed(content).matrix, wanted) << content;
  }
  EXPECT_THAT(refusal([&] { parsed(row + "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"); }),
              HasSubstr("different matrices"));
}

TEST(Landmarks, WhatIsInDoubtIsRefused) {
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"r,a,s\n1,5,2,3\n1,2,3\n4,5,6", "4 cells"},
           {"l,p,s,defined\n0,0,0,0", "not been placed"},
           {"# Markups fiducial file version = 4.4\n# CoordinateSystem = 2\n1,2,3,4", "LPS or RAS"},
           {R"({"markups": [{"controlPoints": [{"positionStatus": "undefined"}]}]})", "not been placed"},
           {"r,a,s\n1,2,3\n4,5,7", "2 landmarks"}}) {
    TemporaryFolder folder;
    const std::filesystem::path file = folder.write("F.csv", content);
    EXPECT_THAT(refusal([&] { read_coordinate_system(file); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace bonetrack::test
