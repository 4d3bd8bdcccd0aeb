# Every method of the goal interpreter's paper, cross-validated on EAI: `embodiflow run goal-study`.
# Its outputs are not cached, or `dvc pull` would fail wherever the study has not been run.

vars:
  - runs:
      - {size: small, setting: seen, fold: 0}
      - {size: small, setting: seen, fold: 1}
      - {size: small, setting: seen, fold: 2}
      - {size: small, setting: seen, fold: 3}
      - {size: small, setting: seen, fold: 4}
      - {size: small, setting: unseen, fold: 0}
      - {size: small, setting: unseen, fold: 1}
      - {size: small, setting: unseen, fold: 2}
      - {size: small, setting: unseen, fold: 3}
      - {size: small, setting: unseen, fold: 4}
      - {size: large, setting: seen, fold: 0}
      - {size: large, setting: unseen, fold: 0}

stages:
  scenes:
    wdir: ../..
    cmd: python -m embodiflow.stages study_scenes --out build/scenes.json
    deps: [build/code/study_scenes.txt]
    params: [fetch]
    outs:
      - build/scenes.json: {cache: false}
    meta: {dag: goal-study}

  answers:
    matrix:
      kind: [tuned, prompted]
      run: ${runs}
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_${item.kind}
      --size ${item.run.size} --setting ${item.run.setting} --fold ${item.run.fold}
      --eai build/eai.jsonl --scenes build/scenes.json
      --out build/answers/${item.kind}-${item.run.size}-${item.run.setting}-${item.run.fold}.json
    deps:
      - build/code/study_${item.kind}.txt
      - build/eai.jsonl
      - build/scenes.json
    params: [seed, sft, pools, core, encoder, goal_study]
    outs:
      - build/answers/${item.kind}-${item.run.size}-${item.run.setting}-${item.run.fold}.json:
          cache: false
    meta: {dag: goal-study, queue: gpu}

  summary:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_summary --eai build/eai.jsonl --answers build/answers
      --out studies/goals/results.json --exports build/responses
    deps: [build/code/study_summary.txt, build/eai.jsonl, build/answers]
    outs:
      - build/responses: {cache: false}
      - studies/goals/results.json: {cache: false}
    meta: {dag: goal-study}
