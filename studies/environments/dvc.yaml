# The policy in other environments, and what its agent learns from: `embodiflow run env-study`.
# Every policy here has the full view and the paper's rule.

stages:
  environment:
    foreach: [BlockedUnlockPickup, DoorKey-16x16, KeyCorridorS3R2, LavaCrossingS9N2]
    do:
      wdir: ../..
      cmd:
        - >-
          python -m embodiflow.stages oracle --set oracle.view=full --set oracle.states=@env_study.states
          --set oracle.env=MiniGrid-${item}-v0 --set oracle.test_layouts=@env_study.test_layouts
          --out build/environments/${item}/oracle --report build/environments/${item}/reports/oracle
        - >-
          python -m embodiflow.stages prior --data build/environments/${item}/oracle
          --out build/environments/${item}/prior --report build/environments/${item}/reports/prior
        - >-
          python -m embodiflow.stages ppo --set ppo.episodes=@env_study.episodes
          --set ppo.guidance.rule=entropy
          --prior build/environments/${item}/prior --train build/environments/${item}/oracle/train.json
          --out build/environments/${item}/ppo --report build/environments/${item}/reports/ppo
        - >-
          python -m embodiflow.stages policy --set ppo.guidance.rule=entropy
          --model build/environments/${item}/ppo --out build/environments/${item}/policy
        - >-
          python -m embodiflow.stages study_environment
          --model build/environments/${item}/policy --data build/environments/${item}/oracle
          --results studies/environments/${item}.json
      deps: [build/code/study_environment.txt]
      params: [seed, oracle, prior, ppo, {studies/environments/params.yaml: [env_study]}]
      outs:
        - studies/environments/${item}.json: {cache: false}
      meta: {dag: env-study, queue: gpu}

  losses:
    wdir: ../..
    cmd:
      - >-
        python -m embodiflow.stages oracle --set oracle.view=full --set oracle.states=@env_study.states
        --out build/environments/losses/oracle --report build/environments/losses/reports/oracle
      - >-
        python -m embodiflow.stages prior --data build/environments/losses/oracle
        --out build/environments/losses/prior --report build/environments/losses/reports/prior
      - >-
        python -m embodiflow.stages study_losses --set ppo.guidance.rule=entropy
        --prior build/environments/losses/prior --data build/environments/losses/oracle
        --results studies/environments/losses.json
    deps: [build/code/study_losses.txt]
    params: [seed, oracle, prior, ppo, {studies/environments/params.yaml: [env_study.states]}]
    outs:
      - studies/environments/losses.json: {cache: false}
    meta: {dag: env-study, queue: gpu}
