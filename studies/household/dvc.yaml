# Task success from EAI's reference goals: `embodiflow run household-study`.

stages:
  household_study:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_household --wheel build/household/eai.whl
      --eai build/eai.jsonl --train build/split/train.jsonl
      --out studies/household/results.json --exports build/plans
    deps:
      - build/code/study_household.txt
      - build/household/eai.whl
      - build/eai.jsonl
      - build/split/train.jsonl
    params: [fetch]
    outs:
      - build/plans: {cache: false}
      - studies/household/results.json: {cache: false}
    meta: {dag: household-study}
