# The settings of `embodiflow run env-study`, which also reads the main params.yaml.

env_study:  # in place of oracle.states, ppo.episodes and oracle.test_layouts
  states: 21500
  episodes: 100
  test_layouts: 200
