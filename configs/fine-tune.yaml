# Adapts a preset or a run to your own labels. It has no method section, so it takes the method,
# backbone and widths of --from. The scale comes from the labels and the threshold from validation.
model:
  imagenet: true
  freeze_stride: 2
  norm: batch
data:
  validation: 0.15
  max_validation: 60
  generated: 0.0
  fonts: []
  crops_per_image: 12
  pool_megabytes: 1024
  workers: null
augment:
  size: 320
  tiles: 1
  scale: [0.65, 1.5]
  aspect: 1.2
  shear: 0.0
  rotation: 6.0
  any_rotation: 0.02
  mirror: 0.0
  bend: 0.0
  near_word: 0.7
  word_height: [9.0, 130.0]
  min_height: 5.0
  colour: 0.6
  shade: 0.0
  degrade: 0.2
train:
  steps: 2000
  batch: 16
  optimizer: adam
  learning_rate: 0.001
  weight_decay: 0.05
  schedule: linear
  decay_every: 0.3333333333333333
  warmup: 0.02
  average: 0.06
  validations: 3
  precision: auto
  seed: 0
detect:
  size: 1024
  max_zoom: 1.5
  min_score: 0.6
  adaptive: true
  tune_score: true
  text_height: 22.0
