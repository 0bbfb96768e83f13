#include "libtracker/io/meshes/inventor.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/stated_space.h"
#include "libtracker/io/meshes/inventor_nodes.h"
#include "libtracker/mesh/mesh_builder.h"

namespace bonetrack {
namespace {

using Numbers = std::deque<double>;

/// Null unless the field is there with at least `least` numbers.
const Numbers* field(const InventorNode& node, const char* name, std::size_t least = 0) {
  const auto found = node.fields.find(name);
  return found != node.fields.end() && found->second.size() >= least ? &found->second : nullptr;
}

Vec3 vector_at(const Numbers& numbers, std::size_t start) {
  return {numbers[start], numbers[start + 1], numbers[start + 2]};
}

Vec3 vector(const InventorNode& node, const char* name, const Vec3& fallback = {}) {
  const Numbers* numbers = field(node, name, 3);
  return numbers != nullptr ? vector_at(*numbers, 0) : fallback;
}

/// An axis, then radians.
Affine rotation(const InventorNode& node, const char* name) {
  const Numbers* numbers = field(node, name, 4);
  if (numbers == nullptr || norm(vector_at(*numbers, 0)) == 0) return {};
  return {rotation_from_vector((*numbers)[3] * normalized(vector_at(*numbers, 0)))};
}

/// The identity for a node that is no transform.
Affine transform_of(const InventorNode& node) {
  if (const Numbers* matrix = field(node, "matrix", 16);
      matrix != nullptr && node.type == "matrixtransform") {
    return {from_columns(vector_at(*matrix, 0), vector_at(*matrix, 4), vector_at(*matrix, 8)),
            vector_at(*matrix, 12)};
  }
  if (const Numbers* angle = field(node, "angle", 1); angle != nullptr && node.type == "rotationxyz") {
    const Vec3 axis = node.fields.contains("z") ? Vec3{0, 0, 1}
                                                : (node.fields.contains("y") ? Vec3{0, 1, 0} : Vec3{1, 0, 0});
    return {rotation_from_vector(angle->front() * axis)};
  }
  if (node.type != "transform" && node.type != "translation" && node.type != "rotation" &&
      node.type != "scale")
    return {};
  const Vec3 centre = vector(node, "center");
  const Affine scale_axes = rotation(node, "scaleorientation");
  return Affine{.offset = vector(node, "translation") + centre} * rotation(node, "rotation") * scale_axes *
         Affine{diagonal(vector(node, "scalefactor", vector(node, "scale", {1, 1, 1})))} *
         inverse(scale_axes) * Affine{.offset = -centre};
}

const Numbers* points_of(const InventorNode& node) {
  if (node.type == "coordinate3" || node.type == "coordinate") return field(node, "point");
  return node.type == "vertexproperty" ? field(node, "vertex", 1) : nullptr;
}

/// What a node passes on to those after it.
struct State {
  Affine mm_from_local{};
  double unit_mm = 1;
  const Numbers* points = nullptr;
};

/// Walks a scene twice: to count its triangles, and then to take them.
class Walker {
 public:
  Walker(const std::filesystem::path& file, MeshBuilder* builder) : file_(&file), builder_(builder) {}

  void visit(const InventorNode& node, State& state, int depth = 0) {
    constexpr int kMaxDepth = 100;
    if (depth > kMaxDepth) fail("its nodes are nested too deeply; export one surface");
    spend();
    const std::string& type = node.type;
    if (type.ends_with("faceset") || type.ends_with("trianglestripset")) return add_shape(node, state);
    for (const char* solid :
         {"box", "cone", "cube", "cylinder", "sphere", "quadmesh", "nurbssurface", "indexednurbssurface",
          "extrusion", "elevationgrid", "file", "inline", "wwwinline", "array", "multiplecopy"}) {
      if (type == solid)
        fail(fmt::format("its {} node is not read; export the surface as triangles", excerpt(type)));
    }
    const State before = state;
    state.mm_from_local = state.mm_from_local * transform_of(node);
    if (const Numbers* points = points_of(node)) state.points = points;
    if (type == "units") change_unit(node, state);
    for (const InventorNode* child : shown_children(node)) visit(*child, state, depth + 1);
    // In VRML 2 a transform holds what it moves.
    if (type == "transformseparator" || (type == "transform" && node.fields.contains("children"))) {
      state.mm_from_local = before.mm_from_local;
    } else if (type.ends_with("separator") || type == "annotation" || type == "selection" ||
               type == "wwwanchor") {
      state = before;
    }
  }

 private:
  static std::vector<const InventorNode*> shown_children(const InventorNode& node) {
    constexpr double kAll = -3;
    const Numbers* choice =
        field(node, node.fields.contains("whichchoice") ? "whichchoice" : "whichchild", 1);
    double shown = node.type == "lod" || node.type == "levelofdetail" ? 0 : kAll;
    if (node.type == "switch") shown = choice != nullptr ? choice->front() : -1;
    if (shown == kAll) return node.children;
    if (shown < 0 || shown >= static_cast<double>(node.children.size())) return {};
    return {node.children[static_cast<std::size_t>(shown)]};
  }

  static void change_unit(const InventorNode& node, State& state) {
    for (const auto& [word, numbers] : node.fields) {
      const double mm = millimetres_in(word).value_or(state.unit_mm);
      state.mm_from_local = state.mm_from_local * Affine{diagonal(mm / state.unit_mm * Vec3{1, 1, 1})};
      state.unit_mm = mm;
    }
  }

  void add_shape(const InventorNode& node, State state) {
    for (const InventorNode* child : node.children) {
      spend();
      if (const Numbers* points = points_of(*child)) state.points = points;
    }
    if (state.points == nullptr) fail("it has faces before any points; export the surface again");
    if (state.points->size() % 3 != 0)
      fail("a point lacks one of its three numbers; export the surface again, with decimal points");
    strip_ = node.type.ends_with("stripset");
    corners_ = 0;
    if (node.type.starts_with("indexed")) {
      if (const Numbers* indices = field(node, "coordindex")) {
        for (const double index : *indices) add_corner(index, state);
      }
      return;
    }
    const Numbers* start = field(node, "startindex", 1);
    const Numbers* counts = field(node, "numvertices");
    double index = start != nullptr ? start->front() : 0;
    for (const double count : counts != nullptr ? *counts : Numbers{-1}) {
      // A count of -1 takes the rest.
      const double end = count < 0 ? static_cast<double>(state.points->size()) / 3 : index + count;
      while (index < end) add_corner(index++, state);
      add_corner(-1, state);
    }
  }

  /// An index of -1 ends a polygon or a strip.
  void add_corner(double index, const State& state) {
    spend();
    if (index == -1) {
      corners_ = 0;
      return;
    }
    if (index < 0 || index != std::floor(index) || 3 * index >= static_cast<double>(state.points->size()))
      fail(fmt::format("a face has the point {} of {}; export the surface again", index,
                       state.points->size() / 3));
    const Vec3 corner =
        builder_ != nullptr
            ? state.mm_from_local * vector_at(*state.points, 3 * static_cast<std::size_t>(index))
            : Vec3{};
    if (++corners_ >= 3) {
      check_triangle_count(*file_, ++triangles_);
      const bool reversed = strip_ && corners_ % 2 == 0;
      if (builder_ != nullptr) builder_->add({reversed ? last_ : first_, reversed ? first_ : last_, corner});
      if (strip_) first_ = last_;
    }
    (corners_ == 1 ? first_ : last_) = corner;
  }

  /// Nodes that use each other can make a small file endless.
  void spend() {
    if (++steps_ > 5 * kMaxTriangles) fail("it repeats its parts too often; export one surface");
  }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(*file_, cause); }

  const std::filesystem::path* file_;
  MeshBuilder* builder_;  ///< Null while counting.
  std::size_t steps_ = 0;
  std::size_t triangles_ = 0;
  bool strip_ = false;
  std::size_t corners_ = 0;  ///< Of the current polygon or strip.
  Vec3 first_;
  Vec3 last_;
};

}  // namespace

Mesh parse_inventor(const Text& text, LengthUnit unit) {
  const auto nodes = parse_inventor_nodes(text);
  const double mm = millimetres_in(unit);
  MeshBuilder builder(text.file);
  for (MeshBuilder* target : {static_cast<MeshBuilder*>(nullptr), &builder}) {
    State state{.mm_from_local = {diagonal({mm, mm, mm})}, .unit_mm = mm};
    Walker(text.file, target).visit(*nodes.front(), state);
  }
  return builder.finish();
}

}  // namespace bonetrack
