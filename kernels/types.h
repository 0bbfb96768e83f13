#ifndef BONETRACK_KERNELS_TYPES_H
#define BONETRACK_KERNELS_TYPES_H

// What the host and the kernels exchange. Every member is four bytes wide, so the layout is the same in
// C++, CUDA and OpenCL C.

#ifdef __cplusplus
#define STRUCT(name) struct name
#define CONSTANT(name, value) static constexpr int name = (value)
#define BEGIN_KERNEL_TYPES namespace bonetrack::kernels {
#define END_KERNEL_TYPES }
#else
#define STRUCT(name)        \
  typedef struct name name; \
  struct name
#define CONSTANT(name, value) enum { name = (value) }
#define BEGIN_KERNEL_TYPES
#define END_KERNEL_TYPES
#endif

BEGIN_KERNEL_TYPES

CONSTANT(kTile, 32);  // The edge of the square of pixels that a group holds in local memory.
CONSTANT(kTilePixels, kTile* kTile);
CONSTANT(kSlabs, 16);
CONSTANT(kMaxCameras, 8);
CONSTANT(kMaxRaySamples, 1 << 20);

STRUCT(Float3) {
  float x, y, z;
};

/// x -> (dot(row_x, x), dot(row_y, x), dot(row_z, x)) + offset.
STRUCT(Transform) {
  Float3 row_x, row_y, row_z, offset;
};

/// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
STRUCT(Rect) {
  int left, top, right, bottom;
};

STRUCT(Projector) {
  Transform camera_from_world;
  float fx, skew, cx, fy, cy;
  int width, height;
};

/// Where a back end has put one volume among the others.
STRUCT(Storage) {
  Float3 offset;  // From voxel coordinates to those that the sampler takes.
  float unit;     // The stored value for which the sampler returns 1.
  int first_cell, last_cell, stride_x, stride_y;
};

/// Some whole layers of one volume in a texture.
STRUCT(AtlasPart) {
  int left, top, first_layer;
  int width, height, layer_count;
};

/// The space between two parallel planes: low <= dot(normal, x) <= high.
STRUCT(Slab) {
  Float3 normal;
  float low, high;
};

/// A volume on a device. In kernels a bone's coordinate system always has its origin at the bone's centre.
STRUCT(Grid) {
  Transform voxel_from_bone;
  Slab hull[kSlabs];  // In voxel coordinates; every sample outside one of them is 0.
  Float3 box_centre;  // A box around the hull, in the bone's coordinate system.
  Float3 box_half_edges[3];
  Storage storage;
};

/// How rays are summed; values are the stored ones.
STRUCT(Marching) {
  float step_mm;
  float cutoff;  // Samples that do not exceed it are left out.
  float scale;   // Multiplies the sum of step x sample.
  float enough;  // A ray may stop once its scaled sum has reached this.
  // If positive, the scaled sum is at most the square of the ray's greatest sample times this. The blurred
  // skirt of a solid would otherwise widen its outline the more, the longer a ray grazes it.
  float peak_scale;
};

/// A function of the pixel: along_x x + along_y y + at_origin.
STRUCT(Plane) {
  float along_x, along_y, at_origin;
};

/// One grid at one pose in one camera, ready for marching. A ray is parametrised by depth along the optical
/// axis, and the ray of pixel (x, y) runs through (a, b, 1) in the camera's coordinate system.
STRUCT(View) {
  Plane slab_rate[kSlabs];  // How fast the ray crosses each slab, per mm of depth.
  float slab_low[kSlabs];   // The slab's planes, measured from the source.
  float slab_high[kSlabs];
  Plane a, b;
  Plane ray_x, ray_y, ray_z;  // Sampler coordinates per mm of depth.
  Float3 source;              // In sampler coordinates.
  Float3 centre;              // The bone's centre in the camera's coordinate system.
  Marching marching;          // With cutoff and scale in the sampler's units.
  Storage storage;
  Rect box;  // Every ray outside it misses. It may reach beyond the image.
};

END_KERNEL_TYPES

#endif
