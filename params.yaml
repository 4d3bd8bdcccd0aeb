# Every hyperparameter, schedule and gate threshold. docs/parameters.md has the profiles.

workspace_format: 2  # `embodiflow upgrade` keeps it

seed: 0

# --- Data, shared by the goal interpreter and the encoder ---

fetch:
  source: eai-eval==1.0.5  # for pip to download, or the absolute path of that wheel
  sha256: fe09f2a84cfb2451e111d02a2fa57e18797e747b73de23cb036d0d4e6502099f
  every: 1  # keep every nth example; 0 leaves EAI out

split:  # changing any of these moves examples between the splits
  by: instruction  # or `family`, to hold out whole tasks
  validation: 0.15
  test: 0.15

# --- Goal interpreter ---

affordances:
  commands: 11000  # generated practice commands; 0 leaves them and their validation examples out
  validation: 20  # validation examples of each kind of everyday speech, at most

practice:  # the adapter's first training, which new examples do not repeat
  epochs: 1
  batch_size: 16
  learning_rate: 0.0012

sft:
  backbone:  # a hub name, or a folder's absolute path; a causal language model
    name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  rank: 16
  alpha: 32
  epochs: 6
  budget: 24000  # the most examples to draw, over all epochs
  batch_size: 8
  learning_rate: 0.0007
  partial_views: 0.8  # share of examples also shown with no title, and with more objects or none
  practice: 1.0  # practice commands that each example brings along
  renamed: 0.1  # share of examples shown with one object renamed
  balance: 0.8  # 0 draws every example equally often, and 1 every task
  processes: 1  # one for each GPU
  sharded: false  # whether the processes split the backbone's weights between them (FSDP)
  gradient_checkpointing: false

pools:  # K = 1 greedy answer + one group of samples for each temperature
  temperatures: [0.7, 1.2]
  group_size: 4
  top_k: 20
  max_new_tokens: 96  # or more, where a goal that it trained on needs more
  constrained: true  # allow only valid goals about the scene's objects
  budget: 1000  # the most examples to sample pools for, and to run CORE on
  # The next five act only on answers: a change makes a new version, and retrains nothing.
  score_only: false  # rank by mean token log-probability alone, as the paper does
  precision: 0.85  # the share of the goals given that should be right; the least sure are declined
  unsure_below: 0.05  # also decline if the whole pool's probability is less
  recall_weight: 0.3  # of similar training examples' votes, where the model is in doubt
  title_weight: 2.0  # of the votes of training examples that have the request's own title

core:  # loss = sft_weight * SFT + rank_weight * mean(max(0, margin * utility gap - score gap))
  epochs: 1
  batch_size: 8
  learning_rate: 0.0002
  sft_weight: 1.0
  rank_weight: 1.0
  margin: 0.5
  edge_weight: 0.25  # utility = combined F1 + edge_weight * edge F1
  perturbed: 2  # references with one mistake, added to each pool
  partial_views: 1.0
  practice: 4.0
  balance: 0.8
  processes: 1
  sharded: false
  gradient_checkpointing: false

continuation:  # when only examples were added or corrected, the champion is trained on
  most_new: 200  # with more new examples than this, it trains afresh; 0 always does
  most_in_a_row: 10  # and so it does after this many continuations
  repeats: 8  # times that each new example is shown
  replay: 1.5  # old examples that are shown for each of those
  practice: 0.2  # practice commands that each example brings along
  rate: 0.5  # of sft.learning_rate
  validation: 1000  # the size of the samples on which a continued model is measured
  test: 300

# --- Policy ---

oracle:
  env: MiniGrid-UnlockPickup-v0
  # `own`: only what the agent has seen in its 7x7 view. `full`: the whole grid.
  view: auto  # `own`, unless there is lava, a wall without doors, or no time to explore
  states: 12000  # distinct labelled states to train on
  held_out_states: 2000  # for validation, and again for test
  detours: 0.15  # share of random moves, from which the oracle shows how to recover
  validation_layouts: 200
  test_layouts: 1000

prior:
  backbone:  # a text encoder
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  own_view_layers: 2  # how many of a BERT's layers to keep under the own view; null keeps all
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
  service_dropout: 0.0  # of the registered policy's passes; at 0 it makes one. It retrains nothing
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
  backbone:  # a text encoder
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  trainable_layers: null  # from the top; null is 2, or half of a backbone that has more than 6
  size: 128
  epochs: 1
  batch_size: 16  # groups of texts that are compared with each other
  learning_rate: 0.0007
  temperature: 0.1
  commands: 2500  # groups of generated commands in an epoch
  repeats: 6  # times that each real example appears in an epoch
  budget: 3000  # the most real examples in an epoch, repeats included
  anchor_weight: 28  # how firmly a vector stays near what the backbone makes of its key words

# --- Instruction follower ---

demonstrations:
  envs: [BabyAI-GoToLocal-v0, BabyAI-PickupLoc-v0, BabyAI-PutNextLocal-v0, BabyAI-BossLevel-v0]
  episodes: 4000  # in all
  held_out_episodes: 200  # in each environment, for validation and again for test
  detours: 0.1

follower_policy:  # the learned policy, which imitates the demonstrations
  hidden_size: 128
  epochs: 20
  batch_size: 256
  learning_rate: 0.004

follower:  # the reader of missions
  texts: 180000  # generated missions, and texts that are none
  hidden_size: 64
  epochs: 1
  batch_size: 32
  learning_rate: 0.008
  reworded: 0.9  # share of missions that are put in other words
  noise: 1.3  # added to the words' vectors, so that words nearby work too

# --- Operations ---

gate:  # on validation data, in points out of 100
  confidence: 0.9  # of the paired interval between challenger and champion
  approval: false  # whether a person has to approve a version that passes
  min_examples: 30  # with fewer validation examples, a version waits for a person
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
