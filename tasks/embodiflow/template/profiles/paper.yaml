# The papers' models, methods and stated settings, for a GPU of 24 GB or more.
# docs/parameters.md lists the few additions of this project that stay on.
affordances: {commands: 0}
practice: {learning_rate: 0.0002}
sft:
  backbone: {name: Qwen/Qwen2.5-7B-Instruct, revision: null}
  epochs: 3
  learning_rate: 0.0002
  partial_views: 0
  practice: 0
  renamed: 0
  balance: 0
  gradient_checkpointing: true
continuation: {most_new: 0, practice: 0}
pools:
  constrained: false
  score_only: true
  precision: 0
  unsure_below: 0
  recall_weight: 0
  title_weight: 0
core:
  learning_rate: 0.00005
  perturbed: 0
  partial_views: 0
  practice: 0
  balance: 0
  gradient_checkpointing: true
oracle: {view: full, states: 21500, detours: 0}
prior:
  backbone: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  own_view_layers: null
  epochs: 5
  draws: 21500
  batch_size: 16
  learning_rate: 0.00005
  head_learning_rate: 0.00005
  visit_exponent: 1
ppo:
  guidance: {rule: entropy, bank: 0}
  service_dropout: 0.1
  episodes: 1000
  max_steps: 50
  epochs: 5
  batch_size: 16
  learning_rate: 0.00005
  distill_weight: 0
encoder:
  backbone: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  trainable_layers: 2
  learning_rate: 0.0002
