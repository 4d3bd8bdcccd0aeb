# Whether guidance by uncertainty helps the trained prior: `embodiflow run guidance-study`.

stages:
  guidance:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_guidance --seeds 3 --starts 200
      --prior build/prior --data build/oracle --results studies/guidance/results.json
    deps:
      - build/code/study_guidance.txt
      - build/prior
      - build/oracle/train.json
      - build/oracle/validation.json
      - build/oracle/test.json
    params: [seed, oracle.env, ppo]
    outs:
      - studies/guidance/results.json: {cache: false}
    meta: {dag: guidance-study, queue: gpu}
