"""Q-learning beside the same work in C, and in the loop that a student would write over Gymnasium."""

import time

import gymnasium
import numpy as np

from tests.benchmarks.rates import ALPHA, EPSILON, LAKE, limit_rate, reference_rate, reported


def gymnasium_rate(steps=100_000):
    env = gymnasium.make("FrozenLake8x8-v1")
    random = np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=0)
    started = time.process_time()
    for _ in range(steps):
        choices = range(q.shape[1]) if random.random() < EPSILON else np.flatnonzero(q[state] == q[state].max())
        action = int(choices[random.integers(len(choices))])
        landing, reward, ended, cut, _ = env.step(action)
        sample = reward + (0 if ended else LAKE["gamma"] * q[landing].max())
        q[state, action] += ALPHA * (sample - q[state, action])
        state = env.reset()[0] if ended or cut else landing
    return reported("Q-learning over Gymnasium", steps / (time.process_time() - started))


def measure():
    limit, ours, peer = limit_rate(), reference_rate(), gymnasium_rate()
    print(f"  Gridsight is {ours / peer:,.0f} times as fast as the Gymnasium loop")
    return [("Q-learning ÷ limit.c", ours / limit, 0.6)]
