// Every limit of the automatic method. Lengths are in pixels of the pyramid or in sizes of the bone, so that
// a rat's foot and a horse's behave alike. Scores and costs are logarithms of probabilities.
#pragma once

namespace bonetrack {

struct FitLimits {
  // The one score of a pose is this weight times the logarithm of its match's merit, less the costs below.
  double image_weight = 14;  ///< A tenth more merit is then worth 1.3.

  double slope_removed = 0.6;  ///< The share of each window's even slope that is left to the soft tissue.
  double faint_slope_removed = 0.85;  ///< The same for a skeleton that is faint within it,
  double faint_correlation = 0.45;    ///< as when most of its bones correlate less than this.

  // What a pose costs.
  double leap_cost = 7;                ///< At most, for being far from where its motion leads.
  double sure_leap_cost = 12;          ///< The same, if that has just been followed and is no look-alike's.
  double doubted_leap_cost = 0.7;      ///< The same in a search, if that motion may be a look-alike's.
  double least_spread_lengths = 0.03;  ///< A prediction is never trusted to be better than this.
  double first_spread_lengths = 0.15;  ///< Nor than this, until there is a motion to go by.
  double joint_cost = 4.5;             ///< At most, for a joint that is not as it was scanned.
  double joint_gap_widths = 0.15;      ///< By how much a joint usually opens, in widths of the thinner bone.
  double joint_degrees = 15;           ///< By how much it usually bends.
  double company_cost = 3;  ///< At most, for lying far from the other bones; the same for leaving their axes.
  double overlap_cost = 15;                 ///< For lying wholly within other bones.
  double free_overlap = 0.12;               ///< The share that may, since labels are generous.
  double parallax_pixels = 1.5;             ///< By how much the views of one bone usually miss each other.
  double usual_disagreement_pixels = 0.15;  ///< By how much they pull its outline apart.
  double disagreement_cost = 4;             ///< At most, for pulling it further.
  double parallax_spring = 0.05;            ///< How stiffly they are held together; see kernels::FitBatch.

  // The springs at the joints of one CT. In a refinement, their slack is a share of the usual gap and bend,
  // and their weight is by how many times a stretch must be borne out by the images.
  double tie_slack = 0.5;
  double tie_weight = 2;
  double unlisted_tie_slack = 0.3;  ///< Fragments would otherwise wander off to explain the noise.
  double unlisted_tie_weight = 4;
  double least_gap_pixels = 0.3;  ///< In the adjustment, no joint is taken to be tighter than this,
  double least_bend_degrees = 1;  ///< nor stiffer.
  /// What the images leave open by more than this says less and less of a joint, with two cameras or more.
  double telling_pixels = 0.2;
  double independent_joints = 2;  ///< A bone gives at all its joints at once, so they count as no more.
  double joint_tails = 6;  ///< Student's degrees of freedom: a spring lets go of a bone that has slipped.
  /// In sizing a spring, the usual joint counts as this share of the frames, and as this part of one at
  /// least.
  double usual_joint_share = 0.02;
  double usual_joint_frames = 0.3;

  // When a bone is seen.
  double least_share = 0.2;              ///< Of its edges in view.
  double least_share_if_followed = 0.1;  ///< Its motion then says which part that is.
  double leaving_share = 0.5;  ///< One that is lost with less in view has left the field, and is not hidden.
  double least_correlation = 0.15;
  double lost_of_usual = 0.5;     ///< It is lost if it scores less than this share of its usual fit would.
  double good_of_usual = 0.88;    ///< Under this share, it is looked for nearby.
  double fair_correlation = 0.2;  ///< So it is under this, whatever came before.
  double leap_lengths = 0.5;      ///< Further from all predictions, nothing ties it to the pose before.
  double steady_pixels = 3;     ///< If a parabola usually leads this near, it is all that is tried at first.
  double video_lengths = 0.07;  ///< Frames are a video if predictions are usually this good.

  // Searches.
  double nearby_lengths = 0.3;              ///< The reach of a search nearby.
  double rival_pixels = 4;                  ///< Poses this far apart are rivals, or
  double rival_degrees = 8;                 ///< this far rotated.
  double clear_margin = 3;                  ///< A winner by this much is not challenged in later frames.
  double unrivalled_margin = 4;             ///< With less, a search's also-rans are tried in every roll.
  double convincing_merit = 0.5;            ///< Look-alikes seldom reach it.
  double convincing_merit_in_a_tie = 0.62;  ///< For a winner that is not clear.
  double convincing_of_best = 0.6;  ///< Of the best bone of its CT; under it, a joint may be bent far.
  double convincing_of_best_if_loose = 0.8;  ///< The same for a bone that its joints do not bear out.
  double rival_body_share = 0.75;            ///< A rival place for a whole skeleton, of the best one's merit.

  // The other polarity is not tried if some bone correlates this well in each camera,
  double plain_polarity_correlation = 0.65;
  double plain_polarity_of_best = 0.8;  ///< and this share of what it does in the best one.
  /// A thin bone with a thick cortex fits as well when it is drawn as metal, and an implant 1.4 times as well
  /// or more.
  double metal_over_bone = 1.2;
  double least_telling_merit = 0.3;  ///< A fit with less speaks for no way of reading a trial.

  // One camera.
  double lone_size_error = 0.003;  ///< The share by which a bone's size is usually off, and so its distance.
  /// The least error in its place, which no second view averages out. Its model's share of that does not grow
  /// with coarser pixels.
  double lone_error_pixels = 0.2;
  double lone_model_error_mm = 0.05;
  /// Of the lasting error, the share that is left across the ray for a bone that is drawn with the
  /// bones around it. Their edges are then explained, and do not pull its outline aside.
  double lone_bias_across_ray = 0.3;
  /// In a video, the misfit is this, plus so many times the poses' scatter about their curve, up to
  /// `lone_view_misfit`.
  double lone_lasting_misfit = 0.35;
  double lone_misfit_of_scatter = 1.5;
  /// A bone with less of the best one's merit may be a look-alike that a second view would have ruled out.
  double lone_convincing_of_best = 0.7;
  double least_reflection_degrees = 2;  ///< A reflection that is nearer to a pose is the same answer.
  double reflection_memory =
      0.6;  ///< The share of a pose's lead over its reflection that the next frame inherits.
  double least_reflection_scatter = 0.15;  ///< Of its margin from frame to frame.
  /// An outline alone has nothing inside to bear it out, so its variance is taken to be this many times more,
  double lone_outline_misfit = 6;
  /// and twice that in a frame whose cost is above the usual by this share, as when motion blurs it.
  double telling_excess_cost = 0.12;
  double depth_tolerances = 20;  ///< Along the ray, so many times the tolerance are allowed.

  // The rig.
  double camera_degrees = 0.2;         ///< By how much a knocked camera is usually rotated, about each axis.
  double camera_distances = 0.002;     ///< And moved, as a share of its distance from the bones.
  double offset_frames = 1;            ///< By how much a late camera is usually late.
  double sound_probability = 0.6;      ///< That the calibration is right, and that the timing is.
  double bone_bias_pixels = 0.15;      ///< No bone is placed better than this, over however many frames.
  double negligible_pixels = 0.1;      ///< A smaller correction is not applied, nor
  double negligible_frames = 0.01;     ///< a smaller offset.
  double in_step_frames = 0.05;        ///< With a larger one, a pose needs its neighbours.
  double remeasure_pixels = 0.4;       ///< A correction that moves the views this far has them matched again.
  double stray_parallax_pixels = 0.7;  ///< So does this much parallax on a sound rig,
  double stray_parallax_share = 0.25;  ///< in this share of the frames.
  double faulty_pixels = 1;  ///< A rig that is held, and needs this much, has all its poses flagged.
  double widest_knock = 4;   ///< How far a search goes for the parallax, in usual rotations.
  int timing_reach_frames =
      6;  ///< A run no longer than this borrows as many at each end to measure a faulty rig.
  int most_passes = 6;

  // The uncertainty, and the flags.
  double pixels_per_sample = 12;  ///< Neighbouring pixels share their noise and their clutter.
  double bias_factor = 1.4;       ///< The error that both cameras share, over that in which they differ.
  /// The same for what only the joints tell, since one may be loose in just the direction that is not seen.
  double joint_bias_factor = 2;
  /// The variance of a bone whose inside is guessed from its shape, over what its residuals say: both cameras
  /// bear that guess out alike.
  double guessed_density_variances = 4;
  double least_misfit = 0.22;        ///< The chi-squared that noise alone leaves; a bone with less was lucky.
  double chance_misfit = 0.45;       ///< In a single frame, it seldom leaves more.
  double usual_scatter = 3;          ///< Nor does it make a frame's more times the usual one.
  double clear_deviations = 3;       ///< By which a bone's own images must speak against its joints to count.
  double lone_view_misfit = 0.7;     ///< What is assumed where no second camera tells.
  double least_error_pixels = 0.07;  ///< In a bone's place, however large it is.
  /// With an uncertainty of this share, about one pose in twenty is outside.
  double suspect_of_tolerance = 0.7;
  double apart_of_tolerance = 0.8;  ///< Between a pose and the best fit to its own images.
  double half_seen_share = 0.5;     ///< With less in view, that is named as the cause of an uncertainty.
  double slip_steps = 4;            ///< A step in a joint of so many times those around it is a slip.
  double poor_correlation = 0.2;
  double poor_of_usual = 0.72;
  double least_drop_if_jointed = 0.15;  ///< From its usual correlation, for a bone of a CT to be flagged.
  double poor_of_other_cameras = 0.42;
  double poor_of_other_cameras_if_jointed = 0.3;
  double disagreement_pixels = 1;  ///< Between the cameras, in the outline's place.
  /// Between the rotations that the cameras find alone, times the root of their chi-squared. From half of it
  /// on, the volume's mirror image is tried.
  double twist_degrees = 8;
  double twist_deviations = 4;                  ///< Nor is a twist within this many of its own counted.
  double mirror_margin = 0.7;                   ///< By which that must win.
  double close_margin = 1.8;                    ///< A winner by less may be a look-alike.
  double nearly_all_flagged = 0.8;              ///< If more of a bone's poses are flagged, so are the rest.
  double same_place_share = 0.4;                ///< Of a bone that lies within another.
  double same_place_share_if_convincing = 0.7;  ///< The same for bones of one CT that both fit convincingly.
};

}  // namespace bonetrack
