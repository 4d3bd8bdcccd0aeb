# The settings of `embodiflow run goal-study`, which also reads the main params.yaml.

goal_study:
  backbones:
    small: {name: HuggingFaceTB/SmolLM2-135M-Instruct, revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac}
    large: {name: HuggingFaceTB/SmolLM2-360M-Instruct, revision: a10cc1512eabd3dde888204e902eca88bddb4951}
  endpoint: {url: "", model: ""}  # if set, the prompting baselines ask this OpenAI-compatible server
  pool_ablation_folds: [1]  # unseen folds on which CORE also trains on other pools
  shots: 3
  dpo_beta: 0.1
