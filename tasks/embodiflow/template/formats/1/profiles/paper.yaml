# The papers' models and stated settings, for a GPU of 24 GB or more.
sft:
  backbone: {name: Qwen/Qwen2.5-7B-Instruct, revision: null}
  epochs: 3
  learning_rate: 0.0002
  gradient_checkpointing: true
core: {learning_rate: 0.00005, gradient_checkpointing: true}
prior:
  backbone: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  epochs: 5
  draws: 21500
  batch_size: 16
  learning_rate: 0.00005
  head_learning_rate: 0.00005
ppo:
  service_dropout: 0.1
  episodes: 1000
  max_steps: 50
  epochs: 5
  batch_size: 16
  learning_rate: 0.00005
encoder:
  backbone: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  learning_rate: 0.0002
