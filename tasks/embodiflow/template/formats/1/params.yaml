# Every hyperparameter, schedule and gate threshold. docs/parameters.md has the profiles.

seed: 0

# --- Data, shared by the goal interpreter and the encoder ---

fetch:
  source: eai-eval==1.0.5  # for pip to download, or the absolute path of that wheel
  sha256: fe09f2a84cfb2451e111d02a2fa57e18797e747b73de23cb036d0d4e6502099f
  every: 1  # keep every nth example

split:  # changing any of these moves examples between the splits
  by: instruction  # or `family`, to hold out whole tasks
  validation: 0.15
  test: 0.15

# --- Goal interpreter ---

affordances:
  commands: 4000  # practice commands, generated from what VirtualHome's objects allow

sft:
  backbone:  # a hub name, or a folder's absolute path; a Llama or Qwen2 chat model
    name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  rank: 16
  alpha: 32
  epochs: 7
  batch_size: 8
  learning_rate: 0.001
  partial_views: 0.5  # share of examples also shown with less: no title, no text or no objects
  practice: 0.6  # share of examples that bring a practice command along
  renamed: 0.1  # share of examples shown with one object renamed
  balance: 0.8  # 0 draws every example equally often, and 1 every task
  processes: 1  # data-parallel processes, one a GPU
  gradient_checkpointing: false

pools:  # K = 1 greedy answer + one group of samples for each temperature
  temperatures: [0.7, 1.2]
  group_size: 4
  top_k: 20
  max_new_tokens: 96
  constrained: true  # allow only valid goals about the scene's objects
  unsure_below: 0.05  # answer "unsure" if the whole pool's probability is less
  recall_weight: 0.3  # of similar training examples' votes, where the model is in doubt
  title_weight: 2.0  # of the votes of training examples that have the request's own title

core:  # loss = sft_weight * SFT + rank_weight * mean(max(0, margin * utility gap - score gap))
  epochs: 1
  batch_size: 8
  learning_rate: 0.0001
  sft_weight: 1.0
  rank_weight: 1.0
  margin: 0.5
  edge_weight: 0.25  # utility = combined F1 + edge_weight * edge F1
  perturbed: 2  # references with one mistake, added to each pool
  partial_views: 0.25
  practice: 0.5
  balance: 0.8
  processes: 1
  gradient_checkpointing: false

# --- Policy ---

oracle:
  env: MiniGrid-UnlockPickup-v0
  states: 21500  # distinct labelled states to train on
  held_out_states: 2000  # for validation, and again for test
  detours: 0.15  # share of random moves, from which the oracle shows how to recover
  validation_layouts: 200
  test_layouts: 1000

prior:
  backbone:  # a BERT
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  epochs: 5
  draws: 8000  # states in an epoch
  batch_size: 48
  learning_rate: 0.0004
  head_learning_rate: 0.0004
  dropout: 0.1
  visit_exponent: 0.4  # a state is drawn in proportion to its visits, to this power

ppo:
  guidance:
    rule: entropy  # the agent's weight: entropy (ULPS), returns, half, decay, prior (0) or agent (1)
    passes: 8  # dropout passes in one estimate
    dropout: 0.1
    bank: 16  # passes kept for each state and reused; 0 draws all of them afresh
  service_dropout: 0.0  # of the registered policy's passes; at 0 it makes one, not nine
  episodes: 400
  episodes_per_update: 50
  max_steps: 64
  hidden_size: 128
  epochs: 8
  batch_size: 128
  learning_rate: 0.001
  gamma: 0.99
  gae_lambda: 0.95
  clip: 0.2
  policy_weight: 1.0
  entropy_weight: 0.01
  value_weight: 0.5
  distill_weight: 1.0  # imitation of the episodes that were won; 0 is the paper's plain PPO

# --- Instruction encoder ---

encoder:
  backbone:  # a BERT
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  trainable_layers: 2
  size: 128
  epochs: 1
  batch_size: 16  # groups of texts that are compared with each other
  learning_rate: 0.0006
  temperature: 0.1
  commands: 3000  # groups of generated commands in an epoch
  repeats: 14  # times that each real example appears in an epoch
  anchor_weight: 30  # how firmly similarities between tasks stay the backbone's

# --- Instruction follower ---

demonstrations:
  envs: [BabyAI-GoToLocal-v0, BabyAI-PickupLoc-v0]
  episodes: 20000
  held_out_episodes: 500  # in each environment, for validation and again for test
  detours: 0.15

follower:
  hidden_size: 256
  epochs: 10
  batch_size: 256
  learning_rate: 0.003
  reworded: 0.7  # share of missions that are put in other words
  noise: 0.2  # added to the task vector, so that wordings nearby work too

# --- Studies, which run on request ---

goal_study:
  backbones:
    small: {name: HuggingFaceTB/SmolLM2-135M-Instruct, revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac}
    large: {name: HuggingFaceTB/SmolLM2-360M-Instruct, revision: a10cc1512eabd3dde888204e902eca88bddb4951}
  endpoint: {url: "", model: ""}  # if set, the prompting baselines ask this OpenAI-compatible server
  pool_ablation_folds: [1]  # unseen folds on which CORE also trains on other pools
  shots: 3
  dpo_beta: 0.1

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

env_study:  # in place of ppo.episodes and oracle.test_layouts
  episodes: 100
  test_layouts: 200

shift_study:
  envs:
    MiniGrid-DoorKey-8x8-v0: {max_steps: 64, episodes_per_update: 50, seeds: 3}
    MiniGrid-BlockedUnlockPickup-v0: {max_steps: 200, episodes_per_update: 20, seeds: 1}
  steps: 200000  # that each method may take
  test_layouts: 200
  processes: 2

# --- Operations ---

gate:  # on validation data, in points out of 100
  confidence: 0.9  # of the paired interval between challenger and champion
  approval: false  # whether a person has to approve a version that passes
  models:  # floor: the least score; margin: how far the interval may reach below the champion
    goal-interpreter: {floor: 75, margin: 5}  # combined F1
    action-prior: {floor: 90, margin: 1}  # accuracy
    ulps-policy: {floor: 95, margin: 2}  # success
    instruction-encoder: {floor: 60, margin: 5}  # MAP@R
    instruction-follower: {floor: 90, margin: 2}  # success

schedules:  # cron, in UTC, for each DAG; one that is not listed runs on new data or on request
  data: "*/5 * * * *"
  goals: "0 1 * * *"
  policy: "0 2 * * 0"
  encoder: "0 3 * * *"

workers:
  gpus: 1  # slots of the `gpu` pool: how many stages train at once
  retries: 2
  timeout_hours: 24
