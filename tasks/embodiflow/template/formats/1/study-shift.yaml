# The trained prior where it is wrong, with no more oracle labels: `embodiflow run shift-study`.

vars:
  - ../../params.yaml:shift_study

stages:
  shift:
    foreach: ${shift_study.envs}
    do:
      wdir: ../..
      cmd: >-
        python -m embodiflow.stages study_shift
        --env ${key} --prior build/prior --results studies/shift/${key}.json
      deps: [build/code/study_shift.txt, build/prior]
      params: [seed, ppo, shift_study]
      outs:
        - studies/shift/${key}.json: {cache: false}
      meta: {dag: shift-study, queue: gpu}
