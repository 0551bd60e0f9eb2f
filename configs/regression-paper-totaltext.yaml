# Polygon regression as published, for Total-Text.
# docs/regression.md lists which values the paper gives and which are ours.
method:
  name: regression
  samples: 40
  network: paper
  channels: [96, 64, 32]
  blocks: [0, 0, 0]
  vertices: 16
  sampling: perimeter
  balance: false
  cyclic: true
  max_positives: 1024
  score: focal
  score_weight: 40.0
  regression_weight: 1.0
  swept_weight: 0.0
  accuracy_weight: [0.01, 1.0]
  accuracy_from: 0.6
  skeleton_weight: 0.0
  suppress_iou: 0.3
  suppress_inside: 1.0
model:
  backbone: vgg16
  imagenet: true
  freeze_stride: 0
  norm: batch
data:
  validation: 0.08
  max_validation: 300
  generated: 0.0
  fonts: []
  crops_per_image: 12
  pool_megabytes: 1024
  workers: null
augment:
  size: 512
  tiles: 1
  scale: [0.5, 2.0]
  aspect: 1.0
  shear: 0.0
  rotation: 30.0
  any_rotation: 0.0
  mirror: 0.0
  bend: 0.0
  near_word: 0.0
  word_height: [9.0, 130.0]
  min_height: 3.0
  colour: 0.0
  shade: 0.0
  degrade: 0.0
train:
  steps: 100000
  batch: 16
  optimizer: adam
  learning_rate: 5.0e-05
  weight_decay: 1.0e-06
  schedule: constant
  decay_every: 0.3333333333333333
  warmup: 0.0
  average: 0.0
  validations: 8
  precision: auto
  seed: 0
detect:
  size: 768
  max_zoom: 16.0
  min_score: 0.7
  adaptive: false
  tune_score: false
  text_height: null
