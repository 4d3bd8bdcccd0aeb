"""The follower in BabyAI's levels, and through its rows."""

import base64
import io
import json
import random
import subprocess
import sys
import zlib
from functools import partial

import numpy as np
import pytest
from PIL import Image

from embodiflow.errors import EmbodiflowError
from embodiflow.follower import rows
from embodiflow.follower.agent import DONE
from embodiflow.follower.episodes import play
from embodiflow.follower.evaluation import trial
from embodiflow.follower.kind import FollowerKind
from embodiflow.follower.progress import Progress
from embodiflow.grid import episodes
from embodiflow.grid.agent_map import AgentMap
from embodiflow.grid.babyai import Level
from embodiflow.grid.teacher import choose
from embodiflow.grid.world import FORWARD, PICKUP
from embodiflow.reports import replay
from embodiflow.studies.follower.bot import bot_episodes

SEEDS = range(10**6, 10**6 + 30)
BOSS, LOCAL = "BabyAI-MiniBossLevel-v0", "BabyAI-PutNextLocal-v0"


def wins(played):
    return sum(episode.success for episode in played)


@pytest.mark.parametrize("env_id", ["BabyAI-GoToLocal-v0", "BabyAI-PickupLoc-v0"])
def test_the_oracle_completes_missions_in_silence(env_id, capsys):
    assert wins(episodes.play(env_id, range(60), episodes.oracle_actor)) == 60
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "name", ["BossLevel", "MiniBossLevel", "OpenDoorsOrderN4", "KeyInBox", "UnlockToUnlock"]
)
def test_the_teacher_wins_in_spite_of_slips_and_knows_when_it_has(name):
    level, rng = Level(f"BabyAI-{name}-v0"), random.Random(0)
    for seed in SEEDS[:15]:
        progress = Progress(AgentMap(level.reset(seed)), level.true_mission())
        while not level.over:
            best = choose(progress.board, progress.left[0])[1].actions
            action = rng.choice(best if rng.random() < 0.95 else range(FORWARD + 1))
            progress.update(action, level.step(action)[0])
        assert level.won, seed
        assert not progress.left, seed


def test_it_follows_what_it_is_told_and_not_the_level(follower):
    assert wins(trial("success", follower, BOSS, SEEDS)) >= 27
    assert wins(trial("learned_success", follower, LOCAL, SEEDS)) >= 27
    assert wins(trial("shuffled_success", follower, LOCAL, SEEDS)) <= 3


def test_the_bot_is_measured_on_the_same_episodes(follower):
    ours, bots = list(trial("success", follower, LOCAL, SEEDS)), list(bot_episodes(LOCAL, SEEDS))
    assert [each.said for each in ours] == [each.said for each in bots]
    assert wins(bots) == len(SEEDS)


@pytest.mark.parametrize("learned", [False, True])
def test_a_session_in_plain_json_acts_as_the_follower_does_in_process(follower, learned):
    class Wire:
        """Nothing but text passes, so the follower cannot read anything else of the level."""

        def predict(self, given):
            assert given[0].keys() == {"mission", "image", "direction", "session", "learned"}
            answers = FollowerKind(follower).predict(json.loads(json.dumps(given)))
            return json.loads(json.dumps(answers))

    remote = list(play(BOSS, SEEDS[:6], partial(rows.client, Wire(), learned=learned)))
    assert remote == list(play(BOSS, SEEDS[:6], partial(follower.player, learned=learned)))
    assert wins(remote) > 0


@pytest.fixture
def row():
    seen = Level(LOCAL).reset(0)
    return seen | {"image": seen["image"].tolist()}


def test_it_says_why_it_does_nothing(follower, row):
    answer = rows.answer(follower, row | {"mission": "what time is it?"})
    assert (answer["action"], answer["reason"], answer["todo"]) == (DONE, "no_command", "")
    answer = rows.answer(follower, {"mission": "open a red door after you pick up a key"})
    assert answer["reason"] == "no_observation"
    assert answer["todo"] == "pick up the key, then open the red door"
    for said, reason in {
        "open a door": "not_found",
        "go to a ball": "finished",
        "": "no_command",
    }.items():
        [episode] = play(LOCAL, [0], follower.player, said)
        assert (episode.success, episode.reason) == (False, reason)


def test_a_session_is_of_one_mission_and_needs_an_observation(follower, row):
    session = {"session": rows.answer(follower, row)["session"]}
    with pytest.raises(EmbodiflowError, match="another mission"):
        rows.answer(follower, row | session | {"mission": "go to a key"})
    with pytest.raises(EmbodiflowError, match="`image` and `direction`"):
        rows.answer(follower, session | {"mission": row["mission"]})


def test_a_damaged_session_is_answered_or_refused_and_never_crashes(follower, row):
    session, rng = rows.answer(follower, row)["session"], random.Random(0)
    for broken in ("?", "é", session[:-8], session[4:]):
        with pytest.raises(EmbodiflowError, match="pass it back unchanged"):
            rows.answer(follower, row | {"session": broken})
    values = [None, -1, 0, 10**30, 1e400, "", "x", [], [1], [99, 99], [[[1, 1], [99, 0]]], [[]], {}]
    refused = 0
    for _ in range(400):
        state = json.loads(zlib.decompress(base64.urlsafe_b64decode(session)))
        part = rng.choice([state, state["map"]])
        part[rng.choice(list(part))] = rng.choice(values)
        changed = base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode())).decode()
        try:
            rows.answer(follower, row | {"session": changed})
        except EmbodiflowError:
            refused += 1
    assert refused > 200


def test_a_room_may_be_given_whole(follower):
    keys = [[3, 2, 2, 0], [3, 4, 2, 0]]
    row = {"objects": keys, "start": [3, 3, 0], "mission": "pick up a key on your left"}
    answer = rows.answer(follower, row | {"pose": [3, 3, 3]})
    assert (answer["action"], answer["probabilities"]) == (PICKUP, [0, 0, 0, 1])
    assert rows.answer(follower, row | {"pose": [3, 3, 1]})["action"] != PICKUP
    for wrong in ({"pose": [0, 9, 0]}, {"objects": [[1, 1]]}, {"start": None}):
        with pytest.raises(EmbodiflowError, match="x, y, heading"):
            rows.answer(follower, row | {"pose": [1, 1, 0]} | wrong)


def test_the_animation_shows_the_map_filling_in(follower):
    [episode] = play(BOSS, [3], follower.player)
    gif, unseen = Image.open(io.BytesIO(replay.as_gif(BOSS, episode))), []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        near = np.abs(np.array(gif.convert("RGB"), int) - replay.UNSEEN_COLOR).max(2) < 3
        unseen.append(near.sum())
    assert len(unseen) == len(episode.actions) + 1
    assert unseen[0] > unseen[-1] + replay.TILE**2
    assert episode.said in replay.as_text(BOSS, episode)


def test_answering_needs_neither_torch_nor_an_environment():
    code = "import sys, embodiflow.follower.rows; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"torch", b"minigrid", b"gymnasium"} & set(loaded.split())
