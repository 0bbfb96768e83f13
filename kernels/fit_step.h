// One step of every fit: Gauss-Newton's curvature, corrected by what the last step showed (BFGS), in a trust
// region. The step never looks at the score, whose masks and neighbours change from one step to the next.

/// Component `row` of a fit's parameters as a mix of the camera's, with rotations divided by the bone's
/// radius.
FUNCTION Float3 world_axis(Transform camera_from_world, int row, float radius_mm) {
  const Float3 unit =
      vector3(row % 3 == 0 ? 1.0f : 0.0f, row % 3 == 1 ? 1.0f : 0.0f, row % 3 == 2 ? 1.0f : 0.0f);
  return times(row < 3 ? 1.0f : 1 / radius_mm, apply_linear(camera_from_world, unit));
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
  const float cosine = sums[kMatchDxDx] - 0.5f * sums[kMatchDD];
  const float sine = sums[kMatchDxDy];
  const float length = sqrtf(cosine * cosine + sine * sine) + 1e-9f;
  const float rare_dd = 0.5f * sums[kMatchDD] - length;
  const float rare_dr =
      0.5f * sums[kMatchDR] -
      ((sums[kMatchDxRx] - 0.5f * sums[kMatchDR]) * cosine + 0.5f * sums[kMatchDxRy] * sine) / length;
  const float ratio = rare_dr * sums[kMatchDD] / (greatest(rare_dd, 1e-3f) * greatest(sums[kMatchDR], 1e-3f));
  return sums[kMatchDxDx] > 0 ? clamped(ratio, -0.5f, 1.2f) : 1;  // Windows have no directions.
}

/// Entry `entry` of a linearisation's Hessian (0..35) and gradient (36..41), and with the last one the rest.
FUNCTION void linearise_camera(GLOBAL Linearisation* linearisation, int entry, LOCAL const float* sums,
                               Transform camera_from_world, float radius_mm) {
  const float dd = sums[kMatchDD] + 1e-3f;
  const float norm = inverse_sqrt(dd * (sums[kMatchRR] + 1e-3f));
  const int row = entry % 6;
  const Float3 axis = world_axis(camera_from_world, row, radius_mm);
  const float jd = along_axis(sums + kMatchJD, axis, row);
  if (entry >= 36) {
    linearisation->gradient[row] = norm * (along_axis(sums + kMatchJR, axis, row) - jd * sums[kMatchDR] / dd);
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
    linearisation->pixels = sums[kMatchPixels];
    linearisation->detail = detail_of(sums);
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

/// `equations` are the cameras' summed curvature (36) and gradient (6). Returns the step's length in mm.
FUNCTION float take_step(FitBatch batch, GLOBAL Fit* fit, GLOBAL FitMemory* memory,
                         LOCAL const float* equations, float radius_mm) {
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
      fall[k] = memory->gradient[k] - equations[36 + k];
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
    for (int k = 0; k < 6; ++k) step[k] = equations[36 + k];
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
    memory->gradient[k] = equations[36 + k];
  }
  UNROLL
  for (int k = 0; k < 36; ++k) memory->curvature[k] = curvature[k];

  Transform pose = fit->world_from_bone;
  const Float3 centre = plus(pose.offset, vector3(step[0], step[1], step[2]));
  pose = compose(rigid_motion(times(1 / radius_mm, vector3(step[3], step[4], step[5])), centre), pose);
  pose.offset = centre;
  fit->world_from_bone = pose;
  ++fit->steps;
  return length;
}

/// One group for each fit. While any still moves, `last_busy_round` follows the batch's round.
KERNEL step_fits(FitBatch batch, GLOBAL Fit* fits, GLOBAL FitMemory* memories, GLOBAL const Model* models,
                 GLOBAL const LevelCamera* cameras, GLOBAL const PatchRoom* rooms,
                 GLOBAL const float* partials, GLOBAL Patch* patches, GLOBAL Linearisation* linearisations,
                 GLOBAL int* last_busy_round) {
  SHARED float sums[kMaxCameras * kMatchSums];
  SHARED float equations[42];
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
                     cameras[camera].projector.camera_from_world, model->radius_mm);
  }
  BARRIER();
  FOR_EACH_ITEM (k, 42) {
    float total = 0;
    for (int camera = 0; camera < count; ++camera) {
      GLOBAL const Linearisation* linearisation = linearisations + first + camera;
      total += linearisation->share *
               (k < 36 ? greatest(linearisation->correlation, 0.2f) * linearisation->hessian[k]
                       : linearisation->gradient[k - 36]);
    }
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
    if (state == kFitMoving &&
        take_step(batch, fit, memories + GROUP_ID, equations, model->radius_mm) > batch.converged_mm) {
      *last_busy_round = batch.round;
    } else {
      fit->state = kFitDone;
    }
  }
  BARRIER();
  FOR_EACH_ITEM (camera, fit->state == kFitMoving ? count : 0) {
    place_patch(patches + first + camera, rooms[first + camera].capacity, cameras[camera].projector, model,
                fit->world_from_bone);
  }
}
