#ifndef BONETRACK_KERNELS_FIT_TYPES_H
#define BONETRACK_KERNELS_FIT_TYPES_H

#include "kernels/classic_types.h"

BEGIN_KERNEL_TYPES

/// One camera at one level of the pyramid. Each of the buffer's slots holds a frame as two planes: the
/// attenuation (-log of the brightness), then how far each pixel can be trusted, 0..1.
STRUCT(LevelCamera) {
  Projector projector;
  int first_pixel;  // Of this camera within a slot.
  int slot_pixels;  // The length of a slot.
  int first_span;   // Of this camera's rows in the table of spans.
};

/// The pixels of a row that lie in the detector's field.
STRUCT(Span) {
  int left, right;
};

CONSTANT(kWideTile, 192);  // The width of build_level's tiles where a group is one item.

STRUCT(LevelBuild) {
  LevelCamera camera;
  LevelCamera finer;   // The source, unless `binning` is positive.
  FrameFormat format;  // With `binning`: the source, of which squares of that edge are averaged.
  int binning;
  int first_slot;
  float blur;  // The weight of each neighbour in a blur of three taps.
};

CONSTANT(kMaxCuts, 2);

/// An ellipsoid, in the bone's coordinate system, around a face where the scan cuts a bone that really goes
/// on.
STRUCT(Cut) {
  Float3 centre;
  Float3 half_axes[3];
};

/// One bone at one level.
STRUCT(Model) {
  Grid grid;
  Marching marching;
  int opaque;
  int cut_count;
  Cut cuts[kMaxCuts];
  float radius_mm;  // Rotations are multiplied by it, so that all six parameters are lengths.
};

enum {
  kFitMoving,
  kFitMeasured,  // Scored once where it is.
  kFitContext,   // Only drawn, to be subtracted for others.
  kFitDone,
};

/// A spring at a joint. It lets go as it is stretched, so that it holds only what the images leave open.
STRUCT(Tie) {
  Transform rest;  // The fit's pose with the joint at rest.
  Float3 point;    // The joint, in the fit's coordinates.
  float slack_mm, slack_radians;
  float weight;  // In the units of Linearisation::weight.
};

/// One bone in one frame on its way to the best pose nearby. Vectors of six are a translation of the centre
/// and a rotation about it, in world axes.
STRUCT(Fit) {
  Transform world_from_bone;
  float parallax;  // How far apart two cameras see it across their epipolar plane, in mm. See PatchRoom.
  Transform measured_pose;  // These two are from before the last step, where the linearisations hold.
  float measured_parallax;
  int model, slot;
  int first_other, other_count;  // In the table of the fits whose DRRs are subtracted.
  int first_tie, tie_count;
  int state;
  int steps;
  // Over the cameras, each weighted by its share in view. See Linearisation.
  float correlation, share, detail;
  float gains[kMaxCameras];  // Negative for metal.
};

/// What the optimiser keeps between the steps of a fit.
STRUCT(FitMemory) {
  float curvature[36];
  float gradient[6];
  float step[6];
};

/// The pixels d with xx dx dx + 2 xy dx dy + yy dy dy < 1 around (x, y).
STRUCT(Ellipse) {
  float x, y, xx, xy, yy;
};

/// A fit's DRR in one camera: two planes, the ray sums and their depth moments, on the pixels `rect`.
STRUCT(Patch) {
  View view;
  Rect rect;
  Ellipse cuts[kMaxCuts];
  int opaque;
  float gain;                 // Attenuation per unit of DRR.
  int is_gain_matched;        // With the other bones taken out; otherwise it is only a first guess.
  float drr_contrast;         // The mean gradient under the bone, per mm.
  float radiograph_contrast;  // The same in the attenuation.
  float outline_level;        // The DRR's value on the bone's outline.
};

/// The room of a patch in the buffer of pixels, and how its camera sees the fit.
STRUCT(PatchRoom) {
  int first_pixel, capacity;
  Transform camera_from_world;  // In place of the level's own.
  Float3 parallax_axis;         // The bone is drawn moved by this times the fit's parallax.
  float gain;                   // From an earlier match, or negative.
};

/// One camera's part in a fit. The derivatives are of its correlation, in a fit's six parameters.
STRUCT(Linearisation) {
  float correlation;
  float share;   // Of the bone's edges that lie on trusted pixels.
  float pixels;  // Trusted ones under the bone.
  // How well the radiograph bears out the DRR's gradients in their rarest direction, against all of them. On
  // a long bone those are its ends: near 1 for the right bone, and low for a shaft that lies on any other.
  float detail;
  float gain;
  float weight;  // Times the correlation and the Hessian, it is the information if pixels were independent.
  float gradient[6];
  float hessian[36];  // Gauss-Newton's curvature, for a correlation of 1.
};

enum { kForDensity = 1, kForOpaque = 2 };

/// Patches are ordered by fit, then camera, and each is shared among `groups_per_patch` groups.
STRUCT(FitBatch) {
  int camera_count, groups_per_patch;
  int tile;            // The edge of the tiles that are rendered.
  int round;           // Counts the steps launched.
  float pixel_mm;      // At the bones.
  float converged_mm;  // A step this short ends a fit.
  float drr_knee;      // Gradients are compressed above these multiples of their mean.
  float radiograph_knee;
  float damping;
  float parallax_spring;  // Pulls it back to 0, as a share of the images' stiffness. If 0, it is held.
  int robust;             // Windows are weighed by their residual; see add_window_pixel.
  int gradients_for;      // The kinds of fit that match_gradients takes; match_windows takes the others.
  float slope_removed;    // The share of a window's even slope that does not count, 0..1.
};

CONSTANT(kPatchMargin, 3);
CONSTANT(kCoverSlope,
         20);  // DRRs are scaled to about 1; a pixel counts as under the bone from a twentieth of that.
enum {
  kWeighDrr,
  kWeighRadiograph,
  kWeighProduct,
  kWeighSquare,
  kWeighCount,
  kWeighTrusted,
  kWeighValue,
  kWeighSums
};
enum {
  kMatchJJ = 0,  // The upper triangle, by rows.
  kMatchJR = 21,
  kMatchJD = 27,
  kMatchDR = 33,
  kMatchDD,
  kMatchRR,
  kMatchWhole,  // DD with every pixel trusted.
  kMatchPixels,
  kMatchSlopeDR,  // DR and DD of the even slopes alone. The next four split them by direction.
  kMatchSlopeDD,
  kMatchDxRx,
  kMatchDxRy,
  kMatchDxDx,
  kMatchDxDy,
  kMatchGainProduct,  // Of the uncompressed curvatures, whose ratio is the gain.
  kMatchGainSquare,
  kMatchSums
};

CONSTANT(kTemplatePoints, 96);
CONSTANT(kSearchPeaks, 8);
CONSTANT(kMaxSearchLines, 1024);
CONSTANT(kSearchRun, 64);        // Positions are tried in runs of this many along a row.
CONSTANT(kSearchDirections, 8);  // Over 180 degrees.
// A plane's values lie from 1 to twice this less 1, and this stands for no gradient.
CONSTANT(kSearchZero, 32);
CONSTANT(kSearchNoBoost, 32);  // A position's boost is the factor for its score, in parts of this.

// An edge point is one word: its x and y from the bone's centre, each plus kEdgeOrigin in ten bits, and then
// its gradient's direction, with each component times kEdgeUnit and plus that in six bits.
CONSTANT(kEdgeOrigin, 512);
CONSTANT(kEdgeUnit, 31);

/// How an edge template lies in one view: a point (x, y) goes to (xx x + xy y, yx x + yy y).
STRUCT(TemplatePlacement) {
  int index;
  float xx, xy, yx, yy;
};

STRUCT(TemplatePoint) {
  int offset;  // From the bone's centre in the first plane, to this point in the plane of its direction.
  int flip;  // Where the gradient points the other way, each byte is 63, which an exclusive or negates with.
};

/// A radiograph's compressed gradient along each direction, as planes of bytes whose rows have room for a
/// template to hang over.
STRUCT(SearchCamera) {
  int stride, reach, plane_pixels;
  int first_run, run_count;  // In the table of where each run begins in the first plane.
  int first_line;            // In the table of where each epipolar line's positions begin.
};

STRUCT(GlobalSearch) {
  SearchCamera views[2];
  int view_count, line_count;
  int scratch_pixels;     // For each orientation.
  int first_orientation;  // Of this launch.
};

STRUCT(SearchPeak) {
  float score;
  int positions[2];
};

CONSTANT(kHausdorffBins, 2048);

/// Where in its pixel a point of an edge or an outline lies. `x` is kNoPoint in a pixel that has none.
STRUCT(SubPixel) {
  float x, y;
};
CONSTANT(kNoPoint, 1000);

STRUCT(HausdorffSettings) {
  int slot;
  int reach;  // In pixels. Longer distances count as this, and image edges further away belong to other
              // things.
  float percentile;
};

END_KERNEL_TYPES

#endif
