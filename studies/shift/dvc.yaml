# A full-view prior where it is wrong, with no more oracle labels: `embodiflow run shift-study`.

stages:
  shift_prior:
    wdir: ../..
    cmd:
      - >-
        python -m embodiflow.stages oracle --set oracle.view=full --set oracle.states=@shift_study.states
        --out build/shift/oracle --report build/shift/reports/oracle
      - >-
        python -m embodiflow.stages prior --data build/shift/oracle
        --out build/shift/prior --report build/shift/reports/prior
    deps: [build/code/study_shift.txt]
    params: [seed, oracle, prior, {studies/shift/params.yaml: [shift_study.states]}]
    outs:
      - build/shift/prior: {cache: false}
    meta: {dag: shift-study, queue: gpu}

  shift:
    foreach: ${shift_study.envs}
    do:
      wdir: ../..
      cmd: >-
        python -m embodiflow.stages study_shift
        --env ${key} --prior build/shift/prior --results studies/shift/${key}.json
      deps: [build/code/study_shift.txt, build/shift/prior]
      params: [seed, ppo, {studies/shift/params.yaml: [shift_study]}]
      outs:
        - studies/shift/${key}.json: {cache: false}
      meta: {dag: shift-study, queue: gpu}
