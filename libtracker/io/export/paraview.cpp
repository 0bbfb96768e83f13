#include "libtracker/io/export/paraview.h"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <cstdint>

#include "libtracker/io/export/svg.h"

namespace bonetrack {
namespace {

static_assert(std::endian::native == std::endian::little);

/// An array as one compressed block, behind VTK's header for such.
template <class Value>
std::string block_of(std::span<const Value> values) {
  uLongf size = compressBound(values.size_bytes());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(values.data()),
                values.size_bytes(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  const std::array<std::uint64_t, 4> header{1, values.size_bytes(), values.size_bytes(), size};
  return std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + packed.substr(0, size);
}

}  // namespace

SurfaceFiles::SurfaceFiles(const Mesh& surface)
    : points_(surface.vertices.size()), triangles_(surface.triangles.size()) {
  std::vector<float> coordinates;
  for (const Vec3& vertex : surface.vertices) {
    for (int axis = 0; axis < 3; ++axis) coordinates.push_back(static_cast<float>(vertex[axis]));
  }
  std::vector<std::int32_t> corners;
  std::vector<std::int32_t> ends;
  for (const auto& triangle : surface.triangles) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
    ends.push_back(static_cast<std::int32_t>(corners.size()));
  }
  blocks_ = {block_of<float>(coordinates), block_of<std::int32_t>(corners), block_of<std::int32_t>(ends)};
}

std::string SurfaceFiles::format(std::span<const float> distances, bool is_suspect, bool is_missing) const {
  const std::string head = fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64" compressor="vtkZLibDataCompressor">
<PolyData>
<FieldData>
<DataArray type="UInt8" Name="suspect" NumberOfTuples="1" format="ascii">{:d}</DataArray>
<DataArray type="UInt8" Name="missing" NumberOfTuples="1" format="ascii">{:d}</DataArray>
</FieldData>
<Piece NumberOfPoints="{}" NumberOfPolys="{}">
<Points><DataArray type="Float32" Name="points" NumberOfComponents="3" format="appended" offset="0"/></Points>
<Polys>
<DataArray type="Int32" Name="connectivity" format="appended" offset="{}"/>
<DataArray type="Int32" Name="offsets" format="appended" offset="{}"/>
</Polys>
<PointData Scalars="distance_mm"><DataArray type="Float32" Name="distance_mm" format="appended" offset="{}"/></PointData>
</Piece>
</PolyData>
<AppendedData encoding="raw">
_)",
                                       is_suspect, is_missing, points_, triangles_, blocks_[0].size(),
                                       blocks_[0].size() + blocks_[1].size(),
                                       blocks_[0].size() + blocks_[1].size() + blocks_[2].size());
  return head + blocks_[0] + blocks_[1] + blocks_[2] + block_of(distances) +
         "\n</AppendedData>\n</VTKFile>\n";
}

std::string format_collection(std::span<const std::pair<double, std::string>> files) {
  std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (const auto& [time, file] : files)
    text += fmt::format("<DataSet timestep=\"{:.10g}\" file=\"{}\"/>\n", time, escaped(file));
  return text + "</Collection>\n</VTKFile>\n";
}

}  // namespace bonetrack
