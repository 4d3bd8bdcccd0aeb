# The settings of `embodiflow run shift-study`, which also reads the main params.yaml.

shift_study:
  envs:
    MiniGrid-DoorKey-8x8-v0: {max_steps: 64, episodes_per_update: 50, seeds: 3}
    MiniGrid-BlockedUnlockPickup-v0: {max_steps: 200, episodes_per_update: 20, seeds: 1}
  states: 21500  # in place of oracle.states
  steps: 200000  # that each method may take
  test_layouts: 200
  processes: 2
