# The trained follower in BabyAI's levels, beside BabyAI's bot: `embodiflow run follower-study`.

stages:
  follower_study:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_follower --model build/follower
      --episodes 500 --others 20 --results studies/follower/results.json
    deps: [build/code/study_follower.txt, build/follower]
    params: [seed]
    outs:
      - studies/follower/results.json: {cache: false}
    meta: {dag: follower-study}
