"""The callbacks of a training run, one per job. `training.loop` lists them in order.

A Keras epoch is `train.update_interval` steps. The learning rate, EMA weights and progress are
updated once per epoch.
"""
