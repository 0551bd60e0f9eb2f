method:
  name: cohesion
model:
  freeze_stride: 2
