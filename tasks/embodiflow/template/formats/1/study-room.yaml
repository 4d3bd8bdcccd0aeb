# The ULPS paper's experiments, in its own room: `embodiflow run room-study`.

stages:
  room_prior:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_room_prior
      --out build/room --results studies/room/prior.json
    deps: [build/code/study_room_prior.txt]
    params: [seed, room_study.oracle, room_study.prior]
    outs:
      - build/room: {cache: false}
      - studies/room/prior.json: {cache: false}
    meta: {dag: room-study, queue: gpu}

  calibration:
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_calibration
      --room build/room --larger ULPS-Room-8x8-v0,ULPS-Room-Random-8x8-v0
      --results studies/room/calibration.json
    deps: [build/code/study_calibration.txt, build/room]
    params: [seed, ppo.guidance, room_study.oracle]
    outs:
      - studies/room/calibration.json: {cache: false}
    meta: {dag: room-study, queue: gpu}

  room:
    matrix:
      table: [methods, ablation]
      size: [4x4, 8x8]
    wdir: ../..
    cmd: >-
      python -m embodiflow.stages study_room --table ${item.table} --env ULPS-Room-${item.size}-v0
      --room build/room --results studies/room/${item.table}-${item.size}.json
    deps: [build/code/study_room.txt, build/room]
    params: [seed, ppo, room_study]
    outs:
      - studies/room/${item.table}-${item.size}.json: {cache: false}
    meta: {dag: room-study, queue: gpu}
