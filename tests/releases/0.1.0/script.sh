#!/usr/bin/env bash
# Every command but serve, with each of its flags.
set -Eeuo pipefail
trap 'echo "script.sh, line $LINENO: $BASH_COMMAND" >&2' ERR

# exits CODE COMMAND...
exits() {
  local code=0
  "${@:2}" || code=$?
  ((code == $1))
}

cfg=trial/trial.cfg
truth=trial/truth.tra
start=trial/start.tra
edges=trial/edges.vie
cpu=(--backend cpu)
device=(--backend cpu --device 0 --threads 2 --reduction portable --profile)
opening=(--calibration-unit mm --frame-rate 100 --relink trial)
classic=(--filters "$edges" --background-threshold 0.01)
mkdir work

bonetrack --version | grep -Eq '^bonetrack [0-9]+\.[0-9]+\.[0-9]+'
bonetrack --help | grep -c track
bonetrack help track | grep -c -e --start
bonetrack --manual | grep -c '^\.TH'
bonetrack devices
bonetrack devices --json >layouts/devices.json

# convert. The flags of `unusual` say how to read six.tra, so what they give must be the truth again.
bonetrack convert $truth -o numbers/rows.tra
bonetrack convert $truth --output numbers/columns.tra --layout columns --separator space
bonetrack convert $truth -o numbers/degrees.tra --layout six
bonetrack convert $truth -o numbers/six.tra --layout six --unit cm --angles radians
unusual=(--track-unit cm --track-angles radians --track-layout six)
six=numbers/six.tra
bonetrack convert $six "${unusual[@]}" -o poses/from_six.tra
bonetrack convert numbers/columns.tra -o poses/from_columns.tra
bonetrack convert $truth --bones 0 -o work/femur.tra
bonetrack convert $truth --bones 1 -o numbers/tibia.tra
bonetrack convert work/femur.tra numbers/tibia.tra -o poses/joined.tra
bonetrack convert $truth --names femur,tibia --bones tibia,femur --unit cm -o numbers/bodies.csv
bonetrack convert numbers/bodies.csv --track-unit cm --bones femur,tibia -o poses/from_xmalab.tra
bonetrack convert knee.bonetrack --track départ -o numbers/start.tra

# new
project=layouts/from_cfg.bonetrack
bonetrack new --from $cfg --poses $six "${unusual[@]}" "${opening[@]}" --filters $edges -o $project
bonetrack convert $truth -o $project --save-as beads
stored=(--track beads --track-unit mm --track-angles degrees --track-layout auto)
bonetrack new --from $cfg --poses $project --track beads -o work/copy.bonetrack
for _ in first again; do
  bonetrack new --output layouts/parts.bonetrack --force --calibration-unit cm \
    --calibration extras/camera.txt --video extras/video.tif --frame-offset 1 --mirror 0 \
    --lookup-table extras/lookup.csv --undistorted \
    --bone trial/volumes/femur.tif --voxel-size 2,2,2 --flip 1,0,0 --bone extras/implant.stl --names femur,stem
done
bonetrack new -o layouts/labelled.bonetrack --calibration trial/calibration/cam1.txt --video trial/cam1 \
  --ct extras/ct.nrrd --labels extras/bones.seg.nrrd

# track
known=(--start "$start" "${cpu[@]}")
bonetrack track $cfg "${known[@]}" -o poses/tracked.tra --report layouts/tracked.json --truth $truth
bonetrack track $cfg "${cpu[@]}" --bones femur --frames 0:0 -o poses/found.tra
bonetrack track $cfg --start $six "${unusual[@]}" "${opening[@]}" "${device[@]}" --frames 2:1 --keep-keys \
  --method auto --cost zncc --contact --no-steady --seed 5 --output poses/kept.tra
bonetrack track $cfg "${cpu[@]}" --bones tibia --frames 0:0 -o poses/landmarks.tra \
  --landmark tibia:0:10,30,-14:96.4,113.4:93.7,113.0 \
  --landmark tibia:0:46,46,-28:125.1,125.9:102.8,122.8 \
  --landmark tibia:0:22,26,-50:102.0,140.5:103.2,139.2
bonetrack track $cfg "${known[@]}" --bones femur --frames 0:0 --point femur:0:112.3,72.5:105.9,72.4 -o poses/point.tra
bonetrack track $cfg "${known[@]}" "${classic[@]}" --bones 0 --frames 0:0 -o poses/swarm.tra --method pso \
  --cost ncc --guess current --repeats 1 --particles 10 --max-epochs 10 --max-stalls 5 --range 0.3
bonetrack track $cfg "${known[@]}" "${classic[@]}" --bones 1 --frames 0:0 -o poses/simplex.tra --method simplex
bonetrack track $cfg "${known[@]}" --frames 0:0 -o layouts/tracked.csv
bonetrack track $project --track beads "${cpu[@]}" --frames 0:1 -o $project
bonetrack convert $project -o work/current.tra
bonetrack convert $project --track tracked -o work/named.tra
cmp work/current.tra work/named.tra
bonetrack track study/damaged.bonetrack "${known[@]}" --bones 1 --report layouts/suspect.json -o work/suspect.tra
bonetrack track $project --track beads "${cpu[@]}" --frames 0:0 --save-as again -o $project

# cost and render
for cost in auto gradient zncc ncc sad hdist; do
  bonetrack cost $cfg --poses $truth "${cpu[@]}" --frames 0:0 --cost $cost >layouts/cost_$cost.csv
done
bonetrack cost $project "${stored[@]}" "${opening[@]}" "${device[@]}" "${classic[@]}" --cost ncc --bones tibia \
  --json >layouts/cost.json
bonetrack render $cfg --poses $start "${cpu[@]}" -o layouts/images
for image in drr radiograph composite mask; do
  bonetrack render $project "${stored[@]}" "${opening[@]}" "${device[@]}" "${classic[@]}" --image $image \
    --frames 1:1 --bones femur --width 64 --format png --output layouts/images
done
bonetrack render $cfg --poses $start "${cpu[@]}" --image drr --format tif -o layouts/images

# smooth, joints and compare
bonetrack smooth $cfg --poses $six "${unusual[@]}" "${opening[@]}" --cutoff 30 --order 2 --max-gap 3 \
  --frames 0:3 --bones femur,tibia --residual layouts/residual.csv --json -o poses/smooth.tra >layouts/smooth.json
sed '2s/[^,]*/NaN/g' $truth >work/gap.tra
bonetrack smooth $cfg --poses work/gap.tra --fill-only --output poses/filled.tra
bonetrack smooth $project --track beads --cutoff 30 -o $project
bonetrack smooth $project --track beads --cutoff 20 -o $project --save-as gentle

bonetrack joints $cfg --poses $truth >numbers/joint.csv
for angles in xzy yxz yzx zxy zyx grood-suntay; do
  bonetrack joints $cfg --poses $six "${unusual[@]}" "${opening[@]}" --angles $angles -o numbers/joint_$angles.csv
done
printf '30,30,-30\n30,30,0\n30,50,-20\n' >work/landmarks.csv
bonetrack joints $project --track beads --proximal tibia --distal femur --proximal-frame work/landmarks.csv \
  --landmark-axes zx --mirror x --frames 1:3 --output numbers/joint.mot
bonetrack joints $project --track beads --proximal-frame inertia --distal-frame inertia --angles grood-suntay \
  --neutral 0 --helical --distance -o layouts/joint.csv
bonetrack joints $project --track beads --neutral-poses $start --helical-step 1 --json >layouts/joint.json

bonetrack compare $truth poses/tracked.tra --trial $cfg --json -o layouts/differences.csv >layouts/compare.json
bonetrack compare $project $six --trial $cfg "${stored[@]}" "${opening[@]}" --frames 1:3 --bones tibia \
  --second-track-unit cm --second-track-angles radians --second-track-layout six \
  --limit-mm 0.5 --limit-degrees 1 --output numbers/differences.csv
bonetrack compare $project $project --track beads --second-track six

# export and report
bonetrack export $cfg --poses $six "${unusual[@]}" "${opening[@]}" -o numbers/bones.mot
bonetrack export $cfg --poses $truth --unit cm --bones tibia --frames 1:2 --output numbers/export.csv
bonetrack export $project --track beads -o layouts/bones.glb
bonetrack export $project --track beads --playback 10 -o layouts/bones.gltf
bonetrack export $project --track beads "${device[@]}" --width 64 -o layouts/overlay.mp4
bonetrack report $cfg --poses poses/tracked.tra --track-report layouts/tracked.json "${cpu[@]}" -o layouts/run.html
bonetrack report $project "${stored[@]}" "${opening[@]}" "${device[@]}" "${classic[@]}" --frames 0:1 --bones 0 \
  --title "Knee 7" --worst 1 --output layouts/judged.html
grep -q "Knee 7" layouts/judged.html

# batch. The first result lies beside its start, in that start's layout.
cp numbers/columns.tra layouts/keys.tra
cp $edges cam1.vie
cp $edges cam2.vie
cat >batch.xml <<XML
<Batch>
  <Trial>$cfg</Trial>
  <Pivot id="1">1,0,0,0,0,1,0,0,0,0,1,0,-30,-30,30,1</Pivot>
  <TrackingData Matrix="1" Rows="0" Commas="0" cm="0" rad="0" interpolate="0">layouts/keys.tra</TrackingData>
  <TrackingOptions Start="1" End="1" Guess="0" Iterations="1"/>
</Batch>
XML
bonetrack batch.xml "${cpu[@]}" --method simplex
bonetrack convert layouts/keys_tracked.tra --track-layout columns -o poses/batch.tra
mkdir layouts/batch
cp $start work
bonetrack batch layouts/batch/batch.xml --create $project --start work/start.tra "${stored[@]}" "${opening[@]}" \
  --frames 0:1 --guess previous --repeats 1 --filters $edges
bonetrack batch layouts/batch/batch.xml --bones femur,tibia --method auto --seed 2 "${device[@]}"
cp work/start_tracked.tra poses

# info
cp extras/lookup.csv work/cam_LUT.csv
bonetrack info $cfg
bonetrack info $project --json "${stored[@]}" "${opening[@]}" >layouts/info_project.json
for file in $cfg trial/calibration/cam1.txt trial/cam1 extras/video.tif extras/ct.nrrd extras/implant.stl $truth \
  $edges batch.xml work/cam_LUT.csv; do
  bonetrack info "$file" --json >"layouts/info_${file##*/}.json"
done

# study. A stand-in for sbatch notes what it is given and runs the one task of the job.
printf 'trial,name,start,frames\n%s,walk,%s,0:0\nabsent.cfg,lost,,\n' $cfg $start >trials.csv
exits 2 bonetrack study trials.csv -o work/results "${cpu[@]}" --device 0 --jobs 1 --threads 2
bonetrack study trials.csv --output work/results --only walk "${cpu[@]}" --json >layouts/study_done.json
bonetrack study trials.csv -o work/results --status --json >layouts/study.json
grep -q '^walk,done,2,' work/results/summary.csv
grep -q '^lost,failed,' work/results/summary.csv
cp work/results/{summary.csv,walk/report.json,walk/log.txt} layouts
cp work/results/walk/poses.tra poses/study.tra
cat >work/sbatch <<'SH'
#!/usr/bin/env bash
echo "$@" >work/submitted
SLURM_ARRAY_TASK_ID=0 bash "${@: -1}" >&2
echo 1
SH
chmod +x work/sbatch
PATH=$PWD/work:$PATH bonetrack study trials.csv -o work/cluster --only walk "${cpu[@]}" --slurm --sbatch=--time=5 --wait
grep -q -e --time=5 work/submitted work/cluster/slurm/job.sh
cp work/cluster/walk/poses.tra poses/cluster.tra

# synth and bench. What they draw and measure is free to change.
bonetrack synth -o layouts/synth --bone-count 1 --cameras 2 --frames 2 --size 32 --seed 2 --preset hard --peak-mm 1 \
  --peak-degrees 1 --dose 2 --placement inside --impact --without all --with blur,gamma
bonetrack synth --output work/own --from $cfg --poses $truth --bones femur --frames 1 --size 32 --without all
bonetrack bench --workload drr --variant simd-threads --frames 2 --repeats 1 "${device[@]}" --export-drr work/drr \
  --json >layouts/bench.json
exits 2 bonetrack bench --data absent --workload drr "${cpu[@]}"

# Exit codes: 2 for bad usage or input, 3 for a device, 130 after Ctrl-C, 1 for the rest.
exits 2 bonetrack
exits 2 bonetrack trak
exits 2 bonetrack track $cfg
exits 2 bonetrack track $cfg -o work/none.tra --no-such-flag
exits 2 bonetrack track $cfg -o work/none.tra --method none
exits 2 bonetrack track absent.cfg -o work/none.tra
exits 2 bonetrack track $cfg -o work/none.tra --bones skull
exits 2 bonetrack smooth $cfg --poses $truth --cutoff 10 -o work/none.tra
exits 2 bonetrack new --from $cfg -o $project
exits 3 bonetrack track $cfg -o work/none.tra --backend cuda --device 63
exits 1 bonetrack info $cfg >/dev/full
[[ ! -e work/none.tra ]]
exits 130 timeout --preserve-status --foreground -s INT 1 \
  bonetrack track $cfg "${known[@]}" --method pso --repeats 100 -o work/endless.tra
