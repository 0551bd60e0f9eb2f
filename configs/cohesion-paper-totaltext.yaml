# TextCohesion as published, for Total-Text: 90 epochs, --from a run of cohesion-paper-pretrain.
# docs/cohesion.md lists which values the paper gives and which are ours.
method:
  name: cohesion
  samples: 40
  decoder: paper
  channels: [256, 128, 64, 32, 16]
  blocks: [0, 0, 0]
  beta: 0.2
  alpha: 30.0
  shorten: 0.4
  self_adjust: true
  gap_weight: 1.0
  skeleton_weight: 3.0
  direction_weight: 1.0
  confidence_weight: 1.0
  dice_weight: 0.0
  skeleton_threshold: 0.5
  direction_threshold: 0.5
  faint_threshold: null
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
  scale: [0.77, 2.04]
  aspect: 3.0
  shear: 0.0
  rotation: 30.0
  any_rotation: 0.0
  mirror: 0.0
  bend: 0.0
  near_word: 0.0
  word_height: [9.0, 130.0]
  min_height: 4.0
  colour: 0.8
  shade: 0.0
  degrade: 0.5
train:
  steps: 14118
  batch: 8
  optimizer: sgd
  learning_rate: 0.0001
  weight_decay: 0.005
  schedule: steps
  decay_every: 0.3333333333333333
  warmup: 0.0
  average: 0.0
  validations: 8
  precision: auto
  seed: 0
detect:
  size: 512
  max_zoom: 16.0
  min_score: 0.6
  adaptive: false
  tune_score: false
  text_height: null
