# The cohesion-base preset. Train it --from cohesion-mobile, whose channels it repeats.
method:
  name: cohesion
  samples: 12
  decoder: mobile
  channels: [192, 96, 48]
  blocks: [4, 1, 0]
  beta: 0.4
  alpha: 30.0
  shorten: 0.4
  self_adjust: false
  gap_weight: 2.5
  skeleton_weight: 0.0
  direction_weight: 0.0
  confidence_weight: 0.05
  dice_weight: 1.0
  skeleton_threshold: 0.3
  direction_threshold: 0.5
  faint_threshold: 0.07
model:
  backbone: mobilenetv4
  widths: [32, 48, 128, 96, 192, 256]
  imagenet: false
  freeze_stride: 0
  norm: batch
data:
  validation: 0.08
  max_validation: 300
  generated: 0.32
  documents: 0.5
  unlabeled: 0.22
  weights: []
  fonts: []
  crops_per_image: 12
  batch_repeats: 1
  pool_megabytes: 1024
  workers: null
augment:
  size: 640
  tiles: 2
  scale: [0.5, 1.6]
  aspect: 1.3
  shear: 0.2
  rotation: 15.0
  any_rotation: 0.15
  quarter_turn: 0.08
  mirror: 0.1
  bend: 0.25
  near_word: 0.8
  word_height: [9.0, 160.0]
  min_height: 5.0
  colour: 0.8
  shade: 0.25
  degrade: 0.25
train:
  steps: 40000
  batch: 4
  optimizer: muon
  learning_rate: 0.001
  weight_decay: 0.1
  schedule: linear
  decay_every: 0.3333333333333333
  warmup: 0.04
  average: 0.03
  validations: 8
  update_interval: 10
  teacher_weight: 1.0
  precision: auto
  seed: 0
detect:
  size: 960
  max_zoom: 1.5
  min_score: 0.78
  adaptive: true
  tune_score: true
  text_height: null
