# The settings of `embodiflow run room-study`, which also reads the main params.yaml.

room_study:
  oracle:
    env: ULPS-Room-Random-8x4-v0
    states: 21500  # or as many as there are
    held_out_states: 400
    detours: 0.15
    validation_layouts: 1
    test_layouts: 1
  prior:
    backbone: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
    epochs: 7
    draws: 3200
    batch_size: 32
    learning_rate: 0.0001
    head_learning_rate: 0.002
    dropout: 0.1
    visit_exponent: 0.3
  episodes: 1000
  seeds: 5
  processes: 2  # among which the seeds are shared
  ppo_rates: [0.0003, 0.001, 0.003]  # this and the next three: what the baselines are tuned over
  q_rates: [0.1, 0.5, 1.0]
  dqn_rates: [0.0005, 0.002]
  exploring_episodes: [20, 300]
  value_gamma: 0.95
  dropouts: [0.05, 0.1, 0.2]  # the ablation
  passes: [4, 8, 12]
