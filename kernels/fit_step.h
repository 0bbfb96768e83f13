// One step of every fit: Gauss-Newton's curvature, corrected by what the last step showed (BFGS), in a trust
// region. The step never looks at the score, whose masks and neighbours change from one step to the next.

/// Component `row` of a fit's parameters as a mix of the camera's, with rotations divided by the bone's
/// radius.
FUNCTION Float3 world_axis(Transform camera_from_world, int row, float radius_mm) {
  return times(row < 3 ? 1.0f : 1 / radius_mm, apply_linear(camera_from_world, unit_along(row % 3)));
}

FUNCTION float along_axis(LOCAL const float* six, Float3 axis, int row) {
  LOCAL const float* three = six + (row < 3 ? 0 : 3);
  return dot3(axis, vector3(three[0], three[1], three[2]));
}

FUNCTION float triangle_at(LOCAL const float* sums, int row, int column) {
  const int low = least_int(row, column);
  return sums[kMatchJJ + low * (11 - low) / 2 + greatest_int(row, column)];
}

FUNCTION float detail_of(LOCAL const float* sums) {
  // In terms of twice the angle of the commonest direction.
  const float cosine = sums[kMatchDxDx] - 0.5f * sums[kMatchSlopeDD];
  const float sine = sums[kMatchDxDy];
  const float length = sqrtf(cosine * cosine + sine * sine) + 1e-9f;
  const float rare_dd = 0.5f * sums[kMatchSlopeDD] - length;
  const float rare_dr =
      0.5f * sums[kMatchSlopeDR] -
      ((sums[kMatchDxRx] - 0.5f * sums[kMatchSlopeDR]) * cosine + 0.5f * sums[kMatchDxRy] * sine) / length;
  const float ratio =
      rare_dr * sums[kMatchSlopeDD] / (greatest(rare_dd, 1e-3f) * greatest(sums[kMatchSlopeDR], 1e-3f));
  return clamped(ratio, -0.5f, 1.2f);
}

/// Entry `entry` of a linearisation's Hessian (0..35) and gradient (36..41), and with the last one the rest.
FUNCTION void linearise_camera(GLOBAL Linearisation* linearisation, int entry, LOCAL const float* sums,
                               Transform camera_from_world, float radius_mm, int robust) {
  const float dd = sums[kMatchDD] + 1e-3f;
  const float norm = inverse_sqrt(dd * (sums[kMatchRR] + 1e-3f));
  const float correlation = clamped(norm * sums[kMatchDR], 0.2f, 0.95f);
  const int row = entry % 6;
  const Float3 axis = world_axis(camera_from_world, row, radius_mm);
  const float jd = along_axis(sums + kMatchJD, axis, row);
  if (entry >= 36) {
    const float jr = along_axis(sums + kMatchJR, axis, row);
    linearisation->gradient[row] = robust ? correlation * jr / dd : norm * (jr - jd * sums[kMatchDR] / dd);
  } else {
    const int column = entry / 6;
    const Float3 second = world_axis(camera_from_world, column, radius_mm);
    float mixed_row[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
      const int r = row / 3 * 3 + k;
      const int c = column / 3 * 3;
      mixed_row[k] = dot3(
          second, vector3(triangle_at(sums, r, c), triangle_at(sums, r, c + 1), triangle_at(sums, r, c + 2)));
    }
    linearisation->hessian[entry] = dot3(axis, vector3(mixed_row[0], mixed_row[1], mixed_row[2])) / dd;
  }
  if (entry == 41) {
    linearisation->correlation = norm * sums[kMatchDR];
    linearisation->share = least(sums[kMatchDD] / (sums[kMatchWhole] + 1e-3f), 1);
    linearisation->weight =
        robust ? dd / correlation : sums[kMatchPixels] * correlation / (1 - correlation * correlation);
    linearisation->pixels = sums[kMatchPixels];
    linearisation->detail = detail_of(sums);
    linearisation->gain = greatest(sums[kMatchGainProduct], 0) / (sums[kMatchGainSquare] + 1e-9f);
  }
}

/// Solves (matrix + ridge) x = vector in place, by Cholesky's method.
FUNCTION void solve_six(const float* matrix, float ridge, float* vector) {
  float lower[36];
  UNROLL
  for (int row = 0; row < 6; ++row) {
    UNROLL
    for (int column = 0; column < 6; ++column) {
      if (column > row) continue;
      float value = matrix[6 * row + column];
      UNROLL
      for (int k = 0; k < 6; ++k) {
        if (k < column) value -= lower[6 * row + k] * lower[6 * column + k];
      }
      // The diagonal holds reciprocals.
      lower[6 * row + column] =
          row == column ? inverse_sqrt(greatest(value + ridge, ridge)) : value * lower[7 * column];
    }
  }
  UNROLL
  for (int row = 0; row < 6; ++row) {
    UNROLL
    for (int k = 0; k < 6; ++k) {
      if (k < row) vector[row] -= lower[6 * row + k] * vector[k];
    }
    vector[row] *= lower[7 * row];
  }
  UNROLL
  for (int row = 5; row >= 0; --row) {
    UNROLL
    for (int k = 0; k < 6; ++k) {
      if (k > row) vector[row] -= lower[6 * k + row] * vector[k];
    }
    vector[row] *= lower[7 * row];
  }
}

FUNCTION float dot_six(const float* a, const float* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
}

/// Makes `curvature` explain the fall of the gradient over `step`, as far as it stays positive (Powell).
FUNCTION void learn_curvature(float* curvature, const float* step, float* fall) {
  float expected[6];
  UNROLL
  for (int k = 0; k < 6; ++k) expected[k] = dot_six(curvature + 6 * k, step);
  const float believed = dot_six(expected, step) + 1e-20f;
  const float found = dot_six(fall, step);
  const float least_share = 0.35f;
  const float mix = found < least_share * believed ? (1 - least_share) * believed / (believed - found) : 1;
  UNROLL
  for (int k = 0; k < 6; ++k) fall[k] = mix * fall[k] + (1 - mix) * expected[k];
  const float measured = mix * found + (1 - mix) * believed;
  UNROLL
  for (int k = 0; k < 36; ++k)
    curvature[k] += fall[k / 6] * fall[k % 6] / measured - expected[k / 6] * expected[k % 6] / believed;
}

// The cameras' summed equations: the curvature and the gradient of the pose, and then the parallax's coupling
// with the pose, its curvature and its gradient.
enum { kPoseGradient = 36, kParallaxCoupling = 42, kParallaxCurvature = 48, kParallaxGradient, kEquations };

/// One camera's term of equation `k`.
FUNCTION float equation_term(GLOBAL const Linearisation* linearisation, Float3 axis, int k) {
  GLOBAL const float* h = linearisation->hessian;
  GLOBAL const float* g = linearisation->gradient;
  if (k >= kPoseGradient && k < kParallaxCoupling) return g[k - kPoseGradient];
  if (k == kParallaxGradient) return dot3(axis, vector3(g[0], g[1], g[2]));
  const float scale = greatest(linearisation->correlation, 0.2f);
  if (k < kPoseGradient) return scale * h[k];
  if (k < kParallaxCurvature) {
    const int row = 6 * (k - kParallaxCoupling);
    return scale * dot3(axis, vector3(h[row], h[row + 1], h[row + 2]));
  }
  return scale *
         dot3(axis, vector3(dot3(axis, vector3(h[0], h[1], h[2])), dot3(axis, vector3(h[6], h[7], h[8])),
                            dot3(axis, vector3(h[12], h[13], h[14]))));
}

/// How a point at `arm` from the centre moves with parameter `k`, where `arm` is in radii.
FUNCTION Float3 rate_of_point(Float3 arm, int k) {
  const Float3 unit = unit_along(k % 3);
  return k < 3 ? unit : cross3(unit, arm);
}

/// One tie's term of equation `k`, as information.
FUNCTION float tie_term(GLOBAL const Tie* tie, GLOBAL const Fit* fit, float radius_mm, int k) {
  const Transform pose = fit->world_from_bone;
  const Transform rest = tie->rest;
  const Float3 arm = times(1 / radius_mm, apply_linear(pose, tie->point));
  const Float3 gap = plus(apply(rest, tie->point), times(-1, apply(pose, tie->point)));
  Float3 bend = vector3(0, 0, 0);
  float chord_squared = 3;
  UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Float3 from = apply_linear(pose, unit_along(axis));
    const Float3 to = apply_linear(rest, unit_along(axis));
    bend = plus(bend, times(0.5f * radius_mm, cross3(from, to)));
    chord_squared -= dot3(from, to);
  }
  const float slack_squared = tie->slack_mm * tie->slack_mm;
  const float of_gap = tie->weight / (slack_squared + dot3(gap, gap));
  const float of_bend =
      tie->weight /
      ((tie->slack_radians * tie->slack_radians + greatest(chord_squared, 0)) * radius_mm * radius_mm);
  const int row = k % 6;
  if (k < kPoseGradient)
    return of_gap * dot3(rate_of_point(arm, row), rate_of_point(arm, k / 6)) +
           (row == k / 6 && row >= 3 ? of_bend : 0);
  if (k < kParallaxCoupling)
    return of_gap * dot3(rate_of_point(arm, row), gap) +
           (row >= 3 ? of_bend * dot3(unit_along(row - 3), bend) : 0);
  // Neighbours are seen with the same parallax.
  if (k == kParallaxCurvature) return tie->weight / slack_squared;
  return k == kParallaxGradient ? -fit->parallax * tie->weight / slack_squared : 0;
}

/// The seventh parameter's step, with the pose eliminated. `step` gains what keeps the pose's gradient as it
/// is.
FUNCTION float parallax_step(FitBatch batch, float parallax, LOCAL const float* equations, float ridge,
                             float* step) {
  float curvature[36];
  float coupling[6];
  float response[6];
  UNROLL
  for (int k = 0; k < 36; ++k) curvature[k] = equations[k];
  UNROLL
  for (int k = 0; k < 6; ++k) {
    coupling[k] = equations[kParallaxCoupling + k];
    response[k] = coupling[k];
  }
  solve_six(curvature, ridge, response);
  const float spring = batch.parallax_spring * (equations[0] + equations[7] + equations[14]) / 12 + 1e-12f;
  const float stiffness = greatest(equations[kParallaxCurvature] - dot_six(coupling, response), 0) + spring;
  const float force = equations[kParallaxGradient] - dot_six(coupling, step) - spring * parallax;
  const float change = clamped(force / stiffness, -batch.pixel_mm, batch.pixel_mm);
  UNROLL
  for (int k = 0; k < 6; ++k) step[k] -= change * response[k];
  return change;
}

/// One camera shows depth only by the bone's size, so a step along its ray is to count for as much as it
/// moves the outline. A translation t then stands for t + deep (deep . t).
FUNCTION Float3 depth_stretch(Transform camera_from_world, Float3 centre_in_camera, float radius_mm) {
  const float distance = sqrtf(dot3(centre_in_camera, centre_in_camera)) + 1e-6f;
  const Float3 ray = vector3(dot3(apply_linear(camera_from_world, unit_along(0)), centre_in_camera),
                             dot3(apply_linear(camera_from_world, unit_along(1)), centre_in_camera),
                             dot3(apply_linear(camera_from_world, unit_along(2)), centre_in_camera));
  return times(sqrtf(greatest(0.5f * distance / radius_mm - 1, 0)) / distance, ray);
}

FUNCTION void stretch_three(LOCAL float* first, int stride, Float3 deep) {
  const float along = dot3(deep, vector3(first[0], first[stride], first[2 * stride]));
  first[0] += along * deep.x;
  first[stride] += along * deep.y;
  first[2 * stride] += along * deep.z;
}

FUNCTION void stretch_equations(LOCAL float* equations, Float3 deep) {
  for (int row = 0; row < 7; ++row) stretch_three(equations + 6 * row, 1, deep);
  for (int column = 0; column < 6; ++column) stretch_three(equations + column, 6, deep);
}

/// Returns the step's length in mm.
FUNCTION float take_step(FitBatch batch, GLOBAL Fit* fit, GLOBAL FitMemory* memory,
                         LOCAL const float* equations, float radius_mm, Float3 deep) {
  float curvature[36];
  float step[6];
  UNROLL
  for (int k = 0; k < 36; ++k)
    curvature[k] = fit->steps == 0 ? equations[k] : 0.25f * equations[k] + 0.75f * memory->curvature[k];
  if (fit->steps > 0) {
    float fall[6];
    UNROLL
    for (int k = 0; k < 6; ++k) {
      step[k] = memory->step[k];
      fall[k] = memory->gradient[k] - equations[kPoseGradient + k];
    }
    learn_curvature(curvature, step, fall);
  }
  const float trace =
      equations[0] + equations[7] + equations[14] + equations[21] + equations[28] + equations[35];
  const float longest = 1.5f * batch.pixel_mm;
  float ridge = batch.damping * trace / 6 + 1e-12f;
  float length = 0;
  // More ridge shortens a step in its weak directions first, where it is least to be believed.
  for (int retry = 0; retry < 4 && (retry == 0 || length > longest); ++retry) {
    UNROLL
    for (int k = 0; k < 6; ++k) step[k] = equations[kPoseGradient + k];
    solve_six(curvature, ridge, step);
    length = sqrtf(dot_six(step, step));
    ridge *= 4;
  }
  const int is_number = length < 1e30f;
  if (!is_number) return 0;
  const float shorten = length > longest ? longest / length : 1;
  UNROLL
  for (int k = 0; k < 6; ++k) {
    step[k] *= shorten;
    memory->step[k] = step[k];
    memory->gradient[k] = equations[kPoseGradient + k];
  }
  UNROLL
  for (int k = 0; k < 36; ++k) memory->curvature[k] = curvature[k];
  if (batch.parallax_spring > 0) {
    const float change = parallax_step(batch, fit->parallax, equations, ridge / 4, step);
    fit->parallax += change;
    length = sqrtf(length * length + 0.25f * change * change);
  }

  Transform pose = fit->world_from_bone;
  const Float3 translation = vector3(step[0], step[1], step[2]);
  const Float3 centre = plus(pose.offset, plus(translation, times(dot3(deep, translation), deep)));
  pose = compose(rigid_motion(times(1 / radius_mm, vector3(step[3], step[4], step[5])), centre), pose);
  pose.offset = centre;
  fit->world_from_bone = pose;
  ++fit->steps;
  return length;
}

/// One group for each fit. While any still moves, `last_busy_round` follows the batch's round.
KERNEL step_fits(FitBatch batch, GLOBAL Fit* fits, GLOBAL FitMemory* memories, GLOBAL const Tie* ties,
                 GLOBAL const Model* models, GLOBAL const LevelCamera* cameras, GLOBAL const PatchRoom* rooms,
                 GLOBAL const float* partials, GLOBAL Patch* patches, GLOBAL Linearisation* linearisations,
                 GLOBAL int* last_busy_round) {
  SHARED float sums[kMaxCameras * kMatchSums];
  SHARED float equations[kEquations];
  GLOBAL Fit* fit = fits + GROUP_ID;
  GLOBAL const Model* model = models + fit->model;
  const int state = fit->state;
  const int count = is_matched(state) ? batch.camera_count : 0;
  const int first = GROUP_ID * batch.camera_count;
  FOR_EACH_ITEM (i, count * kMatchSums) {
    sums[i] =
        total_of(partials + (size_t)(first + i / kMatchSums) * (size_t)batch.groups_per_patch * kMatchSums,
                 batch.groups_per_patch, kMatchSums, i % kMatchSums);
  }
  BARRIER();
  FOR_EACH_ITEM (i, count * 42) {
    const int camera = i / 42;
    linearise_camera(linearisations + first + camera, i % 42, sums + camera * kMatchSums,
                     rooms[first + camera].camera_from_world, model->radius_mm,
                     batch.robust && !model->opaque);
  }
  BARRIER();
  // Metal is as dark as the image allows, which its edge tells better than its curvature.
  FOR_EACH_ITEM (camera, model->opaque ? 0 : count) {
    patches[first + camera].gain = linearisations[first + camera].gain;
    patches[first + camera].is_gain_matched = 1;
    fit->gains[camera] = linearisations[first + camera].gain;
  }
  FOR_EACH_ITEM (k, kEquations) {
    float total = 0;
    float weight = 1;
    for (int camera = first; camera < first + count; ++camera) {
      total += linearisations[camera].share *
               equation_term(linearisations + camera, rooms[camera].parallax_axis, k);
      weight += greatest(linearisations[camera].weight, 0) / (float)count;
    }
    for (int tie = 0; state == kFitMoving && tie < fit->tie_count; ++tie)
      total += tie_term(ties + fit->first_tie + tie, fit, model->radius_mm, k) / weight;
    equations[k] = total;
  }
  BARRIER();
  if (ITEM_ID == 0 && state != kFitDone) {
    float share = 1e-6f;
    float correlation = 0;
    float detail = 0;
    for (int camera = first; camera < first + count; ++camera) {
      share += linearisations[camera].share;
      correlation += linearisations[camera].share * linearisations[camera].correlation;
      detail += linearisations[camera].share * linearisations[camera].detail;
    }
    fit->share = share / (float)batch.camera_count;
    fit->correlation = correlation / share;
    fit->detail = detail / share;
    fit->measured_pose = fit->world_from_bone;
    fit->measured_parallax = fit->parallax;
    Float3 deep = vector3(0, 0, 0);
    if (state == kFitMoving && batch.camera_count == 1) {
      deep = depth_stretch(rooms[first].camera_from_world, patches[first].view.centre, model->radius_mm);
      stretch_equations(equations, deep);
    }
    if (state == kFitMoving &&
        take_step(batch, fit, memories + GROUP_ID, equations, model->radius_mm, deep) > batch.converged_mm) {
      *last_busy_round = batch.round;
    } else {
      fit->state = kFitDone;
    }
  }
  BARRIER();
  FOR_EACH_ITEM (camera, fit->state == kFitMoving ? count : 0) {
    place_patch(patches + first + camera, rooms + first + camera, cameras[camera].projector, model, fit);
  }
}
