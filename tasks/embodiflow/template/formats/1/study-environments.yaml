# The policy in other environments, and what its agent learns from: `embodiflow run env-study`.

stages:
  environment:
    foreach: [BlockedUnlockPickup, DoorKey-16x16, KeyCorridorS3R2, LavaCrossingS9N2]
    do:
      wdir: ../..
      cmd: >-
        python -m embodiflow.stages study_environment
        --env MiniGrid-${item}-v0 --results studies/environments/${item}.json
      deps: [build/code/study_environment.txt]
      params: [seed, oracle, prior, ppo, env_study]
      outs:
        - studies/environments/${item}.json: {cache: false}
      meta: {dag: env-study, queue: gpu}

  losses:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_losses
      --prior build/prior --data build/oracle --results studies/environments/losses.json
    deps: [build/code/study_losses.txt, build/prior, build/oracle/train.json, build/oracle/test.json]
    params: [seed, ppo]
    outs:
      - studies/environments/losses.json: {cache: false}
    meta: {dag: env-study, queue: gpu}
