# Every method of the goal interpreter's paper, cross-validated on EAI: `embodiflow run goal-study`.
# Its outputs are not cached, or `dvc pull` would fail wherever the study has not been run.

vars:
  - runs:
      small-seen-0: {size: small, setting: seen, fold: 0}
      small-seen-1: {size: small, setting: seen, fold: 1}
      small-seen-2: {size: small, setting: seen, fold: 2}
      small-seen-3: {size: small, setting: seen, fold: 3}
      small-seen-4: {size: small, setting: seen, fold: 4}
      small-unseen-0: {size: small, setting: unseen, fold: 0}
      small-unseen-1: {size: small, setting: unseen, fold: 1}
      small-unseen-2: {size: small, setting: unseen, fold: 2}
      small-unseen-3: {size: small, setting: unseen, fold: 3}
      small-unseen-4: {size: small, setting: unseen, fold: 4}
      large-unseen-0: {size: large, setting: unseen, fold: 0}

stages:
  scenes:
    wdir: ../..
    cmd: python -m embodiflow.stages study_scenes --out build/scenes.json
    deps: [build/code/study_scenes.txt]
    params: [fetch]
    outs:
      - build/scenes.json: {cache: false}
    meta: {dag: goal-study}

  tuned:
    foreach: ${runs}
    do:
      wdir: ../..
      cmd: >-
        python -m embodiflow.stages study_tuned
        --size ${item.size} --setting ${item.setting} --fold ${item.fold}
        --eai build/eai.jsonl --scenes build/scenes.json
        --out studies/goals/answers/tuned-${key}.json
      deps: [build/code/study_tuned.txt, build/eai.jsonl, build/scenes.json]
      params: [seed, sft, pools, core, {studies/goals/params.yaml: [goal_study]}]
      outs:
        - studies/goals/answers/tuned-${key}.json: {cache: false}
      meta: {dag: goal-study, queue: gpu}

  product:
    matrix: {setting: [seen, unseen], fold: [0, 1, 2, 3, 4]}
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_product --setting ${item.setting} --fold ${item.fold}
      --eai build/eai.jsonl --commands build/commands.jsonl --scenes build/scenes.json
      --practised build/practice --out studies/goals/pools/${key}.json
    deps:
      - build/code/study_product.txt
      - build/eai.jsonl
      - build/commands.jsonl
      - build/practice
      - build/scenes.json
    params: [seed, affordances, sft, pools, core]
    outs:
      - studies/goals/pools/${key}.json: {cache: false}
    meta: {dag: goal-study, queue: gpu}

  success:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_household_answers --wheel build/household/eai.whl
      --eai build/eai.jsonl --pools studies/goals/pools --out studies/goals/success.json
    deps:
      - build/code/study_household_answers.txt
      - build/household/eai.whl
      - build/eai.jsonl
      - studies/goals/pools
    params: [fetch]
    outs:
      - studies/goals/success.json: {cache: false}
    meta: {dag: goal-study}

  prompted:
    foreach: ${runs}
    do:
      wdir: ../..
      cmd: >-
        python -m embodiflow.stages study_prompted
        --size ${item.size} --setting ${item.setting} --fold ${item.fold}
        --eai build/eai.jsonl --scenes build/scenes.json
        --out studies/goals/answers/prompted-${key}.json
      deps: [build/code/study_prompted.txt, build/eai.jsonl, build/scenes.json]
      params: [seed, fetch, encoder, {studies/goals/params.yaml: [goal_study]}]
      outs:
        - studies/goals/answers/prompted-${key}.json: {cache: false}
      meta: {dag: goal-study, queue: gpu}

  summary:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_summary --eai build/eai.jsonl
      --answers studies/goals/answers --pools studies/goals/pools
      --out studies/goals/results.json --exports build/responses
    deps:
      - build/code/study_summary.txt
      - build/eai.jsonl
      - studies/goals/answers
      - studies/goals/pools
    outs:
      - build/responses: {cache: false}
      - studies/goals/results.json: {cache: false}
    meta: {dag: goal-study}
