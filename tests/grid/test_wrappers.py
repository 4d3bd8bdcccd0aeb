"""Environments with wrappers, time limits and rules of their own."""

import random
from functools import partial
from itertools import count

import gymnasium
import pytest
from gymnasium.envs.registration import WrapperSpec
from gymnasium.spaces import Discrete
from gymnasium.wrappers import TransformAction, TransformReward
from minigrid import wrappers
from minigrid.envs import CrossingEnv, DoorKeyEnv
from minigrid.envs.babyai import GoToLocal

from embodiflow.errors import EmbodiflowError
from embodiflow.follower.config import DemonstrationsConfig
from embodiflow.follower.demonstrations import demonstrate
from embodiflow.grid import envs
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.episodes import optimal_steps, oracle_actor, play
from embodiflow.grid.rules import check_rules
from embodiflow.grid.text import describe
from embodiflow.grid.trajectories import collect
from embodiflow.grid.world import FORWARD
from embodiflow.learning.job import Job
from embodiflow.reports import replay

NUMBERS = count()


def registered(wrap=lambda env: env, base=DoorKeyEnv, **options):
    env_id = f"Own{next(NUMBERS)}-v0"
    gymnasium.register(env_id, lambda: wrap(base()), **options)
    return env_id


def paying(change):
    return partial(TransformReward, func=change)


def swapped(env):
    return TransformAction(env, lambda action: {0: 1, 1: 0}.get(action, action), None)


def own_step(change, base=DoorKeyEnv):
    """A subclass whose `step` passes its result through `change`."""

    class Own(base):
        def step(self, action):
            return change(self, *super().step(action))

    return Own


class Clumsy(gymnasium.ActionWrapper):
    def action(self, action):
        return self.action_space.sample() if self.np_random.random() < 0.2 else action


class SwappedWithKey(gymnasium.ActionWrapper):
    def action(self, action):
        return 1 - action if self.unwrapped.carrying and action < 2 else action


class TwoSteps(gymnasium.Wrapper):
    def step(self, action):
        if action == FORWARD:
            self.env.step(action)
        return self.env.step(action)


@pytest.mark.parametrize(
    "env_id",
    [
        registered(wrappers.PositionBonus),
        registered(paying(lambda reward: reward - 5)),
        registered(paying(lambda reward: 0)),
        registered(lambda env: wrappers.ImgObsWrapper(wrappers.FullyObsWrapper(env))),
        registered(wrappers.RGBImgPartialObsWrapper),
        registered(
            additional_wrappers=(WrapperSpec("Img", "minigrid.wrappers:ImgObsWrapper", {}),)
        ),
        registered(base=own_step(lambda env, o, r, *rest: (o, r + o["image"].any(), *rest))),
        registered(base=own_step(lambda env, o, r, *rest: (o, r - 1, *rest))),
    ],
)
def test_the_oracle_wins_with_the_rewards_that_gymnasium_gives(env_id):
    check_rules(env_id)
    for episode in play(env_id, range(3), oracle_actor, width=2):
        assert (episode.success, len(episode.actions)) == (True, optimal_steps(episode))
        (env := gymnasium.make(env_id)).reset(seed=episode.seed)
        assert episode.rewards == [env.step(action)[1] for action in episode.actions]
        assert envs.observe(env) == episode.scenes[-1]


@pytest.mark.parametrize(
    "env_id",
    [
        registered(wrappers.PositionBonus, CrossingEnv),
        registered(base=own_step(lambda env, o, r, *rest: (o, r + 1, *rest), CrossingEnv)),
    ],
)
def test_a_death_that_is_paid_for_is_no_success(env_id):
    played = play(env_id, range(10), lambda episodes: [FORWARD] * len(episodes), max_steps=9)
    deaths = [episode for episode in played if not episode.timed_out]
    assert deaths
    assert all(episode.rewards[-1] > 0 and not episode.success for episode in deaths)


def test_a_win_on_the_last_allowed_step_counts():
    [free] = play(registered(), [0], oracle_actor)
    steps = len(free.actions)
    for limit, won in (steps, True), (steps - 1, False):
        [episode] = play(registered(max_episode_steps=limit), [0], oracle_actor)
        assert (len(episode.actions), episode.success, episode.timed_out) == (limit, won, not won)


def test_the_oracle_steps_off_harmless_lava():
    def straying(episodes):
        return [FORWARD if len(e.actions) < 2 else oracle_actor([e])[0] for e in episodes]

    env_id = registered(partial(wrappers.NoDeath, no_death_types=("lava",)), CrossingEnv)
    episodes = list(play(env_id, range(10), straying))
    assert any(-1 in episode.rewards for episode in episodes)
    assert all(episode.success for episode in episodes)


@pytest.mark.parametrize("wrap", [partial(wrappers.StochasticActionWrapper, prob=0.7), Clumsy])
def test_actions_that_slip_are_accepted_and_replayed_alike(wrap):
    check_rules(env_id := registered(wrap))
    episodes = list(play(env_id, range(4), oracle_actor))
    assert any(len(episode.actions) > optimal_steps(episode) for episode in episodes)
    for episode in episodes:
        assert replay.as_text(env_id, episode).endswith(f"success\n{episode.env.pprint_grid()}")


def test_a_replay_says_when_it_cannot_be_faithful():
    rng = random.Random(0)
    slip = partial(TransformAction, func=lambda a: rng.choice([a, a, 0]), action_space=None)
    [episode] = play(env_id := registered(slip), [0], oracle_actor)
    assert replay.DIVERGED in replay.as_text(env_id, episode)


@pytest.mark.parametrize(
    ("env_id", "reason"),
    [
        (registered(max_episode_steps=3), "`max_episode_steps` stops it after 3 steps"),
        (registered(Clumsy, max_episode_steps=3), "`max_episode_steps`"),
        (registered(base=partial(DoorKeyEnv, max_steps=3)), "`max_steps`"),
        (registered(swapped), "TransformAction.*replaces the action"),
        (registered(SwappedWithKey), "SwappedWithKey.*replaces the action"),
        (registered(wrappers.MoveActionWrapper), "MoveActionWrapper"),
        (registered(TwoSteps), "TwoSteps.*`forward` does not do"),
        (registered(lambda env: TransformAction(env, int, Discrete(3))), "action space"),
        (registered(wrappers.ReseedWrapper), "ReseedWrapper.*reset seed"),
        (registered(partial(wrappers.ReseedWrapper, seeds=range(99))), "ReseedWrapper.*reset seed"),
        (registered(base=own_step(lambda env, o, r, *rest: (o, -r, *rest))), "does not win"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*A seed has been passed")
def test_what_the_oracle_cannot_model_is_refused_by_name(env_id, reason):
    with pytest.raises(EmbodiflowError, match=reason):
        collect(OracleConfig(env_id, 50, 10, 0.1, 2, 2), seed=0)


def test_demonstrations_come_through_wrappers_or_are_refused():
    def demonstrations(wrap):
        config = DemonstrationsConfig(
            envs=(registered(wrap, GoToLocal),), episodes=3, held_out_episodes=1, detours=0.1
        )
        return demonstrate(config, Job(0, quiet=True))

    assert demonstrations(wrappers.ImgObsWrapper) == demonstrations(lambda env: env)
    with pytest.raises(EmbodiflowError, match="TransformAction"):
        demonstrations(swapped)


def test_any_environment_that_a_user_holds_can_be_described():
    held = [DoorKeyEnv(), wrappers.ImgObsWrapper(gymnasium.make("MiniGrid-DoorKey-8x8-v0"))]
    with pytest.raises(EmbodiflowError, match="reset"):
        envs.observe(held[0])
    for env in held:
        env.reset(seed=1)
    expected = describe(envs.reset(envs.make("MiniGrid-DoorKey-8x8-v0"), 1))
    assert [describe(envs.observe(env)) for env in held] == [expected] * 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n1 / 0", r"ZeroDivisionError.*faulty.py, line 2"),
        ("def", r"SyntaxError.*faulty.py, line 1"),
        ("import not_installed", "not_installed"),
        ("raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_module_that_fails_to_import_says_where(source, message, tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(EmbodiflowError, match=message):
        envs.make("faulty:Own-v0")
