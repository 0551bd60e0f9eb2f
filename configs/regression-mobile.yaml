# The regression-mobile preset. TextCohesion's maps are an auxiliary loss, so a run of this config
# is also the best initial checkpoint for cohesion-mobile.
method:
  name: regression
  samples: 12
  network: mobile
  channels: [96, 64, 32]
  blocks: [4, 1, 0]
  vertices: 16
  sampling: sidelines
  balance: true
  cyclic: true
  max_positives: 1024
  score: quality
  score_weight: 4.0
  regression_weight: 0.04
  swept_weight: 2.0
  accuracy_weight: [0.0, 0.0]
  accuracy_from: 0.6
  skeleton_weight: 1.5
  suppress_iou: 0.3
  suppress_inside: 0.6
model:
  backbone: mobilenetv4
  widths: null
  imagenet: true
  freeze_stride: 2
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
  min_score: 0.51
  adaptive: true
  tune_score: true
  text_height: null
