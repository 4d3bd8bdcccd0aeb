# The retraining graph. Airflow's DAGs are built from it: docs/stages.md explains `meta`.

stages:
  # Checks params.yaml, and lists the code that each stage imports, wherever it is installed.
  code:
    cmd: python -m embodiflow.stages code --out build/code
    always_changed: true
    outs:
      - build/code:
          cache: false

  fetch:
    cmd: >-
      python -m embodiflow.stages fetch
      --out build/eai.jsonl
    deps:
      - build/code/fetch.txt
    params: [fetch]
    outs:
      - build/eai.jsonl
      - build/metrics/fetch
    meta:
      dag: data

  split:
    cmd: >-
      python -m embodiflow.stages split
      --eai build/eai.jsonl --examples data/examples.jsonl --out build/split
    deps:
      - build/code/split.txt
      - build/eai.jsonl
      - data/examples.jsonl
    params: [split]
    outs:
      - build/split/train.jsonl
      - build/split/validation.jsonl
      - build/split/test.jsonl
      - build/metrics/split
    meta:
      dag: data

  affordances:
    cmd: >-
      python -m embodiflow.stages affordances
      --out build/commands.jsonl
    deps:
      - build/code/affordances.txt
    params: [seed, fetch, affordances]
    outs:
      - build/commands.jsonl
      - build/metrics/affordances
    meta:
      dag: goals

  sft:
    cmd: >-
      python -m embodiflow.stages sft
      --train build/split/train.jsonl --commands build/commands.jsonl --out build/sft
    deps:
      - build/code/sft.txt
      - build/commands.jsonl
      - build/split/train.jsonl
    params: [seed, sft]
    outs:
      - build/sft
      - build/metrics/sft
    meta:
      dag: goals
      queue: gpu

  pools:
    cmd: >-
      python -m embodiflow.stages pools
      --model build/sft --train build/split/train.jsonl --out build/pools.json
    deps:
      - build/code/pools.txt
      - build/sft
      - build/split/train.jsonl
    params: [seed, pools]
    outs:
      - build/pools.json
      - build/metrics/pools
    meta:
      dag: goals
      queue: gpu

  core:
    cmd: >-
      python -m embodiflow.stages core
      --model build/sft --candidates build/pools.json --commands build/commands.jsonl --out build/core
    deps:
      - build/code/core.txt
      - build/commands.jsonl
      - build/sft
      - build/pools.json
    params: [seed, core]
    outs:
      - build/core
      - build/metrics/core
    meta:
      dag: goals
      queue: gpu

  evaluate_goals:
    cmd: >-
      python -m embodiflow.stages evaluate_goals
      --model build/core --data build/split
    deps:
      - build/code/evaluate_goals.txt
      - build/core
      - build/split/train.jsonl
      - build/split/validation.jsonl
      - build/split/test.jsonl
    outs:
      - build/metrics/evaluate_goals
    meta:
      dag: goals
      queue: gpu
      registers:
        name: goal-interpreter
        model: build/core
        validation: build/split/validation.jsonl
        headline: [test_all_f1, test_lookup_f1]

  oracle:
    cmd: >-
      python -m embodiflow.stages oracle
      --out build/oracle
    deps:
      - build/code/oracle.txt
    params: [seed, oracle]
    outs:
      - build/oracle/train.json
      - build/oracle/validation.json
      - build/oracle/test.json
      - build/metrics/oracle
    meta:
      dag: policy

  prior:
    cmd: >-
      python -m embodiflow.stages prior
      --data build/oracle --out build/prior
    deps:
      - build/code/prior.txt
      - build/oracle/train.json
      - build/oracle/validation.json
      - build/oracle/test.json
    params: [seed, prior]
    outs:
      - build/prior
      - build/metrics/prior
    meta:
      dag: policy
      queue: gpu
      registers:
        name: action-prior
        model: build/prior
        validation: build/oracle/validation.json
        headline: [test_accuracy, test_ece]

  ppo:
    cmd: >-
      python -m embodiflow.stages ppo
      --prior build/prior --train build/oracle/train.json --out build/ppo
    deps:
      - build/code/ppo.txt
      - build/prior
      - build/oracle/train.json
    params: [seed, ppo]
    outs:
      - build/ppo
      - build/metrics/ppo
    meta:
      dag: policy
      queue: gpu

  evaluate_policy:
    cmd: >-
      python -m embodiflow.stages evaluate_policy
      --model build/ppo --test build/oracle/test.json
    deps:
      - build/code/evaluate_policy.txt
      - build/ppo
      - build/oracle/test.json
    params: [seed]
    outs:
      - build/metrics/evaluate_policy
    meta:
      dag: policy
      queue: gpu
      registers:
        name: ulps-policy
        model: build/ppo
        validation: build/oracle/validation.json
        headline: [test_success, test_prior_success, test_untrained_agent_success, test_agent_success]

  encoder:
    cmd: >-
      python -m embodiflow.stages encoder
      --train build/split/train.jsonl --out build/encoder
    deps:
      - build/code/encoder.txt
      - build/split/train.jsonl
    params: [seed, encoder]
    outs:
      - build/encoder
      - build/metrics/encoder
    meta:
      dag: encoder
      queue: gpu

  evaluate_encoder:
    cmd: >-
      python -m embodiflow.stages evaluate_encoder
      --model build/encoder --data build/split
    deps:
      - build/code/evaluate_encoder.txt
      - build/encoder
      - build/split/validation.jsonl
      - build/split/test.jsonl
    outs:
      - build/metrics/evaluate_encoder
    meta:
      dag: encoder
      queue: gpu
      registers:
        name: instruction-encoder
        model: build/encoder
        validation: build/split/validation.jsonl
        headline: [test_map_at_r, test_backbone_map_at_r, acceptance]

  demonstrations:
    cmd: >-
      python -m embodiflow.stages demonstrations
      --out build/demonstrations
    deps:
      - build/code/demonstrations.txt
    params: [seed, demonstrations]
    outs:
      - build/demonstrations/train.json
      - build/demonstrations/validation.json
      - build/demonstrations/test.json
      - build/metrics/demonstrations
    meta:
      dag: follower

  follower:
    cmd: >-
      python -m embodiflow.stages follower
      --encoder build/encoder --train build/demonstrations/train.json --out build/follower
    deps:
      - build/code/follower.txt
      - build/encoder
      - build/demonstrations/train.json
    params: [seed, follower]
    outs:
      - build/follower
      - build/metrics/follower
    meta:
      dag: follower
      queue: gpu

  evaluate_follower:
    cmd: >-
      python -m embodiflow.stages evaluate_follower
      --model build/follower --test build/demonstrations/test.json
    deps:
      - build/code/evaluate_follower.txt
      - build/follower
      - build/demonstrations/test.json
    outs:
      - build/metrics/evaluate_follower
    meta:
      dag: follower
      queue: gpu
      registers:
        name: instruction-follower
        model: build/follower
        validation: build/demonstrations/validation.json
        headline: [test_success, test_reworded_success, test_shuffled_success]

metrics:
  - build/metrics/split/metrics.json
  - build/metrics/pools/metrics.json
  - build/metrics/evaluate_goals/metrics.json
  - build/metrics/oracle/metrics.json
  - build/metrics/prior/metrics.json
  - build/metrics/evaluate_policy/metrics.json
  - build/metrics/evaluate_encoder/metrics.json
  - build/metrics/evaluate_follower/metrics.json

plots:
  - SFT loss: {x: step, y: {build/metrics/sft/curves.csv: loss}}
  - CORE loss: {x: step, y: {build/metrics/core/curves.csv: loss}}
  - Prior loss: {x: step, y: {build/metrics/prior/curves.csv: loss}}
  - PPO return: {x: step, y: {build/metrics/ppo/curves.csv: return}}
  - PPO success: {x: step, y: {build/metrics/ppo/curves.csv: success}}
  - PPO agent weight: {x: step, y: {build/metrics/ppo/curves.csv: weight}}
  - Encoder loss: {x: step, y: {build/metrics/encoder/curves.csv: loss}}
  - Follower loss: {x: step, y: {build/metrics/follower/curves.csv: loss}}
  - build/metrics/prior/reliability.png
