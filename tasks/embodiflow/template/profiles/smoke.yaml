# Tiny random models that run every stage in seconds. They learn next to nothing.
fetch: {every: 3}
affordances: {commands: 100, validation: 1}
practice: {learning_rate: 0.01}
sft:
  backbone: {name: "random:tiny-llama", revision: null}
  epochs: 3
  learning_rate: 0.01
  partial_views: 0.5
  practice: 0.5
pools: {max_new_tokens: 32, unsure_below: 0, precision: 0}
core: {partial_views: 0.25, practice: 0.5}
oracle: {states: 600, held_out_states: 100, validation_layouts: 4, test_layouts: 4}
prior:
  backbone: {name: "random:tiny-bert", revision: null}
  epochs: 2
  draws: 600
  learning_rate: 0.002
  head_learning_rate: 0.002
ppo: {episodes: 16, episodes_per_update: 4, max_steps: 16, hidden_size: 16, epochs: 2}
encoder:
  backbone: {name: "random:tiny-bert", revision: null}
  commands: 200
  repeats: 2
demonstrations:
  envs: [BabyAI-GoToLocal-v0, BabyAI-PickupLoc-v0]
  episodes: 200
  held_out_episodes: 4
follower_policy: {hidden_size: 16, epochs: 2}
follower: {texts: 300, hidden_size: 16, epochs: 2}
goal_study:
  backbones:
    small: {name: "random:tiny-llama", revision: null}
    large: {name: "random:tiny-llama", revision: null}
room_study:
  oracle: {states: 300, held_out_states: 30}
  prior: {backbone: {name: "random:tiny-bert", revision: null}, epochs: 1, draws: 300}
  episodes: 8
  seeds: 2
  processes: 1
  ppo_rates: [0.001, 0.003]
  q_rates: [0.5]
  dqn_rates: [0.002]
  exploring_episodes: [4]
  dropouts: [0.1]
  passes: [2, 4]
env_study: {states: 600, episodes: 4, test_layouts: 2}
shift_study:
  envs:
    MiniGrid-DoorKey-8x8-v0: {max_steps: 16, episodes_per_update: 4, seeds: 2}
    MiniGrid-BlockedUnlockPickup-v0: {max_steps: 16, episodes_per_update: 4}
  states: 600
  steps: 200
  test_layouts: 2
  processes: 1
gate:
  min_examples: 0
  models:
    goal-interpreter: {floor: 0, margin: 100}
    action-prior: {floor: 0, margin: 100}
    ulps-policy: {floor: 0, margin: 100}
    instruction-encoder: {floor: 0, margin: 100}
    instruction-follower: {floor: 0, margin: 100}
