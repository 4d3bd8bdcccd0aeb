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
      - build/split/checks.jsonl
      - build/metrics/split
    meta:
      dag: data

  # VirtualHome's simulator and scenes, for `embodiflow act`.
  household:
    cmd: >-
      python -m embodiflow.stages household
      --out build/household/eai.whl
    deps:
      - build/code/household.txt
    params: [fetch]
    outs:
      - build/household/eai.whl
    meta:
      dag: data

  affordances:
    cmd: >-
      python -m embodiflow.stages affordances
      --out build/commands.jsonl
    deps:
      - build/code/affordances.txt
    params: [seed, fetch, affordances.commands]
    outs:
      - build/commands.jsonl
      - build/metrics/affordances
    meta:
      dag: goals

  # It reads no example, so new ones leave its result in the cache.
  practice:
    cmd: >-
      python -m embodiflow.stages practice
      --commands build/commands.jsonl --out build/practice
    deps:
      - build/code/practice.txt
      - build/commands.jsonl
    params:
      - seed
      - practice
      - encoder.backbone
      - sft.backbone
      - sft.rank
      - sft.alpha
      - sft.processes
      - sft.sharded
      - sft.gradient_checkpointing
    outs:
      - build/practice
      - build/metrics/practice
    meta:
      dag: goals
      queue: gpu

  # A run fills this folder with the champion, if only examples were added or corrected.
  parent:
    cmd: mkdir -p build/parent
    deps:
      - build/code/parent.txt
      - build/split/train.jsonl
    params: [continuation.most_new, continuation.most_in_a_row]
    outs:
      - build/parent
    meta:
      dag: goals
      continues:
        name: goal-interpreter
        through: core
        key: [instruction, objects]

  # It teaches the parent the new examples, and sft, pools and core then pass that model on.
  # With no parent, it passes the practised adapter on to them.
  continuation:
    cmd: >-
      python -m embodiflow.stages continuation --parent build/parent --model build/practice
      --train build/split/train.jsonl --commands build/commands.jsonl --out build/start
    deps:
      - build/code/continuation.txt
      - build/parent
      - build/practice
      - build/commands.jsonl
      - build/split/train.jsonl
    params:
      - seed
      - sft
      - continuation.repeats
      - continuation.replay
      - continuation.practice
      - continuation.rate
    outs:
      - build/start
      - build/metrics/continuation
    meta:
      dag: goals
      queue: gpu

  sft:
    cmd: >-
      python -m embodiflow.stages sft --model build/start
      --train build/split/train.jsonl --commands build/commands.jsonl --out build/sft
    deps:
      - build/code/sft.txt
      - build/start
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
    params:
      - seed
      - pools.temperatures
      - pools.group_size
      - pools.top_k
      - pools.max_new_tokens
      - pools.constrained
      - pools.budget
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

  calibrate:
    cmd: >-
      python -m embodiflow.stages calibrate
      --model build/core --validation build/split/validation.jsonl --out build/calibration
    deps:
      - build/code/calibrate.txt
      - build/core
      - build/split/validation.jsonl
    params:
      - affordances
      - pools.score_only
      - pools.recall_weight
      - pools.title_weight
      - continuation.validation
    outs:
      - build/calibration/weights.json
      - build/calibration/validation.jsonl
      - build/metrics/calibrate
    meta:
      dag: goals
      queue: gpu

  # Adds the settings that act only on answers, so that a change to one retrains nothing.
  interpreter:
    cmd: >-
      python -m embodiflow.stages interpreter
      --model build/core --calibration build/calibration/weights.json --out build/interpreter
    deps:
      - build/code/interpreter.txt
      - build/calibration/weights.json
      - build/core
    params: [pools]
    outs:
      - build/interpreter

  evaluate_goals:
    cmd: >-
      python -m embodiflow.stages evaluate_goals
      --model build/interpreter --data build/split
    deps:
      - build/code/evaluate_goals.txt
      - build/interpreter
      - build/split/train.jsonl
      - build/calibration/validation.jsonl
      - build/split/test.jsonl
    params: [continuation.test]
    outs:
      - build/metrics/evaluate_goals
    meta:
      dag: goals
      queue: gpu
      registers:
        name: goal-interpreter
        kind: embodiflow.goals.kind:GoalKind
        model: build/interpreter
        train: build/split/train.jsonl
        validation: build/calibration/validation.jsonl
        checks: build/split/checks.jsonl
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
        kind: embodiflow.policy.kind:PriorKind
        model: build/prior
        train: build/oracle/train.json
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
    params:
      - seed
      - oracle.env
      - ppo.guidance
      - ppo.episodes
      - ppo.episodes_per_update
      - ppo.max_steps
      - ppo.hidden_size
      - ppo.epochs
      - ppo.batch_size
      - ppo.learning_rate
      - ppo.gamma
      - ppo.gae_lambda
      - ppo.clip
      - ppo.policy_weight
      - ppo.entropy_weight
      - ppo.value_weight
      - ppo.distill_weight
    outs:
      - build/ppo
      - build/metrics/ppo
    meta:
      dag: policy
      queue: gpu

  # Adds the dropout that the policy plays with, so that a change to it retrains nothing.
  policy:
    cmd: >-
      python -m embodiflow.stages policy
      --model build/ppo --out build/policy
    deps:
      - build/code/policy.txt
      - build/ppo
    params: [ppo.guidance, ppo.service_dropout]
    outs:
      - build/policy

  evaluate_policy:
    cmd: >-
      python -m embodiflow.stages evaluate_policy
      --model build/policy --test build/oracle/test.json
    deps:
      - build/code/evaluate_policy.txt
      - build/policy
      - build/oracle/test.json
    params: [seed, oracle.env]
    outs:
      - build/metrics/evaluate_policy
    meta:
      dag: policy
      queue: gpu
      registers:
        name: ulps-policy
        kind: embodiflow.policy.kind:PolicyKind
        model: build/policy
        train: build/oracle/train.json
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
        kind: embodiflow.encoder.kind:EncoderKind
        model: build/encoder
        train: build/split/train.jsonl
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

  follower_policy:
    cmd: >-
      python -m embodiflow.stages follower_policy
      --train build/demonstrations/train.json --out build/follower_policy
    deps:
      - build/code/follower_policy.txt
      - build/demonstrations/train.json
    params: [seed, follower_policy]
    outs:
      - build/follower_policy
      - build/metrics/follower_policy
    meta:
      dag: follower
      queue: gpu

  follower:
    cmd: >-
      python -m embodiflow.stages follower
      --encoder build/encoder --policy build/follower_policy --out build/follower
    deps:
      - build/code/follower.txt
      - build/encoder
      - build/follower_policy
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
    params: [demonstrations.envs]
    outs:
      - build/metrics/evaluate_follower
    meta:
      dag: follower
      queue: gpu
      registers:
        name: instruction-follower
        kind: embodiflow.follower.kind:FollowerKind
        model: build/follower
        validation: build/demonstrations/validation.json
        headline: [test_success, test_learned_success, test_reworded_success, test_shuffled_success]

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
  - Practice loss: {x: step, y: {build/metrics/practice/curves.csv: loss}}
  - SFT loss: {x: step, y: {build/metrics/sft/curves.csv: loss}}
  - CORE loss: {x: step, y: {build/metrics/core/curves.csv: loss}}
  - Prior loss: {x: step, y: {build/metrics/prior/curves.csv: loss}}
  - PPO return: {x: step, y: {build/metrics/ppo/curves.csv: return}}
  - PPO success: {x: step, y: {build/metrics/ppo/curves.csv: success}}
  - PPO agent weight: {x: step, y: {build/metrics/ppo/curves.csv: weight}}
  - Encoder loss: {x: step, y: {build/metrics/encoder/curves.csv: loss}}
  - Follower loss: {x: step, y: {build/metrics/follower/curves.csv: loss}}
  - build/metrics/prior/reliability.png
